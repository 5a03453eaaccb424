; Compiled sprites: at power-on, each picture is turned into a routine that paints it.
;
; Such a painter has no loop and never looks at a transparent pixel. It is a list of
; strokes, each of which stores one, two or four pixels:
;
;     load_32 r2, [41236]           ; its pixels, unless they are the same as the last stroke's
;     add r5, r1, 1156              ; its place
;     store_32 [r5], r2
;
; (Pixels beyond the first 64 KiB take an `add` more to reach.) That paints a ghost in about 115
; cycles, where masking it would take 500. sprites_erasers.asm takes it away again.

.if !MINIMAL
const SPRITE_CYCLES = ACTOR_SIZE * ACTOR_SIZE * 3 / 5

const INSTRUCTION_BYTES = 4
const IMMEDIATE_BITS = 16
const RET_BYTES = 3 * INSTRUCTION_BYTES
const FAR_PIXELS = 0xFFFF           ; a painter reaches those from here on by adding to r3
.assert sprite_points_end < 2 * FAR_PIXELS, "the pictures are too large for compiled sprites"

; The more a Symphony scatters an immediate, the longer the code that puts one in.
const ADD_CYCLES = (compile_add.end - compile_add) / INSTRUCTION_BYTES
const PAINTER_ROW_CYCLES = SPRITE_WIDTH_MAX * (30 + ADD_CYCLES)

.record Stroke
    store: U32                      ; an instruction to copy
    pixels: U32
    shift: U32                      ; that leaves only its own pixels of a word
.endrecord

.ram
    stroke_colours: U32             ; what is in the painter's r2
    shape_row: U32                  ; the ShapeRow for the row that is being compiled
.endram

; Makes room for a sheet's painters. Strokes take at most three instructions for every two pixels
; of a row, and three for each opaque pixel.
.macro room_for pixels, frames, shape, width = ACTOR_SIZE
    const .strokes = min(frames * ACTOR_SIZE * ((width + 1) / 2), sizeof(pixels) - count(pixels, BLACK))
    .ram far
        .room: U8[.strokes * 3 * INSTRUCTION_BYTES + frames * RET_BYTES]
    .endram
.endmacro

.ram far
    .align INSTRUCTION_BYTES
    painters:
.endram
    each_sheet room_for

const compile_to = r7               ; where the next instruction goes
const compile_row = r6              ; the row's place, less the address of its pixels

; Gives an instruction whose immediate is 0 the register `value` as its immediate. `stock` is its
; word in stock Symphony. Bits that lie side by side in the word go in together: `count` of them
; so far, from bit `low`.
; clobbers: flags
.macro set_immediate word, value, stock, low = 0, count = 1
    const .shift = operand_bit(stock, "I", low) - low
    const .next = low + count
    .if operand_bit(stock, "I", .next) == .next + .shift
        set_immediate word, value, stock, low, count + 1
    .elif count == IMMEDIATE_BITS && .shift == 0
        or word, word, value
    .else
        and flags, value, (1 << .next) - (1 << low)
        .if .shift > 0
            lsl flags, flags, .shift
        .elif .shift < 0
            lsr flags, flags, -.shift
        .endif
        or word, word, flags
        .if .next < IMMEDIATE_BITS
            set_immediate word, value, stock, .next
        .endif
    .endif
.endmacro

; Appends an instruction.
.macro compile instruction
    store_32 [compile_to], instruction
    add compile_to, compile_to, INSTRUCTION_BYTES
.endmacro

; in:       r1 = the address of the top left pixel, this_sprite
; clobbers: r2, r3, r5, flags
sprite_paint:
    mov r3, FAR_PIXELS
    load_field r2, this_sprite, Sprite.painter
    jmp r2

; Appends an `add` with an immediate.
; in:       r2 = its template, r1 = the immediate, compile_to
; clobbers: r2, compile_to, flags
compile_add:
    set_immediate r2, r1, stock_encoding("add", zr, zr, 0)
    compile r2
    ret
.end:

; Writes the painter for one frame, and adds the frame to its sheet's Shape.
; in:       r8 = the frame's pixels, sprite_width, this_sheet, compile_to
; out:      r8 = the next frame's pixels, compile_to
; clobbers: r1-r6, r10, r13, flags
painter_compile:
    const .run = r4                 ; the first of some opaque pixels side by side
    const .row_end = r5
    const .opaque = r10             ; as in a ShapeRow
    clear stroke_colours
    load_field r1, this_sheet, Sheet.shape
    store_32 [shape_row], r1
    neg compile_row, r8
.row:
    spend PAINTER_ROW_CYCLES
    add .row_end, r8, sprite_width
    mov .opaque, 0
.gap:
    load_8 r1, [r8]
    jump_if_equal r1, BLACK, .transparent
    mov .run, r8
.opaque_pixel:
    add r8, r8, 1
    jump_if_equal r8, .row_end, .run_ended
    load_8 r1, [r8]
    jump_unless_equal r1, BLACK, .opaque_pixel
.run_ended:
    sub r1, .run, .row_end
    add r1, r1, sprite_width
    mov r2, FIRST_COLUMN
    lsl r2, r2, r1
    sub .opaque, .opaque, r2
    sub r1, r8, .run
    lsl r2, r2, r1
    add .opaque, .opaque, r2        ; which sets the run's bits
    call compile_run
.transparent:
    add r8, r8, 1
    jump_if_below r8, .row_end, .gap
    mov r8, .row_end
    load_32 r1, [shape_row]
    .repeat 2                       ; ShapeRow.covered, then ShapeRow.gaps
        load_32 r2, [r1]
        or r2, r2, .opaque
        store_32 [r1], r2
        add r1, r1, 4
        not .opaque, .opaque
    .endrepeat
    store_32 [shape_row], r1
    add compile_row, compile_row, SCREEN_WIDTH
    sub compile_row, compile_row, sprite_width
    add r1, r8, compile_row
    jump_if_below r1, ACTOR_SIZE * SCREEN_WIDTH, .row
    mov r1, compile_to
    mov r2, template_ret
    mov r3, RET_BYTES
    add compile_to, compile_to, r3
    jmp words_copy

; Covers a run with the widest strokes that fit in it. The last may overlap the one before.
; in:       r4 = its first pixel, r8 = just past its last, r1 = its length, compile_to, compile_row
; clobbers: r1-r4, compile_to, flags
compile_run:
    const .stroke = r3
    const .pixel = r4
    mov .stroke, strokes - Stroke.size
.narrower:
    add .stroke, .stroke, Stroke.size
    load_field r2, .stroke, Stroke.pixels
    jump_if_below r1, r2, .narrower
.next:
    load_32 r1, [.pixel]
    load_field r2, .stroke, Stroke.shift
    lsr r1, r1, r2
    load_32 flags, [stroke_colours]
    xor flags, flags, r1
    lsl flags, flags, r2            ; a narrow stroke needs only the low pixels to match
    jump_if_equal flags, 0, .loaded
    store_32 [stroke_colours], r1
    jump_if_equal r2, 0, .word
    load_32 r2, [template_narrow]
    call compile_add
    jmp .loaded
.word:
    jump_if_at_least .pixel, FAR_PIXELS, .far
    load_32 r2, [template_load]
    set_immediate r2, .pixel, stock_encoding("load_32", zr, 0)
    jmp .load
.far:
    sub r1, .pixel, FAR_PIXELS
    load_32 r2, [template_find]
    call compile_add
    load_32 r2, [template_load_far]
.load:
    compile r2
.loaded:
    add r1, .pixel, compile_row
    load_32 r2, [template_from_r1]
    call compile_add
    load_field r2, .stroke, Stroke.store
    compile r2
    load_field r2, .stroke, Stroke.pixels
    add .pixel, .pixel, r2
    sub r1, r8, r2                  ; where the last stroke starts
    jump_if_below .pixel, r1, .next
    cmp .pixel, r8
    mov .pixel, r1
    jne .next
    ret

.data
; Instructions that are copied, not run.
template_narrow:
    add r2, zr, 0
template_load:
    load_32 r2, [0]
template_find:
    add r2, r3, 0
template_load_far:
    load_32 r2, [r2]
template_from_r1:
    add r5, r1, 0
template_ret:
    ret
strokes:
    store_32 [r5], r2
    U32 4, 0
    store_16 [r5], r2
    U32 2, 16
    store_8 [r5], r2
    U32 1, 24
.code
.endif
