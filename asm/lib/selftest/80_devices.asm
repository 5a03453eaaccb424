; Checks 26 to 28, the devices as far as software can judge them, and the pass verdict.

const ST_EVENT_BITS = 0x1FF
const ST_BEEP = 880 << 16 | 30      ; hertz and milliseconds

; Runs a device's instruction under st_watch, with r10 as D if it has a result.
; out:      r2 = the result
.macro st_watch_device word, has_result
    li r1, word + has_result * 10 * ST_D
    store_32 [st_word], r1
    mov r1, has_result * 10 * SelftestPair.size
    store_32 [st_watch_result], r1
    st_call st_watch, r1
.endmacro

; The event is not ours, so it is kept for the program: asm/lib/keys.asm collects it. There is
; room for one, so the keyboard is read again only if the first reading found none.
st_check_keyboard:
    li r1, ST_KEYBOARD * ST_OP + ST_D
    store_32 [st_word], r1
    load_32 r2, [selftest_key_event]
    store_32 [selftest_key_event], zr
    st_expect r2, 0, .judge
    st_watch_device ST_KEYBOARD * ST_OP, 1
.judge:
    mov r4, r2
    and r3, r4, ST_EVENT_BITS
    st_expect r4, r3, st_wrong
    store_32 [selftest_key_event], r4
    st_next

; The clock may be coarse, and may leap, so this asks only for what any real date has.
st_check_clock:
    const .LOOP_CYCLES = 10
    const .PATIENCE = 320_000 / .LOOP_CYCLES    ; a 64 Hz clock ticks in that, up to 25 MHz
    const .first = r7
    const .high = r8
    const .tries = r9
    li r5, ST_TIME_1 * ST_OP + 4 * ST_D
    store_32 [st_word], r5
    st_note st_say_unlatched
    mov r3, 0
    load_32 r4, [st_first_clock]
    st_expect r4, r3, st_wrong

    ; The latch must hold between two readings. Only by chance, and so not three times
    ; in a row, can the high half equal the low, or move while the low stands still.
    st_note st_say_unsteady
    mov .tries, 3
.steady:
    time_0 r1
    time_1 r3
    time_1 r4
    st_expect r4, r3, st_wrong
    time_0 r2
    time_1 r4
    cmp r4, r2
    je .odd
    cmp r4, r3
    je .dated
    st_expect r1, r2, .dated
.odd:
    sub .tries, .tries, 1
    st_until .tries, 0, .steady
    jmp st_wrong

    ; A real date reaches into time_1's upper half. An emulator that starts its clock
    ; at 0, or just short of a wrap, is let off: its first reading gives it away.
.dated:
    load_32 .first, [st_first_clock + 4]
    lsr r1, r4, 16
    cmp r1, 0
    jne .running
    st_note st_say_too_early
    li r3, 1 << 26
    add r1, .first, r3
    lsr r1, r1, 27
    st_expect r1, 0, st_wrong

.running:
    mov .tries, .PATIENCE
.wait:
    mov r4, 0
    time_0 r4
    lsr r1, r4, 16
    cmp r1, 0
    je .not_yet
    st_expect r4, .first, .ticked
.not_yet:
    sub .tries, .tries, 1
    st_until .tries, 0, .wait
    li r5, ST_TIME_0 * ST_OP + 4 * ST_D
    store_32 [st_word], r5
    st_note st_say_stopped
    li r3, 1 << 16
    add r3, r3, r4
    jmp st_wrong

    ; A latch that starts a byte or more too low races, and in every reading its low bits are
    ; the top of time_0. A right one races only if the clock leaps, and then does not match.
.ticked:
    const .start = r9
    load_32 .high, [st_first_clock + 8]
    time_0 r2
    time_1 r4
    sub r1, r4, .high
    cmp r1, 2
    jb .passed
    mov .start, 8
.next_start:
    lsr r1, r2, .start
    xor r1, r1, r4
    lsr r3, .first, .start
    xor r3, r3, .high
    or r1, r1, r3
    lsl r1, r1, .start
    cmp r1, 0
    je st_fail
    add .start, .start, 8
    st_until .start, 32, .next_start
.passed:
    st_next

; Any value is a right input, so it goes to zr, and only the side effects are judged.
st_check_input:
    .if ST_HAS_IN
        st_watch_device ST_IN * ST_OP, 0
    .endif

; The verdict is worked out from the count of checks, so that no stray jump can find a
; ready-made pass. `out` can be tried only now: if it fails, a second verdict says so.
st_pass:
    load_32 r1, [st_current]
    st_expect r1, ST_CHECKS, st_fail
    add r2, r1, SELFTEST_PASSED - ST_CHECKS
    store_32 [selftest_verdict], r2
    .if ST_HAS_OUT
        store_32 [st_b], r2
        li r1, (ST_OUT + ST_IMMEDIATE) * ST_OP
        add r1, r1, r2
        store_32 [st_word], r1
        store_32 [st_watch_result], zr
        st_call st_watch, r1
        li r1, ST_BEEP
        store_32 [st_b], r1
        store_32 [st_pairs + 12 * SelftestPair.size], r1
        st_watch_device ST_OUT * ST_OP + 12 * ST_B, 0
    .endif
    .if ST_HAS_IN || ST_HAS_OUT
        st_next
    .else
        st_skip
    .endif
    jmp st_leave
