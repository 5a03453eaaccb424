; Scatter and chase, and Blinky's rage near a level's end ("Elroy").

const MODE_FLIPS = 7
const ELROY_STAGES = 2

.ram
    mode_frames: U32
    mode_flips: U32                 ; so far; the ghosts chase while this is odd
    elroy_dots: U32                 ; dots left at Blinky's next stage; -1 after the last
.endram

; clobbers: flags
.macro modes_reset
    clear mode_frames
    clear mode_flips
    copy elroy_dots, level + Level.elroy_dots
.endmacro

; Counts a frame without fright, and flips the mode when the level's schedule says so.
; clobbers: r1-r3, flags
.macro modes_advance
    load_32 r1, [mode_flips]
    jump_if_equal r1, MODE_FLIPS, .done
    load_32 r2, [mode_frames]
    add r2, r2, 1
    store_32 [mode_frames], r2
    load_32 r3, [level + Level.schedule]
    lookup_16 r1, r3, r1
    jump_unless_equal r1, r2, .done
    increase mode_flips
    ghosts_reverse
.done:
.endmacro

; Moves Blinky up a stage for as long as few enough dots are left, unless Clyde is waiting.
; clobbers: r1, r2, actor, flags
.macro elroy_test
.again:
    load_32 r1, [player + Player.dots_left]
    load_32 r2, [elroy_dots]
    cmp r1, r2
    jg .done
    jump_unless_waiting CLYDE, .rage
    jmp .done
.rage:
    call elroy_advance
    jmp .again
.done:
.endmacro

; Moves Blinky up a stage.
; in:       r2 = elroy_dots
; clobbers: r1, r2, actor, flags
elroy_advance:
    load_32 r1, [blinky + Ghost.elroy]
    add r1, r1, 1
    store_32 [blinky + Ghost.elroy], r1
    lsr r2, r2, 1
    jump_if_below r1, ELROY_STAGES, .more_to_come
    neg r2, 1
.more_to_come:
    store_32 [elroy_dots], r2
    mov actor, blinky
    jmp ghost_choose_speed

.data
; The frames at which the mode flips.
;               chase scatter chase scatter chase scatter chase
schedule_1: U16 420,  1620,   2040, 3240,   3540, 4740,   5040
schedule_2: U16 420,  1620,   2040, 3240,   3540, 65534,  65535
schedule_5: U16 300,  1500,   1800, 3000,   3300, 65534,  65535
.code
