; Drawing Pac-Man, the ghosts and the fruit.

const SKIRT_SHIFT = 3               ; ghosts change pose every 2^3 frames
const CHOMP_SHIFT = TILE < 8 ? 0 : 1    ; and Pac-Man every step, or every second step
const CHOMP_MASK = 3

; A frame's drawing: cleaning the page, five sprites, and the flip.
const ACTORS_CYCLES = (GHOSTS + 1) * (ACTOR_BOX_CYCLES + SPRITE_CYCLES + 60) + 60
const FRUIT_CYCLES = SPRITE_CYCLES + 60 ; it is painted, but not cleaned away

; r2, r3 = the screen's x and y for the position at an address.
; clobbers: flags
.macro screen_point position
    load_16 r2, [position]
    add_signed r2, r2, GRID_LEFT
    add flags, position, Position.y
    load_16 r3, [flags]
    add_signed r3, r3, GRID_TOP
.endmacro

; result = which of its two poses a ghost's skirt is in.
.macro skirt_pose result
    load_32 result, [scene_frames]
    lsr result, result, SKIRT_SHIFT
    and result, result, SKIRT_POSES - 1
.endmacro

; Shows a frame with every actor in it and, time allowing, the HUD's changes. Then waits
; for the next frame.
; clobbers: r1-r12, flags
actors_show:
    charge ACTORS_CYCLES
    food_erase_stale
    call hud_update
    call food_blink
    call actors_draw
    ; falls through

; Shows the back page and waits for the next frame.
; clobbers: r1-r4, flags
page_show:
    call page_flip
    jmp frame_next

; Cleans the back page and draws every actor on it, Blinky on top.
; clobbers: r1-r12, flags
actors_draw:
    call page_clean
    .if !SNACKMAN
        call fruit_draw
    .endif
    load_32 r1, [eaten_pause]
    jump_unless_equal r1, 0, .ghosts
    call pacman_draw
.ghosts:
    mov actor, clyde
.next:
    call ghost_draw
    sub actor, actor, Ghost.size
    jump_if_at_least actor, blinky, .next
    ret

; clobbers: r1-r12, flags
pacman_draw:
    load_32 r2, [pacman_steps]
    lsr r2, r2, CHOMP_SHIFT
    and r2, r2, CHOMP_MASK
    lookup_8 r2, chomp_poses, r2
    load_32 r3, [pacman + Actor.way]
    multiply r1, r3, PACMAN_POSES
    add r1, r1, r2
    ; falls through

; Draws a sprite where Pac-Man is.
; in:       r1 = the sprite
; clobbers: r1-r12, flags
pacman_draw_as:
    mov actor, pacman
    ; falls through

; Draws a sprite where an actor is.
; in:       actor, r1 = the sprite
; clobbers: r1-r11, flags
actor_draw:
    screen_point actor
    jmp sprite_draw

; in:       actor
; clobbers: r1-r11, flags
ghost_draw:
    const .way = r2
    load_field .way, actor, Ghost.way
    load_field r1, actor, Ghost.state
    jump_if_at_least r1, GHOST_EATEN, .eaten
    skirt_pose r1
    load_field flags, actor, Ghost.frightened
    je .frightened
    load_field r3, actor, Ghost.number
    multiply r4, r3, GHOST_SPRITES
    add r1, r1, r4
    multiply r4, .way, SKIRT_POSES
    add r1, r1, r4
    add r1, r1, SPRITE_BLINKY
    jmp actor_draw
.frightened:
    load_32 r3, [fright_white]
    multiply r4, r3, SKIRT_POSES
    add r1, r1, r4
    add r1, r1, SPRITE_FRIGHTENED
    jmp actor_draw
.eaten:
    jump_if_equal r1, GHOST_EATEN, .value
    .if SNACKMAN
        ret
    .value:
        mov r1, SPRITE_500
    .else
        add r1, .way, SPRITE_EYES
        jmp actor_draw
    .value:
        load_32 r1, [ghosts_eaten]
        add r1, r1, SPRITE_GHOST_VALUE - 1
    .endif
    jmp actor_draw

.if !SNACKMAN
; Draws the fruit or its value, if there is one. It does not move, so it is painted over
; itself in every frame and cleaned away only when it goes.
; clobbers: r1-r5, r8-r10, flags
fruit_draw:
    mov r1, SPRITE_FRUIT
    load_32 r2, [fruit_ticks]
    jump_unless_equal r2, 0, .draw
    mov r1, SPRITE_FRUIT_VALUE
    load_32 r2, [fruit_value_frames]
    jump_unless_equal r2, 0, .draw
    ret
.draw:
    load_32 r2, [level + Level.fruit]
    add r1, r1, r2
    mov r4, fruit_point
    screen_point r4
    load_32 r4, [back_pixels]
    jmp sprite_stamp

; clobbers: r1-r4, flags
fruit_erase:
    charge ACTOR_BOX_CYCLES
    increase work_owed, ACTOR_BOX_CYCLES
    mov r4, fruit_point
    screen_point r4
    screen_place r1, r2, r3
    sub r1, r1, ACTOR_SIZE / 2 * SCREEN_WIDTH + (SPRITE_WIDTH_MAX - 1) / 2
    mov r2, SPRITE_WIDTH_MAX
    box_rows r3, ACTOR_SIZE
    jmp pages_touch
.endif

.data
chomp_poses:
    U8 0, 1, 2, 1
maze_view:
    U32 VIEW_LEFT, VIEW_RIGHT, VIEW_TOP, VIEW_BOTTOM
.code
