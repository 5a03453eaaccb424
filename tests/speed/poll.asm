; Waits for the clock, as a game does between frames.
    mov r1, 0xfe50
    lsl r1, r1, 8           ; about 1/60 s
    time_0 r2
wait:
    time_0 r3
    sub r3, r3, r2
    cmp r3, r1
    jb wait
    add r2, r2, r1
    jmp wait
