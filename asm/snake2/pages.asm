; The screens that are neither lists nor play: title, level, top score, instructions.
; Every routine in this file may clobber every register.

const TITLE_MS = 2700
const TICK_MS = 1500
const TOP_SCORE_MS = 6000
const TOP_SCORE_BEAT_MS = 150
const INSTRUCTION_PAGES = 4

const CUP_X = 4
const CUP_Y = 16
const COIN_FALL = 2                 ; pixels a beat
const COIN_BEATS = CUP_Y / COIN_FALL            ; from the top into the cup; a power of two

.ram
    level_shown: U32
    instruction_page: U32
.endram

.data
title_screen:
    define_screen paint_title, title_key, TITLE_MS, open_menu
standby_screen:
    define_screen paint_standby, standby_key
level_screen:
    define_screen paint_level, level_key
tick_screen:
    define_screen paint_tick, nothing, TICK_MS, return_to_menu
top_score_screen:
    define_screen paint_top_score, top_score_key, TOP_SCORE_MS, return_to_menu, TOP_SCORE_BEAT_MS
instructions_screen:
    define_screen paint_instructions, instructions_key
.code

; ---- Title, and the phone outside the game ----

open_title:
    go_to title_screen

; An arrow goes straight to a game: the paused one, if there is one.
title_key:
    jump_if_equal r1, KEY_MENU, open_menu
    jump_if_equal r2, NO_DIRECTION, nothing
    load_32 r1, [paused]
    jump_if_equal r1, NOT_PAUSED, new_game
    jmp continue_game

paint_title:
    call clear_picture
    mov r1, title_art
    mov r2, (LCD_WIDTH - sprite_title_width) / 2
    mov r3, 0
    mov r4, sprite_title_height
    mov r9, sprite_title_width / STRIP_WIDTH
    jmp paint_strips

open_standby:
    go_to standby_screen

standby_key:
    jump_if_equal r1, KEY_MENU, open_title
    jump_unless_equal r2, NO_DIRECTION, open_title
    ret

paint_standby:
    mov r1, .title
    mov r2, text_snake
    call paint_page
    paint_emblem_at (LCD_WIDTH - EMBLEM_SIZE) / 2, 12, notes_art
    ret

.data
.title:
    U8 "Symphony", 0
.code

; ---- Level ----

open_level:
    call leave_menu
    copy level_shown, level
    go_to level_screen

level_key:
    const .shown = r3
    load_32 .shown, [level_shown]
    jump_if_equal r1, KEY_C, return_to_menu
    jump_if_equal r1, KEY_MENU, .accept
    jump_if_equal r2, NO_DIRECTION, nothing
    call key_repeat
    jump_if_equal r2, DOWN, .lower
    jump_if_equal r2, LEFT, .lower
    jump_if_equal .shown, LEVELS, nothing
    increase level_shown
    ret
.lower:
    jump_if_equal .shown, 1, nothing
    decrease level_shown
    ret
.accept:
    load_32 r1, [level]
    jump_if_equal r1, .shown, return_to_menu
    store_32 [level], .shown
    call discard_paused_game
    jmp return_to_menu

; Nine rising bars, solid up to the level and hollow beyond it.
paint_level:
    const .WIDTH = 6
    const .PITCH = 8
    const .RISE = 3
    const .bar = r10
    const .x = r11
    const .y = r12
    const .height = r13
    mov r1, text_level
    mov r2, .ok
    call paint_page
    load_32 r1, [level_shown]
    call number_text
    mov r2, 7
    mov r3, 13
    call paint_text
    mov .bar, 0
    mov .x, 7
    mov .y, 33
    mov .height, 4
.next:
    paint_box_at .x, .y, .WIDTH, .height
    load_32 r1, [level_shown]
    jump_if_below .bar, r1, .painted
    mov r1, .WIDTH - 2
    add r2, .x, 1
    add r3, .y, 1
    sub r4, .height, 2
    call paint_box
.painted:
    add .x, .x, .PITCH
    sub .y, .y, .RISE
    add .height, .height, .RISE
    add .bar, .bar, 1
    jump_if_below .bar, LEVELS, .next
    ret

.data
.ok:
    U8 "OK", 0
.code

; ---- The tick after a maze is chosen ----

paint_tick:
    call clear_picture
    paint_emblem_at (LCD_WIDTH - EMBLEM_SIZE) / 2, 5, tick_art
    load_32 r2, [maze]
    multiply r1, r2, Item.size
    add r1, r1, maze_items
    load_field r1, r1, Item.label
    mov r3, 34
    jmp paint_centred

; ---- Top score ----

open_top_score:
    call leave_menu
    go_to top_score_screen

top_score_key:
    jump_if_menu_or_c return_to_menu
    jump_unless_equal r2, NO_DIRECTION, return_to_menu
    ret

; Coins that fall into a cup, the score, and a snake that crawls along the bottom row.
paint_top_score:
    const .TEXT_X = CUP_X + EMBLEM_SIZE + 5
    const .art = r10
    const .x = r11
    call clear_picture
    paint_emblem_at CUP_X, CUP_Y, cup_art
    mov r2, CUP_X + 6
    mov r3, 0
    call paint_coin
    mov r2, CUP_X + 12
    mov r3, COIN_BEATS / 2 - 1      ; so that one shows its face while the other is edge on
    call paint_coin
    mov r1, text_top_score
    mov r2, .TEXT_X
    mov r3, 8
    call paint_text
    load_32 r1, [top_score]
    call number_text
    mov r2, .TEXT_X
    mov r3, 22
    call paint_text
    load_32 .x, [screen_beats]
    mov .art, .crawler
.next:
    remainder r2, .x, modulo_columns
    add r2, r2, (ROWS - 1) * CELL_ROW
    load_32 r1, [.art]
    mov r3, 0
    call paint_tile
    add .x, .x, 1
    add .art, .art, 4
    jump_if_below .art, .crawler_end, .next
    ret

.data
.crawler:
    U32 tail_art, body_art, body_art, body_art + BULGE * CELL_PIXELS, body_art, body_art, head_art
.crawler_end:
.code

; Paints a falling coin, but for what has gone into the cup.
; in:       r2 = x, r3 = how many beats it is ahead
paint_coin:
    const .beat = r5
    load_32 .beat, [screen_beats]
    add .beat, .beat, r3
    and .beat, .beat, COIN_BEATS - 1
    multiply r3, .beat, COIN_FALL
    and .beat, .beat, COIN_PICTURES - 1
    multiply r1, .beat, COIN_HEIGHT
    add r1, r1, coin_art
    mov r4, CUP_Y
    sub r4, r4, r3
    jump_if_below r4, COIN_HEIGHT, paint_sprite
    mov r4, COIN_HEIGHT
    jmp paint_sprite

; ---- Instructions ----

open_instructions:
    call leave_menu
    clear instruction_page
    go_to instructions_screen

instructions_key:
    jump_if_equal r1, KEY_C, return_to_menu
    jump_if_equal r1, KEY_MENU, .forward
    jump_if_equal r2, NO_DIRECTION, nothing
    jump_unless_equal r2, LEFT, .turn
    mov r2, UP
.turn:
    load_32 r1, [instruction_page]
    mov r3, INSTRUCTION_PAGES
    call scroll_round
    store_32 [instruction_page], r1
    ret
.forward:
    call .turn
    clear key_repeats               ; only a scroll key repeats
    ret

paint_instructions:
    const .LINES = 4
    const .LINE_HEIGHT = 9
    call clear_picture
    paint_centred_at SOFT_KEY_Y, .more
    load_32 r1, [instruction_page]
    lookup_32 r1, .pages, r1
    mov r3, 1
.line:
    mov r2, 0
    call paint_text
    add r3, r3, .LINE_HEIGHT
    jump_if_below r3, .LINES * .LINE_HEIGHT, .line
    ret

.data
.pages:
    U32 .aim, .steering, .bonus, .pausing
.aim:
    U8 "Eat to grow.", 0, "Do not run into", 0, "a wall or into", 0, "yourself.", 0
.steering:
    U8 "Steer: arrows", 0, "or 2, 4, 6, 8.", 0, "Turn: 1, 3, 7, 9,", 0, "* and #, Q and E.", 0
.bonus:
    U8 "Catch a bug", 0, "for a bonus.", 0, "The sooner, the", 0, "more it pays.", 0
.pausing:
    U8 "High levels are", 0, "fast, and score", 0, "more. Enter", 0, "pauses.", 0
.more:
    U8 "More", 0
.code
