; The last dot is eaten.
;
; One page is given white walls while the picture is frozen, and the walls then flash by
; flipping pages. Meanwhile the next level is drawn in the background.

const HUD_SETTLE_FRAMES = 30
const FLASH_START = 120
const WALL_FLASH_FRAMES = 12
const FLASH_END = FLASH_START + 8 * WALL_FLASH_FRAMES
const LEVEL_CLEAR_FRAMES = FLASH_END + 16

.ram
    flash_due: U32                  ; the frame of the scene at which the pages next flip
.endram

; Celebrates, and prepares the next level.
; clobbers: r1-r13, flags
level_clear:
    scene_enter PHASE_LEVEL_CLEAR, LEVEL_CLEAR_FRAMES
    on_level_clear
    clear eaten_pause
    clear pacman_steps
    mov r1, HUD_SETTLE_FRAMES
    call actors_freeze
    call pacman_draw_alone
    load_32 r1, [back_pixels]
    li r2, NO_TINT
    call walls_draw_on
    set flash_due, FLASH_START
    call walls_flash
    mov r1, tune_level_clear
    call tune_start
    call pacman_draw_alone
    call player_next_level
    call walls_flash
    call background_update
.flash:
    call walls_flash
    load_32 r5, [flash_due]
    jump_if_below r5, FLASH_END, .flash
    call scene_wait
    screen_show blank_page
    call stage_copy
    call scene_finish
    on_between_levels
    ret

; Makes the back page a picture of the maze with only Pac-Man in it.
; clobbers: r1-r13, flags
pacman_draw_alone:
    charge ACTORS_CLEAN_CYCLES
    call page_clean
    spend ACTOR_DRAW_CYCLES
    jmp pacman_draw

; Flips the pages when the next flash is due.
; clobbers: r1-r5, flags
walls_flash:
    load_32 r5, [flash_due]
    increase flash_due, WALL_FLASH_FRAMES
    sub r5, r5, 1
    call scene_wait
    call frame_next
    jmp page_flip
