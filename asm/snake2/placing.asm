; The phone's random numbers, and where they put the food and the bonus.
;
; On a crowded board one step can take 400 draws. Symphony cannot multiply or divide, so
; the products and remainders come from tables, a byte of the number at a time.

const RANDOM_FACTOR = 25183
const RANDOM_INCREMENT = 13859
const RANDOM_MODULUS = 65521
const RANDOM_FIRST = 1
const TRIES = 100
const CREATURES = 6

.ram
    phone_random: U32               ; the last draw; it carries on from game to game
.endram

; state = (state * RANDOM_FACTOR + RANDOM_INCREMENT) mod RANDOM_MODULUS
; clobbers: `scratch`, flags
.macro draw_random state, scratch
    lsr scratch, state, 8
    lookup_16 scratch, high_products, scratch
    and state, state, 0xFF
    lookup_16 state, low_products, state
    add state, state, scratch
    jump_if_below state, RANDOM_MODULUS, .reduced
    sub state, state, RANDOM_MODULUS
.reduced:
.endmacro

; result = value mod n, for a value below 65536, given remainder_table's table for n.
; clobbers: flags
.macro remainder result, value, table
    lsr result, value, 8
    lookup_8 result, table, result
    and flags, value, 0xFF
    add result, result, flags
    lookup_8 result, table + 256, result
.endmacro

; The remainders of a high byte, and then of that remainder plus a low byte.
.macro remainder_table n
    .repeat 256, high
        U8 high * 256 % n
    .endrepeat
    .repeat 256 + n, sum
        U8 sum % n
    .endrepeat
.endmacro

; Draws x and then y, and gives the cell.
; clobbers: flags
.macro draw_cell cell, x, y, state, x_table
    draw_random state, cell
    remainder x, state, x_table
    draw_random state, cell
    remainder y, state, modulo_rows
    lsl cell, y, CELL_Y_SHIFT
    or cell, cell, x
.endmacro

; Puts the food on a free cell, away from the row and the columns of any bonus.
; clobbers: r1-r8, flags
place_food:
    const .cell = r1
    const .x = r2
    const .y = r3
    const .state = r4
    const .tries = r5
    const .bonus_x = r6             ; with no bonus, both are off the board
    const .bonus_y = r7
    load_32 .bonus_y, [bonus]
    cell_split .bonus_x, .bonus_y, .bonus_y
    load_32 .state, [phone_random]
    mov .tries, TRIES
.try:
    draw_cell .cell, .x, .y, .state, modulo_columns
    lookup_8 r8, board, .cell
    jump_unless_equal r8, EMPTY, .refused
    jump_if_equal .y, .bonus_y, .refused
    sub r8, .x, .bonus_x
    jump_if_at_least r8, 2, .found
.refused:
    count_down .tries, .try
    call first_free_cell
.found:
    store_32 [food], .cell
    store_32 [phone_random], .state
    ret

; out:      r1 = the first empty cell in reading order, one under the bonus only if there
;           is no other, or NO_CELL
; clobbers: r2, r3, flags
first_free_cell:
    const .row_end = r3
    mov r1, 0
.row:
    add .row_end, r1, COLUMNS
.cell:
    lookup_8 r2, board, r1
    jump_unless_equal r2, EMPTY, .next
    jump_if_on_bonus r1, .next
    ret
.next:
    add r1, r1, 1
    jump_if_below r1, .row_end, .cell
    add r1, r1, CELL_ROW - COLUMNS
    jump_if_below r1, ROWS * CELL_ROW, .row
    load_32 r1, [bonus]
    ret

; Puts a bonus on two free cells, away from the food's row and column, if it finds any.
; clobbers: r1-r8, flags
place_bonus:
    const .cell = r1
    const .x = r2
    const .y = r3
    const .state = r4
    const .tries = r5
    const .food_x = r6
    const .food_y = r7
    load_32 .food_y, [food]
    cell_split .food_x, .food_y, .food_y
    load_32 .state, [phone_random]
    draw_random .state, r8          ; the phone throws one away
    mov .tries, TRIES
.try:
    draw_cell .cell, .x, .y, .state, modulo_pairs
    add r8, .cell, board
    load_16 r8, [r8]                ; both cells
    jump_unless_equal r8, EMPTY, .refused
    jump_if_equal .y, .food_y, .refused
    sub r8, .food_x, .x
    jump_if_at_least r8, 2, .found
.refused:
    count_down .tries, .try
    mov .cell, NO_CELL
.found:
    store_32 [bonus], .cell
    set bonus_left, BONUS_STEPS
    draw_random .state, r8
    store_32 [phone_random], .state
    remainder r8, .state, modulo_creatures
    store_32 [bonus_creature], r8
    ret

.data
high_products:
    .repeat 256, high
        U16 high * 256 * RANDOM_FACTOR % RANDOM_MODULUS
    .endrepeat
low_products:
    .repeat 256, low
        U16 (low * RANDOM_FACTOR + RANDOM_INCREMENT) % RANDOM_MODULUS
    .endrepeat
modulo_columns:
    remainder_table COLUMNS
modulo_pairs:
    remainder_table COLUMNS - 1
modulo_rows:
    remainder_table ROWS
modulo_creatures:
    remainder_table CREATURES
.code
