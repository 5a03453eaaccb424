; Checks 11 to 14: the ALU and `cmp`, on operands that walk across all 32 bits.

st_check_alu:
    st_set r12, st_sweeps
    .repeat 3                       ; add and sub; logic; compare
        st_call st_sweep, sp
        st_next
    .endrepeat

; Every distance, on patterns that tell all the bits apart. The right answers come from
; the adder, which has passed: doubling is a shift by one.
st_check_shifts:
    const .pattern = r12
    const .rest = r6                ; the bits of A that have yet to enter the answer
    st_set .pattern, st_patterns
.next_pattern:
    load_32 r1, [.pattern]
    st_aim_at ST_LSL
    mov r2, 0
    mov r3, r1
.left:
    st_call st_try
    add r3, r3, r3
    add r2, r2, 1
    st_until r2, 32, .left
    st_aim_at ST_LSR
    mov r3, 0
    st_call .right, sp
    st_aim_at ST_ASR
    mov r3, 0
    cmp r1, 0
    jge .signed
    not r3, r3
.signed:
    st_call .right, sp
    add .pattern, .pattern, SelftestPair.size
    st_until .pattern, st_few_patterns_end, .next_pattern
    st_next
    jmp st_check_widths

; From the longest distance to the shortest, one more bit of A comes in at the bottom.
.right:
    mov r2, 32
    mov .rest, r1
.shorter:
    sub r2, r2, 1
    add r3, r3, r3
    cmp .rest, 0
    jge .bit_added
    add r3, r3, 1
.bit_added:
    add .rest, .rest, .rest
    st_call st_try
    st_until r2, 0, .shorter
    jmp sp

; Makes st_try run an ALU op.
.macro st_aim_at opcode
    st_set r5, opcode << 8 | ST_FLAGS << 4 | 1
    st_call st_aim
.endmacro

; Tries the rows of st_sweeps as far as the next st_sweeps_done.
; in:       r12 = the first row
; out:      r12 = the row after st_sweeps_done
; clobbers: r1-r11, r13, flags; returns to sp
st_sweep:
    const .row = r12
    const .left = r4
    load_8 r5, [.row]
    store_8 [st_buffer], r5
    st_set r5, ST_FLAGS << 4 | 1
    store_8 [st_buffer + 1], r5
    load_16 r5, [st_buffer]
    st_call st_aim
    add .row, .row, 1
    load_8 .left, [.row]
    st_open_column r6, r7
    st_open_column r8, r9
    st_open_column r10, r11
    st_set r5, 0
    st_set r13, .tried
.next:
    load_32 r1, [r6]
    load_32 r2, [r8]
    load_32 r3, [r10]
    jmp st_try
.tried:
    add r6, r6, r7
    add r8, r8, r9
    add r10, r10, r11
    add r5, r5, 1
    st_until r5, .left, .next
    add .row, .row, 1
    load_8 r5, [.row]
    st_until r5, 0, st_sweep
    add .row, .row, 1
    jmp sp

; Reads a column from the row at r12: where its first value is, and how far to the next.
.macro st_open_column pointer, step
    add r12, r12, 1
    load_8 pointer, [r12]
    add pointer, pointer, pointer
    add pointer, pointer, pointer
    add pointer, pointer, st_values
    add r12, r12, 1
    load_8 step, [r12]
.endmacro

; ---- The operands ----

const ST_OPERAND_A = -1             ; in place of an opcode: just that operand
const ST_OPERAND_B = -2

; An op's results on irregular operands, for the faults that no regular pattern provokes.
.macro st_irregular_results opcode
    st_result opcode, 0x9E3779B9, 0x7F4A7C15
    st_result opcode, 0x2545F491, 0xC2B2AE35
    st_result opcode, 0xDEC0DE73, 0x0000B5A7
.endmacro

.macro st_result opcode, a, b
    .if opcode == ST_OPERAND_A
        U32 a
    .elif opcode == ST_OPERAND_B
        U32 b
    .elif opcode == ST_ADD
        U32 (a + b) & 0xFFFFFFFF
    .elif opcode == ST_SUB
        U32 (a - b) & 0xFFFFFFFF
    .elif opcode == ST_XOR
        U32 a ^ b
    .else
        const .gate = opcode == ST_AND || opcode == ST_NAND ? a & b : a | b
        U32 opcode == ST_NAND || opcode == ST_NOR ? .gate ^ 0xFFFFFFFF : .gate
    .endif
.endmacro

st_values:
st_bits:                            ; 1, 2, 4 ...
    .repeat 32, bit
        U32 1 << bit
    .endrepeat
st_low_bits:                        ; 0, 1, 3, 7 ... all ones
    .repeat 33, bit
        U32 (1 << bit) - 1
    .endrepeat
st_other_bits:                      ; the complements of st_bits
    .repeat 32, bit
        U32 0xFFFFFFFF ^ 1 << bit
    .endrepeat
st_high_bits:                       ; -1, -2, -4 ... 0
    .repeat 33, bit
        U32 (1 << 32) - (1 << bit)
    .endrepeat
st_six:
    U32 ST_BELOW + ST_LESS
st_odd_a:
    st_irregular_results ST_OPERAND_A
st_odd_b:
    st_irregular_results ST_OPERAND_B
st_odd_sums:
    st_irregular_results ST_ADD
st_odd_differences:
    st_irregular_results ST_SUB
st_odd_xors:
    st_irregular_results ST_XOR
st_odd_ands:
    st_irregular_results ST_AND
st_odd_ors:
    st_irregular_results ST_OR
st_odd_nands:
    st_irregular_results ST_NAND
st_odd_nors:
    st_irregular_results ST_NOR

; A column is the index of its first value in st_values, and the bytes to the next.
const ST_WALKS = 4
const ST_BIT = (st_bits - st_values) << 6 | ST_WALKS
const ST_LOW = (st_low_bits - st_values) << 6 | ST_WALKS
const ST_OTHERS = (st_other_bits - st_values) << 6 | ST_WALKS
const ST_HIGH = (st_high_bits - st_values) << 6 | ST_WALKS
const ST_LATER = 1 << 8             ; added to a column, starts it one value on
const ST_ZERO = ST_LOW - ST_WALKS
const ST_ONES = ST_HIGH - ST_WALKS
const ST_ONE = ST_BIT - ST_WALKS
const ST_TWO = ST_ONE + ST_LATER
const ST_FOUR = ST_TWO + ST_LATER
const ST_SIGN = ST_ONE + 31 * ST_LATER
const ST_SIX = (st_six - st_values) << 6

.macro st_sweep_row opcode, a, b, result, count = 32
    U8 opcode, count
    U16 a, b, result
.endmacro

.macro st_irregular_row opcode, results
    const .a = (st_odd_a - st_values) << 6 | ST_WALKS
    const .b = (st_odd_b - st_values) << 6 | ST_WALKS
    st_sweep_row opcode, .a, .b, (results - st_values) << 6 | ST_WALKS, 3
.endmacro

; Each bit of a gate sees each pair of inputs, while its neighbours see another.
.macro st_gate_rows opcode, with_zeros, with_ones, with_itself
    st_sweep_row opcode, ST_BIT, ST_ZERO, with_zeros
    st_sweep_row opcode, ST_ZERO, ST_BIT, with_zeros
    st_sweep_row opcode, ST_OTHERS, ST_ONES, with_ones
    st_sweep_row opcode, ST_ONES, ST_OTHERS, with_ones
    st_sweep_row opcode, ST_LOW, ST_LOW, with_itself
.endmacro

.macro st_sweeps_done
    U8 0
.endmacro

st_sweeps:
    st_sweep_row ST_ADD, ST_BIT, ST_ZERO, ST_BIT
    st_sweep_row ST_ADD, ST_ZERO, ST_BIT, ST_BIT
    st_sweep_row ST_ADD, ST_BIT, ST_BIT, ST_BIT + ST_LATER  ; a carry out of each bit
    st_sweep_row ST_ADD, ST_LOW, ST_ONE, ST_BIT             ; from the bottom to each bit
    st_sweep_row ST_ADD, ST_BIT, ST_HIGH, ST_ZERO           ; from each bit to the top
    st_sweep_row ST_ADD, ST_ONES, ST_BIT, ST_LOW
    st_sweep_row ST_ADD, ST_HIGH, ST_HIGH, ST_HIGH + ST_LATER
    st_irregular_row ST_ADD, st_odd_sums
    st_sweep_row ST_SUB, ST_BIT, ST_ZERO, ST_BIT
    st_sweep_row ST_SUB, ST_BIT, ST_ONE, ST_LOW
    st_sweep_row ST_SUB, ST_ZERO, ST_BIT, ST_HIGH
    st_sweep_row ST_SUB, ST_ONES, ST_LOW, ST_HIGH
    st_sweep_row ST_SUB, ST_LOW, ST_BIT, ST_ONES
    st_sweep_row ST_SUB, ST_LOW, ST_ONES, ST_BIT
    st_irregular_row ST_SUB, st_odd_differences
    st_sweeps_done
    st_gate_rows ST_OR, ST_BIT, ST_ONES, ST_LOW
    st_gate_rows ST_AND, ST_ZERO, ST_OTHERS, ST_LOW
    st_gate_rows ST_XOR, ST_BIT, ST_BIT, ST_ZERO
    st_gate_rows ST_NOR, ST_OTHERS, ST_ZERO, ST_HIGH
    st_gate_rows ST_NAND, ST_ONES, ST_BIT, ST_HIGH
    st_irregular_row ST_OR, st_odd_ors
    st_irregular_row ST_AND, st_odd_ands
    st_irregular_row ST_XOR, st_odd_xors
    st_irregular_row ST_NOR, st_odd_nors
    st_irregular_row ST_NAND, st_odd_nands
    st_sweeps_done
    st_sweep_row ST_CMP, ST_BIT, ST_BIT, ST_ONE
    st_sweep_row ST_CMP, ST_BIT, ST_ZERO, ST_ZERO, 31
    st_sweep_row ST_CMP, ST_ZERO, ST_BIT, ST_SIX, 31
    st_sweep_row ST_CMP, ST_OTHERS, ST_ONES, ST_SIX, 31
    st_sweep_row ST_CMP, ST_ONES, ST_OTHERS, ST_ZERO, 31
    st_sweep_row ST_CMP, ST_BIT, ST_LOW, ST_ZERO, 31        ; one bit outweighs all below it
    st_sweep_row ST_CMP, ST_LOW, ST_BIT, ST_SIX, 31
    st_sweep_row ST_CMP, ST_SIGN, ST_LOW, ST_FOUR           ; signed and unsigned disagree
    st_sweep_row ST_CMP, ST_LOW, ST_SIGN, ST_TWO
    st_sweep_row ST_CMP, ST_HIGH, ST_LOW, ST_FOUR
    st_sweep_row ST_CMP, ST_LOW, ST_HIGH, ST_TWO
    st_sweeps_done
    .align 4
