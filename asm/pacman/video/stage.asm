; Repainting the whole stage, which takes many frames.

const STAGE_CHUNK = STAGE_WIDTH % 48 == 0 ? 48 : 16 ; pixels in one round of the loops below
const STAGE_CHUNKS = STAGE_WIDTH / STAGE_CHUNK
const ROW_CLEAR_CYCLES = STAGE_WIDTH / 2 + 2 * STAGE_CHUNKS + 5
const ROW_COPY_CYCLES = STAGE_WIDTH + 2 * STAGE_CHUNKS + 6

; Blanks the screen, clears the background and then shows it, so that the new scene can be
; watched as it is drawn. That starts in a fresh frame, so no pixel changes twice in one.
; clobbers: r1-r7, r13, flags
stage_clear:
    const .pixel = r5
    const .row_end = r6
    const .rows = r7
    screen_show blank_page
    call frame_next
    li .pixel, background + STAGE_LEFT
    mov .rows, SCREEN_HEIGHT
.row:
    spend ROW_CLEAR_CYCLES
    add .row_end, .pixel, STAGE_WIDTH
.chunk:
    .repeat STAGE_CHUNK / 4
        store_32 [.pixel], zr
        add .pixel, .pixel, 4
    .endrepeat
    jump_if_below .pixel, .row_end, .chunk
    add .pixel, .pixel, SCREEN_WIDTH - STAGE_WIDTH
    count_down .rows, .row
stage_reveal:
    screen_show background
    jmp frame_next

; Starts a scene in the same way, but with the walls in the background.
; clobbers: r1-r5, r13, flags
stage_show_walls:
    screen_show blank_page
    li r1, background + STAGE_LEFT
    mov r2, SCREEN_HEIGHT
    li r3, walls_page + STAGE_LEFT
    call stage_transfer
    jmp stage_reveal

; Copies the background's stage to the back page.
; clobbers: r1-r5, r13, flags
stage_copy:
    mov r1, 0
    mov r2, SCREEN_HEIGHT
    ; falls through

; The same for some of its rows.
; in:       r1 = the place where the first row starts, r2 = how many
; clobbers: r1-r5, r13, flags
stage_copy_rows:
    load_32 r4, [back_page]
    add r5, r4, Page.boxes
    store_field r4, Page.boxes_end, r5
    add r1, r1, STAGE_LEFT
    li r3, background
    add r3, r3, r1
    load_32 r4, [back_pixels]
    add r1, r1, r4
    ; falls through

; Copies rows of the stage from one page to another.
; in:       r1 = to, r2 = how many, r3 = from
; clobbers: r1-r5, r13, flags
stage_transfer:
    const .to = r1
    const .rows = r2
    const .from = r3
    const .row_end = r4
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

; Shows the back page, and brings the other one up to date with the background.
; clobbers: r1-r5, r13, flags
stage_present:
    call page_flip
    call frame_next
    jmp stage_copy
