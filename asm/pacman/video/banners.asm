; Words over the maze. They are drawn on the back page, and go when it is next cleaned.

; A banner goes where the fruit is marked, or else across the middle of the screen. The
; player's name goes this far above it.
const NAME_RISE = FULL_HUD ? 6 * TILE : 2 * GLYPH_HEIGHT + 2

; What it costs to clean the longest one away.
const BANNER_BOX_CYCLES = (10 * GLYPH_WIDTH / 4 + 1) * (4 * (GLYPH_ROWS + 2) + 5)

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

; in:       r8 = the banner
; clobbers: r1-r9, r13, flags
banner_draw:
    call banner_find_row
    ; falls through

; Draws a banner on a black plate, a pixel larger all round.
; in:       r8 = the banner, r9 = the place where its top row starts
; clobbers: r1-r9, r13, flags
banner_draw_at:
    const .length = r7
    load_16 .length, [r8]
    multiply r13, .length, (GLYPH_ROWS + 2) * (GLYPH_WIDTH + 3)
    spend r13
    load_field r1, r8, Caption.place
    add r1, r1, r9
    sub r1, r1, SCREEN_WIDTH + 1
    multiply r2, .length, GLYPH_WIDTH
    add r2, r2, 1
    load_32 r4, [back_page]
    box_rows r3, GLYPH_ROWS + 2
    box_note r4, r1, r2, r3
    load_32 r4, [back_pixels]
    add r1, r1, r4
    add r9, r9, r4
    mov r3, GLYPH_ROWS + 2
    mov r4, BLACK
    call rect_fill
    jmp captions_draw_on

.data
banner_player_one:  banner CYAN, "PLAYER ONE"
banner_ready:       banner YELLOW, "READY!"
banner_one_ready:   banner YELLOW, "1UP READY"
banner_two_ready:   banner YELLOW, "2UP READY"
banner_paused:      banner WHITE, "PAUSED"
banner_game_over:   banner RED, "GAME OVER"
.code
