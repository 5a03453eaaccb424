; Pac-Man.

.ram
    pacman: Actor
    pacman_pixel: U32[2]            ; where he is within his tile: x, y
    pacman_speeds: U32[2]           ; his patterns, as in Speeds
    pacman_speed: U32               ; the address of the one in use
    pacman_rest: U32                ; passes to sit out after eating
    pacman_steps: U32               ; which moves his mouth
    pacman_caught: U32              ; 0 or 1
    steering: U32                   ; the way that the player last asked for
.endram

; Puts him at his start.
; clobbers: r1-r3, flags
pacman_reset:
    copy pacman + Actor.position, start_point
    copy pacman + Actor.cell, start_cell
    set pacman + Actor.way, LEFT
    store_32 [steering], flags
    set pacman_pixel, CENTRE_X + START_OFFSET
    set pacman_pixel + 4, CENTRE_Y
    clear pacman_rest
    clear pacman_steps
    clear pacman_caught
    set pacman_speed, pacman_speeds + Speeds.pacman
    mov r1, pacman_speeds
    load_32 r2, [level + Level.speeds]
    mov r3, sizeof(pacman_speeds)
    jmp words_copy

; His part of a pass: he rests, or takes a step if his speed gives him one.
; clobbers: r1-r11, actor, flags
pacman_move:
    load_32 r1, [pacman_rest]
    jump_if_equal r1, 0, .rested
    decrease pacman_rest
.done:
    ret
.rested:
    load_32 r1, [pacman_speed]
    jump_unless_step r1, .done
    ; falls through

; Turns him if he can, moves him a pixel unless a wall stops him, and lets him eat.
; clobbers: r1-r11, actor, flags
pacman_step:
    const .exits = r1
    const .way = r2
    const .axis = r5                ; the address of his pixel along his way
    const .along = r6
    const .position = r7
    load_32 r1, [pacman + Actor.cell]
    load_8 .exits, [r1]
    load_32 .way, [steering]
    jump_if_way .exits, .way, .turn
    load_32 .way, [pacman + Actor.way]
.turn:
    store_32 [pacman + Actor.way], .way
    lookup_16 .axis, way_axes, .way
    load_32 .along, [.axis]
    jump_if_way .exits, .way, .move
    lookup_8 r3, way_centres, .way
    jump_if_equal .along, r3, pacman_eat
.move:
    increase pacman_steps
    load_32 .position, [pacman + Actor.position]
    lookup_32 r3, way_pixels, .way
    add .position, .position, r3
    pacman_corner .way, .position
    store_32 [pacman + Actor.position], .position
    pixel_advance .along, .way
    store_32 [.axis], .along
    jump_if_below .along, TILE, pacman_eat
    lookup_8 .along, way_entries, .way
    store_32 [.axis], .along
    mov actor, pacman
    call actor_cross
    jump_unless attracting, pacman_eat
    call pacman_steer_himself
    ; falls through

; He eats the food in his cell.
; clobbers: r1-r11, actor, flags
pacman_eat:
    on_step
    load_32 this_cell, [pacman + Actor.cell]
    lookup_8 r8, Cell.food, this_cell
    jump_unless_equal r8, FOOD_NONE, food_eat
    ret

; Moves a pixel within a tile by one: forwards for RIGHT and DOWN, else backwards.
.macro pixel_advance pixel, way
    and flags, way, REVERSED
    add pixel, pixel, 1
    sub pixel, pixel, flags
.endmacro

; Cornering: off his corridor's centre line, he also moves a pixel towards it.
; clobbers: r1, r3, r4, r8, flags
.macro pacman_corner way, position
    const .side = r1
    const .axis = r4
    const .across = r8
    and .side, way, VERTICAL
    xor .side, .side, VERTICAL      ; RIGHT or DOWN, whichever is across his way
    lookup_16 .axis, way_axes, .side
    load_32 .across, [.axis]
    lookup_8 r3, way_centres, .side
    cmp .across, r3
    je .centred
    jb .sidestep
    xor .side, .side, REVERSED
.sidestep:
    pixel_advance .across, .side
    store_32 [.axis], .across
    lookup_32 r3, way_pixels, .side
    add position, position, r3
.centred:
.endmacro

; In the demonstration game he steers like a ghost: away from Pinky, or at Pinky while
; Blinky is frightened. With one ghost that is Blinky, and with none he steers at random.
; in:       r1 = the cell that he has entered, r2 = his way
; clobbers: r1-r8, flags
pacman_steer_himself:
    charge PLAN_CYCLES
    mov decision_cell, r1
    load_8 r3, [r1]
    lookup_8 choices, ways_onward, r2
    and choices, choices, r3
    xor r2, r2, REVERSED
    jump_if_equal choices, 0, .chosen
    .if GHOSTS == 0
        call steer_at_random
    .else
        const .rival = ghosts + min(PINKY, GHOSTS - 1) * Ghost.size
        load_32 r1, [.rival + Ghost.decision]
        target_cell r1
        jump_if blinky + Ghost.frightened, .aim
        target_mirror decision_cell
    .aim:
        call steer_to_target
    .endif
.chosen:
    store_32 [steering], r2
    ret

.data
; For each way: the pixel in his tile that it changes, that pixel at the tile's centre,
; and that pixel just after he has entered a tile.
way_axes:
    U16 pacman_pixel, pacman_pixel + 4, pacman_pixel, pacman_pixel + 4
way_centres:
    U8 CENTRE_X, CENTRE_Y, CENTRE_X, CENTRE_Y
way_entries:
    U8 0, 0, TILE - 1, TILE - 1
.code
