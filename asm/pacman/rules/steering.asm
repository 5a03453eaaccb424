; How a ghost chooses its next turn, one tile early.

; The arcade's steering can circle for ever in a maze that was not made for it, so after
; this many tiles eyes take the shortest way instead.
const EYES_PATIENCE = HAS_HOUSE && map_width >= 28 ? 80 : 0

const RANDOM_MASK = 8191
const PLAN_CYCLES = 110

; What the routines below and those in targets.asm pass to each other.
const choices = r5                  ; a set of ways, not empty
const target_column = r6            ; both signed
const target_row = r7
const decision_cell = r8

.ram
    random_state: U32
.endram

; Turns the register `way` clockwise until it is in the set `ways`, which is not empty.
.macro first_way_clockwise ways, way
    jmp .test
.turn:
    add way, way, 1
    and way, way, DIRECTION_MASK
.test:
    jump_unless_way ways, way, .turn
.endmacro

; Lets each ghost that has left a tile's centre plan for the next tile.
; clobbers: r1-r8, actor, flags
.macro ghosts_plan
    .repeat GHOSTS, number
        const .ghost = ghosts + number * Ghost.size
        jump_unless .ghost + Ghost.must_plan, .planned
        clear .ghost + Ghost.must_plan
        mov actor, .ghost
        call ghost_plan
        store_32 [.ghost + Ghost.planned], r2
    .planned:
    .endrepeat
.endmacro

; Chooses the way out of the cell that a ghost is heading into.
; in:       actor
; out:      r2 = the way
; clobbers: r1, r3-r8, flags
ghost_plan:
    const .way = r2
    const .traits = r4
    charge PLAN_CYCLES
    load_field .way, actor, Ghost.way
    load_field decision_cell, actor, Ghost.cell
    cell_advance decision_cell, .way, r1
    store_field actor, Ghost.decision, decision_cell
    lookup_8 .traits, Cell.traits, decision_cell
    load_8 r1, [decision_cell]
    lookup_8 choices, ways_onward, .way
    and choices, choices, r1
    .if !SNACKMAN
        load_field r1, actor, Ghost.state
        jump_if_at_least r1, GHOST_EATEN, eyes_plan
    .endif
    jump_if_any .traits, TRAIT_STRAIGHT, .straight_on
    jump_if_equal choices, 0, steer_back
    .if SNACKMAN
        jmp steer_at_random
    .else
        load_field flags, actor, Ghost.frightened
        je steer_at_random
        lookup_8 .way, only_ways, choices
        jump_if_below .way, NO_DIRECTION, .straight_on
        jump_if_none .traits, TRAIT_NO_UP, ghost_hunt
        and choices, choices, HORIZONTAL_WAYS | 1 << DOWN
        jmp ghost_hunt
    .endif
.straight_on:
    ret

.if !SNACKMAN
; The same for eyes.
; in:       actor, decision_cell, r2 = its way, choices (which may be empty)
; out:      r2 = the way
; clobbers: r1, r3-r7, flags
eyes_plan:
    .if EYES_PATIENCE > 0
        load_field r1, actor, Ghost.patience
        jump_if_equal r1, 0, .shortest
        sub r1, r1, 1
        store_field actor, Ghost.patience, r1
        jump_if_equal choices, 0, steer_back
        load_32 r1, [door_cell]
        target_cell r1
        jmp steer_to_target
    .endif
.shortest:
    lookup_8 r2, Cell.home_way, decision_cell
    and r2, r2, DIRECTION_MASK
    ret
.endif

; A dead end.
; in:       r2 = the way in
; out:      r2 = the way out
steer_back:
    xor r2, r2, REVERSED
    ret

; Draws a way, and turns it clockwise until it is one of the choices.
; in:       choices
; out:      r2 = the way
; clobbers: r1, flags
steer_at_random:
    load_32 r2, [random_state]
    multiply r1, r2, 5
    add r1, r1, 1
    and r1, r1, RANDOM_MASK
    store_32 [random_state], r1
    lsr r2, r1, 8
    and r2, r2, DIRECTION_MASK
    first_way_clockwise choices, r2
    ret

; Takes `way` if it is a choice and its score, a register, beats the best so far, in r3.
.macro consider way, score
    jump_unless_way choices, way, .worse
    cmp score, r3
    jle .worse
    mov r3, score
    mov r2, way
.worse:
.endmacro

; Picks the choice that leads nearest to the target. Comparing squared distances comes
; down to taking the way along which the target is farthest. Ties go up, left, down, right.
; in:       choices, decision_cell, target_column, target_row
; out:      r2 = the way
; clobbers: r1, r3, target_column, target_row, flags
steer_to_target:
    target_from decision_cell
    neg r3, 0xFFFF
    neg r1, target_row
    consider UP, r1
    neg r1, target_column
    consider LEFT, r1
    consider DOWN, target_row
    consider RIGHT, target_column
    ret

.data
; For each way, the set of all ways but the way back.
ways_onward:
    .repeat 4, way
        U8 (HORIZONTAL_WAYS | VERTICAL_WAYS) ^ 1 << (way ^ REVERSED)
    .endrepeat
; For each set of ways, its only member, or NO_DIRECTION if it has several.
only_ways:
    .repeat 16, ways
        U8 ways == 1 ? RIGHT : ways == 2 ? DOWN : ways == 4 ? LEFT : ways == 8 ? UP : NO_DIRECTION
    .endrepeat
.code
