; PacMan for Symphony.
;
;   scenes/     what happens when: the title, a game's sequence, keys, sounds and pacing
;   rules/      the maze and its actors; they tell video/ what has changed
;   arcade/     the rules that only the arcade has, behind the hooks in its hooks.asm
;   snackman/   the same hooks for SnackMan; a build has one of the two folders
;   play.asm    one frame of the rules
;   video/      pages, sprites, text, and the views of the maze and the scores
;
; A scene is straight-line code that calls `frame_next` whenever it has to wait. A key
; that cuts a scene short empties the stack and jumps to the next one.
;
; Routines take their arguments in r1 and up. r12 is the actor being worked on, and r13
; belongs to `spend`: a routine that clobbers r13 may start a frame, and so may never return.

.use macros, devices, frame, keys, directions, record, sound, picture, copy

const actor = r12

.ram
    stack: U32[48]
.endram

.macro stack_reset
    mov sp, stack + sizeof(stack)
.endmacro

; Shows the title, prepares behind it all that READY needs, and starts attract mode. Keys wait in
; their queue until then. The self-test jumps here.
main:
    stack_reset
    call pages_prepare
    screen_show background
    panels_draw
    call title_draw
    call icons_prepare
    call maze_build
    call landmarks_find
    call walls_draw
    call high_score_load
    call attract_enter
    jmp attract.drawn

; Copies words.
; in:       r1 = to, r2 = from, r3 = how many bytes: a multiple of 4, not 0
; out:      r2 = just past them
; clobbers: r1, r3, flags
words_copy:
    add r3, r2, r3
.next:
    load_32 flags, [r2]
    store_32 [r1], flags
    add r1, r1, 4
    add r2, r2, 4
    jump_if_below r2, r3, .next
    ret

; Zeroes words.
; in:       r1 = where, r2 = how many bytes: a multiple of 4, not 0
; clobbers: r1, r2, flags
words_clear:
    add r2, r1, r2
.next:
    store_32 [r1], zr
    add r1, r1, 4
    jump_if_below r1, r2, .next
    ret

; Zeroes the whole of a variable or array.
; clobbers: r1, r2, flags
.macro clear_all variable
    mov r1, variable
    mov r2, sizeof(variable)
    call words_clear
.endmacro
