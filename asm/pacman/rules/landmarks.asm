; The starts, the fruit's place and the ghosts' home: where the map marks them, or else
; somewhere sensible. A mark is one tile, or two side by side with the point between them.

const START_MARKS = count(map, TILE_START)
const FRUIT_MARKS = count(map, TILE_FRUIT)
const GHOST_MARKS = count(map, TILE_GHOST_START)
const DOOR_MARKS = HAS_HOUSE ? count(map, TILE_DOOR) : 1

; How far right of its first tile's centre a mark's point is.
const START_OFFSET = START_MARKS == 2 ? TILE / 2 : 0
const FRUIT_OFFSET = FRUIT_MARKS == 2 ? TILE / 2 : 0
const DOOR_OFFSET = DOOR_MARKS == 2 ? TILE / 2 : 0

const LANDMARKS_CYCLES = 160
const DOOR_CYCLES = 45

.ram
    first_marks: U32[TILE_KINDS]    ; for each kind of tile, its first cell and its last
    last_marks: U32[TILE_KINDS]
    ghost_starts: U32[GHOSTS_MAX]   ; cells; for a maze with no house
    ghost_starts_noted: U32         ; in bytes
    start_point: U32
    fruit_point: U32
    door_point: U32                 ; where eyes are home
    door_cell: U32
.endram
const start_cell = first_marks + 4 * TILE_START

; Notes a marked cell.
; in:       this_cell, r1 = its tile
; clobbers: r1-r3, flags
landmark_note:
    lsl r2, r1, 2
    add r3, r2, last_marks
    store_32 [r3], this_cell
    add r2, r2, first_marks
    load_32 r3, [r2]
    jump_unless_equal r3, 0, .not_first
    store_32 [r2], this_cell
.not_first:
    .if GHOST_MARKS > 0
        jump_unless_equal r1, TILE_GHOST_START, .done
        load_32 r2, [ghost_starts_noted]
        add r2, r2, ghost_starts
        store_32 [r2], this_cell
        increase ghost_starts_noted, 4
    .endif
.done:
    ret

; variable = the position `offset` pixels right of the centre of the cell in r1.
; clobbers: r1-r3, flags
.macro landmark_point variable, offset
    call cell_centre
    .if offset > 0
        li r2, offset << X_SHIFT
        add r1, r1, r2
    .endif
    store_32 [variable], r1
.endmacro

; Settles every landmark, and leaves the way home in every cell.
; clobbers: r1-r13, flags
landmarks_find:
    .if START_MARKS == 0
        call landmarks_choose_start
    .endif
    spend LANDMARKS_CYCLES
    load_32 r1, [start_cell]
    landmark_point start_point, START_OFFSET
    .if FRUIT_MARKS > 0
        load_32 r1, [first_marks + 4 * TILE_FRUIT]
        landmark_point fruit_point, FRUIT_OFFSET
    .else
        store_32 [fruit_point], r1
    .endif
    call home_find
    spend DOOR_CYCLES
    load_32 r1, [door_cell]
    landmark_point door_point, DOOR_OFFSET
    load_32 r1, [door_cell]
    jmp flood

.if START_MARKS == 0
const START_RATING_CYCLES = 30

; Starts Pac-Man as near the middle of the maze's lower half as he can be while in reach
; of the food.
; clobbers: r1-r8, r13, flags
landmarks_choose_start:
    const .entry = r5
    const .nearest = r6
    li r1, food_cells
    load_32 r1, [r1]
    call flood
    li .entry, flood_order
    mov .nearest, GRID_WIDTH + GRID_HEIGHT
.next:
    spend START_RATING_CYCLES
    load_32 r1, [.entry]
    lookup_8 r2, Cell.traits, r1
    jump_if_any r2, TRAIT_UNSEEN, .passed
    lookup_8 r2, Cell.column, r1
    sub r2, r2, MARGIN + map_width / 2
    absolute r2
    lookup_8 r3, Cell.row, r1
    sub r3, r3, MARGIN + map_height * 3 / 4
    absolute r3
    add r2, r2, r3
    jump_if_at_least r2, .nearest, .passed
    mov .nearest, r2
    store_32 [start_cell], r1
.passed:
    add .entry, .entry, 4
    load_32 r1, [flood_end]
    jump_if_below .entry, r1, .next
    ret
.endif
