; "Nim": leaves 9 cards, then 5, then 1. Whatever the opponent takes, the next of those is in reach.
turn:
    in r1                       ; the cards left
    sub r1, r1, 1
    and r1, r1, 3
    out r1
    jmp turn
