; Shortest paths, by a breadth-first flood from one cell.
;
; A flood leaves in each cell that it reaches the way towards its source, in the low bits
; of Cell.home_way. The bits above say which flood that was, so none has to clear up
; after the one before.

const OPEN_CELLS_MAX = sizeof(map) - count(map, TILE_WALL) + 2 * TUNNEL_TILES * (map_width + map_height)
const FLOOD_CELL_CYCLES = 100

.ram
    flood_stamp: U32                ; the latest flood's number, above DIRECTION_MASK
    flood_end: U32                  ; just past the last entry of flood_order
.endram
.ram far
    flood_order: U32[OPEN_CELLS_MAX]    ; the cells reached, nearest first
.endram

; Floods the maze, and gives each cell that it reaches TRAIT_INSIDE. The source's own way is RIGHT.
; in:       r1 = the source cell
; clobbers: r1-r8, r13, flags
flood:
    const .cell = r1
    const .way = r2
    const .next = r3
    const .head = r5
    const .tail = r6
    const .stamp = r7
    const .exits = r8
    increase flood_stamp, DIRECTION_MASK + 1
    load_32 .stamp, [flood_stamp]
    cell_store .cell, Cell.home_way, .stamp
    li .head, flood_order
    store_32 [.head], .cell
    add .tail, .head, 4
.visit:
    spend FLOOD_CELL_CYCLES
    load_32 .cell, [.head]
    lookup_8 r4, Cell.traits, .cell
    or r4, r4, TRAIT_INSIDE
    cell_store .cell, Cell.traits, r4
    load_8 .exits, [.cell]
    mov .way, RIGHT
.try:
    jump_unless_way .exits, .way, .tried
    mov .next, .cell
    cell_advance .next, .way, r4
    lookup_8 r4, Cell.home_way, .next
    jump_if_at_least r4, .stamp, .tried
    xor r4, .way, REVERSED
    or r4, r4, .stamp
    cell_store .next, Cell.home_way, r4
    store_32 [.tail], .next
    add .tail, .tail, 4
.tried:
    add .way, .way, 1
    jump_if_below .way, NO_DIRECTION, .try
    add .head, .head, 4
    jump_if_below .head, .tail, .visit
    store_32 [flood_end], .tail
    ret
