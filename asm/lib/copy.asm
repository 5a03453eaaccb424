; Copying boxes of pixels in Pixel 8, as fast as Symphony can.
;
; The program defines SCREEN_WIDTH, in pixels.

.use macros

const COPY_ROW_BYTES = 16           ; of the code that copies one row

; The whole of a routine that copies a box from one page to another, in columns four pixels
; wide. The rows are unrolled, `rows` of them, and a lower box jumps in part of the way down.
; in:       r1 = from, r2 = to, r3 = width, 1 or more, which is rounded up to a multiple of 4,
;           r4 = the routine's address + (rows + 1 - height) * COPY_ROW_BYTES
; clobbers: r1-r3, r5-r7, flags
; cycles:   4, and for each column 4 a row and 5 more
.macro copy_columns rows
    const .from = r5
    const .to = r6
    add r3, r1, r3
.column:
    mov .from, r1
    mov .to, r2
    jmp r4
    .repeat rows, row
        load_32 r7, [.from]
        store_32 [.to], r7
        .if row < rows - 1
            add .from, .from, SCREEN_WIDTH
            add .to, .to, SCREEN_WIDTH
        .endif
    .endrepeat
    add r1, r1, 4
    add r2, r2, 4
    jump_if_below r1, r3, .column
    ret
.endmacro
