; Checks 19 and 20: the program counter, at addresses that the self-test does not reach
; by itself. Three instructions are planted there, run, and replaced by what was there.

const ST_FAR = 0x4000               ; the lowest address line that lies beyond the checks
const ST_LANDING_SIZE = 12

; What is planted. It tells where it ran.
st_landing:
    mov r6, 0
    counter r4
    jmp r13

; What runs instead if an address line is lost on the way.
st_decoy:
    mov r6, 1
    counter r4
    jmp r13

st_check_counter:
    li r5, ST_COUNTER * ST_OP + 4 * ST_D
    st_call st_run
    mov r3, st_run_slot
    st_expect r4, r3, st_wrong
    st_next

st_check_far_jumps:
    const .line = r11
    const .limit = r12
    st_note st_say_landing
    li .limit, SELFTEST_MEMORY - ST_LANDING_SIZE
    mov .line, 4
.next_low_line:
    add r2, .line, ST_FAR
    st_call st_try_far_jump, sp
    add .line, .line, .line
    st_until .line, ST_FAR, .next_low_line
.next_line:
    add r2, .line, st_decoy
    cmp r2, .limit
    ja .straddle
    st_call st_try_far_jump, sp
.straddle:
    sub r2, .line, 4                ; the counter must carry into this line by itself
    st_call st_try_far_jump, sp
    add .line, .line, .line
    cmp .line, .limit
    jb .next_line
    and r2, .limit, 3
    sub r2, .limit, r2
    st_call st_try_far_jump, sp

; Whichever way a CPU misreads an unaligned landing, it comes to the aligned `jmp` after it.
st_check_unaligned_jumps:
    const .CATCHER = st_buffer + ST_LANDING_SIZE + 4
    .repeat ST_LANDING_SIZE / 4 + 1, word
        store_32 [st_buffer + 4 * word], zr
    .endrepeat
    load_32 r1, [st_landing + 8]
    store_32 [.CATCHER], r1
    mov r2, st_buffer + 1
.next:
    st_call st_try_far_jump, sp
    add r2, r2, 1
    st_until r2, st_buffer + 4, .next

; The conditional jumps take only an immediate, so try them with nearly all its bits set,
; and then with nearly all of them clear.
const ST_HIGH_TARGET = min(SELFTEST_MEMORY, 0x10000) - 9
const ST_QUARTER = SELFTEST_MEMORY < 0x10000 ? 0x2000 : 0x4000
const ST_LOW_TARGET = 3 * ST_QUARTER + 8
st_check_far_conditions:
    mov r2, ST_HIGH_TARGET - 4
    st_call st_try_target, r12
    st_call st_swap_catchers
    mov r2, ST_LOW_TARGET - 4
    st_call st_try_target, r12
    st_call st_swap_catchers
    st_next
    jmp st_check_persistent

; Tries each jump with a target. One that falls short may slide through empty memory, so the
; word before turns it back.
; in:       r2 = the address of that word
; clobbers: r1, r3-r10, r13, sp, flags; returns to r12
st_try_target:
    mov r3, st_jump_taken - 4
    st_call st_plant
    add r2, r2, 4
    st_call st_try_conditions, sp
    sub r2, r2, 4
    st_call st_uproot
    jmp r12

; Swaps st_catchers with the words that are one address line from ST_LOW_TARGET.
; clobbers: r1-r5, flags; returns to r13
st_swap_catchers:
    const .line = r1
    const .catcher = r2
    mov .line, 8
    mov .catcher, st_catchers
.next:
    xor r3, .line, ST_LOW_TARGET
    load_32 r4, [r3]
    load_32 r5, [.catcher]
    store_32 [r3], r5
    store_32 [.catcher], r4
    add .catcher, .catcher, 4
    add .line, .line, .line
    st_until .line, ST_QUARTER, .next
    jmp r13

st_catchers:                        ; each turns a jump back; one for each of lines 3 to 13
    .repeat 11
        jmp r13
    .endrepeat

; Fails unless a jump to an address arrives there.
; in:       r2 = the address
; clobbers: r1, r3-r10, r13, flags; returns to sp
st_try_far_jump:
    mov r3, st_landing
    st_call st_plant
    li r5, ST_JMP * ST_OP + ST_FLAGS * ST_A + 2 * ST_B
    mov r1, 0
    mov r4, 0
    mov r6, 0
    st_call st_run
    st_call st_uproot
    add r3, r2, 4
    st_expect r4, r3, st_wrong
    cmp r6, 0
    jne .decoyed
    jmp sp
.decoyed:                           ; the counter was right, but the fetch was not
    mov r4, SELFTEST_CHECK_MEMORY_FETCH
    store_32 [st_current], r4
    mov r4, st_decoy + 4
    jmp st_wrong

; Copies three instructions.
; in:       r2 = where to, r3 = where from
; out:      r7-r9 = what they replace
; clobbers: r1, r3, r10; returns to r13
st_plant:
    st_swap_in r7, 0
    st_swap_in r8, 4
    st_swap_in r9, 8
    jmp r13

.macro st_swap_in saved, offset
    add r10, r2, offset
    load_32 saved, [r10]
    load_32 r1, [r3]
    store_32 [r10], r1
    add r3, r3, 4
.endmacro

; Undoes st_plant.
; in:       r2, r7-r9
; clobbers: r10; returns to r13
st_uproot:
    store_32 [r2], r7
    add r10, r2, 4
    store_32 [r10], r8
    add r10, r2, 8
    store_32 [r10], r9
    jmp r13
