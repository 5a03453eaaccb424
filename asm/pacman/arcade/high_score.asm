; The high score, in persistent memory.
;
; A contest is a variant with its settings and its maze, and each has a record of its own. That
; of a variant as it comes has a fixed address. The others are in a table, and are known by
; their tags.

const HIGH_SCORES = 0x5C00
const HIGH_SCORE_BYTES = 16
const HIGH_SCORE_VERSION = 1
const HIGH_SCORE_TABLE_RECORDS = 256
const HIGH_SCORE_TABLE_BYTES = HIGH_SCORE_TABLE_RECORDS * HIGH_SCORE_BYTES
const HIGH_SCORE_TABLE = HIGH_SCORES - HIGH_SCORE_TABLE_BYTES
; A contest whose record is here keeps it here, but no new one comes.
const HIGH_SCORE_EXTRA = HIGH_SCORES + HIGH_SCORE_BYTES * 4

const STOCK_SETTINGS = GHOSTS == GHOSTS_MAX && LIVES == 3 && SPEED == 100 && FIRST_LEVEL == 1
const STOCK_ADDRESS = HIGH_SCORES + HIGH_SCORE_BYTES * HIGH_SCORE_SLOT
const STOCK_TAG = 'P' << 24 | 'A' << 16 | 'C' << 8 | HIGH_SCORE_VERSION
const CONTEST = SPEED << 16 | FIRST_LEVEL << 11 | LIVES << 7 | GHOSTS << 4 | HIGH_SCORE_SLOT & 15
const CONTEST_TAG = CONTEST << 8 | HIGH_SCORE_VERSION

const HAS_RECORDS = has_instruction("pload") && has_instruction("pstore")

const MAZE_WORD_CYCLES = 11
const RECORD_CYCLES = 55

.ram
    high_score_address: U32
    high_score_tag: U32
    maze_checksum: U32              ; the manifest's STOCK_MAZE, if the maze is the variant's own
.endram

; Sums up the map: each word is added, and then mixed in by a round of xorshift.
; out:      r1 = maze_checksum, which is also stored
; clobbers: r2-r4, r13, flags
.macro maze_sum
    const .next = r2
    const .end = r3
    mov r1, map_width
    li .next, map
    li .end, map_end                ; zeros fill the last word
.word:
    spend MAZE_WORD_CYCLES
    load_32 r4, [.next]
    add r1, r1, r4
    lsl r4, r1, 13
    xor r1, r1, r4
    lsr r4, r1, 17
    xor r1, r1, r4
    lsl r4, r1, 5
    xor r1, r1, r4
    add .next, .next, 4
    jump_if_below .next, .end, .word
    store_32 [maze_checksum], r1
.endmacro

; Finds this contest's record or a place for one, and reads high_score from it.
; clobbers: r1-r13, flags
high_score_load:
    const .difference = r4          ; from the stock maze
    .if !SELFTEST && !IO_LEVEL      ; either of which takes long enough
        record_wait_out_level
    .endif
    .if STOCK_MAZE
        maze_sum
        li .difference, STOCK_MAZE
        xor .difference, .difference, r1
    .else
        mov .difference, 0
    .endif
    .if STOCK_SETTINGS
        mov r1, STOCK_ADDRESS
        li r2, STOCK_TAG
        jump_if_equal .difference, 0, high_score_read
    .endif
    mov r1, HIGH_SCORE_EXTRA
    li r2, CONTEST_TAG
    xor r2, r2, .difference
    .if HAS_RECORDS
        pload r3, [r1]
        jump_unless_equal r3, r2, high_score_search
    .endif
    ; falls through

; Chooses a record, and reads high_score if it is there.
; in:       r1 = its address, r2 = its tag
; clobbers: r1-r7, flags
high_score_read:
    store_32 [high_score_address], r1
    store_32 [high_score_tag], r2
    mov r4, r2
    mov r2, high_score
    mov r3, 1
    jmp record_load

; Looks in the table for the record with a tag, and reads it. If there is none, it chooses the
; place that has the lowest score; one with no record has 0.
; in:       r2 = the tag
; clobbers: r1-r13, flags
high_score_search:
    .if HAS_RECORDS
        const .tag = r8
        const .offset = r9
        const .left = r10
        const .lowest = r11
        const .found = r12
        ; Each contest starts at a place of its own, so two that run at once seldom choose the same.
        mov .tag, r2
        store_32 [high_score_tag], r2
        lsr r1, .tag, 16
        xor .offset, .tag, r1
        lsr r1, .offset, 8
        xor r1, r1, .offset
        multiply .offset, r1, HIGH_SCORE_BYTES
        mov .left, HIGH_SCORE_TABLE_RECORDS
        not .lowest, zr
    .next:
        spend RECORD_CYCLES
        and .offset, .offset, HIGH_SCORE_TABLE_BYTES - 1
        add r1, .offset, HIGH_SCORE_TABLE
        mov r2, high_score
        mov r3, 1
        pload .found, [r1]
        mov r4, .found
        call record_load
        add r2, .offset, HIGH_SCORE_TABLE
        jump_if_equal r1, 0, .weigh
        jump_unless_equal .found, .tag, .weigh
        store_32 [high_score_address], r2
        ret
    .weigh:
        load_32 r1, [high_score]
        clear high_score
        jump_if_at_least r1, .lowest, .passed
        mov .lowest, r1
        store_32 [high_score_address], r2
    .passed:
        add .offset, .offset, HIGH_SCORE_BYTES
        count_down .left, .next
    .endif
    ret

; Writes the record. With no score it does not, so as not to take another contest's place.
; clobbers: r1-r5, flags
high_score_save:
    load_32 r1, [high_score_address]
    mov r2, high_score
    mov r3, 1
    load_32 r4, [high_score_tag]
    load_32 r5, [high_score]
    jump_unless_equal r5, 0, record_save
    ret
