; Checks 2 to 8: the few instructions that all later checks are written in.
;
; Nothing has passed yet but the immediates, so a failure alone proves little. Each one
; asks a second witness that shares as little hardware with it as can be: loads need no
; ALU, and sums need no memory. What spoils both is the registers.

; The high bytes of these addresses differ in every line that the self-test spans.
const ST_LOW_MARK = st_mark_failed
const ST_HIGH_MARK = st_last_word

; Jumps to `wrong` unless je, jne and jmp follow bit 0 of `flags` alone.
; by_load: 1 to fill `flags` from memory, 0 from the ALU
.macro st_try_branches by_load, wrong
    .repeat 3, round
        const .value = round == 0 ? 0 : round == 1 ? ST_BELOW + ST_LESS : ST_EQUAL
        .if by_load
            load_8 flags, [st_counting + .value]
        .else
            st_set flags, .value
        .endif
        .if .value == ST_EQUAL
            jne wrong
            je .right
        .else
            je wrong
            jne .right
        .endif
        jmp wrong
    .right:
    .endrepeat
    jmp .jumped
    je wrong
.jumped:
.endmacro

; Jumps to `wrong` unless each byte of st_actual equals `value`. It needs no ALU: it
; clears the cell at address `value`, sets the cell that the byte names, and looks.
; in:       flags = 1
; clobbers: r1, and the byte at `value`
.macro st_expect_bytes value, wrong
    .repeat 4, index
        store_8 [value], zr
        load_8 r1, [st_actual + index]
        store_8 [r1], flags
        load_8 flags, [value]
        jne wrong
    .endrepeat
.endmacro

; Jumps to `wrong` unless r1 equals `address`, by the same trick.
; in:       r2 = 1
; clobbers: flags; the byte at `address` becomes 0
.macro st_expect_address address, wrong
    store_8 [address], r2
    load_8 flags, [r1]
    jne wrong
    store_8 [address], zr
    load_8 flags, [r1]
    je wrong
.endmacro

; Jumps to `wrong` unless r1 can be filled with a pattern and read back, without memory.
.macro st_try_without_memory half, wrong
    st_set r1, half
    add r1, zr, r1                  ; through port B as well
    st_expect r1, half, wrong
    lsl r1, r1, 16
    add r1, r1, half
    lsr flags, r1, 16
    st_expect flags, half, wrong
    sub r1, r1, half
    lsr r1, r1, 17
    st_expect r1, half >> 1, wrong
.endmacro

; in:       r7-r10 = the letters of the mark
.macro st_mark_row check
    store_8 [ST_CHECKLIST + check * ST_COLUMNS], r7
    store_8 [ST_CHECKLIST + check * ST_COLUMNS + 1], r8
    store_8 [ST_CHECKLIST + check * ST_COLUMNS + 2], r9
    store_8 [ST_CHECKLIST + check * ST_COLUMNS + 3], r10
.endmacro

; Gives the verdict, and marks the check's row, with no help from the ALU or r1-r3.
.macro st_accuse check
    const .is_above = ST_HAS_OUT && ST_SAME_IMMEDIATES  ; the check, as the low byte of `out`
    st_out SELFTEST_FAILED + check
    load_8 r13, [.is_above ? $ - 1 : .number]
    st_mark_row check
    jmp st_accused
    .if !.is_above
    .number:
        U8 check, 0, 0, 0
    .endif
.endmacro

; The low byte of this address is that of st_blame_jumps.
@0x11E0
st_first_checks:
    .assert ($ & 0xFF) == st_blame_jumps, "move st_first_checks to match {st_blame_jumps}"
    st_try_branches 1, st_branches_failed

st_check_copy:
    load_8 r7, [st_mark_failed]     ; a letter each, in case the registers are narrow
    load_8 r8, [st_mark_failed + 1]
    load_8 r9, [st_mark_failed + 2]
    load_8 r10, [st_mark_failed + 3]
    load_8 r13, [0x55]              ; st_expect_bytes overwrites these two
    load_8 r12, [0xAA]
    store_8 [0x55], flags
    store_8 [0x55], zr
    load_8 flags, [0x55]
    je st_copy_failed
    load_8 flags, [st_counting + 1]
    load_32 r1, [st_fives]
    store_32 [st_actual], r1
    st_expect_bytes 0x55, st_copy_failed
    load_8 r11, [st_tens]
    .repeat 4, index
        store_8 [st_expected + index], r11
    .endrepeat
    load_32 r1, [st_tens]
    store_32 [st_actual], r1
    st_expect_bytes 0xAA, st_copy_failed
    store_8 [0x55], r13
    store_8 [0xAA], r12

; Loads, stores and `cmp` must agree on 16 bits, and on the order of the bytes.
st_check_equality:
    .repeat 2, index
        const .byte = 0x55 << index
        load_16 r1, [st_fives + 4 * index]
        store_32 [st_buffer], r1
        store_16 [st_buffer + 2], r1
        store_8 [st_buffer + 3], r1
        load_16 r1, [st_buffer]
        st_expect r1, 0, st_equality_failed
        load_8 r1, [st_buffer + 2]
        st_expect r1, .byte, st_equality_failed
        load_8 r1, [st_buffer + 3]
        st_expect r1, .byte, st_equality_failed
    .endrepeat
    cmp r1, 0xAB
    je st_equality_failed
    load_16 r1, [st_tens]
    cmp r1, 0x2AAA
    je st_equality_failed
    load_16 r1, [st_fives]
    st_expect r1, 0x5555, st_equality_failed
    load_16 r1, [ST_LOW_MARK + 2]
    st_expect r1, 'I' << 8 | 'L', st_equality_failed
    load_16 r1, [ST_HIGH_MARK + 2]
    st_expect r1, ST_LAST_VALUE, st_equality_failed
    .if !ST_STOCK                   ; a longer self-test has moved that mark off some lines
        load_16 r1, [st_six + 2]
        st_expect r1, ST_BELOW + ST_LESS, st_equality_failed
    .endif
    load_32 r1, [st_small_word]
    st_expect r1, 0x1234, st_equality_failed
    load_32 r1, [st_four_bytes]
    store_32 [st_buffer], r1
    load_16 r1, [st_buffer]
    st_expect r1, 0x1234, st_equality_failed
    store_16 [st_buffer + 2], r1
    load_32 r1, [st_buffer]
    store_32 [st_buffer + 4], r1
    load_16 r1, [st_buffer + 4]
    st_expect r1, 0x1234, st_equality_failed
    load_16 r1, [st_buffer + 6]
    st_expect r1, 0x1234, st_equality_failed

; Ports A and B must show the same register alike, and r2 and r3 hold what r1 does.
st_check_ports:
    .repeat 2, index
        const .pattern = st_fives + 4 * index
        load_32 r1, [.pattern]
        st_expect r1, r1, st_ports_failed
    .endrepeat
    .repeat 2, index
        st_try_register r2, 2, st_fives + 4 * index
        st_try_register r3, 3, st_fives + 4 * index
    .endrepeat
    load_8 r1, [st_counting + 1]
    load_8 r2, [st_counting + 2]
    load_8 r3, [st_counting + 3]
    load_8 flags, [st_counting + 4]
    st_expect flags, 4, st_blame_registers
    st_expect zr, 0, st_blame_registers
    st_expect r1, 1, st_blame_registers
    st_expect r2, 2, st_blame_registers
    st_expect r3, 3, st_blame_registers

; Jumps to st_blame_registers unless a register takes the word at `pattern` as r1 does.
.macro st_try_register register, number, pattern
    load_8 r1, [st_register_fields + number - 2]
    store_8 [st_word + 1], r1
    load_32 r1, [pattern]
    store_32 [st_expected], r1
    load_32 register, [pattern]
    store_32 [st_actual], register
    st_expect register, r1, st_blame_registers
    st_expect r1, register, st_blame_registers
.endmacro

; The adder must count, and carry, through the bits that an address here can have.
st_check_adder:
    st_set r1, 0x5555
    st_expect r1, 0x5555, st_blame_alu
    add r1, r1, r1
    load_16 r2, [st_tens]
    st_expect r1, r2, st_blame_alu
    add r1, r1, 0x5555
    load_16 r2, [st_ones]
    st_expect r1, r2, st_blame_alu
    st_set r1, 0x3FFF
    add r1, r1, 1
    st_expect r1, 0x4000, st_blame_alu
    add r1, r1, 0x2AAB
    add r1, r1, 0x0AAB
    st_expect r1, 0x7556, st_blame_alu

; Bit 15 of an immediate is a bit like any other, not a sign.
st_check_bit_15:
    load_16 r2, [st_tens]
    load_32 r1, [ST_STOCK ? .tried : st_draft_bit_15]
    store_32 [st_word], r1
    store_32 [st_b], r2
    store_32 [st_expected], r2
.tried:
    st_set r1, 0xAAAA
    store_32 [st_actual], r1
    st_expect r1, r2, st_blame_bit_15
    st_expect r2, 0xAAAA, st_blame_bit_15

st_check_jump_register:
    st_set r1, st_check_fetch
    jmp r1
    jmp st_blame_jump_register

; Instructions must come from the memory that stores write.
st_check_fetch:
    load_32 r2, [.patched]
    load_32 r1, [.patch]
    store_32 [.patched], r1
    st_refetch
.patched:
    st_set r3, 0
    store_32 [.patched], r2
    st_expect r3, 0x5555, st_blame_fetch
.patch:
    st_set r3, 0x5555

; A CPU that has lost its way runs through empty memory, and comes round to here again.
; So does a program that restarts itself by a jump to 0, and it is not tested twice.
st_first_checks_passed:
    .if encoding("nop") != 0        ; the first instruction has run, and makes way for the verdict
        load_32 r1, [selftest_verdict]
        load_32 r2, [st_nop_word]
        st_expect r1, r2, .cleared
        store_32 [selftest_verdict], zr
    .cleared:
    .endif
    load_32 r1, [selftest_verdict]
    cmp r1, SELFTEST_PASSED
    je st_leave
    st_expect r1, 0, st_wait_for_key
    load_32 r1, [st_current]
    st_expect r1, 0, st_fail
.replace_banner:
    add r2, r1, st_screen_banner
    load_32 r3, [r2]
    add r2, r1, st_memory_banner
    store_32 [r2], r3
    add r1, r1, 4
    st_until r1, ST_COLUMNS, .replace_banner
    st_set r1, ST_SCREEN_BACKGROUND
    screen r1, 0
    st_set r1, ST_SCREEN_FONT
    screen r1, 0
    st_set r1, 1
    store_32 [st_current], r1
.tick:
    st_next
    st_until r2, SELFTEST_CHECK_REGISTERS_ALL, .tick
    jmp st_later_checks

; ---- Second witnesses ----

st_branches_failed:
    st_try_branches 0, st_blame_jumps
    jmp st_blame_memory

st_copy_failed:
    st_try_without_memory 0x5555, st_blame_registers
    st_try_without_memory 0xAAAA, st_blame_registers
    jmp st_blame_memory

; The registers have passed. `cmp` is to blame if another op gets the same operands right.
st_equality_failed:
    st_try_without_memory 0x5555, .not_memory
    st_try_without_memory 0xAAAA, .not_memory
    cmp r1, 0x5554
    je .not_memory
    cmp r1, 0xD555
    jne st_blame_memory
.not_memory:
    load_8 r2, [st_counting + 1]
    .repeat 2, index
        load_16 r1, [st_fives + 4 * index]
        xor r1, r1, (0x5555 << index) ^ st_buffer
        st_expect_address st_buffer, st_blame_alu
    .endrepeat
    store_32 [st_buffer], r1
    load_16 r1, [st_buffer]
    st_expect_address 0, st_blame_alu
    jmp st_blame_compare

; in:       r1 = a pattern whose halves are alike, and which `cmp r1, r1` found unequal
st_ports_failed:
    lsr r3, r1, 16
    store_32 [st_buffer], r3
    load_16 r3, [st_buffer + 2]
    cmp r3, 0x5555
    je .whole
    st_expect r3, 0xAAAA, st_blame_alu  ; the ALU's input A has lost a bit
.whole:
    xor r1, r1, r1
    st_expect r1, 0, st_blame_registers
    ; falls through

st_blame_compare:
    st_accuse SELFTEST_CHECK_COMPARE_EQUAL
st_blame_registers:
    st_accuse SELFTEST_CHECK_REGISTERS_FIRST
st_blame_alu:
    st_accuse SELFTEST_CHECK_ALU_FIRST
st_blame_jump_register:
    st_accuse SELFTEST_CHECK_JUMP_REGISTER
st_blame_fetch:
    st_accuse SELFTEST_CHECK_MEMORY_FETCH

st_blame_bit_15:                    ; the verdict itself has that bit
    st_set r1, SELFTEST_CHECK_IMMEDIATE_BITS
    jmp st_fail_as

; Like st_accuse, but with no help from loads.
st_blame_memory:
    st_out SELFTEST_FAILED + SELFTEST_CHECK_MEMORY_FIRST
    st_set r13, SELFTEST_CHECK_MEMORY_FIRST
    store_8 [st_current + 3], r13
    store_16 [zr], zr
    store_8 [selftest_verdict + 3], r13
    st_set r13, SELFTEST_FAILED >> 8
    store_8 [selftest_verdict + 2], r13
    st_mark_row SELFTEST_CHECK_MEMORY_FIRST
    st_set r12, ST_SCREEN_START
    screen r12, st_memory_banner
    st_set r12, ST_SCREEN_BACKGROUND
    screen r12, ST_DARK_BLUE
    jmp st_report

; The rest of st_accuse.
; in:       r13 = the check
st_accused:
    store_8 [st_current + 3], r13
    store_32 [zr], zr               ; a wrong byte may have made st_expect_bytes write here
    store_8 [selftest_verdict + 3], r13
    load_8 r13, [st_failed_word + 2]
    store_8 [selftest_verdict + 2], r13
    st_paint_failure r12, r13
    jmp st_report

; Once memory has passed, the row above the page can show only on a screen that starts wrongly.
st_screen_banner:
    st_row "The screen is miswired if this line shows. Look at the number and the value of its settings."

st_failed_word:
    U32 SELFTEST_FAILED
st_register_fields:                 ; the second byte of a draft that loads r2, and r3
    U8 2 * ST_D >> 16, 3 * ST_D >> 16
    .align 4
