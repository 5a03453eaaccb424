; The last dot is eaten.
;
; One page is given white walls while the picture is frozen, and the walls then flash by
; flipping pages. Meanwhile the next level is drawn in the background, a part in each flash.

const LEVEL_CLEAR_FRAMES = 234
const HUD_SETTLE_FRAMES = 30
const FLASH_START = 120
const WALL_FLASH_FRAMES = 12
const WALL_FLIPS = 8
const ROWS_BEFORE_BLANK = SCREEN_HEIGHT * 2 / 5     ; as many as the last flash has time to copy

; Celebrates, and prepares the next level.
; clobbers: r1-r13, flags
level_clear:
    scene_enter PHASE_LEVEL_CLEAR, LEVEL_CLEAR_FRAMES
    on_level_clear
    clear eaten_pause
    clear pacman_steps
    mov r1, HUD_SETTLE_FRAMES
    call actors_freeze
    call level_clear_whiten
    mov r1, 0
.flash:
    push r1
    call level_clear_flip
    load_32 r1, [sp]
    lookup_16 r1, level_clear_jobs, r1
    call r1
    pop r1
    add r1, r1, 1
    jump_if_below r1, WALL_FLIPS, .flash
    wait_until FLASH_START + WALL_FLIPS * WALL_FLASH_FRAMES
    screen_show blank_page
    li r1, ROWS_BEFORE_BLANK * SCREEN_WIDTH
    mov r2, SCREEN_HEIGHT - ROWS_BEFORE_BLANK
    call stage_copy_rows
    call scene_finish
    on_between_levels
    ret

; Makes the back page a picture of Pac-Man alone, between white walls.
; clobbers: r1-r13, flags
level_clear_whiten:
    charge ACTORS_CLEAN_CYCLES
    call page_clean
    load_32 r1, [back_pixels]
    li r2, NO_TINT
    call walls_draw_on
    spend ACTOR_DRAW_CYCLES
    jmp pacman_draw

; Flips the pages when a flash is due.
; in:       r1 = which flip, from 0
; clobbers: r1-r5, r13, flags
level_clear_flip:
    multiply r5, r1, WALL_FLASH_FRAMES
    add r5, r5, FLASH_START - 1
    call scene_wait
    call frame_next
    jmp page_flip

; The jobs that follow the flips.
level_clear_remove_ghosts:
    mov r1, tune_level_clear
    call tune_start
    spend ACTORS_CLEAN_CYCLES
    call page_clean
    spend ACTOR_DRAW_CYCLES
    call pacman_draw
    jmp player_next_level

level_clear_first_food:
    li r10, food_cells
    li r11, food_cells + DOTS / 2 * 4
    jmp food_draw_some

level_clear_other_food:
    li r10, food_cells + DOTS / 2 * 4
    li r11, food_cells + sizeof(food_cells)
    jmp food_draw_some

level_clear_copy_top:
    mov r1, 0
    mov r2, ROWS_BEFORE_BLANK
    jmp stage_copy_rows

level_clear_rest:
    ret

.data
level_clear_jobs:
    U16 level_clear_remove_ghosts, level_clear_first_food, level_clear_other_food
    U16 hud_draw_scores, hud_draw_status, level_clear_rest, level_clear_rest, level_clear_copy_top
.code
