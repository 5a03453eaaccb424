; "The Maze": keeps a hand on the left wall, which passes every place in a maze without loops.
const LEFT = 0
const FORWARD = 1
const RIGHT = 2

arrive:
    imm LEFT
    mov out, r0
look:
    mov r3, in                  ; 1 if a wall is ahead
    imm walk
    jz
    imm RIGHT
    mov out, r0
    imm look
    jmp
walk:
    imm FORWARD
    mov out, r0
    imm arrive
    jmp
