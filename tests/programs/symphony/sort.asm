; "Delicious order": counts how often each byte occurs, then sends each that often.
; The counts start at 0, as the machine is reset for each test.
const COUNTS = 0x1000           ; one byte for each value

    mov r4, 16                  ; r4 = inputs to come
read:
    in r1
    add r1, r1, COUNTS
    load_8 r2, [r1]
    add r2, r2, 1
    store_8 [r1], r2
    sub r4, r4, 1
    cmp r4, 0
    jne read

    mov r3, 0                   ; r3 = the value whose turn it is
value:
    add r1, r3, COUNTS
    load_8 r2, [r1]             ; r2 = copies still to send
copy:
    cmp r2, 0
    je next_value
    out r3
    sub r2, r2, 1
    jmp copy
next_value:
    add r3, r3, 1
    jmp value
