; The table on the title: what things are worth.

const TITLE_HEADING = "ON THE MENU"

.macro price y, text
    cue_say -60, y, WHITE, text
    cue_hold 45
.endmacro

.macro title_table
    cue_food FOOD_DOT, -82, 68
    price 68, "CHEESE        10"
    cue_food FOOD_ENERGIZER, -82, 86
    price 86, "VITAMIN PILL 100"
    cue_place 1, -82, 104
    cue_act 1, SPRITE_FRIGHTENED, STILL
    cue_stamp 1
    price 104, "GHOST        500"
    cue_place 1, -82, 122
    cue_pacman 1, RIGHT
    cue_stamp 1
    cue_hide 1
    price 122, "ALL EATEN   1000"
.endmacro
