; The phone's three sounds.

.ram
    tones_on: U32                   ; the setting: 0 or 1
.endram

; in:       r1 = the tune
; clobbers: r1-r3, flags
play_tune:
    jump_if tones_on, tune_start
    ret

.data
;        hertz   ms  next
eating_click:
    note  2637,   7,    0
    tune_end
crash_tones:
    note   440,  16,   31
    note   440,  16,   32
    note   440,  16,    0
    tune_end
jingle:
    note   587, 142,  287
    note   587, 119,  143
    note   587, 120,  144
    note   880, 416,  440
    note   587, 120,  144
    note   880, 448,    0
    tune_end
.code
