; Drawing the maze's walls and door. food_view.asm has the food.

const TILE_BYTES = TILE * TILE
const TILE_WORDS = (TILE + 3) / 4
const WALL_CYCLES = TILE * (7 * TILE_WORDS + 2) + 50    ; one picture of a wall
const WALL_SHAPE_CYCLES = 60
const NO_WALL_CYCLES = 9

; The sheet `dots` has a dot, an energizer and the door. In `walls`, frame n is for a wall
; whose neighbouring walls are the set of ways n. Then come the four inner corners, each
; between a way and the next one clockwise.
const DOOR_PICTURE = sprite_dots + 2 * TILE_BYTES
const CORNER_PICTURES = sprite_walls + 16 * TILE_BYTES
.assert sprite_dots_end - sprite_dots == 3 * TILE_BYTES, "`dots` must be a column of 3 tiles of {TILE}x{TILE}"
.assert sprite_walls_end - sprite_walls == 20 * TILE_BYTES, "`walls` must be a column of 20 tiles of {TILE}x{TILE}"

const NO_TINT = WHITE * FOUR_PIXELS

; From a position's x and y to the screen's.
const GRID_LEFT = MAZE_LEFT - MARGIN * TILE
const GRID_TOP = MAZE_TOP - MARGIN * TILE

.ram
    walls_pixels: U32
    walls_tint: U32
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
    job wall_draw, NO_WALL_CYCLES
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
    spend WALL_SHAPE_CYCLES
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
    spend WALL_CYCLES
    load_32 r2, [walls_pixels]
    add r2, r2, r6
    picture_body TILE, TILE, 1

.data
; For each way, how far it is to the cell between that way and the next one clockwise.
corner_cells:
    S32 GRID_ROW + Cell.size, GRID_ROW - Cell.size, -GRID_ROW - Cell.size, -GRID_ROW + Cell.size
.code
