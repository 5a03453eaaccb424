; The registers, the ALU and the conditions.

const WORD_BITS = 32
const FLAG_VALUES = 8

; Calls a macro with each register but zr.
.macro each_register action
    action r1
    action r2
    action r3
    action r4
    action r5
    action r6
    action r7
    action r8
    action r9
    action r10
    action r11
    action r12
    action r13
    action sp
    action flags
.endmacro

; Each register takes each pattern, and shows it on both ports. Then its neighbours hold
; another, so a wrong choice of register shows too.
probe_registers:
    mov r1, patterns
.next:
    store_32 [scratch_pointer], r1
    load_32 r1, [r1]
    store_32 [scratch], r1
    each_register probe_register
    load_32 zr, [scratch]
    not zr, r1
    load_32 r1, [scratch_pointer]
    next_pattern r1, .next

.macro probe_register register
    load_32 register, [scratch]
    xor register, register, zr
    xor register, zr, register
    counter register
    xor register, register, register
    counter register
.endmacro

; The ops that take any B, a register or a constant.
; in:       r1 = A
; clobbers: r3, flags
.macro probe_ops b
    nand r3, r1, b
    or r3, r1, b
    and r3, r1, b
    nor r3, r1, b
    add r3, r1, b
    sub r3, r1, b
    xor r3, r1, b
    cmp r1, b
.endmacro

; The same for the shifts, by 0 to 31.
.macro probe_shifts distance
    lsl r3, r1, distance
    lsr r3, r1, distance
    asr r3, r1, distance
.endmacro

; An op that also stores A at B shows here, as B is compared memory. This comes before the
; patterns: a store into the code would lead both CPUs astray alike.
probe_stray_stores:
    li r1, UNEVEN
    mov r2, scratch
    probe_ops r2
    probe_ops scratch + 4

; Every pattern meets every other.
probe_alu:
    const .a = r4
    const .b = r5
    mov .a, patterns
.next_a:
    load_32 r1, [.a]
    mov .b, patterns
.next_b:
    load_32 r2, [.b]
    probe_ops r2
    next_pattern .b, .next_b
    each_half_pattern probe_ops
    probe_shifts zr
    .repeat 6, line
        probe_shifts (1 << line) / 2
    .endrepeat
    probe_shifts WORD_BITS - 1
    next_pattern .a, .next_a
    each_half_pattern probe_equality

; `cmp` gives so few bits that only equal operands show every wire of an immediate.
.macro probe_equality value
    mov r1, value
    cmp r1, value
.endmacro

; A carry starts at each bit and stops at each, `cmp` gets operands that differ only there,
; and the shifts get that distance.
probe_bits:
    const .distance = r4
    const .bit = r5
    const .value = r6
    li .value, UNEVEN
    mov .distance, 0
    mov .bit, 1
.next:
    sub r1, .bit, 1
    add r3, r1, 1
    sub r1, zr, .bit
    add r3, r1, .bit
    mov r1, .value
    probe_shifts .distance
    xor r2, r1, .bit
    cmp r1, r2
    cmp r2, r1
    lsl r1, .bit, 0
    cmp r1, 0
    not r1, .value
    probe_shifts .distance
    add .bit, .bit, .bit
    add .distance, .distance, 1
    jump_if_below .distance, WORD_BITS, .next

; Calls a macro with each jump that tests `flags`.
.macro each_condition action
    action je
    action jb
    action jbe
    action jl
    action jle
    action jne
    action jae
    action ja
    action jge
    action jg
.endmacro

; Each jump gets each value of the three flags, with the bits above them clear and set.
probe_conditions:
    const .value = r1
    sub .value, zr, FLAG_VALUES
.next:
    mov flags, .value
    each_condition probe_condition
    probe_condition jmp
    add .value, .value, 1
    jump_unless_equal .value, FLAG_VALUES, .next

.macro probe_condition jump
    jump .over
    nop
.over:
.endmacro
