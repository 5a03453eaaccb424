; What an energizer does.

const FLASH_FRAMES = 14             ; of each colour
const FLASH_PASSES = 128 * FRAME_PASSES ; ghosts flash once fewer are left
const FRIGHT_PASS_CYCLES = 20 + 10 * GHOSTS     ; with the second test for collisions
const FRIGHTEN_CYCLES = 35          ; for each ghost

.ram
    fright_passes: U32              ; left; 0 when there is no fright
    fright_white: U32               ; 0 or 1
    flash_frames: U32               ; until the colour may change
    ghosts_eaten: U32               ; on this energizer
.endram

; Frightens the ghosts, on levels that have any fright.
; clobbers: r1-r3, actor, flags
fright_start:
    on_energizer
    load_32 r1, [level + Level.fright_passes]
    jump_if_equal r1, 0, sound_munch
    store_32 [fright_passes], r1
    clear fright_white
    clear flash_frames
    clear ghosts_eaten
    set pacman_speed, pacman_speeds + Speeds.pacman_in_fright
    mov r3, 1
    jmp ghosts_frighten

; Counts a pass of fright. It also ends once all have been eaten and revived.
; in:       r1 = fright_passes, not 0
; clobbers: r1-r3, actor, flags
fright_count_down:
    charge FRIGHT_PASS_CYCLES
    sub r1, r1, 1
    store_32 [fright_passes], r1
    jump_if_equal r1, 0, fright_end
    .repeat GHOSTS, number
        jump_if ghosts + number * Ghost.size + Ghost.frightened, .goes_on
    .endrepeat
    jmp fright_end
.goes_on:
    ret

; clobbers: r1-r3, actor, flags
fright_end:
    clear fright_passes
    set pacman_speed, pacman_speeds + Speeds.pacman
    mov r3, 0
    ; falls through

; in:       r3 = 1 to frighten every ghost, 0 to calm them
; clobbers: r1, r2, actor, flags
ghosts_frighten:
    charge FRIGHTEN_CYCLES * GHOSTS
    mov actor, ghosts
.next:
    store_field actor, Ghost.frightened, r3
    call ghost_choose_speed
    next_ghost .next
    ret

; Counts a frame of fright, and swaps blue and white near its end.
; in:       r1 = fright_passes
; clobbers: r2, flags
.macro fright_flash
    load_32 r2, [flash_frames]
    jump_unless_equal r2, 0, .count
    mov r2, FLASH_FRAMES
    jump_if_at_least r1, FLASH_PASSES, .count
    load_32 flags, [fright_white]
    xor flags, flags, 1
    store_32 [fright_white], flags
.count:
    sub r2, r2, 1
    store_32 [flash_frames], r2
.endmacro
