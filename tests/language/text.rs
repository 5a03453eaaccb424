//! The text that a player reads in the game, and the reports beside it.

use crate::{build, project};
use symphony_isa::{Isa, assemble};
use symphony_language::BuildOptions;
use symphony_tests::load;

const SAMPLE: &str = "\
; Counts down. Café: déjà vu.
const START = 3                     ; from here
.ram
    total: U32                      ; so far
.endram

; This comment heads a macro.
.macro add_to variable, amount
    load_32 r2, [variable]          ; said once
    add r2, r2, amount
    store_32 [variable], r2
.endmacro

main:
    const .left = r1
    mov .left, START
.loop:
    add_to total, .left
    add_to total, LATER
    sub .left, .left, 1
    cmp .left, 0
    jne .loop
    li r3, 0x12345678
    load_16 r4, [squares + 2]
    call S1                         ; a name that the game would read as data
    jmp $
S1: ret
const LATER = 2 * START

.data
squares:
    .repeat 20, n
        U16 n * n
    .endrepeat
    U8 \"done\\n\", 0
    .fill 100
";

#[test]
fn the_text_keeps_names_and_comments() {
    insta::assert_snapshot!(build(SAMPLE).text);
}

#[test]
fn the_reports_show_addresses_names_and_regions() {
    let program = build(SAMPLE);
    let reports = [program.listing(), program.symbol_table(), program.memory_map()];
    insta::assert_snapshot!(reports.join("\n"));
}

#[test]
fn the_text_and_its_packed_form_need_only_the_io_levels_forms() {
    let program = build(SAMPLE);
    for text in [&program.text, &program.packed()] {
        let assembly = assemble(Isa::io_level(), "main.asm", text.as_bytes()).unwrap();
        assert!(text.is_ascii() && assembly.warnings.is_empty());
        assert_eq!(assembly.bytes, program.bytes);
    }
}

#[test]
fn names_that_would_collide_or_mislead_the_game_are_changed() {
    let source = "jmp a.b\njmp a_b\njmp pub\njmp U8x\na:\n.b: nop\na_b: nop\npub: nop\nU8x:";
    let program = build(source);
    let labels: Vec<_> = program.text.lines().filter(|line| line.ends_with(':')).collect();
    assert_eq!(labels, ["a:", "a_b_2:", "a_b:", "l_pub:", "l_U8x:"]);
    let targets: Vec<_> = program.bytes[..16].chunks(4).map(|word| word[3]).collect();
    assert_eq!(targets, [16, 20, 24, 28]);
}

#[test]
fn users_text_cannot_break_out_of_a_comment() {
    let folder = project(&[
        ("rom.toml", b"name = \"x\\nout 1\\r\\u00e9\"\nsources = ['m.asm']"),
        ("m.asm", b".macro m s\n.endmacro\nm \"a\nout 2\"\nnop /* b\nout 3 */ ; \xFF\x1B\rout 4"),
    ]);
    let program = load(folder.path(), &BuildOptions::default()).unwrap();
    assert_eq!(program.bytes, [0; 4]);
    assert!(program.text.bytes().all(|byte| matches!(byte, b'\n' | b' '..=b'~')));
}

#[test]
fn the_contents_give_the_line_of_each_banner() {
    let text = symphony_tests::load("pacman", &BuildOptions::default()).unwrap().text;
    let lines: Vec<_> = text.lines().collect();
    let rows = lines.iter().skip_while(|it| !it.ends_with("Contents")).skip(1);
    let rows: Vec<_> =
        rows.map_while(|row| row.strip_prefix(';')?.trim().split_once(' ')).collect();
    assert_eq!(rows.len(), lines.iter().filter(|line| line.starts_with("; =====")).count());
    for (number, title) in rows {
        assert_eq!(
            lines[number.parse::<usize>().unwrap() - 1],
            format!("; ===== {} =====", title.trim())
        );
    }
}
