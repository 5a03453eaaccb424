; Translation for a player's own instruction set. On stock Symphony there is nothing here.
;
; The checks draft an instruction as its stock word, and the failure screen reads that
; draft. Only on its way into a slot does it become the word that this CPU runs.

; Puts the instruction that is drafted at `draft` into `slot`.
; clobbers: `register`, which is `flags` or one of r1-r3; flags
.macro st_install draft, slot, register = flags
    load_32 register, [draft]
    .if ST_SAME_FIELDS
        store_32 [slot], register
    .else
        store_32 [st_draft], register
        st_call st_translate, flags
        load_32 flags, [st_translated]
        store_32 [slot], flags
    .endif
    .if ST_SAME_FIELDS && !ST_STOCK
        load_8 flags, [draft]
        add flags, flags, st_opcodes
        load_8 flags, [flags]
        store_8 [slot], flags
    .endif
.endmacro

; The same, for a slot that is its own draft on stock Symphony.
.macro st_reinstall draft, slot
    .if !ST_STOCK
        st_install draft, slot
    .endif
.endmacro

; Gives the instruction in `slot`, whose stock word is `word`, a register's value as its immediate.
; clobbers: flags
.macro st_set_immediate slot, word, register
    .if ST_SAME_IMMEDIATES
        store_16 [slot + 2], register
    .else
        li flags, word
        store_32 [st_draft], flags
        store_16 [st_draft + 2], register
        st_install st_draft, slot
    .endif
.endmacro

.if !ST_STOCK
; The drafts of the slots that checks change a field at a time.
st_draft_by_register:
    U32 stock_encoding("add", flags, r1, r2)
st_draft_by_immediate:
    U32 stock_encoding("add", flags, r1, 0)
st_draft_load:
    U32 stock_encoding("load_32", zr, 0)
st_draft_store:
    U32 stock_encoding("store_32", st_actual, zr)
st_draft_compare:
    U32 stock_encoding("cmp", zr, zr)
st_draft_zeros:
    U32 stock_encoding("add", flags, zr, zr)
st_draft_bit_15:
    U32 stock_encoding("add", r1, zr, 0xAAAA)
st_nop_word:
    U32 encoding("nop")

const ST_OPCODES = ST_PSTORE + ST_IMMEDIATE + 1
.endif

.if ST_SAME_FIELDS && !ST_STOCK
; Only the first byte differs, so that is looked up.
st_opcodes:
    .repeat ST_OPCODES, opcode
        const .op = opcode & ~ST_IMMEDIATE
        const .word = opcode * ST_OP + (.op == ST_CMP) * ST_TO_FLAGS + (.op / 16 == ST_JUMP / 16) * ST_ON_FLAGS
        U8 max(0, recode(.word)) / ST_OP
    .endrepeat
    .align 4
.endif
