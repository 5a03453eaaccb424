; The screen shows memory as it changes, so drawing on it would flicker. There are two
; pages instead: one is shown while the next picture is drawn on the other.

const SCREEN_WIDTH = 96
const SCREEN_HEIGHT = SCREEN_WIDTH * 3 / 4
const PAGE_BYTES = SCREEN_WIDTH * SCREEN_HEIGHT
const BACKGROUND = 0b000_000_01     ; a pixel is a byte: RRRGGGBB

.ram
    hidden_page: U32                ; the address of the page to draw on
.endram

.ram far
    page_a: U8[PAGE_BYTES]
    page_b: U8[PAGE_BYTES]
.endram

; clobbers: r1, r2, flags
screen_start:
    screen_pixel_8 SCREEN_WIDTH
    set hidden_page, page_a
    ; falls through

; Shows the hidden page, and hides the other.
; clobbers: r1, r2, flags
screen_flip:
    load_32 r1, [hidden_page]
    screen_set SCREEN_START, r1
    li r2, page_a ^ page_b
    xor r1, r1, r2
    store_32 [hidden_page], r1
    ret

; Fills the hidden page with the background.
; clobbers: r1-r3, flags
screen_clear:
    load_32 r1, [hidden_page]
    li r2, BACKGROUND * FOUR_PIXELS
    mov r3, SCREEN_HEIGHT
.row:
    .repeat SCREEN_WIDTH / 4        ; twice as fast as a loop
        store_32 [r1], r2
        add r1, r1, 4
    .endrepeat
    count_down r3, .row
    ret

; Draws a picture, all of which must be on the screen.
; in:       r1 = x, r2 = y, of its top left corner
; clobbers: r1-r6, flags
.macro draw_sprite picture, width
    li r3, picture
    mov r4, width
    mov r5, sizeof(picture) / width
    call screen_sprite
.endmacro

; Draws a picture on the hidden page. Its black pixels are left out.
; in:       r1 = x, r2 = y, r3 = the picture, r4 = its width, r5 = its height
; clobbers: r1-r3, r5, r6, flags
screen_sprite:
    const .to = r1
    const .row_end = r2
    const .from = r3
    const .width = r4
    const .rows = r5
    const .pixel = r6
    multiply r6, r2, SCREEN_WIDTH
    add .to, r1, r6
    load_32 r6, [hidden_page]
    add .to, .to, r6
.row:
    add .row_end, .to, .width
.column:
    load_8 .pixel, [.from]
    jump_if_equal .pixel, BLACK, .next
    store_8 [.to], .pixel
.next:
    add .from, .from, 1
    add .to, .to, 1
    jump_if_below .to, .row_end, .column
    sub .to, .to, .width
    add .to, .to, SCREEN_WIDTH
    count_down .rows, .row
    ret
