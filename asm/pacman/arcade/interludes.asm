; Three short cartoons between levels, on the screen of close_up.asm.
;
; An actor is 30 units wide there, and its black hides what is behind it. A frame has time for
; four. The narrowest screen shows x from -112 to 112.

.if !MINIMAL
const ACT_Y = 104
const PROP = 4                      ; a puppet

; Plays the cartoon that follows the level just cleared, if there is one. The background is kept,
; and is on the back page again afterwards.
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
    add r8, .entry, Interlude.cues
    load_16 r8, [r8]
    scene_enter PHASE_INTERLUDE
    call close_up_begin
    mov r1, tune_interlude
    call tune_start
    mov r1, r8
    mov r2, close_up_draw
    call cartoon_play
    call pages_prepare
    jmp stage_copy

.record Interlude
    after_level: U16
    cues: U16                       ; after a heading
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

; The third time, Blinky is seen to move.
statues:
    close_heading "STATUES"
    cue_place HERO, -WINGS, ACT_Y
    cue_pacman HERO, RIGHT, 32
    cue_hold 40
    cue_place 1, -WINGS - 16, ACT_Y
    cue_ghost 1, SPRITE_BLINKY, RIGHT, 32
    cue_hold 28
    statues_round 20
    statues_round 16
    cue_pacman HERO, RIGHT, 12
    cue_ghost 1, SPRITE_BLINKY, RIGHT, 14
    cue_hold 48
    cue_pacman HERO, LEFT
    cue_hold 12
    cue_act 1, SPRITE_FRIGHTENED, STILL
    cue_hold 45
    cue_act 1, SPRITE_FRIGHTENED, WAVING, -48
    cue_pacman HERO, LEFT, 48
    cue_hold 96
    cue_end

; Pinky and Inky charge from both sides, and meet only each other.
pincer:
    close_heading "THE PINCER"
    cue_place HERO, -WINGS, ACT_Y
    cue_pacman HERO, RIGHT, 32
    cue_hold 96
    cue_place 1, -WINGS, ACT_Y
    cue_place 2, WINGS, ACT_Y
    cue_ghost 1, SPRITE_PINKY, RIGHT, 28
    cue_ghost 2, SPRITE_INKY, LEFT, 28
    cue_pacman HERO, RIGHT
    cue_hold 32
    cue_pacman HERO, LEFT
    cue_hold 24
    cue_pacman HERO, RIGHT
    cue_hold 22
    cue_pacman HERO, UP, 48
    cue_hold 12
    cue_pacman HERO, DOWN
    cue_hold 11
    cue_act 1, SPRITE_FRIGHTENED + SKIRT_POSES, WAVING, -24
    cue_act 2, SPRITE_FRIGHTENED + SKIRT_POSES, WAVING, 24
    cue_hold 10
    cue_place PROP, 0, ACT_Y
    cue_act PROP, SPRITE_DEATH + DEATH_POSES - 1, STILL
    cue_hold 18
    cue_hide PROP
    cue_act 1, SPRITE_EYES + RIGHT, STILL
    cue_act 2, SPRITE_EYES + LEFT, STILL
    cue_hold 50
    cue_pacman HERO, DOWN, 18
    cue_hold 32
    cue_pacman HERO, LEFT
    cue_hold 20
    cue_act 1, SPRITE_EYES + LEFT, STILL, -64
    cue_hold 15
    cue_pacman HERO, RIGHT
    cue_hold 20
    cue_act 2, SPRITE_EYES + RIGHT, STILL, 64
    cue_pacman HERO, RIGHT, 36
    cue_hold 90
    cue_end

; Clyde drops out of a chase for a strawberry, and Pac-Man comes back to share it.
picnic:
    close_heading "CLYDE'S PICNIC"
    cue_place PROP, 0, ACT_Y + 16
    cue_act PROP, SPRITE_FRUIT + STRAWBERRY, STILL
    cue_place HERO, WINGS, ACT_Y - 16
    cue_place 1, WINGS + 56, ACT_Y - 16
    cue_place 2, WINGS + 92, ACT_Y - 16
    cue_pacman HERO, LEFT, 48
    cue_ghost 1, SPRITE_BLINKY, LEFT, 48
    cue_ghost 2, SPRITE_CLYDE, LEFT, 48
    cue_hold 84
    cue_ghost 2, SPRITE_CLYDE, DOWN
    cue_hold 36
    cue_ghost 2, SPRITE_CLYDE, DOWN, 16
    cue_hold 32
    cue_ghost 2, SPRITE_CLYDE, LEFT
    cue_hold 20
    cue_place 1, -WINGS, ACT_Y - 16
    cue_place HERO, -WINGS - 56, ACT_Y - 16
    cue_act 1, SPRITE_FRIGHTENED, WAVING, 48
    cue_pacman HERO, RIGHT, 48
    cue_hold 72
    cue_pacman HERO, DOWN
    cue_hold 30
    cue_pacman HERO, DOWN, 16
    cue_hold 32
    cue_pacman HERO, RIGHT
    cue_hold 40
    cue_pacman HERO, RIGHT, 32
    cue_act PROP, SPRITE_FRUIT + STRAWBERRY, STILL, 32
    cue_act 2, SPRITE_CLYDE + LEFT * SKIRT_POSES, WAVING, 32
    cue_hold 116
    cue_end
.code
.endif
