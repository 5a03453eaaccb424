; The smallest ROM that has the self-test. After the verdict it shows the device page.

.ram
    selftest_scratch: U8[SELFTEST_SCRATCH_SIZE]
.endram

main:
    call selftest_device_page
    jmp main
