; Pac-Man is caught.

const DEATH_FRAMES = 220
const DEATH_FROZEN_FRAMES = 60
const DEATH_FIRST_POSE_END = 90

.ram
    death_pose: U32
.endram

; Plays the death, as far as the empty maze at its end. The caller finishes the scene.
; clobbers: r1-r13, flags
death:
    scene_enter PHASE_DEATH, DEATH_FRAMES
    mov r1, DEATH_FROZEN_FRAMES
    call actors_freeze
    on_death
    clear death_pose
.frame:
    call page_clean
    load_32 r1, [death_pose]
    add r1, r1, SPRITE_DEATH
    call pacman_draw_as
    call page_show
    load_32 r1, [death_pose]
    lookup_8 r1, death_pose_ends, r1
    jump_if_before r1, .frame
    increase death_pose
    jump_if_equal r1, DEATH_FIRST_POSE_END, .wail
    load_32 r1, [death_pose]
    jump_if_below r1, DEATH_POSES, .frame
    call page_clean
    jmp page_show
.wail:
    mov r1, tune_death
    call sound_play
    jmp .frame

; Shows everyone where they are, while the HUD catches up.
; in:       r1 = until which frame of the scene
; clobbers: r1-r12, flags
actors_freeze:
    push r1
    call actors_show
    pop r1
    jump_if_before r1, actors_freeze
    ret

.data
; After the first pose come nine of seven and a half frames, and one of fifteen.
death_pose_ends:
    .repeat DEATH_POSES - 1, pose
        U8 DEATH_FIRST_POSE_END + (15 * pose + 1) / 2
    .endrepeat
    U8 DEATH_FIRST_POSE_END + (15 * DEATH_POSES + 1) / 2
.code
