; The first instructions, which must judge the immediates before any jump can be trusted:
; a jump's target is an immediate too.
;
; So this check jumps when all is well and falls through when it is not, and its report
; uses no immediate at all. All but that report lies in the first 256 bytes, within reach
; of a program counter that has been left 8 bits wide.

; Any one stuck, swapped or bridged wire among bits 0 to 14 changes this sum.
; Bit 15 waits for a check that can show its values.
const ST_TERM_0 = 0x1B26
const ST_TERM_1 = 0x3B94
const ST_TERM_2 = 0x097C
const ST_TERM_3 = 0x6B23
const ST_TERM_4 = 0x57E7
const ST_SUM = 32 * (ST_TERM_0 - 1) - 16 * ST_TERM_1 - 8 * ST_TERM_2 + 4 * ST_TERM_3 - 2 * ST_TERM_4

; r2 = the immediate of the instruction that lies two after the last one read or, where
; immediates are no halves of words, the next of st_terms.
; in:       r4 = 2 or r5 = 8
.macro st_read_immediate
    add r3, r3, ST_SAME_IMMEDIATES ? r5 : r4
    load_16 r2, [r3]
.endmacro

; Address 0 holds the verdict: 0 until there is one. In stock Symphony, each is a `nop`.
selftest_verdict:
    nop
    screen zr, zr                   ; ASCII 8: from here on, even a hang shows the checklist
    st_set r1, ST_SCREEN_START
    screen r1, st_page
    st_set r1, ST_SCREEN_COLOUR
    screen r1, ST_CYAN

st_sum_immediates:
    nor r1, zr, zr
    counter r3
    add r1, r1, ST_TERM_0
    add r1, r1, r1
    sub r1, r1, ST_TERM_1
    add r1, r1, r1
    sub r1, r1, ST_TERM_2
    add r1, r1, r1
    add r1, r1, ST_TERM_3
    add r1, r1, r1
    sub r1, r1, ST_TERM_4
    add r1, r1, r1
    cmp r1, ST_SUM
    je st_first_checks
    add zr, zr, st_blame_immediates ; only a place to keep that address

; Something is wrong. Work the same sum with the terms fetched by loads: if it is wrong
; again, the immediates are innocent, and the next checks will find the culprit.
st_sum_loads:
    add r6, flags, zr               ; what the first sum's `cmp` said
    nor r1, zr, zr
    .if ST_SAME_IMMEDIATES
        add r2, r1, r1
        add r3, r3, r2              ; an immediate is the second half of its word
        sub r2, zr, r2
        lsl r5, r2, r2
    .else
        sub r3, zr, r1
        add r4, r3, r3
        lsl r5, r4, r4
        lsl r3, r3, r5              ; st_terms
    .endif
    st_read_immediate
    add r1, r1, r2
    add r1, r1, r1
    st_read_immediate
    sub r1, r1, r2
    add r1, r1, r1
    st_read_immediate
    sub r1, r1, r2
    add r1, r1, r1
    st_read_immediate
    add r1, r1, r2
    add r1, r1, r1
    st_read_immediate
    sub r1, r1, r2
    add r1, r1, r1
    st_read_immediate
    st_expect r1, r2, st_first_checks
    st_read_immediate
    cmp r3, r2                      ; 8-bit registers get the same sum, but not this address
    jae st_first_checks
    jmp r2

; A CPU gets here if it cannot jump, or if it drops the high byte of st_first_checks.
; It could not run a game, so this ends in every kind of jump to itself.
st_blame_jumps:
    st_out SELFTEST_FAILED + SELFTEST_CHECK_JUMP_FIRST
    st_set r12, SELFTEST_FAILED + SELFTEST_CHECK_JUMP_FIRST
    store_32 [zr], r12
    load_32 r12, [st_mark_failed]
    store_32 [ST_CHECKLIST + SELFTEST_CHECK_JUMP_FIRST * ST_COLUMNS], r12
    jmp $
    je $
    jne $
.assert $ <= 256, "st_blame_jumps must lie in the first 256 bytes"

.if !ST_SAME_IMMEDIATES
st_terms:
    .assert $ == 1 << 8, "st_sum_loads works out the address of st_terms"
    U16 0, ST_TERM_0, ST_TERM_1, ST_TERM_2, ST_TERM_3, ST_TERM_4, ST_SUM, st_blame_immediates
.endif

; What st_blame_immediates needs, read from the last word to the first.
st_mark_failed:
    "FAIL"
    U32 ST_CHECKLIST + SELFTEST_CHECK_IMMEDIATE_BITS * ST_COLUMNS
    U32 ST_CHECKLIST + SELFTEST_CHECK_JUMP_FIRST * ST_COLUMNS
    U32 SELFTEST_FAILED + SELFTEST_CHECK_IMMEDIATE_BITS
    U32 SELFTEST_FAILED + SELFTEST_CHECK_JUMP_FIRST
    U32 ST_DARK_BLUE
st_white:
    U32 0xFFFFFF
    U32 st_page

; Reports the immediates, or the jumps if the first sum was right and `je` ignored that.
; in:       r2 = this address, r5 = 8, r6 = what the first sum's `cmp` said
st_blame_immediates:
    const .table = r2
    const .one = r7
    const .choice = r6              ; 0 for the immediates, 4 for the jumps
    add r1, zr, zr                  ; a high bit stuck on a register bus can fool both sums
    st_expect r1, zr, st_first_checks
    st_expect zr, zr, st_first_checks
    nor .one, zr, zr
    sub .one, zr, .one
    lsr r4, r5, .one
    and .choice, .choice, .one
    add .choice, .choice, .choice
    add .choice, .choice, .choice
    screen zr, zr
    add r1, zr, zr
    .repeat 3                       ; the start, the text's colour and the background
        add r1, r1, .one
        sub .table, .table, r4
        load_32 r3, [.table]
        screen r1, r3
    .endrepeat
    sub .table, .table, r5
    add r1, .table, .choice
    load_32 r3, [r1]
    store_32 [zr], r3
    st_out r3
    sub .table, .table, r5
    add r1, .table, .choice
    load_32 r1, [r1]
    sub .table, .table, r4
    load_32 r3, [.table]
    store_32 [r1], r3
    counter r3
    add r3, r3, r5
    jmp r3                          ; to itself
