; The maze: a grid of cells, built from the map once, at power-on.
;
; The grid has a margin round the map. Where two facing edge tiles are open, the margin
; holds a tunnel's unseen tiles, and in its outermost ring a cell that wraps.

; The values in a map.
.enum
    TILE_EMPTY
    TILE_WALL
    TILE_DOT
    TILE_ENERGIZER
    TILE_HOUSE
    TILE_DOOR
    TILE_START
    TILE_GHOST_START
    TILE_SLOW
    TILE_NO_UP
    TILE_NO_UP_DOT
    TILE_FRUIT
    TILE_KINDS
.endenum

const TRAIT_OPEN = 1 << 0
const TRAIT_SLOW = 1 << 1           ; for ghosts
const TRAIT_NO_UP = 1 << 2          ; hunting ghosts do not turn up here
const TRAIT_STRAIGHT = 1 << 3       ; a tunnel: ghosts have nothing to decide
const TRAIT_UNSEEN = 1 << 4
const TRAIT_WRAP = 1 << 5
const TRAIT_INSIDE = 1 << 6         ; an actor can get here; the floods find out where
const TRAIT_WALL = 1 << 7           ; or the door. A cell with neither trait is outside the maze.
const TUNNEL_TRAITS = TRAIT_OPEN | TRAIT_SLOW | TRAIT_STRAIGHT | TRAIT_UNSEEN

.record Cell
    exits: U8                       ; a set of ways
    food: U8
    traits: U8
    home_way: U8                    ; see flood.asm
    column: U8
    row: U8
    other_food: U8                  ; in the maze of the player who is waiting
    tile: U8
.endrecord

const MARGIN = TUNNEL_TILES + 1
const GRID_WIDTH = map_width + 2 * MARGIN
const GRID_HEIGHT = map_height + 2 * MARGIN
const GRID_ROW = GRID_WIDTH * Cell.size
const FIRST_CELL = grid + MARGIN * GRID_ROW + MARGIN * Cell.size

const JOB_ROUND_CYCLES = 12         ; what maze_each and food_each add to a routine's own
const GRID_ROW_CYCLES = 8 * GRID_WIDTH + 5
const TILE_READ_CYCLES = 35
const EXITS_CYCLES = 72
const TUNNEL_CYCLES = 35 + 14 * MARGIN

.ram far
    grid: Cell[GRID_WIDTH * GRID_HEIGHT]
.endram

const this_cell = r11

; Writes a byte, from a register, to a field of a cell.
.macro cell_store cell, field, value
    add flags, cell, field
    store_8 [flags], value
.endmacro

; Calls a routine for each cell of the map, in reading order.
; in:       r1 = the routine, which gets this_cell and must keep r8-r11;
;           r2 = the most cycles that it takes, but for what it spends itself
; clobbers: r8-r11, r13, flags, and what the routine does
maze_each:
    const .routine = r8
    const .cost = r9
    const .row_end = r10
    mov .routine, r1
    add .cost, r2, JOB_ROUND_CYCLES
    li this_cell, FIRST_CELL
.row:
    add .row_end, this_cell, map_width * Cell.size
.cell:
    spend .cost
    call .routine
    add this_cell, this_cell, Cell.size
    jump_if_below this_cell, .row_end, .cell
    add this_cell, this_cell, 2 * MARGIN * Cell.size
    li .row_end, FIRST_CELL + map_height * GRID_ROW
    jump_if_below this_cell, .row_end, .row
    ret

; The arguments of maze_each and food_each.
.macro job routine, cycles
    mov r1, routine
    mov r2, cycles
.endmacro

; Builds the grid.
; clobbers: r1-r13, flags
maze_build:
    call maze_number_cells
    li r12, map
    job maze_read_tile, TILE_READ_CYCLES
    call maze_each
    li this_cell, FIRST_CELL
    mov r8, map_height
.row:
    mov r1, RIGHT
    mov r2, (map_width - 1) * Cell.size
    call maze_dig_tunnel
    add this_cell, this_cell, GRID_ROW
    count_down r8, .row
    li this_cell, FIRST_CELL
    mov r8, map_width
.column:
    mov r1, DOWN
    mov r2, (map_height - 1) * GRID_ROW
    call maze_dig_tunnel
    add this_cell, this_cell, Cell.size
    count_down r8, .column
    job maze_find_exits, EXITS_CYCLES
    jmp maze_each

; Tells every cell its column and row.
; clobbers: r1-r3, r13, flags
maze_number_cells:
    li r1, grid
    mov r3, 0
.row:
    spend GRID_ROW_CYCLES
    mov r2, 0
.cell:
    cell_store r1, Cell.column, r2
    cell_store r1, Cell.row, r3
    add r1, r1, Cell.size
    add r2, r2, 1
    jump_if_below r2, GRID_WIDTH, .cell
    add r3, r3, 1
    jump_if_below r3, GRID_HEIGHT, .row
    ret

; Copies the map's next tile into a cell, and notes it if it is food or a landmark.
; in:       this_cell, r12 = the tile's address
; out:      r12 = the next tile's
; clobbers: r1-r3, flags
maze_read_tile:
    load_8 r1, [r12]
    add r12, r12, 1
    cell_store this_cell, Cell.tile, r1
    lookup_8 r2, tile_traits, r1
    cell_store this_cell, Cell.traits, r2
    jump_if_at_least r1, TILE_DOT, .special
    ret
.special:
    lookup_8 r2, tile_food, r1
    jump_unless_equal r2, FOOD_NONE, food_note
    jmp landmark_note

; Joins the two ends of a row or a column by a tunnel, if both are open.
; in:       this_cell = the first, r1 = the way to the last, r2 = bytes to the last
; clobbers: r1-r7, r13, flags
maze_dig_tunnel:
    const .last = r2
    const .step = r3
    const .first = r4
    const .exits = r5
    const .traits = r6
    const .left = r7
    spend TUNNEL_CYCLES
    mov .first, this_cell
    add .last, this_cell, .last
    lookup_8 r5, Cell.traits, .first
    lookup_8 r6, Cell.traits, .last
    and r5, r5, r6
    jump_if_none r5, TRAIT_OPEN, .done
    lookup_32 .step, way_cells, r1
    mov .exits, HORIZONTAL_WAYS
    lsl .exits, .exits, r1          ; which makes it VERTICAL_WAYS for DOWN
    mov .traits, TUNNEL_TRAITS
    mov .left, MARGIN
.dig:
    jump_unless_equal .left, 1, .inner
    or .traits, .traits, TRAIT_WRAP
.inner:
    sub .first, .first, .step
    add .last, .last, .step
    store_8 [.first], .exits
    store_8 [.last], .exits
    cell_store .first, Cell.traits, .traits
    cell_store .last, Cell.traits, .traits
    count_down .left, .dig
.done:
    ret

; Works out which ways lead out of a cell, and whether it is a tunnel's end tile.
; in:       this_cell
; clobbers: r1-r5, flags
maze_find_exits:
    const .traits = r1
    const .exits = r2
    const .around = r3              ; every trait that a neighbour has
    const .way = r5
    lookup_8 .traits, Cell.traits, this_cell
    jump_if_none .traits, TRAIT_OPEN, .done
    mov .exits, 0
    mov .around, 0
    mov .way, NO_DIRECTION
.side:
    sub .way, .way, 1
    lookup_32 r4, way_cells, .way
    add r4, r4, this_cell
    lookup_8 r4, Cell.traits, r4
    or .around, .around, r4
    and r4, r4, TRAIT_OPEN
    lsl r4, r4, .way
    or .exits, .exits, r4
    jump_unless_equal .way, RIGHT, .side
    store_8 [this_cell], .exits
    jump_if_none .around, TRAIT_UNSEEN, .done
    jump_if_equal .exits, HORIZONTAL_WAYS, .end_tile
    jump_unless_equal .exits, VERTICAL_WAYS, .done
.end_tile:
    or .traits, .traits, TRAIT_STRAIGHT
    cell_store this_cell, Cell.traits, .traits
.done:
    ret

.data
tile_traits:
    U8 TRAIT_OPEN, TRAIT_WALL, TRAIT_OPEN, TRAIT_OPEN       ; empty, wall, dot, energizer
    U8 TRAIT_INSIDE, TRAIT_WALL, TRAIT_OPEN, TRAIT_OPEN     ; house, door, the two kinds of start
    U8 TRAIT_OPEN | TRAIT_SLOW
    U8 TRAIT_OPEN | TRAIT_NO_UP, TRAIT_OPEN | TRAIT_NO_UP
    U8 TRAIT_OPEN                                           ; fruit
.code
