; Numbers as decimal digits.

.use macros

; Writes a number's digits as ASCII, with leading zeros. A number that does not fit is
; written as all nines. No 0 is put after them.
; in:       r1 = the number, r2 = where to write, r3 = how many digits, 1 to 9
; out:      r2 = just past the digits
; clobbers: r1, r3-r5, flags
; cycles:   13 a digit, and 4 for each unit of its value
decimal_write:
    const .power = r4
    const .digit = r5
    lookup_32 .power, decimal_powers, r3
    jump_if_below r1, .power, .next_digit
    sub r1, .power, 1
.next_digit:
    sub r3, r3, 1
    lookup_32 .power, decimal_powers, r3
    mov .digit, '0'
    jump_if_below r1, .power, .write
.subtract:
    sub r1, r1, .power
    add .digit, .digit, 1
    jump_if_at_least r1, .power, .subtract
.write:
    store_8 [r2], .digit
    add r2, r2, 1
    jump_unless_equal r3, 0, .next_digit
    ret

; Internal.

.data
decimal_powers:
    U32 1, 10, 100, 1_000, 10_000, 100_000, 1_000_000, 10_000_000, 100_000_000, 1_000_000_000
.code
