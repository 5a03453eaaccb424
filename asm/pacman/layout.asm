; Where things are on the screen. Everything follows from the manifest's constants and
; the sizes of the pictures. A place on the screen is an offset: y * SCREEN_WIDTH + x.

const SCREEN_HEIGHT = SCREEN_WIDTH * 3 / 4
const SCREEN_CENTRE = SCREEN_WIDTH / 2

const ACTOR_SIZE = sprite_pacman_width
const FONT_GLYPHS = 64              ; ASCII 32 to 95
const GLYPH_WIDTH = sprite_font_width
const GLYPH_HEIGHT = sprite_font_height / FONT_GLYPHS
const GLYPH_ROWS = GLYPH_HEIGHT - 1 ; the last row is the gap between lines

; A tall screen has scores above the maze and icons below it. A short one has one line.
const FULL_HUD = SCREEN_HEIGHT >= 288
const HUD_ABOVE = FULL_HUD ? 24 : 5
const HUD_BELOW = FULL_HUD ? 16 : 0

const MAZE_WIDTH = map_width * TILE
const MAZE_HEIGHT = map_height * TILE
const MAZE_LEFT = (SCREEN_WIDTH - MAZE_WIDTH) / 2
const MAZE_TOP = HUD_ABOVE + (SCREEN_HEIGHT - HUD_ABOVE - HUD_BELOW - MAZE_HEIGHT) / 2

; Actors are seen in the maze, and as far beyond it as they stick out of a tile.
const OVERHANG = max(0, (ACTOR_SIZE - TILE) / 2)
const VIEW_LEFT = max(0, MAZE_LEFT - OVERHANG)
const VIEW_RIGHT = min(SCREEN_WIDTH, MAZE_LEFT + MAZE_WIDTH + OVERHANG)
const VIEW_TOP = MAZE_TOP - OVERHANG
const VIEW_BOTTOM = MAZE_TOP + MAZE_HEIGHT + OVERHANG

; result = 1 if the map's top row has a tile that is no wall, from a column on.
.macro top_has_gap result, column = 0
    .if column == map_width
        const result = 0
    .else
        const .next = column + 1
        top_has_gap .later, .next
        const result = .later || pixel(map, column, 0) != TILE_WALL
    .endif
.endmacro

; Only then can an actor leave the view upwards or downwards.
    top_has_gap MAY_WRAP_VERTICALLY

const CARTOON_WIDTH = min(240, SCREEN_WIDTH)
const CARTOON_LEFT = SCREEN_CENTRE - CARTOON_WIDTH / 2

; The stage is the part of the screen that scenes repaint. If the maze leaves room, panels
; on both sides of it list the keys.
const HAS_PANELS = FULL_HUD && VIEW_LEFT >= CARTOON_LEFT
const STAGE_WIDTH = HAS_PANELS ? CARTOON_WIDTH : SCREEN_WIDTH
const STAGE_LEFT = SCREEN_CENTRE - STAGE_WIDTH / 2

const SKY = 0b010_110_11
const ROSE = 0b111_101_11
const CREAM = 0b111_101_10
const AMBER = 0b111_101_01

; result = value + amount, a constant of either sign.
; clobbers: flags
.macro add_signed result, value, amount
    .if abs(amount) > 0xFFFF
        li flags, amount
        add result, value, flags
    .elif amount < 0
        sub result, value, -amount
    .else
        add result, value, amount
    .endif
.endmacro

; result = the place of the pixel (x, y), which are registers other than `result`.
.macro screen_place result, x, y
    multiply result, y, SCREEN_WIDTH
    add result, result, x
.endmacro
