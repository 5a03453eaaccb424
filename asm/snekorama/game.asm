; Snekorama: eat apples, and keep clear of the bricks and of yourself.
;
; This file is the rules, and draw.asm shows them. The CPU starts at the first line.

const BOARD_SIZE = 16
const BOARD_MAX_HEIGHT = BOARD_SIZE
const CENTRE = BOARD_SIZE / 2 * CELL_ROW + BOARD_SIZE / 2
const BRICKS = 4
const APPLE_POINTS = 117
const FRAMES_PER_STEP = FRAMES_PER_SECOND / 10
const FRAME_MS = 17
const KEYS_PER_FRAME = 8

; What a cell can hold, besides EMPTY and the snake.
.enum EMPTY + 1
    APPLE
    BRICK
.endenum

.ram
    score: U32
    wanted: U32                     ; the next step's direction; NO_DIRECTION before the first key
    dead: U32                       ; 0 or 1
    frames_to_step: U32
.endram

main:
    call draw_start
    call frame_wait                 ; the time seeds the random numbers
    call new_game
.frame:
    call frame_wait
    mov r1, FRAME_MS
    call tune_advance
    call read_keys
    jump_if dead, .frame
    load_32 r1, [wanted]
    jump_if_equal r1, NO_DIRECTION, .frame
    load_32 r1, [frames_to_step]
    sub r1, r1, 1
    store_32 [frames_to_step], r1
    jump_unless_equal r1, 0, .frame
    set frames_to_step, FRAMES_PER_STEP
    call step
    jmp .frame

; Lays out a lone head, the bricks and an apple, and shows them.
; clobbers: r1-r8, flags
new_game:
    clear score
    clear dead
    set wanted, NO_DIRECTION
    set frames_to_step, 1
    mov r1, BOARD_SIZE
    mov r2, BOARD_SIZE
    call board_reset
    mov r1, CENTRE
    mov r2, 1
    call snake_place
    .repeat BRICKS
        call board_random_empty
        mov r2, BRICK
        call board_put
    .endrepeat
    call board_random_empty
    mov r2, APPLE
    call board_put
    jmp draw_everything

; Acts on the keys pressed since the last frame.
; clobbers: r1-r9, flags
read_keys:
    mov r9, KEYS_PER_FRAME
.next:
    call key_press
    jump_if_equal r1, 0, .done
    call obey_key
    count_down r9, .next
.done:
    ret

; in:       r1 = a key
; clobbers: r1-r8, flags
obey_key:
    jump_if_equal r1, KEY_ESCAPE, quit
    jump_unless dead, steer
    jump_if_equal r1, KEY_ENTER, new_game
    jump_if_equal r1, KEY_SPACE, new_game
    ret

; Takes a direction key for the next step, unless it would reverse a snake with a body.
; in:       r1 = a key
; clobbers: r1, r2, flags
steer:
    call key_direction
    jump_if_equal r2, NO_DIRECTION, .done
    load_32 r1, [snake_length]
    jump_if_equal r1, 1, .accept
    load_32 r1, [snake_facing]
    xor r1, r1, REVERSED
    jump_if_equal r1, r2, .done
.accept:
    store_32 [wanted], r2
.done:
    ret

; Moves the snake one cell, or kills it.
; clobbers: r1-r7, flags
step:
    const .neck = r7                ; where the head was
    load_32 .neck, [snake_head]
    load_32 r2, [wanted]
    call snake_look
    jump_if_equal r4, APPLE, .eat
    jump_unless_equal r4, EMPTY, die

    call snake_extend
    call snake_shorten
    call draw_cell
    mov r1, step_sound
    jmp .moved
.eat:
    call snake_extend
    increase score, APPLE_POINTS
    call new_apple
    mov r1, apple_sound
.moved:
    call tune_start
    mov r1, .neck
    call draw_cell
    load_32 r1, [snake_tail]
    call draw_cell
    jmp draw_head_and_panel

; Puts an apple on an empty cell, if there is one.
; clobbers: r1-r5, flags
new_apple:
    call board_random_empty
    jump_if_equal r1, NO_CELL, .done
    mov r2, APPLE
    call board_put
    call draw_cell
.done:
    ret

; clobbers: r1-r7, flags
die:
    set dead, 1
    mov r1, crash_sound
    call tune_start
    jmp draw_head_and_panel

; There is no system to return to, so quitting is a jump to itself.
quit:
    mov r1, MESSAGE_GOODBYE
    call draw_message
.stop:
    jmp .stop

.data
;        hertz   ms  next
step_sound:
    note   131,  12,    0
    tune_end
apple_sound:
    note   131,  12,   17           ; the step's own sound comes first
    note   784,  34,   34
    note  1175,  45,    0
    tune_end
crash_sound:
    note   233,  85,   85
    note   175,  85,   85
    note   117, 255,    0
    tune_end
.code
