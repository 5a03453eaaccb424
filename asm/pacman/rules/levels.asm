; What changes from level to level. Each set of rules has its own record `Level`, with at
; least `fright_passes` and `speeds`, and a table `levels` of LAST_LEVEL of them.

; A speed is a pattern of 32 bits, one for each pass: 1 for a step.
.record GhostSpeeds
    hunting: U32[3]                 ; by Elroy stage
    frightened: U32
    slow: U32
.endrecord

.record Speeds
    pacman: U32
    pacman_in_fright: U32
    ghost: GhostSpeeds
.endrecord

.ram
    level: Level                    ; the one being played
.endram

; in:       r1 = a level's number, from 1
; out:      r2 = its Level
; clobbers: r1, flags
level_find:
    jump_if_below r1, LAST_LEVEL, .listed
    mov r1, LAST_LEVEL
.listed:
    multiply r2, r1, Level.size
    add r2, r2, levels - Level.size
    ret

; Makes `level` the player's.
; clobbers: r1-r3, flags
level_load:
    load_32 r1, [player + Player.level]
    call level_find
    mov r1, level
    mov r3, Level.size
    jmp words_copy

; A pattern with `steps` ones, spread evenly.
.macro even_pattern steps, bit = 0, pattern = 0
    .if bit == 32
        U32 pattern
    .else
        const .longer = pattern << 1 | (bit + 1) * steps / 32 - bit * steps / 32
        even_pattern steps, bit + 1, .longer
    .endif
.endmacro

; The pattern for a percentage of the arcade's full speed, which is 20 steps in 32 passes.
.macro speed percent
    .if PASS_SPEED != 100
        const .steps = max(1, percent / 5 * PASS_SPEED / 100)
        even_pattern .steps
    .elif percent <= 60
        U32 percent == 40 ? 0x22222222 : percent == 45 ? 0x24489122 : percent == 50 ? 0x24922492 : percent == 55 ? 0x24924925 : 0x25252525
    .elif percent <= 90
        U32 percent == 75 ? 0x2AAA5555 : percent == 80 ? 0x55555555 : percent == 85 ? 0x6AAAD555 : 0x6AD56AD5
    .else
        U32 percent == 95 ? 0x5AD6B5AD : percent == 100 ? 0x6D6D6D6D : 0x6DB6DB6D
    .endif
.endmacro

.macro speeds_row pacman, in_fright, ghost, elroy_1, elroy_2, frightened, slow
    speed pacman
    speed in_fright
    speed ghost
    speed elroy_1
    speed elroy_2
    speed frightened
    speed slow
.endmacro
