; psnake's board, in a frame in the middle of the screen.
;
; Each cell is one character. The cells are set as far apart as the screen has room for,
; and the snake's line runs on through the gaps between them.

const STATUS_WIDTH = 30             ; of the lines above and below the frame, at least
const LOGO_ROOM = sprite_logo_height + 4        ; rows above the frame that the logo needs
const MOST_ROWS_APART = 4
const MIDDLE_DOT = 0xFA

.ram
    frame_left: U32                 ; the frame's top left corner
    frame_top: U32
    status_left: U32
    columns_apart: U32              ; from a cell to the next
    rows_apart: U32
    inner_columns: U32              ; the characters within the frame
    inner_rows: U32
    empty_character: U32            ; what an empty cell shows
.endram

; Chooses how far apart the cells are: as far as fits, while a step down stays between one
; and two times as long as a step across. A character is twice as tall as it is wide.
; clobbers: r1-r6, flags
spread_cells:
    const .rows = r5
    const .columns = r6
    load_32 r1, [board_height]
    mov r2, MOST_ROWS_APART
    mov r3, MAX_HEIGHT
    call widest_spacing
    mov .rows, r2
    lsl r2, .rows, 1
    jump_if_equal .rows, 1, .across
    sub r2, r2, 1                   ; taller than wide, where there is a choice
.across:
    load_32 r1, [board_width]
    mov r3, MAX_WIDTH
    call widest_spacing
    mov .columns, r2
    store_32 [columns_apart], r2
    store_32 [inner_columns], r4
    mov r2, .rows
    jump_if_below .rows, .columns, .down
    mov r2, .columns
.down:
    load_32 r1, [board_height]
    mov r3, MAX_HEIGHT
    call widest_spacing
    store_32 [rows_apart], r2
    store_32 [inner_rows], r4
    ret

; in:       r1 = a number of cells, r2 = the most spacing wanted, r3 = the room, in characters
; out:      r2 = the spacing, r4 = the characters from the first cell to the last
; clobbers: r1, flags
widest_spacing:
    const .gaps = r1
    sub .gaps, r1, 1
    mov r4, 1
    add_times r4, .gaps, r2
.try:
    jump_if_at_least r3, r4, .fits
    sub r4, r4, .gaps
    count_down r2, .try
.fits:
    ret

; sum += value * times, three registers; `times` is from 0 to 7.
; clobbers: flags
.macro add_times sum, value, times
    .repeat 3, bit
        jump_if_none times, 1 << bit, .not_set
        lsl flags, value, bit
        add sum, sum, flags
    .not_set:
    .endrepeat
.endmacro

; Decides where the board goes on a clear page. If its cells are apart both ways, each gets a
; dot, to aim by.
; clobbers: r1-r8, flags
lay_out_page:
    call spread_cells
    load_32 r1, [inner_columns]
    mov r2, MAX_WIDTH
    sub r1, r2, r1
    lsr r1, r1, 1
    store_32 [frame_left], r1
    jump_if_below r1, (TEXT_COLUMNS - STATUS_WIDTH) / 2, .wide
    mov r1, (TEXT_COLUMNS - STATUS_WIDTH) / 2
.wide:
    store_32 [status_left], r1
    load_32 r1, [inner_rows]
    mov r2, TEXT_ROWS - 2
    sub r2, r2, r1
    lsr r2, r2, 1
    store_32 [frame_top], r2
    set empty_character, ' '
    load_32 r1, [rows_apart]
    jump_unless_equal r1, 1, draw_dots
    ret

; clobbers: r1-r8, flags
draw_dots:
    const .place = r3
    const .dot = r5
    const .stride = r6
    const .row_end = r7
    const .row = r8
    mov r1, '.'
    jump_if option_ascii, .chosen
    mov r1, MIDDLE_DOT
.chosen:
    store_32 [empty_character], r1
    mov .row, 0
.next_row:
    lsl r4, .row, CELL_Y_SHIFT
    call move_to_cell
    load_32 .dot, [empty_character]
    lsl .dot, .dot, TEXT_CHARACTER_SHIFT
    li r1, DOT_COLOUR << 16
    or .dot, .dot, r1
    load_32 r1, [columns_apart]
    multiply .stride, r1, TEXT_CELL_BYTES
    load_32 .place, [text_cursor]
    load_32 r1, [inner_columns]
    multiply .row_end, r1, TEXT_CELL_BYTES
    add .row_end, .row_end, .place
.next_dot:
    store_32 [.place], .dot
    add .place, .place, .stride
    jump_if_below .place, .row_end, .next_dot
    add .row, .row, 1
    load_32 r1, [board_height]
    jump_if_below .row, r1, .next_row
    ret

; Draws a new game on the page that has been laid out.
; clobbers: r1-r9, flags
draw_game:
    const .cell = r9
    load_32 r2, [frame_top]
    jump_if_below r2, LOGO_ROOM, .no_logo
    jump_if option_ascii, .no_logo
    sub r2, r2, LOGO_ROOM - 1
    call draw_logo
.no_logo:
    call draw_frame
    call draw_score
    text_colours QUIET_COLOUR
    mov r1, .hint
    call draw_bottom_line
    load_32 .cell, [snake_tail]
    .repeat START_LENGTH, index
        add r1, .cell, index
        call draw_cell
    .endrepeat
    .repeat START_LENGTH - 1, index
        add r1, .cell, index
        mov r2, RIGHT
        call draw_link
    .endrepeat
    load_32 r1, [food]
    jmp draw_cell

.data
.hint:
    U8 "Up/Left, Down/Right  Q: quit", 0
.code

; clobbers: r1-r8, flags
draw_frame:
    const .brick = r6
    const .width = r7
    const .rows = r8
    text_colours FRAME_COLOUR
    mov .brick, '#'
    jump_if option_ascii, .chosen
    mov .brick, CP437_BLOCK
.chosen:
    load_32 .width, [inner_columns]
    load_32 .rows, [inner_rows]
    load_32 r1, [frame_left]
    load_32 r2, [frame_top]
    call text_move
    call .whole_row
.sides:
    mov r1, .brick
    call text_put
    multiply r1, .width, TEXT_CELL_BYTES
    increase text_cursor, r1
    mov r1, .brick
    call text_put
    call text_new_line
    count_down .rows, .sides
.whole_row:
    mov r1, .brick
    add r2, .width, 2
    call text_repeat
    jmp text_new_line

; Moves the cursor to a cell's character.
; in:       r4 = the cell, which is kept
; clobbers: r1-r3, r5, flags
move_to_cell:
    const .apart = r5
    and r3, r4, CELL_X_MASK
    load_32 r1, [frame_left]
    load_32 .apart, [columns_apart]
    add_times r1, r3, .apart
    lsr r3, r4, CELL_Y_SHIFT
    load_32 r2, [frame_top]
    load_32 .apart, [rows_apart]
    add_times r2, r3, .apart
    add r1, r1, 1
    add r2, r2, 1
    jmp text_move

; Draws the snake's line through the gap between a cell and its neighbour.
; in:       r1 = the cell, r2 = the direction of the neighbour
; clobbers: r1-r6, flags
draw_link:
    mov r3, '*'
    jump_if option_ascii, fill_gap
    mov r3, CP437_DOUBLE_HORIZONTAL
    jump_if_none r2, VERTICAL, fill_gap
    mov r3, CP437_DOUBLE_VERTICAL
    ; falls through

; in:       as for draw_link, and r3 = the character
; clobbers: r1-r6, flags
fill_gap:
    const .left = r4
    const .stride = r5
    const .direction = r6
    push r3
    mov r4, r1
    mov .direction, r2
    call move_to_cell
    text_colours SNAKE_COLOUR
    load_32 .left, [columns_apart]
    jump_if_none .direction, VERTICAL, .counted
    load_32 .left, [rows_apart]
.counted:
    lookup_32 .stride, .strides, .direction
    pop r6
    jmp .test
.next:
    increase text_cursor, .stride
    mov r1, r6
    call text_put
    decrease text_cursor, TEXT_CELL_BYTES       ; back onto what was written
.test:
    count_down .left, .next
    ret

.data
.strides:                           ; right, down, left, up
    S32 TEXT_CELL_BYTES, TEXT_ROW_BYTES, -TEXT_CELL_BYTES, -TEXT_ROW_BYTES
.code

; Draws a cell as the game now stands, so drawing it twice changes nothing.
; in:       r1 = the cell
; clobbers: r1-r5, flags
draw_cell:
    const .cell = r4
    const .value = r5
    mov .cell, r1
    call move_to_cell
    lookup_8 .value, board, .cell
    text_colours DOT_COLOUR
    load_32 r1, [empty_character]
    jump_if_equal .value, EMPTY, text_put
    text_colours FOOD_COLOUR
    mov r1, 'o'
    jump_if_equal .value, FOOD, text_put
    load_32 r2, [snake_head]
    jump_if_equal .cell, r2, .head
    text_colours SNAKE_COLOUR
    mov r1, '*'
    jump_if option_ascii, text_put
    and .value, .value, SNAKE_SHAPE_MASK
    lookup_8 r1, .pieces, .value
    jmp text_put
.head:
    mov r1, '%'
    load_32 r2, [outcome]
    text_colours HEAD_COLOUR
    jump_unless_equal r2, CRASHED, text_put
    text_colours WHITE, RED
    jmp text_put

.data
; By the way in (rows) and the way out: right, down, left, up. 0 would be a reversal.
.pieces:
    U8 CP437_DOUBLE_HORIZONTAL, CP437_DOUBLE_LEFT_BOTTOM, 0, CP437_DOUBLE_LEFT_TOP
    U8 CP437_DOUBLE_RIGHT_TOP, CP437_DOUBLE_VERTICAL, CP437_DOUBLE_LEFT_TOP, 0
    U8 0, CP437_DOUBLE_RIGHT_BOTTOM, CP437_DOUBLE_HORIZONTAL, CP437_DOUBLE_RIGHT_TOP
    U8 CP437_DOUBLE_RIGHT_BOTTOM, 0, CP437_DOUBLE_LEFT_BOTTOM, CP437_DOUBLE_VERTICAL
.code

; Writes the score above the frame, and leaves the cursor after it.
; clobbers: r1-r5, flags
draw_score:
    load_32 r1, [status_left]
    load_32 r2, [frame_top]
    sub r2, r2, 1
    call text_move
    text_colours WHITE
    mov r1, .label
    call text_print
    load_32 r1, [score]
    jmp text_number

.data
.label:
    U8 "Score ", 0
.code

; Says how the game ended, beside the score, and what to press.
; clobbers: r1-r5, flags
draw_outcome:
    call draw_score
    text_colours FOOD_COLOUR
    mov r1, .crashed
    load_32 r2, [outcome]
    jump_if_equal r2, CRASHED, .chosen
    text_colours HEAD_COLOUR
    mov r1, .won
.chosen:
    call text_print
    text_colours WHITE
    mov r1, .hint
    jmp draw_bottom_line

.data
.crashed:
    U8 "   GAME OVER", 0
.won:
    U8 "   YOU WIN!", 0
.hint:
    U8 "Enter: again     Q: settings", 0
.code

; in:       r1 = a string for the line below the frame
; clobbers: r1-r5, flags
draw_bottom_line:
    mov r5, r1
    load_32 r2, [frame_top]
    load_32 r1, [inner_rows]
    add r2, r2, r1
    add r2, r2, 2
    load_32 r1, [status_left]
    call text_move
    mov r1, r5
    call text_print
    mov r1, STATUS_WIDTH
    jmp text_pad
