; psnake's rules.

const MAX_WIDTH = TEXT_COLUMNS - 2              ; leaves room for the frame
const MAX_HEIGHT = TEXT_ROWS - 4                ; and for a line above and below it
const BOARD_MAX_HEIGHT = MAX_HEIGHT
const START_LENGTH = 3
const FOOD = EMPTY + 1
const SECOND_US = 1_000_000
const RESTART_GUARD_MS = 700                    ; a late turn must not start a new game

; A signal is the direction in which it turns a snake that is going up or down. One that is
; going across turns a quarter further: LEFT gives UP, and RIGHT gives DOWN.
const NO_SIGNAL = NO_DIRECTION

; What a step can come to.
.enum
    PLAYING
    CRASHED
    WON
.endenum

.ram
    score: U32
    outcome: U32
    food: U32                       ; a cell
    signal: U32                     ; the last one since the last step
    step_wait_us: U32               ; until the next step; signed
.endram

game_screen:
    call text_begin
    call new_game
    call lay_out_page
    call frame_wait                 ; the largest board takes a frame to clear, and one to draw
    call draw_game
    call text_show
.wait:
    call millisecond_wait
    multiply r2, r1, 1000
    decrease step_wait_us, r2
    call key_poll
    jump_if_equal r1, 0, .no_key
    jump_if_quit settings_screen
    call take_signal
.no_key:
    load_32 r1, [step_wait_us]
    cmp r1, 0
    jg .wait
    call step
    load_32 r1, [outcome]
    jump_if_equal r1, PLAYING, .wait
    ; falls through

; Leaves the board on show, with the score, until the player plays again or quits.
end_screen:
    const .age_ms = r13
    call draw_outcome
    mov .age_ms, 0
.wait:
    call millisecond_wait
    jump_if_at_least .age_ms, RESTART_GUARD_MS, .poll
    add .age_ms, .age_ms, r1
.poll:
    call key_poll
    jump_if_equal r1, 0, .wait
    jump_if_quit settings_screen
    jump_if_equal r1, KEY_ENTER, game_screen
    jump_if_below .age_ms, RESTART_GUARD_MS, .wait
    call key_direction
    jump_if_equal r2, NO_DIRECTION, .wait
    jmp game_screen

; Lays out the board, the snake and its food.
; clobbers: r1-r6, flags
new_game:
    clear score
    clear step_wait_us
    set outcome, PLAYING
    set signal, NO_SIGNAL
    mov r1, MAX_WIDTH
    mov r2, MAX_HEIGHT
    jump_if option_maximize, .sized
    load_32 r1, [option_width]
    load_32 r2, [option_height]
.sized:
    call board_reset
    lsr r1, r1, 1
    load_32 r2, [board_height]
    lsr r2, r2, 1
    lsl r2, r2, CELL_Y_SHIFT
    add r1, r1, r2
    sub r1, r1, START_LENGTH - 1
    mov r2, START_LENGTH
    call snake_place
    call place_food
    jmp schedule_step

; Turns a direction key into one of the two signals.
; in:       r1 = a key
; clobbers: r2, flags
take_signal:
    call key_direction
    jump_if_equal r2, NO_DIRECTION, .done
    and r2, r2, REVERSED            ; UP becomes LEFT, and DOWN becomes RIGHT
    store_32 [signal], r2
.done:
    ret

; Uses up the signal, if there is one.
; out:      r2 = the direction of the next step
; clobbers: r1, flags
next_direction:
    load_32 r2, [snake_facing]
    load_32 r1, [signal]
    jump_if_equal r1, NO_SIGNAL, .done
    set signal, NO_SIGNAL
    and r2, r2, VERTICAL
    xor r2, r2, VERTICAL
    or r2, r2, r1
.done:
    ret

; Moves the snake one cell, or ends the game.
; clobbers: r1-r9, flags
step:
    const .direction = r7
    const .neck = r8                ; where the head was
    const .left = r9                ; the cell that the tail has left, or the new food's
    load_32 .neck, [snake_head]
    call next_direction
    mov .direction, r2
    call snake_look
    jump_unless_equal r3, 0, .crash
    jump_if_equal r4, FOOD, .eat
    jump_if_equal r4, EMPTY, .move
    load_32 r2, [snake_tail]
    jump_unless_equal r1, r2, .crash
.move:
    load_32 r1, [snake_tail]
    lookup_8 r2, board, r1
    and r2, r2, DIRECTION_MASK
    mov r3, ' '
    call fill_gap
    call snake_shorten
    mov .left, r1
    mov r2, .direction
    call snake_extend
    jmp .moved
.eat:
    call snake_extend
    increase score
    mov r1, eating_bell
    call ring
    call draw_score
    call place_food
    mov .left, r1
    jump_unless_equal r1, NO_CELL, .moved
    set outcome, WON
    mov .left, .neck
.moved:
    mov r1, .left
    call draw_cell
    mov r1, .neck
    call draw_cell
    mov r1, .neck
    mov r2, .direction
    call draw_link
    load_32 r1, [snake_head]
    call draw_cell
    jmp schedule_step
.crash:
    set outcome, CRASHED
    mov r1, .neck
    call draw_cell
    mov r1, crash_bell
    jmp ring

; Sets the time of the next step. It is a quarter longer while the snake goes up or down.
; clobbers: r1, r2, flags
schedule_step:
    load_32 r1, [option_speed]
    sub r1, r1, 1
    lookup_32 r1, .step_us, r1
    jump_unless option_correction, .add
    load_32 r2, [snake_facing]
    jump_if_none r2, VERTICAL, .add
    lsr r2, r1, 2
    add r1, r1, r2
.add:
    increase step_wait_us, r1
    ret

.data
.step_us:
    .repeat MAX_SPEED, index
        U32 SECOND_US / (index + 1)
    .endrepeat
.code

; out:      r1 = the new food's cell, or NO_CELL if the board is full
; clobbers: r2-r4, flags
place_food:
    call board_random_empty
    store_32 [food], r1
    mov r2, FOOD
    jump_unless_equal r1, NO_CELL, board_put
    ret

; Rings a bell, unless the player asked for quiet.
; in:       r1 = the bell: a tune of one note
; clobbers: r1-r3, flags
ring:
    jump_unless option_quiet, tune_start
    ret

.data
eating_bell:
    note 1319, 60, 0
    tune_end
crash_bell:
    note 220, 400, 0
    tune_end
.code
