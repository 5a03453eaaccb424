; What each player has earned, and the high score.
;
; Scores are binary-coded decimal, a digit in every four bits, so 0x1230 is 1,230 points.
; They compare as ordinary numbers, and showing one needs no division.

.record Player
    score: U32
    lives: U32                      ; the one in play included
    level: U32                      ; from 1
    dots_left: U32
    ; The next four are for arcade/.
    fruits_shown: U32               ; in this level: bit 0 for the first, bit 1 for the second
    house_dots: U32[3]              ; the personal counters of Pinky, Inky and Clyde
    counting_globally: U32          ; 0 or 1
    extra_life_given: U32           ; 0 or 1
    number: U32                     ; 0 or 1
.endrecord

const PLAYERS_SWAP_CYCLES = 2 * Player.size + 15

.ram
    player: Player                  ; whose turn it is
    other_player: Player
    high_score: U32
.endram

; Gives the player a fresh game.
; in:       r3 = the player's number
; clobbers: r1-r4, r8-r11, r13, flags
player_reset:
    clear_all player
    store_32 [player + Player.number], r3
    set player + Player.lives, LIVES
    set player + Player.level, FIRST_LEVEL - 1
    ; falls through

; Moves the player on to the next level.
; clobbers: r1-r4, r8-r11, r13, flags
player_next_level:
    increase player + Player.level
    set player + Player.dots_left, DOTS
    mov r1, player + Player.fruits_shown
    mov r2, Player.extra_life_given - Player.fruits_shown
    call words_clear
    job food_refill, FOOD_REFILL_CYCLES
    jmp food_each

; Makes it the other player's turn, in that player's maze.
; clobbers: r1-r4, r8-r11, r13, flags
players_swap:
    spend PLAYERS_SWAP_CYCLES
    mov r1, player
    mov r2, other_player
.next:
    load_32 r3, [r1]
    load_32 r4, [r2]
    store_32 [r1], r4
    store_32 [r2], r3
    add r1, r1, 4
    add r2, r2, 4
    jump_if_below r1, player + Player.size, .next
    job food_swap, FOOD_SWAP_CYCLES
    jmp food_each

; Adds to the player's score, with all that may follow from it.
; in:       r1 = the points
; clobbers: r1-r4, flags
score_add:
    const .score = r2
    const .carries = r3
    jump_if attracting, .done
    ; Adding 6 to every digit makes it carry at ten. It is taken back where none did.
    load_32 .score, [player + Player.score]
    load_32 r4, [score_sixes]
    add .score, .score, r4
    xor .carries, .score, r1
    add .score, .score, r1
    xor .carries, .carries, .score
    load_32 r4, [score_carry_bits]
    and .carries, .carries, r4
    xor .carries, .carries, r4      ; now: the digits that did not carry
    lsr r4, .carries, 2
    sub .score, .score, r4
    lsr r4, .carries, 3
    sub .score, .score, r4
    store_32 [player + Player.score], .score
    load_32 r4, [high_score]
    jump_if_below .score, r4, .not_highest
    store_32 [high_score], .score
.not_highest:
    on_score
.done:
    ret

.data
score_sixes:
    U32 0x06666666
score_carry_bits:
    U32 0x11111110
.code
