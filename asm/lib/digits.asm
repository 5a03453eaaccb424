; Numbers in Pixel 8, such as a score.
;
; The program defines SCREEN_WIDTH, in pixels.

.use macros, number_text

const DIGIT_COLUMNS = 3             ; a digit's width in pixels
const DIGIT_ROWS = 5                ; its height
const DIGIT_PITCH = DIGIT_COLUMNS + 1   ; from one digit to the next

; Draws a number in decimal, with no leading zeros. The pixels around its strokes are kept.
; Nothing is clipped.
; in:       r1 = address of its top left pixel, r2 = the number, up to 999,999,999,
;           r3 = the colour
; clobbers: r1-r7, flags
; cycles:   about 180, and 130 a digit
digits_draw:
    const .text = r1
    const .shape = r2
    const .pixel = r3
    const .rows = r4
    const .place = r6
    const .colour = r7
    mov .place, r1
    mov .colour, r3
    mov r1, r2
    call number_text
.digit:
    load_8 .shape, [.text]
    jump_if_equal .shape, 0, .done
    sub .shape, .shape, '0'
    lookup_16 .shape, digit_shapes, .shape
    mov .pixel, .place
    mov .rows, DIGIT_ROWS
.row:
    .repeat DIGIT_COLUMNS
        jump_if_none .shape, 1 << (DIGIT_COLUMNS * DIGIT_ROWS - 1), .blank
        store_8 [.pixel], .colour
    .blank:
        lsl .shape, .shape, 1
        add .pixel, .pixel, 1
    .endrepeat
    add .pixel, .pixel, SCREEN_WIDTH - DIGIT_COLUMNS
    count_down .rows, .row
    add .place, .place, DIGIT_PITCH
    add .text, .text, 1
    jmp .digit
.done:
    ret

; Internal.

.data
; A bit a pixel, row by row from the top.
digit_shapes:
    U16 0b111_101_101_101_111
    U16 0b010_110_010_010_111
    U16 0b111_001_111_100_111
    U16 0b111_001_011_001_111
    U16 0b101_101_111_001_001
    U16 0b111_100_111_001_111
    U16 0b111_100_111_101_111
    U16 0b111_001_001_010_010
    U16 0b111_101_111_101_111
    U16 0b111_101_111_001_111
.code
