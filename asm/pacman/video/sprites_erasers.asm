; Erasers: compiled routines that take a sprite off a page. They copy from the background only
; the words that a frame of its shape can cover, each with the four instructions of template_copy.
;
; A ghost that has gone straight on will cover most of its old picture with its new one, so each
; way also has an eraser of only its trail.

.if !MINIMAL
const ACTOR_BOX_CYCLES = ACTOR_SIZE * ACTOR_SIZE
const GHOST_TRAIL_CYCLES = 6 * ACTOR_SIZE + 35

const TRAIL = 3                     ; pixels at most; a power of 2, less 1
const FIRST_COLUMN = 1 << TRAIL
.assert SPRITE_WIDTH_MAX + 2 * TRAIL <= 32, "a compiled sprite may be {32 - 2 * TRAIL} pixels wide at most"

const ERASER_ROW_WORDS = (SPRITE_WIDTH_MAX + 3) / 4
const ERASER_BYTES = (4 * ACTOR_SIZE * ERASER_ROW_WORDS + 1) * INSTRUCTION_BYTES
const ERASER_ROW_CYCLES = 100 + ERASER_ROW_WORDS * (35 + 2 * ADD_CYCLES)

; Sets of columns, a bit for each from FIRST_COLUMN up.
.record ShapeRow
    covered: U32                    ; by some frame
    gaps: U32                       ; left by some frame; all the bits on either side are set too
.endrecord

.record Shape
    rows: ShapeRow[ACTOR_SIZE]
.endrecord

; What an eraser is made from: a Shape, and how a sprite of that shape may move before it is next drawn.
.record Recipe
    shape: U32
    step_x: U32                     ; in bits, for each pixel of the trail
    step_y: U32                     ; in bytes of the Shape
.endrecord

; A ghost has gone one way, and no farther than TRAIL, if its change of position plus `length` has
; no bit of `strays`.
.record Trail
    length: U32
    strays: U32
    eraser: U32
    spare: U32                      ; makes the size a power of 2
.endrecord

.ram far
    shapes: Shape[SHAPES]
    erasers: U8[SHAPES * ERASER_BYTES]
    trail_erasers: U8[NO_DIRECTION * ERASER_BYTES]
.endram

; The ghosts' eraser, which chooses one of the compiled ones. The box has the ghost for its width, and
; for its rows the position at which that was drawn.
; in:       as page_clean_round_ghosts has them: this_box, states_redrawn, r1, r2
; clobbers: r3-r6, flags
ghost_erase:
    const .ghost = r3
    const .moved = r4
    const .trail = r5
    load_field .ghost, this_box, Box.width
    load_field r4, .ghost, Ghost.state
    jump_if_at_least r4, states_redrawn, .whole
    load_field r4, .ghost, Ghost.way
    multiply .trail, r4, Trail.size
    add .trail, .trail, trails
    load_field .moved, .ghost, Ghost.position
    load_field r6, this_box, Box.rows
    sub .moved, .moved, r6
    load_field r6, .trail, Trail.length
    add .moved, .moved, r6
    load_field r6, .trail, Trail.strays
    jump_if_any .moved, r6, .whole
    load_field r6, .trail, Trail.eraser
    jmp r6
.whole:
    li r6, erasers + SHAPE_GHOST * ERASER_BYTES
    jmp r6

; result = the columns of a row that a sprite may leave bare after moving from 0 to TRAIL steps.
; clobbers: r1, r2, r4, r5, flags
.macro gaps_after_moving result, shape, row, recipe
    const .steps_left = r2
    const .new_row = r4
    const .shift = r5
    mov result, 0
    mov .steps_left, TRAIL + 1
    mov .new_row, row
    mov .shift, TRAIL
.step:
    not r1, zr
    jump_if_at_least .new_row, Shape.size, .found
    add r1, shape, .new_row
    load_field r1, r1, ShapeRow.gaps
.found:
    lsl r1, r1, .shift
    or result, result, r1
    load_field r1, recipe, Recipe.step_x
    add .shift, .shift, r1
    load_field r1, recipe, Recipe.step_y
    sub .new_row, .new_row, r1
    count_down .steps_left, .step
    lsr result, result, TRAIL
.endmacro

; Writes every eraser, once the painters have filled in the shapes.
; clobbers: r1-r13, flags
erasers_compile:
    const .needed = r3              ; the columns of this row that have yet to be erased
    const .row = r8                 ; its offset in the Shape
    const .row_place = r9
    const .shape = r10
    const .recipe = r11
    const .eraser = r12
    mov .recipe, recipes
    li .eraser, erasers
.eraser_start:
    mov compile_to, .eraser
    load_field .shape, .recipe, Recipe.shape
    mov .row, 0
    mov .row_place, 0
.next_row:
    spend ERASER_ROW_CYCLES
    gaps_after_moving .needed, .shape, .row, .recipe
    add r1, .shape, .row
    load_field r1, r1, ShapeRow.covered
    and .needed, .needed, r1
    lsr .needed, .needed, TRAIL
    mov r1, .row_place
.column:
    jump_unless_way .needed, 0, .passed
    .repeat 2, half
        load_32 r2, [template_copy + 2 * half * INSTRUCTION_BYTES]
        call compile_add
        load_32 r2, [template_copy + (2 * half + 1) * INSTRUCTION_BYTES]
        compile r2
    .endrepeat
    lsr .needed, .needed, 3
    add r1, r1, 3
.passed:
    lsr .needed, .needed, 1
    add r1, r1, 1
    jump_unless_equal .needed, 0, .column
    add .row_place, .row_place, SCREEN_WIDTH
    add .row, .row, ShapeRow.size
    jump_if_below .row, Shape.size, .next_row
    copy compile_to, template_erased
    add .eraser, .eraser, ERASER_BYTES
    add .recipe, .recipe, Recipe.size
    jump_if_below .recipe, recipes_end, .eraser_start
    ret

.macro recipe shape, across, down
    S32 shapes + shape * Shape.size, across, down * ShapeRow.size
.endmacro

.data
recipes:
    .repeat SHAPES, shape
        recipe shape, 0, ACTOR_SIZE ; it may go anywhere, so it covers nothing
    .endrepeat
    recipe SHAPE_GHOST, 1, 0
    recipe SHAPE_GHOST, 0, 1
    recipe SHAPE_GHOST, -1, 0
    recipe SHAPE_GHOST, 0, -1
recipes_end:

trails:
    .repeat NO_DIRECTION, way
        const .longest = way & VERTICAL ? TRAIL : TRAIL << X_SHIFT
        S32 way & REVERSED ? .longest : 0, ~.longest, trail_erasers + way * ERASER_BYTES, 0
    .endrepeat

; Instructions that are copied, not run.
template_copy:
    add r5, r1, 0
    load_32 r3, [r5]
    add r5, r2, 0
    store_32 [r5], r3
template_erased:
    jmp page_clean_round_ghosts.next
.code
.endif
