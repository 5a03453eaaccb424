; The pictures of assets/snake2, packed by the assembler into a bit a pixel.
;
; Black is ink, and any other colour is clear. A file is a grid of pictures in reading
; order, each a whole number of strips wide. A strip is 8 pixels: a byte for each row.
; Pink marks the part of a strip that is not used. In the font, it sets each letter's width.

const STRIP_WIDTH = 8
const FIRST_LETTER = ' '
const LETTERS = 96
const LETTER_HEIGHT = 8
const LETTERS_ACROSS = sprite_font_width / STRIP_WIDTH
const DIGIT_HEIGHT = 5
const COIN_HEIGHT = sprite_coin_height
const COIN_PICTURES = sprite_coin_width / STRIP_WIDTH
const MAZE_STRIPS = sprite_mazes_width / STRIP_WIDTH
const EMBLEM_SIZE = 24
const EMBLEM_BYTES = EMBLEM_SIZE * EMBLEM_SIZE / STRIP_WIDTH
const FIREWORK_PICTURES = sprite_fireworks_width / EMBLEM_SIZE

; Packs a whole file, strip by strip and band by band.
.macro pack sheet, width, height, band_height
    .repeat width / STRIP_WIDTH * height, index
        const .strip = index / band_height
        const .x = .strip % (width / STRIP_WIDTH) * STRIP_WIDTH
        const .y = .strip / (width / STRIP_WIDTH) * band_height + index % band_height
        const .a = (pixel(sheet, .x + 0, .y) == BLACK) << 7 | (pixel(sheet, .x + 1, .y) == BLACK) << 6
        const .b = (pixel(sheet, .x + 2, .y) == BLACK) << 5 | (pixel(sheet, .x + 3, .y) == BLACK) << 4
        const .c = (pixel(sheet, .x + 4, .y) == BLACK) << 3 | (pixel(sheet, .x + 5, .y) == BLACK) << 2
        const .d = (pixel(sheet, .x + 6, .y) == BLACK) << 1 | (pixel(sheet, .x + 7, .y) == BLACK)
        U8 .a | .b | .c | .d
    .endrepeat
.endmacro

.data
; A row for each way in and a column for each way out; then the same with a bulge.
body_art:
    pack sprite_body, sprite_body_width, sprite_body_height, CELL_PIXELS
; Each faces right, down, left and up.
head_art:
    pack sprite_ends, sprite_ends_width, sprite_ends_height, CELL_PIXELS
const mouth_art = head_art + 4 * CELL_PIXELS
const tail_art = head_art + 8 * CELL_PIXELS
food_art:
    pack sprite_food, sprite_food_width, sprite_food_height, CELL_PIXELS
const creature_art = food_art + CELL_PIXELS
digit_art:
    pack sprite_digits, sprite_digits_width, sprite_digits_height, DIGIT_HEIGHT
maze_art:
    pack sprite_mazes, sprite_mazes_width, sprite_mazes_height, ROWS
title_art:
    pack sprite_title, sprite_title_width, sprite_title_height, sprite_title_height
firework_art:
    pack sprite_fireworks, sprite_fireworks_width, sprite_fireworks_height, EMBLEM_SIZE
tick_art:
    pack sprite_emblems, sprite_emblems_width, sprite_emblems_height, EMBLEM_SIZE
const cup_art = tick_art + EMBLEM_BYTES
const notes_art = tick_art + 2 * EMBLEM_BYTES
; A coin as it spins.
coin_art:
    pack sprite_coin, sprite_coin_width, sprite_coin_height, COIN_HEIGHT
letter_art:
    pack sprite_font, sprite_font_width, sprite_font_height, LETTER_HEIGHT

letter_widths:
    .repeat LETTERS, letter
        const .x = letter % LETTERS_ACROSS * STRIP_WIDTH
        const .y = letter / LETTERS_ACROSS * LETTER_HEIGHT
        const .a = (pixel(sprite_font, .x + 2, .y) != PINK) + (pixel(sprite_font, .x + 3, .y) != PINK)
        const .b = (pixel(sprite_font, .x + 4, .y) != PINK) + (pixel(sprite_font, .x + 5, .y) != PINK)
        const .c = (pixel(sprite_font, .x + 6, .y) != PINK) + (pixel(sprite_font, .x + 7, .y) != PINK)
        U8 2 + .a + .b + .c
    .endrepeat
.code
