; A record in persistent memory, such as a high score.
;
; Persistent memory may hold anything, since other programs use it too. So a record is
; stored as a tag, its words and a checksum: 8 bytes more than the words themselves.
; The tag names the game and the record's version; change it when the layout changes.
;
; If the ISA has no persistent memory, nothing is saved and no record is ever found.

.use macros

; The game's check of the level "IO Devices" lasts this many cycles, and fails even a right CPU
; if a program reaches persistent memory at 996 or above meanwhile.
const RECORD_LEVEL_CYCLES = 45_002

; Lets RECORD_LEVEL_CYCLES pass, in 20 short frames. Put it before the first record_load of
; a program that would otherwise get there sooner.
; clobbers: r1, r2, flags
.macro record_wait_out_level
    const .FRAMES = 20
    const .ROUND_CYCLES = 3
    mov r1, .FRAMES
.frame:
    time_0 r2
    mov r2, RECORD_LEVEL_CYCLES / .FRAMES / .ROUND_CYCLES + 1
.wait:
    count_down r2, .wait
    count_down r1, .frame
.endmacro

.if has_instruction("pload", "saved scores and settings") & has_instruction("pstore", "saved scores and settings")
; Writes a record.
; in:       r1 = its persistent address, r2 = its words in RAM, r3 = how many (1 or more),
;           r4 = its tag
; clobbers: r1-r5, flags
record_save:
    pstore [r1], r4                 ; the tag is also where the checksum starts
.next:
    add r1, r1, 4
    load_32 r5, [r2]
    pstore [r1], r5
    record_mix r4, r5
    add r2, r2, 4
    count_down r3, .next
    add r1, r1, 4
    pstore [r1], r4
    ret

; Reads a record. If there is none, RAM keeps what it held: put the defaults there first.
; in:       r1 = its persistent address, r2 = its words in RAM, r3 = how many (1 or more),
;           r4 = its tag
; out:      r1 = 1 if it was read, else 0
; clobbers: r2-r7, flags
record_load:
    const .place = r6
    const .left = r7
    pload r5, [r1]
    jump_unless_equal r5, r4, .none
    add .place, r1, 4
    mov .left, r3
.sum:
    pload r5, [.place]
    record_mix r4, r5
    add .place, .place, 4
    count_down .left, .sum
    pload r5, [.place]
    jump_unless_equal r5, r4, .none
.copy:
    add r1, r1, 4
    pload r5, [r1]
    store_32 [r2], r5
    add r2, r2, 4
    count_down r3, .copy
    mov r1, 1
    ret
.none:
    mov r1, 0
    ret
.else
; Internal.

; With no persistent memory there is never a record.
record_load:
    mov r1, 0
record_save:
    ret
.endif

; Mixes a word into the checksum. The rotation makes the words' order count.
.macro record_mix sum, word
    lsr flags, sum, 27
    lsl sum, sum, 5
    or sum, sum, flags
    add sum, sum, word
    not sum, sum
.endmacro
