; The arcade's levels.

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

const HOUSE_DOTS = min(DOTS, ARCADE_DOTS)

.macro level_row number, fruit, fright_seconds, elroy, speeds, schedule, inky, clyde, idle
    U32 fruit, fright_seconds * SECOND_PASSES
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
