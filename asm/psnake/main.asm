; psnake: a snake in text, drawn with double lines so that every turn shows.
;
; Each screen is a loop that ends by jumping to the next: title, game, settings, help.

const KEY_REPEAT_FIRST_MS = 350
const KEY_REPEAT_NEXT_MS = 50

const SNAKE_COLOUR = 0b001_111_01
const HEAD_COLOUR = YELLOW
const FOOD_COLOUR = 0b111_010_01
const FRAME_COLOUR = 0b001_011_10
const DOT_COLOUR = 0b010_010_01
const QUIET_COLOUR = 0b100_100_10

; The title. An arrow or Enter plays, and any other key opens the settings.
main:
    call text_show                  ; an empty page, where the screen would show the program
    call text_begin
    mov r2, 11
    call draw_logo
    text_colours WHITE
    text_print_at 35, 21, .play
    text_colours QUIET_COLOUR
    text_print_at 35, 23, .settings
    call text_show
    record_wait_out_level
    call settings_load
    call wait_for_key
    call key_direction
    jump_unless_equal r2, NO_DIRECTION, game_screen
    jump_if_equal r1, KEY_ENTER, game_screen
    jump_if keys_mode_known, settings_screen
    sub r1, r1, '1'                 ; a positional keyboard sends 1, 2 and 3 for A, S and D
    jump_if_below r1, 3, game_screen
    jmp settings_screen

.data
.play:
    U8 "Arrow or Enter    play", 0
.settings:
    U8 "Space             settings", 0
.code

help_screen:
    call text_begin
    mov r2, 3
    call draw_logo
    text_colours WHITE
    text_print_at 19, 12, .steering
    call frame_wait                 ; the page is too long to write in one frame
    text_print_at 19, 23, .rules
    text_colours QUIET_COLOUR
    text_print_at 19, 33, .version
    call text_show
    call wait_for_key
    jmp settings_screen

.data
.steering:
    U8 "Steer with the arrows, or with W, A, S and D.", NEW_LINE, NEW_LINE
    U8 "Two keys are enough, because every key turns the snake:", NEW_LINE, NEW_LINE
    U8 "                      going across     going up or down", NEW_LINE
    U8 "    Up or Left        turns up         turns left", NEW_LINE
    U8 "    Down or Right     turns down       turns right", NEW_LINE, NEW_LINE
    U8 "So press a key only when you want to turn.", 0
.rules:
    U8 "Each o scores a point and adds a cell. The frame is fatal,", NEW_LINE
    U8 "and so is the snake. Fill the board to win.", NEW_LINE, NEW_LINE
    U8 "Cells are taller than wide. Vertical correction makes", NEW_LINE
    U8 "steps up and down a quarter slower, to even that out.", NEW_LINE, NEW_LINE
    U8 "Q, Escape or Ctrl-C quits to the settings.", 0
.version:
    U8 "psnake for Symphony, version 1", NEW_LINE, NEW_LINE
    U8 "Any key goes back.", 0
.code

; out:      r1 = the next key
; clobbers: r2-r4, flags
wait_for_key:
    call millisecond_wait
    call key_poll
    jump_if_equal r1, 0, wait_for_key
    ret

; Jumps if the key in r1 is one that quits. Only a localized keyboard has a code for Ctrl,
; so C quits with it or without.
.macro jump_if_quit target
    jump_if_equal r1, 'q', target
    jump_if_equal r1, 'c', target
    jump_if_equal r1, KEY_ESCAPE, target
.endmacro
