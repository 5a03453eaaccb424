; A sprite that the arrows move. The CPU starts at the first line.

const PLAYER_MAX_X = SCREEN_WIDTH - sprite_player_width
const PLAYER_MAX_Y = SCREEN_HEIGHT - sprite_player_height

.ram
    player_x: U32                   ; in pixels, from the top left
    player_y: U32
    held: U8[4]                     ; for each direction, 1 while its key is down
.endram

main:
    call screen_start
    set player_x, PLAYER_MAX_X / 2
    set player_y, PLAYER_MAX_Y / 2
.frame:
    call frame_wait                 ; 60 times a second, however fast the CPU is
    call read_keys
    call move_player
    call draw
    jmp .frame

; Notes which directions are held.
; clobbers: r1-r4, flags
read_keys:
    const .direction = r2
    const .is_down = r4
.next:
    call key_event
    jump_if_equal r1, 0, .done
    lsr .is_down, r1, 8             ; KEY_PRESSED is bit 8
    and r1, r1, KEY_CODE_MASK
    call key_direction
    jump_if_equal .direction, NO_DIRECTION, .next
    add r1, .direction, held
    store_8 [r1], .is_down
    jmp .next
.done:
    ret

; Moves the variable `position` a pixel, if that keeps it from 0 to `most`.
; clobbers: r1, r2, flags
.macro steer position, back, forward, most
    load_32 r1, [position]
    load_8 r2, [held + forward]
    add r1, r1, r2
    load_8 r2, [held + back]
    sub r1, r1, r2
    cmp r1, most
    ja .blocked                     ; unsigned, so -1 is above it too
    store_32 [position], r1
.blocked:
.endmacro

; clobbers: r1, r2, flags
move_player:
    steer player_x, LEFT, RIGHT, PLAYER_MAX_X
    steer player_y, UP, DOWN, PLAYER_MAX_Y
    ret

; Draws the whole picture out of sight, and then shows it.
; clobbers: r1-r6, flags
draw:
    call screen_clear
    load_32 r1, [player_x]
    load_32 r2, [player_y]
    draw_sprite sprite_player, sprite_player_width
    call screen_flip
    ret
