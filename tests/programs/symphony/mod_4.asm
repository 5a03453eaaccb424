; "Mod 4": the remainder is the input's two lowest bits.
    in r1
    and r1, r1, 3
    out r1
