; "Tower of Hanoi": the usual recursion. The level ends when the last disc is put down.
const MAGNET = 5

    in r1                       ; the discs on top of the largest
    in r2                       ; source
    in r3                       ; destination
    in r4                       ; spare
    call move_tower
done:
    jmp done

; Moves a tower to another peg.
; in:       r1 = discs on top of its largest, r2 = from, r3 = to, r4 = the third peg
; clobbers: r5, flags
; cycles:   50 * 2^r1 - 41, including ret but not the call
move_tower:
    cmp r1, 0
    je move_disc
    sub r1, r1, 1

    mov r5, r3                  ; the smaller discs go to the third peg
    mov r3, r4
    mov r4, r5
    call move_tower
    mov r5, r4
    mov r4, r3
    mov r3, r5

    call move_disc

    mov r5, r2                  ; and from there onto the largest
    mov r2, r4
    mov r4, r5
    call move_tower
    mov r5, r4
    mov r4, r2
    mov r2, r5

    add r1, r1, 1
    ret

; Moves one disc.
; in:       r2 = from, r3 = to
; clobbers: flags
; cycles:   7, including ret but not the call
move_disc:
    out r2
    out MAGNET                  ; lift
    out r3
    out MAGNET                  ; drop
    ret
