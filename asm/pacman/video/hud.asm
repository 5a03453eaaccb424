; The scores, and the keys listed beside the stage. hud_status.asm has the lives and level.
;
; In play a score is brought up to date a digit at a time, in frames that have time to spare.
; Once it is late it takes more and more time all the same, and at last a digit in every frame.

const SCORE_DIGITS = GLYPH_WIDTH < 8 ? 6 : 7
const DIGIT_BITS = 4
const DIGIT_MASK = 0xF
const BLANK_DIGIT = 0xF
const DIGIT_DRAW_CYCLES = GLYPH_CYCLES + 85
const DIGIT_CYCLES = DIGIT_DRAW_CYCLES + GLYPH_BOX_CYCLES + 90  ; in play, with choosing and noting it
const SAVE_CYCLES = 40
const LATE_SHIFT = 5                ; a digit may overdraw by 32 cycles for each frame of waiting,
const HUD_PATIENCE = 9              ; and from this frame on, the first by as many as it needs

const HUD_LEFT = FULL_HUD ? SCREEN_CENTRE - 14 * GLYPH_WIDTH : 0
const LABELS_Y = FULL_HUD ? 2 : 0
const SCORES_Y = FULL_HUD ? 12 : 0
const SCORE_COLUMN = FULL_HUD || MINIMAL ? 0 : 3
const HIGH_SCORE_COLUMN = FULL_HUD ? 10 : MINIMAL ? 7 : 14
const SECOND_SCORE_COLUMN = 19      ; on a full HUD; a short one has only the player's own
const HIGH_SCORE_COLOUR = FULL_HUD ? WHITE : SKY

; A score on the screen.
.record Counter
    value: U32                      ; the last one that was shown whole
    digits: U32                     ; what shows now, with BLANK_DIGIT for a leading zero
    place: U32                      ; of the last digit
    tint: U32
    late: U32                       ; frames for which it has been out of date
.endrecord

.ram
    score_counter: Counter
    high_counter: Counter
.endram

; Draws one digit in which a counter differs from a score. If no other does, it notes that.
; in:       r8 = the Counter, r9 = the score
; out:      r6 = the digit's place, or 0 if there was none
; clobbers: r1-r5, r7, flags
counter_advance:
    const .wanted = r1
    const .different = r2
    const .digit = r7               ; a mask
    not .wanted, 0xFF               ; blank all but two digits, then fewer as the score needs
.widen:
    jump_if_none r9, .wanted, .blanked
    lsl .wanted, .wanted, DIGIT_BITS
    jmp .widen
.blanked:
    or .wanted, .wanted, r9
    load_field r3, r8, Counter.digits
    xor .different, r3, .wanted
    lsl r6, .different, 32 - SCORE_DIGITS * DIGIT_BITS
    jump_unless_equal r6, 0, .find
    store_field r8, Counter.value, r9
    ret
.find:
    load_field r6, r8, Counter.place
    mov .digit, DIGIT_MASK
.higher:
    jump_if_any .different, .digit, .found
    lsl .digit, .digit, DIGIT_BITS
    lsr .wanted, .wanted, DIGIT_BITS
    sub r6, r6, GLYPH_WIDTH
    jmp .higher
.found:
    and .digit, .different, .digit
    xor r3, r3, .digit
    xor .different, .different, .digit
    lsl .different, .different, 32 - SCORE_DIGITS * DIGIT_BITS
    jump_unless_equal .different, 0, .more_to_come
    store_field r8, Counter.value, r9
.more_to_come:
    store_field r8, Counter.digits, r3
    and r1, .wanted, DIGIT_MASK
    lookup_8 r1, digit_glyphs, r1
    li r2, background
    add r2, r2, r6
    load_field r3, r8, Counter.tint
    jmp glyph_draw

; Draws the whole of a score.
; in:       r8 = the Counter, r9 = the score, r1 = its first column, r2 = the tint
; clobbers: r1-r7, r13, flags
counter_draw:
    multiply r3, r1, GLYPH_WIDTH
    add r3, r3, SCORES_Y * SCREEN_WIDTH + HUD_LEFT + (SCORE_DIGITS - 1) * GLYPH_WIDTH
    store_field r8, Counter.place, r3
    store_field r8, Counter.tint, r2
    li r1, 0xAAAAAAAA               ; neither digits nor blanks, so every one differs
    store_field r8, Counter.digits, r1
.next:
    spend DIGIT_DRAW_CYCLES
    call counter_advance
    jump_unless_equal r6, 0, .next
    ret

.macro counter_show counter, score, colour
    mov r8, counter
    load_32 r9, [score]
    li r2, colour * FOUR_PIXELS
    call counter_draw
.endmacro

; Draws the scores and their labels in the background.
; clobbers: r1-r9, r13, flags
hud_draw_scores:
    .if !MINIMAL
        mov r8, score_labels
        call captions_draw
    .endif
    mov r1, HIGH_SCORE_COLUMN
    counter_show high_counter, high_score, HIGH_SCORE_COLOUR
    .if FULL_HUD
        jump_unless two_players, .own
        mov r8, second_score_label
        call captions_draw
        load_32 r1, [other_player + Player.number]
        lookup_8 r1, score_columns, r1
        counter_show score_counter, other_player + Player.score, GREY
    .own:
        load_32 r1, [player + Player.number]
        lookup_8 r1, score_columns, r1
    .else
        mov r1, SCORE_COLUMN
    .endif
    counter_show score_counter, player + Player.score, WHITE
    ret

; result = 0 if a counter shows its score, and else 1 more than it is late.
; out:      r9 = the score
.macro counter_urgency result, counter, score
    load_32 r9, [score]
    load_32 result, [counter + Counter.value]
    xor result, result, r9
    jump_unless_equal result, 0, .behind
    clear counter + Counter.late
    jmp .known
.behind:
    load_32 result, [counter + Counter.late]
    add result, result, 1
.known:
.endmacro

; Makes as many of the changes that are due to the HUD as this frame has time for.
; clobbers: r1-r11, flags
hud_update:
    const .patience = r10
    jump_if attracting, .done
    mov .patience, HUD_PATIENCE
.next:
    counter_urgency r1, score_counter, player + Player.score
    counter_urgency r3, high_counter, high_score
    jump_if_below r1, r3, .high
    jump_unless_equal r1, 0, .score
    load_32 r11, [lives_shown]
    load_32 r1, [player + Player.lives]
    jump_if_below r11, r1, hud_add_life
.done:
    ret
.high:
    mov r1, r3
    mov r8, high_counter
    jmp .chosen
.score:
    mov r8, score_counter
    load_32 r9, [player + Player.score]
.chosen:
    jump_if_at_least r1, .patience, .draw
    lsl r3, r1, LATE_SHIFT
    mov r2, DIGIT_CYCLES
    sub r2, r2, r3
    jump_unless_time_for r2, .put_off
.draw:
    not .patience, zr
    charge DIGIT_CYCLES
    call counter_advance
    mov r1, r6
    jump_if_equal r1, 0, .drawn
    call glyph_touch
.drawn:
    load_32 r1, [high_counter + Counter.value]
    jump_unless_equal r8, high_counter, .next
    jump_unless_equal r1, r9, .next
    charge SAVE_CYCLES
    call high_score_save
    jmp .next
.put_off:
    increase score_counter + Counter.late
    increase high_counter + Counter.late
    ret

; Spends frames on the scores until they are up to date.
; clobbers: r1-r11, flags
hud_finish:
    load_32 r1, [score_counter + Counter.late]
    jump_if_equal r1, 0, hud_update.done
    call frame_next
    call hud_update
    jmp hud_finish

; Draws the panels on every page, for good. They have the keys of play; the title has its own.
; clobbers: r1-r9, r13, flags
.macro panels_draw
    .if HAS_PANELS
        li r9, background
    .page:
        mov r8, panel_captions
        call captions_draw_on
        li r1, PAGE_SPACING
        add r9, r9, r1
        li r1, blank_page
        jump_if_at_least r1, r9, .page
        .assert blank_page == background + 3 * PAGE_SPACING, "blank_page must follow the other three"
    .endif
.endmacro

; What a key does, and below it the key, centred on x.
.macro panel_entry x, line, purpose, key
    caption x - len(purpose) * GLYPH_WIDTH / 2, SCREEN_HEIGHT / 2 - 27 + 34 * line, GREY, purpose
    caption x - len(key) * GLYPH_WIDTH / 2, SCREEN_HEIGHT / 2 - 16 + 34 * line, SKY, key
.endmacro

.data
digit_glyphs:
    U8 "0123456789      "
.if FULL_HUD
    score_columns:
        U8 SCORE_COLUMN, SECOND_SCORE_COLUMN
    score_labels:
        caption HUD_LEFT + 3 * GLYPH_WIDTH, LABELS_Y, CREAM, "1UP"
        caption HUD_LEFT + 9 * GLYPH_WIDTH, LABELS_Y, CREAM, "HIGH SCORE"
        captions_end
    second_score_label:
        caption HUD_LEFT + 22 * GLYPH_WIDTH, LABELS_Y, CREAM, "2UP"
        captions_end
.elif !MINIMAL
    score_labels:
        caption 0, LABELS_Y, CREAM, "PTS"
        caption 12 * GLYPH_WIDTH, LABELS_Y, CREAM, "HI"
        captions_end
.endif
.if HAS_PANELS
    panel_captions:
        panel_entry STAGE_LEFT / 2, 0, "STEER", "ARROWS"
        panel_entry STAGE_LEFT / 2, 1, "OR", "WASD"
        panel_entry SCREEN_WIDTH - STAGE_LEFT / 2, 0, "PAUSE", "P"
        panel_entry SCREEN_WIDTH - STAGE_LEFT / 2, 1, "QUIT", "ESC"
        captions_end
.endif
.code
