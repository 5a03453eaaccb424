; Drawing for the device page: the test card, and text in a font of 3 by 5 pixels.

const ST_BAR = 3                    ; the width of a colour bar, in words
const ST_CIRCLE_X = 98
const ST_CIRCLE_Y = 11
const ST_CIRCLE_RADIUS = 8

; A row of rectangles. Across the screen everything is counted in words of four pixels.
.record SelftestRectangles
    start: U16                      ; the offset of the first one's top left pixel
    words: U8
    rows: U8
    count: U8                       ; 0 ends a list
    step: U8                        ; added to the colour from one to the next
    colour: U8
    pixels: U8                      ; which of a word's four get the colour, a bit each
.endrecord

; Colour bars, ramps of red, green and blue, a circle, fine stripes, and a frame round all.
; in:       r1 = st_card
st_draw_card:
    const .x = r1                   ; in 256ths of a pixel from the centre
    const .y = r2
    st_call st_draw_rectangles, r12
    mov .x, ST_CIRCLE_RADIUS << 8
    mov .y, 0
    mov r5, 101                     ; 2 pi, in steps of a sixteenth of a radian
    mov r6, 0xFF
.next_step:
    asr r3, .y, 4
    sub .x, .x, r3
    asr r3, .x, 4
    add .y, .y, r3
    add r3, .y, (ST_CIRCLE_Y << 8) + 128
    lsr r3, r3, 8
    st_pixel_row r4, r3
    add r3, .x, (ST_CIRCLE_X << 8) + 128
    lsr r3, r3, 8
    add r4, r4, r3
    store_8 [r4], r6
    sub r5, r5, 1
    st_until r5, 0, .next_step
    st_call st_wait
    mov r1, st_line_labels
    .repeat 3
        st_call st_write_line
    .endrepeat
    jmp st_show_keys

; address = that of the first pixel in a row. clobbers: row
.macro st_pixel_row address, row
    .assert ST_WIDTH == 128 - 16, "this multiplies by 112"
    lsl address, row, 7
    lsl row, row, 4
    sub address, address, row
    add address, address, st_picture
.endmacro

; Draws a list of SelftestRectangles, an entry in each frame.
; in:       r1 = the list
; out:      r1 = the list after it
; clobbers: r2-r7, r9-r11, r13, flags; returns to r12
st_draw_rectangles:
    const .corner = r2
    const .pixels = r3
    const .row = r4
    const .end = r5
    const .left = r6
    const .colour = r7
    const .columns = r13
    st_call st_wait
    st_field_8 .left, SelftestRectangles.count
    st_expect .left, 0, .draw
    add r1, r1, SelftestRectangles.size
    jmp r12
.draw:
    load_16 .corner, [r1]
    add .corner, .corner, st_picture
    st_field_8 .colour, SelftestRectangles.colour
.next_rectangle:
    lsl .pixels, .colour, 8
    or .pixels, .pixels, .colour
    lsl flags, .pixels, 16
    or .pixels, .pixels, flags
    st_field_8 flags, SelftestRectangles.pixels
    lsl flags, flags, 2
    add flags, flags, st_pixel_masks
    load_32 flags, [flags]
    and .pixels, .pixels, flags
    st_field_8 .row, SelftestRectangles.rows
    st_pixel_row .end, .row
    sub .end, .end, st_picture
    add .end, .end, .corner
    st_field_8 .columns, SelftestRectangles.words
.next_column:
    mov .row, .corner
.next_row:
    store_32 [.row], .pixels
    add .row, .row, ST_WIDTH
    cmp .row, .end
    jb .next_row
    add .corner, .corner, 4
    add .end, .end, 4
    sub .columns, .columns, 1
    st_until .columns, 0, .next_column
    st_field_8 flags, SelftestRectangles.step
    add .colour, .colour, flags
    sub .left, .left, 1
    st_until .left, 0, .next_rectangle
    add r1, r1, SelftestRectangles.size
    jmp st_draw_rectangles

.macro st_field_8 result, offset
    add result, r1, offset
    load_8 result, [result]
.endmacro

; Writes an st_line, and ends the frame. Each # is the next hex digit of r2, from the left,
; and so is each *, except that it is blank until a digit has been more than 0.
; in:       r1 = the line, r2 = the digits
; out:      r1 = the line after it
; clobbers: r2-r7, r9-r11, flags; returns to r13
; cycles:   about 60 a character
st_write_line:
    const .cell = r3
    const .glyph = r4
    const .seen = r7                ; the digits so far, or-ed together
    load_8 r4, [r1]
    st_pixel_row .cell, r4
    st_field_8 r4, 1
    lsl r4, r4, 2
    add .cell, .cell, r4
    add r1, r1, 2
    mov .seen, 0
.next:
    load_8 r5, [r1]
    add r1, r1, 1
    cmp r5, 0
    je st_wait
    mov .glyph, r5
    cmp r5, '*'
    ja .look_up
    cmp r5, ' '
    je .blank
    lsr .glyph, r2, 28
    lsl r2, r2, 4
    or .seen, .seen, .glyph
    st_expect r5, '*', .digit
    st_expect .seen, 0, .digit
.blank:
    mov .glyph, ST_BLANK_GLYPH
    jmp .look_up
.digit:
    cmp .glyph, 10
    add .glyph, .glyph, '0'
    jb .look_up
    add .glyph, .glyph, 'A' - '0' - 10
.look_up:
    add .glyph, .glyph, .glyph
    add .glyph, .glyph, st_font - 2 * ST_FIRST_GLYPH
    load_16 .glyph, [.glyph]
    lsl .glyph, .glyph, 3           ; each row in turn becomes an offset in st_pixel_masks
    add r5, .cell, 5 * ST_WIDTH
.next_row:
    sub r5, r5, ST_WIDTH
    and r6, .glyph, 7 << 3
    add r6, r6, st_pixel_masks
    load_32 r6, [r6]
    store_32 [r5], r6
    lsr .glyph, .glyph, 3
    st_until r5, .cell, .next_row
    add .cell, .cell, 4
    jmp .next

.macro st_rectangles x, y, words, rows, colour, count = 1, step = 0, pixels = 0b1111
    U16 y * ST_WIDTH + 4 * x
    U8 words, rows, count, step, colour, pixels
.endmacro

.macro st_last_rectangle
    st_rectangles 0, 0, 0, 0, 0, 0
.endmacro

st_blank:
    .repeat 4, quarter
        st_rectangles 7 * quarter, 0, 7, ST_HEIGHT, 0
    .endrepeat
    st_last_rectangle

st_card:
    st_rectangles 1 + 0 * ST_BAR, 2, ST_BAR, 12, 0b111_111_11
    st_rectangles 1 + 1 * ST_BAR, 2, ST_BAR, 12, 0b111_111_00
    st_rectangles 1 + 2 * ST_BAR, 2, ST_BAR, 12, 0b000_111_11
    st_rectangles 1 + 3 * ST_BAR, 2, ST_BAR, 12, 0b000_111_00
    st_rectangles 1 + 4 * ST_BAR, 2, ST_BAR, 12, 0b111_000_11
    st_rectangles 1 + 5 * ST_BAR, 2, ST_BAR, 12, 0b111_000_00
    st_rectangles 1 + 6 * ST_BAR, 2, ST_BAR, 12, 0b000_000_11
    st_rectangles 1, 22, ST_BAR, 3, 0b001_000_00, 7, 0b001_000_00
    st_rectangles 1, 25, ST_BAR, 3, 0b000_001_00, 7, 0b000_001_00
    st_rectangles 1, 28, 7, 3, 0b000_000_01, 3, 0b000_000_01
    st_rectangles 23, 22, 4, 9, 0xFF, 1, 0, 0b1010
    st_rectangles 0, 1, 1, ST_HEIGHT - 2, 0xFF, 1, 0, 0b1000
    st_rectangles 27, 1, 1, ST_HEIGHT - 2, 0xFF, 1, 0, 0b0001
    st_rectangles 0, 0, 28, 1, 0xFF
    st_rectangles 0, ST_HEIGHT - 1, 28, 1, 0xFF
    st_last_rectangle

; Four pixels, white where the index has a bit.
st_pixel_masks:
    .repeat 16, bits
        U8 (bits >> 3 & 1) * 0xFF, (bits >> 2 & 1) * 0xFF, (bits >> 1 & 1) * 0xFF, (bits & 1) * 0xFF
    .endrepeat

; An octal digit is a row of three pixels.
const ST_FIRST_GLYPH = ','
const ST_BLANK_GLYPH = '-'
st_font:
    U16 0o00024, 0, 0o00002, 0                                              ; , - . /
    U16 0o75557, 0o26227, 0o71747, 0o71317, 0o55711                         ; 0-4
    U16 0o74717, 0o74757, 0o71122, 0o75757, 0o75717                         ; 5-9
    U16 0o02020, 0, 0, 0, 0, 0, 0                                           ; : to @
    U16 0o25755, 0o65656, 0o34443, 0o65556, 0o74647, 0o74644, 0o34553       ; A-G
    U16 0o55755, 0o72227, 0o11152, 0o55655, 0o44447, 0o57755, 0o65555       ; H-N
    U16 0o25552, 0o65644, 0o25563, 0o65655, 0o34216, 0o72222, 0o55557       ; O-U
    U16 0o55552, 0o55775, 0o55255, 0o55222, 0o71247                         ; V-Z
    .align 4
