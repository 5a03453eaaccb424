; The table on the title: who is who, and what food is worth.

const TITLE_HEADING = GHOSTS > 0 ? "    CHARACTER  NICKNAME" : "NO GHOSTS TODAY"

; A ghost glides in from the right and stays, and is then introduced.
.macro roll_call number, colour, character, nickname
    .if number < GHOSTS
        const .y = 66 + 16 * number
        const .sheet = SPRITE_BLINKY + number * GHOST_SPRITES
        cue_place 1, OFF_STAGE, .y
        cue_ghost 1, .sheet, LEFT, 64
        cue_hold 53
        cue_ghost 1, .sheet, RIGHT
        cue_stamp 1
        cue_hide 1
        cue_hold 7
        cue_say -60, .y, colour, character
        cue_hold 30
        cue_say 28, .y, colour, nickname
        cue_hold 30
    .endif
.endmacro

.macro title_table
    roll_call BLINKY, RED, "-HUNTER", "\"BLINKY\""
    roll_call PINKY, ROSE, "-AMBUSHER", "\"PINKY\""
    roll_call INKY, CYAN, "-FLANKER", "\"INKY\""
    roll_call CLYDE, AMBER, "-DREAMER", "\"CLYDE\""
    cue_hold 30
    cue_food FOOD_DOT, -82, 131
    cue_say -68, 131, WHITE, "10 PTS"
    cue_food FOOD_ENERGIZER, 14, 131
    cue_say 30, 131, WHITE, "50 PTS"
    cue_hold 60
.endmacro
