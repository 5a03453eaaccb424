; "Code Breaker": Overture cannot halve a number. So this goes up in steps of 16 from 15, and
; after the first guess that is too high, down in steps of 1.
; r1 = guess, r2 = step
    imm 15
    mov r1, r0
    imm 16
    mov r2, r0
up:
    mov out, r1
    mov r3, in                  ; 1 if that was too high
    imm turn
    jnz
    add
    mov r1, r3
    imm up
    jmp
turn:
    imm 1
    mov r2, r0
    imm down
down:
    sub
    mov r1, r3
    mov out, r3
    jmp
