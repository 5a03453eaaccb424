; Painting in one bit a pixel, on the picture or on a layer of the same shape.
;
; All painting inverts. So painting a thing twice removes it, and a box over some text makes
; it light on dark. Nothing is clipped.

.ram
    canvas: U32                     ; lcd_picture, or a layer
.endram

; r5 = the address of the canvas's byte that holds pixel (r2, r3), r6 = the pixel's place
; in it, 0 for the highest bit.
.macro find_pixel
    multiply r5, r3, LCD_ROW_BYTES
    load_32 r6, [canvas]
    add r5, r5, r6
    add r6, r2, LCD_MARGIN_X
    lsr flags, r6, 3
    add r5, r5, flags
    and r6, r6, 7
.endmacro

; clobbers: r1, r2, flags
clear_picture:
    mov r1, lcd_picture
    ; falls through

; in:       r1 = the layer
; clobbers: r1, r2, flags
clear_layer:
    add r2, r1, LAYER_BYTES
.row:
    .repeat LCD_ROW_WORDS
        store_32 [r1], zr
        add r1, r1, 4
    .endrepeat
    jump_if_below r1, r2, .row
    ret

; Starts the picture as two layers, one over the other.
; in:       r1, r2 = the layers
; clobbers: r1-r5, flags
paint_layers:
    mov r3, lcd_picture
.row:
    .repeat LCD_ROW_WORDS
        load_32 r4, [r1]
        load_32 r5, [r2]
        or r4, r4, r5
        store_32 [r3], r4
        add r1, r1, 4
        add r2, r2, 4
        add r3, r3, 4
    .endrepeat
    jump_if_below r3, lcd_picture + LAYER_BYTES, .row
    ret

; in:       r1 = the sprite: a byte for each row; r2 = x, r3 = y, r4 = its height
; out:      r1 = the byte after it; r2-r4 are kept
; clobbers: r5-r8, flags
; cycles:   17 and 9 a row
paint_sprite:
    const .place = r5
    const .shift = r6
    const .end = r7
    const .bits = r8
    find_pixel
    mov flags, STRIP_WIDTH
    sub .shift, flags, r6
    add .end, r1, r4
.row:
    load_8 .bits, [r1]
    lsl .bits, .bits, .shift
    load_16 flags, [.place]
    xor flags, flags, .bits
    store_16 [.place], flags
    add .place, .place, LCD_ROW_BYTES
    add r1, r1, 1
    jump_if_below r1, .end, .row
    ret

; Paints one of the square pictures at constant x and y.
.macro paint_emblem_at x, y, art
    mov r1, art
    mov r2, x
    mov r3, y
    call paint_emblem
.endmacro

; in:       r1 = the emblem, r2 = x, r3 = y
; clobbers: r1, r2, r4-r9, flags
paint_emblem:
    mov r4, EMBLEM_SIZE
    mov r9, EMBLEM_SIZE / STRIP_WIDTH
    ; falls through

; Paints sprites side by side.
; in:       as for paint_sprite, and r9 = how many
; clobbers: r1, r2, r5-r9, flags
paint_strips:
    call paint_sprite
    add r2, r2, STRIP_WIDTH
    count_down r9, paint_strips
    ret

; The arguments are constants, or registers above r4.
.macro paint_box_at x, y, width, height
    mov r1, width
    mov r2, x
    mov r3, y
    mov r4, height
    call paint_box
.endmacro

; in:       r1 = width, r2 = x, r3 = y, r4 = height
; clobbers: r1, r2, r5-r8, flags
paint_box:
    const .WIDEST = 24              ; what fits in a word wherever it starts in its first byte
    const .place = r5
    const .part = r7
    const .mask = r8
    mov .part, r1
    jump_if_below .part, .WIDEST, .fits
    mov .part, .WIDEST
.fits:
    find_pixel
    add r2, r2, .part
    sub r1, r1, .part
    not .mask, zr
    lsr .mask, .mask, .part
    not .mask, .mask
    lsr .mask, .mask, r6
    mov r6, r4
.row:
    load_32 flags, [.place]
    xor flags, flags, .mask
    store_32 [.place], flags
    add .place, .place, LCD_ROW_BYTES
    count_down r6, .row
    jump_unless_equal r1, 0, paint_box
    ret

.macro paint_centred_at y, string
    mov r1, string
    mov r3, y
    call paint_centred
.endmacro

; in:       r1 = a string that ends in 0, r3 = y
; clobbers: r1, r2, r4-r10, flags
paint_centred:
    mov r2, LCD_WIDTH + 1           ; the last letter's width includes a gap
    mov r4, r1
.measure:
    load_8 r5, [r4]
    jump_if_equal r5, 0, .measured
    lookup_8 r5, letter_widths - FIRST_LETTER, r5
    sub r2, r2, r5
    add r4, r4, 1
    jmp .measure
.measured:
    lsr r2, r2, 1
    ; falls through

; in:       r1 = a string that ends in 0, r2 = x, r3 = y
; out:      r1 = the byte after the string; r3 is kept
; clobbers: r2, r4-r10, flags
; cycles:   about 110 a letter
paint_text:
    const .next = r9
    const .letter = r10
    mov .next, r1
    mov r4, LETTER_HEIGHT
.read:
    load_8 .letter, [.next]
    add .next, .next, 1
    jump_if_equal .letter, 0, .done
    sub .letter, .letter, FIRST_LETTER
    jump_if_equal .letter, 0, .advance          ; a space
    multiply r1, .letter, LETTER_HEIGHT
    add r1, r1, letter_art
    call paint_sprite
.advance:
    lookup_8 r1, letter_widths, .letter
    add r2, r2, r1
    jmp .read
.done:
    mov r1, .next
    ret
