; When waiting ghosts are let out: by a dot counter of their own, by one for them all
; after a death, or when Pac-Man stops eating.

const HOUSE_GHOSTS = max(0, GHOSTS - 1) ; Blinky never waits

const GLOBAL_PINKY_DOTS = max(1, 7 * HOUSE_DOTS / ARCADE_DOTS)
const GLOBAL_INKY_DOTS = max(2, 17 * HOUSE_DOTS / ARCADE_DOTS)
const GLOBAL_END_DOTS = max(3, 32 * HOUSE_DOTS / ARCADE_DOTS)

.ram
    global_dots: U32
    release_due: U32                ; 1 if a counter or a waiting ghost is new since the last test
    idle_frames: U32                ; since the last dot
    house_beat: U32                 ; 0 or 1: ghosts at home move on every second frame
.endram

.macro release_reset
    clear global_dots
    clear idle_frames
    clear house_beat
    set release_due, 1
.endmacro

; Jumps unless the ghost of this number is waiting. One that GHOSTS leaves out never is.
; clobbers: r1, flags
.macro jump_unless_waiting number, target
    .if number < GHOSTS
        load_32 r1, [ghosts + number * Ghost.size + Ghost.state]
        jump_unless_equal r1, GHOST_WAITING, target
    .else
        jmp target
    .endif
.endmacro

; Counts a dot that has been eaten. While the last ghost waits, it goes to the first of
; those who wait with him.
; clobbers: r1, r2, flags
house_count_dot:
    const .counter = r2
    clear idle_frames
    set release_due, 1
    mov .counter, global_dots
    jump_if player + Player.counting_globally, .count
    .repeat HOUSE_GHOSTS, index
        const .number = HOUSE_GHOSTS - index
        jump_unless_waiting .number, index == 0 ? .done : .count
        mov .counter, player + Player.house_dots + 4 * (.number - PINKY)
    .endrepeat
.count:
    increase .counter
.done:
    ret

; Releases a waiting ghost if the global counter, in r2, is at exactly its number.
.macro release_at number, dots
    jump_unless_equal r2, dots, .stays
    jump_unless_waiting number, .stays
    set ghosts + number * Ghost.size + Ghost.state, GHOST_LEAVING
.stays:
.endmacro

; Tests the dot counters.
; clobbers: r1, r2, actor, flags
.macro release_by_dots
    jump_unless release_due, .done
    clear release_due
    jump_if player + Player.counting_globally, .globally
    .if HOUSE_GHOSTS > 0
        const .counter = r2         ; its offset
        mov .counter, 0
        mov actor, ghosts + PINKY * Ghost.size
    .next:
        load_field r1, actor, Ghost.state
        jump_unless_equal r1, GHOST_WAITING, .stays
        add r1, .counter, player + Player.house_dots
        load_32 r1, [r1]
        add flags, .counter, level + Level.house_limits
        load_32 flags, [flags]
        jump_if_below r1, flags, .stays
        ghost_set Ghost.state, GHOST_LEAVING
    .stays:
        add .counter, .counter, 4
        next_ghost .next
    .endif
    jmp .done
.globally:
    load_32 r2, [global_dots]
    release_at PINKY, GLOBAL_PINKY_DOTS
    release_at INKY, GLOBAL_INKY_DOTS
    jump_unless_equal r2, GLOBAL_END_DOTS, .done
    jump_unless_waiting CLYDE, .done
    clear player + Player.counting_globally
    clear global_dots
    set release_due, 1
.done:
.endmacro

; Counts a frame without a dot. At the limit, the first ghost that is waiting leaves.
; clobbers: r1, r2, actor, flags
.macro release_when_idle
    increase idle_frames
    load_32 r2, [level + Level.idle_limit]
    jump_if_below flags, r2, .done
    clear idle_frames
    mov actor, ghosts
.next:
    load_field r1, actor, Ghost.state
    jump_if_equal r1, GHOST_WAITING, .release
    next_ghost .next
    jmp .done
.release:
    ghost_set Ghost.state, GHOST_LEAVING
.done:
.endmacro

; Moves the ghosts that are waiting or leaving, on every second frame.
; clobbers: r1-r4, actor, flags
.macro house_move_all
    load_32 r1, [house_beat]
    xor flags, r1, 1
    store_32 [house_beat], flags
    je .done
    mov actor, ghosts
.next:
    load_field r1, actor, Ghost.state
    jump_if_at_least r1, GHOST_ROAMING, .out
    call home_move
.out:
    next_ghost .next
.done:
.endmacro
