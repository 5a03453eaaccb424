; Pac-Man meets a ghost.

const EATEN_PAUSE_FRAMES = 60
const FRIGHT_REACH = TILE / 2       ; pixels

.ram
    eaten_pause: U32                ; frames left
    eaten_ghost: U32                ; whose value shows meanwhile
.endram

; Looks for a ghost in Pac-Man's tile, the last one first, and then during fright for one just
; left of him and below. It jumps to `hit`, with `actor` set, if it finds one.
; clobbers: r1-r4, actor, flags
.macro collisions_test hit
    load_32 r1, [pacman + Actor.cell]
    .repeat GHOSTS, number
        const .ghost = ghosts + (GHOSTS - 1 - number) * Ghost.size
        load_32 r2, [.ghost + Ghost.cell]
        jump_unless_equal r1, r2, .apart
        mov actor, .ghost
        load_32 r2, [.ghost + Ghost.state]
        jump_if_below r2, GHOST_EATEN, hit
    .apart:
    .endrepeat
    load_32 r1, [fright_passes]
    jump_if_equal r1, 0, .none
    .if GHOSTS > 0
        load_16 r3, [pacman + Position.x]
        load_16 r4, [pacman + Position.y]
        mov actor, ghosts + sizeof(ghosts)
    .previous:
        sub actor, actor, Ghost.size
        jump_if_below actor, ghosts, .none
        load_16 r2, [actor]
        sub r2, r3, r2
        jump_if_at_least r2, FRIGHT_REACH, .previous
        add r2, actor, Position.y
        load_16 r2, [r2]
        sub r2, r2, r4
        jump_if_at_least r2, FRIGHT_REACH, .previous
        load_field r2, actor, Ghost.state
        jump_if_below r2, GHOST_EATEN, hit
        jmp .previous
    .endif
.none:
.endmacro

; He eats a frightened ghost; any other catches him.
; in:       actor = the ghost
; clobbers: r1-r4, flags
collide:
    load_field flags, actor, Ghost.frightened
    je .eat
    set pacman_caught, 1
    ret
.eat:
    charge MEAL_CYCLES
    ghost_set Ghost.state, GHOST_EATEN
    ghost_set Ghost.speed, standstill
    store_32 [eaten_ghost], actor
    set eaten_pause, EATEN_PAUSE_FRAMES
    mov r1, tune_ghost_eaten
    call sound_play
    on_ghost_eaten
    increase ghosts_eaten
    jmp score_add

; Counts a frame of the pause. At its end the eaten ghost sets off for home.
; in:       r1 = eaten_pause, not 0
; clobbers: r1-r3, actor, flags
eaten_pause_count_down:
    sub r1, r1, 1
    store_32 [eaten_pause], r1
    jump_unless_equal r1, 0, .done
    set eyes_about, 1
    load_32 actor, [eaten_ghost]
    jmp home_send
.done:
    ret
