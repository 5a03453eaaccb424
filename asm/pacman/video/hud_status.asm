; The spare lives, the level and the last levels' fruits. A full HUD shows icons below the
; maze; a short one has pips at the end of its line.

const LIFE_SLOTS = START_LIVES      ; all but the life in play, and the extra one
const FRUIT_SLOTS = 7
const ICON_SPACING = 16
const ICONS_WIDTH = 2 * FRUIT_SLOTS * ICON_SPACING
const ICONS_Y = SCREEN_HEIGHT - HUD_BELOW / 2
const PIP_SIZE = GLYPH_ROWS - 2

const LIFE_CYCLES = FULL_HUD ? SPRITE_CYCLES + ACTOR_BOX_CYCLES + 80 : DIGIT_CYCLES
const LEVEL_DIGITS = 2
const LEVEL_X = FULL_HUD ? HUD_LEFT + 86 : (MINIMAL ? 14 : 25) * GLYPH_WIDTH
const LEVEL_Y = FULL_HUD ? ICONS_Y - GLYPH_HEIGHT / 2 : 0

.ram
    lives_shown: U32
    level_text: U8[LEVEL_DIGITS]
.endram

; Draws the lives, the level and the fruits in the background.
; clobbers: r1-r11, r13, flags
hud_draw_status:
    const .slot = r11
    .if FULL_HUD
        spend ACTOR_SIZE * (ICONS_WIDTH + 12)
        li r1, background + (ICONS_Y - ACTOR_SIZE / 2) * SCREEN_WIDTH + HUD_LEFT
        mov r2, ICONS_WIDTH
        mov r3, ACTOR_SIZE
        mov r4, BLACK
        call rect_fill
        .if !SNACKMAN
            call hud_draw_fruits
        .endif
    .endif
    copy lives_shown, player + Player.lives
    mov .slot, LIFE_SLOTS
.life:
    spend LIFE_CYCLES
    call life_draw
    count_down .slot, .life
    .if !MINIMAL
        mov r8, level_label
        call captions_draw
    .endif
    spend 100
    load_32 r1, [player + Player.level]
    mov r2, level_text
    mov r3, LEVEL_DIGITS
    call decimal_write
    mov r8, level_text
    mov r7, LEVEL_DIGITS
    li r6, background + LEVEL_Y * SCREEN_WIDTH + LEVEL_X
    li r3, (MINIMAL ? CREAM : WHITE) * FOUR_PIXELS
    jmp text_draw

.if !SNACKMAN
; Shows the extra life once it has been won, if this frame has time for it.
; clobbers: r1-r11, flags
hud_update_lives:
    load_32 r11, [lives_shown]
    load_32 r1, [player + Player.lives]
    jump_if_at_least r11, r1, .done
    jump_unless_time_for LIFE_CYCLES, .done
    charge LIFE_CYCLES
    increase work_owed, ACTOR_BOX_CYCLES
    increase lives_shown
    call life_draw
    mov r1, r10
    mov r2, ACTOR_SIZE
    box_rows r3, ACTOR_SIZE
    jmp pages_touch
.done:
    ret
.endif

; Draws a spare life in the background, if the player has that many.
; in:       r11 = which, from 1
; out:      r10 = the place of what was drawn
; clobbers: r1-r9, flags
life_draw:
    load_32 r7, [lives_shown]
    .if FULL_HUD
        jump_if_below r11, r7, .draw
        ret
    .draw:
        mov r1, SPRITE_PACMAN + LEFT * PACMAN_POSES + 2
        ; falls through

; Draws an icon in the bottom row.
; in:       r1 = the sprite, r11 = its slot, from 1 at the left
; out:      sprite_corner
; clobbers: r1-r5, r8, r9, flags
icon_draw:
        multiply r2, r11, ICON_SPACING
        add r2, r2, HUD_LEFT - ICON_SPACING / 2
        mov r3, ICONS_Y
        li r4, background
        jmp sprite_stamp
    .else
        multiply r10, r11, PIP_SIZE + 1
        add r10, r10, SCREEN_WIDTH + SCREEN_WIDTH - (LIFE_SLOTS + 1) * (PIP_SIZE + 1) - 2
        li r1, background
        add r1, r1, r10
        mov r2, PIP_SIZE
        mov r3, PIP_SIZE
        li r4, YELLOW * FOUR_PIXELS
        jump_if_below r11, r7, rect_fill
        mov r4, BLACK
        jmp rect_fill
    .endif

.if FULL_HUD && !SNACKMAN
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
    mov r11, 2 * FRUIT_SLOTS
.next:
    spend 2 * SPRITE_CYCLES + 60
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

.if !MINIMAL
.data
level_label:
    caption LEVEL_X - 2 * GLYPH_WIDTH - 2, LEVEL_Y, CREAM, "LV"
    captions_end
.code
.endif
