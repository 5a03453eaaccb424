; Cartoons: the title and the interludes are lists of cues for five puppets.
;
; Cues are written for a stage of 240x192 with x = 0 in its middle, and scaled to the
; screen. Speeds are in sixteenths of a pixel a frame.

const CARTOON_HEIGHT = 192
const CARTOON_UNITS = 240           ; across
const OFF_STAGE = CARTOON_UNITS / 2 + 10
const PUPPETS = 5
const SUBPIXEL_BITS = 8

; How a puppet's picture changes.
.enum
    HIDDEN
    STILL
    WAVING                          ; a ghost's skirt
    CHOMPING
.endenum

.record Puppet
    x: U32                          ; on the screen, with SUBPIXEL_BITS
    y: U32
    speed_x: U32
    speed_y: U32
    sprite: U32                     ; its first pose
    motion: U32
.endrecord

; A cue is followed by its arguments: signed, 16 bits each.
.record Cue
    kind: U8
    length: U8                      ; in bytes, to the next cue
.endrecord

.enum                               ; the kinds, in the order of cue_routines
    CUE_END
    CUE_PLACE
    CUE_ACT
    CUE_HOLD
    CUE_FOOD
    CUE_SAY
    CUE_HINT
    CUE_STAMP
.endenum

.ram
    puppets: Puppet[PUPPETS]
    puppet_painter: U32
    cue_next: U32
    cue_due: U32                    ; the frame of the scene at which the last hold ends
.endram

; ---- The cues ----

.macro cue kind, arguments
    U8 kind, Cue.size + 2 * arguments
.endmacro

; Puts a puppet somewhere.
.macro cue_place puppet, x, y
    cue CUE_PLACE, 3
    S16 puppet, SCREEN_CENTRE + x * CARTOON_WIDTH / CARTOON_UNITS, y * SCREEN_HEIGHT / CARTOON_HEIGHT
.endmacro

; Gives a puppet a picture and a speed.
.macro cue_act puppet, sprite, motion, speed_x = 0, speed_y = 0
    cue CUE_ACT, 5
    S16 puppet, sprite, motion
    S16 speed_x * 16 * CARTOON_WIDTH / CARTOON_UNITS, speed_y * 16 * SCREEN_HEIGHT / CARTOON_HEIGHT
.endmacro

.macro cue_hide puppet
    cue_act puppet, 0, HIDDEN
.endmacro

; The same for a ghost or Pac-Man, facing a way and moving that way.
.macro cue_ghost puppet, sheet, way, speed = 0
    cue_act puppet, sheet + way * SKIRT_POSES, WAVING, way == RIGHT ? speed : way == LEFT ? -speed : 0, way == DOWN ? speed : way == UP ? -speed : 0
.endmacro

.macro cue_pacman puppet, way, speed = 0
    cue_act puppet, SPRITE_PACMAN + way * PACMAN_POSES + (speed == 0), speed == 0 ? STILL : CHOMPING, way == RIGHT ? speed : way == LEFT ? -speed : 0, way == DOWN ? speed : way == UP ? -speed : 0
.endmacro

; Lets frames pass, counted from the end of the last hold.
.macro cue_hold frames
    cue CUE_HOLD, 1
    S16 frames
.endmacro

; Draws food in the background, or with FOOD_NONE erases an energizer.
.macro cue_food food, x, y
    cue CUE_FOOD, 3
    S16 food, SCREEN_CENTRE + x * CARTOON_WIDTH / CARTOON_UNITS - CENTRE_X, y * SCREEN_HEIGHT / CARTOON_HEIGHT - CENTRE_Y
.endmacro

; Types words in the background, a letter a frame, starting at x.
.macro cue_say x, y, colour, text, kind = CUE_SAY
    U8 kind, Cue.size + Caption.size + len(text)
    caption SCREEN_CENTRE + x * CARTOON_WIDTH / CARTOON_UNITS, y * SCREEN_HEIGHT / CARTOON_HEIGHT - GLYPH_HEIGHT / 2, colour, text
.endmacro

.macro cue_say_centred y, colour, text, kind = CUE_SAY
    cue_say -len(text) * GLYPH_WIDTH / 2 * CARTOON_UNITS / CARTOON_WIDTH, y, colour, text, kind
.endmacro

; Leaves a puppet's picture in the background.
.macro cue_stamp puppet
    cue CUE_STAMP, 1
    S16 puppet
.endmacro

.macro cue_end
    U8 CUE_END
.endmacro

; ---- Playing them ----

; Plays a cartoon on the two pages, which are ready for it.
; in:       r1 = its cues, r2 = what draws a puppet: sprite_draw, or a routine like it
; clobbers: r1-r13, flags
cartoon_play:
    store_32 [cue_next], r1
    store_32 [puppet_painter], r2
    clear scene_frames
    clear cue_due
    call frame_next
    clear_all puppets
.cue:
    const .routine = r7
    load_32 r8, [cue_next]
    load_8 r1, [r8]
    lookup_16 .routine, cue_routines, r1
    lookup_8 r2, Cue.length, r8
    jump_if_equal r1, CUE_END, .done
    increase cue_next, r2
    mov r6, r8
    add r8, r8, Cue.size
    cue_argument r1
    cue_argument r2
    cue_argument r3
    cue_argument r4
    cue_argument r5
    multiply actor, r1, Puppet.size
    add actor, actor, puppets
    call .routine
    jmp .cue
.done:
    ret

; Reads the next two bytes after r6 as a signed number.
.macro cue_argument result
    add r6, r6, 2
    load_32 result, [r6]
    asr result, result, 16
.endmacro

; The cues' routines.
; in:       r1-r5 = the arguments, r8 = their address, actor = the puppet that r1 names
; clobbers: r1-r13, flags

cartoon_place:
    lsl r2, r2, SUBPIXEL_BITS
    store_field actor, Puppet.x, r2
    lsl r3, r3, SUBPIXEL_BITS
    store_field actor, Puppet.y, r3
    ret

cartoon_act:
    store_field actor, Puppet.sprite, r2
    store_field actor, Puppet.motion, r3
    store_field actor, Puppet.speed_x, r4
    store_field actor, Puppet.speed_y, r5
    ret

cartoon_hold:
    increase cue_due, r1
    jmp .test
.frame:
    call cartoon_frame
.test:
    load_32 r1, [cue_due]
    jump_if_before r1, .frame
    ret

cartoon_food:
    screen_place r6, r2, r3
    li r3, NO_TINT
    jump_unless_equal r1, FOOD_NONE, .draw
    mov r3, BLACK
.draw:
    mov r7, r1
    call food_stamp
    jmp food_touch

; Says it only if no key has ever arrived.
cartoon_hint:
    jump_unless key_seen, cartoon_say
    ret

cartoon_say:
    caption_open
.letter:
    load_8 r1, [r8]
    li r2, background
    add r2, r2, r6
    call glyph_draw
    push r3
    push r6
    push r7
    push r8
    mov r1, r6
    call glyph_touch
    call cartoon_frame
    pop r8
    pop r7
    pop r6
    pop r3
    add r6, r6, GLYPH_WIDTH
    add r8, r8, 1
    count_down r7, .letter
    ret

.if !MINIMAL
cartoon_stamp:
    load_field r1, actor, Puppet.sprite
    puppet_point
    li r4, background
    call sprite_stamp
    jmp sprite_touch
.endif

; r2, r3 = where the puppet `actor` is on the screen.
.macro puppet_point
    load_field r2, actor, Puppet.x
    asr r2, r2, SUBPIXEL_BITS
    load_field r3, actor, Puppet.y
    asr r3, r3, SUBPIXEL_BITS
.endmacro

; Moves and shows the puppets, then waits for the next frame.
; clobbers: r1-r12, flags
cartoon_frame:
    call page_clean
    mov actor, puppets
.next:
    call puppet_play
    add actor, actor, Puppet.size
    jump_if_below actor, puppets + sizeof(puppets), .next
    jmp page_show

; in:       actor = a puppet
; clobbers: r1-r11, flags
puppet_play:
    const .motion = r4
    load_field .motion, actor, Puppet.motion
    jump_unless_equal .motion, HIDDEN, .seen
    ret
.seen:
    load_field r1, actor, Puppet.speed_x
    increase actor, r1
    load_field r1, actor, Puppet.speed_y
    add r2, actor, Puppet.y
    increase r2, r1
    mov r1, 0
    jump_if_equal .motion, STILL, .posed
    skirt_pose r1
    jump_if_equal .motion, WAVING, .posed
    load_32 r1, [scene_frames]
    lsr r1, r1, 1
    and r1, r1, CHOMP_MASK
    lookup_8 r1, chomp_poses, r1
.posed:
    load_field r2, actor, Puppet.sprite
    add r1, r1, r2
    puppet_point
    load_32 r4, [puppet_painter]
    jmp r4

.data
cartoon_view:
    U32 CARTOON_LEFT, CARTOON_LEFT + CARTOON_WIDTH, 0, SCREEN_HEIGHT
cue_routines:
    U16 0, cartoon_place, cartoon_act, cartoon_hold, cartoon_food, cartoon_say, cartoon_hint
    .if !MINIMAL
        U16 cartoon_stamp
    .endif
.code
