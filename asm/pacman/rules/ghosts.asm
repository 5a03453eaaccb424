; The ghosts: their state, and how they move along the corridors.

; The first GHOSTS of these take part.
.enum
    BLINKY
    PINKY
    INKY
    CLYDE
    GHOSTS_MAX
.endenum

const GHOST_STEP_CYCLES = 30
const CROSSING_CYCLES = 50          ; into the next cell
const TURN_CYCLES = ACTOR_BOX_CYCLES - GHOST_TRAIL_CYCLES + 20  ; on each page, as all of it is erased

.enum
    GHOST_WAITING                   ; at home
    GHOST_LEAVING
    GHOST_ROAMING
    GHOST_EATEN                     ; its value shows; from here on it is harmless
    GHOST_EYES
    GHOST_ENTERING                  ; home again, but not yet revived
.endenum

.record Ghost
    position: U32                   ; these three make it an Actor
    cell: U32                       ; 0 inside the house
    way: U32
    travel: U32                     ; pixels since the last tile centre
    decision: U32                   ; the cell that it is heading into
    planned: U32                    ; the way that it will take from there
    must_plan: U32                  ; 0 or 1
    reverse: U32                    ; 0 or 1
    state: U32
    frightened: U32                 ; 0 or 1; being eaten does not end it, reviving does
    elroy: U32                      ; Blinky's stage, 0 to 2
    patience: U32                   ; eyes: plans left by the arcade's steering; at home: passes to wait
    speed: U32                      ; the address of the pattern in use
    speeds: GhostSpeeds
    number: U32
.endrecord

.ram
    ghosts: Ghost[max(1, GHOSTS)]   ; a spare, never moved or drawn, keeps loops from being empty
    eyes_about: U32                 ; 1 if any ghost may be on its way back, else 0
    standstill: U32                 ; the speed pattern of a ghost that is not roaming
.endram
const blinky = ghosts + BLINKY * Ghost.size

; Sets a field of the ghost `actor` to a constant.
; clobbers: r1, flags
.macro ghost_set field, value
    mov r1, value
    store_field actor, field, r1
.endmacro

; Closes a loop over the ghosts, which starts with `mov actor, ghosts`.
.macro next_ghost loop
    add actor, actor, Ghost.size
    jump_if_below actor, ghosts + sizeof(ghosts), loop
.endmacro

; Tells every ghost to turn back at its next tile centre.
; clobbers: flags
.macro ghosts_reverse
    mov flags, 1
    .repeat GHOSTS, number
        store_32 [ghosts + number * Ghost.size + Ghost.reverse], flags
    .endrepeat
.endmacro

; Puts them all at their starts.
; clobbers: r1-r5, actor, flags
ghosts_reset:
    clear_all ghosts
    mov actor, ghosts
    mov r5, 0
.next:
    store_field actor, Ghost.number, r5
    add r1, actor, Ghost.speeds
    load_32 r2, [level + Level.speeds]
    add r2, r2, Speeds.ghost
    mov r3, GhostSpeeds.size
    call words_copy
    ghost_set Ghost.speed, standstill
    load_32 r1, [door_cell]
    store_field actor, Ghost.decision, r1
    call home_place_ghost
    add r5, r5, 1
    next_ghost .next
    ret

; Their part of a pass. It is unrolled so that a ghost which gets no step costs little.
; clobbers: r1-r4, actor, flags
.macro ghosts_move
    .repeat GHOSTS, number
        const .ghost = ghosts + number * Ghost.size
        load_32 r1, [.ghost + Ghost.speed]
        jump_unless_step r1, .no_step
        mov actor, .ghost
        call ghost_step
    .no_step:
    .endrepeat
.endmacro

; Moves a ghost one pixel. At a tile's centre it first takes the way that it planned, or
; the way back if it has been told to reverse.
; in:       actor
; clobbers: r1-r4, flags
ghost_step:
    const .travel = r1
    const .way = r2
    load_field .travel, actor, Ghost.travel
    load_field .way, actor, Ghost.way
    jump_unless_equal .travel, 0, .move
    load_field flags, actor, Ghost.reverse
    jne .as_planned
    store_field actor, Ghost.reverse, zr
    xor .way, .way, REVERSED
    load_field r3, actor, Ghost.cell
    load_8 r3, [r3]
    jump_if_way r3, .way, .turn     ; at its start there may be a wall behind it
.as_planned:
    load_field .way, actor, Ghost.planned
.turn:
    .if !MINIMAL
        load_field r3, actor, Ghost.way
        jump_if_equal r3, .way, .straight_on
        charge TURN_CYCLES
        increase work_owed, TURN_CYCLES
    .straight_on:
    .endif
    store_field actor, Ghost.way, .way
    mov r3, 1
    store_field actor, Ghost.must_plan, r3
    store_32 [plans_due], r3
.move:
    lookup_32 r3, way_pixels, .way
    load_field r4, actor, Ghost.position
    add r4, r4, r3
    store_field actor, Ghost.position, r4
    lookup_8 .travel, travel_after, .travel
    store_field actor, Ghost.travel, .travel
    lookup_8 r3, way_crossings, .way
    jump_if_equal .travel, r3, .cross
    ret
.cross:
    charge CROSSING_CYCLES
    call actor_cross
    ; falls through

; Picks the speed pattern that applies. Call it whenever a ghost's state, cell, fright or
; Elroy stage has changed.
; in:       actor
; clobbers: r1, r2, flags
ghost_choose_speed:
    const .speed = r2
    mov .speed, standstill
    load_field r1, actor, Ghost.state
    jump_unless_equal r1, GHOST_ROAMING, .chosen
    add .speed, actor, Ghost.speeds + GhostSpeeds.slow
    load_field r1, actor, Ghost.cell
    lookup_8 r1, Cell.traits, r1
    jump_if_any r1, TRAIT_SLOW, .chosen
    add .speed, actor, Ghost.speeds + GhostSpeeds.frightened
    load_field flags, actor, Ghost.frightened
    je .chosen
    load_field r1, actor, Ghost.elroy
    lsl r1, r1, 2
    add .speed, actor, Ghost.speeds + GhostSpeeds.hunting
    add .speed, .speed, r1
.chosen:
    store_field actor, Ghost.speed, .speed
    ret

; Starts a ghost roaming from its cell: to the left, or else the next way clockwise.
; in:       actor, at the door point or on its start
; clobbers: r1, r2, flags
ghost_set_off:
    ghost_set Ghost.state, GHOST_ROAMING
    ghost_set Ghost.travel, (TILE - DOOR_OFFSET) % TILE
    mov r2, LEFT
    store_field actor, Ghost.way, r2
    load_field r1, actor, Ghost.cell
    store_field actor, Ghost.decision, r1
    load_8 r1, [r1]
    first_way_clockwise r1, r2
    store_field actor, Ghost.planned, r2
    jmp ghost_choose_speed

; The eyes' part of a pass.
; clobbers: r1-r4, r6, r7, actor, flags
.macro eyes_move
    jump_unless eyes_about, .done
    clear eyes_about
    mov actor, ghosts
.next:
    load_field r1, actor, Ghost.state
    jump_if_below r1, GHOST_EYES, .not_eyes
    set eyes_about, 1
    call eyes_step                  ; a hook
.not_eyes:
    next_ghost .next
.done:
.endmacro

.data
; For each way, the travel at which a ghost is in the next cell.
way_crossings:
    U8 TILE - CENTRE_X, TILE - CENTRE_Y, CENTRE_X + 1, CENTRE_Y + 1
; Travel plus one, which is 0 again at the next centre.
travel_after:
    .repeat TILE, travel
        U8 (travel + 1) % TILE
    .endrepeat
.code
