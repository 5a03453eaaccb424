; The bytes of main memory that the check compares, 10,000 to 10,999.

const RANDOM_BYTES = 512

@10_000
scratch:
    .fill 8
scratch_pointer:
    U32 0
scratch_kept:
    .fill 4 * FAR_LINES
steps_asked:                        ; the keys that the level has pressed
    .fill SCRIPT_STEPS
@0x2800
scratch_base:                       ; its neighbours on the low lines are scratch too
    .fill 4
scratch_random:
    .fill RANDOM_BYTES + 4
