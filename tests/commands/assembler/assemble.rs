//! `assembler assemble` and `assembler disassemble`

use crate::folder::Folder;
use std::fs;

const TINY_ISA: &str =
    "[settings]\nendianness = little\n[instructions]\ngo %t(label)\n%t[7:0] #xAB\n";

#[test]
fn it_follows_includes_with_the_players_isa() {
    let folder = Folder::with(&[
        ("spec.isa", TINY_ISA),
        ("src/main.asm", "go util.f\ninclude lib\\util"),
        ("src/lib/util.asm", "pub f: U16 0x1234"),
    ]);
    assert!(folder.output("assemble src/main.asm --isa spec.isa -o main.bin").is_empty());
    assert_eq!(fs::read(folder.path("main.bin")).unwrap(), [0xAB, 2, 0x34, 0x12]);
}

#[test]
fn a_warning_goes_to_stderr_and_the_bytes_are_written() {
    let outcome =
        Folder::with(&[("main.asm", "U8 257")]).run("assemble main.asm -o -".split(' ')).success();
    assert_eq!(outcome.get_output().stdout, [1]);
    assert!(String::from_utf8_lossy(&outcome.get_output().stderr).starts_with("Warning"));
}

#[test]
fn a_failure_leaves_every_file_as_it_was() {
    let folder = Folder::with(&[
        ("bad.asm", "nop\noops"),
        ("good.asm", "include lib"),
        ("lib.asm", "nop"),
        ("main.bin", "old"),
    ]);
    folder.refuses("assemble bad.asm -o main.bin", 1, "bad.asm:2:1");
    folder.refuses("assemble none.asm -o main.bin", 1, "cannot read `none.asm`");
    folder.refuses("assemble good.asm --isa bad.asm -o main.bin", 1, "section header");
    folder.refuses("assemble good.asm -o ./good.asm", 1, "is an input");
    folder.refuses("assemble good.asm -o lib.asm", 1, "is an input");
    folder.refuses("disassemble main.bin -o main.bin", 1, "is an input");
    assert_eq!(
        ["main.bin", "good.asm", "lib.asm"].map(|name| folder.read(name)),
        ["old", "include lib", "nop"]
    );
}

#[test]
fn a_disassembly_has_labels_aliases_and_data() {
    let source = "top: mov r1, 7\ncall f\njmp top\nf: push r1\nret\n@0x50\nU32 0xFFFFFFFF U8 9";
    let folder = Folder::with(&[("main.asm", source)]);
    folder.output("assemble main.asm -o main.bin");
    let text = String::from_utf8(folder.output("disassemble main.bin")).unwrap();
    let lines: Vec<_> =
        text.lines().filter_map(|line| Some(line.split(';').next()?.trim())).collect();
    let expected = [
        "l_0000:",
        "mov r1, 7",
        "call l_001c",
        "jmp l_0000",
        "l_001c:",
        "push r1",
        "ret",
        "U256 0",
        "U32 0xFFFFFFFF U8 0x09",
    ];
    assert_eq!(lines, expected);
}
