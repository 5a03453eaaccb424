; The variant `level`: PacMan for the game's check of the level "IO Devices".
;
; The check runs this program beside an ideal CPU for 45,002 ticks, the window, and compares
; the two after each. So nothing here judges a result. The `probe_` code only has to send,
; down every wire, a value that a fault would change, and to leave it where the check looks:
; in a register, on `out`, in a screen setting, or in the bytes that are compared.
;
; This folder comes first in the manifest, and runs in the order of its files. The probing
; keeps off the stack and `.ram`, as it borrows addresses that they may have.

const SCRIPT_STEPS = 12

const ALL_ONES = 0xFFFFFFFF
const UNEVEN = 0x9E3779B9           ; no two of its bytes are alike

; The level has queued its keys before the first tick. Without them this is the sandbox, where
; nobody compares and `in` has nothing to give, and the game starts at once.
level_start:
    const .step = r3
    const .press = r4
    keyboard r1
    store_32 [KEY_TAKEN_EARLY], r1
    cmp r1, scratch                 ; a `cmp` that also stores must show before it spoils this loop
    mov .step, 0
.next:
    lookup_8 r2, script_keys, .step
    add .press, r2, KEY_PRESSED
    jump_unless_equal r1, .press, main
    keyboard r5
    jump_unless_equal r5, r2, main
    add r2, .step, steps_asked
    store_8 [r2], r1
    add .step, .step, 1
    jump_if_equal .step, SCRIPT_STEPS - 1, probe_devices
    keyboard r1
    jmp .next

script_keys:                        ; the last stays in the queue for now: see probe_end
    U8 KEY_DOWN, KEY_RIGHT, KEY_DOWN, KEY_RIGHT, KEY_RIGHT, KEY_UP
    U8 KEY_RIGHT, KEY_RIGHT, KEY_UP, KEY_RIGHT, KEY_RIGHT
    .align 4

; Any two bits differ in one of these, both ways round.
patterns:
    U32 0x55555555, 0xAAAAAAAA, 0x33333333, 0xCCCCCCCC, 0x0F0F0F0F, 0xF0F0F0F0
    U32 0x00FF00FF, 0xFF00FF00, 0x0000FFFF, 0xFFFF0000, 0, ALL_ONES
patterns_end:

; Main memory at an address that the compared part of persistent memory has too.
low_word:
    U32 0

; Calls a macro with each of the same patterns in 16 bits, for immediates.
.macro each_half_pattern action
    .repeat 4, index
        const .pattern = 0xFFFF / ((1 << (1 << index)) + 1)
        action .pattern
        action .pattern ^ 0xFFFF
    .endrepeat
.endmacro

; Ends a loop in which the register `pointer` goes through `patterns`.
.macro next_pattern pointer, again
    add pointer, pointer, 4
    jump_if_below pointer, patterns_end, again
.endmacro

.ram
    key_kept: U32
.endram
const KEY_TAKEN_EARLY = key_kept    ; keys.asm hands it to the game
