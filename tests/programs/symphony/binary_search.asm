; "Code Breaker": guesses the middle of what is left. The level ends at the right guess.
; r1 = lowest code still possible, r2 = highest, r3 = guess
    mov r2, 255
guess:
    add r3, r1, r2
    lsr r3, r3, 1
    out r3
    in r4                       ; 1 if that was too high
    cmp r4, 0
    je too_low
    sub r2, r3, 1
    jmp guess
too_low:
    add r1, r3, 1
    jmp guess
