; Pages: whole screens of pixels, so that nothing is ever seen half drawn.
;
; The background holds all that stands still. Two more pages take turns: while the front
; one is shown, the back one is cleaned and has the sprites drawn on it. Each keeps a list
; of the boxes in which it differs from the background, and cleaning copies only those.

const BOX_ROWS = max(ACTOR_SIZE, TILE, GLYPH_ROWS + 2)  ; the tallest box
const PAGE_BOXES = 24

; Spare rows between the pages take what sticks out above and below them.
const PAGE_GUARD = (BOX_ROWS + 1) * SCREEN_WIDTH
const PAGE_BYTES = SCREEN_WIDTH * SCREEN_HEIGHT
const PAGE_SPACING = PAGE_BYTES + PAGE_GUARD

; result = what cleaning a box costs.
.macro box_cycles result, width, height
    const result = (width + 3) / 4 * (4 * height + 5) + 20
.endmacro

.record Box
    place: U32
    eraser: U32                     ; a sprite's, which has its own use for the rest; or 0
    width: U32
    rows: U32                       ; where box_copy goes on
.endrecord

.record Page
    boxes_end: U32
    pixels: U32
    boxes: Box[PAGE_BOXES]
.endrecord

.ram
    page_one: Page
    page_two: Page
    back_page: U32
    back_pixels: U32
.endram

; The self-test needs room for a screen of text, which it leaves dirty. That does no harm
; in pages that every scene repaints whole.
.if HAS_PANELS
    .ram far
        selftest_scratch: U8[SELFTEST ? 9600 : 0]
    .endram
.else
    const selftest_scratch = page_memory
.endif

; In 64 KiB the pages take the place of the self-test, which has done its work by then.
const PAGE_MEMORY_BYTES = PAGE_GUARD + 3 * PAGE_SPACING
const SELFTEST_SPENT_SIZE = MINIMAL && SELFTEST ? PAGE_MEMORY_BYTES : 0
.if SELFTEST_SPENT_SIZE > 0
    const page_memory = selftest_spent
.endif
.ram far
    .if SELFTEST_SPENT_SIZE == 0
        .align 128                  ; `li` then needs an instruction less for a page
        page_memory: U8[PAGE_MEMORY_BYTES]
    .endif
    blank_page: U8[PAGE_BYTES]
    walls_page: U8[PAGE_BYTES]      ; the empty maze, drawn at power-on
.endram
const background = page_memory + PAGE_GUARD

; result = Box.rows for a box of this height.
.macro box_rows result, height
    mov result, box_copy + (BOX_ROWS + 1 - height) * COPY_ROW_BYTES
.endmacro

; Adds a box to the list of the Page in the register `page`.
; clobbers: flags
.macro box_note page, place, width, rows, eraser = zr
    load_32 flags, [page]
    box_field place
    box_field eraser
    box_field width
    box_field rows
    store_32 [page], flags
.endmacro

.macro box_field value
    store_32 [flags], value
    add flags, flags, 4
.endmacro

; clobbers: r1, flags
.macro screen_show pixels
    li r1, pixels
    screen_set SCREEN_START, r1
.endmacro

; Sets up the pages and the screen, which is left blank.
; clobbers: r1, r2, flags
pages_prepare:
    screen_show blank_page
    screen_pixel_8 SCREEN_WIDTH
    li r1, background + PAGE_SPACING
    li r2, background + 2 * PAGE_SPACING
    ; falls through

; Chooses the two pages that take turns, each with no boxes.
; in:       r1 = the back one's pixels, r2 = the other's
; clobbers: flags
pages_choose:
    store_32 [back_pixels], r1
    store_32 [page_one + Page.pixels], r1
    store_32 [page_two + Page.pixels], r2
    set page_one + Page.boxes_end, page_one + Page.boxes
    set page_two + Page.boxes_end, page_two + Page.boxes
    set back_page, page_one
    ret

; Shows the back page, which makes the other one the back page.
; clobbers: r1, r2, flags
page_flip:
    load_32 r1, [back_pixels]
    screen_set SCREEN_START, r1
    load_32 r2, [back_page]
    xor r2, r2, page_one ^ page_two
    store_32 [back_page], r2
    load_field r1, r2, Page.pixels
    store_32 [back_pixels], r1
    ret

; Notes that a box of the background has changed, so that both pages will copy it.
; in:       r1 = its place, r2 = its width, r3 = its Box.rows
; clobbers: flags
pages_touch:
    box_note page_one, r1, r2, r3
    box_note page_two, r1, r2, r3
    ret

const this_box = r8
const states_redrawn = r12          ; a ghost in a state below this is about to be drawn again

; Makes the back page the same as the background again.
; clobbers: r1-r12, flags
page_clean:
    mov states_redrawn, 0
    ; falls through

; The same, but it may leave what those ghosts will cover.
; in:       states_redrawn
; clobbers: r1-r11, flags
page_clean_round_ghosts:
    const .end = r9
    const .page = r10
    const .background = r11
    load_32 r1, [back_page]
    load_32 .end, [r1]
    add this_box, r1, Page.boxes
    store_32 [r1], this_box
    sub this_box, this_box, Box.size
    load_32 .page, [back_pixels]
    li .background, background
.next:                              ; an eraser gets r1 = from and r2 = to, and jumps back here
    add this_box, this_box, Box.size
    jump_if_equal this_box, .end, .done
    load_32 r1, [this_box]
    add r2, r1, .page
    add r1, r1, .background
    .if !MINIMAL
        load_field r4, this_box, Box.eraser
        jump_if_equal r4, 0, .copy
        jmp r4
    .endif
.copy:
    load_field r3, this_box, Box.width
    load_field r4, this_box, Box.rows
    call box_copy
    jmp .next
.done:
    ret

; Copies a box in columns four pixels wide. The rows are unrolled, and it jumps in at r4: part
; of the way down for a short box, or to a routine that does the whole job.
; in:       r1 = from, r2 = to, r3 = width, which is rounded up; r4 = Box.rows
; clobbers: r1-r3, r5-r7, flags
; cycles:   4 a row and 5 more for each column
box_copy:
    copy_columns BOX_ROWS
