; How a ghost chooses its next turn, one tile early.

const RANDOM_MASK = 8191
const PLAN_CYCLES = 70              ; where there is no choice to make
const RANDOM_CHOICE_CYCLES = 30
const AIMED_CHOICE_CYCLES = 75

; What the routines below and those that they go on to pass to each other.
const choices = r5                  ; a set of ways, not empty
const target_column = r6            ; both signed
const target_row = r7
const decision_cell = r8

.ram
    random_state: U32
    plans_due: U32                  ; 1 if any ghost must plan, else 0
.endram

; target = the cell that a register points to.
.macro target_cell cell
    lookup_8 target_column, Cell.column, cell
    lookup_8 target_row, Cell.row, cell
.endmacro

; target = how far the target is from a cell.
.macro target_from cell
    lookup_8 flags, Cell.column, cell
    sub target_column, target_column, flags
    lookup_8 flags, Cell.row, cell
    sub target_row, target_row, flags
.endmacro

; target = its mirror image beyond a cell: twice the cell, less the target.
.macro target_mirror cell
    lookup_8 flags, Cell.column, cell
    lsl flags, flags, 1
    sub target_column, flags, target_column
    lookup_8 flags, Cell.row, cell
    lsl flags, flags, 1
    sub target_row, flags, target_row
.endmacro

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
    jump_unless plans_due, .done
    clear plans_due
    mov actor, ghosts
.next:
    load_field flags, actor, Ghost.must_plan
    jne .planned
    store_field actor, Ghost.must_plan, zr
    call ghost_plan
    store_field actor, Ghost.planned, r2
.planned:
    next_ghost .next
.done:
.endmacro

; Chooses the way out of the cell that a ghost is heading into. The hook gets that as
; decision_cell, with r2 = the way in, r4 = its traits, and choices, which may be empty.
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
    ghost_decide                    ; a hook, which returns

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
    charge RANDOM_CHOICE_CYCLES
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
    charge AIMED_CHOICE_CYCLES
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
.code
