; The title: who is who, what things are worth, and a chase.

const HERO = 0                      ; the ghosts are puppets 1 to 4
const CHASE_Y = MINIMAL ? 88 : 146
const CHASE_ENERGIZER_X = -94
const CHASE_SPACING = 18

.macro title_line y, colour, text
    centred_caption y * SCREEN_HEIGHT / CARTOON_HEIGHT - GLYPH_HEIGHT / 2, colour, text
.endmacro

; The ghosts who are left run to the right, blue.
.macro chase_flee first, speed
    .repeat GHOSTS - first, index
        cue_act 1 + first + index, SPRITE_FRIGHTENED, WAVING, speed
    .endrepeat
.endmacro

; The ghosts chase Pac-Man to an energizer; he turns and eats them all.
.macro chase
    cue_food FOOD_ENERGIZER, CHASE_ENERGIZER_X, CHASE_Y
    cue_place HERO, OFF_STAGE, CHASE_Y
    cue_pacman HERO, LEFT, 16
    .repeat GHOSTS, number
        cue_place 1 + number, OFF_STAGE + 34 + number * CHASE_SPACING, CHASE_Y
        cue_ghost 1 + number, SPRITE_BLINKY + number * GHOST_SPRITES, LEFT, 17
    .endrepeat
    cue_hold OFF_STAGE - CHASE_ENERGIZER_X
    cue_food FOOD_NONE, CHASE_ENERGIZER_X, CHASE_Y
    .repeat GHOSTS, number
        cue_pacman HERO, RIGHT, 22
        chase_flee number, 12
        cue_hold number == 0 ? 26 : CHASE_SPACING * 16 / (22 - 12)
        cue_hide HERO
        cue_act 1 + number, SPRITE_FIRST_VALUE + number * VALUE_STEP, STILL
        chase_flee number + 1, 0
        cue_hold 40
        cue_hide 1 + number
    .endrepeat
    cue_pacman HERO, RIGHT, 22
    cue_hold 60
.endmacro

.data
title_captions:
    .if MINIMAL
        title_line 116, YELLOW, "PRESS ENTER"
        title_line 140, GREY, "2: TWO PLAYERS"
        .if SELFTEST
            title_line 160, GREY, "T: TEST CPU"
        .endif
    .else
        title_line 52, WHITE, TITLE_HEADING
        title_line 161, YELLOW, "PRESS ENTER OR AN ARROW"
        title_line 170, GREY, SELFTEST ? "2: TWO PLAYERS  T: TEST CPU" : "2: TWO PLAYERS"
    .endif
    captions_end

title_cues:
    .if !MINIMAL
        title_table                 ; a hook
        cue_say_centred 179, ROSE, "RUNNING ON YOUR SYMPHONY"
        cue_hold 24
    .endif
    chase
    .if MINIMAL
        cue_say_centred 180, RED, "KEY RECORDING ON?", CUE_HINT
    .else
        cue_say_centred 188, RED, "NO KEYS? TURN ON KEY RECORDING", CUE_HINT
    .endif
    cue_hold 180
    cue_end
.code
