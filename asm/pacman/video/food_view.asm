; Drawing the food. Only the lit part of its picture is drawn, or erased: a dot is a few pixels.

const BLINK_FRAMES = 10
const BLINK_COURTESY = 4            ; blinking waits while the score is this many frames late

; result = the width of the black border round a frame of `dots`, going by `count` of its pixels
; from `first` on.
.macro food_border result, frame, first = 0, count = TILE_BYTES
    .if count == 1
        const .x = first % TILE
        const .y = first / TILE
        const .is_lit = pixel(sprite_dots, .x, frame * TILE + .y) != BLACK
        const result = .is_lit ? min(.x, .y, TILE - 1 - .x, TILE - 1 - .y) : (TILE - 1) / 2
    .else
        const .half = count / 2
        const .rest = count - .half
        const .middle = first + .half
        food_border .before, frame, first, .half
        food_border .after, frame, .middle, .rest
        const result = min(.before, .after)
    .endif
.endmacro

    food_border DOT_BORDER, 0
    food_border ENERGIZER_BORDER, 1

; What is drawn is at least a word wide. A one-line HUD reaches into the top row of tiles, so
; it also keeps clear of that.
const DOT_WIDTH = max(4, TILE - 2 * DOT_BORDER)
const DOT_HEIGHT = TILE - 2 * max(DOT_BORDER, GLYPH_ROWS - HUD_ABOVE)
const ENERGIZER_WIDTH = max(4, TILE - 2 * ENERGIZER_BORDER)
const ENERGIZER_HEIGHT = TILE - 2 * max(ENERGIZER_BORDER, GLYPH_ROWS - HUD_ABOVE)

; Finding and drawing each; cleaning its box on one page; and both of those, in play.
const DOT_CYCLES = DOT_HEIGHT * ((DOT_WIDTH + 3) / 4 * 5 + 2) + 50
const ENERGIZER_CYCLES = ENERGIZER_HEIGHT * ((ENERGIZER_WIDTH + 3) / 4 * 5 + 2) + 50
    box_cycles DOT_BOX_CYCLES, DOT_WIDTH, DOT_HEIGHT
    box_cycles ENERGIZER_BOX_CYCLES, ENERGIZER_WIDTH, ENERGIZER_HEIGHT
const DOT_REDRAW_CYCLES = DOT_CYCLES + DOT_BOX_CYCLES + 55
const ENERGIZER_REDRAW_CYCLES = ENERGIZER_CYCLES + ENERGIZER_BOX_CYCLES + 70

.ram
    stale_cell: U32                 ; whose food is eaten but still drawn, or 0
    food_tints: U32[FOOD_ENERGIZER] ; for each kind of food,
    blink_tint: U32                 ; of which this is the last: NO_TINT while energizers show, else 0
    blink_frames: U32               ; since that changed
    blink_waiting: U32              ; energizers that have yet to follow
.endram

; Draws all the food that is left in the background, and erases the rest.
; clobbers: r1-r11, r13, flags
food_draw_all:
    set blink_tint, NO_TINT
    store_32 [food_tints + 4 * FOOD_DOT], flags
    clear blink_waiting
    clear stale_cell
    job .draw, DOT_CYCLES
    jmp food_each
.draw:
    lookup_8 r1, Cell.tile, this_cell
    jump_unless_equal r1, TILE_ENERGIZER, food_draw
    spend ENERGIZER_CYCLES
    ; falls through

; Draws a cell's food in the background, in black if it has been eaten.
; in:       this_cell
; out:      r6 = its place, r7 = the food that it starts with
; clobbers: r1-r5, flags
food_draw:
    call cell_place
    lookup_8 r7, Cell.tile, this_cell
    lookup_8 r7, tile_food, r7
    lookup_8 r3, Cell.food, this_cell
    lookup_32 r3, food_tints, r3
    ; falls through

; Draws food in the background.
; in:       r7 = FOOD_DOT, or else it is an energizer; r3 = the tint, r6 = the place of its tile
; clobbers: r1, r2, r4, r5, flags
food_stamp:
    jump_unless_equal r7, FOOD_DOT, .energizer
    food_body sprite_dots, DOT_WIDTH, DOT_HEIGHT
.energizer:
    food_body sprite_dots + TILE_BYTES, ENERGIZER_WIDTH, ENERGIZER_HEIGHT

; Draws the middle of a tile's picture, and returns.
.macro food_body picture, width, height
    li r1, picture + (TILE - height) / 2 * TILE + (TILE - width) / 2
    li r2, background + (TILE - height) / 2 * SCREEN_WIDTH + (TILE - width) / 2
    add r2, r2, r6
    picture_rows width, height, 0, TILE - width
    ret
.endmacro

; Notes that a cell's food has been eaten. Pac-Man hides it, so erasing it can wait for a
; frame with time to spare, while he is in that cell.
; in:       this_cell
; clobbers: r1-r7, r11, flags
.macro food_erase_soon
    load_32 r1, [stale_cell]
    store_32 [stale_cell], this_cell
    jump_if_equal r1, 0, .done
    mov this_cell, r1
    call food_redraw
.done:
.endmacro

; Brings a cell's food up to date on the screen.
; in:       this_cell
; clobbers: r1-r7, flags
food_redraw:
    call food_draw
    ; falls through

; Notes that food in the background has changed, and charges for all of that.
; in:       r6, r7 as for food_stamp
; clobbers: r1-r3, flags
food_touch:
    jump_unless_equal r7, FOOD_DOT, .energizer
    food_box DOT_WIDTH, DOT_HEIGHT, DOT_REDRAW_CYCLES, DOT_BOX_CYCLES
.energizer:
    food_box ENERGIZER_WIDTH, ENERGIZER_HEIGHT, ENERGIZER_REDRAW_CYCLES, ENERGIZER_BOX_CYCLES

.macro food_box width, height, cycles_now, cycles_next
    charge cycles_now
    increase work_owed, cycles_next
    add r1, r6, (TILE - height) / 2 * SCREEN_WIDTH + (TILE - width) / 2
    mov r2, width
    box_rows r3, height
    jmp pages_touch
.endmacro

; Erases eaten food, if this frame has time for it or Pac-Man is about to uncover it.
; clobbers: r1-r7, r11, flags
.macro food_erase_stale
    load_32 this_cell, [stale_cell]
    jump_if_equal this_cell, 0, .done
    load_32 r1, [pacman + Actor.cell]
    jump_unless_equal r1, this_cell, .erase
    jump_unless_time_for DOT_REDRAW_CYCLES, .done
.erase:
    clear stale_cell
    call food_redraw
.done:
.endmacro

; Blinks the energizers, as far as this frame has time for it. With many, that is all its time.
; clobbers: r1-r7, r11, flags
.macro food_blink
    increase blink_frames
.next:
    load_32 r1, [blink_waiting]
    jump_if_equal r1, 0, .all_done
    jump_unless_time_for ENERGIZER_REDRAW_CYCLES, .done
    load_32 r2, [score_counter + Counter.late]
    jump_if_at_least r2, BLINK_COURTESY, .done
    sub r1, r1, 1
    store_32 [blink_waiting], r1
    li r2, food_cells
    lookup_32 this_cell, r2, r1
    lookup_8 r1, Cell.food, this_cell
    jump_if_equal r1, FOOD_NONE, .next
    call food_redraw
    jmp .next
.all_done:
    load_32 r1, [blink_frames]
    jump_if_below r1, BLINK_FRAMES, .done
    clear blink_frames
    load_32 r1, [blink_tint]
    not r1, r1
    store_32 [blink_tint], r1
    set blink_waiting, ENERGIZERS
.done:
.endmacro
