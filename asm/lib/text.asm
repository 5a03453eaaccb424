; Coloured text in ASCII 32, on two pages.
;
; To change the whole screen without flicker, call text_begin, write, and call text_show.
; What is written after that appears at once, so write no cell twice in a frame: to replace
; some words, write over them and finish with text_pad.
;
; Writing goes to the cursor and moves it on. Nothing is clipped at the screen's edges.

.use macros, devices, frame, number_text

const TEXT_CELL_BYTES = 4           ; a character with its colours
; From a cell to the one below.
const TEXT_ROW_BYTES = TEXT_COLUMNS * TEXT_CELL_BYTES

; Some of code page 437. The corners are named by the two sides that they join.
const CP437_BLOCK = 0xDB
const CP437_DOUBLE_HORIZONTAL = 0xCD
const CP437_DOUBLE_VERTICAL = 0xBA
const CP437_DOUBLE_RIGHT_BOTTOM = 0xC9
const CP437_DOUBLE_LEFT_BOTTOM = 0xBB
const CP437_DOUBLE_RIGHT_TOP = 0xC8
const CP437_DOUBLE_LEFT_TOP = 0xBC

const NEW_LINE = 10                 ; in a string, starts the next line

.ram
    text_page_offset: U32           ; of the page being written: 0 or TEXT_PAGE_BYTES
    text_cursor: U32                ; the address of the cell that is written next
    text_line_start: U32            ; where text_move last put it, or the line below
    text_style: U32                 ; a cell's colours
.endram

; Sets the colours, RRRGGGBB constants, of what is written next.
; clobbers: flags
.macro text_colours ink, paper = BLACK
    set text_style, ink << 16 | paper << 8
.endmacro

; Writes a string at a column and a row, which are registers other than r1, or constants.
; clobbers: r1-r4, flags
.macro text_print_at column, row, string
    mov r1, column
    mov r2, row
    call text_move
    mov r1, string
    call text_print
.endmacro

; Clears the page that is not on show, and sends all writing there. That is too much work
; for one frame, so it waits twice, and returns at the start of a fresh frame.
; clobbers: r1-r5, flags
text_begin:
    const .cell = r4
    const .stop = r5
    load_32 r1, [text_page_offset]
    xor r1, r1, TEXT_PAGE_BYTES
    store_32 [text_page_offset], r1
    li .cell, text_pages
    add .cell, .cell, r1
    call .clear_half
.clear_half:
    add .stop, .cell, TEXT_CLEARED_PER_FRAME
.round:
    .repeat TEXT_CLEARED_PER_ROUND
        store_32 [.cell], zr
        add .cell, .cell, TEXT_CELL_BYTES
    .endrepeat
    jump_if_below .cell, .stop, .round
    jmp frame_wait

; Shows the page that is being written, and chooses ASCII 32.
; clobbers: r1, flags
text_show:
    li r1, text_pages
    load_32 flags, [text_page_offset]
    add r1, r1, flags
    screen_set SCREEN_START, r1
    screen_set SCREEN_MODE, MODE_ASCII_32
    ret

; Moves the cursor, and makes that the start of a line.
; in:       r1 = column, r2 = row
; clobbers: r1-r3, flags
text_move:
    multiply r3, r2, TEXT_COLUMNS
    add r1, r1, r3
    multiply r3, r1, TEXT_CELL_BYTES
    li r1, text_pages
    load_32 r2, [text_page_offset]
    add r1, r1, r2
    add r1, r1, r3
    store_32 [text_cursor], r1
    store_32 [text_line_start], r1
    ret

; Moves the cursor to below the start of its line.
; clobbers: flags
text_new_line:
    increase text_line_start, TEXT_ROW_BYTES
    copy text_cursor, text_line_start
    ret

; Writes a character at the cursor.
; in:       r1 = the character
; clobbers: r1-r3, flags
text_put:
    mov r2, 1
    ; falls through

; Writes a character several times.
; in:       r1 = the character, r2 = how often (0 is fine)
; clobbers: r1-r3, flags
; cycles:   5 a character
text_repeat:
    lsl r1, r1, TEXT_CHARACTER_SHIFT
    load_32 flags, [text_style]
    or r1, r1, flags
    load_32 r3, [text_cursor]
    jump_if_equal r2, 0, .done
.next:
    store_32 [r3], r1
    add r3, r3, TEXT_CELL_BYTES
    count_down r2, .next
    store_32 [text_cursor], r3
.done:
    ret

; Writes spaces until the line is a given width, counted from where text_move put the cursor.
; in:       r1 = the width, no less than what has been written
; clobbers: r1-r3, flags
text_pad:
    load_32 r2, [text_cursor]
    load_32 r3, [text_line_start]
    sub r2, r2, r3
    lsr r2, r2, 2                   ; TEXT_CELL_BYTES
    sub r2, r1, r2
    mov r1, ' '
    jmp text_repeat

; Writes a number in decimal, with no leading zeros.
; in:       r1 = the number, up to 999,999,999
; clobbers: r1-r5, flags
text_number:
    call number_text
    ; falls through

; Writes a string that ends in 0. After NEW_LINE it goes on below the line's start.
; in:       r1 = the string
; clobbers: r1-r4, flags
; cycles:   11 a character
text_print:
    const .character = r2
    const .cursor = r3
    const .style = r4
    load_32 .cursor, [text_cursor]
    load_32 .style, [text_style]
    jmp .next
.write:
    lsl .character, .character, TEXT_CHARACTER_SHIFT
    or .character, .character, .style
    store_32 [.cursor], .character
    add .cursor, .cursor, TEXT_CELL_BYTES
.next:
    load_8 .character, [r1]
    add r1, r1, 1
    jump_if_at_least .character, NEW_LINE + 1, .write
    jump_if_equal .character, 0, .done
    call text_new_line
    load_32 .cursor, [text_cursor]
    jmp .next
.done:
    store_32 [text_cursor], .cursor
    ret

; Internal.

const TEXT_PAGE_BYTES = TEXT_ROWS * TEXT_ROW_BYTES
const TEXT_CHARACTER_SHIFT = 24
const TEXT_CLEARED_PER_FRAME = TEXT_PAGE_BYTES / 2
const TEXT_CLEARED_PER_ROUND = 32   ; cells

.ram far
    text_pages: U32[2 * TEXT_PAGE_BYTES / 4]
.endram
