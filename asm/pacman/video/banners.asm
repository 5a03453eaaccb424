; Words over the maze. They are drawn on the back page, and go when it is next cleaned.

; A banner goes where the fruit is marked, or else across the middle of the screen. The
; player's name goes this far above it.
const NAME_RISE = (map_height > 20 ? 6 : 4) * TILE

; Words that do not fit between the walls get a frame, with this many pixels on each side.
const BANNER_MARGIN = 2 + GLYPH_WIDTH / 4
const BANNER_HALF_ROWS = (GLYPH_ROWS + 1) / 2 + BANNER_MARGIN
const BANNER_WIDTH_MAX = 10 * GLYPH_WIDTH
const BANNER_CYCLES = 130           ; until it first spends
const BANNER_SEARCH_CYCLES = BANNER_WIDTH_MAX * 5 / 4 + 8

.macro banner colour, text
    centred_caption 0, colour, text
    captions_end
.endmacro

; out:      r9 = the place where a banner's top row starts
; clobbers: r1, flags
banner_find_row:
    .if FRUIT_MARKS > 0
        load_16 r1, [fruit_point + Position.y]
        add_signed r1, r1, GRID_TOP
        jump_if_at_least r1, NAME_RISE + HUD_ABOVE + GLYPH_HEIGHT, .found
    .endif
    mov r1, SCREEN_HEIGHT / 2
.found:
    sub r1, r1, (GLYPH_ROWS + 1) / 2
    multiply r9, r1, SCREEN_WIDTH
    ret

; Looks for walls under a banner.
; in:       r8 = the banner, r9 = the place where its top row starts
; out:      r1 = 0 if there are none
; clobbers: r2-r7, r13, flags
banner_find_walls:
    const .pixel = r2
    const .row = r5
    const .rows = r6
    const .width = r7
    load_16 r1, [r8]
    multiply .width, r1, GLYPH_WIDTH
    load_field r1, r8, Caption.place
    li .row, walls_page - SCREEN_WIDTH
    add .row, .row, r1
    add .row, .row, r9
    mov .rows, GLYPH_ROWS + 2
    mov r1, 0
.next_row:
    spend BANNER_SEARCH_CYCLES
    add .pixel, .row, .width
.word:
    sub .pixel, .pixel, 4
    load_32 r3, [.pixel]
    or r1, r1, r3
    jump_if_below .row, .pixel, .word
    add .row, .row, SCREEN_WIDTH
    count_down .rows, .next_row
    ret

; in:       r8 = the banner
; clobbers: r1-r11, r13, flags
banner_draw:
    call banner_find_row
    ; falls through

; Draws a banner on a black plate.
; in:       r8 = the banner, r9 = the place where its top row starts
; clobbers: r1-r11, r13, flags
banner_draw_at:
    const .margin = r10
    mov .margin, BANNER_MARGIN
    call banner_measure
    load_32 r4, [back_page]
    box_rows r3, BANNER_HALF_ROWS   ; no one box is tall enough
    add r1, r7, BANNER_HALF_ROWS * SCREEN_WIDTH
.half:
    box_note r4, r7, r2, r3
    cmp r7, r1
    mov r7, r1
    jne .half
    call banner_find_walls
    mov r4, BLACK
    jump_unless_equal r1, 0, .framed
    mov .margin, 1
    jmp .plate
.framed:
    call banner_fill
    load_field r4, r8, Caption.tint
    call banner_fill
    mov r4, BLACK
.plate:
    call banner_fill
    load_32 r4, [back_pixels]
    add r9, r9, r4
    jmp captions_draw_on

; Measures a banner with a margin all round. Its last column is blank, so that is margin too.
; in:       r8 = the banner, r9 = the place where its top row starts, r10 = the margin
; out:      r7 = its place, r2 = its width, r11 = its height
; clobbers: r1, flags
banner_measure:
    load_field r7, r8, Caption.place
    add r7, r7, r9
    multiply r1, r10, SCREEN_WIDTH + 1
    sub r7, r7, r1
    load_16 r1, [r8]
    multiply r2, r1, GLYPH_WIDTH
    lsl r1, r10, 1
    add r2, r2, r1
    sub r2, r2, 1
    add r11, r1, GLYPH_ROWS
    ret

; Fills that rectangle on the back page, and makes the margin a pixel less.
; in:       as for banner_measure; r4 = the colour times FOUR_PIXELS
; clobbers: r1, r2, r7, r10, r11, r13, flags
banner_fill:
    call banner_measure
    load_32 r1, [back_pixels]
    add r7, r7, r1
    sub r10, r10, 1
    jmp area_fill

.data
banner_player_one:  banner CYAN, "PLAYER ONE"
banner_ready:       banner YELLOW, "READY!"
banner_one_ready:   banner YELLOW, "1UP READY"
banner_two_ready:   banner YELLOW, "2UP READY"
banner_paused:      banner WHITE, "PAUSED"
banner_game_over:   banner RED, "GAME OVER"
.code
