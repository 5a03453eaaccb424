; Writes a routine at a new address, calls it until it is hot, then writes over it, for ever.
    mov sp, 0x1000
    mov r1, 0x3422
    lsl r1, r1, 16          ; add r2, r2, 0
    mov r4, 0x480f
    lsl r4, r4, 16
    or r4, r4, 0x0900       ; jmp r9
    mov r9, back
routine:
    add r3, r3, 4
    and r3, r3, 0x7ffc
    add r5, r3, 0x4000
    xor r1, r1, 1
    store_32 [r5], r1
    add r6, r5, 4
    store_32 [r6], r4
    mov r7, 20
again:
    jmp r5
back:
    sub r7, r7, 1
    cmp r7, 0
    jne again
    jmp routine
