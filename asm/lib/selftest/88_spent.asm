; Once `main` runs, nothing from selftest_spent to here is needed again. A ROM that is short
; of memory can set SELFTEST_SPENT_SIZE and use that many bytes there, as for its screen.

st_checks_end:
    .fill max(0, selftest_spent + SELFTEST_SPENT_SIZE - st_checks_end)
    .align 4

selftest_key_event:                 ; the event that the keyboard check took, or 0
    U32 0
