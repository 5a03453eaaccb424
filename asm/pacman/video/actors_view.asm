; Drawing Pac-Man and the ghosts.

const SKIRT_SHIFT = 3               ; ghosts change pose every 2^3 frames
const CHOMP_SHIFT = TILE < 8 ? 0 : 1    ; and Pac-Man every step, or every second step
const CHOMP_MASK = 3

; A frame's drawing: cleaning the page, the sprites, and the flip.
const ACTOR_DRAW_CYCLES = SPRITE_CYCLES + 40
const ACTORS_DRAW_CYCLES = (GHOSTS + 1) * ACTOR_DRAW_CYCLES + 40
const ACTORS_CLEAN_CYCLES = (GHOSTS + 1) * (ACTOR_BOX_CYCLES + 30)
const ACTORS_CYCLES = ACTOR_BOX_CYCLES + GHOSTS * GHOST_TRAIL_CYCLES + ACTORS_DRAW_CYCLES + 10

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
    food_blink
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
    mov states_redrawn, GHOST_EATEN
    call page_clean_round_ghosts
    on_draw
    load_32 r1, [eaten_pause]
    jump_unless_equal r1, 0, .ghosts
    call pacman_draw
.ghosts:
    .repeat GHOSTS, index
        const .number = GHOSTS - 1 - index
        mov actor, ghosts + .number * Ghost.size
        mov r1, SPRITE_BLINKY + .number * GHOST_SPRITES
        call ghost_draw
    .endrepeat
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
    jmp actor_draw

; Draws a ghost that has been eaten: its value, or its eyes.
; in:       actor, r2 = its state
; clobbers: r1-r11, flags
ghost_draw_eaten:
    jump_unless_equal r2, GHOST_EATEN, eyes_draw    ; a hook
    mov r1, SPRITE_FIRST_VALUE - VALUE_STEP
    .if VALUE_STEP > 0
        load_32 r2, [ghosts_eaten]
        add r1, r1, r2
    .endif
    jmp actor_draw_any

; in:       actor, r1 = the first sprite of its sheet
; clobbers: r1-r11, flags
ghost_draw:
    load_field r2, actor, Ghost.state
    jump_if_at_least r2, GHOST_EATEN, ghost_draw_eaten
    load_field r2, actor, Ghost.way
    load_field flags, actor, Ghost.frightened
    jne .posed
    mov r1, SPRITE_FRIGHTENED
    load_32 r2, [fright_white]
.posed:
    multiply r3, r2, SKIRT_POSES
    add r1, r1, r3
    skirt_pose r3
    add r1, r1, r3
    ; falls through

; Draws a sprite of ACTOR_SIZE where an actor is. It is a short cut for sprite_draw, as the size
; and the view are known.
; in:       actor, r1 = the sprite
; clobbers: r1-r11, flags
actor_draw:
    load_16 r2, [actor]
    add_signed r2, r2, GRID_LEFT - (ACTOR_SIZE - 1) / 2 - VIEW_LEFT
    jump_if_at_least r2, max(0, VIEW_RIGHT - VIEW_LEFT - ACTOR_SIZE + 1), actor_draw_any
    add r3, actor, Position.y
    load_16 r3, [r3]
    .if MAY_WRAP_VERTICALLY
        add_signed r4, r3, GRID_TOP - ACTOR_SIZE / 2 - VIEW_TOP
        jump_if_at_least r4, max(0, VIEW_BOTTOM - VIEW_TOP - ACTOR_SIZE + 1), actor_draw_any
    .endif
    screen_place sprite_corner, r2, r3
    add_signed sprite_corner, sprite_corner, (GRID_TOP - ACTOR_SIZE / 2) * SCREEN_WIDTH + VIEW_LEFT
    sprite_find
    .if MINIMAL
        mov sprite_width, ACTOR_SIZE
    .endif
    jmp sprite_draw_whole

; The same for any sprite.
actor_draw_any:
    screen_point actor
    jmp sprite_draw

.data
chomp_poses:
    U8 0, 1, 2, 1
maze_view:
    U32 VIEW_LEFT, VIEW_RIGHT, VIEW_TOP, VIEW_BOTTOM
.code
