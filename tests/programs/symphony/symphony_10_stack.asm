; "Stack": pushes each input, but for a 0 pops a value and sends it.
; sp starts at 0, so the stack grows down from the top of memory.
next:
    in r1
    cmp r1, 0
    je give
    push r1
    jmp next
give:
    pop r2
    out r2
    jmp next
