; The phone's lists: three rows with the chosen one inverted, and a scroll bar.

const LIST_ROWS = 3
const LIST_Y = 8
const LIST_ROW_HEIGHT = 10
const LIST_WIDTH = 80
const SCROLL_BAR_X = 81
const THUMB_HEIGHT = 6
const SOFT_KEY_Y = 40

.record List
    title: U32
    soft_key: U32                   ; what Menu does, in a word
    items: U32
    count: U32
    thumb_step: U32                 ; pixels that the scroll bar moves for an item
    paint_badge: U32                ; a routine, for the right of a row; r1 = the item, r3 = y
    on_c: U32                       ; a routine
.endrecord

.record Item
    label: U32
    on_select: U32                  ; a routine; r1 = the item's number
.endrecord

.macro define_list title, soft_key, items, count, paint_badge, on_c
    U32 title, soft_key, items, count
    U32 (LIST_ROWS * LIST_ROW_HEIGHT - THUMB_HEIGHT) / (count - 1), paint_badge, on_c
.endmacro

.ram
    this_list: U32                  ; a List
    list_chosen: U32                ; an item's number
    list_top: U32                   ; that of the first item on show
.endram

.data
list_screen:
    define_screen paint_list, list_key
.code

; in:       r1 = the List, r2 = the item to choose
; clobbers: r1-r3, flags
open_list:
    store_32 [this_list], r1
    clear list_top
    call choose_item
    go_to list_screen

; Right selects as Menu does. Left does too, so that no arrow is without effect.
; in:       r1, r2 = a key
; clobbers: all
list_key:
    const .list = r4
    load_32 .list, [this_list]
    jump_if_equal r1, KEY_MENU, .select
    jump_if_equal r1, KEY_C, .leave
    jump_if_equal r2, NO_DIRECTION, nothing
    jump_if_none r2, VERTICAL, .select
    load_32 r1, [list_chosen]
    load_field r3, .list, List.count
    call scroll_round
    mov r2, r1
    jmp choose_item
.select:
    load_32 r1, [list_chosen]
    load_field r2, .list, List.items
    multiply r3, r1, Item.size
    add r2, r2, r3
    load_field r2, r2, Item.on_select
    jmp r2
.leave:
    load_field r1, .list, List.on_c
    jmp r1

; Moves a choice by one, wrapping at both ends, and has a held key do it again.
; in:       r1 = the choice, r2 = UP for the one before, else the next; r3 = how many there are
; out:      r1 = the new choice
; clobbers: flags
scroll_round:
    jump_unless_equal r2, UP, .forward
    add r1, r1, r3
    sub r1, r1, 2
.forward:
    add r1, r1, 1
    jump_if_below r1, r3, key_repeat
    sub r1, r1, r3
    jmp key_repeat

; Chooses an item, and scrolls no further than it takes to show it.
; in:       r2 = the item
; clobbers: r2, r3, flags
choose_item:
    store_32 [list_chosen], r2
    load_32 r3, [list_top]
    jump_if_below r2, r3, .scroll
    add r3, r3, LIST_ROWS
    jump_if_below r2, r3, nothing
    sub r2, r2, LIST_ROWS - 1
.scroll:
    store_32 [list_top], r2
    ret

; clobbers: all
paint_list:
    const .item = r11
    const .y = r12
    const .list = r13
    load_32 .list, [this_list]
    load_field r1, .list, List.title
    load_field r2, .list, List.soft_key
    call paint_page
    load_32 .item, [list_top]
    mov .y, LIST_Y
.row:
    load_field r1, .list, List.items
    multiply r2, .item, Item.size
    add r1, r1, r2
    load_field r1, r1, Item.label
    mov r2, 2
    add r3, .y, 1
    call paint_text
    mov r1, .item
    mov r3, .y
    load_field r2, .list, List.paint_badge
    call r2
    load_32 r1, [list_chosen]
    jump_unless_equal r1, .item, .next
    paint_box_at 0, .y, LIST_WIDTH, LIST_ROW_HEIGHT
.next:
    add .y, .y, LIST_ROW_HEIGHT
    add .item, .item, 1
    load_field r1, .list, List.count
    jump_if_equal .item, r1, .scroll_bar
    jump_if_below .y, LIST_Y + LIST_ROWS * LIST_ROW_HEIGHT, .row
.scroll_bar:
    paint_box_at SCROLL_BAR_X, LIST_Y, 1, LIST_ROWS * LIST_ROW_HEIGHT
    load_32 .item, [list_chosen]
    load_field r1, .list, List.thumb_step
    mov .y, LIST_Y
    jump_if_equal .item, 0, .thumb
.lower:
    add .y, .y, r1
    count_down .item, .lower
.thumb:
    paint_box_at SCROLL_BAR_X + 1, .y, 2, THUMB_HEIGHT
    ret

; Starts a picture with a title above and the soft key's label below.
; in:       r1 = the title, r2 = the label
; clobbers: r1-r11, flags
paint_page:
    mov r9, r1
    mov r11, r2
    call clear_picture
    mov r1, r9
    mov r3, 0
    call paint_centred
    mov r1, r11
    mov r3, SOFT_KEY_Y
    jmp paint_centred
