; The interludes' screen. It has half as many pixels each way, so all on it is twice as large.
;
; It has two pages of its own, and no background: a sprite is drawn with its black, and
; cleaned away with zeros. pages_prepare brings the usual screen back.

.if !MINIMAL
const WINGS = 192                   ; the x of a cue at which an actor is just out of sight
const CLOSE_WIDTH = SCREEN_WIDTH / 8 * 4
const CLOSE_PAGE_ROWS = SCREEN_HEIGHT / 4       ; of SCREEN_WIDTH bytes
const CLOSE_PAGE_BYTES = CLOSE_PAGE_ROWS * SCREEN_WIDTH

; Actors come and go behind a strip on each side of the view, which stays black. The end of one row and the
; start of the next may share it.
const STRIP_WIDTH = (ACTOR_SIZE + 3) / 4 * 4
const CLOSE_VIEW_WIDTH = min(WINGS, CLOSE_WIDTH) - STRIP_WIDTH
const CLOSE_VIEW_LEFT = (CLOSE_WIDTH - CLOSE_VIEW_WIDTH) / 2

.ram far
    close_pages: U8[2 * CLOSE_PAGE_BYTES]
.endram

.macro close_heading text
    caption CLOSE_WIDTH * (CLOSE_WIDTH / 8) + (CLOSE_WIDTH - len(text) * GLYPH_WIDTH) / 2, 0, CREAM, text
.endmacro

; Shows this screen, with only a heading on it.
; in:       r8 = a close_heading
; out:      r8 = just past it
; clobbers: r1-r7, r11, r13, flags
close_up_begin:
    li r1, close_pages
    li r2, close_pages + CLOSE_PAGE_BYTES
    call pages_choose
    mov r7, r1
    mov r2, SCREEN_WIDTH
    mov r11, 2 * CLOSE_PAGE_ROWS
    mov r4, BLACK
    call area_fill
    caption_open
    load_32 r1, [back_pixels]
    add r6, r6, r1
.letter:
    spend 2 * GLYPH_CYCLES
    mov r2, r6
    call close_up_glyph
    li r2, CLOSE_PAGE_BYTES
    add r2, r2, r6
    call close_up_glyph
    add r6, r6, GLYPH_WIDTH
    add r8, r8, 1
    count_down r7, .letter
    screen_set SCREEN_RESOLUTION, CLOSE_WIDTH / 4 - 1
    jmp page_flip

; As glyph_draw, but r8 = the character's address.
; clobbers: r1, r2, r4, r5, flags
close_up_glyph:
    load_8 r1, [r8]
    glyph_body CLOSE_WIDTH

; Does for this screen what sprite_draw does for the usual one. The sprite may leave by a side.
; in:       r1 = a sprite of ACTOR_SIZE, r2 = x, r3 = y of its middle on the usual screen
; clobbers: r1-r8, flags
close_up_draw:
    const .x = r6                   ; of its last column, in the view
    const .row = r7                 ; where the view starts, in its top row
    asr .x, r2, 1
    add_signed .x, .x, ACTOR_SIZE / 2 - CLOSE_VIEW_LEFT
    jump_if_at_least .x, CLOSE_VIEW_WIDTH + ACTOR_SIZE - 1, .done
    sprite_find
    lsr r3, r3, 1
    multiply .row, r3, CLOSE_WIDTH
    sub .row, .row, ACTOR_SIZE / 2 * CLOSE_WIDTH - CLOSE_VIEW_LEFT
    add r2, .row, .x
    sub r2, r2, ACTOR_SIZE - 1
    load_32 r1, [back_page]
    mov r3, close_up_erase
    box_note r1, r2, zr, r3
    load_32 r1, [back_pixels]
    add .row, .row, r1
    add r2, r2, r1
    load_field r1, this_sprite, Sprite.pixels
    li r3, NO_TINT
    picture_rows ACTOR_SIZE, ACTOR_SIZE, 0, 0, CLOSE_WIDTH
    sub r2, .row, STRIP_WIDTH
    jump_if_below .x, ACTOR_SIZE - 1, close_up_erase
    add r2, .row, CLOSE_VIEW_WIDTH
    jump_if_at_least .x, CLOSE_VIEW_WIDTH, close_up_erase
.done:
    ret

; Blacks out a sprite, or the strip beside it.
; in:       r2 = the address of the top left pixel
; clobbers: r2, r5, flags
close_up_erase:
    add r5, r2, ACTOR_SIZE * CLOSE_WIDTH
.row:
    .repeat STRIP_WIDTH / 4, word
        store_32 [r2], zr
        add r2, r2, word < STRIP_WIDTH / 4 - 1 ? 4 : CLOSE_WIDTH - 4 * word
    .endrepeat
    jump_if_below r2, r5, .row
    ret
.endif
