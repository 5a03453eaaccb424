; Which keys are down, for a game in which things move while a key is held.
;
; Call held_update once in each frame, in place of key_press and key_event. Keys have the
; codes of keys.asm, in both of the keyboard's modes. A positional keyboard cannot report the
; release of Escape, so there that key is held for one frame.

.use macros, keys

.ram
    held_keys: U8[KEY_CODE_MASK + 1]    ; for each key, 1 while it is down, else 0
.endram

; Jumps if a key, which is a constant, is down.
; clobbers: flags
.macro jump_if_held key, target
    load_8 flags, [held_keys + key]
    je target
.endmacro

; Jumps unless a key, which is a constant, is down.
; clobbers: flags
.macro jump_unless_held key, target
    load_8 flags, [held_keys + key]
    jne target
.endmacro

; Takes the keyboard's events, eight at most. It stops at a press, so that even the shortest
; tap is given, and is held for a frame. A second press with no release is ignored.
; out:      r1 = the key that has just been pressed, or 0
; clobbers: r2-r5, flags
; cycles:   11 if nothing happens, 16 more for each release, and at most 46 more for a press
held_update:
    const .slot = r4
    const .events = r5
    mov .events, HELD_EVENTS
    mov .slot, held_by_code         ; code 0 is that Escape, whose release reads as "no event"
    load_8 r2, [.slot]
    jump_unless_equal r2, 0, .released
.next:
    key_take
    jump_if_equal r1, 0, .done
    and .slot, r1, KEY_CODE_MASK
    add .slot, .slot, held_by_code
    load_8 r2, [.slot]
    jump_if_none r1, KEY_PRESSED, .released
    jump_unless_equal r2, 0, .more
    call key_translate
    and r1, r1, KEY_CODE_MASK
    store_8 [.slot], r1
    add r2, r1, held_keys
    mov r3, 1
    store_8 [r2], r3
.done:
    ret
.released:
    store_8 [.slot], zr
    add r2, r2, held_keys
    store_8 [r2], zr
.more:
    count_down .events, .next
    mov r1, 0
    ret

; Finds the way that the arrows point, or W, A, S and D. Opposite keys cancel.
; out:      r1 = -1 for left, 1 for right, or 0; r2 = -1 for up, 1 for down, or 0
; clobbers: r3, flags
; cycles:   17
held_arrows:
    held_either r1, KEY_RIGHT, 'd'
    held_either r3, KEY_LEFT, 'a'
    sub r1, r1, r3
    held_either r2, KEY_DOWN, 's'
    held_either r3, KEY_UP, 'w'
    sub r2, r2, r3
    ret

; Internal.

const HELD_EVENTS = 8

; The keyboard's mode may become known while a key is down, and its release would then be
; taken for another key's. So this has, for each code as it was sent, the key that it pressed.
.ram
    held_by_code: U8[KEY_CODE_MASK + 1]
.endram

.macro held_either result, key, other
    load_8 result, [held_keys + key]
    load_8 flags, [held_keys + other]
    or result, result, flags
.endmacro
