; Sounds. There is one voice: a tune has it while it lasts, and the drone otherwise.
; Each set of rules has its own melodies.

const DRONE_SHIFT = 2               ; the drone changes pitch every 2^2 frames
const DRONE_MS = 70
const DRONE_STEPS = 8
const DRONE_CYCLES = 65
const SIREN_RISE_HERTZ = 60

; Starts a tune, except in attract mode.
; in:       r1 = the tune
; clobbers: r1-r3, flags
sound_play:
    jump_unless attracting, tune_start
    ret

; Sounds a dot, unless a tune is playing: falling for one dot, rising for the next.
; clobbers: r1-r3, flags
sound_munch:
    load_32 r1, [tune_next]
    jump_unless_equal r1, 0, .busy
    mov r1, tune_munch_down
    jump_if player + Player.dots_left, sound_play   ; bit 0: an odd count
    mov r1, tune_munch_up
    jmp sound_play
.busy:
    ret

; Keeps up the sound of play: of eyes going home, of fright, or else the siren.
; clobbers: r1-r3, flags
.macro sound_drone
    const .hertz = r1
    const .step = r2
    load_32 .step, [scene_frames]
    jump_if_any .step, (1 << DRONE_SHIFT) - 1, .silent
    load_32 r1, [tune_next]
    load_32 r3, [attracting]
    or r1, r1, r3
    load_32 r3, [eaten_pause]
    or r1, r1, r3
    jump_unless_equal r1, 0, .silent
    charge DRONE_CYCLES
    lsr .step, .step, DRONE_SHIFT
    and .step, .step, DRONE_STEPS - 1
    mov r3, drone_eyes
    .repeat GHOSTS, number
        load_32 r1, [ghosts + number * Ghost.size + Ghost.state]
        jump_if_equal r1, GHOST_EYES, .look_up
    .endrepeat
    load_32 r1, [fright_passes]
    jump_if_equal r1, 0, .siren
    mov r3, drone_fright
.look_up:
    lookup_16 .hertz, r3, .step
    jmp .sound
.siren:
    lookup_16 .hertz, drone_siren, .step
    load_32 r2, [player + Player.dots_left]
    mov r3, siren_rises
.higher:
    load_16 flags, [r3]
    jump_if_at_least r2, flags, .sound
    add .hertz, .hertz, SIREN_RISE_HERTZ
    add r3, r3, 2
    jmp .higher
.sound:
    lsl r1, .hertz, 16
    or r1, r1, DRONE_MS
    .if has_instruction("out", "the tones")
        out r1
    .endif
.silent:
.endmacro

const NOTE_C4 = 262
const NOTE_D4 = 294
const NOTE_E4 = 330
const NOTE_G4 = 392
const NOTE_A4 = 440
const NOTE_B4 = 494
const NOTE_C5 = 523
const NOTE_C_SHARP5 = 554
const NOTE_D5 = 587
const NOTE_E5 = 659
const NOTE_F5 = 698
const NOTE_F_SHARP5 = 740
const NOTE_G5 = 784
const NOTE_A5 = 880
const NOTE_B5 = 988
const NOTE_C6 = 1047
const NOTE_D6 = 1175
const NOTE_E6 = 1319
const BEAT_MS = 8 * FRAME_MS

; A note of a melody, with a breath after it.
.macro beat hertz, beats = 1
    note hertz, beats * BEAT_MS - 30, beats * BEAT_MS
.endmacro

.macro bar first, second, third, fourth
    beat first
    beat second
    beat third
    beat fourth
.endmacro

; A slide from one pitch to another in even steps.
.macro slide from, to, steps, frames_each
    .repeat steps, step
        note from + (to - from) * step / (steps - 1), frames_each * FRAME_MS + 3, frames_each * FRAME_MS
    .endrepeat
.endmacro

.data
drone_siren:
    U16 330, 360, 390, 420, 450, 420, 390, 360
drone_fright:
    U16 160, 210, 260, 310, 160, 210, 260, 310
drone_eyes:
    U16 1500, 1300, 1100, 900, 1500, 1300, 1100, 900

; The siren rises when fewer dots are left than each of these.
.macro siren_rise dots_eaten
    U16 DOTS - dots_eaten * DOTS / ARCADE_DOTS + 1
.endmacro
siren_rises:
    siren_rise 116
    siren_rise 180
    siren_rise 212
    siren_rise 228
    U16 0

tune_munch_down:
    slide 520, 240, 3, 2
    tune_end
tune_munch_up:
    slide 240, 520, 3, 2
    tune_end
tune_ghost_eaten:
    slide 200, 1500, 10, 3
    tune_end
tune_death:
    slide 900, 640, 4, 4
    slide 760, 500, 4, 4
    slide 620, 360, 4, 4
    slide 480, 220, 4, 4
    note 110, 90, 140
    note 82, 200, 200
    tune_end
.code
