; Repainting large parts of a page, which takes several frames.

const STAGE_CHUNK = 16              ; pixels in one round of the loop that copies
const ROW_COPY_CYCLES = STAGE_WIDTH + 2 * STAGE_WIDTH / STAGE_CHUNK + 6
const ROW_FILL_CYCLES = 10          ; and one for each pixel

; Starts a scene with nothing in the background.
; clobbers: r1-r5, r13, flags
stage_clear:
    li r3, blank_page + STAGE_LEFT
    jmp stage_begin

; Starts a scene with the walls in the background.
; clobbers: r1-r5, r13, flags
stage_show_walls:
    li r3, walls_page + STAGE_LEFT
    ; falls through

; Blanks the screen, fills the background and then shows it, so that on a slow CPU the new scene can
; be watched as it is drawn. That starts in a fresh frame, so no pixel changes twice in one.
; in:       r3 = the stage's first pixel, on the page to start from
; clobbers: r1-r5, r13, flags
stage_begin:
    screen_show blank_page
    clear work_left
    li r1, background + STAGE_LEFT
    call stage_transfer
    screen_show background
    jmp frame_next

; Shows the back page, and brings the other one up to date with the background.
; clobbers: r1-r5, r13, flags
stage_present:
    call page_show
    ; falls through

; Copies the background's stage to the back page.
; clobbers: r1-r5, r13, flags
stage_copy:
    load_32 r4, [back_page]
    add r5, r4, Page.boxes
    store_field r4, Page.boxes_end, r5
    load_32 r1, [back_pixels]
    add r1, r1, STAGE_LEFT
    li r3, background + STAGE_LEFT
    ; falls through

; Copies the stage from one page to another.
; in:       r1 = to, r3 = from: the stage's first pixel on each
; clobbers: r1-r5, r13, flags
stage_transfer:
    const .to = r1
    const .rows = r2
    const .from = r3
    const .row_end = r4
    mov .rows, SCREEN_HEIGHT
.row:
    spend ROW_COPY_CYCLES
    add .row_end, .from, STAGE_WIDTH
.chunk:
    .repeat STAGE_CHUNK / 4
        load_32 r5, [.from]
        store_32 [.to], r5
        add .from, .from, 4
        add .to, .to, 4
    .endrepeat
    jump_if_below .from, .row_end, .chunk
    add .from, .from, SCREEN_WIDTH - STAGE_WIDTH
    add .to, .to, SCREEN_WIDTH - STAGE_WIDTH
    count_down .rows, .row
    ret

; Fills a rectangle.
; in:       r7 = the address of its top left pixel, r2 = its width, 4 or more, r11 = its height,
;           r4 = the colour times FOUR_PIXELS
; clobbers: r1, r7, r11, r13, flags
area_fill:
    const .pixel = r1
    add r1, r2, ROW_FILL_CYCLES
    spend r1
    add .pixel, r7, r2
    sub .pixel, .pixel, 4
.word:
    store_32 [.pixel], r4
    sub .pixel, .pixel, 4
    jump_if_below r7, .pixel, .word
    store_32 [r7], r4               ; may overlap the word after it
    add r7, r7, SCREEN_WIDTH
    count_down r11, area_fill
    ret
