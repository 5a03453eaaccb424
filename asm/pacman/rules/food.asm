; Dots and energizers.

.enum
    FOOD_NONE
    FOOD_DOT
    FOOD_ENERGIZER
.endenum

const ENERGIZERS = count(map, TILE_ENERGIZER)
const DOTS = count(map, TILE_DOT) + count(map, TILE_NO_UP_DOT) + ENERGIZERS
const ARCADE_DOTS = 244             ; the rules' dot counts are scaled by DOTS over this

const DOT_POINTS = 0x10
const DOT_REST_PASSES = PASSES
const ENERGIZER_REST_PASSES = 7 * PASSES / 2
const MEAL_CYCLES = 150             ; scoring and sounding anything that he eats
const FOOD_REFILL_CYCLES = 10
const FOOD_SWAP_CYCLES = 12

.ram
    food_noted: U32[3]              ; bytes of food_cells filled so far, by kind of food
.endram
.ram far
    food_cells: U32[DOTS]           ; the energizers' cells, then the dots'
.endram

; Adds a cell to food_cells.
; in:       this_cell, r2 = its food
; clobbers: r1-r3, flags
food_note:
    li r1, food_cells
    jump_if_equal r2, FOOD_ENERGIZER, .append
    add r1, r1, 4 * ENERGIZERS
.append:
    lsl r2, r2, 2
    add r2, r2, food_noted
    load_32 r3, [r2]
    add r1, r1, r3
    store_32 [r1], this_cell
    add r3, r3, 4
    store_32 [r2], r3
    ret

; Calls a routine for each cell that starts a level with food in it.
; in:       as for maze_each
; clobbers: r8-r11, r13, flags, and what the routine does
food_each:
    const .routine = r8
    const .cost = r9
    const .entry = r10
    mov .routine, r1
    add .cost, r2, JOB_ROUND_CYCLES
    li .entry, food_cells
.next:
    spend .cost
    load_32 this_cell, [.entry]
    call .routine
    add .entry, .entry, 4
    li flags, food_cells + sizeof(food_cells)
    jump_if_below .entry, flags, .next
    ret

; Puts a cell's food back.
; in:       this_cell
; clobbers: r1, flags
food_refill:
    lookup_8 r1, Cell.tile, this_cell
    lookup_8 r1, tile_food, r1
    cell_store this_cell, Cell.food, r1
    ret

; Exchanges a cell's food with the other player's.
; in:       this_cell
; clobbers: r1, r2, flags
food_swap:
    lookup_8 r1, Cell.food, this_cell
    lookup_8 r2, Cell.other_food, this_cell
    cell_store this_cell, Cell.food, r2
    cell_store this_cell, Cell.other_food, r1
    ret

; Pac-Man eats what is in his cell.
; in:       this_cell, r8 = its food, which is not FOOD_NONE
; clobbers: r1-r7, this_cell, actor, flags
food_eat:
    cell_store this_cell, Cell.food, zr
    decrease player + Player.dots_left
    charge MEAL_CYCLES
    food_erase_soon
    on_food_eaten
    jump_if_equal r8, FOOD_ENERGIZER, .energizer
    set pacman_rest, DOT_REST_PASSES
    mov r1, DOT_POINTS
    call score_add
    jmp sound_munch
.energizer:
    set pacman_rest, ENERGIZER_REST_PASSES
    mov r1, ENERGIZER_POINTS
    call score_add
    jmp fright_start

.data
tile_food:
    U8 FOOD_NONE, FOOD_NONE, FOOD_DOT, FOOD_ENERGIZER
    .fill TILE_NO_UP_DOT - TILE_HOUSE, FOOD_NONE
    U8 FOOD_DOT, FOOD_NONE
.code
