; Drawing the maze: walls, the door and food.

const TILE_BYTES = TILE * TILE
const TILE_WORDS = (TILE + 3) / 4
const FOOD_CYCLES = TILE * (5 * TILE_WORDS + 2) + 115       ; finding, drawing and noting a tile
const WALL_CYCLES = TILE * (7 * TILE_WORDS + 2) + 12

; The sheet `dots` has a dot, an energizer and the door. In `walls`, frame n is for a wall
; whose neighbouring walls are the set of ways n. Then come the four inner corners, each
; between a way and the next one clockwise.
const DOOR_PICTURE = sprite_dots + 2 * TILE_BYTES
const CORNER_PICTURES = sprite_walls + 16 * TILE_BYTES
.assert sprite_dots_end - sprite_dots == 3 * TILE_BYTES, "`dots` must be a column of 3 tiles of {TILE}x{TILE}"
.assert sprite_walls_end - sprite_walls == 20 * TILE_BYTES, "`walls` must be a column of 20 tiles of {TILE}x{TILE}"

; A one-line HUD reaches into the top row of tiles, so food keeps clear of a tile's edges.
const FOOD_INSET = max(0, GLYPH_ROWS - HUD_ABOVE)

const NO_TINT = WHITE * FOUR_PIXELS
const BLINK_FRAMES = 10

; From a position's x and y to the screen's.
const GRID_LEFT = MAZE_LEFT - MARGIN * TILE
const GRID_TOP = MAZE_TOP - MARGIN * TILE

.ram
    walls_pixels: U32
    walls_tint: U32
    stale_cell: U32                 ; whose food is eaten but still drawn, or 0
    blink_tint: U32                 ; NO_TINT while energizers show, else 0
    blink_frames: U32               ; since that changed
    blink_waiting: U32              ; energizers that have yet to follow
.endram

; out:      r6 = the place of this_cell's top left pixel
; clobbers: r4, r5, flags
cell_place:
    lookup_8 r4, Cell.row, this_cell
    multiply r6, r4, TILE * SCREEN_WIDTH
    lookup_8 r4, Cell.column, this_cell
    multiply r5, r4, TILE
    add r6, r6, r5
    add_signed r6, r6, GRID_TOP * SCREEN_WIDTH + GRID_LEFT
    ret

; Draws the walls on walls_page.
; clobbers: r1-r13, flags
walls_draw:
    li r1, walls_page
    li r2, WALL_COLOUR * FOUR_PIXELS
    ; falls through

; Draws the walls over what a page holds.
; in:       r1 = the page's pixels, r2 = the tint
; clobbers: r1-r13, flags
walls_draw_on:
    store_32 [walls_pixels], r1
    store_32 [walls_tint], r2
    job wall_draw, 10
    jmp maze_each

; Draws a cell if it is a wall or the door. A wall's shape follows from its neighbours.
; in:       this_cell
; clobbers: r1-r7, r12, r13, flags
wall_draw:
    const .joins = r7
    const .way = r12
    lookup_8 r1, Cell.tile, this_cell
    jump_if_equal r1, TILE_WALL, .wall
    jump_if_equal r1, TILE_DOOR, .door
    ret
.door:
    call cell_place
    li r1, DOOR_PICTURE
    li r3, NO_TINT
    jmp wall_overlay
.wall:
    spend 140
    call cell_place
    mov .joins, 0
    .repeat 4, way
        const .distance = way & VERTICAL ? GRID_ROW : Cell.size
        add_signed r1, this_cell, (way & REVERSED ? -.distance : .distance) + Cell.tile
        load_8 r1, [r1]
        jump_if_equal r1, TILE_DOOR, .joined
        jump_unless_equal r1, TILE_WALL, .open
    .joined:
        or .joins, .joins, 1 << way
    .open:
    .endrepeat
    load_32 r3, [walls_tint]
    multiply r2, .joins, TILE_BYTES
    li r1, sprite_walls
    add r1, r1, r2
    call wall_overlay
    lsl r1, .joins, 3               ; keep the ways whose clockwise neighbour joins too
    lsr r2, .joins, 1
    or r1, r1, r2
    and .joins, .joins, r1
    mov .way, RIGHT
.corner:
    jump_unless_way .joins, .way, .no_corner
    lookup_32 r1, corner_cells, .way
    add r1, r1, this_cell
    lookup_8 r1, Cell.tile, r1
    jump_if_equal r1, TILE_WALL, .no_corner
    multiply r2, .way, TILE_BYTES
    li r1, CORNER_PICTURES
    add r1, r1, r2
    call wall_overlay
.no_corner:
    add .way, .way, 1
    jump_if_below .way, NO_DIRECTION, .corner
    ret

; Draws a tile over what walls_pixels holds.
; in:       r1 = the picture, r3 = the tint, r6 = the place
; clobbers: r1, r2, r4, r5, r13, flags
wall_overlay:
    spend WALL_CYCLES + 20
    load_32 r2, [walls_pixels]
    add r2, r2, r6
    picture_body TILE, TILE, 1

; Draws all the food that is left in the background, and erases the rest.
; clobbers: r1-r11, r13, flags
food_draw_all:
    li r10, food_cells
    li r11, food_cells + sizeof(food_cells)
    ; falls through

; The same for a part of food_cells.
; in:       r10 = its first entry, r11 = just past its last
food_draw_some:
    set blink_tint, NO_TINT
    clear blink_waiting
    clear stale_cell
    mov r1, food_draw
    mov r2, FOOD_CYCLES - 60
    jmp food_each_of

; Draws what food a cell has in the background, or black.
; in:       this_cell
; out:      r6 = its place
; clobbers: r1-r5, flags
food_draw:
    call cell_place
    lookup_8 r1, Cell.food, this_cell
    load_32 r3, [blink_tint]
    jump_if_equal r1, FOOD_ENERGIZER, food_stamp
    li r3, NO_TINT
    jump_if_equal r1, FOOD_DOT, food_stamp
    mov r3, BLACK
    ; falls through

; Draws food in the background.
; in:       r1 = the food, r3 = the tint, r6 = the place of its tile
; clobbers: r1, r2, r4, r5, flags
food_stamp:
    multiply r2, r1, TILE_BYTES
    li r1, sprite_dots - FOOD_DOT * TILE_BYTES + FOOD_INSET * TILE
    add r1, r1, r2
    li r2, background + FOOD_INSET * SCREEN_WIDTH
    add r2, r2, r6
    picture_body TILE, TILE - 2 * FOOD_INSET

; Notes that a cell's food has been eaten. Pac-Man hides it, so erasing it can wait for a
; frame with time to spare, though not beyond his next meal.
; in:       this_cell
; clobbers: r1-r6, r11, flags
food_erase_soon:
    load_32 r1, [stale_cell]
    store_32 [stale_cell], this_cell
    mov this_cell, r1
    jump_unless_equal this_cell, 0, food_redraw
    ret

; Brings a cell's food up to date on the screen.
; in:       this_cell
; clobbers: r1-r6, flags
food_redraw:
    charge FOOD_CYCLES + TILE_BOX_CYCLES
    call food_draw
    ; falls through

; Notes that a tile in the background has changed.
; in:       r6 = its place
; clobbers: r1-r3, flags
tile_touch:
    increase work_owed, TILE_BOX_CYCLES
    mov r1, r6
    mov r2, TILE
    box_rows r3, TILE
    jmp pages_touch

; Erases eaten food, if this frame has time for it.
; clobbers: r1-r6, r11, flags
.macro food_erase_stale
    load_32 this_cell, [stale_cell]
    jump_if_equal this_cell, 0, .done
    jump_unless_time_for FOOD_CYCLES + TILE_BOX_CYCLES, .done
    clear stale_cell
    call food_redraw
.done:
.endmacro

; Blinks the energizers, as far as this frame has time for it. With many, that is all its time.
; clobbers: r1-r6, r11, flags
food_blink:
    increase blink_frames
.next:
    load_32 r1, [blink_waiting]
    jump_if_equal r1, 0, .all_done
    jump_unless_time_for FOOD_CYCLES + TILE_BOX_CYCLES, .done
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
    ret

.data
; For each way, how far it is to the cell between that way and the next one clockwise.
corner_cells:
    S32 GRID_ROW + Cell.size, GRID_ROW - Cell.size, -GRID_ROW - Cell.size, -GRID_ROW + Cell.size
.code
