; Snekorama's screen: the board on the left and a panel on the right.
;
; A cell's picture depends only on the game's state, and cells are drawn after that has
; changed. So drawing one twice in a frame writes the same pixels, and nothing flickers.

const TILE = sprite_things_width
const TILE_BYTES = TILE * TILE
const PANEL_X = BOARD_SIZE * TILE
const SCREEN_WIDTH = PANEL_X + sprite_panel_width
const SCREEN_HEIGHT = SCREEN_WIDTH * 3 / 4
.assert SCREEN_HEIGHT == BOARD_SIZE * TILE, "the board must be as high as the screen"

const SCORE_DIGITS = 5
const DIGIT_WIDTH = sprite_digits_width
const DIGIT_HEIGHT = sprite_digits_height / 10
const SCORE_PLACE = 78 * SCREEN_WIDTH + PANEL_X + 12
const MESSAGE_PLACE = 108 * SCREEN_WIDTH + PANEL_X + 4

; The pictures in messages.ppm, from the top.
.enum
    MESSAGE_READY
    MESSAGE_PLAYING
    MESSAGE_DEAD
    MESSAGE_GOODBYE
    MESSAGES
.endenum
const MESSAGE_HEIGHT = sprite_messages_height / MESSAGES

.ram
    score_text: U8[SCORE_DIGITS]
.endram

.ram far
    pixels: U32[SCREEN_WIDTH * SCREEN_HEIGHT / 4]
.endram

; Sets the screen up, with the panel on it.
; clobbers: r1-r5, flags
draw_start:
    li r1, pixels
    screen_set SCREEN_START, r1
    screen_pixel_8 SCREEN_WIDTH
    li r1, pixels + PANEL_X
    mov r2, sprite_panel
    mov r3, sprite_panel_width
    mov r4, sprite_panel_height
    call picture_draw
    ret

; Draws a new game. That is too much for one frame, so the board unrolls by a row a frame.
; clobbers: r1-r8, flags
draw_everything:
    const .cell = r8
    call frame_wait
    call draw_head_and_panel
    mov .cell, 0
.row:
    call frame_wait
.next:
    mov r1, .cell
    call draw_cell
    add .cell, .cell, 1
    and r1, .cell, CELL_X_MASK
    jump_if_below r1, BOARD_SIZE, .next
    add .cell, .cell, CELL_ROW - BOARD_SIZE
    jump_if_below .cell, BOARD_SIZE * CELL_ROW, .row
    jmp frame_wait

; Draws what every step may change.
; clobbers: r1-r7, flags
draw_head_and_panel:
    load_32 r1, [snake_head]
    call draw_cell
    call draw_score
    mov r1, MESSAGE_DEAD
    jump_if dead, draw_message
    mov r1, MESSAGE_READY
    load_32 r2, [wanted]
    jump_if_equal r2, NO_DIRECTION, draw_message
    mov r1, MESSAGE_PLAYING
    ; falls through

; in:       r1 = one of the MESSAGEs
; clobbers: r1-r5, flags
draw_message:
    multiply r2, r1, sprite_messages_width * MESSAGE_HEIGHT
    add r2, r2, sprite_messages
    li r1, pixels + MESSAGE_PLACE
    mov r3, sprite_messages_width
    mov r4, MESSAGE_HEIGHT
    jmp picture_draw

; clobbers: r1-r7, flags
draw_score:
    const .index = r6
    const .place = r7
    load_32 r1, [score]
    mov r2, score_text
    mov r3, SCORE_DIGITS
    call decimal_write
    mov .index, 0
    li .place, pixels + SCORE_PLACE
.digit:
    lookup_8 r1, score_text, .index
    sub r1, r1, '0'
    multiply r2, r1, DIGIT_WIDTH * DIGIT_HEIGHT
    add r2, r2, sprite_digits
    mov r1, .place
    mov r3, DIGIT_WIDTH
    mov r4, DIGIT_HEIGHT
    call picture_draw
    add .place, .place, DIGIT_WIDTH
    add .index, .index, 1
    jump_if_below .index, SCORE_DIGITS, .digit
    ret

; in:       r1 = the cell
; clobbers: r1-r5, flags
draw_cell:
    call choose_picture
    cell_split r3, r4, r1
    multiply r5, r4, SCREEN_WIDTH
    add r5, r5, r3
    multiply r1, r5, TILE
    li r5, pixels
    add r1, r1, r5
    mov r3, TILE
    mov r4, TILE
    jmp picture_draw

; in:       r1 = a cell, which is kept
; out:      r2 = its picture
; clobbers: r3, r4, flags
choose_picture:
    const .sheet = r2
    const .number = r3
    lookup_8 .number, board, r1
    mov .sheet, sprite_things       ; EMPTY, APPLE, BRICK
    jump_if_below .number, SNAKE, .chosen
    load_32 r4, [snake_head]
    jump_if_equal r4, r1, .head
    load_32 r4, [snake_tail]
    mov .sheet, sprite_tails
    jump_if_equal r4, r1, .by_direction
    mov .sheet, sprite_bodies
    and .number, .number, SNAKE_SHAPE_MASK
    jmp .chosen
.head:
    mov .sheet, sprite_heads        ; four with a neck, four lone, then the same eight dead
    load_32 r4, [snake_tail]
    jump_unless_equal r4, r1, .has_neck
    add .sheet, .sheet, 4 * TILE_BYTES
.has_neck:
    jump_unless dead, .by_direction
    add .sheet, .sheet, 8 * TILE_BYTES
.by_direction:
    and .number, .number, DIRECTION_MASK
.chosen:
    multiply r4, .number, TILE_BYTES
    add r2, .sheet, r4
    ret
