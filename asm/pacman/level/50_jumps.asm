; The lines of a jump's target, of the program counter and of the fetch. Code is planted
; where the jumps go, and taken up again.

const LANDING_SIZE = 12
const FIRST_FAR_LINE = 14           ; the lines below it are in use all the time
const FAR_LINES = ADDRESS_LINES - FIRST_FAR_LINE
const ALL_FLAGS = FLAG_VALUES - 1

    jmp probe_far_jumps

; What is planted where a jump is to land. Each time it goes back one instruction further on.
landing:
    counter r3
    add r13, r13, 4
    jmp r13

; What is planted where none should. A CPU whose stores and fetches disagree on an address
; leads the ideal one astray with it, as that is given the same instructions. But only the
; real one can store this word, and so the two differ at last.
trap:
    .if HAS_PERSISTENT
        pstore [PERSISTENT_LAST + 1], r13
    .else
        nop
    .endif

; Swaps r7-r9 with the three words at r5: once to plant a landing, and again to take it up.
; clobbers: r3, r6; returns to r12
probe_swap:
    probe_swap_word r7, 0
    probe_swap_word r8, 4
    probe_swap_word r9, 8
    jmp r12

.macro probe_swap_word register, offset
    add r6, r5, offset
    load_32 r3, [r6]
    store_32 [r6], register
    mov register, r3
.endmacro

.macro swap_landing
    mov r12, .back
    jmp probe_swap
.back:
.endmacro

; Each far line is jumped to, and then counted into. The others hold traps meanwhile. This
; comes first, as a jump with no trap round it must not be the one to meet crossed lines.
probe_far_jumps:
    const .line = r4
    const .kept = r10
    load_32 r7, [landing]
    load_32 r8, [landing + 4]
    load_32 r9, [landing + 8]
    load_32 r1, [trap]
    far_lines_begin
.set_trap:
    load_32 r3, [r5]
    store_32 [.kept], r3
    store_32 [r5], r1
    far_lines_next .set_trap
    far_lines_begin
.visit:
    probe_visit
    sub r5, .line, 4
    probe_visit
    far_lines_next .visit
    far_lines_begin
.put_back:
    load_32 r3, [.kept]
    store_32 [r5], r3
    far_lines_next .put_back
    .repeat FAR_LINES, index
        assert_apart (1 << FIRST_FAR_LINE + index) - 4, landing
    .endrepeat

; A loop with r4 = a far line, r5 = scratch_base on it, r10 = where its word is kept.
.macro far_lines_begin
    mov r4, 1 << FIRST_FAR_LINE
    mov r10, scratch_kept
    or r5, r4, scratch_base
.endmacro

.macro far_lines_next again
    add r4, r4, r4
    add r10, r10, 4
    or r5, r4, scratch_base
    jump_if_below r10, scratch_kept + 4 * FAR_LINES, again
.endmacro

; Jumps to r5 and back.
.macro probe_visit
    swap_landing
    mov r13, $ + 4
    jmp r5
    swap_landing
.endmacro

; Each conditional jump goes to each pattern, since its target can only be an immediate.
probe_targets:
    each_half_pattern probe_target

.macro probe_target target
    mov r5, target
    swap_landing
    mov flags, ALL_FLAGS
    mov r13, $ + 4
    je target
    jb target
    jbe target
    jl target
    jle target
    jmp r5
    mov flags, 0
    mov r13, $ + 4
    jne target
    jae target
    ja target
    jge target
    jg target
    jmp target
    swap_landing
    assert_apart target, landing
.endmacro

; The last key has waited until now, so an op that took it by mistake has been found out.
probe_end:
    keyboard r1
    store_8 [steps_asked + SCRIPT_STEPS - 1], r1
    keyboard r1
    keyboard r1

; Only now is it safe to draw: a wrong store could have spoilt the code for both CPUs alike.
level_show:
    stack_reset
    call show_maze
    call show_steps

; The game reads its high score from an address that the check cannot follow, so the last
; picture stays for as long again as the window, whatever the map has taken.
level_hold:
    record_wait_out_level
    clear_all player
    clear high_score
    call stage_clear
    jmp main

; Exercises the CPU with random values, which is also how the steps are paced.
; in:       r1 = how many rounds, 1 or more
; clobbers: r1-r5, flags
probe_at_random:
    const .rounds = r5
    mov .rounds, r1
.next:
    time_0 r1
    time_1 r2
    .if HAS_IN
        in r1
        in r2
    .endif
    probe_ops r2
    and r4, r2, WORD_BITS - 1
    probe_shifts r4
    and r4, r2, RANDOM_BYTES - 1
    add r4, r4, scratch_random
    store_32 [r4], r1
    load_16 r3, [r4]
    count_down .rounds, .next
    ret
