; A board of cells, a byte each, up to 255 wide.
;
; A cell is known by its number, y * 256 + x, which reads as 0xYYXX in a debugger. It holds
; EMPTY or a value of the program's choice. Read one with `lookup_8 value, board, cell`,
; and write it with board_put.
;
; The program defines BOARD_MAX_HEIGHT, the most rows.

.use macros, directions, random

const CELL_Y_SHIFT = 8              ; of y, in a cell's number
const CELL_ROW = 1 << CELL_Y_SHIFT  ; from a cell to the one below
const CELL_X_MASK = CELL_ROW - 1    ; the bits of x
const NO_CELL = 0xFFFF              ; the number of no cell
const EMPTY = 0                     ; what a free cell holds

.ram
    board: U32[BOARD_MAX_HEIGHT * CELL_ROW / 4] ; the cells: bytes, aligned for clearing by words
    board_width: U32                ; in cells
    board_height: U32               ; in cells
    board_empty_count: U32          ; how many cells are EMPTY
    board_empty_in_row: U8[BOARD_MAX_HEIGHT]    ; the same for each row
.endram

; Splits the number in the register `cell` into the registers x and y. `y` may be `cell`.
.macro cell_split x, y, cell
    and x, cell, CELL_X_MASK
    lsr y, cell, CELL_Y_SHIFT
.endmacro

; Makes the board empty, at a given size.
; in:       r1 = width, r2 = height, both 1 or more; r1 is kept
; clobbers: r2-r4, flags
; cycles:   about 1 a cell and 12 a row
board_reset:
    const .word = r3
    const .row_end = r4
    store_32 [board_width], r1
    store_32 [board_height], r2
    clear board_empty_count
.row:
    sub r2, r2, 1
    add flags, r2, board_empty_in_row
    store_8 [flags], r1
    increase board_empty_count, r1
    lsl .word, r2, CELL_Y_SHIFT
    add .word, .word, board
    add .row_end, .word, r1
.clear:
    store_32 [.word], zr
    add .word, .word, 4
    jump_if_below .word, .row_end, .clear
    jump_unless_equal r2, 0, .row
    ret

; Writes a cell, and keeps the count of the empty ones.
; in:       r1 = the cell, r2 = its value; both are kept
; clobbers: r3, r4, flags
board_put:
    const .gained = r3              ; empty cells: -1, 0 or 1
    add r4, r1, board
    load_8 .gained, [r4]
    store_8 [r4], r2
    cmp .gained, EMPTY
    and r4, flags, 1                ; bit 0 of flags is "equal"
    cmp r2, EMPTY
    and .gained, flags, 1
    sub .gained, .gained, r4
    increase board_empty_count, .gained
    lsr r4, r1, CELL_Y_SHIFT
    add r4, r4, board_empty_in_row
    load_8 flags, [r4]
    add flags, flags, .gained
    store_8 [r4], flags
    ret

; Finds a cell's neighbour. Beyond an edge lies the opposite edge.
; in:       r1 = the cell, r2 = the direction
; out:      r1 = the neighbour, r3 = 1 if it is across an edge, else 0; r2 is kept
; clobbers: r4, r5, flags
board_neighbour:
    const .crossed = r3
    const .along = r4               ; the coordinate that changes
    const .size = r5                ; the board's, that way
    cell_split .along, r1, r1
    load_32 .size, [board_width]
    jump_if_none r2, VERTICAL, .move
    mov flags, .along
    mov .along, r1
    mov r1, flags
    load_32 .size, [board_height]
.move:
    mov .crossed, 0
    jump_if_any r2, REVERSED, .back
    add .along, .along, 1
    jump_if_below .along, .size, .join
    mov .along, 0
    mov .crossed, 1
    jmp .join
.back:
    jump_unless_equal .along, 0, .inside
    mov .along, .size
    mov .crossed, 1
.inside:
    sub .along, .along, 1
.join:
    jump_if_any r2, VERTICAL, .join_vertical
    lsl r1, r1, CELL_Y_SHIFT
    or r1, r1, .along
    ret
.join_vertical:
    lsl .along, .along, CELL_Y_SHIFT
    or r1, r1, .along
    ret

; Draws one of the empty cells, each as likely as the next. It counts its way there, row by
; row, so a board that is nearly full takes no longer than any other.
; out:      r1 = the cell, or NO_CELL if the board is full
; clobbers: r2, r3, flags
; cycles:   at most about 8 for each row and each column, and a random_below
board_random_empty:
    const .to_pass = r2             ; empty cells before the chosen one
    load_32 r1, [board_empty_count]
    jump_if_equal r1, 0, .full
    call random_below
    mov .to_pass, r1
    mov r1, 0
.row:
    lookup_8 r3, board_empty_in_row, r1
    jump_if_below .to_pass, r3, .in_this_row
    sub .to_pass, .to_pass, r3
    add r1, r1, 1
    jmp .row
.in_this_row:
    lsl r1, r1, CELL_Y_SHIFT
    jmp .cell
.pass:
    sub .to_pass, .to_pass, 1
.next_cell:
    add r1, r1, 1
.cell:
    lookup_8 r3, board, r1
    jump_unless_equal r3, EMPTY, .next_cell
    jump_unless_equal .to_pass, 0, .pass
    ret
.full:
    mov r1, NO_CELL
    ret
