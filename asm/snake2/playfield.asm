; The picture of a game.
;
; Two layers are kept ready, so that painting takes the same time at any length: the
; scenery (the rule, the frame and the walls), and the snake's body between head and tail.

const CELL_PIXELS = 4
const FIELD_X = 2                   ; of the top left cell
const FIELD_Y = 10
const RULE_Y = 6
const FRAME_Y = 8
const WALL_PIXELS = 2
const SCORE_X = 1
const SCORE_DIGITS = 4
const COUNTDOWN_X = 76
const COUNTDOWN_DIGITS = 2
const BONUS_ICON_X = 66
const BONUS_ICON_Y = 1
const DIGIT_PITCH = 4

.ram
    scenery: U32[MAZES * LAYER_BYTES / 4]
    body_layer: U32[LAYER_BYTES / 4]
    blank_layer: U32[LAYER_BYTES / 4]
    digits: U8[SCORE_DIGITS]
.endram

; r2, r3 = the top left pixel of the cell in r2.
.macro cell_pixel
    lsr r3, r2, CELL_Y_SHIFT
    and r2, r2, CELL_X_MASK
    lsl r2, r2, 2                   ; CELL_PIXELS
    add r2, r2, FIELD_X
    lsl r3, r3, 2
    add r3, r3, FIELD_Y
.endmacro

; The snake blinks, and is off first.
; clobbers: r1-r10, flags
paint_blink:
    load_32 r1, [screen_beats]
    jump_if_any r1, 1, paint_playfield
    mov r2, blank_layer
    jmp paint_surroundings

; clobbers: r1-r10, flags
paint_playfield:
    mov r2, body_layer
    call paint_surroundings

    load_32 r2, [snake_tail]
    lookup_8 r3, board, r2
    and r3, r3, DIRECTION_MASK
    mov r1, tail_art
    call paint_tile

    load_32 r2, [snake_facing]
    call snake_look
    mov r3, r2
    load_32 r4, [food]
    jump_if_equal r1, r4, .open_mouth
    jump_if_on_bonus r1, .open_mouth
    mov r1, head_art
    jmp .head
.open_mouth:
    mov r1, mouth_art
.head:
    load_32 r2, [snake_head]
    jmp paint_tile

; Paints everything but the snake's head and tail.
; in:       r2 = the layer with its body
; clobbers: r1-r10, flags
paint_surroundings:
    load_32 r3, [maze]
    multiply r1, r3, LAYER_BYTES
    add r1, r1, scenery
    call paint_layers
    load_32 r1, [score]
    mov r2, SCORE_X
    mov r3, SCORE_DIGITS
    call paint_digits
    load_32 r2, [food]
    jump_if_equal r2, NO_CELL, .bonus
    mov r1, food_art
    mov r3, 0
    call paint_tile
.bonus:
    load_32 r2, [bonus]
    jump_if_equal r2, NO_CELL, nothing
    mov r1, creature_art
    load_32 r3, [bonus_creature]
    call paint_tile
    sub r1, r1, CELL_PIXELS         ; the same creature again
    mov r2, BONUS_ICON_X
    mov r3, BONUS_ICON_Y
    call paint_sprite
    load_32 r1, [bonus_left]
    mov r2, COUNTDOWN_X
    mov r3, COUNTDOWN_DIGITS
    ; falls through

; Paints a number in the top row, with leading zeros.
; in:       r1 = the number, r2 = x, r3 = how many digits
; clobbers: r1-r10, flags
paint_digits:
    const .digit = r9
    const .count = r10
    mov r6, r2
    mov .count, r3
    mov r2, digits
    call decimal_write
    mov r2, r6
    mov r3, 0
    mov r4, DIGIT_HEIGHT
    mov .digit, digits
.next:
    load_8 r5, [.digit]
    sub r5, r5, '0'
    multiply r1, r5, DIGIT_HEIGHT
    add r1, r1, digit_art
    call paint_sprite
    add r2, r2, DIGIT_PITCH
    add .digit, .digit, 1
    count_down .count, .next
    ret

; Adds a cell's piece to the body layer, or takes it off if it is there.
; in:       r1 = the cell
; clobbers: r1-r8, flags
toggle_body_piece:
    set canvas, body_layer
    mov r2, r1
    lookup_8 r3, board, r2
    and r3, r3, BULGE | SNAKE_SHAPE_MASK
    mov r1, body_art
    ; falls through

; in:       r1 = a set of tiles, r2 = the cell, r3 = which of them
; out:      r1 = the tile after it, r4 = CELL_PIXELS
; clobbers: r2, r3, r5-r8, flags
paint_tile:
    multiply r4, r3, CELL_PIXELS
    add r1, r1, r4
    cell_pixel
    mov r4, CELL_PIXELS
    jmp paint_sprite

; Paints each maze's scenery, once at power-on. It uses the board as scratch.
; clobbers: all
paint_all_scenery:
    const .maze = r12
    const .cell = r11
    mov .maze, 0
.next_maze:
    multiply r1, .maze, LAYER_BYTES
    add r1, r1, scenery
    store_32 [canvas], r1
    paint_box_at 0, RULE_Y, LCD_WIDTH, 1
    paint_box_at 0, FRAME_Y, LCD_WIDTH, LCD_HEIGHT - FRAME_Y
    paint_box_at 1, FRAME_Y + 1, LCD_WIDTH - 2, LCD_HEIGHT - FRAME_Y - 2
    mov r1, .maze
    call lay_walls
    mov .cell, 0
.next_cell:
    mov r1, .cell
    call paint_wall
    add .cell, .cell, 1
    and r1, .cell, CELL_X_MASK
    jump_if_below r1, COLUMNS, .next_cell
    add .cell, .cell, CELL_ROW - COLUMNS
    jump_if_below .cell, ROWS * CELL_ROW, .next_cell
    add .maze, .maze, 1
    jump_if_below .maze, MAZES, .next_maze
    ret

; If a cell is a wall, paints its middle and its links to walls on its right and below it.
; in:       r1 = the cell
; clobbers: r1-r10, flags
paint_wall:
    const .cell = r10
    mov .cell, r1
    lookup_8 r1, board, .cell
    jump_unless_equal r1, WALL, nothing
    mov r2, RIGHT
    call .reach
    call .middle
    mov r4, WALL_PIXELS
    call paint_box
    mov r2, DOWN
    call .reach
    jump_if_equal r1, WALL_PIXELS, nothing
    call .middle
    add r3, r3, WALL_PIXELS
    mov r1, CELL_PIXELS - WALL_PIXELS
    mov r4, r1
    jmp paint_box
.reach:                             ; r1 = how far the wall runs in direction r2
    mov r1, .cell
    call board_neighbour
    lookup_8 r2, board, r1
    mov r1, WALL_PIXELS
    jump_unless_equal r3, 0, nothing
    jump_unless_equal r2, WALL, nothing
    mov r1, CELL_PIXELS
    ret
.middle:                            ; r2, r3 = where it starts
    mov r2, .cell
    cell_pixel
    add r2, r2, 1
    add r3, r3, 1
    ret
