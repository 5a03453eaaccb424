; psnake's logo. Each pixel of logo.ppm is a cell: green for a snake's body, yellow for its
; head and red for food. The assembler works out which piece joins a body to its neighbours.
; The picture's outermost pixels are a margin, and stay black.

; Writes the logo, centred.
; in:       r2 = its top row
; clobbers: r1-r4, flags
; cycles:   about 6 a cell
draw_logo:
    const .source = r2
    const .row_end = r3
    mov r1, (TEXT_COLUMNS - LOGO_WIDTH) / 2
    call text_move
    load_32 r1, [text_cursor]
    mov .source, logo_cells
.row:
    add .row_end, .source, LOGO_WIDTH * TEXT_CELL_BYTES
.cell:
    load_32 r4, [.source]
    store_32 [r1], r4
    add r1, r1, TEXT_CELL_BYTES
    add .source, .source, TEXT_CELL_BYTES
    jump_if_below .source, .row_end, .cell
    add r1, r1, TEXT_ROW_BYTES - LOGO_WIDTH * TEXT_CELL_BYTES
    jump_if_below .source, logo_cells + LOGO_WIDTH * LOGO_HEIGHT * TEXT_CELL_BYTES, .row
    ret

const LOGO_WIDTH = sprite_logo_width - 2
const LOGO_HEIGHT = sprite_logo_height - 2

.data
logo_cells:
    .repeat LOGO_WIDTH * LOGO_HEIGHT, index
        const .x = index % LOGO_WIDTH + 1
        const .y = index / LOGO_WIDTH + 1
        const .colour = pixel(sprite_logo, .x, .y)
        const .left = pixel(sprite_logo, .x - 1, .y) != BLACK
        const .right = pixel(sprite_logo, .x + 1, .y) != BLACK
        const .top = pixel(sprite_logo, .x, .y - 1) != BLACK
        const .bottom = pixel(sprite_logo, .x, .y + 1) != BLACK
        const .top_corner = .left ? CP437_DOUBLE_LEFT_TOP : CP437_DOUBLE_RIGHT_TOP
        const .bottom_corner = .left ? CP437_DOUBLE_LEFT_BOTTOM : CP437_DOUBLE_RIGHT_BOTTOM
        .if .colour == BLACK
            U32 0
        .elif .colour == YELLOW
            U8 '%', HEAD_COLOUR, BLACK, 0
        .elif .colour == RED
            U8 'o', FOOD_COLOUR, BLACK, 0
        .elif !.top && !.bottom
            U8 CP437_DOUBLE_HORIZONTAL, SNAKE_COLOUR, BLACK, 0
        .elif !.left && !.right
            U8 CP437_DOUBLE_VERTICAL, SNAKE_COLOUR, BLACK, 0
        .else
            U8 .top ? .top_corner : .bottom_corner, SNAKE_COLOUR, BLACK, 0
        .endif
    .endrepeat
.code
