; Checks 9 and 10: every register, and every jump condition.
; Until the registers have passed, only r1-r3 and `flags` may be relied on.

st_later_checks:
    ; The clock and the keyboard are read now and judged at the end. So a coarse clock has
    ; time to tick, and the game's check of the IO level, which is over by then, sees both.
    time_1 r1
    store_32 [st_first_clock], r1
    time_0 r1
    store_32 [st_first_clock + 4], r1
    time_1 r1
    store_32 [st_first_clock + 8], r1
    st_set r1, 0
    keyboard r1
    store_32 [selftest_key_event], r1

; Each register must hold each pattern, and show it on both ports.
st_check_register_bits:
    const .offset = st_loop         ; the register's, in st_pairs
    const .pattern = st_loop + 4
    const .load_draft = ST_STOCK ? .load : st_draft_load
    const .store_draft = ST_STOCK ? .store : st_draft_store
    const .compare_draft = ST_STOCK ? .compare : st_draft_compare
    st_set r1, 0
.register:
    add r1, r1, SelftestPair.size
    store_32 [.offset], r1
    add r1, r1, r1
    store_8 [.load_draft + 1], r1
    load_8 r2, [.store_draft + 1]
    add r2, r2, 1
    store_8 [.store_draft + 1], r2
    store_8 [.compare_draft + 2], r2
    add r2, r2, ST_FLAGS << 4
    store_8 [.compare_draft + 1], r2
    st_reinstall .store_draft, .store
    st_reinstall .compare_draft, .compare
    st_set r1, st_patterns
.next_pattern:
    store_32 [.pattern], r1
    store_16 [.load_draft + 2], r1
    st_reinstall .load_draft, .load
    st_refetch
.load:
    load_32 zr, [0]
.store:
    store_32 [st_actual], zr
.compare:
    cmp zr, zr
    store_32 [st_buffer], flags
    load_32 r1, [.pattern]
    load_32 r3, [r1]
    load_32 r2, [st_actual]
    store_32 [st_expected], r3
    st_expect r2, r3, .not_held
    load_32 flags, [st_buffer]
    jne .ports_differ
    add r1, r1, SelftestPair.size
    st_until r1, st_few_patterns_end, .next_pattern
    load_32 r1, [.offset]
    st_until r1, ST_FLAGS * SelftestPair.size, .register
    jmp st_check_register_selection
.not_held:
    store_32 [st_b], r1
    load_32 r1, [.load_draft]
    store_32 [st_word], r1
    load_32 r1, [.offset]
    jmp st_wrong_register
.ports_differ:
    store_32 [st_a], r3
    store_32 [st_b], r3
    load_32 r1, [.compare_draft]
    store_32 [st_word], r1
    load_32 r2, [st_buffer]
    store_32 [st_actual], r2
    st_set r3, ST_EQUAL
    store_32 [st_expected], r3
    jmp st_fail

; Writing one register must change no other, writing zr must change none, and zr must read
; as 0 on both ports while every other register is full.
st_check_register_selection:
    const .pattern = st_loop
    st_set r1, st_fives
.next_pattern:
    store_32 [.pattern], r1
    store_32 [st_b], r1
    load_32 r2, [ST_STOCK ? .load : st_draft_load]
    store_32 [st_word], r2
    store_16 [st_word + 2], r1
    st_set r1, 0
.register:
    store_32 [st_watch_result], r1
    add r1, r1, r1
    store_8 [st_word + 1], r1
    st_call st_watch, r1
    load_32 r1, [st_watch_result]
    load_32 r3, [.pattern]
    load_32 r3, [r3]
    cmp r1, 0
    je .written
    st_expect r2, r3, st_wrong_register
.written:
    add r1, r1, SelftestPair.size
    st_until r1, st_pairs_end - st_pairs, .register
    load_32 r1, [.pattern]
    add r1, r1, 4
    st_until r1, st_tens + 4, .next_pattern
    load_32 r1, [ST_STOCK ? .add_zeros : st_draft_zeros]
    store_32 [st_word], r1
    store_32 [st_a], zr
    store_32 [st_b], zr
    st_call st_watch, r1
    st_set r3, 0
    load_32 r1, [st_watch_result]
    st_expect r2, r3, st_wrong_register
.add_zeros:                         ; in stock Symphony, these two are their own drafts
    add flags, zr, zr
.load:
    load_32 zr, [0]
    st_next

st_check_conditions:
    st_set r2, st_jump_taken
    st_call st_try_conditions, sp
    st_next
    jmp st_check_alu

; Where st_try_conditions jumps. It has no address in it, so it runs anywhere, and a copy
; has the instruction before it too.
    jmp r13
st_jump_taken:
    st_set r4, 1
    jmp r13

; Tries each jump on every value of the low three bits of `flags`, with the bits above
; them clear and then set.
; in:       r2 = the address of st_jump_taken or of a copy, below 65536
; clobbers: r1, r3-r6, r13, flags; returns to sp
st_try_conditions:
    const .table = r6
    const .end = r5
    st_note st_say_taken
    st_set r1, ST_FLAGS
    store_8 [st_word + 1], r1
    st_set r1, 0
.next_upper_bits:
    store_32 [st_loop], r1
    st_set .table, st_conditions
.next_jump:
    load_8 r1, [.table]
    store_8 [st_word], r1
    add .end, .table, 8
    load_32 r1, [st_loop]
.next_flags:
    add .table, .table, 1
    load_8 r3, [.table]
    st_set r4, 0
    st_call st_run_immediate
    st_expect r4, r3, st_wrong
    add r1, r1, 1
    st_until .table, .end, .next_flags
    add .table, .table, 1
    st_until .table, st_conditions_end, .next_jump
    cmp r1, 8
    load_32 r1, [st_upper_bits]
    je .next_upper_bits
    jmp sp

; A jump's opcode, then whether it is taken when `flags` is 0, 1, ... 7.
.macro st_condition tested, inverted
    U8 ST_JUMP + ST_IMMEDIATE + tested + inverted * ST_INVERTED
    .repeat 8, value
        U8 ((value & tested) != 0) != inverted
    .endrepeat
.endmacro

st_upper_bits:
    U32 0xFFFFFFF8
st_conditions:
    st_condition 0, 1                       ; jmp
    .repeat 5, index                        ; je jne, jb jae, jbe ja, jl jge, jle jg
        st_condition index + 1, 0
        st_condition index + 1, 1
    .endrepeat
st_conditions_end:
    .align 4
