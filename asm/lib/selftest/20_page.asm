; The text screen, laid out in advance, so that naming a fault takes a single store.
; A zero shows as a blank, and also ends a text that the report copies.

; A whole row of the screen.
.macro st_row text = ""
    U8 text
    .fill ST_COLUMNS - len(text)
.endmacro

; A row of the checklist. Its first four cells take the mark. A hint that gives the numbers
; of stock ops or bits has another, for a player's own instruction set.
.macro st_checklist_row check, title, stock_hint, own_hint = ""
    const .hint = ST_STOCK || len(own_hint) == 0 ? stock_hint : own_hint
    .assert $ == ST_CHECKLIST + check * ST_COLUMNS, "check {check} is out of order"
    .fill ST_TITLE_COLUMN
    U8 check < 10 ? ' ' : '0' + check / 10, '0' + check % 10, ' ', title
    .fill ST_HINT_COLUMN - ST_TITLE_COLUMN - 3 - len(title) - 1
    U8 0, .hint
    .fill ST_COLUMNS - ST_HINT_COLUMN - len(.hint) - 1
    U8 0
.endmacro

; The page starts on a row, so it can be read even if the screen stays at address 0.
@480
selftest_spent:

; A CPU that cannot store cannot mark its row. It starts the screen here instead.
st_memory_banner:
    st_row "FAIL  3 Memory: loads and stores do not work. Look at the data ports, their widths and enables."

st_page:
    st_row
    st_row "     SYMPHONY SELF-TEST"
    st_row
    st_row "     If this page stays, the CPU has a fault. It is on the line marked FAIL,"
    st_row "     or, if there is none, on the first line that is not marked ok."
    st_row "     If no line is marked, look at the program counter, the fetch and the decoder."
    .fill (ST_REPORT_ROWS - 6) * ST_COLUMNS
    st_checklist_row SELFTEST_CHECK_IMMEDIATE_BITS, "Immediate: its bits", "Bits 15-0 must reach operand B in order, with zeros above.", "All 16 bits must reach operand B in order, with zeros above."
    st_checklist_row SELFTEST_CHECK_JUMP_FIRST, "Jump: jmp, je, jne", "The program counter's width and load pin; bit 0 of flags."
    st_checklist_row SELFTEST_CHECK_MEMORY_FIRST, "Memory: load and store", "The data ports: 32 bits, big-endian, every address line."
    st_checklist_row SELFTEST_CHECK_REGISTERS_FIRST, "Registers: r1-r3, buses", "The write bus; outputs A and B, and their way to the ALU."
    st_checklist_row SELFTEST_CHECK_COMPARE_EQUAL, "Compare: equality", "cmp must set bit 0 of flags exactly when A equals B."
    st_checklist_row SELFTEST_CHECK_ALU_FIRST, "ALU: add, and its buses", "The ALU's inputs and output; op 4 and its carry chain.", "The ALU's inputs and output; add and its carry chain."
    st_checklist_row SELFTEST_CHECK_JUMP_REGISTER, "Jump: to a register", "Without the immediate bit, the target is register B.", "In this form of jmp, the target is register B."
    st_checklist_row SELFTEST_CHECK_MEMORY_FETCH, "Memory: the fetch port", "Fetch from the one memory, with all its address lines."
    st_checklist_row SELFTEST_CHECK_REGISTERS_ALL, "Registers: all sixteen", "That register's wires; the D, A and B decoders; zr stays 0."
    st_checklist_row SELFTEST_CHECK_JUMP_CONDITIONS, "Jump: conditions", "Op bits 0-2 pick bits of flags; op bit 3 inverts the result.", "Which bits of flags that jump tests, and whether it inverts."
    st_checklist_row SELFTEST_CHECK_ALU_ADD, "ALU: add and sub", "The carry into the lowest wrong bit; the ALU's width; A - B."
    st_checklist_row SELFTEST_CHECK_ALU_LOGIC, "ALU: logic", "The gate and its switch: ops 0-3 nand or and nor, 6 xor.", "That op's gate, and the switch that picks its result."
    st_checklist_row SELFTEST_CHECK_COMPARE_ALL, "Compare: all results", "Bit 0 is equal, 1 unsigned less, 2 signed less, the rest 0."
    st_checklist_row SELFTEST_CHECK_ALU_SHIFT, "ALU: shifts", "Ops 7-9 are lsl, lsr, asr: A by five bits of B; asr's sign.", "lsl, lsr and asr shift A by five bits of B; asr's sign."
    st_checklist_row SELFTEST_CHECK_MEMORY_WIDTHS, "Memory: widths", "That port's width and byte order, at any alignment."
    st_checklist_row SELFTEST_CHECK_IMMEDIATE_FORMS, "Immediate: in each op", "Bit 28 must put the immediate on B for this op as well.", "The immediate must be put on B for this op as well."
    st_checklist_row SELFTEST_CHECK_MEMORY_SIZE, "Memory: size", "Make the RAM larger, or wire the address line that is lost."
    st_checklist_row SELFTEST_CHECK_MEMORY_LINES, "Memory: address lines", "Address bits 0-23 must each reach the RAM, and no others."
    st_checklist_row SELFTEST_CHECK_JUMP_COUNTER, "Jump: counter", "counter gives its own address, not the next one."
    st_checklist_row SELFTEST_CHECK_JUMP_FAR, "Jump: far and unaligned", "The width of the program counter, its adder and its input."
    st_checklist_row SELFTEST_CHECK_PERSISTENT_APART, "Persistent: kept apart", "Only memory ops 3 and 7 may reach it, and they nothing else.", "Only pload and pstore may reach it, and they nothing else."
    st_checklist_row SELFTEST_CHECK_PERSISTENT_DATA, "Persistent: data", "Both its ports: 32 bits, big-endian, addressed by the byte."
    st_checklist_row SELFTEST_CHECK_PERSISTENT_LINES, "Persistent: addresses", "Its size, and the address bit in which the two differ."
    st_checklist_row SELFTEST_CHECK_REGISTERS_EFFECTS, "Registers: side effects", "The write enable: only register D, and only for a result."
    st_checklist_row SELFTEST_CHECK_MEMORY_EFFECTS, "Memory: side effects", "The store enables: only a store may write, to one memory."
    st_checklist_row SELFTEST_CHECK_KEYBOARD, "Keyboard", "Device op 3 must write D: a code and a press bit, 9 bits.", "keyboard must write D: a code and a press bit, 9 bits."
    st_checklist_row SELFTEST_CHECK_CLOCK, "Clock", "time_0 reads the low half, and latches the high for time_1."
    st_checklist_row SELFTEST_CHECK_IO, "Input and output", "Device op 1 may write only D, and op 2 no register at all.", "in may write only D, and out no register at all."

; ---- Variables ----
; They are part of the program, not `.ram`, so that they lie in the lowest few kilobytes.

st_case:                            ; a SelftestCase, ready for the first check that uses it
    U32 (ST_LOAD_32 + ST_IMMEDIATE) * ST_OP + ST_D + st_fives
    U32 0, st_fives, 0x55555555, 0x55555555, 0
const st_word = st_case + SelftestCase.word
const st_a = st_case + SelftestCase.a
const st_b = st_case + SelftestCase.b
const st_expected = st_case + SelftestCase.expected
const st_actual = st_case + SelftestCase.actual
const st_place = st_case + SelftestCase.place

st_current:                         ; the check in progress, or 0 before st_fail can work
    U32 0
st_current_row:
    U32 ST_CHECKLIST + ST_COLUMNS
st_first_clock:                     ; time_1 before any time_0, then the first whole reading
    U32 0, 0, 0
st_loop:                            ; for the loops that can keep nothing in a register
    U32 0, 0, 0, 0, 0, 0
st_buffer:
    .fill 2 * SelftestCase.size

; ---- Constants ----

st_fives:
    U32 0x55555555
st_tens:
    U32 0xAAAAAAAA
st_four_bytes:
    U32 0x12345678
st_small_word:
    U32 0x00001234
st_mark_ok:
    "  ok"
st_counting:
    U8 0, 1, 2, 3, 4, 5, 6, 7
