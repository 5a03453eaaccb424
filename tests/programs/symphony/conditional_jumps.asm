; "Conditional Jumps": sends how many inputs there are up to the first 37, which counts too.
; r2 = inputs read
next:
    in r1
    add r2, r2, 1
    cmp r1, 37
    jne next
    out r2
