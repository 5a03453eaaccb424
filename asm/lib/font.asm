; Text and numbers for pages.asm, in a font of its own.
;
; The font has ASCII from the space to `~`, and any other character is drawn as `?`. The pixels
; around the strokes are kept, so rub old text out with draw_box. A character that is not
; wholly on the screen, all 8 rows of it, is left out.
;
; In the macros, `x`, `y` and `colour` are constants, 0 or more, or registers: r1, r2 and r4
; in that order, or higher ones. A `scale` of 2 doubles the size.

.use macros, pages, number_text, glyphs

const FONT_WIDTH = 6                ; from one character to the next, in pixels
const FONT_HEIGHT = 8               ; a capital's seven rows, and one for the tail of a "g"

; Draws a string that is written in place, with its top left corner at x and y.
; clobbers: r1-r9, flags
.macro draw_text x, y, text, colour, scale = 1
    page_arguments x, y, .string, colour
    font_call scale
    .data
.string:
    U8 text, 0
.endmacro

; The same, midway between the screen's sides.
; clobbers: r1-r9, flags
.macro draw_centred_text y, text, colour, scale = 1
    const .width = (len(text) * FONT_WIDTH - 1) * scale
    .assert .width <= SCREEN_WIDTH, "this text is {.width} pixels wide, and the screen only {SCREEN_WIDTH}"
    draw_text max(SCREEN_WIDTH - .width, 0) / 2, y, text, colour, scale
.endmacro

; Draws the number in a variable, with no leading zeros.
; clobbers: r1-r9, flags
.macro draw_number x, y, variable, colour, scale = 1
    page_arguments x, y, variable, colour
    load_32 r3, [r3]
    call font_spell
    font_call scale
.endmacro

; Turns a number into the string for font_draw, with no leading zeros.
; in:       r3 = the number, up to 999,999,999; a larger one gives that
; out:      r3 = the string, good until the next call; r1, r2 and r4 are kept
; clobbers: r5-r8, flags
; cycles:   at most 200, and 4 for each unit of each digit
font_spell:
    mov r6, r1
    mov r7, r2
    mov r8, r4
    mov r1, r3
    call number_text
    mov r3, r1
    mov r1, r6
    mov r2, r7
    mov r4, r8
    ret

; Draws a string that ends in 0.
; in:       r1 = x, r2 = y, of its top left corner, r3 = the string, r4 = the colour
; clobbers: r1-r9, flags
; cycles:   at most 110, and for each character 90 and 2 a pixel of its strokes: about 120
font_draw:
    font_routine 1

; Draws a string at twice the size.
; in:       r1 = x, r2 = y, of its top left corner, r3 = the string, r4 = the colour
; clobbers: r1-r9, flags
; cycles:   at most 110, and for each character 90 and 4 a pixel of its strokes: about 150
font_draw_large:
    font_routine 2

; Internal.

.macro font_call scale
    .if scale == 1
        call font_draw
    .elif scale == 2
        call font_draw_large
    .else
        .error "the scale of a text is 1 or 2, not {scale}"
    .endif
.endmacro

; The whole of a routine that draws a string.
.macro font_routine scale
    const .colour = r5
    const .place = r6
    const .text = r8
    const .end = r9                 ; just past the last character that fits
    lsl .colour, r4, 8
    or .colour, .colour, r4
    mov .text, r3
    cmp r2, 0
    jl .done
    add flags, r2, FONT_HEIGHT * scale
    jump_if_at_least flags, SCREEN_HEIGHT + 1, .done
.off_the_left:
    cmp r1, 0
    jge .measure
    load_8 flags, [.text]
    jump_if_equal flags, 0, .done
    add .text, .text, 1
    add r1, r1, FONT_WIDTH * scale
    jmp .off_the_left
.measure:
    sub .end, .text, 1
    sub r3, r1, scale               ; the right edge of the last character so far
.fit:
    add .end, .end, 1
    add r3, r3, FONT_WIDTH * scale
    jump_if_at_least r3, SCREEN_WIDTH + 1, .measured
    load_8 flags, [.end]
    jump_unless_equal flags, 0, .fit
.measured:
    jump_if_equal .end, .text, .done
    sub r3, r3, r1
    sub r3, r3, FONT_WIDTH * scale
    mov r4, FONT_HEIGHT * scale
    call page_claim
.character:
    load_8 r1, [.text]
    glyph_find r1
    .repeat FONT_HEIGHT, y
        load_8 flags, [r1]          ; a jump tests bit 0, 1 or 2 of `flags`
        font_dot jne, 0, y, scale
        font_dot jae, 1, y, scale
        font_dot jge, 2, y, scale
        lsr flags, flags, 3
        font_dot jne, 3, y, scale
        font_dot jae, 4, y, scale
        .if y < FONT_HEIGHT - 1
            add r1, r1, GLYPHS_PER_BAND
        .endif
    .endrepeat
    add .place, .place, FONT_WIDTH * scale
    add .text, .text, 1
    jump_if_below .text, .end, .character
.done:
    ret
.endmacro

; Paints a pixel of the glyph at r6 in the colour in r5, unless the jump `skip` is taken.
.macro font_dot skip, x, y, scale
    skip .skipped
    .repeat scale, row
        add r2, r6, (y * scale + row) * SCREEN_WIDTH + x * scale
        .if scale == 1
            store_8 [r2], r5
        .else
            store_16 [r2], r5
        .endif
    .endrepeat
.skipped:
.endmacro
