//! `ball.y`: the fields of variables.

use super::*;

const RECORDS: &str = "
.record Point
    x: U16
    y: U16
.endrecord
.record Ball
    alive: U32
    at: Point
    y: U32
.endrecord
.ram at 0x1000
    score: U32
    ball: Ball
    trail: Point[4]
.endram
";

fn with_records(lines: &[(&str, &'static str)]) -> Vec<(String, &'static str)> {
    lines.iter().map(|(line, other)| (format!("{line}\n{RECORDS}"), *other)).collect()
}

#[test]
fn a_field_of_a_variable_is_its_address() {
    for (source, plain) in with_records(&[
        ("load_32 r1, [ball.y]", "load_32 r1, [0x100C]"),
        ("store_16 [ball.at.y], r1", "store_16 [0x100A], r1"),
        ("mov r1, trail.y + 2 * Point.size", "mov r1, 0x101A"),
        (
            "U8 sizeof(ball.at), sizeof(ball.at.x), defined(ball.y), defined(ball.z)",
            "U32 0x04020100",
        ),
        (".macro get from\nload_32 r1, [from]\n.endmacro\nget ball.alive", "load_32 r1, [0x1004]"),
        ("const ball.y = 5\nout ball.y", "out 5"),
    ]) {
        assert_lowers(&[(&source, plain)]);
    }
}

#[test]
fn a_wrong_field_is_never_mended_with_an_offset() {
    for (source, help) in with_records(&[
        ("load_32 r1, [ball.aliv]", "did you mean `ball.alive`?"),
        ("load_32 r1, [ball.att.x]", "did you mean `ball.at.x`?"),
        ("load_32 r1, [ball.speed]", "the fields of `ball` are alive, at, y"),
        ("load_32 r1, [ball.size]", "`sizeof(ball)`"),
        ("load_32 r1, [score.y]", "`score` is not a record"),
        ("add r1, ball.y, 1", "load the variable into a register first"),
    ]) {
        assert_refuses(&[(&source, help)]);
    }
}

#[test]
fn a_wrong_width_and_an_offset_in_brackets_are_warned_of() {
    for (source, warning) in with_records(&[
        ("load_32 r1, [ball.at.x]", "`load_32` moves 32 bits, but `ball.at.x` has 16"),
        ("store_32 [Ball.y], r1", "`Ball.y` is an offset, not an address"),
    ]) {
        assert!(build(&source).warnings.to_string().contains(warning), "{source}");
    }
}

#[test]
fn the_text_has_a_name_for_each_address() {
    let source = "const ball_y = 1
        out ball_y
        load_32 r1, [ball.y]
        load_32 r1, [ball + Ball.alive]
        load_16 r1, [trail + 6]
        load_8 r1, [table]
        load_8 r1, [0x55]
        table: U8 1";
    let text = build(&format!("{source}\n{RECORDS}")).text;
    for (name, address) in
        [("ball_y_", "0x100C"), ("ball_alive", "0x1004"), ("trail_6", "0x1016"), ("at_table", "24")]
    {
        let defined = text.contains(&format!("const {name} = {address}\n"));
        assert!(defined && text.contains(&format!("[{name}]")), "no {name} in {text}");
    }
    assert!(text.contains("[0x55]"));
}
