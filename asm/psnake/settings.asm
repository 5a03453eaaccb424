; psnake's options, and the screen that stands in for a command line.

const MAX_SPEED = 30

const OPTIONS_ADDRESS = 0x5C60      ; in persistent memory, 16 bytes
const OPTIONS_TAG = 'p' << 24 | 's' << 16 | 'n' << 8 | 1
const OPTIONS = 7
const OPTIONS_WORDS = (OPTIONS + 3) / 4

const LIST_LEFT = 29
const LIST_TOP = 13
const LIST_WIDTH = 38
const LABEL_WIDTH = 27

; The list's rows: one for each option, and then these.
.enum OPTIONS
    ROW_HELP
    ROW_PLAY
    ROWS
.endenum

.ram
    option_width: U32
    option_height: U32
    option_maximize: U32            ; 0 or 1, like the last three
    option_speed: U32               ; steps a second
    option_ascii: U32
    option_quiet: U32
    option_correction: U32
    options_stored: U32[OPTIONS_WORDS]          ; a byte each
    chosen_row: U32
.endram

.record Option
    label: U32
    variable: U32
    least: U32
    most: U32                       ; 1 makes it a switch
    default: U32
.endrecord

.data
options:
    ;   label        variable           least  most        default
    U32 .width,      option_width,      4,     MAX_WIDTH,  28
    U32 .height,     option_height,     2,     MAX_HEIGHT, 16
    U32 .maximize,   option_maximize,   0,     1,          0
    U32 .speed,      option_speed,      1,     MAX_SPEED,  6
    U32 .ascii,      option_ascii,      0,     1,          0
    U32 .quiet,      option_quiet,      0,     1,          0
    U32 .correction, option_correction, 0,     1,          1
.width:
    U8 "  Width", 0
.height:
    U8 "  Height", 0
.maximize:
    U8 "  Maximize", 0
.speed:
    U8 "  Speed (steps a second)", 0
.ascii:
    U8 "  ASCII", 0
.quiet:
    U8 "  Quiet", 0
.correction:
    U8 "  Vertical correction", 0
.code

; Up and Down choose a row, Left, Right and Space change it, and Enter plays.
settings_screen:
    call text_begin
    mov r2, 4
    call draw_logo
    text_colours QUIET_COLOUR
    text_print_at 20, 34, .hint
    call frame_wait                 ; the list takes a frame of its own
    call draw_list
    call text_show
.wait:
    call wait_for_key
    call key_direction
    load_32 r3, [chosen_row]
    jump_if_equal r2, UP, .up
    jump_if_equal r2, DOWN, .down
    jump_if_equal r1, 'h', help_screen
    jump_if_equal r1, KEY_ENTER, .select
    jump_if_equal r1, KEY_SPACE, .change
    jump_if_equal r2, NO_DIRECTION, .wait
.change:
    jump_if_at_least r3, OPTIONS, .select
    call change_option
    jmp .changed
.select:
    jump_if_equal r3, ROW_HELP, help_screen
    jmp game_screen
.up:
    add r3, r3, ROWS - 2
.down:
    add r3, r3, 1
    jump_if_below r3, ROWS, .moved
    sub r3, r3, ROWS
.moved:
    store_32 [chosen_row], r3
.changed:
    call draw_list
    jmp .wait

.data
.hint:
    U8 "Up, Down: choose     Left, Right: change     Enter: play", 0
.code

; Flips a switch, or moves a number by one within its limits, and saves the options.
; in:       r2 = LEFT for less, else more; r3 = the option's row
; clobbers: r1-r6, flags
change_option:
    const .option = r4
    const .variable = r5
    const .limit = r6
    multiply .option, r3, Option.size
    add .option, .option, options
    load_field .variable, .option, Option.variable
    load_32 r1, [.variable]
    load_field .limit, .option, Option.most
    jump_if_equal .limit, 1, .flip
    call key_repeat
    jump_if_equal r2, LEFT, .less
    jump_if_at_least r1, .limit, .store
    add r1, r1, 1
    jmp .store
.less:
    load_field .limit, .option, Option.least
    jump_if_equal r1, .limit, .store
    sub r1, r1, 1
    jmp .store
.flip:
    xor r1, r1, 1
.store:
    store_32 [.variable], r1
    ; falls through

; clobbers: r1-r5, flags
settings_save:
    .repeat OPTIONS, index
        load_32 r1, [options + index * Option.size + Option.variable]
        load_32 r1, [r1]
        store_8 [options_stored + index], r1
    .endrepeat
    call options_record
    jmp record_save

; Sets the options to what was saved, or to their defaults.
; clobbers: r1-r7, flags
settings_load:
    .repeat OPTIONS, index
        load_32 r1, [options + index * Option.size + Option.default]
        store_8 [options_stored + index], r1
    .endrepeat
    call options_record
    call record_load
    .repeat OPTIONS, index
        load_8 r1, [options_stored + index]
        load_32 r2, [options + index * Option.size + Option.variable]
        store_32 [r2], r1
    .endrepeat
    ret

; out:      r1-r4 = the arguments of record_save and record_load
options_record:
    mov r1, OPTIONS_ADDRESS
    mov r2, options_stored
    mov r3, OPTIONS_WORDS
    li r4, OPTIONS_TAG
    ret

; Writes every row over what was there.
; clobbers: r1-r8, flags
draw_list:
    const .row = r8
    mov .row, 0
.next:
    mov r1, LIST_LEFT
    lsl r2, .row, 1
    add r2, r2, LIST_TOP
    call text_move
    text_colours WHITE
    load_32 r1, [chosen_row]
    jump_unless_equal r1, .row, .write
    text_colours BLACK, SNAKE_COLOUR
.write:
    mov r1, .row
    call draw_row
    mov r1, LIST_WIDTH
    call text_pad
    add .row, .row, 1
    jump_if_below .row, ROWS, .next
    ret

; Writes a row's label and value at the cursor.
; in:       r1 = the row
; clobbers: r1-r7, flags
draw_row:
    const .option = r6
    const .value = r7
    mov r2, r1
    mov r1, .help
    jump_if_equal r2, ROW_HELP, text_print
    mov r1, .play
    jump_if_equal r2, ROW_PLAY, text_print
    multiply .option, r2, Option.size
    add .option, .option, options
    load_field r1, .option, Option.label
    call text_print
    mov r1, LABEL_WIDTH
    call text_pad
    load_field .value, .option, Option.variable
    load_32 .value, [.value]
    load_field r2, .option, Option.most
    jump_if_equal r2, 1, .switch
    mov r1, .before
    call text_print
    mov r1, .value
    call text_number
    mov r1, .after
    jmp text_print
.switch:
    mov r1, .off
    jump_if_equal .value, 0, text_print
    mov r1, .on
    jmp text_print

.data
.help:
    U8 "  Help", 0
.play:
    U8 "  Play", 0
.before:
    U8 "< ", 0
.after:
    U8 " >", 0
.off:
    U8 "[ ] off", 0
.on:
    U8 "[x] on", 0
.code
