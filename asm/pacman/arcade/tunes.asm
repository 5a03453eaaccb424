; The melodies of the arcade's rules. They are our own.

.data
tune_level_clear:
    bar NOTE_G4, NOTE_C5, NOTE_E5, NOTE_G5
    bar NOTE_A4, NOTE_D5, NOTE_F5, NOTE_A5
    beat NOTE_C6, 3
    tune_end
tune_new_game:
    bar NOTE_G4, NOTE_C5, NOTE_D5, NOTE_E5
    beat NOTE_G5, 2
    beat NOTE_E5, 2
    bar NOTE_A4, NOTE_D5, NOTE_E5, NOTE_F5
    beat NOTE_A5, 2
    beat NOTE_F5, 2
    bar NOTE_G5, NOTE_F5, NOTE_D5, NOTE_B4
    bar NOTE_G4, NOTE_B4, NOTE_D5, NOTE_B5
    beat NOTE_C6, 2
    beat NOTE_G5
    beat NOTE_C6, 3
    tune_end
tune_fruit:
    slide 900, 400, 4, 2
    slide 600, 1200, 4, 2
    tune_end
tune_extra_life:
    .repeat 3
        note NOTE_C6, 60, 5 * FRAME_MS
        note NOTE_E6, 110, 9 * FRAME_MS
    .endrepeat
    tune_end
.code
