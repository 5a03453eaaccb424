; Translation for an instruction set that has its own fields or register numbers.
;
; A word is built a bit at a time, from a list of where each operand's bits go. That must
; work before the ALU has been tried, so it uses only what the first checks have passed:
; r1-r3, `add` on 16 bits, `cmp` for equality, and aligned loads and stores.

.if !ST_SAME_FIELDS
const ST_IMMEDIATE_BITS = 16
const ST_ADD_WORD = ST_ADD * ST_OP
const ST_ADD_IMMEDIATE_WORD = (ST_ADD + ST_IMMEDIATE) * ST_OP

; Where forms share their fields, those of `add` are looked up in tables, which is quicker.
const ST_HAS_TABLES = operand_mask(ST_ADD_WORD, "D") == operand_mask(ST_SUB * ST_OP, "D")

; The most cycles that a right CPU takes: fewer if the other classes share those fields too.
const ST_ADD_IMMEDIATE_MASK = operand_mask(ST_ADD_IMMEDIATE_WORD, "I")
const ST_LOADS_ALIKE = operand_mask((ST_LOAD_32 + ST_IMMEDIATE) * ST_OP, "I") == ST_ADD_IMMEDIATE_MASK
const ST_STORES_ALIKE = operand_mask(ST_STORE_32 * ST_OP, "A") == operand_mask(ST_ADD_WORD, "A")
const ST_JUMPS_ALIKE = operand_mask(stock_encoding("je", 0), "I") == ST_ADD_IMMEDIATE_MASK
const ST_ALL_ALIKE = ST_HAS_TABLES && ST_LOADS_ALIKE && ST_STORES_ALIKE && ST_JUMPS_ALIKE
const ST_IS_LOW = ST_ADD_IMMEDIATE_MASK == 0xFFFF && recode(ST_ADD_IMMEDIATE_WORD + 0xA5C3) % 0x10000 == 0xA5C3
const ST_CYCLES_TRANSLATED = !ST_ALL_ALIKE ? 850_000 : ST_IS_LOW ? 330_000 : 500_000

; A list starts with its length, which is even, or is only one of these.
const ST_USUAL_D = 1                ; 1 + an offset in st_usual_registers
const ST_USUAL_A = ST_USUAL_D + 64
const ST_USUAL_B = ST_USUAL_A + 64
const ST_USUAL_IMMEDIATE = 0xFD
const ST_LOW_HALF = 0xFF            ; the immediate is where stock has it

st_draft:                           ; what st_translate is given
    U32 0
st_translated:
    U32 0
st_kept:                            ; its link, and r1-r3
    U32 0, 0, 0, 0
st_known_word:                      ; the last word, as it was before B went in
    U32 0
st_known_half:                      ; the half of its draft that says all that
    U16 0xFFFF
st_known_list:                      ; its list for B
    U16 0
st_list:                            ; the next list
    U16 0
st_spread_link:
    U16 0
st_halves:                          ; a value is stored here to be split into bytes
    U16 0
st_nibbles:
    U16 0

; r2 = the top four bits of the byte in r2. The others are left, times 16, at st_nibbles + 1.
.macro st_take_nibble
    .repeat 4
        add r2, r2, r2
    .endrepeat
    store_16 [st_nibbles], r2
    load_8 r2, [st_nibbles]
.endmacro

; Adds the word at r2 to st_translated, by halves.
; clobbers: r2, r3, flags
.macro st_add_word
    .repeat 2, half
        .if half == 1
            add r2, r2, 2
        .endif
        load_16 r3, [r2]
        load_16 flags, [st_translated + 2 * half]
        add flags, flags, r3
        store_16 [st_translated + 2 * half], flags
    .endrepeat
.endmacro

; in:       st_draft = a stock word
; out:      st_translated = this instruction set's word for it
; clobbers: flags; returns to flags
st_translate:
    store_32 [st_kept], flags
    store_32 [st_kept + 4], r1
    store_32 [st_kept + 8], r2
    store_32 [st_kept + 12], r3
    load_16 r1, [st_draft]
    load_16 r2, [st_known_half]
    cmp r1, r2
    je .known
    store_16 [st_known_half], r1
    load_8 r1, [st_draft]
    add r1, r1, r1
    add r1, r1, st_form_index
    load_16 r1, [r1]
    load_32 r2, [r1]
    store_32 [st_translated], r2
    add r1, r1, 4
    store_16 [st_list], r1
    load_8 r2, [st_draft + 1]
    st_take_nibble
    st_call st_spread_register, flags   ; D
    load_8 r2, [st_nibbles + 1]
    st_take_nibble
    st_call st_spread_register, flags   ; A
    load_32 r2, [st_translated]
    store_32 [st_known_word], r2
    load_16 r1, [st_list]
    store_16 [st_known_list], r1
.known:
    load_32 r2, [st_known_word]
    store_32 [st_translated], r2
    load_16 r1, [st_known_list]
    load_8 r3, [r1]
    st_expect r3, ST_LOW_HALF, .by_bits
    load_16 r2, [st_draft + 2]
    store_16 [st_translated + 2], r2
.done:
    load_32 r1, [st_kept + 4]
    load_32 r2, [st_kept + 8]
    load_32 r3, [st_kept + 12]
    load_32 flags, [st_kept]
    jmp flags
.by_bits:
    .if ST_HAS_TABLES
        st_expect r3, ST_USUAL_IMMEDIATE, .unusual
        .repeat 2, byte
            load_8 r2, [st_draft + 2 + byte]
            st_take_nibble
            .repeat 4
                add r2, r2, r2
            .endrepeat
            add r2, r2, st_usual_nibbles + 8 * byte
            st_add_word
            load_8 r2, [st_nibbles + 1]
            add r2, r2, st_usual_nibbles + 8 * byte + 4
            st_add_word
        .endrepeat
        jmp .done
    .endif
.unusual:
    load_8 r2, [st_draft + 2]
    cmp r3, ST_IMMEDIATE_BITS
    je .immediate
    store_16 [st_list], r1
    st_set flags, .done
    jmp st_spread_register              ; B
.immediate:
    add r1, r1, 1
    st_call st_spread, flags
    load_16 r1, [st_known_list]
    add r1, r1, 1 + 8
    load_8 r2, [st_draft + 3]
    st_set flags, .done
    jmp st_spread

; Puts a register into st_translated as the next list says, and moves on to the list after it.
; in:       r2 = its stock number
; clobbers: r1-r3; returns to flags
st_spread_register:
    store_16 [st_spread_link], flags
    load_16 r1, [st_list]
    load_8 flags, [r1]
    add r1, r1, 1
    .if ST_HAS_TABLES
        jne .listed
        store_16 [st_list], r1
        add r2, r2, r2
        add r2, r2, r2
        add r2, r2, flags
        add r2, r2, st_usual_registers - 1
        st_add_word
        jmp st_spread.done
    .endif
.listed:
    add r3, r1, flags
    store_16 [st_list], r3
    add r2, r2, st_register_codes
    load_8 r2, [r2]
    st_expect r3, r1, st_spread.next
    jmp st_spread.done                  ; this form has no such operand

; Puts the bits of a byte into st_translated, from the top one down.
; in:       r2 = the byte, r1 = the place of each bit
; clobbers: r1-r3; returns to flags
st_spread:
    store_16 [st_spread_link], flags
    jmp .next
.bit:
    add r2, r2, r2
    store_16 [st_halves], r2
    load_8 flags, [st_halves]           ; the bit that has left the byte
    jne .placed
    load_8 r2, [r1]
    add r3, r2, st_bit_values
    load_8 r3, [r3]
    add r2, r2, st_bit_bytes
    load_8 r2, [r2]
    add r2, r2, st_translated
    load_8 flags, [r2]
    add flags, flags, r3
    store_8 [r2], flags
.placed:
    load_8 r2, [st_halves + 1]
    add r1, r1, 1
.next:
    st_until r2, 0, .bit
.done:
    load_16 flags, [st_spread_link]
    jmp flags

st_bit_values:                      ; for each bit of a word, its value within its byte
    .repeat 32, bit
        U8 1 << bit % 8
    .endrepeat
st_bit_bytes:                       ; and which byte that is
    .repeat 32, bit
        U8 3 - bit / 8
    .endrepeat

; A register's code, at the top of a byte, read off the word of an `add` into it.
.macro st_register_code word, bit = 0, code = 0
    const .place = operand_bit(word, "D", bit)
    .if .place < 0
        U8 code
    .else
        st_register_code word, bit + 1, code >> 1 | (recode(word) >> .place & 1) << 7
    .endif
.endmacro

st_register_codes:
    .repeat 16, number
        st_register_code ST_ADD_WORD + number * ST_D
    .endrepeat

.if ST_HAS_TABLES
st_usual_registers:                 ; for D, A and B, each register's bits
    .repeat 3, index
        const .operand = index == 0 ? "D" : index == 1 ? "A" : "B"
        const .field = index == 0 ? ST_D : index == 1 ? ST_A : ST_B
        .repeat 16, number
            U32 recode(ST_ADD_WORD + number * .field) & operand_mask(ST_ADD_WORD, .operand)
        .endrepeat
    .endrepeat
st_usual_nibbles:                   ; for each value, its bits as each nibble of an immediate
    .repeat 16, value
        .repeat 4, nibble
            U32 recode(ST_ADD_IMMEDIATE_WORD + (value << 12 - 4 * nibble)) & operand_mask(ST_ADD_IMMEDIATE_WORD, "I")
        .endrepeat
    .endrepeat
.endif

; The list of the places of an operand's bits, from the top one down. The last two arguments say
; whether the bits below `bit` lie where stock has an immediate's, and where `add` has them.
.macro st_places word, operand, marker, bit = 0, is_low = 1, is_usual = ST_HAS_TABLES
    const .place = operand_bit(word, operand, bit)
    const .usual = operand_bit(marker == ST_USUAL_IMMEDIATE ? ST_ADD_IMMEDIATE_WORD : ST_ADD_WORD, operand, bit)
    .if .place >= 0
        st_places word, operand, marker, bit + 1, is_low && .place == bit, is_usual && .place == .usual
    .elif bit == ST_IMMEDIATE_BITS && is_low
        U8 ST_LOW_HALF
    .elif bit > 0 && is_usual
        U8 marker
    .else
        U8 bit + bit % 2
        .repeat bit, index
            U8 operand_bit(word, operand, bit - 1 - index)
        .endrepeat
        .fill bit % 2
    .endif
.endmacro

; Writes the forms from `opcode` down to 0, and then their addresses from 0 up. A form is its
; word with no operand in it, and the lists for D, A and B.
.macro st_forms_from opcode
    const .op = opcode & ~ST_IMMEDIATE
    const .word = opcode * ST_OP + (.op == ST_CMP) * ST_TO_FLAGS + (.op / 16 == ST_JUMP / 16) * ST_ON_FLAGS
    const .b = opcode == .op ? "B" : "I"
.form:
    .if recode(.word) >= 0
        U32 recode(.word) & ~(operand_mask(.word, "D") | operand_mask(.word, "A") | operand_mask(.word, .b))
        st_places .word, "D", ST_USUAL_D
        st_places .word, "A", ST_USUAL_A
        st_places .word, .b, opcode == .op ? ST_USUAL_B : ST_USUAL_IMMEDIATE
        .align 4
    .endif
    .if opcode > 0
        st_forms_from opcode - 1
    .endif
    U16 .form
.endmacro

    st_forms_from ST_OPCODES - 1
const st_form_index = $ - 2 * ST_OPCODES
.endif
