; Pictures in Pixel 8, from the manifest's sprites.
;
; The program defines SCREEN_WIDTH, in pixels.

.use macros

; Copies a picture to the screen. No colour is transparent, so each pixel is written once
; and nothing flickers. Keep a set of pictures one below another in a single file: number
; n then starts n * width * height bytes in. Nothing is clipped.
; in:       r1 = address of its top left pixel on the screen, r2 = the picture,
;           r3 = width, a multiple of 4, r4 = height (both 1 or more)
; clobbers: r1, r2, r4, r5, flags
; cycles:   about 6 a row and 1.5 a pixel
picture_draw:
    const .row_end = r5
    add .row_end, r2, r3
.word:
    load_32 flags, [r2]
    store_32 [r1], flags
    add r1, r1, 4
    add r2, r2, 4
    jump_if_below r2, .row_end, .word
    sub r1, r1, r3
    add r1, r1, SCREEN_WIDTH
    count_down r4, picture_draw
    ret
