; Compiled sprites: at power-on, each picture is turned into a routine that paints it.
;
; Such a routine has no loop and never looks at a transparent pixel. It is a list of
; strokes, each of which moves along and stores one, two or four pixels:
;
;     add r1, r1, 380               ; on to the next stroke
;     add r2, r3, 42                ; fetch its pixels from the picture, unless
;     load_32 r2, [r2]              ; they are the same as the last stroke's
;     store_32 [r1], r2
;
; That paints a ghost in about 140 cycles, where masking it would take 500.

.if !MINIMAL
const SPRITE_CYCLES = ACTOR_SIZE * ACTOR_SIZE * 3 / 4

const INSTRUCTION_BYTES = 4
const IMMEDIATE_BITS = 16
const RET_BYTES = 3 * INSTRUCTION_BYTES
const STROKES_MAX = ACTOR_SIZE * (SPRITE_WIDTH_MAX + 1) / 2

.record Stroke
    load: U32                       ; instructions to copy
    store: U32
    pixels: U32
    shift: U32                      ; that leaves only its own pixels of a word
.endrecord

.ram
    compiled_bytes: U32
    compiled_picture: U32
    stroke_place: U32               ; where the routine's r1 is, from the sprite's corner
    stroke_colours: U32             ; what is in its r2
.endram
.ram far
    compiled_sprites: U8[SPRITES * (STROKES_MAX * 4 * INSTRUCTION_BYTES + RET_BYTES)]
.endram

const compile_to = r7               ; where the next instruction goes
const compile_row = r6              ; the row's place, less the address of its pixels

; Gives the word of an `add` whose immediate is 0 the register `value` as its immediate. Bits
; that lie side by side in the word go in together: `count` of them so far, from bit `low`.
; clobbers: flags
.macro set_add_immediate word, value, low = 0, count = 1
    const .add = stock_encoding("add", zr, zr, 0)
    const .shift = operand_bit(.add, "I", low) - low
    const .next = low + count
    .if operand_bit(.add, "I", .next) == .next + .shift
        set_add_immediate word, value, low, count + 1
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
            set_add_immediate word, value, .next
        .endif
    .endif
.endmacro

; Appends an instruction.
.macro compile instruction
    store_32 [compile_to], instruction
    add compile_to, compile_to, INSTRUCTION_BYTES
.endmacro

; in:       r1 = the address of the top left pixel, this_sprite
; clobbers: r1-r3, flags
sprite_paint:
    load_field r3, this_sprite, Sprite.pixels
    load_field r2, this_sprite, Sprite.routine
    jmp r2

; Writes the routine for one frame.
; in:       r8 = the frame's pixels, sprite_width
; out:      r1 = the routine, r8 = the next frame's pixels
; clobbers: r2-r7, r13, flags
sprite_compile:
    const .rows = r5
    li compile_to, compiled_sprites
    load_32 r1, [compiled_bytes]
    add compile_to, compile_to, r1
    push compile_to
    store_32 [compiled_picture], r8
    clear stroke_place
    clear stroke_colours
    neg compile_row, r8
    mov .rows, ACTOR_SIZE
.row:
    spend 10 * SPRITE_WIDTH_MAX
    push .rows
    call compile_runs
    pop .rows
    add compile_row, compile_row, SCREEN_WIDTH
    sub compile_row, compile_row, sprite_width
    count_down .rows, .row
    mov r1, compile_to
    mov r2, template_ret
    mov r3, RET_BYTES
    call words_copy
    li r2, compiled_sprites
    sub r1, r1, r2
    store_32 [compiled_bytes], r1
    pop r1
    ret

; Writes the strokes for each run of opaque pixels in a row.
; in:       r8 = the row's pixels, sprite_width, compile_to, compile_row
; out:      r8 = the next row's pixels
; clobbers: r1-r5, r13, flags
compile_runs:
    const .run = r4
    const .row_end = r5
    add .row_end, r8, sprite_width
.gap:
    mov .run, r8
.pixel:
    load_8 r1, [r8]
    jump_if_equal r1, BLACK, .run_ended
    add r8, r8, 1
    jump_if_below r8, .row_end, .pixel
.run_ended:
    jump_if_equal .run, r8, .transparent
    call compile_run
    jump_if_equal r8, .row_end, .done
.transparent:
    add r8, r8, 1
    jump_if_below r8, .row_end, .gap
.done:
    ret

; Covers a run with the widest strokes that fit in it. The last may overlap the one before.
; in:       r4 = its first pixel, r8 = just past its last, compile_to, compile_row
; clobbers: r1-r4, r13, flags
compile_run:
    const .stroke = r3
    sub r1, r8, r4
    mov .stroke, strokes - Stroke.size
.narrower:
    add .stroke, .stroke, Stroke.size
    load_field r2, .stroke, Stroke.pixels
    jump_if_below r1, r2, .narrower
.next:
    sub r1, r8, r2
    jump_if_at_least r4, r1, .last
    call compile_stroke
    load_field r2, .stroke, Stroke.pixels
    add r4, r4, r2
    jmp .next
.last:
    mov r4, r1
    ; falls through

; Writes one stroke.
; in:       r3 = the Stroke, r4 = its first pixel, compile_to, compile_row
; clobbers: r1, r2, r13, flags
compile_stroke:
    spend 64 + 2 * (.moved - .move) / INSTRUCTION_BYTES
    add r1, r4, compile_row
    load_32 r2, [stroke_place]
    store_32 [stroke_place], r1
    sub r1, r1, r2
    load_32 r2, [template_move]
.move:
    set_add_immediate r2, r1
.moved:
    compile r2
    load_32 r1, [r4]
    load_field r2, r3, Stroke.shift
    lsr r1, r1, r2
    load_32 flags, [stroke_colours]
    xor flags, flags, r1
    lsl flags, flags, r2            ; a narrow stroke needs only the low pixels to match
    jump_if_equal flags, 0, .loaded
    store_32 [stroke_colours], r1
    load_32 r1, [compiled_picture]
    sub r1, r4, r1
    load_32 r2, [template_find]
    set_add_immediate r2, r1
    compile r2
    load_field r2, r3, Stroke.load
    compile r2
.loaded:
    load_field r2, r3, Stroke.store
    compile r2
    ret

.data
; Instructions that are copied, not run.
template_move:
    add r1, r1, 0
template_find:
    add r2, r3, 0
template_ret:
    ret
strokes:
    load_32 r2, [r2]
    store_32 [r1], r2
    U32 4, 0
    load_16 r2, [r2]
    store_16 [r1], r2
    U32 2, 16
    load_8 r2, [r2]
    store_8 [r1], r2
    U32 1, 24
.code
.endif
