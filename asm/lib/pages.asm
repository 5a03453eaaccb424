; Moving pictures in Pixel 8 with no flicker, redrawing only what has changed.
;
; Call pages_start once. In each frame call page_begin, draw what moves, and call page_show.
; What is drawn between those two lasts for that frame. What is drawn at any other time goes
; on the background, shows from the next page_show on, and stays.
;
; Two pages take turns on the screen. Each has a list of the boxes in which it differs from
; the background, and page_begin copies only those. So a box costs about a cycle a pixel on
; top of its drawing: once if it is for one frame, and in each of the next two frames if it
; is on the background.
;
; Positions are in pixels from the top left, and signed. What is off the screen is left out.
; All drawing, that of sprites.asm and font.asm too, keeps r10 to r13.
;
; The program defines SCREEN_WIDTH, a multiple of 4 up to 1024. It may define PAGE_BOXES, the
; length of a list, which is 64 otherwise. With more boxes than that the picture is still
; right, but the whole page is copied.

.use macros, devices, frame, rect, copy

.if !defined(SCREEN_WIDTH)
    .refuse "pages.asm needs the screen's width in pixels: add a line such as `const SCREEN_WIDTH = 256`"
.elif SCREEN_WIDTH % 4 != 0 || SCREEN_WIDTH < 4 || SCREEN_WIDTH > 1024
    .refuse "SCREEN_WIDTH is {SCREEN_WIDTH}, but a screen's width is a multiple of 4 from 4 to 1024"
.endif

; The screen's height in pixels.
const SCREEN_HEIGHT = SCREEN_WIDTH * 3 / 4

; Fills a box with a colour. Each argument is a constant, 0 or more, or a register: its own
; of r1 to r5, or a higher one.
; clobbers: r1-r7, flags
.macro draw_box x, y, width, height, colour
    page_arguments x, y, width, height
    .assert colour != r1 && colour != r2 && colour != r3 && colour != r4, "the colour's register would be overwritten first: use r5 or a higher one"
    mov r5, colour
    call page_fill
.endmacro

; Chooses Pixel 8 and shows the first page, which starts black. Call it once.
; clobbers: r1, flags
pages_start:
    load_32 r1, [page_shown + PageList.pixels]
    screen_set SCREEN_START, r1
    screen_pixel_8 SCREEN_WIDTH
    ret

; Wipes the screen and the background with a colour, from the top down. That is too much for
; one frame, so it takes one for every 2,048 pixels, and returns at the start of a fresh one.
; Do not call it between page_begin and page_show.
; in:       r1 = the colour
; clobbers: r1-r5, flags
; cycles:   about 3,300 in each of those frames
pages_clear:
    const .done = r4                ; bytes of each page
    const .colour = r5
    page_spread .colour, r1
    copy page_hidden + PageList.next, page_hidden + PageList.first
    copy page_shown + PageList.next, page_shown + PageList.first
    clear page_last_right
    mov .done, 0
.frame:
    call frame_wait
    li r1, PAGE_BACKGROUND
    add r1, r1, .done
    mov r3, 3
.page:
    add r2, r1, PAGE_CLEARED_PER_FRAME
.round:
    .repeat 16
        store_32 [r1], .colour
        add r1, r1, 4
    .endrepeat
    jump_if_below r1, r2, .round
    li r2, PAGE_SPACING - PAGE_CLEARED_PER_FRAME
    add r1, r1, r2
    count_down r3, .page
    add .done, .done, PAGE_CLEARED_PER_FRAME
    li r2, PAGE_SPACING
    jump_if_below .done, r2, .frame
    jmp frame_wait

; Begins a frame's picture: makes the hidden page the same as the background, and sends all
; drawing there until page_show.
; clobbers: r1-r9, flags
; cycles:   about 16, and for each box 26, and 4 a row and 5 more for each column of four pixels;
;           a box counts as one for each 16 rows
page_begin:
    const .patch = r8
    const .first = r9
    copy page_canvas, page_hidden + PageList.pixels
    set page_is_begun, 1
    clear page_last_right
    load_32 .patch, [page_hidden + PageList.next]
    load_32 .first, [page_hidden + PageList.first]
    store_32 [page_hidden + PageList.next], .first
    sub r1, .patch, .first
    jump_if_below r1, PAGE_LIST_BYTES, .more
    clear .first                    ; the list ran over: put the whole page in its place
    li r1, SCREEN_WIDTH << 16 | SCREEN_HEIGHT
    store_field .first, PagePatch.width, r1
    add .patch, .first, PagePatch.size
.next:
    sub .patch, .patch, PagePatch.size
    load_32 r1, [.patch]
    add r5, .patch, PagePatch.width
    load_16 r3, [r5]
    add r5, .patch, PagePatch.height
    load_16 r4, [r5]
    jump_if_below r4, PAGE_COPY_ROWS + 1, .copy
    sub r4, r4, PAGE_COPY_ROWS      ; too tall: the rest of it stays on the list
    store_16 [r5], r4
    increase .patch, PAGE_COPY_ROWS * SCREEN_WIDTH
    add .patch, .patch, PagePatch.size
    mov r4, PAGE_COPY_ROWS
.copy:
    load_32 r2, [page_canvas]
    add r2, r2, r1
    li r5, PAGE_BACKGROUND
    add r1, r1, r5
    multiply r5, r4, COPY_ROW_BYTES
    mov r4, page_copy + (PAGE_COPY_ROWS + 1) * COPY_ROW_BYTES
    sub r4, r4, r5
    call page_copy
.more:
    jump_unless_equal .patch, .first, .next
    ret

; Shows the page that page_begin began, and sends all drawing to the background again.
; clobbers: r1, flags
; cycles:   20
page_show:
    .repeat PageList.size / 4, word
        load_32 r1, [page_hidden + 4 * word]
        copy page_hidden + 4 * word, page_shown + 4 * word
        store_32 [page_shown + 4 * word], r1
    .endrepeat
    screen_set SCREEN_START, r1     ; `pixels` is the last word
    set page_canvas, PAGE_BACKGROUND
    clear page_is_begun
    ret

; Shows the background alone, and waits for the next frame. Call it now and then while you
; paint a scene, so that no frame has too much to do.
; clobbers: r1-r9, flags
page_pause:
    call page_begin
    call page_show
    jmp frame_wait

; Fills a box with a colour.
; in:       r1 = x, r2 = y, r3 = width, r4 = height, r5 = the colour
; clobbers: r1-r7, flags
; cycles:   about 90, 7 a row and 1 a pixel; 4 a pixel if it is narrower than 4
page_fill:
    call page_claim
    jump_if_equal r3, 0, .done
    mov r1, r6
    mov r2, r3
    mov r3, r4
    page_spread r4, r5
    jmp rect_fill
.done:
    ret

; Cuts a box to the screen and notes that it changes, for drawing of your own. Rows are
; SCREEN_WIDTH bytes apart. On the background, a box that lies within the one before it costs
; no more copying: so rub out the old score, and then write the new one.
; in:       r1 = x, r2 = y, r3 = width, r4 = height
; out:      r1 to r4 = the part that is on the screen, and r6 = the address of its top left
;           pixel; or r3 = 0, if no part is
; clobbers: r7, flags
; cycles:   about 40; 65 on the background
page_claim:
    const .right = r3
    const .bottom = r4
    add .right, r3, r1
    add .bottom, r4, r2
    page_clip r1, .right, SCREEN_WIDTH, .unseen
    page_clip r2, .bottom, SCREEN_HEIGHT, .unseen
    multiply r6, r2, SCREEN_WIDTH
    add r6, r6, r1
    jump_unless page_is_begun, .background
    sub r3, .right, r1
    sub r4, .bottom, r2
.note_hidden:
    page_note page_hidden
.noted:
    load_32 r7, [page_canvas]
    add r6, r6, r7
    ret
.background:
    load_32 r7, [page_last_right]
    jump_if_below r7, .right, .new
    load_32 r7, [page_last_bottom]
    jump_if_below r7, .bottom, .new
    load_32 r7, [page_last_left]
    jump_if_below r1, r7, .new
    load_32 r7, [page_last_top]
    jump_if_below r2, r7, .new
    sub r3, .right, r1
    sub r4, .bottom, r2
    jmp .noted
.new:
    store_32 [page_last_left], r1
    store_32 [page_last_top], r2
    store_32 [page_last_right], .right
    store_32 [page_last_bottom], .bottom
    sub r3, .right, r1
    sub r4, .bottom, r2
    page_note page_shown
    jmp .note_hidden
.unseen:
    mov r3, 0
    ret

; Internal.

const PAGE_COPY_ROWS = 16
const PAGE_CLEARED_PER_FRAME = 2048

; Drawing by words may touch three bytes past a page's end, and clearing takes whole shares.
const PAGE_SPACING = ((SCREEN_WIDTH * SCREEN_HEIGHT + 3) / PAGE_CLEARED_PER_FRAME + 1) * PAGE_CLEARED_PER_FRAME
const PAGE_BACKGROUND = page_memory

; A box in which a page differs from the background.
.record PagePatch
    place: U32                      ; of its top left pixel, from the page's
    width: U16
    height: U16
.endrecord

; A list has room for one more than it should hold, and has run over if it is full.
.if defined(PAGE_BOXES)
    const PAGE_LIST_BYTES = (PAGE_BOXES + 1) * PagePatch.size
.else
    const PAGE_LIST_BYTES = (64 + 1) * PagePatch.size
.endif

.record PageList
    first: U32                      ; the address of the first PagePatch
    next: U32                       ; and of the first free one
    pixels: U32
.endrecord

.ram
    page_is_begun: U32              ; 1 from page_begin to page_show
    page_last_left: U32             ; the background's last box that is on both lists
    page_last_top: U32
    page_last_right: U32            ; 0 if there is none
    page_last_bottom: U32
.endram

; These have their values from the start, so that drawing never lands on the program.
.data
page_hidden:                        ; a PageList
    U32 page_patches, page_patches, PAGE_BACKGROUND + PAGE_SPACING
page_shown:                         ; and another
    U32 page_patches + PAGE_LIST_BYTES, page_patches + PAGE_LIST_BYTES
    U32 PAGE_BACKGROUND + 2 * PAGE_SPACING
page_canvas:                        ; the pixels that are drawn on
    U32 PAGE_BACKGROUND
.code

.ram far
    page_patches: U32[2 * PAGE_LIST_BYTES / 4]
    page_memory: U32[3 * PAGE_SPACING / 4]      ; the background, then the two pages
.endram

; Puts a drawing macro's arguments in r1 to r4.
.macro page_arguments a, b, c, d
    .assert b != r1 && c != r1 && c != r2 && d != r1 && d != r2 && d != r3, "the arguments go into r1, r2, r3 and so on in order, so one of these registers would be overwritten first"
    mov r1, a
    mov r2, b
    mov r3, c
    mov r4, d
.endmacro

; result = the register `colour` in all four bytes.
.macro page_spread result, colour
    lsl flags, colour, 8
    or result, colour, flags
    lsl flags, result, 16
    or result, result, flags
.endmacro

; Cuts the span from `start` to just before `end` to the screen, and jumps if nothing is left.
.macro page_clip start, end, size, unseen
    cmp start, 0
    jge .starts_inside
    mov start, 0
.starts_inside:
    cmp end, size
    jle .ends_inside
    mov end, size
.ends_inside:
    cmp start, end
    jge unseen
.endmacro

; Adds a box to a PageList, unless that is full.
; in:       r6 = its place, r3 = width, r4 = height
; clobbers: r7, flags
.macro page_note list
    load_32 r7, [list + PageList.next]
    load_32 flags, [list + PageList.first]
    sub flags, r7, flags
    jump_if_equal flags, PAGE_LIST_BYTES, .full
    store_32 [r7], r6
    add r7, r7, 4
    store_16 [r7], r3
    add r7, r7, 2
    store_16 [r7], r4
    add r7, r7, 2
    store_32 [list + PageList.next], r7
.full:
.endmacro

page_copy:
    copy_columns PAGE_COPY_ROWS
