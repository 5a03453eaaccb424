; Rectangles in Pixel 8.
;
; The program defines SCREEN_WIDTH, in pixels.

.use macros

; Fills a rectangle with one colour. Nothing is clipped.
; in:       r1 = address of its top left pixel, r2 = width, r3 = height (both 1 or more),
;           r4 = the colour times FOUR_PIXELS
; clobbers: r1, r3, r5, r6, flags
; cycles:   about 10 a row, and 1 a pixel; 4 a pixel if it is narrower than 4
rect_fill:
    const .pixel = r5
    const .last = r6
    jump_if_below r2, 4, .narrow_row
.row:
    mov .pixel, r1
    add .last, r1, r2
    sub .last, .last, 4
.word:
    store_32 [.pixel], r4
    add .pixel, .pixel, 4
    jump_if_below .pixel, .last, .word
    store_32 [.last], r4            ; may overlap the word before, so any width works
    add r1, r1, SCREEN_WIDTH
    count_down r3, .row
    ret
.narrow_row:
    add .pixel, r1, r2
.byte:
    sub .pixel, .pixel, 1
    store_8 [.pixel], r4
    jump_unless_equal .pixel, r1, .byte
    add r1, r1, SCREEN_WIDTH
    count_down r3, .narrow_row
    ret
