; Pacing by the clock, so that a game plays at one speed on a slow CPU and a fast one.
;
; Only the clock's low half is used. It wraps every 4.29 s, which subtraction does not
; notice, and it leaps when the player pauses the simulation. A wait that turns out to
; be longer than asked for, or long overdue, is taken for a leap: it ends at once and
; the beat starts afresh, so a game neither stalls nor races to catch up.

.use macros

const FRAMES_PER_SECOND = 60        ; the beat of frame_wait
const MILLISECOND_NS = 1_000_000    ; a millisecond, in the clock's nanoseconds
; A frame, in nanoseconds.
const FRAME_NS = (1000 * MILLISECOND_NS + FRAMES_PER_SECOND / 2) / FRAMES_PER_SECOND

.ram
    clock_beat: U32                 ; when the last wait was due to end
.endram

; Waits until 1/60 s after the last wait ended. Call it once in each round of the main loop.
; clobbers: r1-r3, flags
frame_wait:
    li r1, FRAME_NS
    ; falls through

; Waits until a given time after the last wait ended. Lateness of up to a frame is
; made up in the next wait, so the beat holds on a clock that ticks coarsely.
; in:       r1 = nanoseconds, up to 2 s
; clobbers: r1-r3, flags
clock_wait:
    const .beat = r2
    const .passed = r3
    load_32 .beat, [clock_beat]
.poll:
    time_0 .passed
    sub .passed, .passed, .beat     ; a leap backwards makes this huge, as unsigned
    jump_if_below .passed, r1, .poll
    add .beat, .beat, r1
    sub .passed, .passed, r1        ; now: how late we are
    li r1, FRAME_NS
    jump_if_below .passed, r1, .on_time
    add .beat, .beat, .passed
.on_time:
    store_32 [clock_beat], .beat
    ret
