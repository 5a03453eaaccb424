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

; ---- Instruction words, for the checks that write their own code ----

const ST_IMMEDIATE = 0x10                   ; added to an opcode
.enum
    ST_NOP
    ST_IN
    ST_OUT
    ST_KEYBOARD
    ST_SCREEN
    ST_TIME_0
    ST_TIME_1
    ST_COUNTER
.endenum
.enum 0x20
    ST_NAND
    ST_OR
    ST_AND
    ST_NOR
    ST_ADD
    ST_SUB
    ST_XOR
    ST_LSL
    ST_LSR
    ST_ASR
    ST_CMP
.endenum
const ST_JUMP = 0x40                        ; plus the bits of `flags` that it tests
const ST_INVERTED = 8
const ST_JMP = ST_JUMP + ST_INVERTED
.enum 0x60
    ST_LOAD_8
    ST_LOAD_16
    ST_LOAD_32
    ST_PLOAD
    ST_STORE_8
    ST_STORE_16
    ST_STORE_32
    ST_PSTORE
.endenum

; A word is the sum of its fields, each times one of these.
const ST_OP = 1 << 24
const ST_D = 1 << 20
const ST_A = 1 << 16
const ST_B = 1 << 8
const ST_FLAGS = 15                         ; the register's number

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

; Ticks off the check in progress and begins the next.
; clobbers: r1-r3, flags
.macro st_next
    st_call st_tick, r1
.endmacro

; Chooses the words that say, on the failure screen, where the result was found.
.macro st_note text, clobbered = flags
    st_set clobbered, text
    store_16 [st_text_note], clobbered
.endmacro
