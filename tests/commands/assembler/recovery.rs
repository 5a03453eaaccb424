//! One mistake in a source hides no other, and brings no false ones.

use crate::folder::Folder;

/// The lines of the errors that `build` reports.
fn error_lines(source: &str) -> Vec<usize> {
    let outcome = Folder::with(&[("main.asm", source)]).run(["build", "main.asm"]).code(1);
    let report = String::from_utf8_lossy(&outcome.get_output().stderr).into_owned();
    let line = |place: &str| place.split(':').next().unwrap().parse().unwrap();
    report.split("main.asm:").skip(1).map(line).collect()
}

/// Each line that ends in `; !` has one error, and no other line has any.
#[track_caller]
fn assert_errors(source: &str) {
    let marked = (1..).zip(source.lines()).filter(|(_, line)| line.ends_with("; !"));
    let marked: Vec<_> = marked.map(|(number, _)| number).collect();
    assert_eq!(error_lines(source), marked, "{source}");
}

#[test]
fn a_block_that_never_ends_hides_no_other_error() {
    let blocks = [
        ".if 1 ; !\n    const N = 1\n    jmp away ; !",
        ".if 0 ; !\n    const N = 1",
        ".if 0 ; !\n    const N = 1\n.else\n    const N = 2",
        ".repeat 1, i ; !\n    out i\nconst N = 1",
        ".macro m a ; !\n    out a\n.x:\n    jmp .x\nconst N = 1",
        ".ram ; !\n    a: U8\n    b:\n    N: U8",
        ".record N ; !\n    a: U8\nconst M = N.a",
        ".enum ; !\n    A\n    N = 4",
    ];
    for block in blocks {
        let uses = if block.starts_with(".record") { "M" } else { "N" };
        let source = format!(
            "jmp before ; !\n{block}\n\nmain:\n    out {uses}\n    add r1, r1, -1 ; !\n    \
             U8 (1 ; !\n    jmp after ; !\n"
        );
        assert_errors(&source);
        if !block.contains(".else") {
            assert_errors(&source.replace("    ", ""));
        }
    }
}

#[test]
fn indentation_tells_which_of_two_blocks_lacks_its_end() {
    assert_errors(
        ".if 0\n    .if 1 ; !\n        nop\n    .else\n        nop\n.else\n    jmp away ; !\n.endif\n",
    );
    assert_errors(".if 1 ; !\n    .if 0\n        nop\n    .endif\nmain:\n    jmp away ; !\n");
}

#[test]
fn a_wrong_line_keeps_its_name_and_its_block() {
    assert_errors(
        "const A = 1 + ; !\n.macro m a b ; !\n.endmacro\n.record R x ; !\n    f: U8[ ; !\n\
         .endrecord 1 ; !\n.repeat , ; !\n.endrepeat\nU8 A, R.f\nm 1\njmp away ; !\n",
    );
}
