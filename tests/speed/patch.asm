; Rewrites one of its own instructions in every round of a short loop.
round:
    add r1, r1, 1
    mov r3, patched
    add r3, r3, 2
    store_16 [r3], r1
    xor r4, r4, r2
    lsl r5, r4, 3
patched:
    add r2, r2, 0
    add r6, r6, r5
    jmp round
