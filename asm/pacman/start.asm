    jmp main
selftest_device_page:
    ret
