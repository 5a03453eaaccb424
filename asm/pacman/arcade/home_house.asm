; The ghosts' home in a maze with a house. home_starts.asm has the same routines for a
; maze without one.

.if HAS_HOUSE
const REVIVAL_PASSES = 0
const SEAT_SPACING = 2 * TILE
const HOME_MOVE_CYCLES = 45

.ram
    house_middle: U32               ; y where ghosts start
    house_top: U32                  ; y between which they bob
    house_bottom: U32
    house_seats: U32[GHOSTS_MAX]    ; x of each
.endram

; Measures the house, and sets door_cell.
; clobbers: r1-r6, flags
home_find:
    const .first = r4               ; the centres of the house's corner tiles
    const .last = r5
    const .door_x = r6
    load_32 r1, [first_marks + 4 * TILE_DOOR]
    sub r1, r1, GRID_ROW
    store_32 [door_cell], r1
    call cell_centre
    lsr .door_x, r1, X_SHIFT
    add .door_x, .door_x, DOOR_OFFSET
    load_32 r1, [first_marks + 4 * TILE_HOUSE]
    call cell_centre
    mov .first, r1
    load_32 r1, [last_marks + 4 * TILE_HOUSE]
    call cell_centre
    mov .last, r1

    and r1, .first, Y_MASK
    and r2, .last, Y_MASK
    mov r3, TILE / 2                ; how far they bob
    jump_unless_equal r1, r2, .roomy
    mov r3, 1
.roomy:
    add r1, r1, r2
    lsr r1, r1, 1
    store_32 [house_middle], r1
    sub r2, r1, r3
    store_32 [house_top], r2
    add r2, r1, r3
    store_32 [house_bottom], r2

    store_32 [house_seats], .door_x
    store_32 [house_seats + 4], .door_x
    lsr r1, .first, X_SHIFT
    sub r2, .door_x, SEAT_SPACING
    jump_if_below r2, r1, .inky_seated
    mov r1, r2
.inky_seated:
    store_32 [house_seats + 8], r1
    lsr r1, .last, X_SHIFT
    add r2, .door_x, SEAT_SPACING
    jump_if_at_least r2, r1, .clyde_seated
    mov r1, r2
.clyde_seated:
    store_32 [house_seats + 12], r1
    ret

; Puts a ghost where it starts a life: Blinky above the door, the others on their seats.
; in:       actor, zeroed, so it is waiting; r5 = its number
; clobbers: r1, r2, flags
home_place_ghost:
    jump_if_equal actor, blinky, house_exit
    lookup_32 r1, house_seats, r5
    lsl r1, r1, X_SHIFT
    load_32 r2, [house_middle]
    or r1, r1, r2
    store_field actor, Ghost.position, r1
    ghost_set Ghost.way, UP
    jump_unless_equal actor, ghosts + PINKY * Ghost.size, .done
    ghost_set Ghost.way, DOWN
.done:
    ret

; Sets a ghost off from the door point.
; in:       actor
; clobbers: r1, r2, flags
house_exit:
    load_32 r1, [door_point]
    store_field actor, Ghost.position, r1
    load_32 r1, [door_cell]
    store_field actor, Ghost.cell, r1
    jmp ghost_set_off

; Faces a ghost one way and moves it a pixel.
; in:       actor, r2 = the way
; out:      r1 = its position
; clobbers: r3, flags
house_step:
    store_field actor, Ghost.way, r2
    lookup_32 r3, way_pixels, r2
    load_field r1, actor, Ghost.position
    add r1, r1, r3
    store_field actor, Ghost.position, r1
    ret

; r2 = the way from x to the register `goal`, or `otherwise` if x is there already.
; clobbers: r1, flags
.macro house_way_to goal, otherwise
    load_16 r1, [actor]
    mov r2, otherwise
    cmp r1, goal
    je .chosen
    mov r2, RIGHT
    jb .chosen
    mov r2, LEFT
.chosen:
.endmacro

; Moves a ghost that is waiting, which bobs, or leaving.
; in:       actor, r1 = its state
; clobbers: r1-r4, flags
home_move:
    charge HOME_MOVE_CYCLES
    jump_if_equal r1, GHOST_LEAVING, house_leave
    load_field r1, actor, Ghost.position
    and r1, r1, Y_MASK
    mov r2, DOWN
    load_32 r3, [house_top]
    jump_if_equal r1, r3, house_step
    mov r2, UP
    load_32 r3, [house_bottom]
    jump_if_equal r1, r3, house_step
    load_field r2, actor, Ghost.way
    jmp house_step

; Moves a ghost sideways to below the door, then up through it.
; in:       actor
; clobbers: r1-r4, flags
house_leave:
    load_32 r4, [house_seats]
    house_way_to r4, UP
    call house_step
    load_32 r2, [door_point]
    sub r1, r1, r2                  ; below the door, this is how far it has yet to rise
    jump_if_equal r1, 0, house_exit
    jump_if_at_least r1, TILE - CENTRE_Y, .done
    load_32 r1, [door_cell]
    store_field actor, Ghost.cell, r1
.done:
    ret

; Sends an eaten ghost home. One that was eaten in the doorway has only to sink back.
; in:       actor
; clobbers: r1-r3, flags
home_send:
    mov r3, GHOST_EYES
    load_field r1, actor, Ghost.position
    load_32 r2, [door_point]
    sub r1, r1, r2
    jump_if_at_least r1, TILE, .outside
    mov r3, GHOST_ENTERING
.outside:
    store_field actor, Ghost.state, r3
    ret

; Moves eyes down into the house and across to their seat, where they revive.
; in:       actor
; clobbers: r1-r4, flags
home_enter:
    const .seat = r4
    store_field actor, Ghost.cell, zr
    load_field r1, actor, Ghost.number
    lookup_32 .seat, house_seats, r1
    load_field r1, actor, Ghost.position
    and r1, r1, Y_MASK
    load_32 r3, [house_bottom]
    mov r2, DOWN
    jump_if_below r1, r3, .move
    house_way_to .seat, DOWN
.move:
    call house_step
    lsl .seat, .seat, X_SHIFT
    load_32 r3, [house_bottom]
    or .seat, .seat, r3
    jump_unless_equal r1, .seat, .done
    store_field actor, Ghost.frightened, zr
    ghost_set Ghost.state, GHOST_WAITING
    set release_due, 1
    jump_unless_equal actor, blinky, .done
    ghost_set Ghost.state, GHOST_LEAVING
.done:
    ret
.endif
