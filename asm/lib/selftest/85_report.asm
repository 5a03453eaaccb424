; The top of the failure screen: the instruction, its operands, and the wrong bits.
;
; The CPU that writes this is known to be faulty, so the writer asks very little of it:
; `add`, `cmp` for equality, and loads and stores of bytes and halves, in six registers.
; It tries all that first, and leaves the checklist as it is if any of it fails.

; Codes in a text, beside its characters. A 0 ends an inserted text.
.enum 1
    ST_DONE
    ST_NEW_LINE
    ST_TAB                          ; then a column
    ST_INSERT                       ; then an offset in st_texts; one level only
    ST_GO_TO                        ; likewise
    ST_SPELL                        ; then the first nibble, the one after the last, a spelling
.endenum

const ST_LABEL_COLUMN = ST_TITLE_COLUMN + 1
const ST_VALUE_COLUMN = 19
const ST_BITS_COLUMN = ST_VALUE_COLUMN + 10
const ST_BITS_WIDTH = 8 * 5
const ST_EXPECTED_ROW = 7           ; the actual value is on the next row, then the marks

; Three ways to write a nibble, each ended by a 0.
.record SelftestSpellings
    hex: U8[2]
    bits: U8[6]
    register: U8[6]
.endrecord

st_report:
    st_write_report r9, r10, r11, r12, r13, sp

; The writer is unfit. If that is a fault in one of its registers, it can use r1-r6 instead.
    load_8 r1, [st_current + 3]
    st_expect r1, SELFTEST_CHECK_REGISTERS_ALL, st_wait_for_key
    .if ST_STOCK
        load_32 r1, [st_writer_moved]
        st_expect r1, 0, st_wait_for_key
        jmp st_move_writer
    .else
        st_write_report r1, r2, r3, r4, r5, r6
    .endif

; Waits for a key press. It takes one jump that is not taken and one that is to leave, so
; that a faulty comparison is more likely to keep the report on the screen than to lose it.
st_wait_for_key:
    keyboard r13
    store_32 [st_buffer], r13
.wait:
    time_0 r13
    keyboard r13
    load_32 flags, [st_buffer]
    cmp r13, flags
    je .wait
    cmp r13, 0x100
    jae st_leave
    jmp .wait
st_writer_end:

.if ST_STOCK
st_writer_moved:
    U32 0
st_top_bits:                        ; of the register fields, in the two forms
    U32 8 * ST_D + 8 * ST_A + 8 * ST_B, 8 * ST_D + 8 * ST_A

; Rewrites the code above from r9-r14 to r1-r6, by clearing the top bit of each register's
; number unless it is 15, and runs it again.
st_move_writer:
    const .word = r2
    const .cleared = r3
    mov r1, st_report
    store_32 [st_writer_moved], r1
.next:
    load_32 .word, [r1]
    lsl flags, .word, 1
    and .cleared, .word, flags
    lsl flags, .cleared, 2
    nand .cleared, .cleared, flags  ; a nibble's top bit is now set unless all four were
    and .cleared, .cleared, .word
    lsr flags, .word, 28 - 2
    and flags, flags, 4
    add flags, flags, st_top_bits
    load_32 flags, [flags]
    and .cleared, .cleared, flags
    xor .word, .word, .cleared
    store_32 [r1], .word
    add r1, r1, 4
    st_until r1, st_writer_end, .next
    jmp st_report
.endif

; Writes the report and goes to st_wait_for_key, or falls through if the CPU is not up to it.
; Each step names the six registers for itself.
.macro st_write_report t, u, v, w, x, y
    st_try_writer t, u, v, w, x, y, .unfit
    st_split_case t, u, v, w, x, y
    st_choose_texts t, u, v, w, x, y
    st_print t, u, v, w, x, y
    st_mark_wrong_bits t, u, v, w
    st_set t, ST_SCREEN_START
    screen t, st_page
    jmp st_wait_for_key
.unfit:
.endmacro

; Jumps to `unfit` unless everything that the writer uses works on 15 bits.
.macro st_try_writer t, u, v, w, x, y, unfit
    .repeat 2, index
        st_set t, 0x5555 >> index
        add u, t, 0
        add v, zr, u
        add w, v, 0
        add x, zr, w
        add y, x, 0
        st_expect y, 0x5555 >> index, unfit
    .endrepeat
    st_set t, 1
    add u, t, t
    add v, u, t
    add w, v, u
    add x, w, v
    add y, x, w
    add y, y, t
    add y, y, u
    add y, y, v
    add y, y, 0x3FFF - 19
    cmp y, 0x3FFE
    je unfit
    add y, y, 1
    st_expect y, 0x4000, unfit
    st_set t, 0x2A55
    store_16 [st_buffer], t
    load_16 t, [st_buffer]
    st_expect t, 0x2A55, unfit
    st_set u, st_buffer
    load_8 t, [st_tens]
    store_8 [u], t
    load_8 t, [st_buffer]
    st_expect t, 0xAA, unfit
    load_8 t, [st_buffer + 1]
    st_expect t, 0x55, unfit
    load_16 t, [ST_HIGH_MARK + 2]
    st_expect t, ST_LAST_VALUE, unfit
.endmacro

; Fills st_buffer with the nibbles of st_case, each as its offset in st_spellings.
; It finds them by counting up to each byte, as shifts may be what is broken.
.macro st_split_case from, to, byte, count, high, low
    st_set from, st_case
    st_set to, st_buffer
.next_byte:
    load_8 byte, [from]
    st_set count, 0
    st_set high, 0
.next_high:
    st_set low, 0
.next_low:
    cmp count, byte
    je .found
    add count, count, 1
    add low, low, SelftestSpellings.size
    st_until low, 16 * SelftestSpellings.size, .next_low
    add high, high, SelftestSpellings.size
    jmp .next_high
.found:
    store_8 [to], high
    add to, to, 1
    store_8 [to], low
    add to, to, 1
    add from, from, 1
    st_until from, st_case + SelftestCase.size, .next_byte
.endmacro

; Points the entries of st_texts at this failure's words, and blanks the other checks' hints.
.macro st_choose_texts row, check, cell, end, x, y
    st_set row, ST_CHECKLIST
    st_set check, 0
.next_row:
    add row, row, ST_COLUMNS
    add check, check, 1
    add cell, row, ST_HINT_COLUMN
    load_8 x, [st_current + 3]
    st_expect check, x, .blank
    store_16 [st_text_hint], cell
    add cell, row, ST_TITLE_COLUMN
    store_16 [st_text_title], cell
    jmp .row_done
.blank:
    load_8 x, [cell]
    store_8 [cell], zr
    add cell, cell, 1
    st_until x, 0, .blank
.row_done:
    st_until check, ST_CHECKS, .next_row

    st_set cell, st_expected
.next_byte:
    load_8 x, [cell]
    add y, cell, SelftestCase.actual - SelftestCase.expected
    load_8 y, [y]
    st_expect x, y, .evidence
    add cell, cell, 1
    st_until cell, st_expected + 4, .next_byte
    jmp .chosen
.evidence:
    load_8 y, [st_word]
    st_set cell, st_mnemonics
.next_mnemonic:
    load_8 x, [cell]
    add cell, cell, 1
    cmp x, y
    je .found
    add x, x, ST_IMMEDIATE
    cmp x, y
    je .found_immediate
.skip:
    add cell, cell, 1
    load_8 x, [cell]
    st_until x, 0, .skip
    add cell, cell, 1
    st_until cell, st_mnemonics_end, .next_mnemonic
    jmp .chosen
.found_immediate:
    st_set x, st_say_immediate
    store_16 [st_text_b], x
.found:
    load_8 x, [cell]
    add x, x, st_formats
    store_16 [st_text_format], x
    add cell, cell, 1
    store_16 [st_text_mnemonic], cell
    st_set x, st_say_evidence
    store_16 [st_text_evidence], x
.chosen:
.endmacro

; Writes st_say_failure over the top rows of the page.
.macro st_print text, cell, x, y, nibble, last
    const .line = st_loop           ; the start of the row being written
    const .back = st_loop + 2       ; where an inserted text returns to
    st_set text, st_say_failure
    st_set cell, st_page
    store_16 [.line], cell
.next:
    load_8 x, [text]
    add text, text, 1
    load_8 y, [text]                ; the operand, if this is a code that has one
    cmp x, 0
    je .return
    cmp x, ST_NEW_LINE
    je .new_line
    cmp x, ST_TAB
    je .tab
    cmp x, ST_INSERT
    je .insert
    cmp x, ST_GO_TO
    je .go_to
    cmp x, ST_SPELL
    je .spell
    cmp x, ST_DONE
    je .done
    store_8 [cell], x
    add cell, cell, 1
    jmp .next
.return:
    load_16 text, [.back]
    jmp .next
.insert:
    add text, text, 1
    store_16 [.back], text
.go_to:
    add y, y, st_texts
    load_16 text, [y]
    jmp .next
.new_line:
    load_16 y, [.line]
    add y, y, ST_COLUMNS
    store_16 [.line], y
    jmp .pad
.tab:
    add text, text, 1
    load_16 x, [.line]
    add y, y, x
.pad:
    cmp cell, y
    je .next
    store_8 [cell], zr
    add cell, cell, 1
    jmp .pad
.spell:
    add nibble, y, st_buffer
    add text, text, 1
    load_8 last, [text]
    add last, last, st_buffer
    add text, text, 1
.next_nibble:
    load_8 x, [nibble]
    load_8 y, [text]
    add x, x, y
    add x, x, st_spellings
    load_8 y, [x]
.copy:
    store_8 [cell], y
    add cell, cell, 1
    add x, x, 1
    load_8 y, [x]
    st_until y, 0, .copy
    add nibble, nibble, 1
    st_until nibble, last, .next_nibble
    add text, text, 1
    jmp .next
.done:
.endmacro

; Puts a ^ under each bit in which the expected and the actual value differ.
.macro st_mark_wrong_bits cell, x, y, mark
    const .FIRST = st_page + ST_EXPECTED_ROW * ST_COLUMNS + ST_BITS_COLUMN
    st_set cell, .FIRST
    st_set mark, '^'
.next:
    load_8 x, [cell]
    add y, cell, ST_COLUMNS
    load_8 y, [y]
    cmp x, y
    je .same
    add y, cell, 2 * ST_COLUMNS
    store_8 [y], mark
.same:
    add cell, cell, 1
    st_until cell, .FIRST + ST_BITS_WIDTH, .next
.endmacro
