; The screens of a game, from its first step to "Game over!".

; After a death, in order. Only a new top score has the jingle and the fireworks.
const BLINK_MS = 2100
const JINGLE_LEAD_MS = 100
const FIREWORKS_MS = 2900
const GAME_OVER_MS = 3100

const BLINK_PHASE_MS = 248
const FIREWORKS_BEAT_MS = 100

; What Continue leads to.
.enum
    NOT_PAUSED
    PAUSED_IN_PLAY
    PAUSED_DEAD
.endenum

.ram
    paused: U32
    top_score: U32
    new_top_score: U32              ; 1 if the game that ended last set it
.endram

.data
play_screen:
    define_screen paint_playfield, play_key, FOREVER, play_step, FOREVER, 0
still_screen:
    define_screen paint_playfield, resume, FOREVER, nothing, FOREVER, 0
blink_screen:
    define_screen paint_blink, blink_key, BLINK_MS, after_blink, BLINK_PHASE_MS, 0
jingle_screen:
    define_screen paint_blink, fireworks_key, JINGLE_LEAD_MS, open_fireworks, FOREVER, 0
fireworks_screen:
    define_screen paint_fireworks, fireworks_key, FIREWORKS_MS, open_game_over, FIREWORKS_BEAT_MS
game_over_screen:
    define_screen paint_game_over, game_over_key, GAME_OVER_MS, open_menu
.code

; Every routine in this file may clobber every register.

new_game:
    call start_game
    ; falls through

; Sets the snake going. It steps one step time after the board is on show.
open_play:
    call discard_paused_game
    mov r1, play_screen
    call open_screen
    call step_time
    store_32 [screen_left_ms], r1
    store_32 [screen_hold_ms], r1
    ret

discard_paused_game:
    set paused, NOT_PAUSED
    set memory_stale, 1
    ret

continue_game:
    load_32 r1, [paused]
    jump_if_equal r1, PAUSED_DEAD, .dead
    go_to still_screen
.dead:
    call discard_paused_game
    jmp open_game_over

; in:       r1, r2 = the key that ends the stillness
resume:
    call steer
    jmp open_play

play_key:
    jump_if_menu_or_c .pause
    jmp steer
.pause:
    set paused, PAUSED_IN_PLAY
    ; falls through

pause:
    call forget_turns
    set memory_stale, 1
    jmp open_menu

play_step:
    set screen_hold_ms, KEY_DELAY_MS + 1        ; a slow CPU shows every step, and takes keys
    call step
    jump_if_equal r1, ENDED, die
    jump_if_equal r1, BLOCKED, .grace
    call step_time
    increase screen_left_ms, r1
    set picture_stale, 1
    ret
.grace:
    increase screen_left_ms, GRACE_MS
    ret

; A top score is kept at once, whatever the player does during the blink.
die:
    mov r1, crash_tones
    call play_tune
    clear new_top_score
    load_32 r1, [score]
    load_32 r2, [top_score]
    jump_if_at_least r2, r1, .blink
    store_32 [top_score], r1
    set new_top_score, 1
    set memory_stale, 1
.blink:
    go_to blink_screen

blink_key:
    jump_if_menu_or_c .pause
    ret
.pause:
    set paused, PAUSED_DEAD
    jmp pause

after_blink:
    jump_unless new_top_score, open_game_over
    mov r1, jingle
    call play_tune
    go_to jingle_screen

open_fireworks:
    go_to fireworks_screen

fireworks_key:
    jump_if_menu_or_c open_game_over
    ret

open_game_over:
    jump_unless new_top_score, .open
    mov r1, jingle
    call play_tune
.open:
    go_to game_over_screen

game_over_key:
    jump_if_menu_or_c open_menu
    ret

paint_game_over:
    call clear_picture
    paint_centred_at 6, .game_over
    mov r1, .your_score
    jump_unless new_top_score, .caption
    mov r1, .top_score
.caption:
    mov r3, 21
    call paint_centred
    load_32 r1, [score]
    call number_text
    mov r3, 33
    jmp paint_centred

.data
.game_over:
    U8 "Game over!", 0
.your_score:
    U8 "Your score:", 0
.top_score:
    U8 "TOP SCORE:", 0
.code

; Each rocket runs through the pictures of fireworks.ppm, then rests, and starts again.
paint_fireworks:
    const .CYCLE = 8                ; beats; a power of two
    const .rocket = r10
    call clear_picture
    mov .rocket, .rockets
.next:
    load_32 r1, [screen_beats]
    load_field r2, .rocket, Rocket.first_beat
    jump_if_below r1, r2, .skip
    sub r2, r1, r2
    and r2, r2, .CYCLE - 1
    jump_if_at_least r2, FIREWORK_PICTURES, .skip
    multiply r1, r2, EMBLEM_BYTES
    add r1, r1, firework_art
    load_field r2, .rocket, Rocket.x
    load_field r3, .rocket, Rocket.y
    call paint_emblem
.skip:
    add .rocket, .rocket, Rocket.size
    jump_if_below .rocket, .rockets_end, .next
    ret

.data
.rockets:
    U32 30, 0, 0
    U32 2, 10, 2
    U32 58, 6, 4
    U32 28, 24, 5
.rockets_end:
.code

.record Rocket
    x: U32
    y: U32
    first_beat: U32
.endrecord
