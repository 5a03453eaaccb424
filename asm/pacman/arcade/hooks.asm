; The arcade's rules, as hooks: the names that the rest of the game uses where two sets of
; rules differ. snackman/hooks.asm has the same names. Most are macros, so a hook with
; nothing in it costs nothing.
;
; The other files of this folder supply these:
;
;   Level, levels, LAST_LEVEL           levels.asm
;   ghost_decide                        minds.asm
;   home_place_ghost, home_send         home_house.asm or home_starts.asm
;   high_score_load, high_score_save    high_score.asm
;   TITLE_HEADING, title_table          title.asm
;   tune_new_game, tune_level_clear     tunes.asm

const HAS_HOUSE = count(map, TILE_DOOR) > 0
const WALL_COLOUR = 0b001_001_11
const ENERGIZER_POINTS = 0x50
const EXTRA_LIFE_SCORE = 0x10000

; The value shown for an energizer's first ghost, and how many sprites on the next one's is.
const SPRITE_FIRST_VALUE = SPRITE_GHOST_VALUE
const VALUE_STEP = 1

; What on_pass, on_step and on_frame take when nothing happens.
const HOOK_PASS_CYCLES = 7
const HOOK_FRAME_CYCLES = 50
const EYES_STEP_CYCLES = GHOST_STEP_CYCLES + 25

; ---- A game's sequence ----

; clobbers: flags
.macro on_new_game
    clear fruit_clock
.endmacro

; A life or a level is about to start. `level` is loaded, and the ghosts are yet to be placed.
; clobbers: r1, flags
.macro on_new_round
    clear random_state              ; so the ghosts have patterns
    modes_reset
    release_reset
    clear fruit_ticks
    clear fruit_value_frames
    clear fruit_sprite
.endmacro

; He has been caught, and the ghosts are about to vanish.
; clobbers: r1-r10, flags
.macro on_death
    set player + Player.counting_globally, 1
    call fruit_remove
.endmacro

; The last dot is eaten.
; clobbers: r1-r10, flags
.macro on_level_clear
    call fruit_remove
.endmacro

; The walls have flashed, and the next level is prepared. It must be so afterwards too.
; clobbers: r1-r13, flags
.macro on_between_levels
    .if !MINIMAL
        call interlude
    .endif
.endmacro

; ---- Play ----

; Everyone has had a chance to move.
; clobbers: r1, r2, actor, flags
.macro on_pass
    .if GHOSTS > 0
        release_by_dots
        elroy_test
    .endif
.endmacro

; A frame's passes are over.
; clobbers: r1-r10, actor, flags
.macro on_frame
    release_when_idle
    fruit_advance
    load_32 r1, [eaten_pause]
    jump_unless_equal r1, 0, .done
    .if GHOSTS > 0
        house_move_all
    .endif
    fruit_test
    load_32 r1, [fright_passes]
    jump_unless_equal r1, 0, .done
    modes_advance
.done:
.endmacro

; Pac-Man has had a step, even if a wall stopped it.
; clobbers: r1-r10, flags
.macro on_step
    load_32 r1, [pacman + Actor.position]
    load_32 r2, [fruit_point]
    jump_unless_equal r1, r2, .no_fruit
    call fruit_eat
.no_fruit:
.endmacro

; He has eaten a dot or an energizer.
; clobbers: r1-r4, flags
.macro on_food_eaten
    call house_count_dot
.endmacro

; clobbers: r1-r3, flags
.macro on_energizer
    ghosts_reverse
.endmacro

; in:       actor = the ghost; ghosts_eaten does not count it yet
; out:      r1 = its points
; clobbers: flags
.macro on_ghost_eaten
    ghost_set Ghost.patience, EYES_PATIENCE
    load_32 r1, [ghosts_eaten]
    lookup_16 r1, ghost_points, r1
.endmacro

; in:       r2 = the player's new score
; clobbers: r1-r4, flags
.macro on_score
    jump_if player + Player.extra_life_given, .done
    li r4, EXTRA_LIFE_SCORE
    jump_if_below r2, r4, .done
    set player + Player.extra_life_given, 1
    increase player + Player.lives
    mov r1, tune_extra_life
    call tune_start
.done:
.endmacro

; An eaten ghost's part of a pass: its eyes move a pixel towards home, or on inside it.
; in:       actor, r1 = its state
; clobbers: r1-r4, r6, r7, flags
eyes_step:
    charge EYES_STEP_CYCLES
    jump_if_equal r1, GHOST_ENTERING, home_enter
    load_field r1, actor, Ghost.position
    load_32 r2, [door_point]
    jump_unless_equal r1, r2, ghost_step
    ghost_set Ghost.state, GHOST_ENTERING
    ghost_set Ghost.patience, REVIVAL_PASSES
    jmp home_enter

; ---- Drawing ----

; The back page is clean, and the actors are about to be drawn on it.
; clobbers: r1-r11, flags
.macro on_draw
    fruit_draw
.endmacro

; The row of icons below the maze has been cleared.
; clobbers: r1-r11, r13, flags
.macro on_draw_icons
    call hud_draw_fruits
.endmacro

; Draws an eaten ghost that is on its way back.
; in:       actor
; clobbers: r1-r11, flags
eyes_draw:
    load_field r1, actor, Ghost.way
    add r1, r1, SPRITE_EYES
    jmp actor_draw

.data
ghost_points:
    U16 0x200, 0x400, 0x800, 0x1600
.code
