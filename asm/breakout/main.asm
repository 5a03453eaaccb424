; Breakout. The arrows move the paddle, and Space or Up serves. The picture `walls` has a pixel
; for each cell of the screen: the title's, then each level's. Grey is steel; cyan drops a gem.

.use pages, sprites, font, held, overlap, math, sound

const SCREEN_WIDTH = 256
const FINE = 8                      ; positions have this many bits below the pixel
const PIXEL = 1 << FINE
const CELLS = 16 * 24               ; each is 16 pixels by 8
const BALL_SIZE = 6 * PIXEL
const PADDLE_WIDTH = 40 * PIXEL
const PADDLE_Y = 178 * PIXEL
const BOTTOM = SCREEN_HEIGHT * PIXEL
const AIMS = (PADDLE_WIDTH + BALL_SIZE) / PIXEL     ; the places at which the two can meet
const GEM_FIRE = 12                 ; the bricks that a gem lets the ball burn through
const colour = r11                  ; the library keeps r10 to r13
const cell = r12

.ram
    ball: Box
    paddle: Box
    gem: Box                        ; below the screen, when there is none
    spot: Box                       ; the cell that was painted last, in whole pixels
    burst_time: S32                 ; frames until the splinters there are gone
    step: Box                       ; its x and y move the ball by a pixel
    speed: U32                      ; how far the ball goes in a frame
    travel: S32                     ; and how much of that is still to go
    fire: S32                       ; how many of those are left, if it is above 0
    paddle_dx: S32
    level: U32
    wall: U32                       ; the address of its part of `walls`
    lives: U32
    score: U32
    streak: U32                     ; bricks since the paddle
    bricks: U32                     ; that are left
    cells: U8[CELLS + 2 * 16]       ; each one's colour, and two rows for the ball to leave by
.endram

main:
    call pages_start
title:
    set wall, sprite_walls
    call build_wall
    .repeat 8, letter
        draw_sprite 34 + 24 * letter, 56, logo_sheet, letter
        call page_pause
    .endrepeat
    draw_centred_text 104, "PRESS ENTER", YELLOW
    call page_pause
    draw_centred_text 120, "Space serves", CYAN
.wait:
    call page_pause
    call held_update
    jump_if_equal r1, 0, .wait
    clear score
    clear level
    set lives, 3
    set speed, 5 * PIXEL / 2
next_level:
    increase level
    increase wall, CELLS
    jump_if_below flags, sprite_walls_end, .build
    set wall, sprite_walls + CELLS  ; after the last wall comes the first again
.build:
    call build_wall
    draw_text 16, 5, "SCORE", CYAN
    call show_score
    call page_pause
    draw_text 107, 5, "LEVEL", CYAN
    draw_number 143, 5, level, WHITE
    mov r1, scale
    call tune_start
serve:
    load_32 r10, [lives]
    draw_sprite 212, 5, lives_sheet, r10
    call page_pause
    jump_if_equal r10, 0, game_over
    box_set paddle, 108 * PIXEL, PADDLE_Y, PADDLE_WIDTH, 6 * PIXEL
    box_set ball, 0, PADDLE_Y - BALL_SIZE + 1, BALL_SIZE, BALL_SIZE     ; touching, so it bounces
    box_set gem, 0, BOTTOM, 8 * PIXEL, 8 * PIXEL
    clear step.y
    clear fire
.hold:
    copy ball.x, paddle.x
    increase ball.x, 24 * PIXEL
    call next_frame
    jump_if_held KEY_UP, play
    jump_unless_held KEY_SPACE, .hold
play:
    call move_ball
    call next_frame
    mov r10, 60
    load_32 r1, [bricks]
    jump_if_equal r1, 0, .rest
    load_32 r1, [ball.y]
    jump_if_below r1, BOTTOM, play
    decrease lives
    tone 110, 500
.rest:
    call next_frame
    count_down r10, .rest
    load_32 r1, [bricks]
    jump_if_equal r1, 0, next_level
    jmp serve
game_over:
    call page_pause                 ; large text takes most of a frame, so it gets a fresh one
    draw_centred_text 128, "GAME OVER", RED, 2
    mov r10, 180
.linger:
    call page_pause
    call held_update                ; so that no key waits to start the next game
    count_down r10, .linger
    jmp title

; Shows all that moves, waits, and moves all of it but the ball. Clobbers r1 to r9.
next_frame:
    call page_begin
    decrease burst_time
    asr r4, flags, 1                ; once this is below 0, the sheet has no such frame
    draw_sprite_at spot, burst_sheet, r4
    draw_sprite_at gem, gem_sheet, 0, FINE
    draw_sprite_at paddle, paddle_sheet, 0, FINE
    load_32 r4, [fire]
    clamp r4, 0, 1
    draw_sprite_at ball, ball_sheet, r4, FINE
    call page_show
    call frame_wait
    mov r1, 1000 / FRAMES_PER_SECOND
    call tune_advance
    call held_update
    increase gem.y, PIXEL
    jump_unless_overlap gem, paddle, move_paddle
    set gem.y, BOTTOM
    set fire, GEM_FIRE
    tone 1760, 120                  ; falls through

; The paddle gathers speed, up to 4 pixels a frame, and stops at once. Clobbers r1 to r3.
move_paddle:
    call held_arrows
    lsl r1, r1, FINE
    jump_if_equal r1, 0, .move
    load_32 r2, [paddle_dx]
    add r1, r1, r2
    asr r2, r2, 2
    sub r1, r1, r2
.move:
    store_32 [paddle_dx], r1
    load_32 r2, [paddle.x]
    add r1, r1, r2
    clamp r1, 16 * PIXEL, (SCREEN_WIDTH - 16) * PIXEL - PADDLE_WIDTH
    store_32 [paddle.x], r1
    ret

; Moves the ball for a frame, a pixel at a time, so it misses nothing. Clobbers r1 to r12.
move_ball:
    load_32 r1, [step.y]
    jump_if_at_least r1, PIXEL + 1, .fly        ; unsigned: it is on its way up
    jump_unless_overlap ball, paddle, .fly
    load_32 r1, [ball.x]            ; the further from the paddle's middle, the flatter it leaves
    load_32 r2, [paddle.x]
    sub r1, r1, r2
    asr r1, r1, FINE                ; from -6 on
    lookup_32 r2, sines + 4 * (6 + 32), r1      ; a quarter of a turn further
    store_32 [step.x], r2
    lookup_32 r2, sines + 4 * 6, r1
    store_32 [step.y], r2
    clear streak
    tone 220, 40
.fly:
    load_32 r1, [speed]
    clamp r1, PIXEL, 4 * PIXEL
    increase travel, r1
.next:
    .repeat 2, axis                 ; across, then down; in a full cell it turns back
        load_32 r3, [step + 4 * axis]
        increase ball + 4 * axis, r3
        call find_cell
        jump_if_equal colour, BLACK, .free
        decrease ball + 4 * axis, r3
        jump_if_equal colour, GREY, .turn
        decrease fire
        jump_if_below flags, GEM_FIRE, hit
    .turn:
        neg r3, r3
        store_32 [step + 4 * axis], r3
        jmp hit
    .free:
    .endrepeat
    decrease travel, PIXEL
    jump_if_at_least flags, PIXEL, .next
    ret

; Finds a full `cell` under a corner of the ball, and its `colour`, else BLACK. Clobbers r1, r2.
find_cell:
    .repeat 4, corner
        load_32 r1, [ball.x]
        load_32 r2, [ball.y]
        add r1, r1, corner % 2 * (BALL_SIZE - 1)
        add r2, r2, corner / 2 * (BALL_SIZE - 1)
        lsr r1, r1, FINE + 4
        lsr r2, r2, FINE + 3
        lsl r2, r2, 4
        add cell, r1, r2
        lookup_8 colour, cells, cell
        jump_unless_equal colour, BLACK, .found
    .endrepeat
.found:
    ret

; The ball has hit `cell`, of `colour`. Each brick of a streak scores more, and sounds higher.
hit:
    clear travel
    jump_unless_equal colour, GREY, .brick
    tone 165, 25
    ret
.brick:
    jump_unless_equal colour, CYAN, .break
    copy gem.x, ball.x
    copy gem.y, ball.y
.break:
    mov colour, BLACK
    add r1, cell, cells
    store_8 [r1], colour
    call paint_cell
    set burst_time, 14
    decrease bricks
    increase speed, PIXEL / 128
    increase streak
    mov r2, flags
    clamp r2, 1, 12
    increase score, r2
    multiply r1, r2, Note.size
    add r1, r1, scale - Note.size
    call tune_start
    clear tune_next                 ; that one note is enough
    call next_frame                 ; a frame's rest leaves time for the score; falls through

show_score:
    draw_box 52, 5, 5 * FONT_WIDTH, FONT_HEIGHT, BLACK
    draw_number 52, 5, score, WHITE
    ret

; Wipes the screen, and lays the cells of `wall`, three in a frame.
build_wall:
    mov r1, BLACK
    call pages_clear
    clear bricks
    mov cell, CELLS
.frame:
    call page_pause
    mov r10, 3
.next:
    jump_if_equal cell, 0, page_pause
    sub cell, cell, 1
    load_32 r1, [wall]
    lookup_8 colour, r1, cell
    add r1, cell, cells
    store_8 [r1], colour
    jump_if_equal colour, BLACK, .next
    call paint_cell
    count_down r10, .next
    jmp .frame

; Paints `cell` in `colour`, and counts it if it is a brick. Clobbers r1 to r9.
paint_cell:
    and r8, cell, 15
    lsl r8, r8, 4
    lsr r9, cell, 4
    lsl r9, r9, 3
    store_32 [spot.x], r8
    store_32 [spot.y], r9
    draw_box r8, r9, 15, 7, colour
    jump_if_equal colour, BLACK, .done
    cmp colour, GREY
    and r4, flags, 1                ; the bit for "equal": frame 0 is a brick's shine, 1 is steel
    xor r1, r4, 1
    increase bricks, r1
    draw_sprite r8, r9, brick_sheet, r4
.done:
    ret

.data
    .assert sprite_walls_width == 16 && sizeof(sprite_walls) % CELLS == 0, "a wall is 16x24 pixels"
    sprite_sheet ball_sheet, sprite_ball, 2
    sprite_sheet gem_sheet, sprite_gem
    sprite_sheet paddle_sheet, sprite_paddle
    sprite_sheet brick_sheet, sprite_brick, 2
    sprite_sheet burst_sheet, sprite_burst, 7   ; played from the last frame to the first
    sprite_sheet lives_sheet, sprite_lives, 4   ; for 0 to 3 of them
    sprite_sheet logo_sheet, sprite_logo, 8, 0  ; a letter each; seldom drawn, so not compiled
sines:                              ; a turn has 256 parts, and these are every other one
    .repeat 32 + AIMS, aim
        S32 sin(2 * aim + 1 - AIMS - 64, 256, PIXEL)
    .endrepeat
scale:
    .repeat 12, rank
        note 440 + 55 * rank, 60, 50
    .endrepeat
    tune_end
