; Positions, and moving from one cell to the next. A "way" is RIGHT, DOWN, LEFT or UP.

; Sets of ways, a bit for each.
const HORIZONTAL_WAYS = 1 << RIGHT | 1 << LEFT
const VERTICAL_WAYS = 1 << DOWN | 1 << UP

; The pixel in a tile that counts as its centre.
const CENTRE_X = (TILE - 1) / 2
const CENTRE_Y = TILE / 2

; A position is an actor's middle pixel in the grid, as x << 16 | y, so that one addition
; moves it. In memory it can also be read as two halves.
const X_SHIFT = 16
const Y_MASK = 0xFFFF
.record Position
    x: U16
    y: U16
.endrecord

.record Actor
    position: U32
    cell: U32                       ; the Cell that the position is in
    way: U32
.endrecord

; Jumps if the set `ways` holds `way`, a register or a constant; or if it does not.
.macro jump_if_way ways, way, target
    lsr flags, ways, way
    je target
.endmacro

.macro jump_unless_way ways, way, target
    lsr flags, ways, way
    jne target
.endmacro

; Rotates the speed pattern that the register `pattern` points to, and jumps unless the
; bit that came round is 1.
; clobbers: r2, flags
.macro jump_unless_step pattern, target
    load_32 r2, [pattern]
    lsr flags, r2, 31
    lsl r2, r2, 1
    or r2, r2, flags
    store_32 [pattern], r2
    jne target
.endmacro

; Moves the register `cell` to its neighbour, through a tunnel's far end if need be.
; clobbers: scratch, flags
.macro cell_advance cell, way, scratch
    lookup_32 scratch, way_cells, way
    add cell, cell, scratch
    lookup_8 scratch, Cell.traits, cell
    jump_if_none scratch, TRAIT_WRAP, .arrived
    lookup_32 scratch, way_wrap_cells, way
    add cell, cell, scratch
.arrived:
.endmacro

; Notes that an actor has crossed into the next cell, and wraps it at a tunnel's far end.
; in:       actor, r2 = its way
; out:      r1 = the new cell
; clobbers: r3, r4, flags
actor_cross:
    load_field r1, actor, Actor.cell
    lookup_32 r3, way_cells, r2
    add r1, r1, r3
    lookup_8 r3, Cell.traits, r1
    jump_if_none r3, TRAIT_WRAP, .arrived
    lookup_32 r3, way_wrap_cells, r2
    add r1, r1, r3
    lookup_32 r3, way_wrap_pixels, r2
    load_field r4, actor, Actor.position
    add r4, r4, r3
    store_field actor, Actor.position, r4
.arrived:
    store_field actor, Actor.cell, r1
    ret

; in:       r1 = a cell
; out:      r1 = the position of its centre
; clobbers: r2, r3, flags
cell_centre:
    lookup_8 r2, Cell.column, r1
    lookup_8 r3, Cell.row, r1
    multiply r1, r2, TILE
    add r1, r1, CENTRE_X
    lsl r1, r1, X_SHIFT
    multiply r2, r3, TILE
    add r1, r1, r2
    add r1, r1, CENTRE_Y
    ret

; One value for each way, from those for right and down.
.macro by_way right, down
    S32 right, down, -right, -down
.endmacro

const LAP_COLUMNS = map_width + 2 * TUNNEL_TILES
const LAP_ROWS = map_height + 2 * TUNNEL_TILES

.data
; What a step adds to a position, and to a cell's address; and what wrapping adds to them.
way_pixels:
    by_way 1 << X_SHIFT, 1
way_cells:
    by_way Cell.size, GRID_ROW
way_wrap_pixels:
    by_way -(LAP_COLUMNS * TILE << X_SHIFT), -LAP_ROWS * TILE
way_wrap_cells:
    by_way -LAP_COLUMNS * Cell.size, -LAP_ROWS * GRID_ROW
.code
