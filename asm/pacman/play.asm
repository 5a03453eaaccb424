; One frame of play, in the arcade's order. The steps that run on every frame are macros,
; to save a call each; each is in the file of its subject.

; An ordinary frame of the rules, without the plans, meals and crossings into a new cell,
; which charge for themselves.
const RULES_CYCLES = 100 + 235 * PASSES

.ram
    passes_left: U32
.endram

; Sets everything up for a new life or level.
; clobbers: r1-r5, actor, r13, flags
play_reset:
    spend 1400
    call level_load
    call pacman_reset
    clear fright_passes
    clear eaten_pause
    .if SNACKMAN                    ; the arcade's ghosts have patterns, but these have none
        load_32 r1, [clock_beat]
        and r1, r1, RANDOM_MASK
        store_32 [random_state], r1
    .else
        clear random_state
        modes_reset
        release_reset
        clear fruit_ticks
        clear fruit_value_frames
    .endif
    jmp ghosts_reset

; Plays a frame.
; clobbers: r1-r12, flags
play_rules:
    charge RULES_CYCLES
    set passes_left, PASSES
.pass:
    eyes_move
    load_32 r1, [eaten_pause]
    jump_unless_equal r1, 0, .passed
    collisions_test .hit
    call pacman_move
    ghosts_move
    load_32 r1, [fright_passes]
    jump_if_equal r1, 0, .no_fright
    call fright_count_down
.no_fright:
    .if !SNACKMAN
        release_by_dots
        elroy_test
    .endif
.passed:
    decrease passes_left
    jump_unless_equal flags, 0, .pass
    jmp play_timers
.hit:
    call collide
    jump_unless pacman_caught, .passed
    ret

; The rest of a frame, after its passes.
; clobbers: r1-r8, actor, flags
play_timers:
    .if !SNACKMAN
        release_when_idle
        call fruit_advance
    .endif
    load_32 r1, [eaten_pause]
    jump_unless_equal r1, 0, .plan
    .if !SNACKMAN
        house_move_all
        fruit_test
    .endif
    load_32 r1, [fright_passes]
    jump_unless_equal r1, 0, .fright
    .if !SNACKMAN
        modes_advance
    .endif
    jmp .plan
.fright:
    fright_flash
.plan:
    ghosts_plan
    load_32 r1, [eaten_pause]
    jump_unless_equal r1, 0, eaten_pause_count_down
    ret

; This is the last source, so this is the end of the last variable.
.ram far
    memory_end:
.endram
.assert memory_end <= SELFTEST_MEMORY, "the game needs {memory_end} bytes, more than the self-test checks"
