; The keypad in play. Every key is judged against the heading, not against a pending turn.

.ram
    turn_queue: U32                 ; the setting: 1 keeps a second turn
    pending_turn: U32               ; a direction, or NO_DIRECTION
    second_turn: U32                ; likewise
.endram

; clobbers: flags
forget_turns:
    set pending_turn, NO_DIRECTION
    set second_turn, NO_DIRECTION
    ret

; Makes the pending turn the heading, and the second turn the pending one.
; clobbers: r1, flags
take_turn:
    load_32 r1, [pending_turn]
    jump_if_equal r1, NO_DIRECTION, .done
    store_32 [heading], r1
    copy pending_turn, second_turn
    set second_turn, NO_DIRECTION
.done:
    ret

; Jumps if the key in r1 is a symbol: by its own code, or as Shift and a digit.
.macro jump_if_symbol symbol, digit, target
    jump_if_equal r1, symbol, target
    jump_unless key_shifted, .other
    jump_if_equal r1, digit, target
.other:
.endmacro

; Acts on a key, if it is one that steers.
; in:       r1 = the key, r2 = its direction if it is an arrow or W, A, S or D
; clobbers: r1-r3, flags
steer:
    const .heading = r3
    load_32 .heading, [heading]
    jump_unless_equal r2, NO_DIRECTION, .judge
    add r2, .heading, 1
    jump_if_equal r1, 'e', .relative
    jump_if_symbol '#', '3', .relative
    sub r2, .heading, 1
    jump_if_equal r1, 'q', .relative
    jump_if_symbol '*', '8', .relative
    sub r1, r1, '1'
    jump_if_at_least r1, 9, .done
    and r2, .heading, VERTICAL
    add r1, r1, r1
    add r1, r1, r2
    lookup_8 r2, .keypad, r1
    jump_if_equal r2, NO_DIRECTION, .done
.relative:
    and r2, r2, DIRECTION_MASK
.judge:
    xor r1, r2, .heading
    jump_if_any r1, VERTICAL, .across
    jump_unless turn_queue, .no_queue
    load_32 r1, [pending_turn]
    jump_if_equal r1, NO_DIRECTION, .done
    store_32 [second_turn], r2
    ret
.no_queue:
    jump_if_equal r2, .heading, forget_turns
.done:
    ret
.across:
    store_32 [pending_turn], r2
    set second_turn, NO_DIRECTION
    ret

.data
; The digits as they lie on the phone. Each has two directions: for a snake that is going
; across, and for one that is going up or down.
.keypad:
    U8 UP, LEFT,       UP, UP,                        UP, RIGHT
    U8 LEFT, LEFT,     NO_DIRECTION, NO_DIRECTION,    RIGHT, RIGHT
    U8 DOWN, LEFT,     DOWN, DOWN,                    DOWN, RIGHT
.code
