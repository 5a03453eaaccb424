//! The 60 forms of the level "IO Devices": their syntax, and what each operand is for.

/// The instructions that a Symphony may lack.
pub(crate) const OPTIONAL: [&str; 4] = ["in", "out", "pload", "pstore"];

/// The instructions that players add, each with its spellings, the likeliest to be unsigned first.
pub(crate) const EXTRAS: [(&str, &[&str]); 3] = [
    ("mul", &["mul", "umul", "mulu"]),
    ("div", &["divu", "udiv", "div"]),
    ("mod", &["modu", "umod", "remu", "urem", "mod", "rem"]),
];

const ALU: [&str; 10] = ["nand", "or", "and", "nor", "add", "sub", "xor", "lsl", "lsr", "asr"];
const BRANCHES: [&str; 10] = ["je", "jne", "jb", "jae", "jbe", "ja", "jl", "jge", "jle", "jg"];

/// Each mnemonic with one of its lines. `{D}`, `{A}` and `{B}` are registers, `{I}` the immediate.
pub(crate) fn forms() -> Vec<(&'static str, String)> {
    let groups: [(&[&str], &[&str]); 10] = [
        (&["nop"], &[""]),
        (&["in", "keyboard", "time_0", "time_1", "counter"], &[" {D}"]),
        (&["out"], &[" {B}", " {I}"]),
        (&["screen"], &[" {A}, {B}", " {A}, {I}"]),
        (&ALU, &[" {D}, {A}, {B}", " {D}, {A}, {I}"]),
        (&["cmp"], &[" {A}, {B}", " {A}, {I}"]),
        (&["jmp"], &[" {B}", " {I}"]),
        (&BRANCHES, &[" {I}"]),
        (&["load_8", "load_16", "load_32", "pload"], &[" {D}, [{B}]", " {D}, [{I}]"]),
        (&["store_8", "store_16", "store_32", "pstore"], &[" [{B}], {A}", " [{I}], {A}"]),
    ];
    let mut forms = Vec::new();
    for (mnemonics, shapes) in groups {
        for &mnemonic in mnemonics {
            forms.extend(shapes.iter().map(|shape| (mnemonic, format!("{mnemonic}{shape}"))));
        }
    }
    forms
}

/// One of those lines with these operands for D, A, B and the immediate.
pub(crate) fn fill(line: &str, operands: [&str; 4]) -> String {
    let mut parts = line.split('{');
    let mut text = String::from(parts.next().unwrap_or_default());
    for part in parts {
        match ["D}", "A}", "B}", "I}"].iter().position(|role| part.starts_with(role)) {
            Some(role) => text.extend([operands[role], &part[2..]]),
            None => text.extend(["{", part]),
        }
    }
    text
}
