; Attract mode: the title and a demonstration game, in turn, until a key starts a game.

const LOGO_Y = MINIMAL ? 8 : SCREEN_HEIGHT * 14 / CARTOON_HEIGHT + (FULL_HUD ? 6 : 0)
const LOGO_ROW_CYCLES = 3 * sprite_logo_width / 2 + 15
.assert sprite_logo_width % 4 == 0, "the logo's width must be a multiple of 4"

.ram
    attracting: U32                 ; 0 or 1
.endram

; Starts attract mode when the scene has ended.
attract_next:
    call scene_finish
    ; falls through

; Starts it now. Neither returns.
attract:
    stack_reset
    call attract_enter
    call pages_prepare              ; the device page and the interludes set the screen otherwise
    call stage_clear
    call title_draw
.drawn:
    call hud_draw_scores
    call sprites_prepare
    call stage_copy
    call stage_present
    view_set cartoon_view
    mov r1, title_cues
    mov r2, sprite_draw
    call cartoon_play
    jmp demonstration

; From here on, keys start a game.
; clobbers: r1-r3, flags
attract_enter:
    scene_enter PHASE_TITLE
    set attracting, 1
    clear pause_wanted
    mov r1, 0
    jmp tune_start

; Draws the logo and the words that stand still, in the background.
; clobbers: r1-r9, r13, flags
title_draw:
    const .pixel = r6
    li .pixel, background + LOGO_Y * SCREEN_WIDTH + SCREEN_CENTRE - sprite_logo_width / 2
    li r2, sprite_logo
    mov r7, sprite_logo_height
.row:
    spend LOGO_ROW_CYCLES
    mov r1, .pixel
    mov r3, sprite_logo_width
    call words_copy
    add .pixel, .pixel, SCREEN_WIDTH
    count_down r7, .row
    mov r8, title_captions
    jmp captions_draw

; One life of level 1, in which Pac-Man steers himself. The last game's score stays.
; It goes on to the title, and does not return.
demonstration:
    scene_enter PHASE_NEW_GAME
    clear player + Player.level
    call player_next_level
    call stage_show_walls
    call food_draw_all
    call demonstration_label
    call stage_copy
    scene_enter PHASE_READY
    call life_start
    call stage_present
    call frame_next
    call game_play
    jump_unless pacman_caught, attract
    call death
    jmp attract_next

; Says in the background that this is no game, and how to start one.
; clobbers: r1-r9, r13, flags
demonstration_label:
    .if FULL_HUD
        call hud_draw_scores
        call frame_next             ; the words may cover food drawn in this frame
        call banner_find_row
        mov r8, banner_game_over
        call banner_find_walls
        jump_unless_equal r1, 0, .no_room
        li r1, background
        add r9, r9, r1
        call captions_draw_on
    .no_room:
    .endif
    mov r8, demonstration_captions
    jmp captions_draw

.data
demonstration_captions:
    .if FULL_HUD
        centred_caption ICONS_Y - GLYPH_HEIGHT / 2, YELLOW, "PRESS ENTER TO PLAY"
    .elif MINIMAL
        centred_caption 0, YELLOW, "PRESS ENTER TO PLAY"
    .else
        caption GLYPH_WIDTH, 0, RED, "GAME OVER"
        caption 12 * GLYPH_WIDTH, 0, YELLOW, "PRESS ENTER TO PLAY"
    .endif
    captions_end
.code
