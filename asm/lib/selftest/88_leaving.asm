; The way out to the program.
;
; Once `main` runs, nothing from selftest_spent to here is needed again. A ROM that is short
; of memory can set SELFTEST_SPENT_SIZE, and finds that many bytes of zeros there to use.

st_checks_end:
    .fill max(0, selftest_spent + SELFTEST_SPENT_SIZE - st_checks_end)
    .align 4

selftest_key_event:                 ; the event that the keyboard check took, or 0
    U32 0

; Starts the program, with the registers as they were at power-on.
st_leave:
    time_0 r1                       ; ends the frame in which the last checks were ticked off
    .if SELFTEST_SPENT_SIZE > 0
        mov r1, selftest_spent
    .clear:
        store_32 [r1], zr
        add r1, r1, 4
        st_until r1, selftest_key_event, .clear
    .endif
    mov r1, 0
    mov r2, 0
    mov r3, 0
    mov r4, 0
    mov r5, 0
    mov r6, 0
    mov r7, 0
    mov r8, 0
    mov r9, 0
    mov r10, 0
    mov r11, 0
    mov r12, 0
    mov r13, 0
    mov sp, 0
    mov flags, 0
    jmp main
