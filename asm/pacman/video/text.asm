; Text, and the small opaque pictures that it is made of.

const GLYPH_CYCLES = GLYPH_ROWS * ((GLYPH_WIDTH + 3) / 4 * 5 + 2) + 25
    box_cycles GLYPH_BOX_CYCLES, GLYPH_WIDTH, GLYPH_ROWS

; A line of text and where it goes. Its characters follow it. A list of captions ends with
; one of length 0.
.record Caption
    length: U16
    place: U32
    tint: U32
.endrecord

.macro caption x, y, colour, text
    U16 len(text)
    U32 y * SCREEN_WIDTH + x, colour * FOUR_PIXELS
    U8 text
.endmacro

.macro centred_caption y, colour, text
    caption SCREEN_CENTRE - len(text) * GLYPH_WIDTH / 2, y, colour, text
.endmacro

.macro captions_end
    U16 0
.endmacro

; Draws a picture of a fixed size, at least 4 pixels wide. Each
; pixel is ANDed with a tint, so a white picture comes out in that colour. With `overlay`
; it is ORed with what is there. The picture's rows are `width` + `gap` bytes apart, and the
; screen's are `stride`.
; in:       r1 = the picture, r2 = the address of the top left pixel, r3 = the tint
; clobbers: r1, r2, r4, r5, flags
.macro picture_rows width, height, overlay = 0, gap = 0, stride = SCREEN_WIDTH
    const .words = (width + 3) / 4
    add r5, r1, (width + gap) * height
.row:
    .repeat .words, word
        load_32 r4, [r1]
        and r4, r4, r3
        .if overlay
            load_32 flags, [r2]
            or r4, r4, flags
        .endif
        store_32 [r2], r4
        .if word == .words - 1
            add r1, r1, 4 + gap
            add r2, r2, stride - (width - 4)
        .else
            const .step = min(4, width - 4 - 4 * word)  ; the last word may overlap
            add r1, r1, .step
            add r2, r2, .step
        .endif
    .endrepeat
    jump_if_below r1, r5, .row
.endmacro

; Draws a character, in its colour on black.
; in:       r1 = the character, r2 = the address of the top left pixel, r3 = the tint
; clobbers: r1, r2, r4, r5, flags
glyph_draw:
    glyph_body SCREEN_WIDTH

.macro glyph_body stride
    multiply r4, r1, GLYPH_WIDTH * GLYPH_HEIGHT
    li r1, sprite_font - ' ' * GLYPH_WIDTH * GLYPH_HEIGHT
    add r1, r1, r4
    picture_rows GLYPH_WIDTH, GLYPH_ROWS, 0, 0, stride
    ret
.endmacro

; Notes that a character in the background has changed.
; in:       r1 = its place
; clobbers: r2, r3, flags
glyph_touch:
    increase work_owed, GLYPH_BOX_CYCLES
    mov r2, GLYPH_WIDTH
    box_rows r3, GLYPH_ROWS
    jmp pages_touch

; Draws a row of characters.
; in:       r8 = the characters, r7 = how many (not 0), r6 = the address of the top left
;           pixel, r3 = the tint
; out:      r8 = just past the characters
; clobbers: r1, r2, r4-r7, r13, flags
text_draw:
    spend GLYPH_CYCLES
    load_8 r1, [r8]
    mov r2, r6
    call glyph_draw
    add r6, r6, GLYPH_WIDTH
    add r8, r8, 1
    count_down r7, text_draw
    ret

; Reads a caption's record.
; in:       r8 = the caption
; out:      r8 = its characters, r7 = its length, r6 = its place, r3 = its tint
.macro caption_open
    load_16 r7, [r8]
    load_field r6, r8, Caption.place
    load_field r3, r8, Caption.tint
    add r8, r8, Caption.size
.endmacro

; Draws a list of captions in the background.
; in:       r8 = the list
; clobbers: r1-r9, r13, flags
captions_draw:
    li r9, background
    ; falls through

; The same on any page.
; in:       r8 = the list, r9 = the page's pixels
; clobbers: r1-r8, r13, flags
captions_draw_on:
    caption_open
    jump_if_equal r7, 0, .done
    add r6, r6, r9
    call text_draw
    jmp captions_draw_on
.done:
    ret
