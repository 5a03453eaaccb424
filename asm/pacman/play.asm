; One frame of play, in the arcade's order. The steps that run on every frame are macros,
; to save a call each; each is in the file of its subject.

; An ordinary frame of the rules. Plans, meals and crossings into a new cell charge for themselves.
const PASS_CYCLES = 55 + HOOK_PASS_CYCLES + GHOSTS * (15 + GHOST_STEP_CYCLES * min(PASS_SPEED, 150) / 150)
const RULES_CYCLES = 25 + HOOK_FRAME_CYCLES + FRAME_PASSES * PASS_CYCLES
const RESET_CYCLES = 250 + 100 * GHOSTS + sizeof(ghosts)

; A ghost must plan before it has gone from a tile's centre to its edge.
const PLANS_IN_EACH_PASS = FRAME_PASSES > CENTRE_X

.ram
    passes_left: U32
.endram

; Sets everything up for a new life or level.
; clobbers: r1-r5, actor, r13, flags
play_reset:
    spend RESET_CYCLES
    call level_load
    call pacman_reset
    clear fright_passes
    clear eaten_pause
    on_new_round
    jmp ghosts_reset

; Plays a frame. It never waits.
; clobbers: r1-r12, flags
play_rules:
    charge RULES_CYCLES
    set passes_left, FRAME_PASSES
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
    on_pass
.passed:
    .if PLANS_IN_EACH_PASS
        ghosts_plan
    .endif
    decrease passes_left
    jump_unless_equal flags, 0, .pass
    jmp play_timers
.hit:
    call collide
    jump_unless pacman_caught, .passed
    ret

; The rest of a frame, after its passes.
; clobbers: r1-r10, actor, flags
play_timers:
    on_frame
    .if !PLANS_IN_EACH_PASS
        ghosts_plan
    .endif
    load_32 r1, [eaten_pause]
    jump_unless_equal r1, 0, eaten_pause_count_down
    load_32 r1, [fright_passes]
    jump_if_equal r1, 0, .done
    fright_flash
.done:
    ret

; This is the last source, so this is the end of the last variable.
.ram far
    memory_end:
.endram
.assert !SELFTEST || memory_end <= SELFTEST_MEMORY, "the game needs {memory_end} bytes of memory, so SELFTEST_MEMORY must be at least that"
