; What changes from level to level.

.record Level
    fruit: U32
    fright_passes: U32
    elroy_dots: U32                 ; dots left at Blinky's first stage; half that at his second
    speeds: U32
    schedule: U32                   ; see modes.asm
    house_limits: U32[3]            ; Pinky, Inky, Clyde
    idle_limit: U32                 ; frames
.endrecord
const LAST_LEVEL = 21               ; the later ones are the same

; A speed is a pattern of 32 bits, one for each pass: 1 for a step.
.record GhostSpeeds
    hunting: U32[3]                 ; by Elroy stage
    frightened: U32
    slow: U32
.endrecord

.record Speeds
    pacman: U32
    pacman_in_fright: U32
    ghost: GhostSpeeds
.endrecord

.ram
    level: Level                    ; the one being played
.endram

; in:       r1 = a level's number, from 1
; out:      r2 = its Level
; clobbers: r1, flags
level_find:
    jump_if_below r1, LAST_LEVEL, .listed
    mov r1, LAST_LEVEL
.listed:
    multiply r2, r1, Level.size
    add r2, r2, levels - Level.size
    ret

; Makes `level` the player's.
; clobbers: r1-r3, flags
level_load:
    load_32 r1, [player + Player.level]
    call level_find
    mov r1, level
    mov r3, Level.size
    jmp words_copy

; A pattern with `steps` ones, spread evenly.
.macro even_pattern steps, bit = 0, pattern = 0
    .if bit == 32
        U32 pattern
    .else
        const .longer = pattern << 1 | (bit + 1) * steps / 32 - bit * steps / 32
        even_pattern steps, bit + 1, .longer
    .endif
.endmacro

; The pattern for a percentage of the arcade's full speed, which is 20 steps in 32 passes.
.macro speed percent
    .if SPEED_SCALE != 100
        even_pattern percent / 5 * SPEED_SCALE / 100
    .elif percent <= 60
        U32 percent == 40 ? 0x22222222 : percent == 45 ? 0x24489122 : percent == 50 ? 0x24922492 : percent == 55 ? 0x24924925 : 0x25252525
    .elif percent <= 90
        U32 percent == 75 ? 0x2AAA5555 : percent == 80 ? 0x55555555 : percent == 85 ? 0x6AAAD555 : 0x6AD56AD5
    .else
        U32 percent == 95 ? 0x5AD6B5AD : percent == 100 ? 0x6D6D6D6D : 0x6DB6DB6D
    .endif
.endmacro

.macro speeds_row pacman, in_fright, ghost, elroy_1, elroy_2, frightened, slow
    speed pacman
    speed SNACKMAN ? min(pacman + 10, 105) : in_fright
    speed ghost
    speed elroy_1
    speed elroy_2
    speed frightened
    speed slow
.endmacro

const HOUSE_DOTS = min(DOTS, ARCADE_DOTS)

.macro level_row number, fruit, fright_seconds, elroy, speeds, schedule, inky, clyde, idle
    U32 fruit
    U32 (SNACKMAN ? max(7 - number, 2) : fright_seconds) * FRAMES_PER_SECOND * PASSES
    U32 elroy * DOTS / ARCADE_DOTS, speeds, schedule
    U32 0, inky * HOUSE_DOTS / ARCADE_DOTS, clyde * HOUSE_DOTS / ARCADE_DOTS, idle
.endmacro

.data
;                      Pac-Man  fright  ghost  Elroy 1  Elroy 2  frightened  slow
speeds_1:  speeds_row  80,      90,     75,    80,      85,      50,         40
speeds_2:  speeds_row  90,      95,     85,    90,      95,      55,         45
speeds_5:  speeds_row  100,     100,    95,    100,     105,     60,         50
speeds_21: speeds_row  90,      90,     95,    100,     105,     60,         50

levels:
    ;         level  fruit    fright Elroy speeds     schedule    Inky Clyde idle
    level_row 1,  CHERRIES,   6,     20,   speeds_1,  schedule_1, 30,  60,   240
    level_row 2,  STRAWBERRY, 5,     30,   speeds_2,  schedule_2, 0,   50,   240
    level_row 3,  PEACH,      4,     40,   speeds_2,  schedule_2, 0,   0,    240
    level_row 4,  PEACH,      3,     40,   speeds_2,  schedule_2, 0,   0,    240
    level_row 5,  APPLE,      2,     40,   speeds_5,  schedule_5, 0,   0,    180
    level_row 6,  APPLE,      5,     50,   speeds_5,  schedule_5, 0,   0,    180
    level_row 7,  GRAPES,     2,     50,   speeds_5,  schedule_5, 0,   0,    180
    level_row 8,  GRAPES,     2,     50,   speeds_5,  schedule_5, 0,   0,    180
    level_row 9,  FLAGSHIP,   1,     60,   speeds_5,  schedule_5, 0,   0,    180
    level_row 10, FLAGSHIP,   5,     60,   speeds_5,  schedule_5, 0,   0,    180
    level_row 11, BELL,       2,     60,   speeds_5,  schedule_5, 0,   0,    180
    level_row 12, BELL,       1,     80,   speeds_5,  schedule_5, 0,   0,    180
    level_row 13, DOOR_KEY,   1,     80,   speeds_5,  schedule_5, 0,   0,    180
    level_row 14, DOOR_KEY,   3,     80,   speeds_5,  schedule_5, 0,   0,    180
    level_row 15, DOOR_KEY,   1,     100,  speeds_5,  schedule_5, 0,   0,    180
    level_row 16, DOOR_KEY,   1,     100,  speeds_5,  schedule_5, 0,   0,    180
    level_row 17, DOOR_KEY,   0,     100,  speeds_5,  schedule_5, 0,   0,    180
    level_row 18, DOOR_KEY,   1,     100,  speeds_5,  schedule_5, 0,   0,    180
    level_row 19, DOOR_KEY,   0,     120,  speeds_5,  schedule_5, 0,   0,    180
    level_row 20, DOOR_KEY,   0,     120,  speeds_5,  schedule_5, 0,   0,    180
    level_row 21, DOOR_KEY,   0,     120,  speeds_21, schedule_5, 0,   0,    180
levels_end:
.assert levels_end - levels == LAST_LEVEL * Level.size, "a row of `levels` is missing"
.code
