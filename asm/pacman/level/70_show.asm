; What the player sees in the window: the maze, and Pac-Man taking the level's steps.
;
; The game proper needs several windows just to start, so this draws straight from the map,
; on the background page, and knows no rule but that walls stop him and coins score.

const SHOW_ROUNDS = 3               ; of probe_at_random for each pixel, to fill the window
const MAP_PLACE = background + MAZE_TOP * SCREEN_WIDTH + MAZE_LEFT
.assert ACTOR_SIZE == TILE, "the actors must be as large as a tile"

.ram
    show_tile: U32                  ; Pac-Man's, as an address in show_tiles
    show_pixels: U32                ; the address of its top left pixel
.endram

; Draws the maze, the actors and the scores.
; clobbers: r1-r13, flags
show_maze:
    const .tile = r8
    const .row_end = r9
    const .ghost = r10
    const .pixels = r11
    set work_left, RECORD_LEVEL_CYCLES  ; so that no frame starts within the window
    mov .tile, show_tiles
    mov .ghost, 0
    li .pixels, MAP_PLACE
.row:
    add .row_end, .tile, map_width * ShowTile.size
.next:
    load_8 r7, [.tile]
    lookup_16 r7, show_routines, r7
    li r3, NO_TINT
    jmp r7
.wall:
    lookup_8 r7, ShowTile.shape, .tile
    li r3, WALL_COLOUR * FOUR_PIXELS
    and r1, r7, ALL_WAYS
    show_frame sprite_walls, r1
    lsr r7, r7, 4
    li r6, CORNER_PICTURES
.corner:
    jump_if_equal r7, 0, .drawn
    jump_unless_way r7, 0, .no_corner
    mov r1, r6
    mov r2, .pixels
    call show_overlay
.no_corner:
    lsr r7, r7, 1
    add r6, r6, TILE_BYTES
    jmp .corner
.start:
    store_32 [show_tile], .tile
    store_32 [show_pixels], .pixels
    li r1, sprite_pacman
    jmp .draw
.ghost_seat:
    jump_if_at_least .ghost, GHOSTS, .drawn
    lookup_16 r1, show_ghosts, .ghost
    add .ghost, .ghost, 1
    jmp .draw
.door:
    li r1, DOOR_PICTURE
    jmp .draw
.energizer:
    li r1, sprite_dots + TILE_BYTES
    jmp .draw
.dot:
    li r1, sprite_dots
.draw:
    mov r2, .pixels
    call show_picture
.drawn:
    add .pixels, .pixels, TILE
    add .tile, .tile, ShowTile.size
    jump_if_below .tile, .row_end, .next
    add .pixels, .pixels, TILE * SCREEN_WIDTH - MAZE_WIDTH
    jump_if_below .tile, show_tiles_end, .row
    set player + Player.lives, LIVES
    set player + Player.level, FIRST_LEVEL
    call hud_draw_scores
    jmp hud_draw_status

; Draws a frame of a sheet at r11. `frame` is a register other than r2.
; in:       r3 = the tint
; clobbers: r1, r2, r4, r5, flags
.macro show_frame sheet, frame
    multiply r2, frame, TILE_BYTES
    li r1, sheet
    add r1, r1, r2
    mov r2, r11
    call show_picture
.endmacro

; Draw a tile's picture, in place of what is there or over it. See picture_rows.
show_picture:
    picture_rows TILE, TILE
    ret
show_overlay:
    picture_rows TILE, TILE, 1
    ret

; Takes a step for each key in steps_asked, unless a wall is in the way or the map marks no start.
; clobbers: r1-r12, flags
show_steps:
    const .way = r10
    const .step = r12
    mov .step, steps_asked
.next:
    load_8 r1, [.step]
    call key_direction
    mov .way, r2
    jump_if_equal .way, NO_DIRECTION, .taken
    load_32 r1, [show_tile]
    jump_if_equal r1, 0, .taken
    lookup_8 r2, ShowTile.shape, r1
    jump_unless_way r2, .way, .taken
    lookup_32 r2, show_tile_steps, .way
    add r1, r1, r2
    store_32 [show_tile], r1
    call show_walk
    call show_eat
.taken:
    add .step, .step, 1
    jump_if_below .step, steps_asked + SCRIPT_STEPS, .next
    ret

; Moves Pac-Man's picture by a tile. It covers the food as it goes.
; in:       r10 = the way
; clobbers: r1-r9, r11, flags
show_walk:
    const .left = r6
    const .stride = r7
    const .way = r10
    const .pixels = r11
    load_32 .pixels, [show_pixels]
    mov .left, TILE
.next:
    lookup_32 r1, show_tails, .way  ; the line of pixels that he leaves
    add r1, r1, .pixels
    and r2, .way, VERTICAL
    xor r2, r2, VERTICAL
    lookup_32 .stride, show_pixel_steps, r2
    .repeat TILE
        store_8 [r1], zr
        add r1, r1, .stride
    .endrepeat
    lookup_32 r1, show_pixel_steps, .way
    add .pixels, .pixels, r1
    and r1, .left, CHOMP_MASK
    lookup_8 r1, chomp_poses, r1
    multiply r2, .way, PACMAN_POSES
    add r1, r1, r2
    li r3, NO_TINT
    show_frame sprite_pacman, r1
    mov r1, SHOW_ROUNDS
    call probe_at_random
    count_down .left, .next
    store_32 [show_pixels], .pixels
    ret

; Scores the food on Pac-Man's tile, if there is any.
; clobbers: r1-r9, flags
show_eat:
    load_32 r2, [show_tile]
    load_8 r1, [r2]
    store_8 [r2], zr
    lookup_8 r2, tile_food, r1
    jump_if_equal r2, FOOD_NONE, .done
    mov r1, DOT_POINTS
    jump_if_equal r2, FOOD_DOT, .score
    mov r1, ENERGIZER_POINTS
.score:
    call score_add
    mov r8, score_counter
    load_32 r9, [player + Player.score]
.digit:
    call counter_advance
    jump_unless_equal r6, 0, .digit
.done:
    ret

.record ShowTile
    tile: U8                        ; as in the map, but a ghost's start above the door
    shape: U8                       ; a wall's joins and inner corners, or an open tile's exits
.endrecord

const ALL_WAYS = HORIZONTAL_WAYS | VERTICAL_WAYS
const WALL_TILES = 1 << TILE_WALL | 1 << TILE_DOOR
const OPEN_TILES = ~(WALL_TILES | 1 << TILE_HOUSE)

; result = 1 if (x, y) is on the map and is one of a set of tiles, else 0.
.macro map_has result, tiles, x, y
    const .on_map = x >= 0 && x < map_width && y >= 0 && y < map_height
    const result = .on_map & tiles >> pixel(map, .on_map * x, .on_map * y)
.endmacro

; result = the set of ways in which (x, y) has such a neighbour, or with `turn` 1, has one
; between that way and the next.
.macro map_ways result, tiles, x, y, turn = 0
    map_has .right, tiles, x + 1, y + turn
    map_has .down, tiles, x - turn, y + 1
    map_has .left, tiles, x - 1, y - turn
    map_has .up, tiles, x + turn, y - 1
    const result = .right << RIGHT | .down << DOWN | .left << LEFT | .up << UP
.endmacro

.data
show_tiles:
    .repeat map_width * map_height, index
        const .x = index % map_width
        const .y = index / map_width
        const .tile = pixel(map, .x, .y)
        map_ways .joins, WALL_TILES, .x, .y
        map_ways .filled, 1 << TILE_WALL, .x, .y, 1
        map_ways .exits, OPEN_TILES, .x, .y
        map_has .is_seat, 1 << TILE_DOOR, .x, .y + 1
        const .corners = .joins & (.joins >> 1 | .joins << 3) & ~.filled & ALL_WAYS
        const .kind = .is_seat && .tile == TILE_EMPTY ? TILE_GHOST_START : .tile
        U16 .kind << 8 | (.tile == TILE_WALL ? .corners << 4 | .joins : .exits)
    .endrepeat
show_tiles_end:

show_routines:                      ; for each kind of tile
    U16 show_maze.drawn, show_maze.wall, show_maze.dot, show_maze.energizer
    U16 show_maze.ghost_seat, show_maze.door, show_maze.start, show_maze.ghost_seat
    U16 show_maze.drawn, show_maze.drawn, show_maze.dot, show_maze.drawn
show_ghosts:
    U16 sprite_blinky, sprite_inky, sprite_pinky, sprite_clyde
show_tile_steps:                    ; for each way
    S32 ShowTile.size, map_width * ShowTile.size, -ShowTile.size, -map_width * ShowTile.size
show_pixel_steps:
    S32 1, SCREEN_WIDTH, -1, -SCREEN_WIDTH
show_tails:
    U32 0, 0, TILE - 1, (TILE - 1) * SCREEN_WIDTH
.code
