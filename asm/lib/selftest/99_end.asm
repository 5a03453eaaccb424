; The self-test's last word, by which the first checks know that loads reach this far.

const ST_LAST_VALUE = 0x2B6D
st_last_word:
    U32 ST_LAST_VALUE
selftest_end:
.assert selftest_verdict == 0, "the self-test must come first in the manifest's sources"
.assert st_report <= ST_FAR - 8, "the checks have grown into the addresses that they probe"
