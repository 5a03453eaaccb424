; The device page, for what only a person can judge: the screen, the keys and the clock.
;
; It draws a little in each frame, so that none costs more than 3,000 cycles.

const ST_WIDTH = 112
const ST_HEIGHT = 84
.assert ST_WIDTH * ST_HEIGHT + 3 <= SELFTEST_SCRATCH_SIZE, "the picture must fit the scratch"

const ST_PRESSED = 0x100
const ST_WAIT_NS = 10_000_000       ; the wait between frames
const ST_LEAP_BITS = 26             ; a wait of 2^26 ns, 67 ms, was a pause
const ST_MEASURE_NS = 200_000_000   ; the waiting that one measurement of speed takes
const ST_ENOUGH = 0x95              ; hundredths of a MHz, as decimal digits

; These registers last as long as the page does. Its routines use r1-r7, and return by r13
; or r12 rather than by the stack: a `call` is five instructions long.
const st_picture = r8               ; the address of the top left pixel
const st_events = r9                ; how many have arrived
const st_codes = r10                ; the last four events' codes, a byte each
const st_presses = r11              ; their press bits, a nibble each

st_leaving:                         ; 1 once a key has asked to leave
    U32 0
st_speed:                           ; in hundredths of a MHz, plus 1; 0 until it is known
    U32 0
st_waited_cycles:                   ; since the speed was last worked out
    U32 0
st_waited_ns:
    U32 0
st_time:                            ; time_1 and time_0
    U32 0, 0

; Shows the page until the player presses Space or Escape.
; clobbers: every register but sp, the screen's settings, and selftest_scratch
selftest_device_page:
    .assert selftest_scratch + SELFTEST_SCRATCH_SIZE <= SELFTEST_MEMORY, "selftest_scratch needs {SELFTEST_SCRATCH_SIZE} bytes within SELFTEST_MEMORY"
    li st_picture, (selftest_scratch + 3) & ~3
    mov st_events, 0
    mov st_codes, 0
    mov st_presses, 0
    store_32 [st_leaving], zr
    mov r1, st_blank
    st_call st_draw_rectangles, r12
    mov r2, ST_SCREEN_COLOUR
    screen r2, ST_WIDTH / 4 - 1
    mov r2, ST_SCREEN_START
    screen r2, st_picture
    screen zr, ST_PIXEL_8
    jmp st_draw_card

st_show_keys:
    mov r1, st_events
    mov r2, st_decimal
    st_call st_to_digits, r12
    lsl r2, r2, 16
    mov r1, st_line_events
    cmp st_events, 0
    jne .write
    mov r1, st_line_no_keys
.write:
    st_call st_write_line
    mov r2, st_codes
    st_call st_write_line
    lsl r2, st_presses, 16
    st_call st_write_line

st_show_clock:
    load_32 r3, [st_time]
    load_32 r1, [st_time + 4]
    li r4, 1_000_000_000
    st_call st_divide_long          ; seconds since 1970
    li r4, 24 * 60 * 60
    st_call st_divide
    mov r1, r3
    mov r2, st_hours_minutes_seconds
    st_call st_to_digits, r12
    lsl r2, r2, 8
    mov r1, st_line_time
    st_call st_write_line
    load_32 r2, [st_time]
    st_call st_write_line
    load_32 r2, [st_time + 4]
    st_call st_write_line

st_show_speed:
    load_32 r1, [st_waited_ns]
    li r4, ST_MEASURE_NS
    cmp r1, r4
    jb .show
    li r4, 100_000                  ; cycles in this many nanoseconds are hundredths of a MHz
    st_call st_divide
    mov r4, r1
    load_32 r1, [st_waited_cycles]
    lsr r3, r4, 1                   ; to round
    add r1, r1, r3
    st_call st_divide
    add r1, r1, 1
    store_32 [st_speed], r1
    store_32 [st_waited_cycles], zr
    store_32 [st_waited_ns], zr
.show:
    load_32 r1, [st_speed]
    cmp r1, 0
    je .shown
    sub r1, r1, 1
    mov r2, st_decimal
    st_call st_to_digits, r12
    mov r1, st_line_enough
    cmp r2, ST_ENOUGH
    jae .write
    mov r1, st_line_too_slow
.write:
    lsl r2, r2, 8
    st_call st_write_line
.shown:
    load_32 flags, [st_leaving]
    jne st_show_keys
    ret

; Writes a number in mixed bases, a digit to a nibble, and ends the frame.
; in:       r1 = the number, r2 = the six bases, the last digit's first
; out:      r2 = the digits
; clobbers: r1, r3-r7, r9-r11, r13, flags; returns to r12
; cycles:   about 1,900, and the wait
st_to_digits:
    mov r6, r2
    add r7, r2, 6
    mov r2, 0
.next:
    load_8 r4, [r6]
    st_call st_divide
    lsl r3, r3, 24
    or r2, r2, r3
    lsr r2, r2, 4
    add r6, r6, 1
    st_until r6, r7, .next
    mov r13, r12
    ; falls through

; Ends a frame: takes a key event, and waits, counting the cycles that the wait takes.
; It starts counting on a tick of the clock, and gives up on a clock that stands still.
; out:      st_events, st_codes, st_presses
; clobbers: r3-r6, flags; returns to r13
st_wait:
    const .LOOP_CYCLES = 7
    const .PATIENCE = 0xFFFF
    const .start = r4
    const .rounds = r5
    const .wait = r6
    keyboard r3
    cmp r3, 0
    je .no_event
    add st_events, st_events, 1
    and r4, r3, 0xFF
    lsl st_codes, st_codes, 8
    or st_codes, st_codes, r4
    lsr r4, r3, 8
    lsl st_presses, st_presses, 4
    or st_presses, st_presses, r4
    mov r4, st_leaving_keys
.next_key:
    load_16 r5, [r4]
    st_expect r3, r5, .other_key
    store_32 [st_leaving], flags
.other_key:
    add r4, r4, 2
    st_until r4, st_leaving_keys + 8, .next_key
.no_event:
    li .wait, ST_WAIT_NS
    mov .rounds, .PATIENCE
    time_0 r3
.until_tick:
    sub .rounds, .rounds, 1
    cmp .rounds, 0
    je .done
    time_0 .start
    cmp .start, r3
    je .until_tick
    mov .rounds, 0                  ; from that time_0 to the next is .LOOP_CYCLES too
.until_due:
    add .rounds, .rounds, .LOOP_CYCLES
    nop
    nop
    time_0 r3
    sub r3, r3, .start
    cmp r3, .wait
    jb .until_due
    lsr flags, r3, ST_LEAP_BITS
    st_expect flags, 0, .done
    st_add_to st_waited_cycles, .rounds
    st_add_to st_waited_ns, r3
.done:
    time_0 r3
    store_32 [st_time + 4], r3
    time_1 r3
    store_32 [st_time], r3
    jmp r13

.macro st_add_to variable, amount
    load_32 flags, [variable]
    add flags, flags, amount
    store_32 [variable], flags
.endmacro

; Divides, a bit at a time.
; in:       r1 = the dividend, r4 = the divisor, 1 to 2^31;
;           for st_divide_long, r3 = the dividend's high half, below the divisor
; out:      r1 = the quotient, r3 = the remainder
; clobbers: r5, flags; returns to r13
st_divide:
    mov r3, 0
st_divide_long:
    mov r5, 1                       ; leaves at the top after 32 rounds
.next:
    lsr flags, r1, 31
    add r3, r3, r3
    add r3, r3, flags
    add r1, r1, r1
    cmp r3, r4
    jb .smaller
    sub r3, r3, r4
    add r1, r1, 1
.smaller:
    add r5, r5, r5
    st_until r5, 0, .next
    jmp r13

; ---- What the page says ----

; Text for st_write_line, padded to a width so that it covers what was there.
.macro st_line y, text, width = 0, column = 1
    U8 y, column, text
    .fill max(width - len(text), 0), ' '
    U8 0
.endmacro

st_line_no_keys:
    st_line 34, "NO KEY HAS COME YET."
    st_line 40, "PRESS ONE. IF IT DOES"
    st_line 46, "NOT SHOW, RECORDING IS OFF"
st_line_events:
    st_line 34, "KEY EVENTS ***#", 20
    st_line 40, "CODE       ## ## ## ##"
    st_line 46, "PRESS BIT   #  #  #  #", 26
st_line_time:
    st_line 53, "CLOCK ##:##:## UTC"
    st_line 59, "########", 0, 7
    st_line 59, "########", 0, 16
st_line_enough:
    st_line 66, "SPEED***#.## MHZ ENOUGH", 25
st_line_too_slow:
    st_line 66, "SPEED***#.## MHZ TOO SLOW"
st_line_labels:
    st_line 15, " W  Y  C  G  P  R  B"
    st_line 76, "SPACE OR ESCAPE LEAVES"
    st_line 66, "SPEED"

st_decimal:
    U8 10, 10, 10, 10, 10, 10
st_hours_minutes_seconds:
    U8 10, 6, 10, 6, 10, 10
    .align 2
st_leaving_keys:                    ; Space and Escape, localized and then positional
    U16 ST_PRESSED + ' ', ST_PRESSED + 14, ST_PRESSED + 0x53, ST_PRESSED + 0x00
    .align 4
