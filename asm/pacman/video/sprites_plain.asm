; Painting a sprite a pixel at a time: slow, but small sprites are few pixels, and it
; needs no memory.

.if MINIMAL
const SPRITE_CYCLES = ACTOR_SIZE * (6 * ACTOR_SIZE + 2) + 15
    box_cycles ACTOR_BOX_CYCLES, ACTOR_SIZE, ACTOR_SIZE
const GHOST_TRAIL_CYCLES = ACTOR_BOX_CYCLES
.assert sprite_points_width == ACTOR_SIZE || sprite_points_width % 4 == 0, "`points` must be as wide as an actor, or a multiple of 4"

; Values, which are wider than actors, keep their black: that is quicker, and easier to read.
; in:       r1 = the address of the top left pixel, this_sprite, sprite_width
; clobbers: r1-r3, r5, flags
sprite_paint:
    const .from = r2
    const .end = r5
    load_field .from, this_sprite, Sprite.pixels
    jump_unless_equal sprite_width, ACTOR_SIZE, .opaque
    add .end, r1, ACTOR_SIZE * SCREEN_WIDTH
.row:
    .repeat ACTOR_SIZE, column
        load_8 r3, [.from]
        jump_if_equal r3, BLACK, .transparent
        store_8 [r1], r3
    .transparent:
        add .from, .from, 1
        add r1, r1, column < ACTOR_SIZE - 1 ? 1 : SCREEN_WIDTH - column
    .endrepeat
    jump_if_below r1, .end, .row
    ret
.opaque:
    push r4
    mov r3, sprite_width
    mov r4, ACTOR_SIZE
    call picture_draw
    pop r4
    ret
.endif
