; A sprite that the arrows move. The CPU starts at the first instruction.

; Files of the library. `assembler library pages` says what that one has.
.use pages, sprites, held, overlap, math

const SCREEN_WIDTH = 128
const BACKGROUND = 0b000_000_01     ; a pixel is a byte: RRRGGGBB
const PLAYER_MAX_X = SCREEN_WIDTH - sprite_player_width
const PLAYER_MAX_Y = SCREEN_HEIGHT - sprite_player_height

.ram
    player: Box                     ; x, y, width and height, in pixels
.endram

main:
    call pages_start
    mov r1, BACKGROUND
    call pages_clear
    box_set player, PLAYER_MAX_X / 2, PLAYER_MAX_Y / 2, sprite_player_width, sprite_player_height
.frame:
    call frame_wait                 ; 60 times a second, however fast the CPU is
    call held_update
    call move_player
    call draw
    jmp .frame

; Moves the player a pixel the way that the arrows point, as far as the screen's edges.
; clobbers: r1-r3, flags
move_player:
    call held_arrows                ; r1 is across and r2 is down: -1, 0 or 1
    load_32 r3, [player.x]
    add r3, r3, r1
    clamp r3, 0, PLAYER_MAX_X
    store_32 [player.x], r3
    load_32 r3, [player.y]
    add r3, r3, r2
    clamp r3, 0, PLAYER_MAX_Y
    store_32 [player.y], r3
    ret

; Draws the frame's picture out of sight, and then shows it.
; clobbers: r1-r9, flags
draw:
    call page_begin
    draw_sprite_at player, player_sheet
    call page_show
    ret

.data
    sprite_sheet player_sheet, sprite_player
