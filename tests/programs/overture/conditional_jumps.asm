; "Conditional Jumps": sends how many inputs there are up to the first 37, which counts too.
; r4 = inputs read
next:
    imm 1
    mov r1, r4
    mov r2, r0
    add
    mov r4, r3
    imm 37
    mov r1, in
    mov r2, r0
    sub
    imm next
    jnz
    mov out, r4
