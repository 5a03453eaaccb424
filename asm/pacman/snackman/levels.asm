; SnackMan's levels: the arcade's speeds, and pills that last a second less each time.

.record Level
    fright_passes: U32
    speeds: U32
.endrecord
const LAST_LEVEL = 21               ; the later ones are the same

; A pill makes him faster, and no ghost ever rages.
.macro snack_speeds snackman, ghost, frightened, slow
    speeds_row snackman, min(snackman + 10, 105), ghost, ghost, ghost, frightened, slow
.endmacro

.data
;                        SnackMan  ghost  frightened  slow
speeds_1:  snack_speeds  80,       75,    50,         40
speeds_2:  snack_speeds  90,       85,    55,         45
speeds_5:  snack_speeds  100,      95,    60,         50
speeds_21: snack_speeds  90,       95,    60,         50

levels:
    .repeat LAST_LEVEL, index
        const .number = index + 1
        const .speeds = .number < 2 ? speeds_1 : .number < 5 ? speeds_2 : .number < 21 ? speeds_5 : speeds_21
        U32 max(7 - .number, 2) * SECOND_PASSES, .speeds
    .endrepeat
.code
