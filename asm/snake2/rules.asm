; The rules of a game: its start, and one step.

const COLUMNS = 20
const ROWS = 9
const BOARD_MAX_HEIGHT = ROWS
const LEVELS = 9
const MAZES = 6                     ; the first is the board with no walls
const START_LENGTH = 7
const UNIT_MS = 8                   ; the phone's unit of time
const GRACE_MS = 98
const FOODS_PER_BONUS = 5
const BONUS_STEPS = 20

; The board holds the walls and the snake. The food and the bonus are only variables.
const WALL = EMPTY + 1
const BULGE = 0x10                  ; set in a cell of the snake where it ate something

; What a step can come to.
.enum
    MOVED
    BLOCKED                         ; for the first time; there is one more try
    ENDED
.endenum

.ram
    level: U32                      ; 1 to LEVELS
    maze: U32
    score: U32
    heading: U32                    ; differs from snake_facing only while the snake is blocked
    in_grace: U32                   ; 0 or 1
    growth_owed: U32
    food: U32                       ; a cell, or NO_CELL on a full board
    foods_counted: U32              ; towards the next bonus
    bonus: U32                      ; the left one of its two cells, or NO_CELL
    bonus_left: U32                 ; steps until it goes
    bonus_creature: U32
.endram

.data
level_units:
    U8 82, 60, 47, 37, 28, 22, 17, 13, 11
.align 2
start_tails:                        ; by maze, as 0xYYXX
    U16 0x0405, 0x0405, 0x0401, 0x0501, 0x0705, 0x0405
.code

; out:      r1 = the milliseconds of a step at the chosen level
; clobbers: r2, flags
step_time:
    load_32 r2, [level]
    lookup_8 r2, level_units - 1, r2
    multiply r1, r2, UNIT_MS
    ret

; Sets a new game up.
; clobbers: all
start_game:
    clear score
    clear in_grace
    clear growth_owed
    clear foods_counted
    set bonus, NO_CELL
    set heading, RIGHT
    call forget_turns
    load_32 r1, [maze]
    lookup_16 r1, start_tails, r1
    call lay_board
    .repeat START_LENGTH - 1
        mov r2, RIGHT
        call move_head
    .endrepeat
    jmp place_food

; Lays out the chosen maze, and a snake of one cell.
; in:       r1 = that cell
; clobbers: r1-r7, flags
lay_board:
    mov r7, r1
    load_32 r1, [maze]
    call lay_walls
    mov r1, body_layer
    call clear_layer
    mov r1, r7
    mov r2, 1
    jmp snake_place

; Empties the board but for a maze's walls, which are the black pixels of mazes.ppm.
; in:       r1 = the maze
; clobbers: r1-r6, flags
lay_walls:
    const .pixel = r5
    const .row_end = r6
    multiply .pixel, r1, ROWS * sprite_mazes_width
    add .pixel, .pixel, sprite_mazes
    mov r1, COLUMNS
    mov r2, ROWS
    call board_reset
    mov r1, 0
    mov r2, WALL
.row:
    add .row_end, r1, COLUMNS
.cell:
    load_8 r3, [.pixel]
    jump_unless_equal r3, BLACK, .next
    call board_put
.next:
    add .pixel, .pixel, 1
    add r1, r1, 1
    jump_if_below r1, .row_end, .cell
    add .pixel, .pixel, sprite_mazes_width - COLUMNS
    add r1, r1, CELL_ROW - COLUMNS
    jump_if_below r1, ROWS * CELL_ROW, .row
    ret

; Tries to move the snake one cell.
; out:      r1 = MOVED, BLOCKED or ENDED
; clobbers: all
step:
    call take_turn
    load_32 r2, [heading]
    call snake_look
    load_32 r5, [growth_owed]
    jump_if_equal r4, EMPTY, .free
    jump_unless_equal r5, 0, .blocked
    load_32 r4, [snake_tail]
    jump_unless_equal r1, r4, .blocked
.free:
    clear in_grace
    jump_if_equal r5, 0, .tail_follows
    decrease growth_owed
    jmp .advance
.tail_follows:
    call move_tail
.advance:
    load_32 r2, [heading]
    call move_head
    call meet_bonus
    call meet_food
    load_32 r2, [food]
    mov r1, MOVED
    jump_unless_equal r2, NO_CELL, .done
.ended:
    mov r1, ENDED
.done:
    ret
.blocked:
    jump_if in_grace, .ended
    set in_grace, 1
    mov r1, BLOCKED
    ret

; in:       r2 = the direction
; clobbers: r1-r8, flags
move_head:
    const .neck = r6
    load_32 .neck, [snake_head]
    call snake_extend
    mov r1, .neck
    load_32 r2, [snake_tail]
    jump_unless_equal r1, r2, toggle_body_piece
    ret

; clobbers: r1-r8, flags
move_tail:
    call snake_shorten
    load_32 r1, [snake_tail]
    jmp toggle_body_piece

; Jumps if the register `cell` is either cell of the bonus. With no bonus, none is.
.macro jump_if_on_bonus cell, target
    load_32 flags, [bonus]
    sub flags, cell, flags
    jump_if_below flags, 2, target
.endmacro

; Eats the bonus if the head is on it, or else counts it down.
; clobbers: r1-r3, flags
meet_bonus:
    const .left = r3
    load_32 r1, [bonus]
    jump_if_equal r1, NO_CELL, .done
    load_32 .left, [bonus_left]
    load_32 r1, [snake_head]
    jump_if_on_bonus r1, .eat
    sub .left, .left, 1
    store_32 [bonus_left], .left
    jump_unless_equal .left, 0, .done
    set bonus, NO_CELL
.done:
    ret
.eat:
    load_32 r2, [level]             ; 5 x level + 5 + 2 x countdown
    multiply r1, r2, 5
    add r1, r1, 5
    add r1, r1, .left
    add r1, r1, .left
    set bonus, NO_CELL
    jmp swallow

; Eats the food if the head is on it. New food appears, and perhaps a bonus.
; clobbers: r1-r8, flags
meet_food:
    load_32 r1, [snake_head]
    load_32 r2, [food]
    jump_unless_equal r1, r2, .done
    load_32 r1, [level]
    call swallow
    increase growth_owed
    call place_food
    load_32 r1, [bonus]
    jump_unless_equal r1, NO_CELL, .done
    increase foods_counted
    load_32 r1, [foods_counted]
    jump_if_below r1, FOODS_PER_BONUS, .done
    clear foods_counted
    jmp place_bonus
.done:
    ret

; in:       r1 = the points
; clobbers: r1-r3, flags
swallow:
    increase score, r1
    call bulge_head
    mov r1, eating_click
    jmp play_tune

; clobbers: r1, r2, flags
bulge_head:
    load_32 r1, [snake_head]
    add r1, r1, board
    load_8 r2, [r1]
    or r2, r2, BULGE
    store_8 [r1], r2
    ret
