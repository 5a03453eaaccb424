; The bonus fruit.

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
; clobbers: r1-r4, r8-r10, flags
fruit_remove:
    clear fruit_ticks
    clear fruit_value_frames
    mov r4, 0
    jmp fruit_show

; Counts a frame, for the fruit and for its value.
; clobbers: r1-r4, r8-r10, flags
.macro fruit_advance
    load_32 r1, [fruit_clock]
    add r1, r1, 1
    jump_if_below r1, FRAMES_PER_SECOND, .counted
    mov r1, 0
.counted:
    store_32 [fruit_clock], r1
    load_32 r2, [fruit_sprite]
    jump_if_equal r2, 0, .done
    call fruit_age
.done:
.endmacro

; Counts a frame in which the fruit or its value shows.
; in:       r1 = fruit_clock, which is 0 at a tick
; clobbers: r1-r4, r8-r10, flags
fruit_age:
    charge FRUIT_CYCLES
    mov r2, fruit_value_frames
    load_32 r3, [r2]
    jump_unless_equal r3, 0, .count
    jump_unless_equal r1, 0, .done
    mov r2, fruit_ticks
.count:
    decrease r2
    jump_if_equal flags, 0, fruit_remove
.done:
    ret

; Brings out the fruit at two points in a level, once each.
; clobbers: r1-r4, r8-r10, flags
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
    charge FRUIT_CYCLES
    set fruit_ticks, FRUIT_TICKS
    clear fruit_value_frames
    load_32 r4, [level + Level.fruit]
    add r4, r4, SPRITE_FRUIT
    call fruit_show
.done:
.endmacro

; Pac-Man is on the fruit's pixel: he eats it, if it is there.
; clobbers: r1-r4, r8-r10, flags
fruit_eat:
    load_32 r1, [fruit_ticks]
    jump_unless_equal r1, 0, .there
    ret
.there:
    charge MEAL_CYCLES
    clear fruit_ticks
    set fruit_value_frames, FRUIT_VALUE_FRAMES
    load_32 r4, [level + Level.fruit]
    add r4, r4, SPRITE_FRUIT_VALUE
    call fruit_show
    mov r1, tune_fruit
    call sound_play
    load_32 r1, [level + Level.fruit]
    lookup_16 r1, fruit_points, r1
    jmp score_add

.data
fruit_points:
    U16 0x100, 0x300, 0x500, 0x700, 0x1000, 0x2000, 0x3000, 0x5000
.code
