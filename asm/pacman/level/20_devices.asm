; The devices that the level teaches. The keyboard has been read already.

const SPARE_SETTINGS = 5            ; from here on, no picture depends on a setting
const SCREEN_SETTINGS = 8
const PERSISTENT_LINES = 10
const PERSISTENT_LAST = 995         ; the check cannot follow a higher address
const INPUT_ROUNDS = 48             ; a fault has an even chance of showing in each

const HAS_IN = has_instruction("in", "the level's use of `in`")
const HAS_OUT = has_instruction("out", "the level's use of `out`")
const HAS_PERSISTENT = has_instruction("pload") & has_instruction("pstore")

probe_devices:
    clear key_kept

probe_screen:
    const .setting = r2
    const .pointer = r3
    screen_show background
    screen_pixel_8 SCREEN_WIDTH
    .repeat 2, round
        screen_set SCREEN_BACKGROUND, 1 - round
        screen_set SCREEN_FONT, 1 - round
    .endrepeat
    mov .setting, SPARE_SETTINGS
.next_setting:
    mov .pointer, patterns
.next:
    load_32 r1, [.pointer]
    screen .setting, r1
    next_pattern .pointer, .next
    each_half_pattern probe_setting
    mov r1, scratch                 ; where a store that should not happen would show
    screen .setting, r1
    screen .setting, scratch + 4
    screen .setting, 0
    add .setting, .setting, 1
    jump_if_below .setting, SCREEN_SETTINGS, .next_setting

.macro probe_setting value
    screen r2, value
.endmacro

.if HAS_PERSISTENT
; Each word is put back at once.
probe_persistent:
    const .pointer = r6
    mov r2, PERSISTENT_LAST
    mov .pointer, patterns
.next:
    load_32 r1, [.pointer]
    probe_persistent_word r2
    probe_persistent_word PERSISTENT_LAST
    next_pattern .pointer, .next
    li r1, UNEVEN
    .repeat PERSISTENT_LINES + 1, line
        mov r2, (1 << line) / 2
        probe_persistent_word r2
        probe_persistent_word (1 << line) / 2
    .endrepeat
.endif

; in:       r1 = a value
; clobbers: r3-r5
.macro probe_persistent_word address
    pload r3, [address]
    pstore [address], r1
    pload r4, [address]
    load_32 r5, [address]           ; neither may have reached main memory
    pstore [address], r3
.endmacro

.if HAS_OUT
probe_output:
    const .pointer = r2
    mov .pointer, patterns
.next:
    load_32 r1, [.pointer]
    out r1
    next_pattern .pointer, .next
    each_half_pattern out
    out scratch
.endif

.if HAS_IN
; The input has 32 bits from tick 255 on, which the screen alone has taken.
probe_input:
    mov r2, INPUT_ROUNDS
.next:
    in r1
    count_down r2, .next
.endif

; Until the first time_0 the latch holds 0, whatever else has run. How fast the clock goes is
; unknown, so it is read again and again later, and never waited for.
probe_clock:
    li r1, ALL_ONES
    time_1 r1
    time_0 r2
    time_1 r3
