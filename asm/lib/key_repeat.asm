; Key presses, with a held key repeating at the program's own pace.
;
; No key repeats unless the program asks, by calling key_repeat when it acts on the key.
; Whether the keyboard repeats keys by itself is not known, so a second press with no
; release is ignored. Shift is not given as a key: it sets key_shifted.
;
; The program defines KEY_REPEAT_FIRST_MS, the time from a press to its first repeat, and
; KEY_REPEAT_NEXT_MS, the time between later ones.

.use macros, keys

.ram
    key_shifted: U32                ; 1 while Shift is down, else 0
    key_held: U32                   ; the key pressed last, or 0 once it is released
    key_repeats: U32                ; 1 if it is to repeat; clear this to stop that
.endram

; Takes one event from the keyboard. Call it after every wait.
; in:       r1 = milliseconds since the last call
; out:      r1 = a key that was pressed or that repeats now, else 0
; clobbers: r2, r3, flags
key_poll:
    decrease key_held_ms, r1
    call key_event
    and r2, r1, KEY_CODE_MASK
    jump_if_equal r2, LEFT_SHIFT_LOCALIZED, .shift
    jump_if_equal r2, RIGHT_SHIFT_LOCALIZED, .shift
    jump_if_equal r2, LEFT_SHIFT_POSITIONAL, .shift
    jump_if_equal r2, RIGHT_SHIFT_POSITIONAL, .shift
    load_32 r2, [key_held]
    jump_if_any r1, KEY_PRESSED, .pressed
    jump_if_equal r1, r2, .released
    jump_unless key_repeats, .nothing
    load_32 r3, [key_held_ms]
    cmp r3, 0
    jg .nothing
    increase key_held_ms, KEY_REPEAT_NEXT_MS
    mov r1, r2
    clear key_repeats
    ret
.pressed:
    and r1, r1, KEY_CODE_MASK
    jump_if_equal r1, r2, .nothing
    store_32 [key_held], r1
    set key_held_ms, KEY_REPEAT_FIRST_MS
    clear key_repeats
    ret
.shift:
    lsr r1, r1, 8                   ; KEY_PRESSED
    store_32 [key_shifted], r1
    jmp .nothing
.released:
    clear key_held
    clear key_repeats
.nothing:
    mov r1, 0
    ret

; Has the key that key_poll just gave come again, if it is still held when its time is up.
; clobbers: flags
key_repeat:
    set key_repeats, 1
    ret

; Internal.

const LEFT_SHIFT_LOCALIZED = 16
const RIGHT_SHIFT_LOCALIZED = 20
const LEFT_SHIFT_POSITIONAL = 0x40
const RIGHT_SHIFT_POSITIONAL = 0x4B

.ram
    key_held_ms: U32                ; until it does; signed
.endram
