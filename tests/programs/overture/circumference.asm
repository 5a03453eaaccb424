; "Circumference": sends six times the radius, as twice plus four times.
    mov r1, in
    mov r2, r1
    add                         ; twice
    mov r1, r3
    mov r2, r3
    add                         ; four times
    mov r2, r3
    add
    mov out, r3
