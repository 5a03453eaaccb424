; "Punchcard Programming" and "Assembly Programming": sends the input plus 5.
    in r1
    add r1, r1, 5
    out r1
