; Three short cartoons between levels.

.if !MINIMAL
const ACT_Y = 104
const ACT_TITLE_Y = 60
const PROP = 4                      ; a puppet

; Plays the cartoon that follows the level just cleared, if there is one, and then prepares
; the maze again.
; clobbers: r1-r13, flags
interlude:
    const .entry = r2
    load_32 r1, [player + Player.level]
    sub r1, r1, 1
    mov .entry, interludes
.next:
    load_16 r3, [.entry]
    jump_if_equal r3, r1, .play
    add .entry, .entry, Interlude.size
    jump_if_below .entry, interludes_end, .next
    ret
.play:
    push .entry
    scene_enter PHASE_INTERLUDE
    mov r1, tune_interlude
    call tune_start
    call stage_clear
    pop r1
    add r1, r1, Interlude.cues
    load_16 r1, [r1]
    call cartoon_play
    jmp maze_prepare

.record Interlude
    after_level: U16
    cues: U16
.endrecord

; Blinky creeps up, and looks at the sky whenever Pac-Man turns round.
.macro statues_round creep
    cue_pacman HERO, RIGHT, 12
    cue_ghost 1, SPRITE_BLINKY, RIGHT, creep
    cue_hold 64
    cue_pacman HERO, LEFT
    cue_act 1, SPRITE_BLINKY + UP * SKIRT_POSES, STILL
    cue_hold 40
.endmacro

.data
interludes:
    U16 2, statues
    U16 5, pincer
    U16 9, picnic
    U16 13, picnic
    U16 17, picnic
interludes_end:

tune_interlude:
    .repeat 2
        bar NOTE_C4, NOTE_E5, NOTE_G4, NOTE_E5
        bar NOTE_F5, NOTE_E5, NOTE_D5, NOTE_C5
        beat NOTE_D5, 2
        beat NOTE_G4, 2
        bar NOTE_A4, NOTE_B4, NOTE_D5, NOTE_F5
        beat NOTE_E5, 2
        beat NOTE_D5, 2
        beat NOTE_C5, 4
    .endrepeat
    tune_end

statues:
    cue_say_centred ACT_TITLE_Y, CREAM, "STATUES"
    cue_food FOOD_ENERGIZER, 84, ACT_Y
    cue_place HERO, -OFF_STAGE, ACT_Y
    cue_pacman HERO, RIGHT, 16
    cue_hold 77
    cue_place 1, -OFF_STAGE, ACT_Y
    statues_round 16
    statues_round 17
    cue_pacman HERO, RIGHT, 12
    cue_ghost 1, SPRITE_BLINKY, RIGHT, 16
    cue_hold 60
    cue_food FOOD_NONE, 84, ACT_Y
    cue_pacman HERO, LEFT
    cue_act 1, SPRITE_FRIGHTENED, STILL
    cue_hold 45
    cue_act 1, SPRITE_FRIGHTENED, WAVING, -40
    cue_pacman HERO, LEFT, 36
    cue_hold 100
    cue_end

; Pinky and Inky charge from both sides, and meet only each other.
pincer:
    cue_say_centred ACT_TITLE_Y, CREAM, "THE PINCER"
    cue_place HERO, -OFF_STAGE, ACT_Y
    cue_pacman HERO, RIGHT, 26
    cue_hold 90
    cue_place 1, -OFF_STAGE, ACT_Y
    cue_place 2, OFF_STAGE, ACT_Y
    cue_ghost 1, SPRITE_PINKY, RIGHT, 22
    cue_ghost 2, SPRITE_INKY, LEFT, 22
    cue_pacman HERO, RIGHT
    cue_hold 28
    cue_pacman HERO, LEFT
    cue_hold 24
    cue_pacman HERO, RIGHT
    cue_hold 22
    cue_pacman HERO, UP, 24
    cue_hold 16
    cue_pacman HERO, DOWN
    cue_act 1, SPRITE_FRIGHTENED + SKIRT_POSES, WAVING, -10
    cue_act 2, SPRITE_FRIGHTENED + SKIRT_POSES, WAVING, 10
    cue_place PROP, 0, ACT_Y
    cue_act PROP, SPRITE_DEATH + DEATH_POSES - 1, STILL
    cue_hold 20
    cue_hide PROP
    cue_act 1, SPRITE_EYES + RIGHT, STILL
    cue_act 2, SPRITE_EYES + LEFT, STILL
    cue_hold 50
    cue_pacman HERO, DOWN, 12
    cue_hold 32
    cue_pacman HERO, LEFT
    cue_hold 20
    cue_act 1, SPRITE_EYES + LEFT, STILL, -48
    cue_hold 15
    cue_pacman HERO, RIGHT
    cue_hold 20
    cue_act 2, SPRITE_EYES + RIGHT, STILL, 48
    cue_pacman HERO, RIGHT, 24
    cue_hold 90
    cue_end

; Clyde drops out of a chase for a strawberry, and Pac-Man comes back to share it.
picnic:
    cue_say_centred ACT_TITLE_Y, CREAM, "CLYDE'S PICNIC"
    cue_hold 14
    cue_place PROP, 0, ACT_Y
    cue_act PROP, SPRITE_FRUIT + STRAWBERRY, STILL
    cue_place HERO, OFF_STAGE, ACT_Y - 16
    cue_place 1, OFF_STAGE + 30, ACT_Y - 16
    cue_place 2, OFF_STAGE + 48, ACT_Y - 16
    cue_place 3, OFF_STAGE + 66, ACT_Y - 16
    cue_pacman HERO, LEFT, 32
    cue_ghost 1, SPRITE_BLINKY, LEFT, 32
    cue_ghost 2, SPRITE_PINKY, LEFT, 32
    cue_ghost 3, SPRITE_CLYDE, LEFT, 32
    cue_hold 89
    cue_ghost 3, SPRITE_CLYDE, DOWN
    cue_hold 36
    cue_ghost 3, SPRITE_CLYDE, DOWN, 8
    cue_hold 32
    cue_ghost 3, SPRITE_CLYDE, LEFT
    cue_hold 20
    cue_place 1, -OFF_STAGE, ACT_Y - 16
    cue_place 2, -OFF_STAGE - 18, ACT_Y - 16
    cue_place HERO, -OFF_STAGE - 48, ACT_Y - 16
    cue_act 1, SPRITE_FRIGHTENED, WAVING, 32
    cue_act 2, SPRITE_FRIGHTENED, WAVING, 32
    cue_pacman HERO, RIGHT, 32
    cue_hold 80
    cue_pacman HERO, DOWN
    cue_hold 30
    cue_pacman HERO, DOWN, 8
    cue_hold 32
    cue_pacman HERO, RIGHT
    cue_hold 40
    cue_pacman HERO, RIGHT, 20
    cue_act PROP, SPRITE_FRUIT + STRAWBERRY, STILL, 20
    cue_act 3, SPRITE_CLYDE + LEFT * SKIRT_POSES, WAVING, 20
    cue_hold 120
    cue_end
.code
.endif
