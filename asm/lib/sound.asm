; Tones and tunes.
;
; The game has no sound device, so a tone is a value sent to `out`: hertz in the high
; half, milliseconds in the low. The simulator plays it if the manifest says
; `tones = true`. There is one voice: a new tone replaces the one that is sounding.
; If the ISA has no `out`, all of this is silent.

.use macros

; Plays a tone now. Both arguments are constants.
; clobbers: flags
.macro tone hertz, milliseconds
    .if has_instruction("out", "the tones")
        li flags, hertz << 16 | milliseconds
        out flags
    .endif
.endmacro

; One note of a tune. A tune is data: a `note` for each, then `tune_end`.
.record Note
    tone: U32                       ; as for `out`; 0 ends the tune
    gap_ms: U32                     ; from this note's start to the next one's
.endrecord

; A note's data: its pitch, its length, and the time from its start to the next note's.
.macro note hertz, milliseconds, gap_ms
    U32 hertz << 16 | milliseconds, gap_ms
.endmacro

; Ends a tune's data.
.macro tune_end
    U32 0
.endmacro

.ram
    tune_next: U32                  ; the next Note, or 0 while no tune is playing
.endram

; Starts a tune in place of any other, or with 0 stops it. The first note sounds now.
; in:       r1 = the tune
; clobbers: r1-r3, flags
tune_start:
    store_32 [tune_next], r1
    clear tune_wait_ms
    mov r1, 0
    ; falls through

; Lets time pass, and plays the next note if it is due. Call it after every wait.
; in:       r1 = milliseconds since the last call
; clobbers: r1-r3, flags
tune_advance:
    const .note = r2
    const .wait = r3
    load_32 .note, [tune_next]
    jump_if_equal .note, 0, .done
    load_32 .wait, [tune_wait_ms]
    sub .wait, .wait, r1
    cmp .wait, 0
    jg .keep_waiting
    load_field r1, .note, Note.tone
    jump_if_equal r1, 0, .finished
    .if has_instruction("out", "the tones")
        out r1
    .endif
    load_field r1, .note, Note.gap_ms
    add .wait, .wait, r1
    increase tune_next, Note.size
.keep_waiting:
    store_32 [tune_wait_ms], .wait
.done:
    ret
.finished:
    clear tune_next
    ret

; Internal.

.ram
    tune_wait_ms: U32               ; until it is due; signed
.endram
