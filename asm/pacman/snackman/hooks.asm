; SnackMan's rules, as hooks. arcade/hooks.asm says when each is used, and what it may change.
;
; The ghosts steer at random and never wait. There is no house, fruit, extra life or saved score.

const HAS_HOUSE = 0
const WALL_COLOUR = 0b110_011_00
const ENERGIZER_POINTS = 0x100
const GHOST_POINTS = 0x500
const LEVEL_POINTS = 0x1000
const REVIVAL_PASSES = 3 * SECOND_PASSES

const SPRITE_FIRST_VALUE = SPRITE_FRUIT_VALUE + PEACH   ; which reads 500
const VALUE_STEP = 0

const HOOK_PASS_CYCLES = 0
const HOOK_FRAME_CYCLES = 50        ; no hook takes these, but the mouse is that much dearer to paint
const EYES_STEP_CYCLES = 20

; ---- A game's sequence ----

.macro on_new_game
.endmacro

.macro on_new_round
    load_32 r1, [clock_beat]        ; so the ghosts have no patterns
    and r1, r1, RANDOM_MASK
    store_32 [random_state], r1
.endmacro

.macro on_death
.endmacro

.macro on_level_clear
    mov r1, LEVEL_POINTS
    call score_add
.endmacro

.macro on_between_levels
.endmacro

high_score_load:
high_score_save:
    ret

; ---- Play ----

.macro on_pass
.endmacro

.macro on_frame
.endmacro

.macro on_step
.endmacro

.macro on_food_eaten
.endmacro

.macro on_energizer
.endmacro

.macro on_ghost_eaten
    mov r1, GHOST_POINTS
.endmacro

.macro on_score
.endmacro

; The rest of ghost_plan.
.macro ghost_decide
    jump_if_any r4, TRAIT_STRAIGHT, .decided
    jump_if_equal choices, 0, steer_back
    jmp steer_at_random
.decided:
    ret
.endmacro

; Puts a ghost on its start, and sets it off.
; in:       actor
; clobbers: r1-r3, flags
home_place_ghost:
    call home_seat
    jmp ghost_set_off

; Puts an eaten ghost back on its start, where it waits unseen until it revives.
; in:       actor
; clobbers: r1-r3, flags
home_send:
    ghost_set Ghost.state, GHOST_ENTERING
    ghost_set Ghost.patience, REVIVAL_PASSES
    jmp home_seat

eyes_step:
    charge EYES_STEP_CYCLES
    jmp home_enter

; ---- Drawing ----

.macro on_draw
.endmacro

.macro on_draw_icons
.endmacro

eyes_draw:
    ret
