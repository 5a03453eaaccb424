; Attract mode: the title and a demonstration game, in turn, until a key starts a game.

const LOGO_Y = MINIMAL ? 8 : SCREEN_HEIGHT * 14 / CARTOON_HEIGHT + (FULL_HUD ? 6 : 0)
const LOGO_BAND = 4                 ; rows drawn at a time
const LOGO_BAND_CYCLES = LOGO_BAND * (3 * sprite_logo_width / 2 + 6) + 17
.assert sprite_logo_width % 4 == 0 && sprite_logo_height % LOGO_BAND == 0, "the logo's width and height must be multiples of 4"

.ram
    attracting: U32                 ; 0 or 1
.endram

; It does not return.
attract:
    stack_reset
    scene_enter PHASE_TITLE
    mov r1, 0
    call tune_start
    set attracting, 1
    clear pause_wanted
    call stage_clear
    call logo_draw
    mov r8, title_captions
    call captions_draw
    call hud_draw_scores
    mov r1, title_cues
    call cartoon_play
    jmp demonstration

; clobbers: r1-r7, r13, flags
logo_draw:
    const .pixel = r6
    const .bands = r7
    li .pixel, background + LOGO_Y * SCREEN_WIDTH + SCREEN_CENTRE - sprite_logo_width / 2
    li r2, sprite_logo
    mov .bands, sprite_logo_height / LOGO_BAND
.band:
    spend LOGO_BAND_CYCLES
    mov r1, .pixel
    mov r3, sprite_logo_width
    mov r4, LOGO_BAND
    call picture_draw
    add .pixel, .pixel, LOGO_BAND * SCREEN_WIDTH
    count_down .bands, .band
    ret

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
    call scene_finish
    jmp attract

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
