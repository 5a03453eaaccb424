; What the later checks share: ticking off, trying an instruction, and failing.
;
; Most checks are a table of instruction words. Each word is stored into a slot in the
; code and run there, so the failure screen can show the very instruction that went wrong.

; Shows the page in the colours of a failure. The registers are filled by loads.
.macro st_paint_failure setting, value
    screen zr, ST_ASCII_8
    load_8 setting, [st_counting + ST_SCREEN_START]
    screen setting, st_page
    load_8 setting, [st_counting + ST_SCREEN_BACKGROUND]
    screen setting, ST_DARK_BLUE
    load_8 setting, [st_counting + ST_SCREEN_COLOUR]
    load_32 value, [st_white]
    screen setting, value
.endmacro

; Marks the check in progress "ok", and moves on to the next.
; out:      r2 = the next check
; clobbers: r3, flags; returns to r1
st_tick:
    st_note st_say_nothing, r3
    load_32 r2, [st_current_row]
    load_32 r3, [st_mark_ok]
    store_32 [r2], r3
    add r2, r2, ST_COLUMNS
    store_32 [st_current_row], r2
    load_32 r2, [st_current]
    add r2, r2, 1
    store_32 [st_current], r2
    jmp r1

; Runs one instruction, which may use r1 as A, r2 as B, and r4 as D.
; in:       r5 = its word, r1 = A and also `flags`, r2 = B and also its immediate, if any
; out:      r4, if it writes that
; clobbers: flags; returns to r13
st_run:
    store_32 [st_word], r5
    lsr flags, r5, 28
    jne st_run_word
st_run_immediate:                   ; in: st_word, instead of r5
    store_16 [st_word + 2], r2
st_run_word:
    st_install st_word, st_run_slot
    add flags, r1, 0
    st_refetch 1
st_run_slot:
    nop
    jmp r13

; The drafts of the two instructions in st_try.
const ST_BY_REGISTER = ST_STOCK ? st_try.by_register : st_draft_by_register
const ST_BY_IMMEDIATE = ST_STOCK ? st_try.by_immediate : st_draft_by_immediate

; Chooses the instruction that st_try runs, as `op flags, r1, r2` or `op flags, [r2]`.
; in:       r5 = the high half of its word, in the register form
; clobbers: r5, flags; returns to r13
st_aim:
    store_16 [ST_BY_REGISTER], r5
    st_reinstall ST_BY_REGISTER, st_try.by_register
    add r5, r5, ST_IMMEDIATE << 8
    store_16 [ST_BY_IMMEDIATE], r5
    jmp r13

; Runs that instruction, and then its immediate form too if B fits. Fails on a wrong result.
; in:       r1 = A, r2 = B, r3 = the right result
; clobbers: flags; returns to r13
st_try:
    load_32 flags, [st_four_bytes]  ; in case nothing is written
.by_register:
    add flags, r1, r2
    store_32 [st_actual], flags
    st_expect flags, r3, .register_wrong
    store_16 [ST_BY_IMMEDIATE + 2], r2
    load_16 flags, [ST_BY_IMMEDIATE + 2]
    st_expect flags, r2, .done
    st_reinstall ST_BY_IMMEDIATE, .by_immediate
    store_32 [st_b], r2             ; ask twice, as `cmp` may be blind to a bit
    load_16 flags, [st_b]
    st_expect flags, 0, .done
    st_refetch 4
.by_immediate:
    add flags, r1, 0
    store_32 [st_actual], flags
    st_expect flags, r3, .immediate_wrong
.done:
    store_32 [st_expected], r3      ; so that no later failure shows these as its values
    jmp r13
.immediate_wrong:
    st_set r4, SELFTEST_CHECK_IMMEDIATE_FORMS
    store_32 [st_current], r4
    load_32 r5, [ST_BY_IMMEDIATE]
    jmp .wrong
.register_wrong:
    load_32 r5, [ST_BY_REGISTER]
.wrong:
    store_32 [st_word], r5
    load_32 r4, [st_actual]
    jmp st_wrong

; Fails with a word of memory as the evidence.
; in:       r6 = its address; the rest as for st_wrong
st_wrong_at:
    store_32 [st_place], r6
    st_note st_say_address

; Fails the check in progress, with evidence.
; in:       st_word; r1 = A, r2 = B, r3 = the right result, r4 = the actual one
st_wrong:
    store_32 [st_a], r1
    store_32 [st_b], r2
    store_32 [st_expected], r3
    store_32 [st_actual], r4

; Fails the check in progress.
st_fail:
    load_32 r1, [st_current]

; Gives the verdict and marks the row. It uses only what the first checks have passed.
; in:       r1 = the check that failed
st_fail_as:
    store_32 [st_current], r1
    load_32 r2, [st_failed_word]
    add r2, r2, r1
    store_32 [selftest_verdict], r2
    st_out r2
    st_set r2, ST_CHECKLIST
    st_set r3, 0
.find_row:
    add r2, r2, ST_COLUMNS
    add r3, r3, 1
    st_until r3, r1, .find_row
    load_32 r3, [st_mark_failed]
    store_32 [r2], r3
    st_paint_failure r1, r2
    jmp st_report

; ---- Watching every register ----

; For each register, its value before an instruction and after it.
.record SelftestPair
    before: U32
    after: U32
.endrecord

.macro st_pair value
    U32 value, 0
.endmacro

; The values double as test patterns: any two bits differ in one of the first six, both
; ways round once their complements are counted. No two registers hold the same.
st_pairs:
    st_pair 0
st_patterns:
    st_pair 0x55555555
    st_pair 0x33333333
    st_pair 0x0F0F0F0F
    st_pair 0x00FF00FF
    st_pair 0x0000FFFF
    st_pair 0xAAAAAAAA
st_ones:
    st_pair 0xFFFFFFFF
st_few_patterns_end:
    st_pair 0xCCCCCCCC
    st_pair 0xF0F0F0F0
    st_pair 0xFF00FF00
    st_pair 0xFFFF0000
    st_pair 0x9E3779B9
    st_pair 0x61C88646
    st_pair 0x80000001
    st_pair 0x7FFFFFFD
st_pairs_end:
    st_pair 0xFFFFFFFF              ; its two values always differ, which ends st_watch's loop

.macro st_fill number, register
    load_32 register, [st_pairs + number * SelftestPair.size + SelftestPair.before]
.endmacro

.macro st_dump number, register
    store_32 [st_pairs + number * SelftestPair.size + SelftestPair.after], register
.endmacro

st_watch_link:
    U32 0
st_watch_result:                    ; the offset in st_pairs of register D, or 0 for no result
    U32 0

; Runs st_word with every register filled from st_pairs, and fails if any but D changes.
; in:       st_word, st_watch_result; st_a and st_b, for the failure screen
; out:      r2 = the result, or 0 if there is none
; clobbers: every register; returns to r1
st_watch:
    store_32 [st_watch_link], r1
    st_install st_word, .slot, r1
    st_fill 1, r1
    st_fill 2, r2
    st_fill 3, r3
    st_fill 4, r4
    st_fill 5, r5
    st_fill 6, r6
    st_fill 7, r7
    st_fill 8, r8
    st_fill 9, r9
    st_fill 10, r10
    st_fill 11, r11
    st_fill 12, r12
    st_fill 13, r13
    st_fill 14, sp
    st_fill 15, flags
    st_refetch 15
.slot:
    nop
.after_slot:
    st_dump 0, zr
    st_dump 1, r1
    st_dump 2, r2
    st_dump 3, r3
    st_dump 4, r4
    st_dump 5, r5
    st_dump 6, r6
    st_dump 7, r7
    st_dump 8, r8
    st_dump 9, r9
    st_dump 10, r10
    st_dump 11, r11
    st_dump 12, r12
    st_dump 13, r13
    st_dump 14, sp
    st_dump 15, flags
    load_32 zr, [st_pairs]          ; a writable zr would spoil the report
    st_set r1, st_pairs
.compare:
    load_32 r3, [r1]
    add r1, r1, SelftestPair.after
    load_32 r2, [r1]
    add r1, r1, SelftestPair.size - SelftestPair.after
    cmp r2, r3
    je .compare
    st_expect r1, st_pairs_end + SelftestPair.size, .changed
    load_32 r2, [st_watch_result]
    add r2, r2, st_pairs + SelftestPair.after
    load_32 r2, [r2]
    load_32 r1, [st_watch_link]
    jmp r1
.changed:
    cmp r1, st_patterns
    je .wrongly                     ; zr may never change
    load_32 flags, [st_watch_result]
    add flags, flags, st_patterns
    cmp flags, r1
    je .compare
.wrongly:
    add r1, r1, 256 - st_patterns % 256

; Fails with a register as the evidence.
; in:       r1 = its offset in st_pairs, modulo 256; r2 = its value, r3 = the right one
st_wrong_register:
    store_32 [st_actual], r2
    store_32 [st_expected], r3
    add r1, r1, r1
    store_32 [st_place], r1
    st_note st_say_register, r3
    jmp st_fail
