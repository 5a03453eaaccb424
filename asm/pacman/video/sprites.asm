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

.enum
    CHERRIES
    STRAWBERRY
    PEACH
    APPLE
    GRAPES
    FLAGSHIP
    BELL
    DOOR_KEY
    FRUITS
.endenum

const SPRITE_PACMAN = 0
const SPRITE_FRUIT = SPRITE_PACMAN + 4 * PACMAN_POSES
const SPRITE_DEATH = SPRITE_FRUIT + FRUITS
const SPRITE_BLINKY = SPRITE_DEATH + DEATH_POSES
const SPRITE_PINKY = SPRITE_BLINKY + GHOST_SPRITES
const SPRITE_INKY = SPRITE_PINKY + GHOST_SPRITES
const SPRITE_CLYDE = SPRITE_INKY + GHOST_SPRITES
const SPRITE_FRIGHTENED = SPRITE_CLYDE + GHOST_SPRITES      ; blue, then white
const SPRITE_EYES = SPRITE_FRIGHTENED + 2 * SKIRT_POSES
const SPRITE_GHOST_VALUE = SPRITE_EYES + 4
const SPRITE_FRUIT_VALUE = SPRITE_GHOST_VALUE + GHOST_VALUES
const SPRITES = SPRITE_FRUIT_VALUE + FRUITS

; Sheets of one shape share an eraser.
.enum
    SHAPE_PACMAN
    SHAPE_DEATH
    SHAPE_GHOST
    SHAPE_EYES
    SHAPE_FRUIT
    SHAPE_VALUE
    SHAPES
.endenum

const ICON_SHEETS = 2               ; the first ones, which the HUD has its icons from

const SPRITE_WIDTH_MAX = max(ACTOR_SIZE, sprite_points_width)

; With no room beside the view, what sticks out of it lands on the screen's other side,
; perhaps on another sprite. Then what was there has to be saved first.
const VIEW_IS_WIDE = min(VIEW_LEFT, CARTOON_LEFT) < SPRITE_WIDTH_MAX + 4

const SPRITE_ENTRY_CYCLES = 30
    box_cycles WHOLE_BOX_CYCLES, SPRITE_WIDTH_MAX, ACTOR_SIZE
; What a sprite that sticks out of the view costs more than another.
const CUT_CYCLES = (VIEW_IS_WIDE ? 2 : 1) * WHOLE_BOX_CYCLES + 4 * ACTOR_SIZE + 55 - GHOST_TRAIL_CYCLES

.record Sheet
    pixels: U32
    end: U32
    width: U32
    shape: U32[MINIMAL ? 0 : 1]     ; these two are only for compiled sprites
    eraser: U32[MINIMAL ? 0 : 1]
.endrecord

.record Sprite
    width: U32
    pixels: U32
    painter: U32[MINIMAL ? 0 : 1]   ; and so are these
    eraser: U32[MINIMAL ? 0 : 1]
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
    sheets_wanted_end: U32
    sprites_ready: U32              ; 0 or 1
    view: View
.endram
.if VIEW_IS_WIDE
    .ram far
        hidden_pixels: U8[ACTOR_SIZE * SCREEN_WIDTH]
    .endram
.endif

const this_sheet = r11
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

; Prepares every sprite, unless that has been done. It takes long, so it is left for when the title
; or READY is on the screen. If a key cuts it short, the next call starts again.
; clobbers: r1-r13, flags
sprites_prepare:
    jump_if sprites_ready, .done
    mov r1, sheets_end
    call sheets_prepare
    .if !MINIMAL
        call erasers_compile
    .endif
    set sprites_ready, 1
.done:
    ret

; Prepares the sprites that the HUD needs.
; clobbers: r1-r13, flags
icons_prepare:
    mov r1, sheets + ICON_SHEETS * Sheet.size
    ; falls through

; Fills sprite_table from the first sheets.
; in:       r1 = just past the last of them
; clobbers: r1-r13, flags
sheets_prepare:
    const .sprite = r12
    store_32 [sheets_wanted_end], r1
    mov .sprite, sprite_table
    mov this_sheet, sheets
    .if !MINIMAL
        li compile_to, painters
    .endif
.next_sheet:
    load_field r8, this_sheet, Sheet.pixels
    load_field sprite_width, this_sheet, Sheet.width
.next_frame:
    spend SPRITE_ENTRY_CYCLES
    store_field .sprite, Sprite.pixels, r8
    store_field .sprite, Sprite.width, sprite_width
    .if MINIMAL
        multiply r1, sprite_width, ACTOR_SIZE
        add r8, r8, r1
    .else
        load_field r1, this_sheet, Sheet.eraser
        store_field .sprite, Sprite.eraser, r1
        store_field .sprite, Sprite.painter, compile_to
        call painter_compile
    .endif
    add .sprite, .sprite, Sprite.size
    load_field r1, this_sheet, Sheet.end
    jump_if_below r8, r1, .next_frame
    add this_sheet, this_sheet, Sheet.size
    load_32 r1, [sheets_wanted_end]
    jump_if_below this_sheet, r1, .next_sheet
    ret

; this_sprite = the Sprite whose number is in r1.
.macro sprite_find
    multiply this_sprite, r1, Sprite.size
    add this_sprite, this_sprite, sprite_table
.endmacro

; Looks a sprite up, and turns the (x, y) of its middle into that of its corner.
; in:       r1 = the sprite, r2 = x, r3 = y
; out:      this_sprite, sprite_width, sprite_corner, r2, r3
; clobbers: r1
.macro sprite_locate
    sprite_find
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
    load_32 r7, [view + View.left]
    cmp r2, r7
    jl sprite_cut_left
    load_32 r7, [view + View.right]
    cmp .right, r7
    jg sprite_cut_right
    .if MAY_WRAP_VERTICALLY
        add .bottom, r3, ACTOR_SIZE
        load_32 r7, [view + View.top]
        cmp r3, r7
        jl sprite_cut_top
        load_32 r7, [view + View.bottom]
        cmp .bottom, r7
        jg sprite_cut_bottom
    .endif
    ; falls through

; The same for one that is all in view.
; in:       this_sprite, sprite_corner; sprite_width if MINIMAL, and else `actor` for a ghost
sprite_draw_whole:
    load_32 r1, [back_page]
    .if MINIMAL
        box_rows r2, ACTOR_SIZE
        box_note r1, sprite_corner, sprite_width, r2
    .else
        load_field r2, this_sprite, Sprite.eraser
        load_field r3, actor, Actor.position
        box_note r1, sprite_corner, actor, r3, r2
    .endif
    load_32 r1, [back_pixels]
    add r1, r1, sprite_corner
    jmp sprite_paint

; Notes that the background has changed under a sprite, so that both pages will copy that.
; in:       what sprite_locate gave
; clobbers: r1-r3, flags
sprite_touch:
    charge WHOLE_BOX_CYCLES
    increase work_owed, WHOLE_BOX_CYCLES
    mov r1, sprite_corner
    mov r2, sprite_width
    box_rows r3, ACTOR_SIZE
    jmp pages_touch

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

.if MAY_WRAP_VERTICALLY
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
.endif

; Paints a sprite whole, then covers the part outside the view.
; in:       seen_place, seen_width, hidden_place, hidden_width, and what sprite_locate gave
; clobbers: r1-r11, flags
sprite_draw_cut:
    increase work_owed, CUT_CYCLES  ; too late for this frame, but the next is alike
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

; Calls a macro with each sheet, its number of frames and its shape, in the order of the sprites' numbers.
.macro each_sheet action
    action sprite_pacman, 4 * PACMAN_POSES, SHAPE_PACMAN
    action sprite_fruit, FRUITS, SHAPE_FRUIT
    action sprite_death, DEATH_POSES, SHAPE_DEATH
    action sprite_blinky, GHOST_SPRITES, SHAPE_GHOST
    action sprite_pinky, GHOST_SPRITES, SHAPE_GHOST
    action sprite_inky, GHOST_SPRITES, SHAPE_GHOST
    action sprite_clyde, GHOST_SPRITES, SHAPE_GHOST
    action sprite_frightened, 2 * SKIRT_POSES, SHAPE_GHOST
    action sprite_eyes, 4, SHAPE_EYES
    action sprite_points, GHOST_VALUES + FRUITS, SHAPE_VALUE, SPRITE_WIDTH_MAX
.endmacro

.macro sheet pixels, frames, shape, width = ACTOR_SIZE
    .assert heightof(pixels) == frames * ACTOR_SIZE && widthof(pixels) == width, "this sheet must be a column of {frames} frames of {width}x{ACTOR_SIZE} pixels"
    U32 pixels, pixels + sizeof(pixels), width
    .if !MINIMAL
        U32 shapes + shape * Shape.size, shape == SHAPE_GHOST ? ghost_erase : erasers + shape * ERASER_BYTES
    .endif
.endmacro

.data
sheets:
    each_sheet sheet
sheets_end:
.code
