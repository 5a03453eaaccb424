; Numbers as strings.

.use macros, decimal

const NUMBER_DIGITS = 9             ; the most digits

; Spells a number in decimal, with no leading zeros.
; in:       r1 = the number, up to 999,999,999; a larger one gives that
; out:      r1 = a string that ends in 0, good until the next call
; clobbers: r2-r5, flags
number_text:
    mov r2, number_digits
    mov r3, NUMBER_DIGITS
    call decimal_write
    mov r1, number_digits
.skip_zero:
    load_8 r2, [r1]
    jump_unless_equal r2, '0', .done
    add r1, r1, 1
    jump_if_below r1, number_digits + NUMBER_DIGITS - 1, .skip_zero
.done:
    ret

; Internal.

.ram
    number_digits: U8[NUMBER_DIGITS + 1]
.endram
