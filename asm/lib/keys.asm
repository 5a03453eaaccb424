; The keyboard, with the same key codes in both of its modes.
;
; A localized keyboard sends the codes below, and lower-case ASCII for letters and
; digits. A positional one sends each key's place, which these routines translate. Some
; codes mean a key in either mode, so the mode is learnt from the last key that only one
; mode sends: any arrow or Enter settles it, and so does W.
;
; A program that has read an event before it uses this file may define KEY_TAKEN_EARLY, the
; address of a word that holds it. That event then comes first.

.use macros

; The keys that are no letter or digit. Those are their characters: 'a', '1'.
const KEY_UP = 1
const KEY_RIGHT = 2
const KEY_DOWN = 3
const KEY_LEFT = 4
const KEY_TAB = 9
const KEY_ENTER = 10
const KEY_BACKSPACE = 13
const KEY_ESCAPE = 14
const KEY_SPACE = ' '

const KEY_PRESSED = 0x100           ; set in the event for a press, clear for a release
const KEY_CODE_MASK = 0xFF          ; the bits of an event that are its key

.ram
    keys_positional: U32            ; 1 if the keyboard is taken to be positional, else 0
    keys_mode_known: U32            ; 0 while unsure: "1", "2" or "3" may have been A, S or D
.endram

; Takes the next key press from the queue, passing over up to four releases.
; out:      r1 = the key, or 0 if there is none yet
; clobbers: r2-r4, flags
key_press:
    mov r4, KEY_RELEASES_SKIPPED
.next:
    key_take
    jump_if_equal r1, 0, .done
    jump_if_any r1, KEY_PRESSED, .pressed
    count_down r4, .next
    mov r1, 0
.done:
    ret
.pressed:
    call key_translate
    and r1, r1, KEY_CODE_MASK
    ret

; Takes the next event from the queue.
; out:      r1 = the key, plus KEY_PRESSED for a press; 0 if there is no event
; clobbers: r2, r3, flags
key_event:
    key_take
    jump_unless_equal r1, 0, key_translate
    ret

; Gives an event the code that a localized keyboard would have sent.
; in:       r1 = an event from `keyboard`
; out:      r1 = the same event
; clobbers: r2, r3, flags
key_translate:
    const .code = r2
    const .key = r3
    and .code, r1, KEY_CODE_MASK
    lookup_8 .key, key_places, .code
    jump_if_any .key, KEY_SURE, .sure
    jump_if_equal .key, 0, .no_such_place
    jump_if keys_positional, .translate
    ret
.no_such_place:
    jump_if_below .code, KEY_ENTER + 1, .localized
    sub .code, .code, 'a'
    jump_if_at_least .code, 'z' + 1 - 'a', .done
.localized:
    clear keys_positional
    set keys_mode_known, 1
.done:
    ret
.sure:
    set keys_positional, 1
    store_32 [keys_mode_known], flags
    xor .key, .key, KEY_SURE
.translate:
    and r1, r1, KEY_PRESSED
    or r1, r1, .key
    ret

; Internal.

const KEY_SURE = 0x80               ; in key_places: only a positional keyboard sends this
const KEY_RELEASES_SKIPPED = 4      ; by one call of key_press, so that its time is bounded

; r1 = the next event. One that the self-test took from the queue comes first, and so does
; one in the word at KEY_TAKEN_EARLY, if a program with no self-test defines that.
; clobbers: flags
.macro key_take
    .if defined(SELFTEST_PASSED)
        load_32 r1, [selftest_key_event]
        clear selftest_key_event
        jump_unless_equal r1, 0, .taken
    .elif defined(KEY_TAKEN_EARLY)
        load_32 r1, [KEY_TAKEN_EARLY]
        clear KEY_TAKEN_EARLY
        jump_unless_equal r1, 0, .taken
    .endif
    keyboard r1
.taken:
.endmacro

; Fills key_places with "no such key" from one code up to another.
.macro key_gap first, next
    .fill next - first
.endmacro

.data
; The key at each place of a positional keyboard.
key_places:
    U8 KEY_SURE | KEY_ESCAPE
    key_gap 0x01, 0x11
    U8 KEY_SURE | '1', KEY_SURE | '2', KEY_SURE | '3', '4', KEY_SURE | '5'
    U8 KEY_SURE | '6', KEY_SURE | '7', KEY_SURE | '8', KEY_SURE | '9', KEY_SURE | '0'
    key_gap 0x1B, 0x1D
    U8 KEY_SURE | KEY_BACKSPACE
    key_gap 0x1E, 0x20
    U8 KEY_TAB, KEY_SURE | 'q', KEY_SURE | 'w', KEY_SURE | 'e', KEY_SURE | 'r', KEY_SURE | 't'
    U8 KEY_SURE | 'y', 'u', KEY_SURE | 'i', KEY_SURE | 'o', KEY_SURE | 'p'
    key_gap 0x2B, 0x31
    U8 "asdfghjkl"
    key_gap 0x3A, 0x3C
    U8 KEY_SURE | KEY_ENTER
    key_gap 0x3D, 0x41
    U8 "zxcvbnm"
    key_gap 0x48, 0x53
    U8 KEY_SURE | KEY_SPACE
    key_gap 0x54, 0xC1
    U8 KEY_SURE | KEY_UP
    key_gap 0xC2, 0xD0
    U8 KEY_SURE | KEY_LEFT, KEY_SURE | KEY_DOWN, KEY_SURE | KEY_RIGHT
    key_gap 0xD3, KEY_CODE_MASK + 1
.code
