; "Circumference": sends six times the radius, as twice plus four times.
    in r1
    lsl r2, r1, 1
    lsl r3, r1, 2
    add r1, r2, r3
    out r1
