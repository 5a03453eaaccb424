; Main memory's ports and address lines.
;
; An address outside the scratch bytes may be the game's, so what it holds is put back.

const ADDRESS_LINES = 24

; The bytes that are borrowed at an address must not be those of the code from `start` to here.
.macro assert_apart address, start
    .assert address + LANDING_SIZE <= start || address >= $, "the probes would overwrite itself at {address}"
.endmacro

; Stores r1 in each width and loads it again, each time over its complement.
; in:       r1, r2 = its complement
; clobbers: r3
.macro probe_widths store_address, load_address
    store_32 [store_address], r2
    store_8 [store_address], r1
    load_8 r3, [load_address]
    store_8 [store_address], r2
    store_16 [store_address], r1
    load_16 r3, [load_address]
    store_16 [store_address], r2
    store_32 [store_address], r1
    load_32 r3, [load_address]
.endmacro

; The patterns 0x00FF and 0x0F0F are borrowed too, so what follows lies above them.
    jmp probe_ports
    .fill max(0, 0x1000 - $)

probe_ports:
    const .pointer = r4
    const .address = r5
    mov .pointer, patterns
    mov .address, scratch
.next:
    load_32 r1, [.pointer]
    not r2, r1
    probe_widths .address, .address
    probe_widths scratch + 4, scratch + 4
    next_pattern .pointer, .next
    li r1, UNEVEN
    not r2, r1
    probe_widths low_word, low_word
    mov .address, low_word
    probe_widths .address, .address
    li .address, 0xFF000000 + scratch   ; an address has only 24 bits
    probe_widths .address, .address

; An address line that is lost sends a store to scratch_base, and one that is stuck high
; keeps it from there.
probe_lines:
    const .line = r4
    const .address = r5
    const .kept = r6
    mov .line, 1
.next:
    xor .address, .line, scratch_base
    load_32 .kept, [.address]
    probe_widths .address, .address
    store_32 [.address], .kept
    add .line, .line, .line
    lsr r3, .line, ADDRESS_LINES
    jump_if_equal r3, 0, .next
    .repeat ADDRESS_LINES, line
        assert_apart scratch_base ^ 1 << line, probe_lines
    .endrepeat

; The same lines as an immediate, each way round with a register.
probe_immediate_lines:
    each_half_pattern probe_address

.macro probe_address address
.start:
    mov r5, address
    load_32 r6, [r5]
    probe_widths address, r5
    probe_widths r5, address
    store_32 [r5], r6
    assert_apart address, .start
.endmacro

; A shift's B is an address below 32, where a store that should not have happened would be.
probe_low_memory:
    mov r4, 0
.next:
    load_32 r3, [r4]
    add r4, r4, 4
    jump_if_below r4, WORD_BITS + 4, .next
