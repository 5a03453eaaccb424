; The high score, in persistent memory. Each variant has a record of its own.
;
; A game with other settings is another contest, so it leaves that record alone. All such
; games share one more, whose tag says whose it is: the others read it as no score.

const HIGH_SCORES = 0x5C00
const HIGH_SCORE_BYTES = 16
const HIGH_SCORE_VERSION = 1

.if GHOSTS == GHOSTS_MAX && LIVES == 3 && SPEED == 100 && FIRST_LEVEL == 1
    const HIGH_SCORE_ADDRESS = HIGH_SCORES + HIGH_SCORE_BYTES * HIGH_SCORE_SLOT
    const HIGH_SCORE_TAG = 'P' << 24 | 'A' << 16 | 'C' << 8 | HIGH_SCORE_VERSION
.else
    const HIGH_SCORE_ADDRESS = HIGH_SCORES + HIGH_SCORE_BYTES * 4
    const HIGH_SCORE_CONTEST = SPEED << 16 | FIRST_LEVEL << 11 | LIVES << 7 | GHOSTS << 4 | HIGH_SCORE_SLOT & 15
    const HIGH_SCORE_TAG = HIGH_SCORE_CONTEST << 8 | HIGH_SCORE_VERSION
.endif

; Loads the arguments of record_load and record_save.
.macro high_score_record
    mov r1, HIGH_SCORE_ADDRESS
    mov r2, high_score
    mov r3, 1
    li r4, HIGH_SCORE_TAG
.endmacro

; Reads high_score, if there is a record.
; clobbers: r1-r7, flags
high_score_load:
    .if !SELFTEST && !IO_LEVEL      ; either of which takes long enough
        record_wait_out_level
    .endif
    high_score_record
    jmp record_load

; clobbers: r1-r5, flags
high_score_save:
    high_score_record
    jmp record_save
