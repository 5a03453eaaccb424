; Checks 15 to 18: every width and alignment of main memory, its size and its address lines.

const ST_BACKGROUND = 0x5A5A5A5A
const ST_SCRAMBLE = 0x1E2D3C4B      ; makes the four bytes of a pattern differ

; Runs a store, and fails unless it changes its own bytes and no others.
; in:       r5 = its word, r1 = the value, r2 = the address, r7 = 32 - its width in bits,
;           r8 = what to put around it, one byte four times
; clobbers: r3, r4, r6, r9-r11, r13, flags. Memory is left as it was.
.macro st_try_store persistent
    sub r6, r2, 4
    add r3, r2, 4
    st_read persistent, r9, r6
    st_read persistent, r10, r2
    st_read persistent, r11, r3
    st_write persistent, r6, r8
    st_write persistent, r2, r8
    st_write persistent, r3, r8
    st_call st_run
    st_read persistent, r4, r6
    store_32 [st_buffer], r4
    st_read persistent, r4, r3
    store_32 [st_buffer + 4], r4
    add r4, r2, 1
    st_read persistent, r4, r4
    store_32 [st_buffer + 8], r4
    st_set_immediate .read_back, stock_encoding(persistent ? "pload" : "load_32", r4, 0), r2
    st_refetch
.read_back:
    st_read persistent, r4, 0       ; by an immediate, to try that form too
    st_write persistent, r3, r11
    st_write persistent, r2, r10
    st_write persistent, r6, r9
    st_call st_judge_store
.endmacro

; A word of either memory.
.macro st_read persistent, result, address
    .if persistent
        pload result, [address]
    .else
        load_32 result, [address]
    .endif
.endmacro

.macro st_write persistent, address, value
    .if persistent
        pstore [address], value
    .else
        store_32 [address], value
    .endif
.endmacro

; Loads of each width, from every alignment, across the patterns. The right answer is put
; together from aligned 32-bit loads, which have passed.
st_check_widths:
    const .opcode = r12
    const .width = r11              ; in bytes
    mov .opcode, ST_LOAD_8 << 8 | ST_FLAGS << 4
    mov .width, 1
.next_width:
    mov r5, .opcode
    st_call st_aim
    mov r2, st_patterns
.next_address:
    and r6, r2, 3
    sub r4, r2, r6
    lsl r6, r6, 3                   ; the bits of the first word that come before the value
    load_32 r3, [r4]
    lsl r3, r3, r6
    add r4, r4, 4
    load_32 r4, [r4]
    lsr r4, r4, 1                   ; in two steps, as a shift by 32 is not defined
    xor r6, r6, 31
    lsr r4, r4, r6
    or r3, r3, r4
    lsl r6, .width, 3
    neg r6, r6
    and r6, r6, 31
    lsr r3, r3, r6
    st_call st_try
    add r2, r2, 1
    st_until r2, st_pairs_end - 4, .next_address
    add .opcode, .opcode, 1 << 8
    add .width, .width, .width
    st_until .width, 8, .next_width

st_check_stores:
    const .pattern = r12
    const .form = sp
    mov .form, st_store_forms
.next_form:
    load_32 r5, [.form]
    and r7, r5, 0xFF
    xor r5, r5, r7
    mov .pattern, st_pairs
.next_pattern:
    st_call st_choose_store
    and r2, r2, 7
    add r2, r2, ST_FAR - 4          ; an unaligned store there carries through 14 address lines
    st_try_store 0
    add .pattern, .pattern, SelftestPair.size
    st_until .pattern, st_pairs_end, .next_pattern
    add .form, .form, 4
    st_until .form, st_store_forms_end, .next_form
    st_next
    st_next                         ; the immediate forms were tried along the way

; Memory that is too small wraps round, so look for address 0 turning up again.
st_check_size:
    const .STEP = SELFTEST_MEMORY > 1 << 22 ? 16384 : SELFTEST_MEMORY > 1 << 19 ? 4096 : 1024
    st_note st_say_size
    li r5, ST_LOAD_32 * ST_OP + 4 * ST_D + 2 * ST_B
    store_32 [st_word], r5
    load_32 r7, [st_four_bytes]
    not r7, r7                      ; a value that is nowhere else in the self-test
    store_32 [zr], r7
    li r3, SELFTEST_MEMORY
    mov r2, .STEP
.next_step:
    load_32 r4, [r2]
    cmp r4, r7
    je .suspect
    add r2, r2, .STEP
    cmp r2, r3
    jb .next_step
    store_32 [zr], zr
    jmp st_check_lines
.suspect:
    store_32 [zr], zr
    load_32 r4, [r2]
    cmp r4, r7
    je st_check_lines               ; the ROM merely has that value there
    mov r4, r2
    jmp st_wrong

; Addresses that differ in one line, or in two, must be different cells.
st_check_lines:
    const .LAST_WORD = (SELFTEST_MEMORY & ~3) - 4
    .assert SELFTEST_MEMORY >= 0x8000, "SELFTEST_MEMORY must be at least 32768"
    .assert SELFTEST_MEMORY <= 1 << 24, "SELFTEST_MEMORY cannot pass 16 MiB"
    st_note st_say_nothing
    li r2, .LAST_WORD
    mov r6, 0
    st_call st_try_apart, sp
    st_next
    mov r10, ST_FAR
    mov r11, 4
    mov r12, ST_FAR
    st_call st_try_lines, r1
    mov r10, st_decoy
    mov r11, ST_FAR
    li r12, SELFTEST_MEMORY - st_decoy - 3
    st_call st_try_lines, r1
    mov r11, ST_FAR
    li r12, SELFTEST_MEMORY - 4
.next_line:
    sub r2, r11, 1                  ; a wide port must carry into this line
    st_call st_try_ports, sp
    mov r2, r11
    st_call st_try_ports, sp
    add r11, r11, r11
    cmp r11, r12
    jbe .next_line
    li r2, 0xFF000000 + st_four_bytes   ; a stack that starts at 0 relies on the wrap
    li r5, ST_LOAD_32 * ST_OP + 4 * ST_D + 2 * ST_B
    st_call st_run
    load_32 r3, [st_four_bytes]
    st_expect r4, r3, st_wrong
    st_next
    jmp st_check_counter

; Tries st_try_apart on every pair from: r10, r10 + r11, r10 + 2 * r11, r10 + 4 * r11 ...
; in:       r10 = the base, r11 = the first line, r12 = the limit of the offsets
; clobbers: r1-r9, r13, sp, flags; returns to r1
st_try_lines:
    const .written = r8             ; offsets from the base
    const .watched = r9
    store_32 [st_loop], r1
    mov .written, 0
.next_written:
    mov .watched, 0
.next_watched:
    add r2, r10, .written
    add r6, r10, .watched
    cmp r2, r6
    je .tried
    st_call st_try_apart, sp
.tried:
    st_next_line .watched, .next_watched
    st_next_line .written, .next_written
    load_32 r1, [st_loop]
    jmp r1

; Moves an offset on to the next address line, and goes round again if there is one.
.macro st_next_line offset, again
    add offset, offset, offset
    cmp offset, 0
    jne .moved
    mov offset, r11
.moved:
    cmp offset, r12
    jb again
.endmacro

; Fails unless a store to one address arrives there, and not at another.
; in:       r2 = the address to write, r6 = the one to watch
; clobbers: r1, r3-r5, r7, r13, flags; returns to sp. Memory is left as it was.
st_try_apart:
    load_32 r3, [r6]
    load_32 r7, [r2]
    not r1, r3
    cmp r1, r7
    jne .chosen
    xor r1, r1, 1                   ; it must differ from what is at both
.chosen:
    store_32 [r2], r1
    load_32 r4, [r6]
    load_32 r13, [r2]
    store_32 [r2], r7
    load_32 r5, [st_store_forms_end - 8]
    store_32 [st_word], r5
    st_expect r4, r3, st_wrong_at
    mov r3, r1
    mov r4, r13
    st_expect r4, r3, st_wrong
    jmp sp

; Fails unless every load and store reaches an address, as each may have a port of its own.
; in:       r2 = the address
; clobbers: r1, r3-r5, r7-r9, r13, flags; returns to sp. Memory is left as it was.
st_try_ports:
    const .saved = r7
    const .form = r8
    const .unused_bits = r9
    load_32 .saved, [r2]
    load_32 r1, [st_tens]
    mov .form, st_load_forms
.next_form:
    load_32 r5, [.form]
    and .unused_bits, r5, 0xFF
    xor r5, r5, .unused_bits
    store_32 [r2], r1
    lsr flags, r5, 26               ; is it a store?
    jne .run
    store_32 [r2], zr
.run:
    lsr r3, r2, 16
    lsr flags, r5, 28
    jne .fits
    st_expect r3, 0, .tried         ; too far for an immediate
.fits:
    st_call st_run
    lsr flags, r5, 26
    jne .judge
    load_32 r4, [r2]
    lsr r4, r4, .unused_bits
.judge:
    lsr r3, r1, .unused_bits
    store_32 [r2], .saved
    st_expect r4, r3, st_wrong
.tried:
    store_32 [r2], .saved
    add .form, .form, 4
    st_until .form, st_store_forms_end, .next_form
    jmp sp

; Picks the operands of the next store to try.
; in:       r12 = a pair of st_pairs
; out:      r1 = a value, r2 = an offset from 0 to 105, r8 = a background; returns to r13
st_choose_store:
    load_32 r1, [r12]
    li r2, ST_SCRAMBLE
    xor r1, r1, r2
    sub r2, r12, st_pairs
    lsr r8, r2, 3
    sub r2, r2, r8
    lsl r8, r12, 28
    asr r8, r8, 31                  ; all ones for every other pair
    li r3, ST_BACKGROUND
    xor r8, r8, r3
    jmp r13

; The second half of st_try_store.
; in:       r4 = the word at r2; st_buffer = those at r2 - 4, r2 + 4 and r2 + 1
st_judge_store:
    lsl r3, r1, r7
    lsr r6, r8, r7
    lsl r6, r6, r7
    xor r6, r6, r8                  ; what is left of the background
    or r3, r3, r6
    mov r6, r2
    st_expect r4, r3, st_wrong_at
    lsl r3, r3, 8
    and r4, r8, 0xFF
    or r9, r3, r4
    mov r3, r8
    sub r6, r2, 4
    load_32 r4, [st_buffer]
    st_expect r4, r3, st_wrong_at
    add r6, r2, 4
    load_32 r4, [st_buffer + 4]
    st_expect r4, r3, st_wrong_at
    mov r3, r9
    add r6, r2, 1
    load_32 r4, [st_buffer + 8]
    st_expect r4, r3, st_wrong_at
    jmp r13

; An op's two forms, with r2 as the address, plus 32 - the width in bits.
.macro st_forms opcode, register, bits
    U32 opcode * ST_OP + register + 2 * ST_B + 32 - bits
    U32 (opcode + ST_IMMEDIATE) * ST_OP + register + 32 - bits
.endmacro

st_load_forms:
    st_forms ST_LOAD_8, 4 * ST_D, 8
    st_forms ST_LOAD_16, 4 * ST_D, 16
    st_forms ST_LOAD_32, 4 * ST_D, 32
st_store_forms:
    st_forms ST_STORE_8, ST_A, 8
    st_forms ST_STORE_16, ST_A, 16
    st_forms ST_STORE_32, ST_A, 32
st_store_forms_end:
