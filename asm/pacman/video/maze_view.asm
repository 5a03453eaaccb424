; Drawing the maze's walls and door. food_view.asm has the food.

const TILE_BYTES = TILE * TILE
const TILE_WORDS = (TILE + 3) / 4
const WALL_CYCLES = TILE * (7 * TILE_WORDS + 2) + 70    ; one picture of a wall
const WALL_SHAPE_CYCLES = 110
const NO_WALL_CYCLES = 9

; The sheet `dots` has a dot, an energizer and the door. In `walls`, frame n is for a wall
; whose neighbouring walls are the set of ways n. Then come the four inner corners, each
; between a way and the next one clockwise.
const DOOR_PICTURE = sprite_dots + 2 * TILE_BYTES
const CORNER_FRAMES = 16
const CORNER_PICTURES = sprite_walls + CORNER_FRAMES * TILE_BYTES
.assert sprite_dots_end - sprite_dots == 3 * TILE_BYTES, "`dots` must be a column of 3 tiles of {TILE}x{TILE}"
.assert sprite_walls_end - sprite_walls == 20 * TILE_BYTES, "`walls` must be a column of 20 tiles of {TILE}x{TILE}"

; Where actors are larger than tiles, a wall's outline runs through the middle of its tiles, so the
; two sides of a thin wall merge. The maze's outer wall is then drawn as if it went on outwards for
; ever, and gets a second line: the outline of the outside, moved half a tile towards the maze.
const HAS_OUTER_LINE = OVERHANG > 0

; What a wall's neighbour is to it. In a set, each is shifted by the way to the neighbour, and RIGHT
; comes again after UP.
const JOINS = 1
const OUTSIDE = 1 << 5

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

; result = JOINS and OUTSIDE, as far as they hold for the cell that is `result` bytes from this_cell.
.macro wall_neighbour result
    add result, result, this_cell
    lookup_8 result, Cell.traits, result
    lsr result, result, 6           ; leaves TRAIT_INSIDE and TRAIT_WALL
    lookup_8 result, neighbour_kinds, result
.endmacro

; Draws a cell if it is a wall or the door. A wall's shape follows from its neighbours.
; in:       this_cell
; clobbers: r1-r7, r12, r13, flags
wall_draw:
    const .sides = r7
    const .way = r12
    lookup_8 r1, Cell.tile, this_cell
    jump_if_equal r1, TILE_WALL, .wall
    jump_if_equal r1, TILE_DOOR, .door
    ret
.door:
    call cell_place
    li r1, DOOR_PICTURE
    mov r2, r6
    li r3, NO_TINT
    jmp wall_overlay
.wall:
    spend WALL_SHAPE_CYCLES
    call cell_place
    mov .sides, 0
    mov .way, NO_DIRECTION + 1
.side:
    sub .way, .way, 1
    and r1, .way, DIRECTION_MASK
    lookup_32 r1, way_cells, r1
    wall_neighbour r1
    lsl .sides, .sides, 1
    or .sides, .sides, r1
    jump_unless_equal .way, RIGHT, .side
    and r4, .sides, HORIZONTAL_WAYS | VERTICAL_WAYS
    mov r2, r6
    call wall_frame_draw
.corner:                            ; between this way and the next one clockwise
    and r1, .sides, JOINS | JOINS << 1
    jump_unless_equal r1, JOINS | JOINS << 1, .next
    lookup_32 r1, corner_cells, .way
    wall_neighbour r1
    .if HAS_OUTER_LINE
        jump_if_none .sides, OUTSIDE, .inner
        lookup_32 r2, corner_places, .way
        add r2, r2, r6
        and r4, .sides, OUTSIDE << 1
        or r4, r4, r1
        lsr r4, r4, 5
        lsl r4, r4, 2
        add r4, r4, .way
        lookup_8 r4, outer_frames, r4
        jmp .draw
    .inner:
    .endif
    jump_if_any r1, JOINS, .next
    add r4, .way, CORNER_FRAMES
    mov r2, r6
.draw:
    call wall_frame_draw
.next:
    lsr .sides, .sides, 1
    add .way, .way, 1
    jump_if_below .way, NO_DIRECTION, .corner
    ret

; Draws a frame of `walls` over what walls_pixels holds.
; in:       r4 = the frame, r2 = the place
; clobbers: r1-r5, r13, flags
wall_frame_draw:
    multiply r3, r4, TILE_BYTES
    li r1, sprite_walls
    add r1, r1, r3
    load_32 r3, [walls_tint]
    ; falls through

; The same for any tile's picture.
; in:       r1 = the picture, r2 = the place, r3 = the tint
; clobbers: r1, r2, r4, r5, r13, flags
wall_overlay:
    spend WALL_CYCLES
    load_32 r4, [walls_pixels]
    add r2, r2, r4
    picture_rows TILE, TILE, 1
    ret

; One value for the corner between each way and the next one clockwise.
.macro by_corner right, down
    S32 down + right, down - right, -down - right, -down + right
.endmacro

.data
corner_cells:                       ; from a cell to the one beyond its corner
    by_corner Cell.size, GRID_ROW
neighbour_kinds:                    ; for a cell outside, a cell inside, and a wall
    U8 HAS_OUTER_LINE ? JOINS | OUTSIDE : 0, 0, JOINS
.if HAS_OUTER_LINE
    ; The outer line's frame at a corner of a wall that has the outside on one side, for each way to that.
    outer_frames:
        U8 0b1001, 0b0011, 0b0110, 0b1100   ; the outside ends at this corner,
        U8 0b1011, 0b0111, 0b1110, 0b1101   ; or goes on beyond it,
        .repeat 2                           ; or is on the next side too
            U8 CORNER_FRAMES + LEFT, CORNER_FRAMES + UP, CORNER_FRAMES + RIGHT, CORNER_FRAMES + DOWN
        .endrepeat
    corner_places:                  ; from a tile to one that is centred on its corner
        by_corner TILE / 2, TILE / 2 * SCREEN_WIDTH
.endif
.code
