; Whether two things touch.

.use macros

; A rectangle, in pixels or any finer unit. A record of your own that starts with a Box, or
; with these four fields, will do as one. One with no width or no height overlaps nothing.
.record Box
    x: S32                          ; of its left edge
    y: S32                          ; of its top edge
    width: S32
    height: S32
.endrecord

; Gives a variable that is a Box its four numbers, which are constants.
; clobbers: flags
.macro box_set box, x, y, width, height
    set box + Box.x, x
    set box + Box.y, y
    set box + Box.width, width
    set box + Box.height, height
.endmacro

; Jumps if two Boxes overlap. Each is a variable, or a register that holds an address; `b`
; must not be r1.
; clobbers: r1-r5, flags
.macro jump_if_overlap a, b, target
    overlap_test a, b
    je target
.endmacro

; Jumps unless two Boxes overlap, as for jump_if_overlap.
; clobbers: r1-r5, flags
.macro jump_unless_overlap a, b, target
    overlap_test a, b
    jne target
.endmacro

; Finds whether two Boxes overlap. Those that only lie side by side do not. Their numbers must
; be within 2^30 of 0.
; in:       r1, r2 = their addresses
; out:      r1 = 1 if they overlap, else 0; r2 is kept
; clobbers: r3-r5, flags
; cycles:   at most 40
boxes_overlap:
    overlap_along Box.x, Box.width, .apart
    overlap_along Box.y, Box.height, .apart
    mov r1, 1
    ret
.apart:
    mov r1, 0
    ret

; Internal.

; Leaves the answer in bit 0 of `flags`, for `je`.
.macro overlap_test a, b
    .assert b != r1, "the first box goes into r1, which would overwrite the second: swap them"
    mov r1, a
    mov r2, b
    call boxes_overlap
    mov flags, r1
.endmacro

; Jumps unless the Boxes at r1 and r2 overlap along one axis.
.macro overlap_along start, size, apart
    const .distance = r3
    load_field .distance, r2, start
    load_field r4, r1, start
    sub .distance, .distance, r4
    load_field r4, r1, size
    cmp .distance, r4
    jge apart
    load_field r5, r2, size
    add .distance, .distance, r5
    sub .distance, .distance, 1     ; this and both sizes less 1 must be 0 or more
    sub r4, r4, 1
    sub r5, r5, 1
    or r4, r4, r5
    or r4, r4, .distance
    cmp r4, 0
    jl apart
.endmacro
