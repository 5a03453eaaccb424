; Compiled sprites: at power-on, each picture is turned into a routine that paints it.
;
; Such a painter has no loop and never looks at a transparent pixel. It is a list of
; strokes, each of which moves along and stores one, two or four pixels:
;
;     add r1, r1, 380               ; on to the next stroke
;     load_32 r2, [41236]           ; its pixels, unless they are the same as the last stroke's
;     store_32 [r1], r2
;
; (Pixels beyond the first 64 KiB take an `add` more to reach.) That paints a ghost in about 115
; cycles, where masking it would take 500. Each sheet also gets an eraser, which copies from the
; background only the words that one of its frames can cover.

.if !MINIMAL
const SPRITE_CYCLES = ACTOR_SIZE * ACTOR_SIZE * 3 / 5
const ACTOR_BOX_CYCLES = ACTOR_SIZE * ACTOR_SIZE + 10

const INSTRUCTION_BYTES = 4
const IMMEDIATE_BITS = 16
const RET_BYTES = 3 * INSTRUCTION_BYTES

; The more a Symphony scatters an immediate, the longer the code that puts one in.
const ADD_CYCLES = (compile_add.end - compile_add) / INSTRUCTION_BYTES
const STROKE_CYCLES = 55 + 2 * ADD_CYCLES
const PAINTER_ROW_CYCLES = 8 * SPRITE_WIDTH_MAX
const ERASER_PIXEL_CYCLES = 60 + 2 * ADD_CYCLES

.record Stroke
    load: U32                       ; instructions to copy
    store: U32
    pixels: U32
    shift: U32                      ; that leaves only its own pixels of a word
.endrecord

.ram
    compiled_bytes: U32
    compiled_picture: U32
    sheet_eraser: U32               ; the latest
    stroke_place: U32               ; where the routine's r1 is, from the sprite's corner
    stroke_colours: U32             ; what is in its r2
.endram

; Makes room for a sheet's routines. A stroke takes up to four instructions. A row has at most one for
; every two pixels, and a word of the eraser for every four.
.macro room_for pixels, frames, width = ACTOR_SIZE
    const .strokes = min(frames * ACTOR_SIZE * ((width + 1) / 2), sizeof(pixels) - count(pixels, BLACK))
    const .words = ACTOR_SIZE * ((width + 3) / 4)
    .ram far
        .room: U8[(.strokes + .words) * 4 * INSTRUCTION_BYTES + (frames + 1) * RET_BYTES]
    .endram
.endmacro

.ram far
    .align INSTRUCTION_BYTES
    compiled_sprites:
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

; Writes the `add` that moves the routine's r1 on to a pixel.
; in:       r4 = the pixel, compile_to, compile_row
; out:      r1 = how far that is
; clobbers: r2, flags
.macro compile_move
    add r1, r4, compile_row
    load_32 r2, [stroke_place]
    store_32 [stroke_place], r1
    sub r1, r1, r2
    load_32 r2, [template_move]
    call compile_add
.endmacro

; in:       r1 = the address of the top left pixel, this_sprite
; clobbers: r1-r3, flags
sprite_paint:
    load_field r3, this_sprite, Sprite.pixels
    load_field r2, this_sprite, Sprite.painter
    jmp r2

; Appends an `add` with an immediate.
; in:       r2 = its template, r1 = the immediate, compile_to
; clobbers: r2, flags
compile_add:
    set_immediate r2, r1, stock_encoding("add", zr, zr, 0)
    compile r2
    ret
.end:

; Starts a routine.
; in:       r8 = the first pixel of its picture
; out:      compile_to, compile_row
; clobbers: r1, flags
compile_begin:
    li compile_to, compiled_sprites
    load_32 r1, [compiled_bytes]
    add compile_to, compile_to, r1
    store_32 [compiled_picture], r8
    clear stroke_place
    clear stroke_colours
    neg compile_row, r8
    ret

; Ends it.
; in:       compile_to
; out:      r1 = the routine
; clobbers: r2-r4, flags
compile_end:
    mov r1, compile_to
    mov r2, template_ret
    mov r3, RET_BYTES
    call words_copy
    li r2, compiled_sprites
    load_32 r4, [compiled_bytes]
    sub r1, r1, r2
    store_32 [compiled_bytes], r1
    add r1, r2, r4
    ret

; Writes the eraser for a sheet. box_copy jumps to it, with r1 = from and r2 = to.
; in:       r8 = the sheet's pixels, r10 = their end, sprite_width
; out:      sheet_eraser
; clobbers: r1-r7, r13, flags
eraser_compile:
    const .twin = r3                ; the same pixel in each frame
    const .pixel = r4
    const .row_end = r5
    call compile_begin
    mov .row_end, r8
.row:
    mov .pixel, .row_end
    add .row_end, .row_end, sprite_width
.next:
    spend ERASER_PIXEL_CYCLES
    multiply r2, sprite_width, ACTOR_SIZE
    mov .twin, .pixel
.frame:
    load_8 r1, [.twin]
    jump_unless_equal r1, BLACK, .covered
    add .twin, .twin, r2
    jump_if_below .twin, r10, .frame
    add .pixel, .pixel, 1
    jmp .passed
.covered:
    compile_move
    load_32 r2, [template_follow]
    call compile_add
    .repeat 2, index
        load_32 r2, [template_copy + index * INSTRUCTION_BYTES]
        compile r2
    .endrepeat
    add .pixel, .pixel, 4
.passed:
    jump_if_below .pixel, .row_end, .next
    add compile_row, compile_row, SCREEN_WIDTH
    sub compile_row, compile_row, sprite_width
    add r1, .row_end, compile_row
    jump_if_below r1, ACTOR_SIZE * SCREEN_WIDTH, .row
    call compile_end
    store_32 [sheet_eraser], r1
    ret

; Writes the painter for one frame.
; in:       r8 = the frame's pixels, sprite_width
; out:      r1 = the routine, r8 = the next frame's pixels
; clobbers: r2-r7, r13, flags
painter_compile:
    call compile_begin
.row:
    spend PAINTER_ROW_CYCLES
    call compile_runs
    add compile_row, compile_row, SCREEN_WIDTH
    sub compile_row, compile_row, sprite_width
    add r1, r8, compile_row
    jump_if_below r1, ACTOR_SIZE * SCREEN_WIDTH, .row
    jmp compile_end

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
    spend STROKE_CYCLES
    compile_move
    load_32 r1, [r4]
    load_field r2, r3, Stroke.shift
    lsr r1, r1, r2
    load_32 flags, [stroke_colours]
    xor flags, flags, r1
    lsl flags, flags, r2            ; a narrow stroke needs only the low pixels to match
    jump_if_equal flags, 0, .loaded
    store_32 [stroke_colours], r1
    jump_if_at_least r4, 0xFFFF, .far
    lsr r2, r2, 3
    sub r1, r4, r2                  ; the word that ends with its last pixel
    load_32 r2, [template_load]
    set_immediate r2, r1, stock_encoding("load_32", zr, 0)
    jmp .load
.far:
    load_32 r1, [compiled_picture]
    sub r1, r4, r1
    load_32 r2, [template_find]
    call compile_add
    load_field r2, r3, Stroke.load
.load:
    compile r2
.loaded:
    load_field r2, r3, Stroke.store
    compile r2
    ret

.data
; Instructions that are copied, not run.
template_move:
    add r1, r1, 0
template_follow:
    add r2, r2, 0
template_find:
    add r2, r3, 0
template_load:
    load_32 r2, [0]
template_copy:
    load_32 r7, [r1]
    store_32 [r2], r7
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
