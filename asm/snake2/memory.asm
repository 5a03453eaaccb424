; What the phone remembers, as one record in persistent memory: the settings, the top
; score and any paused game.
;
; The record starts with the variables in `remembered`, cut to their sizes. Then comes a
; word for each column of the board, with three bits for each cell, the top one lowest: the
; way that the snake leaves it, and its bulge. That is enough to walk from tail to head.

const MEMORY_ADDRESS = 0x5D00       ; 112 bytes
const MEMORY_TAG = 's' << 24 | 'n' << 16 | '2' << 8 | 1
const REMEMBERED_BYTES = 24
const MEMORY_WORDS = REMEMBERED_BYTES / 4 + COLUMNS
const SAVED_CELL_BITS = 3
const SAVED_BULGE = 0b100
const SAVED_BULGE_SHIFT = 2         ; from BULGE to SAVED_BULGE

.ram
    memory_stale: U32               ; 1 if the record needs saving
    memory_words: U32[MEMORY_WORDS]
.endram
const SAVED_COLUMNS = memory_words + REMEMBERED_BYTES

; The low bytes of a variable: an address for each.
.macro remember variable, bytes = 1
    .repeat bytes, index
        U16 variable + 4 - bytes + index
    .endrepeat
.endmacro

.data
remembered:
    remember level
    remember maze
    remember tones_on
    remember turn_queue
    remember top_score, 3
    remember paused
    remember new_top_score
    remember score, 2
    remember snake_tail, 2
    remember snake_length
    remember heading
    remember in_grace
    remember growth_owed
    remember foods_counted
    remember food, 2
    remember bonus, 2
    remember bonus_left
    remember bonus_creature
remembered_end:
.code
.assert remembered_end - remembered == 2 * REMEMBERED_BYTES, "REMEMBERED_BYTES must match the list"

; clobbers: r1-r5, flags
memory_save:
    const .x = r1
    const .word = r2
    clear memory_stale
    mov r1, 0
.byte:
    lookup_16 r2, remembered, r1
    load_8 r2, [r2]
    add r3, r1, memory_words
    store_8 [r3], r2
    add r1, r1, 1
    jump_if_below r1, REMEMBERED_BYTES, .byte

    mov .x, 0
.column:
    mov .word, 0
    .repeat ROWS, row
        lookup_8 r3, board + (ROWS - 1 - row) * CELL_ROW, .x
        and r4, r3, BULGE
        lsr r4, r4, SAVED_BULGE_SHIFT
        and r3, r3, DIRECTION_MASK
        lsl .word, .word, SAVED_CELL_BITS
        or .word, .word, r3
        or .word, .word, r4
    .endrepeat
    lsl r3, .x, 2
    add r3, r3, SAVED_COLUMNS
    store_32 [r3], .word
    add .x, .x, 1
    jump_if_below .x, COLUMNS, .column
    call memory_record
    jmp record_save

; Sets what a phone has when it is switched on: the record, or else the factory's settings.
; clobbers: all
memory_load:
    set phone_random, RANDOM_FIRST
    set level, 1
    set tones_on, 1
    set turn_queue, 1
    call forget_turns
    call memory_record
    call record_load
    jump_if_equal r1, 0, nothing
    mov r1, 0
.byte:
    lookup_8 r2, memory_words, r1
    lookup_16 r3, remembered, r1
    store_8 [r3], r2
    add r1, r1, 1
    jump_if_below r1, REMEMBERED_BYTES, .byte
    load_32 r1, [paused]
    jump_unless_equal r1, PAUSED_IN_PLAY, nothing
    ; falls through

; Grows the paused snake again from its tail.
; clobbers: all
restore_snake:
    const .saved = r9
    const .cells_left = r10
    load_32 .cells_left, [snake_length]
    load_32 r1, [snake_tail]
    call lay_board
.cell:
    load_32 r2, [snake_head]
    cell_split r1, r2, r2
    lookup_32 .saved, SAVED_COLUMNS, r1
    multiply r1, r2, SAVED_CELL_BITS
    lsr .saved, .saved, r1
    jump_if_none .saved, SAVED_BULGE, .marked
    call bulge_head
.marked:
    sub .cells_left, .cells_left, 1
    jump_if_equal .cells_left, 0, nothing
    and r2, .saved, DIRECTION_MASK
    call move_head
    jmp .cell

; out:      r1-r4 = the arguments of record_save and record_load
memory_record:
    mov r1, MEMORY_ADDRESS
    mov r2, memory_words
    mov r3, MEMORY_WORDS
    li r4, MEMORY_TAG
    ret
