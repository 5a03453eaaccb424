; The words of the failure screen.

; Spells out nibbles of a field of st_case, counted from its left.
.macro st_spell field, spelling, first = 0, count = 8
    U8 ST_SPELL, 2 * field + first, 2 * field + first + count, spelling
.endmacro

.macro st_insert text
    U8 ST_INSERT, text - st_texts
.endmacro

.macro st_go_to text
    U8 ST_GO_TO, text - st_texts
.endmacro

; Starts a row with a label, and moves on to where its value goes.
.macro st_label text
    U8 ST_NEW_LINE, ST_TAB, ST_LABEL_COLUMN, text, ST_TAB, ST_VALUE_COLUMN
.endmacro

; A field of st_case in hexadecimal and in binary.
.macro st_value field
    st_spell field, SelftestSpellings.hex
    U8 "  "
    st_spell field, SelftestSpellings.bits
.endmacro

; The texts that others can insert or go to. The writer sets most of them.
st_texts:
st_text_title:      U16 0
st_text_hint:       U16 0
st_text_mnemonic:   U16 0
st_text_format:     U16 0
st_text_evidence:   U16 st_say_no_evidence
st_text_note:       U16 st_say_nothing
st_text_d:          U16 st_say_d
st_text_a:          U16 st_say_a
st_text_b:          U16 st_say_b
st_text_operands:   U16 st_say_operands
st_text_only_b:     U16 st_say_only_b
st_text_results:    U16 st_say_results

st_say_failure:
    U8 ST_NEW_LINE, ST_TAB, ST_LABEL_COLUMN, "SELF-TEST FAILED at check "
    st_insert st_text_title
    U8 ST_TAB, ST_COLUMNS - 31, "Press a key to carry on anyway"
    st_label "Look at"
    st_insert st_text_hint
    U8 ST_NEW_LINE
    st_go_to st_text_evidence
st_say_no_evidence:                 ; as far down as the page's own words reach
    U8 ST_NEW_LINE, ST_NEW_LINE, ST_NEW_LINE, ST_DONE

st_say_evidence:
    st_label "Instruction"
    st_insert st_text_mnemonic
    U8 ' '
    st_go_to st_text_format

; How each kind of instruction writes its operands.
st_formats:
    U8 0                            ; so that no format's offset ends a mnemonic's entry
st_format_alu:
    st_insert st_text_d
    U8 ", "
st_format_a_b:
    st_insert st_text_a
    U8 ", "
st_format_jump:
    st_insert st_text_b
    st_go_to st_text_operands
st_format_store:
    U8 '['
    st_insert st_text_b
    U8 "], "
    st_insert st_text_a
    st_go_to st_text_operands
st_format_load:
    st_insert st_text_d
    U8 ", ["
    st_insert st_text_b
    U8 ']', ST_NEW_LINE
    st_go_to st_text_only_b
st_format_b:
    st_insert st_text_b
    U8 ST_NEW_LINE
    st_go_to st_text_only_b
st_format_d:
    st_insert st_text_d
st_format_none:
    U8 ST_NEW_LINE, ST_NEW_LINE
    st_go_to st_text_results

st_say_operands:
    U8 ST_NEW_LINE, ST_TAB, ST_LABEL_COLUMN, "A: "
    st_insert st_text_a
    U8 ST_TAB, ST_VALUE_COLUMN
    st_value SelftestCase.a
st_say_only_b:
    U8 ST_NEW_LINE, ST_TAB, ST_LABEL_COLUMN, "B: "
    st_insert st_text_b
    U8 ST_TAB, ST_VALUE_COLUMN
    st_value SelftestCase.b
st_say_results:
    st_label "Expected"
    st_value SelftestCase.expected
    U8 ' '
    st_insert st_text_note
    st_label "Actual"
    st_value SelftestCase.actual
    st_label "Wrong bits"
    U8 ST_NEW_LINE, ST_TAB, ST_BITS_COLUMN, "31     24 23     16 15      8 7       0", ST_DONE

st_say_d:
    st_spell SelftestCase.word, SelftestSpellings.register, 2, 1
st_say_nothing:
    U8 0
st_say_a:
    st_spell SelftestCase.word, SelftestSpellings.register, 3, 1
    U8 0
st_say_b:
    st_spell SelftestCase.word, SelftestSpellings.register, 5, 1
    U8 0
st_say_immediate:
    U8 "0x"
    st_spell SelftestCase.word, SelftestSpellings.hex, 4, 4
    U8 0

; Notes on the result, of up to 26 characters.
st_say_register:
    U8 "in "
    st_spell SelftestCase.place, SelftestSpellings.register, 6, 1
    U8 0
st_say_persistent:
    U8 "persistent, "
st_say_address:
    U8 "at 0x"
    st_spell SelftestCase.place, SelftestSpellings.hex, 2, 6
    U8 0
st_say_taken:       U8 "1 if it jumps", 0
st_say_size:        U8 "bytes of memory", 0
st_say_landing:     U8 "from counter at B + 4", 0
st_say_unlatched:   U8 "before any time_0", 0
st_say_unsteady:    U8 "as a moment ago", 0
st_say_too_early:   U8 "or more: a real date", 0
st_say_stopped:     U8 "or so: time must pass", 0

.macro st_mnemonic opcode, name, format
    U8 opcode, format - st_formats, name, 0
.endmacro

st_mnemonics:
    st_mnemonic ST_NOP, "nop", st_format_none
    st_mnemonic ST_IN, "in", st_format_d
    st_mnemonic ST_OUT, "out", st_format_b
    st_mnemonic ST_KEYBOARD, "keyboard", st_format_d
    st_mnemonic ST_SCREEN, "screen", st_format_a_b
    st_mnemonic ST_TIME_0, "time_0", st_format_d
    st_mnemonic ST_TIME_1, "time_1", st_format_d
    st_mnemonic ST_COUNTER, "counter", st_format_d
    st_mnemonic ST_NAND, "nand", st_format_alu
    st_mnemonic ST_OR, "or", st_format_alu
    st_mnemonic ST_AND, "and", st_format_alu
    st_mnemonic ST_NOR, "nor", st_format_alu
    st_mnemonic ST_ADD, "add", st_format_alu
    st_mnemonic ST_SUB, "sub", st_format_alu
    st_mnemonic ST_XOR, "xor", st_format_alu
    st_mnemonic ST_LSL, "lsl", st_format_alu
    st_mnemonic ST_LSR, "lsr", st_format_alu
    st_mnemonic ST_ASR, "asr", st_format_alu
    st_mnemonic ST_CMP, "cmp", st_format_a_b
    st_mnemonic ST_JUMP + 1, "je", st_format_jump
    st_mnemonic ST_JUMP + 2, "jb", st_format_jump
    st_mnemonic ST_JUMP + 3, "jbe", st_format_jump
    st_mnemonic ST_JUMP + 4, "jl", st_format_jump
    st_mnemonic ST_JUMP + 5, "jle", st_format_jump
    st_mnemonic ST_JMP, "jmp", st_format_jump
    st_mnemonic ST_JMP + 1, "jne", st_format_jump
    st_mnemonic ST_JMP + 2, "jae", st_format_jump
    st_mnemonic ST_JMP + 3, "ja", st_format_jump
    st_mnemonic ST_JMP + 4, "jge", st_format_jump
    st_mnemonic ST_JMP + 5, "jg", st_format_jump
    st_mnemonic ST_LOAD_8, "load_8", st_format_load
    st_mnemonic ST_LOAD_16, "load_16", st_format_load
    st_mnemonic ST_LOAD_32, "load_32", st_format_load
    st_mnemonic ST_PLOAD, "pload", st_format_load
    st_mnemonic ST_STORE_8, "store_8", st_format_store
    st_mnemonic ST_STORE_16, "store_16", st_format_store
    st_mnemonic ST_STORE_32, "store_32", st_format_store
    st_mnemonic ST_PSTORE, "pstore", st_format_store
st_mnemonics_end:

.macro st_spelling hex, bits, register
    U8 hex, 0, bits, ' ', 0, register
    .fill 6 - len(register)
.endmacro

st_spellings:
    st_spelling "0", "0000", "zr"
    st_spelling "1", "0001", "r1"
    st_spelling "2", "0010", "r2"
    st_spelling "3", "0011", "r3"
    st_spelling "4", "0100", "r4"
    st_spelling "5", "0101", "r5"
    st_spelling "6", "0110", "r6"
    st_spelling "7", "0111", "r7"
    st_spelling "8", "1000", "r8"
    st_spelling "9", "1001", "r9"
    st_spelling "A", "1010", "r10"
    st_spelling "B", "1011", "r11"
    st_spelling "C", "1100", "r12"
    st_spelling "D", "1101", "r13"
    st_spelling "E", "1110", "sp"
    st_spelling "F", "1111", "flags"
    .align 4
