; The four directions, and the keys that stand for them.

.use macros, keys

; The directions, clockwise, so that a turn to the right adds 1.
.enum
    RIGHT
    DOWN
    LEFT
    UP
    NO_DIRECTION                    ; for a key that stands for none
.endenum

const DIRECTION_MASK = 3            ; `and` with this after a turn
const VERTICAL = 1                  ; this bit is set in DOWN and UP
const REVERSED = 2                  ; xor with this gives the opposite direction

; Finds the direction that a key stands for: an arrow, or W, A, S or D.
; in:       r1 = the key
; out:      r2 = the direction, or NO_DIRECTION; r1 is kept
; clobbers: flags
key_direction:
    mov r2, RIGHT
.try:
    lookup_8 flags, .arrows, r2
    jump_if_equal flags, r1, .done
    lookup_8 flags, .letters, r2
    jump_if_equal flags, r1, .done
    add r2, r2, 1
    jump_if_below r2, NO_DIRECTION, .try
.done:
    ret

.data
.arrows:
    U8 KEY_RIGHT, KEY_DOWN, KEY_LEFT, KEY_UP
.letters:
    U8 "dsaw"
.code
