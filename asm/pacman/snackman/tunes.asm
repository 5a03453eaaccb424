; SnackMan's melodies, which are our own: a jig in D, three beats to a step.

; A long note and a short one, or three even ones.
.macro skip long, short
    beat long, 2
    beat short
.endmacro

.macro triplet first, second, third
    beat first
    beat second
    beat third
.endmacro

.data
tune_new_game:
    skip NOTE_D4, NOTE_A4
    triplet NOTE_D5, NOTE_C_SHARP5, NOTE_D5
    skip NOTE_F_SHARP5, NOTE_D5
    triplet NOTE_B4, NOTE_D5, NOTE_G5
    skip NOTE_E4, NOTE_B4
    triplet NOTE_E5, NOTE_G5, NOTE_B5
    triplet NOTE_G5, NOTE_E5, NOTE_C_SHARP5
    triplet NOTE_A4, NOTE_A5, NOTE_C_SHARP5
    skip NOTE_D5, NOTE_A4
    beat NOTE_D4, 3
    tune_end
tune_level_clear:
    triplet NOTE_A5, NOTE_F_SHARP5, NOTE_D5
    triplet NOTE_B5, NOTE_G5, NOTE_E5
    skip NOTE_A5, NOTE_A4
    beat NOTE_D6, 3
    tune_end
.code
