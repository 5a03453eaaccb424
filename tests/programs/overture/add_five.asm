; "Punchcard Programming" and "Assembly Programming": sends the input plus 5.
    mov r1, in
    imm 5
    mov r2, r0
    add
    mov out, r3
