; What follows from the manifest's settings and constants, and which of their values cannot
; work. The manifest itself keeps each setting in its range.

.if PASSES < 1 || PASSES > PASSES_MAX
    .refuse "PASSES is {PASSES}, but a frame has from 1 to {PASSES_MAX} passes"
.elif SPEED_SCALE < 1 || SPEED_SCALE > 1000
    .refuse "SPEED_SCALE is {SPEED_SCALE}, but it is a percentage from 1 to 1000"
.elif TUNNEL_TILES < 0 || TUNNEL_TILES > 32
    .refuse "TUNNEL_TILES is {TUNNEL_TILES}, but a tunnel hides from 0 to 32 tiles at each end"
.elif FRAME_BUDGET < 250 || FRAME_BUDGET > 1_000_000
    .refuse "FRAME_BUDGET is {FRAME_BUDGET}, but it must be from 250 to 1000000 cycles"
.elif HIGH_SCORE_SLOT < -1472 || HIGH_SCORE_SLOT > 2623
    .refuse "HIGH_SCORE_SLOT is {HIGH_SCORE_SLOT}, which is beyond the first 64 KiB of persistent memory"
.elif STOCK_MAZE < 0 || STOCK_MAZE >= 1 << 32
    .refuse "STOCK_MAZE is {STOCK_MAZE}, but it is a checksum of 32 bits, or 0"
.elif TILE != sprite_dots_width
    .refuse "TILE is {TILE}, but the tiles in the picture `dots` are {sprite_dots_width} pixels wide"
.elif MINIMAL && GLYPH_WIDTH >= 8
    .refuse "MINIMAL=1 needs the small pictures of `--variant mini`"
.elif !MINIMAL && GLYPH_WIDTH < 8
    .refuse "MINIMAL=0 needs larger pictures than this variant has"
.elif SCREEN_WIDTH < NARROWEST_SCREEN || SCREEN_WIDTH > WIDEST_SCREEN
    .refuse "SCREEN_WIDTH is {SCREEN_WIDTH}, but these pictures need from {NARROWEST_SCREEN} to {WIDEST_SCREEN} pixels"
.elif MAZE_LEFT < 0 || MAZE_TOP < HUD_ABOVE
    .refuse "a map of {map_width}x{map_height} tiles does not fit a screen of {SCREEN_WIDTH}x{SCREEN_HEIGHT} pixels"
.elif SCREEN_WIDTH % 4 != 0 || STAGE_WIDTH % 16 != 0
    .refuse "SCREEN_WIDTH is {SCREEN_WIDTH}, but it must be a multiple of 16"
.elif SELFTEST && (SELFTEST_MEMORY < (MINIMAL ? 0xC000 : 0x40000) || SELFTEST_MEMORY > 1 << 24)
    .refuse "SELFTEST_MEMORY is {SELFTEST_MEMORY}, but it must cover the game and cannot pass 16 MiB"
.elif IO_LEVEL && (SELFTEST || !MINIMAL)
    .refuse "IO_LEVEL=1 works only as `--variant level` has it"
.elif FRAME_PASSES > PASSES_MAX
    .refuse "SPEED={SPEED} with SPEED_SCALE={SPEED_SCALE} and PASSES={PASSES} is too fast: it would take over {PASSES_MAX} passes a frame"
.endif

const PASSES_MAX = 32
const NARROWEST_SCREEN = (MINIMAL ? 20 : 30) * GLYPH_WIDTH  ; for the title's longest line
const WIDEST_SCREEN = MINIMAL ? 96 : 1024

; An actor takes at most a step a pass, which is 157% of the arcade's fastest ghost. Beyond that
; speed, each of PASSES is split into several.
const WANTED_SPEED = max(1, SPEED * SPEED_SCALE / 100)
const PASS_SPLIT = (WANTED_SPEED + 156) / 157
const PASS_SPEED = WANTED_SPEED / PASS_SPLIT    ; percent of the arcade's steps a pass
const FRAME_PASSES = PASSES * PASS_SPLIT
const SECOND_PASSES = FRAMES_PER_SECOND * FRAME_PASSES
