//! The names of the functions that expressions can call, each with how it is written.

pub(crate) const FUNCTIONS: &[(&str, &str)] = &[
    ("min", "min(A, B, ...)"),
    ("max", "max(A, B, ...)"),
    ("abs", "abs(VALUE)"),
    ("sin", "sin(ANGLE, TURN, SCALE)"),
    ("cos", "cos(ANGLE, TURN, SCALE)"),
    ("defined", "defined(NAME)"),
    ("sizeof", "sizeof(NAME)"),
    ("len", "len(STRING)"),
    ("char", "char(STRING, INDEX)"),
    ("widthof", "widthof(ASSET)"),
    ("heightof", "heightof(ASSET)"),
    ("pixel", "pixel(ASSET, X, Y)"),
    ("count", "count(ASSET, VALUE)"),
    ("has_instruction", "has_instruction(\"MNEMONIC\")"),
    ("encoding", "encoding(\"MNEMONIC\", OPERAND, ...)"),
    ("stock_encoding", "stock_encoding(\"MNEMONIC\", OPERAND, ...)"),
    ("recode", "recode(STOCK_WORD)"),
    ("operand_bit", "operand_bit(STOCK_WORD, \"OPERAND\", BIT)"),
    ("operand_mask", "operand_mask(STOCK_WORD, \"OPERAND\")"),
    ("changed_bits", "changed_bits()"),
];

pub(super) fn is_function(name: &str) -> bool {
    FUNCTIONS.iter().any(|(known, _)| known.eq_ignore_ascii_case(name))
}
