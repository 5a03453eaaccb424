//! Building for a Symphony in a player's own encoding, and what is said of an ISA that is none.

use crate::{assert_lowers, assert_refuses, conformance_data, project};
use symphony_bundle::{IO_LEVEL_ISA, SYMPHONY_ISA};
use symphony_files::diagnostic::Diagnostics;
use symphony_isa::Isa;
use symphony_language::{BuildOptions, Program};
use symphony_tests::{load, load_text};

fn with_isa<T>(isa: &str, build: impl FnOnce(&BuildOptions) -> T) -> T {
    let folder = project(&[("spec.isa", isa.as_bytes())]);
    build(&BuildOptions { isa: Some(folder.path().join("spec.isa")), ..BuildOptions::default() })
}

fn build(isa: &str, source: &str) -> Result<Program, Diagnostics> {
    with_isa(isa, |options| load_text("test.asm", source, options))
}

fn game(isa: &str, name: &str) -> Result<Program, Diagnostics> {
    with_isa(isa, |options| load(name, options))
}

fn words(program: &Program) -> Vec<u32> {
    program.bytes.as_chunks().0.iter().map(|&word| u32::from_be_bytes(word)).collect()
}

/// An ISA without the forms whose text starts so.
fn without(isa: &str, starts: &[&str]) -> String {
    let is_kept = |form: &&str| !starts.iter().any(|start| form.starts_with(start));
    isa.split("\n\n").filter(is_kept).collect::<Vec<_>>().join("\n\n") + "\n"
}

/// `add` and `xor` have changed places, and so have `r1` and `r2`.
fn swapped() -> String {
    let pairs = [
        ("\n00100100", "\n00100110"),
        ("\n00110100", "\n00110110"),
        ("r1 0001", "r1 0010"),
        ("r2 0010", "r2 0001"),
    ];
    let swap =
        |isa: String, (a, b): &(&str, &str)| isa.replace(a, "\0").replace(b, a).replace('\0', b);
    pairs.iter().fold(IO_LEVEL_ISA.into(), swap)
}

#[test]
fn a_source_can_ask_for_encodings() {
    let source = r#"
        U32 encoding("add", r1, r3, 7), stock_encoding("add", r1, r3, 7), recode(0x34130007)
        U32 encoding("store_8", 0x1234, r2), encoding("mov", r3, r1), encoding("jmp r1")
        U32 changed_bits(), operand_mask(0x34000000, "D"), operand_bit(0x24000000, "b", 1)
        S32 recode(0x0F000000), operand_bit(0x34000000, "B", 0), operand_bit(0x34000000, "I", 16)"#;
    let none = u32::MAX;
    let expected = [
        [0x3623_0007, 0x3413_0007, 0x3623_0007],
        [0x7401_1234, 0x2130_0200, 0x480F_0200],
        [0x0233_0300, 0x00F0_0000, 9],
        [none, none, none],
    ];
    assert_eq!(words(&build(&swapped(), source).unwrap()), expected.concat());
    assert_refuses(&[
        (r#"U32 encoding("mul", r1, r2, r3)"#, "`mul r1, r2, r3` is not one word"),
        (r#"U32 encoding("push", r1)"#, "`push r1` is not one word"),
        (r#"U32 encoding("out", 65536)"#, "65536 is out of range"),
        (r#"U32 operand_mask(0x34000000, "X")"#, "expected D, A, B or I"),
    ]);
}

#[test]
fn the_functions_take_no_names_from_a_source() {
    let source = "const encoding = 2\nrecode: U8 encoding, recode\n\
                  .macro has_instruction v\nU8 v\n.endmacro\nhas_instruction (3)";
    assert_lowers(&[(source, "U8 2 U8 0 U8 3")]);
}

#[test]
fn what_is_left_out_is_said_in_one_warning() {
    let isa = without(IO_LEVEL_ISA, &["out %a", "pstore"]);
    let source = r#"U8 has_instruction("out"), has_instruction("in"), has_instruction("mul")"#;
    let quiet = build(&isa, source).unwrap();
    assert_eq!((&quiet.bytes[..], quiet.warnings.is_empty()), (&[0, 1, 0][..], true));

    let program = game(&isa, "pacman").unwrap();
    let [warning] = program.warnings.items() else { panic!("{}", program.warnings) };
    assert!(warning.message.contains("lacks `out` and `pstore`"), "{warning:?}");
    for part in ["the tones", "saved scores", "checks of persistent memory"] {
        assert!(warning.notes.iter().any(|note| note.contains(part)), "{warning:?}");
    }
    assert!(!program.text.contains("\n  out ") && !program.text.contains("\n  pload "));
}

#[test]
fn a_shorthand_that_lacks_a_form_is_spelt_out() {
    let isa = without(SYMPHONY_ISA, &["mov %a(register), %b:U16"]);
    let program = build(&isa, "mov r1, 5").unwrap();
    assert!(program.text.contains("or r1, zr, 5"), "{}", program.text);
}

#[test]
fn a_game_means_the_stock_instructions_however_the_isa_writes_them() {
    let own_call = "call %a(label)\n11111111 00000000 aaaaaaaa aaaaaaaa\n";
    let offset = "load_32 %d(register), [%b(register) + %i:U8(immediate)]\n\
                  01101000 dddd0000 0000bbbb iiiiiiii\n";
    let isas = [
        format!("{}\n{own_call}\n{offset}", without(SYMPHONY_ISA, &["call"])),
        IO_LEVEL_ISA.replace("%c:U16(immediate | label)", "%c:U16(immediate)"),
        IO_LEVEL_ISA.replace("[fields]", "line_comments = [\"#\"]\n\n[fields]"),
        IO_LEVEL_ISA.replace('\n', "\r\n"),
    ];
    let stock = load("pacman", &BuildOptions::default()).unwrap();
    for isa in isas {
        let program = game(&isa, "pacman").unwrap();
        assert!(program.bytes == stock.bytes && program.warnings.is_empty(), "{isa}");
    }
}

#[test]
fn any_other_isa_gets_one_message() {
    let case = |name| std::fs::read_to_string(conformance_data().join("cases/isa").join(name));
    let cases = [
        (case("leg.isa").unwrap(), "lacks the registers `zr`"),
        (case("overture.isa").unwrap(), "`keyboard`"),
        (without(IO_LEVEL_ISA, &["asr", "cmp %a(register), %b:"]), "lacks `asr` and `cmp r2, 4`"),
        (IO_LEVEL_ISA.replace("aaaa0000 00000000 00000000", "aaaa0000"), "has 16 bits, not 32"),
        (IO_LEVEL_ISA.replace("%c:U16", "%c:S16"), "16 unsigned bits"),
        (IO_LEVEL_ISA.replace("r2 0010", "r2 0001"), "gives `r1` and `r2` the same number"),
        (IO_LEVEL_ISA.replace("[fields]", "endianness = little\n\n[fields]"), "little-endian"),
    ];
    for (isa, expected) in cases {
        for name in ["pacman", "snekorama"] {
            let errors = game(&isa, name).unwrap_err();
            let [error] = errors.items() else { panic!("{errors}") };
            assert!(error.message.starts_with(&format!("{name} needs a Symphony")), "{errors}");
            assert!(error.message.contains(expected), "no `{expected}` in {errors}");
        }
    }
}

#[test]
fn instructions_that_can_give_one_word_are_shown_with_both_places() {
    let alu = |name: &str, top: &str| {
        format!(
            "{IO_LEVEL_ISA}\n{name} %a(register), %b(register), %c(register)\n{top} aaaabbbb 0000cccc 00000000\n"
        )
    };
    let cases = [
        (alu("mul", "00101010"), Some("`cmp` and `mul`")),
        (alu("rol", "00101010"), Some("`cmp` and `rol`")),
        (IO_LEVEL_ISA.replace("\n01011100", "\n01010100"), Some("`jl` and `jge`")),
        (SYMPHONY_ISA.replace("00100101 aaaa0000", "00100110 aaaa0000"), Some("`xor` and `neg`")),
        // Another name for `lsl`, an op that is free, and a `nop` that is `or zr, zr, zr`.
        (alu("shl", "00100111"), None),
        (alu("mul", "00101011"), None),
        (IO_LEVEL_ISA.replace("nop\n00000000", "nop\n00100001"), None),
        (SYMPHONY_ISA.into(), None),
    ];
    for (isa, expected) in cases {
        let warnings = build(&isa, "nop").unwrap().warnings;
        let found: Vec<_> =
            warnings.items().iter().map(|it| (it.message.clone(), it.labels.len())).collect();
        let expected = expected.map(|names| (format!("{names} can give the same word"), 2));
        assert_eq!(found, Vec::from_iter(expected));
    }
}

#[test]
fn the_old_syntax_gets_one_message_with_the_mended_line() {
    let errors = Isa::parse("spec.isa", SYMPHONY_ISA.replace(":U16", "").as_bytes()).unwrap_err();
    let [error] = errors.items() else { panic!("{errors}") };
    assert!(error.message.contains("2.1.269"), "{errors}");
    assert!(error.notes[0].ends_with("`out %a:U16(immediate)`"), "{errors}");
}

#[test]
fn a_form_may_be_written_for_several_ops_at_once() {
    let ops = "\nop\nadd 0100\nsub 0101\nrol 1111\n\n[instructions]\n\n\
               %o(op) %a(register), %b(register), %c(register)\n0010oooo aaaabbbb 0000cccc 00000000\n";
    let starts = ["add", "sub"].map(|it| format!("{it} %a(register), %b(register), %c(register)"));
    let isa = without(IO_LEVEL_ISA, &[&starts[0], &starts[1]]).replace("[instructions]\n", ops);
    let parsed = Isa::parse("spec.isa", isa.as_bytes()).unwrap();
    let symphony = parsed.as_symphony().unwrap();
    assert_eq!(symphony.of(symphony_instructions::Form::SUB).unwrap().fixed, 0x2500_0000);
    let [rol] = symphony.additions() else { panic!("{:?}", symphony.additions()) };
    assert_eq!((&*rol.mnemonic, rol.mask, rol.bits), ("rol", 0xFF00_F0FF, 0x2F00_0000));
    assert!(
        game(&isa, "pacman").unwrap().bytes
            == load("pacman", &BuildOptions::default()).unwrap().bytes
    );
}
