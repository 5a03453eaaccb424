; "Mod 4": the remainder is the input's two lowest bits.
    mov r1, in
    imm 3
    mov r2, r0
    and
    mov out, r3
