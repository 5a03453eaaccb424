; Checks 24 and 25: an instruction must do nothing but its job, in whichever registers.
;
; Each op runs once for each of st_field_choices, under st_watch. It must give the same
; result every time, and leave a guard word in each memory alone.

const ST_GUARD = SELFTEST_PERSISTENT

.record SelftestOps
    word: U32                       ; the first op, and any field that is fixed
    fields: U32                     ; the bits that come from st_field_choices
    a: U16
    b: U16
    count: U16                      ; of ops, one after another
    kind: U16
.endrecord

const ST_HAS_RESULT = 1
const ST_RESULT_VARIES = 2
const ST_WRITES_MAIN = 4
const ST_WRITES_PERSISTENT = 8

st_check_effects:
    const .row = st_loop
    const .op = st_loop + 4         ; counted from 0, times ST_OP
    const .choice = st_loop + 8
    const .first_result = st_loop + 12
    const .main = st_loop + 16      ; what was in the guards' places
    const .kept = st_loop + 20
    load_32 r1, [ST_GUARD]
    store_32 [.main], r1
    .if ST_HAS_PERSISTENT
        pload r1, [ST_GUARD]
        store_32 [.kept], r1
    .endif
    mov r12, st_ops
.next_row:
    store_32 [.row], r12
    mov r11, 0
.next_op:
    store_32 [.op], r11
    mov r10, st_field_choices
.next_choice:
    store_32 [.choice], r10
    st_call st_compose
    load_32 r1, [st_odd_a]
    store_32 [ST_GUARD], r1
    .if ST_HAS_PERSISTENT
        load_32 r1, [st_odd_b]
        pstore [ST_GUARD], r1
        load_32 r1, [st_b]
        pload r1, [r1]
        store_32 [st_buffer], r1
    .endif
    st_call st_watch, r1
    load_32 r12, [.row]
    load_32 r10, [.choice]
    add r9, r12, SelftestOps.kind
    load_16 r9, [r9]

    ; What the guards replaced goes back before they are judged.
    load_32 r7, [ST_GUARD]
    load_32 r6, [st_b]
    .if ST_HAS_PERSISTENT
        pload r8, [r6]
    .endif
    load_32 r1, [.main]
    store_32 [ST_GUARD], r1
    .if ST_HAS_PERSISTENT
        load_32 r1, [.kept]
        pstore [ST_GUARD], r1
    .endif
    load_32 r11, [st_watch_result]  ; 0 if there is no result to compare
    load_32 r3, [st_odd_a]
    mov r4, r7
    st_judge_guard 2, .main_written
    .if ST_HAS_PERSISTENT
        load_32 r3, [st_buffer]
        mov r4, r8
        st_judge_guard 3, .persistent_written
    .endif
    cmp r10, st_field_choices
    jne .later_choice
    store_32 [.first_result], r2
.later_choice:
    load_32 r3, [.first_result]
    cmp r11, 0
    je .judged
    lsr flags, r9, 1                ; ST_RESULT_VARIES
    je .judged
    mov r4, r2
    st_expect r4, r3, .wrong
.judged:
    load_32 r11, [.op]
    add r10, r10, 4
    st_until r10, st_field_choices_end, .next_choice
    lsr r2, r11, 24
    add r2, r2, 1
    lsl r11, r2, 24
    add r1, r12, SelftestOps.count
    load_16 r1, [r1]
    st_until r2, r1, .next_op
    add r12, r12, SelftestOps.size
    st_until r12, st_ops_end, .next_row
    st_next
    load_32 r1, [selftest_verdict]  ; where a shift that also stores would have written,
    load_32 r2, [st_page]           ; and where `screen` would
    or r1, r1, r2
    st_expect r1, 0, st_fail
    st_next
    jmp st_check_keyboard
.persistent_written:
    st_note st_say_persistent
    mov r1, SELFTEST_CHECK_PERSISTENT_APART
    jmp .memory_written
.main_written:
    st_note st_say_address
    mov r1, SELFTEST_CHECK_MEMORY_EFFECTS
.memory_written:
    store_32 [st_current], r1
    store_32 [st_place], r6
.wrong:
    load_32 r1, [st_a]
    mov r2, r6
    jmp st_wrong

; Jumps to `wrong` unless a guard, r4, is still r3. For the store that may write it, the guard
; is its result instead.
; in:       r9 = the op's kind, in which `bit` says that it may
.macro st_judge_guard bit, wrong
    lsr flags, r9, bit
    je .written
    st_expect r4, r3, wrong
    jmp .judged
.written:
    mov r2, r4
    mov r11, 1
.judged:
.endmacro

; Gets an instruction and its operands ready for st_watch.
; in:       r12 = a SelftestOps, r11 = the op within it, r10 = an entry of st_field_choices
; clobbers: r1-r7, flags; returns to r13
st_compose:
    const .fields = r6
    const .word = r5
    mov r1, st_patterns             ; no register keeps an operand from the last time
    .repeat 4, index
        const .number = index == 0 ? 3 : index == 1 ? 5 : index == 2 ? 10 : 12
        add r1, r1, 0x1357
        store_32 [st_pairs + .number * SelftestPair.size], r1
    .endrepeat
    load_32 .fields, [r10]
    add r1, r12, SelftestOps.fields
    load_32 r1, [r1]
    and r1, r1, .fields
    load_32 .word, [r12]
    add .word, .word, r11
    or .word, .word, r1
    store_32 [st_word], .word
    add r1, r12, SelftestOps.a
    load_16 r1, [r1]
    st_give_operand r1, st_a, 16
    add r2, r12, SelftestOps.b
    load_16 r2, [r2]
    st_give_operand r2, st_b, 8
    lsr flags, .word, 28
    jne .composed
    store_16 [st_word + 2], r2
.composed:
    add r1, r12, SelftestOps.kind
    load_16 flags, [r1]             ; ST_HAS_RESULT
    mov r1, 0
    jne .no_result
    lsr r1, .word, 20 - 3
    and r1, r1, 15 * SelftestPair.size
.no_result:
    store_32 [st_watch_result], r1
    jmp r13

; Puts a value where st_watch will take it for the register named at `position` in r6.
.macro st_give_operand value, shown, position
    store_32 [shown], value
    lsr r3, r6, position - 3
    and r3, r3, 15 * SelftestPair.size
    add r3, r3, st_pairs
    store_32 [r3], value
.endmacro

; Each bit of each field is 0 in one choice and 1 in another, in either form.
st_field_choices:
    U32 5 * ST_D + 10 * ST_A + 12 * ST_B
    U32 10 * ST_D + 5 * ST_A + 3 * ST_B + ST_IMMEDIATE * ST_OP
    U32 10 * ST_D + 5 * ST_A + 3 * ST_B
    U32 5 * ST_D + 10 * ST_A + 12 * ST_B + ST_IMMEDIATE * ST_OP
    U32 0 * ST_D + 10 * ST_A + 12 * ST_B                    ; zr must stay 0
st_field_choices_end:

const ST_WITH_D = 15 * ST_D
const ST_WITH_A = 15 * ST_A
const ST_WITH_B = 15 * ST_B + ST_IMMEDIATE * ST_OP
const ST_WITH_A_AND_B = ST_WITH_A + ST_WITH_B
const ST_WITH_ALL = ST_WITH_D + ST_WITH_A_AND_B
const ST_BRANCH = (ST_JUMP + ST_IMMEDIATE) * ST_OP + ST_ON_FLAGS

.macro st_ops_row word, count, fields, kind, b = ST_GUARD, a = 0xC3A5
    U32 word, fields
    U16 a, b, count, kind
.endmacro

st_ops:
    st_ops_row ST_NOP * ST_OP, 1, 0, 0
    st_ops_row ST_SCREEN * ST_OP, 1, ST_WITH_A_AND_B, 0, st_page, ST_SCREEN_START
    st_ops_row ST_TIME_0 * ST_OP, 2, ST_WITH_D, ST_HAS_RESULT + ST_RESULT_VARIES
    st_ops_row ST_COUNTER * ST_OP, 1, ST_WITH_D, ST_HAS_RESULT
    st_ops_row ST_NAND * ST_OP, 7, ST_WITH_ALL, ST_HAS_RESULT
    st_ops_row ST_LSL * ST_OP, 3, ST_WITH_ALL, ST_HAS_RESULT, 1
    st_ops_row ST_CMP * ST_OP + ST_TO_FLAGS, 1, ST_WITH_A_AND_B, ST_HAS_RESULT
    st_ops_row ST_JMP * ST_OP + ST_ON_FLAGS, 1, ST_WITH_B, 0, st_watch.after_slot
    st_ops_row ST_BRANCH + ST_OP, 5, 0, 0, st_watch.after_slot
    st_ops_row ST_BRANCH + (ST_INVERTED + 1) * ST_OP, 5, 0, 0, st_watch.after_slot
    st_ops_row ST_LOAD_8 * ST_OP, 3 + ST_HAS_PERSISTENT, ST_WITH_D + ST_WITH_B, ST_HAS_RESULT
    st_ops_row ST_STORE_8 * ST_OP, 3, ST_WITH_A_AND_B, ST_WRITES_MAIN
    .if ST_HAS_PERSISTENT
        st_ops_row ST_PSTORE * ST_OP, 1, ST_WITH_A_AND_B, ST_WRITES_PERSISTENT
    .endif
st_ops_end:
