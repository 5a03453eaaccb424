; The ghosts' minds: the tile that each one heads for.

const CLYDE_SHYNESS = 8             ; tiles

; The arcade's steering can circle for ever in a maze that was not made for it, so after
; this many tiles eyes take the shortest way instead.
const EYES_PATIENCE = HAS_HOUSE && map_width >= 28 ? 80 : 0

; The rest of ghost_plan. Hunting ghosts keep out of some turns upwards.
.macro ghost_decide
    load_field r1, actor, Ghost.state
    jump_if_at_least r1, GHOST_EATEN, eyes_plan
    jump_if_any r4, TRAIT_STRAIGHT, .decided
    jump_if_equal choices, 0, steer_back
    load_field flags, actor, Ghost.frightened
    je steer_at_random
    lookup_8 r2, only_ways, choices
    jump_if_below r2, NO_DIRECTION, .decided
    jump_if_none r4, TRAIT_NO_UP, ghost_hunt
    and choices, choices, HORIZONTAL_WAYS | 1 << DOWN
    jmp ghost_hunt
.decided:
    ret
.endmacro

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
        lookup_8 r2, only_ways, choices
        jump_if_below r2, NO_DIRECTION, .decided
        load_32 r1, [door_cell]
        target_cell r1
        jmp steer_to_target
    .endif
.shortest:
    lookup_8 r2, Cell.home_way, decision_cell
    and r2, r2, DIRECTION_MASK
.decided:
    ret

; Moves the target 2^shift tiles the way that Pac-Man faces.
; out:      target_column, target_row
; clobbers: r1, r3
.macro target_ahead shift
    load_32 r1, [pacman + Actor.way]
    lookup_32 r3, ahead_columns, r1
    lsl r3, r3, shift
    add target_column, target_column, r3
    lookup_32 r3, ahead_rows, r1
    lsl r3, r3, shift
    add target_row, target_row, r3
.endmacro

; Steers a ghost that is neither frightened nor eaten. Each mind starts with Pac-Man's
; tile as the target, and ends in steer_to_target.
; in:       actor, choices, decision_cell
; out:      r2 = the way
; clobbers: r1, r3, r4, r6, r7, flags
ghost_hunt:
    const .number = r4
    load_field .number, actor, Ghost.number
    load_32 r2, [pacman + Actor.cell]
    target_cell r2
    load_field r1, actor, Ghost.elroy
    jump_unless_equal r1, 0, steer_to_target
    jump_unless mode_flips, ghost_scatter   ; bit 0: an odd count is chase
    lookup_16 r1, ghost_minds, .number
    jmp r1

; in:       r4 = the ghost's number
ghost_scatter:
    lookup_32 target_column, corner_columns, r4
    lookup_32 target_row, corner_rows, r4
    jmp steer_to_target

; Pinky aims four tiles ahead of Pac-Man.
pinky_chase:
    target_ahead 2
    jmp steer_to_target

; Inky aims as far beyond the tile two ahead of Pac-Man as Blinky is short of it.
inky_chase:
    target_ahead 1
    lsl target_column, target_column, 1
    lsl target_row, target_row, 1
    load_32 r1, [blinky + Ghost.decision]
    target_from r1
    jmp steer_to_target

; Clyde aims at Pac-Man from afar, and loses heart when he is near.
clyde_chase:
    const .across = r1
    const .down = r3
    lookup_8 .across, Cell.column, decision_cell
    sub .across, .across, target_column
    absolute .across
    jump_if_at_least .across, CLYDE_SHYNESS, steer_to_target
    lookup_8 .down, Cell.row, decision_cell
    sub .down, .down, target_row
    absolute .down
    lookup_8 r1, clyde_far_rows, .across
    jump_if_at_least .down, r1, steer_to_target
    jmp ghost_scatter

.data
; For each set of ways, its only member, or NO_DIRECTION if it has several.
only_ways:
    .repeat 16, ways
        U8 ways == 1 ? RIGHT : ways == 2 ? DOWN : ways == 4 ? LEFT : ways == 8 ? UP : NO_DIRECTION
    .endrepeat

ghost_minds:
    U16 steer_to_target, pinky_chase, inky_chase, clyde_chase

; One tile ahead. Up is also left, as it is in the arcade through an overflow.
ahead_columns:
    S32 1, 0, -1, -1
ahead_rows:
    S32 0, 1, 0, -1

; Each ghost's scatter target.
corner_columns:
    S32 MARGIN + map_width - 3, MARGIN + 2, MARGIN + map_width - 1, MARGIN
corner_rows:
    S32 MARGIN - 4, MARGIN - 4, MARGIN + map_height, MARGIN + map_height

; For each distance in columns, the rows that make the whole distance CLYDE_SHYNESS.
clyde_far_rows:
    U8 8, 8, 8, 8, 7, 7, 6, 4
.code
