; "The Maze": keeps a hand on the left wall, which passes every place in a maze without loops.
const LEFT = 0
const FORWARD = 1
const RIGHT = 2

arrive:
    out LEFT
look:
    in r1                       ; 1 if a wall is ahead
    cmp r1, 0
    je walk
    out RIGHT
    jmp look
walk:
    out FORWARD
    jmp arrive
