; The title: who is who, what things are worth, and a chase.

const HERO = 0                      ; the ghosts are puppets 1 to 4
const CHASE_Y = MINIMAL ? 88 : 146
const CHASE_ENERGIZER_X = -94
const CHASE_SPACING = 18

.macro title_line y, colour, text
    centred_caption y * SCREEN_HEIGHT / CARTOON_HEIGHT - GLYPH_HEIGHT / 2, colour, text
.endmacro

; A ghost glides in from the right and stays, and is then introduced.
.macro roll_call sheet, y, colour, character, nickname, last_hold = 30
    cue_place 1, OFF_STAGE, y
    cue_ghost 1, sheet, LEFT, 64
    cue_hold 53
    cue_ghost 1, sheet, RIGHT
    cue_stamp 1
    cue_hide 1
    cue_hold 7
    cue_say -60, y, colour, character
    cue_hold 30
    cue_say 28, y, colour, nickname
    cue_hold last_hold
.endmacro

; A line of SnackMan's table of points.
.macro price y, text
    cue_say -60, y, WHITE, text
    cue_hold 45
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
        cue_act 1 + number, SNACKMAN ? SPRITE_500 : SPRITE_GHOST_VALUE + number, STILL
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
        title_line 122, YELLOW, "PRESS ENTER"
        title_line 152, GREY, HAS_SELFTEST ? "2:TWO T:TEST CPU" : "2: TWO PLAYERS"
    .else
        .if SNACKMAN
            title_line 52, WHITE, "ON THE MENU"
        .else
            title_line 52, WHITE, "    CHARACTER  NICKNAME"
        .endif
        title_line 161, YELLOW, "PRESS ENTER OR AN ARROW"
        title_line 170, GREY, "2: TWO PLAYERS  T: TEST CPU"
    .endif
    captions_end

title_cues:
    .if SNACKMAN
        cue_food FOOD_DOT, -82, 68
        price 68, "CHEESE        10"
        cue_food FOOD_ENERGIZER, -82, 86
        price 86, "VITAMIN PILL 100"
        cue_place 1, -82, 104
        cue_act 1, SPRITE_FRIGHTENED, STILL
        cue_stamp 1
        price 104, "GHOST        500"
        cue_place 1, -82, 122
        cue_pacman 1, RIGHT
        cue_stamp 1
        cue_hide 1
        price 122, "ALL EATEN   1000"
    .elif !MINIMAL
        roll_call SPRITE_BLINKY, 66, RED, "-HUNTER", "\"BLINKY\""
        roll_call SPRITE_PINKY, 82, ROSE, "-AMBUSHER", "\"PINKY\""
        roll_call SPRITE_INKY, 98, CYAN, "-FLANKER", "\"INKY\""
        roll_call SPRITE_CLYDE, 114, AMBER, "-DREAMER", "\"CLYDE\"", 60
        cue_food FOOD_DOT, -82, 131
        cue_say -68, 131, WHITE, "10 PTS"
        cue_food FOOD_ENERGIZER, 14, 131
        cue_say 30, 131, WHITE, "50 PTS"
        cue_hold 60
    .endif
    .if !MINIMAL
        cue_say_centred 179, ROSE, "RUNNING ON YOUR SYMPHONY"
        cue_hold 24
    .endif
    chase
    .if MINIMAL
        cue_say_centred 180, RED, "KEY RECORDING ON?", cartoon_hint
    .else
        cue_say_centred 188, RED, "NO KEYS? TURN ON KEY RECORDING", cartoon_hint
    .endif
    cue_hold 180
    cue_end
.code
