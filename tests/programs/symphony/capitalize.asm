; "Capitalize": a capital is its small letter less 32.
; r3 = what to take off the next character: 32 at the start of a word, and else 0
    mov r3, 32
next:
    in r1
    sub r2, r1, r3
    out r2
    not r3, r1                  ; a letter has the bit 64 and a space has not,
    lsr r3, r3, 1               ; so its inverse, moved down by one,
    and r3, r3, 32              ; is 32 only after a space
    jmp next
