; Sprites for pages.asm: pictures in which black is transparent, cut at the screen's edges.
;
; A sheet is one of the manifest's pictures, with its frames one below another. Name it once
; with `sprite_sheet`, and draw any frame of it with `draw_sprite`.
;
; The build turns each frame into a routine that stores its pixels and looks at no others,
; which takes about a cycle a pixel. A sprite that sticks out of the screen takes 4.5 for
; each pixel of the part that is on it.

.use macros, pages

; Defines the sheet `name`, of a picture with this many frames. It may stand anywhere. The
; routines take about 4 bytes a pixel of the first 64 KiB: for a large picture that is seldom
; drawn, give `compiled` as 0, and it is drawn like one that sticks out.
.macro sprite_sheet name, picture, frames = 1, compiled = 1
    .if frames < 1 || heightof(picture) % frames != 0
        .refuse "a picture of {widthof(picture)}x{heightof(picture)} pixels is not a column of {frames} frames"
    .endif
    const .width = widthof(picture)
    const .height = heightof(picture) / frames
    .data
    U16 0                           ; so that its address is not a picture's, a multiple of 4
name:
    U16 frames
    .if compiled && .height * max(SCREEN_WIDTH, .width) <= SPRITE_REACH && .width + frames <= SPRITE_NESTING
        sprite_compile picture, .width, .height, 0, frames
    .else
        .repeat frames, frame
            U32 sprite_paint, picture + frame * .width * .height, .width, .height
        .endrepeat
    .endif
.endmacro

; Draws a frame of a sheet, with its top left corner at x and y. Each argument is a constant,
; 0 or more, or a register: its own of r1 to r4, or a higher one.
; clobbers: r1-r9, flags
.macro draw_sprite x, y, sheet, frame = 0
    const .is_low = sheet == r1 || sheet == r2 || sheet == r3 || sheet == r4 || sheet == r5
    const .is_middle = sheet == r6 || sheet == r7 || sheet == r8 || sheet == r9
    const .is_high = sheet == r10 || sheet == r11 || sheet == r12 || sheet == r13
    .assert .is_low || .is_middle || .is_high || sheet % 4 == 2, "this is not a sheet: make one of the picture with `sprite_sheet NAME, PICTURE`"
    page_arguments x, y, sheet, frame
    call sprite_draw
.endmacro

; The same at the x and y of a thing that starts with those two, such as a Box: a variable, or a
; register that holds an address. If they are in fractions of a pixel, `fraction_bits` says how
; many bits those take.
; clobbers: r1-r9, flags
.macro draw_sprite_at thing, sheet, frame = 0, fraction_bits = 0
    mov r2, thing
    load_32 r1, [r2]
    load_field r2, r2, 4
    .if fraction_bits > 0
        asr r1, r1, fraction_bits
        asr r2, r2, fraction_bits
    .endif
    draw_sprite r1, r2, sheet, frame
.endmacro

; Draws a frame of a sheet. A frame that the sheet does not have is not drawn.
; in:       r1 = x, r2 = y, of its top left corner, r3 = the sheet, r4 = the frame, from 0
; clobbers: r1-r9, flags
; cycles:   about 70, and what its pixels take
sprite_draw:
    const .frame = r5
    const .width = r7
    const .x = r8
    const .y = r9
    load_16 flags, [r3]
    jump_if_at_least r4, flags, .done
    multiply .frame, r4, SpriteFrame.size
    add .frame, .frame, r3
    add .frame, .frame, 2
    mov .x, r1
    mov .y, r2
    load_field r3, .frame, SpriteFrame.width
    load_field r4, .frame, SpriteFrame.height
    call page_claim
    load_field .width, .frame, SpriteFrame.width
    jump_unless_equal r3, .width, .cut
    load_field flags, .frame, SpriteFrame.height
    jump_unless_equal r4, flags, .cut
    load_field r1, .frame, SpriteFrame.pixels
    load_field r2, .frame, SpriteFrame.painter
    jmp r2
.cut:
    jump_if_equal r3, 0, .done
    sub .x, r1, .x                  ; now: the columns and the rows to pass over
    sub .y, r2, .y
    load_field r1, .frame, SpriteFrame.pixels
    add r1, r1, .x
    jump_if_equal .y, 0, sprite_paint
.pass_row:
    add r1, r1, .width
    count_down .y, .pass_row
    jmp sprite_paint
.done:
    ret

; Internal.

const SPRITE_REACH = 0x10000        ; of an immediate
const SPRITE_NESTING = 256          ; macro calls: one for each frame, and for each pixel of a row

; A sheet is the count of its frames, in 16 bits, and then one of these for each.
.record SpriteFrame
    painter: U32                    ; sprite_paint, or a routine with the same arguments
    pixels: U32
    width: U32
    height: U32
.endrecord

; Paints any part of any picture, in columns four pixels wide.
; in:       r1 = the first pixel, r3 = width, r4 = height, r6 = where it goes,
;           r7 = the picture's width
; clobbers: r1-r6, r8, r9, flags
; cycles:   for each column, 17 a row and 16 more
sprite_paint:
    const .from = r1
    const .pixels = r2
    const .columns = r3             ; of pixels, still to paint
    const .end = r4
    const .kept = r5                ; 0xFF for each transparent pixel
    const .to = r6
    const .wanted = r8              ; 0xFF for each pixel of the column that is in the part
    const .low_bits = r9
    multiply r2, r4, SCREEN_WIDTH
    add .end, .to, r2
    li .low_bits, 0x7F7F7F7F
    not .wanted, zr
.column:
    jump_if_at_least .columns, 4, .whole
    lsl flags, .columns, 3
    lsr .wanted, .wanted, flags
    not .wanted, .wanted
.whole:
    push .from
    push .to
.row:
    load_32 .pixels, [.from]
    and .pixels, .pixels, .wanted
    and .kept, .pixels, .low_bits
    add .kept, .kept, .low_bits     ; carries into a byte's top bit, unless its others are 0
    or .kept, .kept, .pixels
    nor .kept, .kept, .low_bits     ; 0x80 for each byte that is 0
    lsr flags, .kept, 7
    lsl .kept, .kept, 1
    sub .kept, .kept, flags
    load_32 flags, [.to]
    and flags, flags, .kept
    or flags, flags, .pixels
    store_32 [.to], flags
    add .from, .from, r7
    add .to, .to, SCREEN_WIDTH
    jump_if_below .to, .end, .row
    pop .to
    pop .from
    add .from, .from, 4
    add .to, .to, 4
    sub .columns, .columns, 4
    cmp .columns, 0
    jg .column
    ret

; Writes a SpriteFrame for each frame from `frame` on, and after the last their painters.
.macro sprite_compile picture, width, height, frame, frames
    const .next = frame + 1
    U32 .painter, picture + frame * width * height, width, height
    .if .next < frames
        sprite_compile picture, width, height, .next, frames
    .endif
.painter:
    .repeat height, y
        sprite_strokes picture, width, frame * height + y, y
    .endrepeat
    ret
.endmacro

; Paints a picture's `row`, which is row `y` of its frame, from `x` on. A stroke stores four, two
; or one pixels, and may overlap the one before. `held` is what r2 holds, or -1.
.macro sprite_strokes picture, width, row, y, x = 0, held = -1
    .if x < width
        const .a = pixel(picture, x, row)
        const .b = .a && x + 1 < width ? pixel(picture, x + 1, row) : 0
        const .c = .b && x + 2 < width ? pixel(picture, x + 2, row) : 0
        const .d = .c && x + 3 < width ? pixel(picture, x + 3, row) : 0
        const .before = .c && !.d && x > 0 ? pixel(picture, x - 1, row) : 0
        const .count = .d || .before ? 4 : .b ? 2 : 1
        const .x = .before ? x - 1 : x
        const .three = .a << 16 | .b << 8 | .c
        const .pixels = .d ? .three << 8 | .d : .before ? .before << 24 | .three : .b ? .three >> 8 : .a
        const .is_held = held >= 0 && (held & (1 << 8 * .count) - 1) == .pixels
        const .held = !.a || .is_held ? held : .pixels
        const .next = .x + .count
        .if .a
            .if !.is_held && .count == 4
                add r2, r1, y * width + .x
                load_32 r2, [r2]
            .elif !.is_held
                mov r2, .pixels
            .endif
            add r3, r6, y * SCREEN_WIDTH + .x
            .if .count == 4
                store_32 [r3], r2
            .elif .count == 2
                store_16 [r3], r2
            .else
                store_8 [r3], r2
            .endif
        .endif
        sprite_strokes picture, width, row, y, .next, .held
    .endif
.endmacro
