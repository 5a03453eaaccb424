; psnake's board: a character for each cell, in a frame in the middle of the screen.

const STATUS_WIDTH = 30             ; of the lines above and below the frame, at least
const LOGO_ROOM = sprite_logo_height + 4        ; rows above the frame that the logo needs

.ram
    frame_left: U32                 ; the frame's top left corner
    frame_top: U32
    status_left: U32
.endram

; Draws a new game on a clear page.
; clobbers: r1-r9, flags
draw_game:
    const .cell = r9
    load_32 r1, [board_width]
    mov r2, MAX_WIDTH
    sub r1, r2, r1
    lsr r1, r1, 1
    store_32 [frame_left], r1
    jump_if_below r1, (TEXT_COLUMNS - STATUS_WIDTH) / 2, .wide
    mov r1, (TEXT_COLUMNS - STATUS_WIDTH) / 2
.wide:
    store_32 [status_left], r1
    load_32 r1, [board_height]
    mov r2, TEXT_ROWS - 2
    sub r2, r2, r1
    lsr r2, r2, 1
    store_32 [frame_top], r2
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
    load_32 .width, [board_width]
    load_32 .rows, [board_height]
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

; Draws a cell as the game now stands, so drawing it twice changes nothing.
; in:       r1 = the cell
; clobbers: r1-r5, flags
draw_cell:
    const .cell = r4
    const .value = r5
    mov .cell, r1
    cell_split r1, r2, .cell
    load_32 r3, [frame_left]
    add r1, r1, r3
    add r1, r1, 1
    load_32 r3, [frame_top]
    add r2, r2, r3
    add r2, r2, 1
    call text_move
    lookup_8 .value, board, .cell
    mov r1, ' '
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
    load_32 r1, [board_height]
    add r2, r2, r1
    add r2, r2, 2
    load_32 r1, [status_left]
    call text_move
    mov r1, r5
    call text_print
    mov r1, STATUS_WIDTH
    jmp text_pad
