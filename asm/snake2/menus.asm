; The menu, and the two lists below it: mazes and settings.
; Every routine in this file may clobber every register.

const MENU_ITEMS = 7                ; with Continue
const SETTINGS = 2
const BADGE_X = 57
const SWITCH_X = 63

.ram
    menu_from_end: U32              ; the item last selected, counted back, as Continue comes and goes
.endram

.data
paused_menu:
    define_list text_snake, text_select, continue_item, MENU_ITEMS, nothing, open_standby
plain_menu:
    define_list text_snake, text_select, continue_item + Item.size, MENU_ITEMS - 1, nothing, open_standby
maze_list:
    define_list text_mazes, text_select, maze_items, MAZES, paint_maze_badge, return_to_menu
settings_list:
    define_list text_settings, text_change, settings_items, SETTINGS, paint_switch, return_to_menu

continue_item:
    U32 text_continue, continue_game
    U32 text_new_game, new_game
    U32 text_level, open_level
    U32 text_mazes, open_mazes
    U32 text_top_score, open_top_score
    U32 text_instructions, open_instructions
    U32 text_settings, open_settings
maze_items:
    U32 text_no_maze, accept_maze
    .repeat MAZES - 1, index
        U32 text_maze_1 + index * (len("Maze 1") + 1), accept_maze
    .endrepeat
settings_items:
    U32 text_tones, flip_switch
    U32 text_turn_queue, flip_switch
switches:
    U32 tones_on, turn_queue

text_snake:
    U8 "Snake II", 0
text_select:
    U8 "Select", 0
text_change:
    U8 "Change", 0
text_continue:
    U8 "Continue", 0
text_new_game:
    U8 "New game", 0
text_level:
    U8 "Level", 0
text_mazes:
    U8 "Mazes", 0
text_top_score:
    U8 "Top score", 0
text_instructions:
    U8 "Instructions", 0
text_settings:
    U8 "Settings", 0
text_tones:
    U8 "Tones", 0
text_turn_queue:
    U8 "Turn queue", 0
text_no_maze:
    U8 "No maze", 0
text_maze_1:
    .repeat MAZES - 1, index
        U8 "Maze ", '1' + index, 0
    .endrepeat
.code

; out:      r1 = the menu's List, which has Continue only while a game is paused
menu_list:
    mov r1, plain_menu
    load_32 r2, [paused]
    jump_if_equal r2, NOT_PAUSED, nothing
    mov r1, paused_menu
    ret

; Opens the menu on Continue, or on New game.
open_menu:
    call menu_list
    mov r2, 0
    jmp open_list

; Notes the menu's chosen item, for return_to_menu.
leave_menu:
    load_32 r1, [this_list]
    load_field r1, r1, List.count
    load_32 r2, [list_chosen]
    sub r1, r1, r2
    store_32 [menu_from_end], r1
    ret

return_to_menu:
    call menu_list
    load_field r2, r1, List.count
    load_32 r3, [menu_from_end]
    sub r2, r2, r3
    jmp open_list

open_mazes:
    call leave_menu
    mov r1, maze_list
    load_32 r2, [maze]
    jmp open_list

; in:       r1 = the maze
accept_maze:
    store_32 [maze], r1
    call discard_paused_game
    go_to tick_screen

; A plan of the maze, a pixel to a cell.
; in:       r1 = the maze, r3 = y
paint_maze_badge:
    multiply r2, r1, ROWS * MAZE_STRIPS
    add r1, r2, maze_art
    mov r2, BADGE_X
    mov r4, ROWS
    mov r9, MAZE_STRIPS
    jmp paint_strips

open_settings:
    call leave_menu
    mov r1, settings_list
    mov r2, 0
    jmp open_list

; in:       r1 = the setting's number
flip_switch:
    lookup_32 r1, switches, r1
    load_32 r2, [r1]
    xor r2, r2, 1
    store_32 [r1], r2
    set memory_stale, 1
    ret

; in:       r1 = the setting's number, r3 = y
paint_switch:
    lookup_32 r1, switches, r1
    load_32 r2, [r1]
    mov r1, .off
    jump_if_equal r2, 0, .chosen
    mov r1, .on
.chosen:
    mov r2, SWITCH_X
    add r3, r3, 1
    jmp paint_text

.data
.off:
    U8 "Off", 0
.on:
    U8 "On", 0
.code
