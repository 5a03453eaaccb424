; What the keys do.

const KEY_CYCLES = 130

.ram
    key_seen: U32                   ; 0 or 1
    pause_wanted: U32               ; 0 or 1
.endram

; Acts on one key press, if there is one. It does not return if that starts another scene.
; clobbers: r1-r4, flags
controls_poll:
    const .key = r1
    const .way = r2
    call key_press
    jump_if_equal .key, 0, .done
    charge KEY_CYCLES
    set key_seen, 1
    call key_direction
    jump_if attracting, controls_attracting
    players_settle
    jump_if_equal .key, KEY_ESCAPE, game_quit
    jump_if_equal .key, 'p', .pause
    jump_if_equal .key, KEY_SPACE, .pause
    jump_if_equal .key, KEY_ENTER, .resume
    jump_if_equal .way, NO_DIRECTION, .done
    store_32 [steering], .way
.resume:
    clear pause_wanted
.done:
    ret
.pause:
    load_32 r1, [pause_wanted]
    xor r1, r1, 1
    store_32 [pause_wanted], r1
    ret

; in:       r1 = a key pressed in attract mode, r2 = its direction
; clobbers: r3, flags
controls_attracting:
    load_32 r3, [keys_mode_known]
    jump_if_equal r1, '2', game_start_for_two
    mov r3, 0
    jump_unless_equal r2, NO_DIRECTION, game_start
    jump_if_equal r1, KEY_ENTER, game_start
    jump_if_equal r1, KEY_SPACE, game_start
    jump_if_equal r1, '1', game_start
    .if SELFTEST
        jump_if_equal r1, 't', device_page
    .endif
    ret

.if SELFTEST
; Shows the self-test's device page, then starts attract mode afresh.
device_page:
    stack_reset
    call selftest_device_page
    jmp attract
.endif
