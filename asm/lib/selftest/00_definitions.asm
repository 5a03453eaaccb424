; The power-on self-test: it checks a hand-wired CPU, and names the part that is wrong.
;
; List this folder first in a manifest. It starts at address 0 and ends by jumping to
; `main`, with every register 0. The ROM supplies `selftest_scratch`, 9,600 bytes that
; the device page draws in. docs/selftest.md has the whole contract.
;
; The checks assume one fault, and each leans only on what has passed. That is why the
; early ones look odd: they do without `mov` (really an `or`), `call` and the stack.

.if !defined(SELFTEST_MEMORY)
    const SELFTEST_MEMORY = 1 << 24         ; the bytes of memory that the ROM needs
.endif
.if !defined(SELFTEST_READS_INPUT)
    const SELFTEST_READS_INPUT = 1          ; 0 leaves `in` alone, for a level that feeds it
.endif
.if !defined(SELFTEST_SPENT_SIZE)
    const SELFTEST_SPENT_SIZE = 0           ; the bytes at selftest_spent that the ROM reuses
.endif

const ST_MEMORY = SELFTEST_MEMORY           ; so that `simulator validate` finds it in the text
const SELFTEST_PASSED = 0xC0DE
const SELFTEST_FAILED = 0xE000              ; plus the number of the check
const SELFTEST_SCRATCH_SIZE = 9600
const SELFTEST_PERSISTENT = 0x5C80          ; 128 bytes there are borrowed, and put back

; The checks, in order. `simulator validate` reads each one's unit from its name.
.enum 1
    SELFTEST_CHECK_IMMEDIATE_BITS
    SELFTEST_CHECK_JUMP_FIRST
    SELFTEST_CHECK_MEMORY_FIRST
    SELFTEST_CHECK_REGISTERS_FIRST
    SELFTEST_CHECK_COMPARE_EQUAL
    SELFTEST_CHECK_ALU_FIRST
    SELFTEST_CHECK_JUMP_REGISTER
    SELFTEST_CHECK_MEMORY_FETCH
    SELFTEST_CHECK_REGISTERS_ALL
    SELFTEST_CHECK_JUMP_CONDITIONS
    SELFTEST_CHECK_ALU_ADD
    SELFTEST_CHECK_ALU_LOGIC
    SELFTEST_CHECK_COMPARE_ALL
    SELFTEST_CHECK_ALU_SHIFT
    SELFTEST_CHECK_MEMORY_WIDTHS
    SELFTEST_CHECK_IMMEDIATE_FORMS
    SELFTEST_CHECK_MEMORY_SIZE
    SELFTEST_CHECK_MEMORY_LINES
    SELFTEST_CHECK_JUMP_COUNTER
    SELFTEST_CHECK_JUMP_FAR
    SELFTEST_CHECK_PERSISTENT_APART
    SELFTEST_CHECK_PERSISTENT_DATA
    SELFTEST_CHECK_PERSISTENT_LINES
    SELFTEST_CHECK_REGISTERS_EFFECTS
    SELFTEST_CHECK_MEMORY_EFFECTS
    SELFTEST_CHECK_KEYBOARD
    SELFTEST_CHECK_CLOCK
    SELFTEST_CHECK_IO
.endenum
const ST_CHECKS = SELFTEST_CHECK_IO

; ---- The screen ----

.enum
    ST_SCREEN_MODE
    ST_SCREEN_START
    ST_SCREEN_COLOUR                        ; the resolution, in a pixel mode
    ST_SCREEN_BACKGROUND
    ST_SCREEN_FONT
.endenum
const ST_ASCII_8 = 0
const ST_PIXEL_8 = 2
const ST_COLUMNS = 96
const ST_ROWS = 40
const ST_CYAN = 0x00FFFF                    ; an immediate has no room for red
const ST_DARK_BLUE = 0x000090

; The checklist is the bottom of the page, a row for each check.
const ST_REPORT_ROWS = ST_ROWS - ST_CHECKS
const ST_CHECKLIST = st_page + (ST_REPORT_ROWS - 1) * ST_COLUMNS    ; "check 0"
const ST_TITLE_COLUMN = 5
const ST_HINT_COLUMN = 34

; ---- The instruction set ----

const ST_STOCK = changed_bits() == 0
const ST_SAME_FIELDS = changed_bits() % ST_OP == 0      ; at most the opcodes differ
const ST_SAME_IMMEDIATES = changed_bits() % 0x10000 == 0
const ST_HAS_IN = SELFTEST_READS_INPUT && has_instruction("in", "the self-test's check of `in`")
const ST_HAS_OUT = has_instruction("out", "the self-test's check of `out`; its verdict is at address 0")
const ST_UNTRIED = "the self-test's checks of persistent memory"
const ST_HAS_PERSISTENT = has_instruction("pload", ST_UNTRIED) & has_instruction("pstore", ST_UNTRIED)

; The most cycles that a right CPU takes. Translating its own code makes the test longer.
const ST_CYCLES = ST_SAME_FIELDS ? 200_000 : ST_CYCLES_TRANSLATED

; ---- Drafts, for the checks that write their own code ----

; A draft is an instruction's stock word: the sum of its fields, each times one of these.
const ST_OP = 1 << 24
const ST_D = stock_encoding("in", r1) - stock_encoding("in", zr)
const ST_A = stock_encoding("cmp", r1, zr) - stock_encoding("cmp", zr, zr)
const ST_B = stock_encoding("out", r1) - stock_encoding("out", zr)

const ST_NOP = stock_encoding("nop") / ST_OP
const ST_IN = stock_encoding("in", zr) / ST_OP
const ST_OUT = stock_encoding("out", zr) / ST_OP
const ST_KEYBOARD = stock_encoding("keyboard", zr) / ST_OP
const ST_SCREEN = stock_encoding("screen", zr, zr) / ST_OP
const ST_TIME_0 = stock_encoding("time_0", zr) / ST_OP
const ST_TIME_1 = stock_encoding("time_1", zr) / ST_OP
const ST_COUNTER = stock_encoding("counter", zr) / ST_OP
const ST_NAND = stock_encoding("nand", zr, zr, zr) / ST_OP
const ST_OR = stock_encoding("or", zr, zr, zr) / ST_OP
const ST_AND = stock_encoding("and", zr, zr, zr) / ST_OP
const ST_NOR = stock_encoding("nor", zr, zr, zr) / ST_OP
const ST_ADD = stock_encoding("add", zr, zr, zr) / ST_OP
const ST_SUB = stock_encoding("sub", zr, zr, zr) / ST_OP
const ST_XOR = stock_encoding("xor", zr, zr, zr) / ST_OP
const ST_LSL = stock_encoding("lsl", zr, zr, zr) / ST_OP
const ST_LSR = stock_encoding("lsr", zr, zr, zr) / ST_OP
const ST_ASR = stock_encoding("asr", zr, zr, zr) / ST_OP
const ST_CMP = stock_encoding("cmp", zr, zr) / ST_OP
const ST_JMP = stock_encoding("jmp", zr) / ST_OP
const ST_LOAD_8 = stock_encoding("load_8", zr, zr) / ST_OP
const ST_LOAD_16 = stock_encoding("load_16", zr, zr) / ST_OP
const ST_LOAD_32 = stock_encoding("load_32", zr, zr) / ST_OP
const ST_PLOAD = stock_encoding("pload", zr, zr) / ST_OP
const ST_STORE_8 = stock_encoding("store_8", zr, zr) / ST_OP
const ST_STORE_16 = stock_encoding("store_16", zr, zr) / ST_OP
const ST_STORE_32 = stock_encoding("store_32", zr, zr) / ST_OP
const ST_PSTORE = stock_encoding("pstore", zr, zr) / ST_OP
const ST_IMMEDIATE = stock_encoding("out", 0) / ST_OP - ST_OUT      ; added to an opcode
const ST_INVERTED = (stock_encoding("jne", 0) - stock_encoding("je", 0)) / ST_OP
const ST_JUMP = ST_JMP - ST_INVERTED        ; plus the bits of `flags` that it tests
const ST_FLAGS = 15                         ; the register's number
const ST_TO_FLAGS = ST_FLAGS * ST_D         ; what `cmp` always has
const ST_ON_FLAGS = ST_FLAGS * ST_A         ; and what a jump has

; What `cmp` gives.
const ST_EQUAL = 1
const ST_BELOW = 2
const ST_LESS = 4

; What the failure screen shows. It leaves all this out if `actual` equals `expected`.
.record SelftestCase
    word: U32                               ; the instruction
    a: U32
    b: U32
    expected: U32
    actual: U32
    place: U32                              ; an address, or 16 times a register's number
.endrecord

; ---- Macros ----

; register = value, through the adder, which is checked long before `or` is.
.macro st_set register, value
    add register, zr, value
.endmacro

; Jumps to a routine that returns by `jmp link`.
.macro st_call routine, link = r13
    st_set link, .back
    jmp routine
.back:
.endmacro

; Jumps to `wrong` unless the register a equals b.
.macro st_expect a, b, wrong
    cmp a, b
    jne wrong
.endmacro

; Goes round a loop again unless the register a has reached b.
.macro st_until a, b, again
    cmp a, b
    jne again
.endmacro

; Goes between a store into code and that code, which a pipelined CPU may have fetched already.
; The store has time to land, and then the jump empties the pipeline.
; since:    the instructions that have run since the store
.macro st_refetch since = 0
    .repeat max(0, 2 - since)
        nop
    .endrepeat
    jmp .fetched
    nop                             ; a jump to the next word need not empty anything
.fetched:
.endmacro

; Ticks off the check in progress and begins the next.
; clobbers: r1-r3, flags
.macro st_next
    st_call st_tick, r1
.endmacro

; Passes over a check that this instruction set has no use for, and marks it so.
; clobbers: r1-r3, flags
.macro st_skip
    li r3, ' ' << 24 | ' ' << 16 | '-' << 8 | '-'
    store_32 [st_mark_ok], r3
    st_next
    li r3, ' ' << 24 | ' ' << 16 | 'o' << 8 | 'k'
    store_32 [st_mark_ok], r3
.endmacro

; Sends a verdict to `out`, if there is one. It takes one word either way.
.macro st_out value
    .if ST_HAS_OUT
        out value
    .else
        nop
    .endif
.endmacro

; Chooses the words that say, on the failure screen, where the result was found.
.macro st_note text, clobbered = flags
    st_set clobbered, text
    store_16 [st_text_note], clobbered
.endmacro
