; Frames, and fitting work into them.
;
; A long job calls `spend` before each piece of itself. After FRAME_WORK cycles that reads the clock,
; and starts the next frame if it is due, but never waits: so a job has all the CPU's time. A frame
; of play is never split. It only keeps count, with `charge`, and puts off what can be put off.
;
; Each cost is a constant named `..._CYCLES`, beside the code that it is for. If you make that
; code dearer, raise it too, or frames will overrun. `simulator profile` gives the figures.

const UPKEEP_CYCLES = 120           ; frame_next: the clock, a note, and a look at the keys
const SPEND_CYCLES = 14             ; `spend` itself
; A faster game has more passes than its variant's budget is meant for.
const FRAME_WORK = FRAME_BUDGET - UPKEEP_CYCLES + (FRAME_PASSES - min(PASSES, 2)) * PASS_CYCLES
const FRAME_MS = 17

.enum
    PHASE_BOOT
    PHASE_TITLE
    PHASE_NEW_GAME
    PHASE_READY
    PHASE_PLAY
    PHASE_PAUSED
    PHASE_DEATH
    PHASE_LEVEL_CLEAR
    PHASE_INTERLUDE
    PHASE_GAME_OVER
.endenum

.ram
    phase: U32
    scene_frames: U32               ; since the phase began
    scene_length: U32               ; in frames
    work_owed: U32                  ; by the next frame, as for boxes left on the other page
    work_left: U32                  ; cycles until the clock must be read; signed
.endram

; clobbers: flags
.macro scene_enter new_phase, frames = 0
    set phase, new_phase
    clear scene_frames
    .if frames > 0
        set scene_length, frames
    .endif
.endmacro

; Makes room for some cycles of work, a constant or a register. That may start the next frame,
; and then, like frame_next, it MAY NEVER RETURN: so use it only where the next scene can cope with
; the job being half done.
; It is used so often that it does without `call`, which is twice the size.
; clobbers: r13, flags
.macro spend cycles
    mov r13, cycles
    mov flags, .back
    jmp work_spend
.back:
.endmacro

; Counts cycles against this frame. It never waits, so work_left may go below 0.
; clobbers: flags
.macro charge cycles
    decrease work_left, cycles
.endmacro

; clobbers: flags
.macro jump_unless_time_for cycles, target
    load_32 flags, [work_left]
    cmp flags, cycles
    jl target
.endmacro

; in:       r13 = cycles, flags = where to return
; clobbers: r13, flags
work_spend:
    push flags
    add r13, r13, SPEND_CYCLES
    load_32 flags, [work_left]
    sub flags, flags, r13
    store_32 [work_left], flags
    cmp flags, 0
    jl .used_up
    ret
.used_up:
    push r1
    push r2
    push r3
    push r4
    call work_renew
    pop r4
    pop r3
    pop r2
    pop r1
    decrease work_left, r13
    ret

; Allows FRAME_WORK more cycles: in this frame if the clock shows that it has not ended.
; clobbers: r1-r4, flags
work_renew:
    load_32 r2, [clock_beat]
clock_glance:
    time_0 r1
    sub r1, r1, r2
    li r2, FRAME_NS
    jump_if_at_least r1, r2, frame_next
    set work_left, FRAME_WORK
    ret

; Waits for the next frame, then sounds a note if one is due and acts on a key. It does not
; return if that key starts another scene: any start in attract mode, or Escape in a game.
; The same holds for every routine that waits.
; clobbers: r1-r4, flags
frame_next:
    call frame_wait
    li r1, FRAME_WORK
    load_32 r2, [work_owed]
    clear work_owed
    sub r1, r1, r2
    store_32 [work_left], r1
    increase scene_frames
    mov r1, FRAME_MS
    call tune_advance
    load_32 r1, [phase]
    jump_unless_equal r1, PHASE_BOOT, controls_poll
    ret

; Waits for the end of the scene.
; clobbers: r1-r5, flags
scene_finish:
    load_32 r5, [scene_length]
    ; falls through

; Waits until the scene is a number of frames old.
; in:       r5 = that number
; clobbers: r1-r4, flags
scene_wait:
    load_32 r1, [scene_frames]
    jump_if_at_least r1, r5, .done
    call frame_next
    jmp scene_wait
.done:
    ret

; clobbers: r1-r5, flags
.macro wait_until frame
    mov r5, frame
    call scene_wait
.endmacro

; Jumps while the scene is less than a number of frames old.
; clobbers: flags
.macro jump_if_before frame, target
    load_32 flags, [scene_frames]
    jump_if_below flags, frame, target
.endmacro
