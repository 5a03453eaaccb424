use crate::{assert_refuses, build, project, try_build};
use symphony_language::BuildOptions;
use symphony_tests::load;

#[test]
fn runaways_are_refused_under_a_stated_limit() {
    assert_refuses(&[
        (".macro m\nm\n.endmacro\nm", "the limit is 1000"),
        (".macro m n\n.if n\nm n - 1\nm n - 1\n.endif\n.endmacro\nm 60", "2000000 statements"),
        (".repeat 1 << 60\n.endrepeat", "2000000 statements"),
        (&(".if 1\n".repeat(1000) + &".endif\n".repeat(1000)), "the limit is 64"),
        (&format!("out {}1{}", "(".repeat(5000), ")".repeat(5000)), "the limit is 32"),
        (&format!("out {}1", "-".repeat(5000)), "the limit is 1000"),
        ("@0xFFFFFFFFFF", "16 MiB"),
        (".fill 1 << 40, 1", "16 MiB"),
        (".repeat 1000\n.fill 1 << 24, 1\n.endrepeat", "bytes of memory"),
        ("U0x8000000000000000 1", "bytes of memory"),
    ]);
}

#[test]
fn what_is_within_the_limits_builds() {
    let deep = format!("U8 {}7{}", "(".repeat(32), ")".repeat(32));
    let chain: String = (0..20_000).map(|n| format!("const C{n} = C{} + 1\n", n + 1)).collect();
    // Each argument doubles the one before, so it must not be worked out twice.
    let doubling = ".macro m v, n\n.if n\nm v | v, n - 1\n.else\nU8 v\n.endif\n.endmacro\nm 7, 400";
    for source in [&deep, &format!("U8 C0 - 20000\n{chain}const C20000 = 7"), doubling] {
        assert_eq!(build(source).bytes, [7]);
    }
}

#[test]
fn a_mistake_deep_in_operators_and_brackets_is_found_at_once() {
    let start = "1 || 1 + 1 * (".repeat(32);
    assert_refuses(&[
        (&format!("U8 {start}"), "ends too soon"),
        (&format!("out {start}1 + / 2{}", ")".repeat(32)), "unexpected `/`"),
    ]);
}

#[test]
fn each_value_of_a_long_line_has_the_limits_to_itself() {
    for line in [format!("U8 {}(7)", "(7), ".repeat(2999)), "U8 (1 ? 7 : 0) ".repeat(3000)] {
        assert_eq!(build(&line).bytes, [7; 3000]);
    }
}

#[test]
fn a_flood_of_errors_stops_at_a_hundred() {
    let errors = try_build(&"jmp nowhere\n".repeat(5000)).unwrap_err();
    assert_eq!(errors.items().last().unwrap().message, "stopped after 100 errors");
}

#[test]
fn includes_that_circle_or_multiply_are_refused() {
    let doubling: Vec<_> = (0..40)
        .map(|n| (format!("d{n}.asm"), format!("include d{0}\ninclude d{0}", n + 1)))
        .chain([("d40.asm".into(), String::new())])
        .collect();
    let mut files: Vec<_> =
        doubling.iter().map(|(name, text)| (&**name, text.as_bytes())).collect();
    files.extend([("a.asm", &b"include b"[..]), ("b.asm", b"include ./a")]);
    let folder = project(&files);
    for (name, expected) in [("a.asm", "includes itself"), ("d0.asm", "2000000 statements")] {
        let errors = load(folder.path().join(name), &BuildOptions::default()).unwrap_err();
        assert!(errors.to_string().contains(expected), "{errors}");
    }
}
