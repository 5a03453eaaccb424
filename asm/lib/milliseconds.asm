; Pacing in milliseconds, for times that are finer than a frame.
;
; A main loop calls millisecond_wait, and takes the result off each of its timers.

.use macros, frame

; The most that one wait gives. A longer gap is a leap of the clock, or a very slow CPU.
; It counts as this much, so that a game neither stalls nor races to catch up.
const LONGEST_GAP_MS = 32

; Waits until at least a millisecond after the last wait ended. What is left over of a
; millisecond is counted in the next call, so the sum of the results does not drift.
; out:      r1 = the milliseconds that have passed, 1 to LONGEST_GAP_MS
; clobbers: r2-r4, flags
millisecond_wait:
    const .now = r2
    const .passed = r3
    const .millisecond = r4
    li .millisecond, MILLISECOND_NS
    load_32 r1, [clock_beat]
.poll:
    time_0 .now
    sub .passed, .now, r1           ; a leap backwards makes this huge, as unsigned
    jump_if_below .passed, .millisecond, .poll
    mov r1, 0
.count:
    add r1, r1, 1
    jump_if_equal r1, LONGEST_GAP_MS, .done
    sub .passed, .passed, .millisecond
    jump_if_at_least .passed, .millisecond, .count
    sub .now, .now, .passed
.done:
    store_32 [clock_beat], .now
    ret
