; Sprites: pictures of one height in which black is transparent.
;
; sprites_compiled.asm or sprites_plain.asm does the painting. This file numbers the
; sprites, places them, and hides what sticks out of the view.

; Each sheet is a column of frames. Directions go right, down, left, up.
const PACMAN_POSES = 3              ; closed, half open, wide open
const SKIRT_POSES = 2
const GHOST_SPRITES = 4 * SKIRT_POSES
const DEATH_POSES = 11
const GHOST_VALUES = 4

const SPRITE_PACMAN = 0
const SPRITE_DEATH = SPRITE_PACMAN + 4 * PACMAN_POSES
const SPRITE_BLINKY = SPRITE_DEATH + DEATH_POSES
const SPRITE_PINKY = SPRITE_BLINKY + GHOST_SPRITES
const SPRITE_INKY = SPRITE_PINKY + GHOST_SPRITES
const SPRITE_CLYDE = SPRITE_INKY + GHOST_SPRITES
const SPRITE_FRIGHTENED = SPRITE_CLYDE + GHOST_SPRITES      ; blue, then white
const SPRITE_EYES = SPRITE_FRIGHTENED + 2 * SKIRT_POSES
const SPRITE_FRUIT = SPRITE_EYES + 4
const SPRITE_GHOST_VALUE = SPRITE_FRUIT + FRUITS
const SPRITE_FRUIT_VALUE = SPRITE_GHOST_VALUE + GHOST_VALUES
const SPRITES = SPRITE_FRUIT_VALUE + FRUITS
const SPRITE_500 = SPRITE_FRUIT_VALUE + PEACH

const SPRITE_WIDTH_MAX = max(ACTOR_SIZE, sprite_points_width)

; With no room beside the view, what sticks out of it lands on the screen's other side,
; perhaps on another sprite. Then what was there has to be saved first.
const VIEW_IS_WIDE = min(VIEW_LEFT, CARTOON_LEFT) < SPRITE_WIDTH_MAX + 4

.record Sheet
    pixels: U32
    width: U32
    frames: U32
.endrecord

.record Sprite
    pixels: U32
    width: U32
    .if !MINIMAL
        routine: U32                ; see sprites_compiled.asm
    .endif
.endrecord

; The rectangle in which sprites are seen. `right` and `bottom` are just outside it.
.record View
    left: U32
    right: U32
    top: U32
    bottom: U32
.endrecord

.ram
    sprite_table: Sprite[SPRITES]
    view: View
.endram
.if VIEW_IS_WIDE
    .ram far
        hidden_pixels: U8[ACTOR_SIZE * SCREEN_WIDTH]
    .endram
.endif

const this_sprite = r8
const sprite_width = r9
const sprite_corner = r10           ; the place of its top left pixel

; clobbers: r1-r3, flags
.macro view_set rectangle
    mov r1, view
    mov r2, rectangle
    mov r3, View.size
    call words_copy
.endmacro

; Fills sprite_table from the sheets.
; clobbers: r1-r13, flags
sprites_prepare:
    const .frames = r10
    const .sheet = r11
    const .sprite = r12
    mov .sprite, sprite_table
    mov .sheet, sheets
.next_sheet:
    load_field r8, .sheet, Sheet.pixels
    load_field sprite_width, .sheet, Sheet.width
    load_field .frames, .sheet, Sheet.frames
.next_frame:
    spend 30
    store_field .sprite, Sprite.pixels, r8
    store_field .sprite, Sprite.width, sprite_width
    .if MINIMAL
        multiply r1, sprite_width, ACTOR_SIZE
        add r8, r8, r1
    .else
        call sprite_compile
        store_field .sprite, Sprite.routine, r1
    .endif
    add .sprite, .sprite, Sprite.size
    count_down .frames, .next_frame
    add .sheet, .sheet, Sheet.size
    jump_if_below .sheet, sheets_end, .next_sheet
    ret

; Looks a sprite up, and turns the (x, y) of its middle into that of its corner.
; in:       r1 = the sprite, r2 = x, r3 = y
; out:      this_sprite, sprite_width, sprite_corner, r2, r3
; clobbers: r1
.macro sprite_locate
    multiply this_sprite, r1, Sprite.size
    add this_sprite, this_sprite, sprite_table
    load_field sprite_width, this_sprite, Sprite.width
    sub r1, sprite_width, 1
    lsr r1, r1, 1
    sub r2, r2, r1
    sub r3, r3, ACTOR_SIZE / 2
    screen_place sprite_corner, r2, r3
.endmacro

; Paints a sprite and leaves it there, wherever the view is.
; in:       r1 = the sprite, r2 = x, r3 = y of its middle; r4 = a page's pixels
; out:      sprite_corner, sprite_width
; clobbers: r1-r3, r5, this_sprite, flags
sprite_stamp:
    sprite_locate
    add r1, r4, sprite_corner
    jmp sprite_paint

; Paints a sprite on the back page, until that is next cleaned.
; in:       r1 = the sprite, r2 = x, r3 = y of its middle, both signed
; clobbers: r1-r11, flags
sprite_draw:
    const .right = r5
    const .bottom = r6
    sprite_locate
    add .right, r2, sprite_width
    add .bottom, r3, ACTOR_SIZE
    load_32 r7, [view + View.left]
    cmp r2, r7
    jl sprite_cut_left
    load_32 r7, [view + View.right]
    cmp .right, r7
    jg sprite_cut_right
    load_32 r7, [view + View.top]
    cmp r3, r7
    jl sprite_cut_top
    load_32 r7, [view + View.bottom]
    cmp .bottom, r7
    jg sprite_cut_bottom
    load_32 r1, [back_page]
    box_rows r2, ACTOR_SIZE
    box_note r1, sprite_corner, sprite_width, r2
    load_32 r1, [back_pixels]
    add r1, r1, sprite_corner
    jmp sprite_paint

; The four ways of sticking out. Each works out which box stays seen and which box, just
; outside the view, has to be put right afterwards, and goes on to sprite_draw_cut.
; in:       as sprite_draw has them: r2, r3, r5, r6 = left, top, right, bottom; r7 = the edge
const seen_place = r1
const seen_width = r2
const hidden_width = r3
const hidden_place = r11

sprite_cut_left:
    cmp r5, r7
    jle sprite_unseen
    sub hidden_width, r7, r2
    add seen_place, sprite_corner, hidden_width
    sub seen_width, r5, r7
    add hidden_width, hidden_width, 3       ; whole columns, ending at the edge
    and hidden_width, hidden_width, 0xFFFC
    sub hidden_place, seen_place, hidden_width
    jmp sprite_draw_cut

sprite_cut_right:
    cmp r2, r7
    jge sprite_unseen
    mov seen_place, sprite_corner
    sub seen_width, r7, r2
    add hidden_place, sprite_corner, seen_width
    sub hidden_width, r5, r7
    jmp sprite_draw_cut

sprite_cut_top:
    cmp r6, r7
    jle sprite_unseen
    sub r7, r7, ACTOR_SIZE
    jmp sprite_cut_rows

sprite_cut_bottom:
    cmp r3, r7
    jge sprite_unseen
sprite_cut_rows:
    screen_place hidden_place, r2, r7
    mov hidden_width, sprite_width
    mov seen_place, sprite_corner
    mov seen_width, sprite_width
    ; falls through

; Paints a sprite whole, then covers the part outside the view.
; in:       seen_place, seen_width, hidden_place, hidden_width, and what sprite_locate gave
; clobbers: r1-r11, flags
sprite_draw_cut:
    increase work_owed, ACTOR_BOX_CYCLES / 3    ; too late for this frame, but the next is alike
    box_rows r4, ACTOR_SIZE
    load_32 r5, [back_page]
    box_note r5, seen_place, seen_width, r4
    push hidden_width
    .if VIEW_IS_WIDE
        load_32 r1, [back_pixels]
        add r1, r1, hidden_place
        li r2, hidden_pixels
        call box_copy
    .endif
    load_32 r1, [back_pixels]
    add r1, r1, sprite_corner
    call sprite_paint
    pop r3
    .if VIEW_IS_WIDE
        li r1, hidden_pixels
    .else
        li r1, background
        add r1, r1, hidden_place
    .endif
    load_32 r2, [back_pixels]
    add r2, r2, hidden_place
    jmp box_copy

sprite_unseen:
    ret

.macro sheet pixels, width, height, frames, frame_width = ACTOR_SIZE
    .assert height == frames * ACTOR_SIZE && width == frame_width, "this sheet must be a column of {frames} frames of {frame_width}x{ACTOR_SIZE} pixels"
    U32 pixels, width, frames
.endmacro

.data
sheets:
    sheet sprite_pacman,     sprite_pacman_width,     sprite_pacman_height,     4 * PACMAN_POSES
    sheet sprite_death,      sprite_death_width,      sprite_death_height,      DEATH_POSES
    sheet sprite_blinky,     sprite_blinky_width,     sprite_blinky_height,     GHOST_SPRITES
    sheet sprite_pinky,      sprite_pinky_width,      sprite_pinky_height,      GHOST_SPRITES
    sheet sprite_inky,       sprite_inky_width,       sprite_inky_height,       GHOST_SPRITES
    sheet sprite_clyde,      sprite_clyde_width,      sprite_clyde_height,      GHOST_SPRITES
    sheet sprite_frightened, sprite_frightened_width, sprite_frightened_height, 2 * SKIRT_POSES
    sheet sprite_eyes,       sprite_eyes_width,       sprite_eyes_height,       4
    sheet sprite_fruit,      sprite_fruit_width,      sprite_fruit_height,      FRUITS
    sheet sprite_points,     sprite_points_width,     sprite_points_height,     GHOST_VALUES + FRUITS, SPRITE_WIDTH_MAX
sheets_end:
.code
