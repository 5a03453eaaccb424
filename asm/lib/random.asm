; Random numbers, by Marsaglia's 32-bit xorshift.
;
; The generator is seeded from the clock at the first draw, so wait once (frame_wait or
; the like) before it. To have the same numbers in every run, store a seed other than 0
; in random_state instead.

.use macros, frame

.ram
    random_state: U32               ; 0 until it is seeded; the generator never makes 0
.endram

; Draws 32 random bits.
; out:      r1 = the next number, 1 to 0xFFFFFFFF
; clobbers: flags
random_next:
    load_32 r1, [random_state]
    jump_unless_equal r1, 0, .mix
    load_32 r1, [clock_beat]
    or r1, r1, 1
.mix:
    lsl flags, r1, 13
    xor r1, r1, flags
    lsr flags, r1, 17
    xor r1, r1, flags
    lsl flags, r1, 5
    xor r1, r1, flags
    store_32 [random_state], r1
    ret

; Draws a number below a limit, each as likely as the next.
; in:       r1 = the limit, 1 to 65536
; out:      r1 = the number
; clobbers: r2, r3, flags
; cycles:   about 25 a try; more than half of all tries succeed
random_below:
    const .largest = r2
    const .mask = r3
    sub .largest, r1, 1
    mov .mask, .largest
    .repeat 4, round                ; sets every bit below the highest
        lsr flags, .mask, 1 << round
        or .mask, .mask, flags
    .endrepeat
.try:
    call random_next
    lsr r1, r1, 16
    and r1, r1, .mask
    jump_if_below .largest, r1, .try
    ret
