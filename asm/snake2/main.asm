; Snake II, by the rules of the Nokia 3310's game.
;
; The program is a set of screens and one loop. The loop turns once a millisecond, since
; the phone's times are finer than a frame, and does at most one job in a turn: it hands
; the screen a key, or tells it that its time is up, or gets on with showing it.

const KEY_MENU = KEY_ENTER          ; the phone's two keys above the keypad
const KEY_C = KEY_BACKSPACE
const KEY_REPEAT_FIRST_MS = 800
const KEY_REPEAT_NEXT_MS = 500
const BACKLIGHT_MS = 14_000
const FOREVER = 0x7FFF_FFFF         ; milliseconds
const NO_HOLD = -FOREVER

.record Screen
    paint: U32                      ; a routine that paints all of it
    on_key: U32                     ; a routine; r1 = the key, r2 = its direction or NO_DIRECTION
    length_ms: U32
    on_end: U32                     ; a routine, called when that time is up
    beat_ms: U32                    ; it is painted again at every beat
    lit: U32                        ; 1 if the backlight is on
.endrecord

.macro define_screen paint, on_key, length_ms = FOREVER, on_end = nothing, beat_ms = FOREVER, lit = 1
    U32 paint, on_key, length_ms, on_end, beat_ms, lit
.endmacro

.ram
    this_screen: U32                ; a Screen
    screen_left_ms: U32             ; until its on_end; signed
    screen_hold_ms: U32             ; screen_left_ms goes no lower until the picture is on show
    screen_late_ms: U32             ; during on_end, how overdue it is; else 0
    screen_beats: U32               ; since it opened
    beat_left_ms: U32               ; signed
    picture_stale: U32              ; 1 if the screen needs painting
    backlight_left_ms: U32
    key_wait_ms: U32                ; since the keyboard was last read
.endram

main:
    call lcd_start
    call paint_all_scenery
    call memory_load
    call millisecond_wait
    set backlight_left_ms, BACKLIGHT_MS
    call open_title
.turn:
    call millisecond_wait
    call pass_time
    call read_key
    jump_if_equal r1, 0, .no_key
    call hand_key
    jmp .turn
.no_key:
    load_32 r1, [screen_left_ms]
    cmp r1, 0
    jg .not_due
    call end_screen
    jmp .turn
.not_due:
    call catch_up
    jmp .turn

; Takes time off every timer.
; in:       r1 = milliseconds
; clobbers: r1-r4, flags
pass_time:
    const .passed = r4
    mov .passed, r1
    call tune_advance
    increase key_wait_ms, .passed

    load_32 r1, [backlight_left_ms]
    jump_if_equal r1, 0, .beat
    sub r1, r1, .passed
    cmp r1, 0
    jg .backlight_counted
    mov r1, 0
    set picture_stale, 1
.backlight_counted:
    store_32 [backlight_left_ms], r1

.beat:
    load_32 r1, [beat_left_ms]
    sub r1, r1, .passed
    cmp r1, 0
    jg .beat_counted
    load_32 r2, [this_screen]
    load_field r2, r2, Screen.beat_ms
    add r1, r1, r2
    increase screen_beats
    set picture_stale, 1
.beat_counted:
    store_32 [beat_left_ms], r1

    load_32 r1, [screen_left_ms]
    sub r1, r1, .passed
    load_32 r2, [screen_hold_ms]
    cmp r1, r2
    jge .left_counted
    mov r1, r2
.left_counted:
    store_32 [screen_left_ms], r1
    ret

; On the phone a key takes a moment to arrive. So just before a step, keys are left in the
; keyboard's queue, to count for the step after.
; out:      r1 = a key, or 0
; clobbers: r2, r3, flags
read_key:
    load_32 r1, [this_screen]
    jump_unless_equal r1, play_screen, .read
    load_32 r1, [screen_left_ms]
    cmp r1, KEY_DELAY_MS
    jge .read
    mov r1, 0
    ret
.read:
    load_32 r1, [key_wait_ms]
    clear key_wait_ms
    call key_poll
    jump_unless_equal r1, KEY_ESCAPE, .done
    mov r1, KEY_C
.done:
    ret

; in:       r1 = a key
; clobbers: all
hand_key:
    load_32 r3, [this_screen]
    load_field r2, r3, Screen.lit
    jump_if_equal r2, 0, .light_seen_to
    set picture_stale, 1            ; a menu changes, or at least lights up, with every key
.light_seen_to:
    set backlight_left_ms, BACKLIGHT_MS
    call key_direction
    load_field r3, r3, Screen.on_key
    jmp r3

; clobbers: all
end_screen:
    load_32 r1, [screen_left_ms]
    sub r1, zr, r1
    store_32 [screen_late_ms], r1
    load_32 r1, [this_screen]
    load_field r1, r1, Screen.on_end
    call r1
    clear screen_late_ms
    ret

; Does the next piece of the work that keys and timers have left.
; clobbers: all
catch_up:
    jump_if lcd_busy, lcd_continue
    jump_if picture_stale, .paint
    set screen_hold_ms, NO_HOLD
    jump_if memory_stale, memory_save
    call backlight
    jmp lcd_match_light
.paint:
    clear picture_stale
    set canvas, lcd_picture
    load_32 r1, [this_screen]
    load_field r1, r1, Screen.paint
    call r1
    call backlight
    jmp lcd_begin

; out:      r1 = 1 if the backlight is on, else 0
; clobbers: flags
backlight:
    load_32 r1, [backlight_left_ms]
    jump_if_equal r1, 0, nothing
    load_32 r1, [this_screen]
    load_field r1, r1, Screen.lit
    ret

; Changes to another screen. One that follows on from a timer is timed from when that was
; due, so a chain of screens does not drift.
; in:       r1 = the Screen
; clobbers: r2, r3, flags
open_screen:
    const .late = r3
    store_32 [this_screen], r1
    load_32 .late, [screen_late_ms]
    load_field r2, r1, Screen.length_ms
    sub r2, r2, .late
    store_32 [screen_left_ms], r2
    load_field r2, r1, Screen.beat_ms
    sub r2, r2, .late
    store_32 [beat_left_ms], r2
    set screen_hold_ms, NO_HOLD
    clear screen_beats
    set picture_stale, 1
nothing:
    ret

; Ends a routine by opening a screen.
.macro go_to screen_record
    mov r1, screen_record
    jmp open_screen
.endmacro

; Jumps if the key in r1 is Menu or C.
.macro jump_if_menu_or_c target
    jump_if_equal r1, KEY_MENU, target
    jump_if_equal r1, KEY_C, target
.endmacro
