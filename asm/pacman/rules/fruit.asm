; The bonus fruit. SnackMan has none.

.enum
    CHERRIES
    STRAWBERRY
    PEACH
    APPLE
    GRAPES
    FLAGSHIP
    BELL
    DOOR_KEY
    FRUITS
.endenum

.if !SNACKMAN
const FRUIT_TICKS = 10              ; of a clock that ticks once a second
const FRUIT_VALUE_FRAMES = 120
const FIRST_FRUIT_DOTS_LEFT = DOTS - 70 * DOTS / ARCADE_DOTS
const SECOND_FRUIT_DOTS_LEFT = DOTS - 170 * DOTS / ARCADE_DOTS

.ram
    fruit_clock: U32                ; frames since the last tick
    fruit_ticks: U32                ; until the fruit goes; 0 when there is none
    fruit_value_frames: U32         ; until an eaten fruit's value goes
.endram

; Takes away the fruit, or its value.
; clobbers: r1-r4, flags
fruit_remove:
    clear fruit_ticks
    clear fruit_value_frames
    jmp fruit_erase

; Counts a frame, for the fruit and for its value.
; clobbers: r1-r4, flags
fruit_advance:
    load_32 r1, [fruit_clock]
    add r1, r1, 1
    store_32 [fruit_clock], r1
    load_32 r2, [fruit_ticks]
    jump_if_equal r2, 0, .no_fruit
    charge FRUIT_CYCLES
.no_fruit:
    jump_if_below r1, FRAMES_PER_SECOND, .no_tick
    clear fruit_clock
    jump_if_equal r2, 0, .no_tick
    jump_if_equal r2, 1, fruit_remove
    decrease fruit_ticks
.no_tick:
    load_32 r1, [fruit_value_frames]
    jump_if_equal r1, 0, .done
    jump_if_equal r1, 1, fruit_remove
    charge FRUIT_CYCLES
    decrease fruit_value_frames
.done:
    ret

; Brings out the fruit at two points in a level, once each.
; clobbers: r1-r4, flags
.macro fruit_test
    const .which = r2
    load_32 r1, [player + Player.dots_left]
    mov .which, 1
    jump_if_equal r1, FIRST_FRUIT_DOTS_LEFT, .due
    mov .which, 2
    jump_unless_equal r1, SECOND_FRUIT_DOTS_LEFT, .done
.due:
    load_32 r1, [fruit_ticks]
    jump_unless_equal r1, 0, .done
    load_32 r1, [player + Player.fruits_shown]
    jump_if_any r1, .which, .done
    or r1, r1, .which
    store_32 [player + Player.fruits_shown], r1
    load_32 r1, [fruit_value_frames]
    jump_if_equal r1, 0, .show
    call fruit_remove
.show:
    set fruit_ticks, FRUIT_TICKS
.done:
.endmacro

; Pac-Man is on the fruit's pixel: he eats it, if it is there.
; clobbers: r1-r4, flags
fruit_eat:
    load_32 r1, [fruit_ticks]
    jump_unless_equal r1, 0, .there
    ret
.there:
    call fruit_remove
    set fruit_value_frames, FRUIT_VALUE_FRAMES
    mov r1, tune_fruit
    call sound_play
    load_32 r1, [level + Level.fruit]
    lookup_16 r1, fruit_points, r1
    jmp score_add

.data
fruit_points:
    U16 0x100, 0x300, 0x500, 0x700, 0x1000, 0x2000, 0x3000, 0x5000
.code
.endif
