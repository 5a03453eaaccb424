; The ghosts' home in a maze with no house: each waits on its start, and eyes return to
; Blinky's. rules/starts.asm has home_find and home_enter.

.if !HAS_HOUSE
const REVIVAL_PASSES = SECOND_PASSES

; Puts a ghost where it starts a life.
; in:       actor, zeroed, so it is waiting
; clobbers: r1-r3, flags
home_place_ghost:
    call home_seat
    jump_if_equal actor, blinky, ghost_set_off
    ghost_set Ghost.way, DOWN
    ret

; Sets a ghost off once it has been released.
; in:       actor, r1 = its state
; clobbers: r1, r2, flags
home_move:
    jump_if_equal r1, GHOST_LEAVING, ghost_set_off
    ret

; Sends an eaten ghost home.
; in:       actor
; clobbers: r1-r3, flags
home_send:
    ghost_set Ghost.state, GHOST_EYES
    load_field r1, actor, Ghost.travel
    jump_unless_equal r1, 0, .done
    ; At a tile's centre it may have been waiting, with no plan made.
    load_field r1, actor, Ghost.cell
    lookup_8 r1, Cell.home_way, r1
    and r1, r1, DIRECTION_MASK
    store_field actor, Ghost.planned, r1
.done:
    ret
.endif
