; Frames, and spreading long jobs over them.
;
; Every frame may use FRAME_WORK cycles. A long job calls `spend` before each piece of
; itself, and that waits for the next frame when this one is used up. A frame of play
; cannot wait, so it only keeps count, with `charge`, and puts off what can be put off.

const FRAME_WORK = FRAME_BUDGET - 250   ; the rest is for keys, sound and the clock
; The first second is free. The self-test takes up to 200,000 cycles of it, but compiling the
; sprites declares about that much more than it uses. Where a player's own fields make the
; self-test longer, what is left of the second is all there is.
.if HAS_SELFTEST
    const BOOT_WORK = ST_CYCLES > 200_000 ? 950_000 - ST_CYCLES : MINIMAL ? 750_000 : 920_000
.else
    const BOOT_WORK = 750_000
.endif
const SPEND_CYCLES = 16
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
    work_left: U32                  ; cycles in this frame; signed
.endram

; clobbers: flags
.macro scene_enter new_phase, frames = 0
    set phase, new_phase
    clear scene_frames
    .if frames > 0
        set scene_length, frames
    .endif
.endmacro

; Makes sure that this frame has time for some cycles, a constant or a register. It is used
; so often that it does without `call`, which is twice the size.
; clobbers: r13, flags
.macro spend cycles
    mov r13, cycles
    mov flags, .back
    jmp work_spend
.back:
.endmacro

; Counts cycles against this frame.
; clobbers: flags
.macro charge cycles
    decrease work_left, cycles
.endmacro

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
    call frame_next
    pop r4
    pop r3
    pop r2
    pop r1
    decrease work_left, r13
    ret

; Waits for the next frame, then sounds a note if one is due and acts on a key.
; clobbers: r1-r4, flags
frame_next:
    call frame_wait
    set work_left, FRAME_WORK
    load_32 r1, [work_owed]
    clear work_owed
    charge r1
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

.macro wait_until frame
    mov r5, frame
    call scene_wait
.endmacro

.macro jump_if_before frame, target
    load_32 flags, [scene_frames]
    jump_if_below flags, frame, target
.endmacro
