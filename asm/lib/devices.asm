; The screen's settings and colours.

; What `screen A, B` can set. A is a register that holds one of these numbers.
.enum
    SCREEN_MODE                     ; one of the MODE_ numbers
    SCREEN_START                    ; the address of the top left cell
    SCREEN_RESOLUTION               ; pixel modes: n gives 4(n+1) x 3(n+1) pixels
    SCREEN_BACKGROUND               ; ASCII 8: 0xRRGGBB
    SCREEN_FONT                     ; ASCII 8: 0 is code page 437
.endenum
const SCREEN_TEXT_COLOUR = SCREEN_RESOLUTION    ; ASCII 8: 0xRRGGBB

; The screen's modes, each with what a cell of its memory holds.
.enum
    MODE_ASCII_8                    ; a cell is a character
    MODE_ASCII_32                   ; character, text colour, background, unused
    MODE_PIXEL_8                    ; RRRGGGBB
    MODE_PIXEL_32                   ; red, green, blue, unused
.endenum

const TEXT_COLUMNS = 96             ; characters across, in both ASCII modes
const TEXT_ROWS = 40                ; characters down

; Colours, as RRRGGGBB: for Pixel 8 and ASCII 32.
const BLACK  = 0b000_000_00
const BLUE   = 0b000_000_11
const CYAN   = 0b000_111_11
const GREEN  = 0b000_111_00
const GREY   = 0b010_011_10
const ORANGE = 0b111_100_00
const PINK   = 0b111_000_11
const RED    = 0b111_000_00
const WHITE  = 0b111_111_11
const YELLOW = 0b111_110_00

; A colour times this fills a word, for writing four pixels at once.
const FOUR_PIXELS = 0x01010101

; Sets a screen setting to value: a register, or a constant up to 65535.
; clobbers: flags
.macro screen_set setting, value
    mov flags, setting
    screen flags, value
.endmacro

; Chooses Pixel 8 at a constant width, a multiple of 4 up to 1024. The height is 3/4 of it.
; clobbers: flags
.macro screen_pixel_8 width
    screen_set SCREEN_MODE, MODE_PIXEL_8
    screen_set SCREEN_RESOLUTION, width / 4 - 1
.endmacro
