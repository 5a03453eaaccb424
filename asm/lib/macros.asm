; Shorthand for what Symphony needs two or three instructions to say.
;
; `flags` is an ordinary register, and `call` overwrites it anyway, so these macros
; use it as their scratch register. None of them touches any other, but its result, and
; each clobbers `flags` unless it says otherwise.
; Variables and fields are 32 bits wide. A register in place of a variable holds its address.

; ---- Variables ----

; variable = value, a constant or a label. Leaves the value in `flags`.
.macro set variable, value
    li flags, value
    store_32 [variable], flags
.endmacro

; variable = 0. Keeps `flags`.
.macro clear variable
    store_32 [variable], zr
.endmacro

; variable = the variable `source`. Leaves the value in `flags`.
.macro copy variable, source
    load_32 flags, [source]
    store_32 [variable], flags
.endmacro

; variable += amount, a register or a constant. Leaves the result in `flags`.
.macro increase variable, amount = 1
    load_32 flags, [variable]
    add flags, flags, amount
    store_32 [variable], flags
.endmacro

; variable -= amount, a register or a constant. Leaves the result in `flags`, so
; `jump_if_equal flags, 0, .over` may follow.
.macro decrease variable, amount = 1
    load_32 flags, [variable]
    sub flags, flags, amount
    store_32 [variable], flags
.endmacro

; ---- Records and tables ----

; result = the field at `offset` in the record that the register `record` points to.
; Keeps `flags`.
.macro load_field result, record, offset
    .if offset == 0
        load_32 result, [record]
    .else
        add result, record, offset
        load_32 result, [result]
    .endif
.endmacro

; The field at `offset` in the record that the register `record` points to = value,
; a register other than `flags`.
.macro store_field record, offset, value
    .if offset == 0
        store_32 [record], value
    .else
        add flags, record, offset
        store_32 [flags], value
    .endif
.endmacro

; result = table[index], in a table of bytes below 64 KiB. `index` is a register. Keeps `flags`.
.macro lookup_8 result, table, index
    add result, index, table
    load_8 result, [result]
.endmacro

; result = table[index], in a table of 16-bit values, as for lookup_8.
.macro lookup_16 result, table, index
    lsl result, index, 1
    add result, result, table
    load_16 result, [result]
.endmacro

; result = table[index], in a table of 32-bit values, as for lookup_8.
.macro lookup_32 result, table, index
    lsl result, index, 2
    add result, result, table
    load_32 result, [result]
.endmacro

; table[index] = value, in a table of bytes below 64 KiB. `index` and `value` are registers, and
; `value` is not `flags`.
.macro put_8 table, index, value
    add flags, index, table
    store_8 [flags], value
.endmacro

; table[index] = value, in a table of 16-bit values, as for put_8.
.macro put_16 table, index, value
    lsl flags, index, 1
    add flags, flags, table
    store_16 [flags], value
.endmacro

; table[index] = value, in a table of 32-bit values, as for put_8.
.macro put_32 table, index, value
    lsl flags, index, 2
    add flags, flags, table
    store_32 [flags], value
.endmacro

; ---- Jumps ----

; Jumps if the register a equals b, a register or a constant. Like the next three, it
; leaves the comparison in `flags`, so another conditional jump may follow.
.macro jump_if_equal a, b, target
    cmp a, b
    je target
.endmacro

; Jumps unless the register a equals b, a register or a constant.
.macro jump_unless_equal a, b, target
    cmp a, b
    jne target
.endmacro

; Jumps if the register a is below b, a register or a constant. Both are unsigned.
.macro jump_if_below a, b, target
    cmp a, b
    jb target
.endmacro

; Jumps if the register a is at least b, a register or a constant. Both are unsigned.
.macro jump_if_at_least a, b, target
    cmp a, b
    jae target
.endmacro

; Jumps if a variable that holds 0 or 1 is 1. Only its lowest bit counts, since `je` tests
; bit 0 of `flags`, however it got there.
.macro jump_if variable, target
    load_32 flags, [variable]
    je target
.endmacro

; Jumps if a variable that holds 0 or 1 is 0. Only its lowest bit counts.
.macro jump_unless variable, target
    load_32 flags, [variable]
    jne target
.endmacro

; Jumps if the register `value` has any of the bits of `mask`, a register or a constant.
.macro jump_if_any value, mask, target
    and flags, value, mask
    jump_unless_equal flags, 0, target
.endmacro

; Jumps if the register `value` has none of the bits of `mask`, a register or a constant.
.macro jump_if_none value, mask, target
    and flags, value, mask
    jump_if_equal flags, 0, target
.endmacro

; Counts the register `count` down by one, and jumps unless that makes it 0.
.macro count_down count, target
    sub count, count, 1
    jump_unless_equal count, 0, target
.endmacro

; ---- Arithmetic ----

; result = value * factor, a positive constant, by shifting and adding.
; `result` and `value` must be different registers. Leave `shift` out. Keeps `flags`.
.macro multiply result, value, factor, shift = 0
    .if factor == 1
        lsl result, value, shift
    .elif factor % 2 == 0
        multiply result, value, factor / 2, shift + 1
    .else
        multiply result, value, factor - 1
        add result, result, value
        .if shift > 0
            lsl result, result, shift
        .endif
    .endif
.endmacro

; The register `value`, which is signed, becomes its distance from 0.
.macro absolute value
    asr flags, value, 31
    xor value, value, flags
    sub value, value, flags
.endmacro
