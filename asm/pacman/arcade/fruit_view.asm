; Drawing the fruit: the one in the maze, and those of the last levels below it.

; It is painted in every frame, but not cleaned away.
const FRUIT_CYCLES = SPRITE_CYCLES + 40
const FRUIT_ICON_CYCLES = SPRITE_CYCLES + 60
const FRUIT_SLOTS = ICON_SLOTS / 2

.ram
    fruit_sprite: U32               ; the fruit or its value, or 0 while neither shows
.endram

; Draws the fruit or its value, if there is one. It does not move, so it is painted over
; itself in every frame and cleaned away only when it goes.
; clobbers: r1-r5, r8-r10, flags
.macro fruit_draw
    load_32 r1, [fruit_sprite]
    jump_if_equal r1, 0, .done
    mov r4, fruit_point
    screen_point r4
    load_32 r4, [back_pixels]
    call sprite_stamp
.done:
.endmacro

; Shows another sprite in the fruit's place, from the next frame on.
; in:       r4 = the sprite, or 0 for none
; clobbers: r1-r3, r8-r10, flags
fruit_show:
    load_32 r1, [fruit_sprite]
    store_32 [fruit_sprite], r4
    jump_unless_equal r1, 0, .clean
    ret
.clean:
    mov r8, fruit_point
    screen_point r8
    sprite_locate
    jmp sprite_touch

.if FULL_HUD
; Draws the fruits of the last levels, the oldest on the right.
; clobbers: r1-r11, r13, flags
hud_draw_fruits:
    const .level = r6
    const .last = r7
    load_32 .last, [player + Player.level]
    mov .level, 1
    jump_if_below .last, FRUIT_SLOTS, .from_first
    sub .level, .last, FRUIT_SLOTS - 1
.from_first:
    mov r11, ICON_SLOTS
.next:
    spend FRUIT_ICON_CYCLES
    mov r1, .level
    call level_find
    load_field r1, r2, Level.fruit
    add r1, r1, SPRITE_FRUIT
    call icon_draw
    sub r11, r11, 1
    add .level, .level, 1
    jump_if_at_least .last, .level, .next
    ret
.endif
