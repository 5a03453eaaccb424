//! Data that is not typed in: binary files and sines. And `.refuse`.

use super::*;
use symphony_files::Memory;
use symphony_language::{BuildOptions, analyze};

fn build_beside(bytes: &[u8], source: &str) -> Result<Program, Diagnostics> {
    let files = Memory::from_iter([("a/main.asm", source.as_bytes()), ("a/new/x y.bin", bytes)]);
    let analysis = analyze(&files, "a/main.asm".as_ref(), &BuildOptions::default());
    assert!(analysis.program.is_none() || analysis.inputs.iter().any(|it| it.ends_with("x y.bin")));
    analysis.into_program()
}

#[test]
fn a_binary_file_is_taken_as_it_is() {
    let bytes: Vec<u8> = b"\xEF\xBB\xBF\r\n".iter().copied().chain(0..=255).collect();
    for path in ["new/x y.bin", r"new\x y.bin", "./new/../new/x y.bin"] {
        let program = build_beside(&bytes, &format!("U8 7\n.incbin \"{path}\"\nend:")).unwrap();
        assert_eq!(program.bytes, [&[7], &*bytes].concat());
        assert_eq!(program.value("end"), Some(262));
    }
    assert!(build_beside(b"", ".if 0\n.incbin \"no\"\n.endif\n.incbin \"new/x y.bin\"").is_ok());
    for (source, message) in [
        (".incbin \"none.bin\"", "there is no such file"),
        (".incbin \"new\"", "it is a folder"),
        (".incbin none.bin", "in quotes"),
        (".repeat 100000\n.incbin \"new/x y.bin\"\n.endrepeat", "bytes of memory"),
    ] {
        let errors = build_beside(&bytes, source).unwrap_err().to_string();
        assert!(errors.contains(message) && errors.contains("main.asm:"), "{errors}");
    }
}

#[test]
fn a_sine_is_rounded_to_the_nearest() {
    let table =
        ".repeat 720, i\nS32 sin(i - 360, 360, 100000), cos(i - 360, 360, -100000)\n.endrepeat";
    let bytes = build(table).bytes;
    let values: Vec<_> = bytes.as_chunks().0.iter().map(|&it| i32::from_be_bytes(it)).collect();
    for (degrees, pair) in (-360..).zip(values.chunks(2)) {
        let (sine, cosine) = f64::from(degrees).to_radians().sin_cos();
        assert_eq!(
            pair,
            [(sine * 1e5).round() as i32, (cosine * -1e5).round() as i32],
            "{degrees}"
        );
    }
    assert_lowers(&[(
        "S8 sin(30, 360, 127), sin(210, 360, 127), cos(1, 6, 1)",
        "U8 64 U8 192 U8 1",
    )]);
    assert_refuses(&[
        ("U8 sin(1, 0, 1)", "a turn has 1 step"),
        ("U8 sin(1, 4)", "ANGLE, TURN, SCALE"),
    ]);
}

#[test]
fn a_refusal_is_all_that_is_said() {
    let source = "const N = 5\nbogus\n.if N > 4\n.refuse \"{N} is too many\"\n.endif\njmp nowhere";
    assert_eq!(try_build(source).unwrap_err().to_string().trim(), "Error: 5 is too many");
    assert_lowers(&[(".if 0\n.refuse \"no\"\n.endif\nnop", "nop")]);
}
