; Checks 21 to 23: persistent memory. Only the 128 bytes at SELFTEST_PERSISTENT are
; written, and each is put back before the result is judged.

.if !ST_HAS_PERSISTENT
st_check_persistent:
    .repeat 3
        st_skip
    .endrepeat
    jmp st_check_effects
.else
const ST_PSTORE_WORD = ST_PSTORE * ST_OP + ST_A + 2 * ST_B

; Neither memory may see the other's stores.
st_check_persistent:
    const .main = r7                ; what was in each
    const .kept = r8
    mov r2, SELFTEST_PERSISTENT
    mov r6, r2
    load_32 .main, [r2]
    pload .kept, [r2]
    not r1, .kept
    li r5, ST_STORE_32 * ST_OP + ST_A + 2 * ST_B
    st_call st_run
    pload r4, [r2]
    store_32 [r2], .main
    mov r3, .kept
    st_expect r4, r3, st_wrong_in_persistent
    not r1, .main
    li r5, ST_PSTORE_WORD
    st_call st_run
    load_32 r4, [r2]
    pstore [r2], .kept
    store_32 [r2], .main
    mov r3, .main
    st_expect r4, r3, st_wrong_at
    st_next

st_check_persistent_data:
    const .pattern = r12
    li r5, ST_PSTORE_WORD
    mov r7, 0
.next_form:
    mov .pattern, st_pairs
.next_pattern:
    st_call st_choose_store
    add r2, r2, SELFTEST_PERSISTENT + 4
    st_try_store 1
    add .pattern, .pattern, SelftestPair.size
    st_until .pattern, st_pairs_end, .next_pattern
    mov r2, r5
    li r5, (ST_PSTORE + ST_IMMEDIATE) * ST_OP + ST_A
    st_until r2, r5, .next_form
    st_next

; Other programs' data is only read: none of it may change when ours does.
st_check_persistent_lines:
    const .line = r11
    const .kept = r8
    mov r2, SELFTEST_PERSISTENT
    pload .kept, [r2]
    not r1, .kept
    li r5, ST_PSTORE_WORD
    li r12, SELFTEST_MEMORY
    mov .line, 4
.next_line:
    xor r6, r2, .line
    pload r3, [r6]
    st_call st_run
    pload r4, [r6]
    pstore [r2], .kept
    st_expect r4, r3, st_wrong_in_persistent
    add .line, .line, .line
    cmp .line, r12
    jb .next_line
    st_next
    jmp st_check_effects

; Like st_wrong_at, for a word of persistent memory.
st_wrong_in_persistent:
    store_32 [st_place], r6
    st_note st_say_persistent
    jmp st_wrong
.endif
