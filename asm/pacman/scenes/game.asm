; A game from its first key to its last life.
;
; Between lives the next picture is prepared out of sight: every life starts with the
; background up to date and the back page a copy of it.

const NEW_GAME_FRAMES = 138
const READY_FRAMES = 120
const GAME_OVER_FRAMES = 120
const DEMONSTRATION_FRAMES = 60 * FRAMES_PER_SECOND     ; at most
const PAGES = 2

.ram
    two_players: U32                ; 0 or 1
    second_player_waits: U32        ; 1 until players_settle knows whether there is one
.endram

; A positional keyboard sends for S what a localized one sends for 2. If the mode is not yet
; known, the game starts for one, and the second player waits for the key that tells it.
; in:       r3 = 1 if it is known, else 0
game_start_for_two:
    xor r4, r3, 1
    jmp game_start.chosen

; Lets a waiting player join, or not, once the mode is known.
; clobbers: flags
.macro players_settle
    jump_unless second_player_waits, .done
    jump_unless keys_mode_known, .done
    clear second_player_waits
    jump_if keys_positional, .done
    set two_players, 1
.done:
.endmacro

; Plays a game, then starts attract mode. It does not return.
; in:       r3 = 1 for two players, else 0
game_start:
    mov r4, 0
.chosen:
    stack_reset
    store_32 [second_player_waits], r4
    store_32 [two_players], r3
    clear attracting
    clear pause_wanted
    scene_enter PHASE_NEW_GAME, NEW_GAME_FRAMES
    mov r1, tune_new_game
    call tune_start
    call game_set_up
    call maze_prepare
    call game_announce
.life:
    call game_ready
    call game_play
    jump_if pacman_caught, .caught
    call level_clear
    jmp .life
.caught:
    call death
    call game_next_life
    jmp .life

; Leaves a game at once. The HUD saves a high score when it has shown it, which it may not
; have done yet.
game_quit:
    call high_score_save
    jmp attract

; Gives each player a fresh score and maze.
; clobbers: r1-r4, r8-r11, r13, flags
game_set_up:
    on_new_game
    jump_if second_player_waits, .second
    jump_unless two_players, .first
.second:
    mov r3, 1
    call player_reset
    call players_swap
.first:
    mov r3, 0
    jmp player_reset

; Shows the maze and the HUD in the background, and copies them to the back page.
; clobbers: r1-r13, flags
maze_prepare:
    call stage_show_walls
    ; falls through

; Brings the background up to date, and copies it to the back page.
; clobbers: r1-r11, r13, flags
life_prepare:
    call background_update
    jmp stage_copy

; Draws the food and the HUD in the background.
; clobbers: r1-r11, r13, flags
background_update:
    call food_draw_all
    call hud_draw_scores
    jmp hud_draw_status

; Shows the first player's name over the maze for the rest of the scene.
; clobbers: r1-r13, flags
game_announce:
    mov r8, banner_ready
    call banner_draw
    call banner_find_row
    add_signed r9, r9, -NAME_RISE * SCREEN_WIDTH
    mov r8, banner_player_one
    call banner_draw_at
    call stage_present
    call sprites_prepare
    jmp scene_finish

; Shows the actors standing at their starts.
; clobbers: r1-r13, flags
game_ready:
    scene_enter PHASE_READY
    call life_start
    mov r8, banner_ready
    jump_unless two_players, .named
    mov r8, banner_one_ready
    jump_unless player + Player.number, .named
    mov r8, banner_two_ready
.named:
    call banner_draw
    call stage_present
    wait_until READY_FRAMES - 2 * PAGES
    ; falls through

; Takes a banner off both pages, so that no frame of play has to. That is two frames for each.
; clobbers: r1-r12, flags
banner_remove:
    call .from_page
.from_page:
    call page_clean
    call frame_next
    jmp actors_show

; Puts the actors at their starts, and draws them on the back page.
; clobbers: r1-r13, flags
life_start:
    call play_reset
    view_set maze_view
    spend ACTORS_DRAW_CYCLES + BANNER_CYCLES
    jmp actors_draw

; Plays until Pac-Man is caught or has eaten everything, or a demonstration has run its time.
; clobbers: r1-r13, flags
game_play:
    scene_enter PHASE_PLAY
.frame:
    load_32 r1, [player + Player.dots_left]
    jump_if_equal r1, 0, play_frame_done.over
    jump_unless attracting, .in_earnest
    jump_if_before DEMONSTRATION_FRAMES, .in_earnest
    ret
.in_earnest:
    jump_unless pause_wanted, play_frame
    call game_pause
play_frame:
    call play_rules
play_frame_done:
    sound_drone
    call actors_show
    jump_unless pacman_caught, game_play.frame
.over:
    ret

; Stops play until a key resumes it.
; clobbers: r1-r13, flags
game_pause:
    set phase, PHASE_PAUSED
    call hud_finish
    call frame_next
    call page_clean
    call frame_next
    charge ACTORS_DRAW_CYCLES
    call actors_draw
    mov r8, banner_paused
    call banner_draw
    call page_flip
.paused:
    call frame_next
    jump_if pause_wanted, .paused
    call banner_remove
    set phase, PHASE_PLAY
    ret

; Takes a life and prepares the next, which is the other player's if that one has any.
; With none left it starts attract mode, and does not return.
; clobbers: r1-r13, flags
game_next_life:
    jump_if two_players, .counted
    clear other_player + Player.lives
    clear second_player_waits
.counted:
    decrease player + Player.lives
    jump_unless_equal flags, 0, .take_turns
    call scene_finish
    scene_enter PHASE_GAME_OVER, GAME_OVER_FRAMES
    charge ACTOR_BOX_CYCLES
    call page_clean
    mov r8, banner_game_over
    call banner_draw
    call page_show
    load_32 r1, [other_player + Player.lives]
    jump_if_equal r1, 0, attract_next
.take_turns:
    load_32 r1, [other_player + Player.lives]
    jump_if_equal r1, 0, .prepare
    call players_swap
.prepare:
    call life_prepare
    jmp scene_finish
