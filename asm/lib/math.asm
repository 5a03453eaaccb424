; Multiplying, dividing and clamping. Stock Symphony has no instructions for them.
;
; If the ISA has `mul`, `div` or `mod` with three registers, these routines use them, and take
; `div` and `mod` to be unsigned. The results are the same either way. A program that defines
; MATH_IN_SOFTWARE does without them, as for a CPU whose `div` is signed.
;
; To multiply by a constant, the macro `multiply` is quicker.

.use macros

; Keeps the register `value`, which is signed, from `least` to `most`: registers, or constants
; from 0 to 65535.
; clobbers: flags
.macro clamp value, least, most
    cmp value, least
    jge .not_below
    mov value, least
.not_below:
    cmp value, most
    jle .not_above
    mov value, most
.not_above:
.endmacro

; Multiplies two numbers, signed or not.
; in:       r1, r2 = the numbers
; out:      r1 = the low 32 bits of their product
; clobbers: r2-r4, flags
; cycles:   at most 19, and 13 for each three bits of the one nearer to 0; with `mul`, 4
math_multiply:
    .if MATH_HAS_MUL
        mul r1, r1, r2
        ret
    .else
        const .bits = r2
        const .term = r3
        const .sign = r4
        xor .sign, r1, r2
        asr .sign, .sign, 31
        absolute r1
        absolute r2
        mov .term, r1
        jump_if_at_least r1, r2, .ordered
        mov .term, r2
        mov .bits, r1
    .ordered:
        mov r1, 0
    .round:
        mov flags, .bits            ; a jump tests bit 0, 1 or 2 of `flags`
        math_add_term jne
        math_add_term jae
        math_add_term jge
        lsr .bits, .bits, 3
        jump_unless_equal .bits, 0, .round
        xor r1, r1, .sign
        sub r1, r1, .sign
        ret
    .endif

; Divides unsigned numbers. As in the game's own levels, dividing by 0 gives 0 and leaves the
; whole number over.
; in:       r1 = the number, r2 = the divisor
; out:      r1 = the quotient, r2 = the remainder
; clobbers: r3-r5, flags
; cycles:   at most 9, and 35 for each four bits of the quotient; with `div` and `mod`, 8
math_divide:
    jump_if_equal r2, 0, .by_zero
    .if MATH_HAS_DIV && MATH_HAS_MOD
        div r3, r1, r2
        mod r2, r1, r2
        mov r1, r3
        ret
    .elif MATH_HAS_DIV
        mov r5, r1
        div r1, r1, r2
        push r1
        call math_multiply
        sub r2, r5, r1
        pop r1
        ret
    .else
        const .left = r3
        const .place = r4           ; of the quotient's bit that is being found
        mov .left, r1
        mov .place, 0
    .measure:
        add .place, .place, 4
        lsr r1, r1, 4
        jump_if_at_least r1, r2, .measure
        mov r1, 0
    .round:
        lsl r1, r1, 4
        .repeat 4, bit
            sub .place, .place, 1
            lsr r5, .left, .place
            jump_if_below r5, r2, .too_small
            lsl r5, r2, .place
            sub .left, .left, r5
            or r1, r1, 8 >> bit
        .too_small:
        .endrepeat
        jump_unless_equal .place, 0, .round
        mov r2, .left
        ret
    .endif
.by_zero:
    mov r2, r1
    mov r1, 0
    ret

; Divides signed numbers. The quotient is rounded toward 0, and the remainder has the number's
; sign: -7 by 2 gives -3 and -1. Dividing by 0 is as for math_divide.
; in:       r1 = the number, r2 = the divisor
; out:      r1 = the quotient, r2 = the remainder
; clobbers: r3-r7, flags
; cycles:   19 more than math_divide
math_divide_signed:
    const .sign = r6
    const .quotient_sign = r7
    asr .sign, r1, 31
    asr .quotient_sign, r2, 31
    xor r1, r1, .sign
    sub r1, r1, .sign
    xor r2, r2, .quotient_sign
    sub r2, r2, .quotient_sign
    xor .quotient_sign, .quotient_sign, .sign
    call math_divide
    xor r1, r1, .quotient_sign
    sub r1, r1, .quotient_sign
    xor r2, r2, .sign
    sub r2, r2, .sign
    ret

; Internal.

const MATH_HAS_MUL = !defined(MATH_IN_SOFTWARE) && has_instruction("mul r1, r2, r3")
const MATH_HAS_DIV = !defined(MATH_IN_SOFTWARE) && has_instruction("div r1, r2, r3")
const MATH_HAS_MOD = !defined(MATH_IN_SOFTWARE) && has_instruction("mod r1, r2, r3")

; Adds r3 to r1 unless the jump `skip` is taken, and doubles r3.
.macro math_add_term skip
    skip .skipped
    add r1, r1, r3
.skipped:
    lsl r3, r3, 1
.endmacro
