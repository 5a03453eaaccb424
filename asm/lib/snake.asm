; A snake on the board.
;
; The snake needs no list of its cells. Each one records the way that the head came in
; and the way that it went out, so the tail can follow, and a move takes the same time
; at any length. Those four bits are also the cell's shape: the number of its picture.
;
;   bit 7   SNAKE
;   6-4     the program's own, 0 at first
;   3-2     the direction in which the head entered
;   1-0     the direction in which it left; in the head's cell, the same as bits 3-2

.use macros, directions, board

const SNAKE = 0x80                  ; set in its cells; keep the board's other values below this
const SNAKE_ENTERED_SHIFT = 2       ; of the direction in which the head entered
const SNAKE_SHAPE_MASK = 0x0F       ; the bits of a cell's shape

.ram
    snake_head: U32                 ; the head's cell
    snake_tail: U32                 ; the tail's cell
    snake_length: U32               ; in cells
    snake_facing: U32               ; the direction of the last move
.endram

; Lays a new snake in a row, facing right.
; in:       r1 = the tail's cell, r2 = the length, 1 or more
; clobbers: r1-r6, flags
snake_place:
    mov r6, r2
    store_32 [snake_tail], r1
    clear snake_length
    mov r2, RIGHT
    call snake_enter
    jmp .counted
.grow:
    mov r2, RIGHT
    call snake_extend
.counted:
    count_down r6, .grow
    ret

; Finds the cell beside the head.
; in:       r2 = the direction
; out:      r1 = the cell, r3 = 1 if it is across an edge, r4 = what it holds; r2 is kept
; clobbers: r5, flags
snake_look:
    load_32 r1, [snake_head]
    call board_neighbour
    lookup_8 r4, board, r1
    ret

; Moves the head on by a cell, over whatever lies there. The tail stays.
; in:       r2 = the direction
; clobbers: r1-r5, flags
snake_extend:
    load_32 r1, [snake_head]
    add r3, r1, board
    load_8 r4, [r3]
    and r4, r4, 0xFF ^ DIRECTION_MASK
    or r4, r4, r2
    store_8 [r3], r4
    call board_neighbour
    ; falls through

; Makes a cell the head.
; in:       r1 = the cell, r2 = the direction in which it is entered
; clobbers: r2-r4, flags
snake_enter:
    store_32 [snake_head], r1
    store_32 [snake_facing], r2
    increase snake_length
    lsl r3, r2, SNAKE_ENTERED_SHIFT
    or r2, r2, r3
    or r2, r2, SNAKE
    jmp board_put

; Moves the tail up by a cell. The snake must be 2 or more long: so move a lone head with
; snake_extend first, but to follow the tail into its cell, call this first.
; out:      r1 = the cell that is now empty
; clobbers: r2-r6, flags
snake_shorten:
    const .left = r6
    load_32 .left, [snake_tail]
    lookup_8 r2, board, .left
    and r2, r2, DIRECTION_MASK
    mov r1, .left
    call board_neighbour
    store_32 [snake_tail], r1
    decrease snake_length
    mov r1, .left
    mov r2, EMPTY
    jmp board_put
