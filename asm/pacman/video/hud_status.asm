; The spare lives and the level. A full HUD has a row of icons below the maze, which the rules
; may add to. A short one shows lives at the end of its line, with a character of the font.

const ICON_SLOTS = 14
const ICON_SPACING = 16
const ICONS_Y = SCREEN_HEIGHT - HUD_BELOW / 2
const LIFE_GLYPH = '@'

; With the extra life there are LIVES to spare. If they might not fit, they are one icon and a digit.
const LIFE_SLOTS = FULL_HUD ? 4 : 3
const LIVES_ARE_COUNTED = LIVES > LIFE_SLOTS
const LIFE_SPACING = FULL_HUD ? ICON_SPACING : GLYPH_WIDTH + 1

; What is cleared before they are drawn.
const STATUS_WIDTH = FULL_HUD ? ICON_SLOTS * ICON_SPACING : LIFE_SLOTS * LIFE_SPACING
const STATUS_HEIGHT = FULL_HUD ? ACTOR_SIZE : GLYPH_ROWS
const STATUS_LEFT = FULL_HUD ? HUD_LEFT : SCREEN_WIDTH - STATUS_WIDTH
const STATUS_TOP = FULL_HUD ? ICONS_Y - ACTOR_SIZE / 2 : 0

const LEVEL_DIGITS = 2
const LEVEL_X = FULL_HUD ? HUD_LEFT + 86 : MINIMAL ? 14 * GLYPH_WIDTH - 2 : STATUS_LEFT - 3 * GLYPH_WIDTH
const LEVEL_Y = FULL_HUD ? ICONS_Y - GLYPH_HEIGHT / 2 : 0

const LIFE_CYCLES = FULL_HUD ? SPRITE_CYCLES + 25 : GLYPH_CYCLES + 25
const LEVEL_CYCLES = 20

.ram
    lives_shown: U32                ; the one in play included
    level_text: U8[LEVEL_DIGITS]
.endram

; Draws the lives, the level and any icons in the background.
; clobbers: r1-r11, r13, flags
hud_draw_status:
    const .slot = r11
    li r7, background + STATUS_TOP * SCREEN_WIDTH + STATUS_LEFT
    mov r2, STATUS_WIDTH
    mov r11, STATUS_HEIGHT
    mov r4, BLACK
    call area_fill
    .if FULL_HUD
        on_draw_icons
    .endif
    load_32 .slot, [player + Player.lives]
    store_32 [lives_shown], .slot
    .if LIVES_ARE_COUNTED
        spend LIFE_CYCLES
        sub .slot, .slot, 1
        call lives_count_draw
        mov .slot, 2
    .endif
    jump_if_below .slot, LIFE_SLOTS + 1, .next_life
    mov .slot, LIFE_SLOTS
.life:
    spend LIFE_CYCLES
    call life_draw
.next_life:
    count_down .slot, .life
    .if !MINIMAL
        mov r8, level_label
        call captions_draw
    .endif
    spend LEVEL_CYCLES
    load_32 r1, [player + Player.level]
    jump_if_below r1, 100, .fits
    mov r1, 99
.fits:
    mov r2, '0' << 8 | '0'
.tens:
    add flags, r2, r1
    store_16 [level_text + 0], flags
    add r2, r2, 1 << 8
    cmp r1, 10
    sub r1, r1, 10
    jae .tens
    mov r8, level_text
    mov r7, LEVEL_DIGITS
    li r6, background + LEVEL_Y * SCREEN_WIDTH + LEVEL_X
    li r3, (MINIMAL ? CREAM : WHITE) * FOUR_PIXELS
    jmp text_draw

; Shows a life that has been won, if this frame has time for it.
; in:       r11 = lives_shown
; clobbers: r1-r10, flags
hud_add_life:
    const .CYCLES = LIFE_CYCLES + (FULL_HUD ? WHOLE_BOX_CYCLES : GLYPH_BOX_CYCLES) + 50
    jump_unless_time_for .CYCLES, hud_update.done
    increase lives_shown
    .if LIVES_ARE_COUNTED
        call lives_count_draw
    .else
        call life_draw
    .endif
    .if FULL_HUD && !LIVES_ARE_COUNTED
        charge .CYCLES - WHOLE_BOX_CYCLES
        jmp sprite_touch
    .else
        charge .CYCLES
        mov r1, r10
        jmp glyph_touch
    .endif

.if LIVES_ARE_COUNTED
; Draws the number of spare lives in the background.
; in:       r11 = that number
; out:      r10 = its place
; clobbers: r1-r5, flags
lives_count_draw:
    li r10, LEVEL_Y * SCREEN_WIDTH + STATUS_LEFT + LIFE_SPACING + GLYPH_WIDTH / 4
    add r1, r11, '0'
    jmp life_glyph_draw
.endif

; Draws a spare life in the background.
; in:       r11 = which, from 1
; out:      r10 = its place; on a full HUD, all that sprite_locate gives
; clobbers: r1-r9, flags
life_draw:
    .if FULL_HUD
        mov r1, SPRITE_PACMAN + LEFT * PACMAN_POSES + 2
        ; falls through

; Draws an icon in the bottom row.
; in:       r1 = the sprite, r11 = its slot, from 1 at the left
; clobbers: r1-r5, r8-r10, flags
icon_draw:
        multiply r2, r11, ICON_SPACING
        add r2, r2, HUD_LEFT - ICON_SPACING / 2
        mov r3, ICONS_Y
        li r4, background
        jmp sprite_stamp
    .else
        multiply r10, r11, LIFE_SPACING
        add r10, r10, STATUS_LEFT - LIFE_SPACING
        mov r1, LIFE_GLYPH
        ; falls through
    .endif

.if LIVES_ARE_COUNTED || !FULL_HUD
; in:       r1 = a character, r10 = its place
; clobbers: r1-r5, flags
life_glyph_draw:
    li r2, background
    add r2, r2, r10
    li r3, YELLOW * FOUR_PIXELS
    jmp glyph_draw
.endif

.if !MINIMAL
.data
level_label:
    caption LEVEL_X - 2 * GLYPH_WIDTH - 2, LEVEL_Y, CREAM, "LV"
    captions_end
.code
.endif
