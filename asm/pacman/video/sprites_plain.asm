; Painting a sprite a pixel at a time: slow, but small sprites are few pixels, and it
; needs no memory.

.if MINIMAL
const SPRITE_CYCLES = ACTOR_SIZE * (7 * ACTOR_SIZE + 5) + 10

; in:       r1 = the address of the top left pixel, this_sprite, sprite_width
; clobbers: r1-r3, r5, r8, flags
sprite_paint:
    const .row_end = r3
    const .rows = r5
    const .from = r8
    load_field .from, this_sprite, Sprite.pixels
    mov .rows, ACTOR_SIZE
.row:
    add .row_end, r1, sprite_width
.pixel:
    load_8 r2, [.from]
    jump_if_equal r2, BLACK, .transparent
    store_8 [r1], r2
.transparent:
    add .from, .from, 1
    add r1, r1, 1
    jump_if_below r1, .row_end, .pixel
    sub r1, r1, sprite_width
    add r1, r1, SCREEN_WIDTH
    count_down .rows, .row
    ret
.endif
