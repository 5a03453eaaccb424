; The phone's display: an 84 x 48 picture of one bit a pixel. The phone's pixels are taller
; than wide, so each is shown as a dot of 3 x 4.
;
; There are two pages, and each knows the picture that it holds. A new picture goes to the
; hidden one, only where it differs and a slice at a time, and then the pages change places.

const LCD_WIDTH = 84
const LCD_HEIGHT = 48
const DOT_WIDTH = 3
const DOT_HEIGHT = 4

; The glass is a little larger than the picture: three words across.
const LCD_ROW_WORDS = 3
const LCD_ROW_BYTES = 4 * LCD_ROW_WORDS
const LCD_MARGIN_X = (32 * LCD_ROW_WORDS - LCD_WIDTH) / 2
const LCD_MARGIN_Y = 2
const LAYER_BYTES = LCD_HEIGHT * LCD_ROW_BYTES
const GLASS_ROWS = LCD_HEIGHT + 2 * LCD_MARGIN_Y
const GLASS_WORDS = GLASS_ROWS * LCD_ROW_WORDS
const WORDS_PER_SLICE = 8           ; each takes about 280 cycles

const SCREEN_WIDTH = 336
const SCREEN_HEIGHT = SCREEN_WIDTH * 3 / 4
const GLASS_WIDTH = 32 * LCD_ROW_WORDS * DOT_WIDTH
const GLASS_HEIGHT = GLASS_ROWS * DOT_HEIGHT
const GLASS_X = (SCREEN_WIDTH - GLASS_WIDTH) / 2
const GLASS_Y = 15
const GLASS_BOTTOM = GLASS_Y + GLASS_HEIGHT

const INK = 0b001_001_00
const GLASS_UNLIT = 0b100_101_01
const GLASS_LIT = 0b101_110_01
const CASE_BLUE = 0b001_001_01
const CASE_SILVER = 0b101_101_10

.record Page
    pixels: U32                     ; its address
    lit: U32
    holds: U32[GLASS_WORDS]
.endrecord

.ram
    lcd_glass: U32[GLASS_WORDS]
    lcd_pages: Page[2]
    lcd_hidden: U32                 ; a Page
    lcd_busy: U32                   ; 1 until the picture is on show; do not paint meanwhile
    lcd_offset: U32                 ; in lcd_glass, of the next word to compare
.endram
const lcd_picture = lcd_glass + LCD_MARGIN_Y * LCD_ROW_BYTES

.ram far
    lcd_pixels: U32[2 * SCREEN_WIDTH * SCREEN_HEIGHT / 4]
.endram

; Draws the phone on both pages, with blank glass, and shows the first. Until it is told
; otherwise the screen shows the program as text, so the other page, still black, goes on
; show before anything else is done.
; clobbers: r1-r7, flags
lcd_start:
    li r7, lcd_pixels + SCREEN_WIDTH * SCREEN_HEIGHT
    screen_set SCREEN_START, r7
    screen_pixel_8 SCREEN_WIDTH
    store_32 [lcd_pages + Page.size + Page.pixels], r7
    set lcd_hidden, lcd_pages + Page.size
    li r7, lcd_pixels
    store_32 [lcd_pages + Page.pixels], r7
    call draw_phone
    screen_set SCREEN_START, r7
    load_32 r7, [lcd_pages + Page.size + Page.pixels]
    jmp draw_phone

; r1 = the address of a pixel of the page at r7.
.macro page_pixel x, y
    li r1, y * SCREEN_WIDTH + x
    add r1, r1, r7
.endmacro

; Fills a rectangle of the page at r7.
.macro case_rect x, y, width, height, colour
    page_pixel x, y
    mov r2, width
    mov r3, height
    li r4, colour * FOUR_PIXELS
    call rect_fill
.endmacro

; Fills a border round the glass, with the given thickness at the sides, above and below.
.macro case_border sides, above, below, colour
    case_rect GLASS_X - sides, GLASS_Y - above, GLASS_WIDTH + 2 * sides, above, colour
    case_rect GLASS_X - sides, GLASS_BOTTOM, GLASS_WIDTH + 2 * sides, below, colour
    case_rect GLASS_X - sides, GLASS_Y, sides, GLASS_HEIGHT, colour
    case_rect GLASS_X + GLASS_WIDTH, GLASS_Y, sides, GLASS_HEIGHT, colour
.endmacro

; in:       r7 = a page's pixels
; clobbers: r1-r6, flags
draw_phone:
    case_border GLASS_X, GLASS_Y, SCREEN_HEIGHT - GLASS_BOTTOM, CASE_BLUE
    case_border 8, 3, 3, CASE_SILVER            ; two that overlap, for round corners
    case_border 6, 5, 5, CASE_SILVER
    case_border 1, 1, 1, INK
    case_rect GLASS_X, GLASS_Y, GLASS_WIDTH, GLASS_HEIGHT, GLASS_UNLIT
    case_rect SCREEN_WIDTH / 2 - 18, 3, 36, 3, BLACK
    page_pixel (SCREEN_WIDTH - sprite_keys_width) / 2, SCREEN_HEIGHT - sprite_keys_height
    mov r2, sprite_keys
    mov r3, sprite_keys_width
    mov r4, sprite_keys_height
    jmp picture_draw

; Brings the hidden page into a new light while there is time, so that the next picture is
; not held up by that.
; in:       r1 = 1 for the backlight, else 0
; clobbers: r1-r3, flags
lcd_match_light:
    load_32 r2, [lcd_hidden]
    load_field r2, r2, Page.lit
    jump_if_equal r1, r2, nothing
    ; falls through

; Starts to show lcd_picture. Call lcd_continue for as long as lcd_busy is set.
; in:       r1 = 1 for the backlight, else 0
; clobbers: r1-r3, flags
lcd_begin:
    const .page = r2
    set lcd_busy, 1
    clear lcd_offset
    load_32 .page, [lcd_hidden]
    load_field r3, .page, Page.lit
    jump_if_equal r1, r3, nothing
    store_field .page, Page.lit, r1
    add r2, .page, Page.holds       ; the light changes every pixel, so make every word differ
    mov r1, lcd_glass
.row:
    .repeat LCD_ROW_WORDS
        load_32 r3, [r1]
        not r3, r3
        store_32 [r2], r3
        add r1, r1, 4
        add r2, r2, 4
    .endrepeat
    jump_if_below r1, lcd_glass + 4 * GLASS_WORDS, .row
    ret

; Draws a slice of what differs, and shows the page once nothing does.
; clobbers: r1-r9, flags
lcd_continue:
    const .word = r1
    const .offset = r5
    const .holds = r6
    const .pixels = r7
    const .palette = r8
    const .allowance = r9
    load_32 r1, [lcd_hidden]
    add .holds, r1, Page.holds
    load_field .pixels, r1, Page.pixels
    load_field r2, r1, Page.lit
    multiply .palette, r2, PALETTE_BYTES
    add .palette, .palette, palettes
    load_32 .offset, [lcd_offset]
    mov .allowance, WORDS_PER_SLICE
.compare:
    add r2, .offset, lcd_glass
    load_32 .word, [r2]
    add r2, .offset, .holds
    load_32 r3, [r2]
    jump_unless_equal .word, r3, .differs
    add .offset, .offset, 4
    jump_if_below .offset, 4 * GLASS_WORDS, .compare

    screen_set SCREEN_START, .pixels
    clear lcd_busy
    load_32 r1, [lcd_hidden]
    xor r1, r1, lcd_pages ^ (lcd_pages + Page.size)     ; the other one
    store_32 [lcd_hidden], r1
    ret
.differs:
    store_32 [r2], .word
    add r2, .offset, word_places
    load_32 r2, [r2]
    add r2, r2, .pixels
    .repeat 8                       ; four dots are three words wide
        lsr r3, .word, 28
        lsl .word, .word, 4
        lsl r3, r3, PATTERN_SHIFT
        add r3, r3, .palette
        .repeat DOT_WIDTH
            load_32 flags, [r3]
            store_32 [r2], flags
            .repeat DOT_HEIGHT - 1, row
                add r4, r2, (row + 1) * SCREEN_WIDTH
                store_32 [r4], flags
            .endrepeat
            add r2, r2, 4
            add r3, r3, 4
        .endrepeat
    .endrepeat
    count_down .allowance, .compare
    store_32 [lcd_offset], .offset
    ret

; The screen's twelve pixels for each pattern of four dots, and a word to spare.
const PATTERN_SHIFT = 4
const PALETTE_BYTES = 16 << PATTERN_SHIFT
.macro palette glass
    .repeat 16, pattern
        .repeat 4, dot
            const .colour = pattern & (8 >> dot) ? INK : glass
            U8 .colour, .colour, .colour
        .endrepeat
        U32 0
    .endrepeat
.endmacro

.data
palettes:
    palette GLASS_UNLIT
    palette GLASS_LIT

; Where in a page each word of the glass starts.
word_places:
    .repeat GLASS_WORDS, word
        const .x = GLASS_X + word % LCD_ROW_WORDS * 32 * DOT_WIDTH
        const .y = GLASS_Y + word / LCD_ROW_WORDS * DOT_HEIGHT
        U32 .y * SCREEN_WIDTH + .x
    .endrepeat
.code
