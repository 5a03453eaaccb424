; The ghosts' starts in a maze with no house: each has a tile of its own.

.if !HAS_HOUSE
const REVIVAL_DISTANCE = 4          ; tiles from Pac-Man
const START_TRY_CYCLES = 16

; Gives every ghost a start, and sets door_cell. Marked starts are shared if there are
; too few; with none, they are the tiles farthest from Pac-Man's.
; clobbers: r1-r8, r13, flags
home_find:
    .if GHOST_MARKS > 0
        .repeat GHOSTS_MAX - GHOST_MARKS, index
            copy ghost_starts + 4 * (GHOST_MARKS + index), ghost_starts + 4 * index
        .endrepeat
    .else
        const .entry = r2
        const .start = r3
        load_32 r1, [start_cell]
        call flood
        mov .start, ghost_starts
    .from_farthest:
        load_32 .entry, [flood_end]
    .nearer:
        spend START_TRY_CYCLES
        sub .entry, .entry, 4
        li r1, flood_order
        jump_if_equal .entry, r1, .from_farthest    ; that one is Pac-Man's own
        load_32 r1, [.entry]
        lookup_8 r4, Cell.traits, r1
        jump_if_any r4, TRAIT_UNSEEN, .nearer
        store_32 [.start], r1
        add .start, .start, 4
        jump_if_below .start, ghost_starts + sizeof(ghost_starts), .nearer
    .endif
    copy door_cell, ghost_starts
    ret

; Puts a ghost on its start.
; in:       actor
; clobbers: r1-r3, flags
home_seat:
    load_field r1, actor, Ghost.number
    lookup_32 r1, ghost_starts, r1
    store_field actor, Ghost.cell, r1
    call cell_centre
    store_field actor, Ghost.position, r1
    ret

; Counts a pass at home. The ghost revives once its time is up and Pac-Man is not near.
; in:       actor
; clobbers: r1, r2, r6, r7, flags
home_enter:
    load_field r1, actor, Ghost.patience
    jump_if_equal r1, 0, .rested
    sub r1, r1, 1
    store_field actor, Ghost.patience, r1
    ret
.rested:
    load_32 r1, [pacman + Actor.cell]
    target_cell r1
    load_field r1, actor, Ghost.cell
    target_from r1
    absolute target_column
    absolute target_row
    jump_if_at_least target_column, REVIVAL_DISTANCE, .revive
    lookup_8 r1, revival_far_rows, target_column
    jump_if_at_least target_row, r1, .revive
    ret
.revive:
    store_field actor, Ghost.frightened, zr
    jmp ghost_set_off

.data
; For each distance in columns, the rows that make the whole distance REVIVAL_DISTANCE.
revival_far_rows:
    U8 4, 4, 4, 3
.code
.endif
