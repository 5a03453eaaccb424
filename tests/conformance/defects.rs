//! Where the game takes a wrong address or loses a label, the error explains its defect.

use crate::{assemble_with, assert_says, isa};

const ISA: &str =
    "[instructions]\nj %t(label)\ntttttttt\n\ntwo %a(label), %b(label)\naaaaaaaa bbbbbbbb\n";
const FILES: [(&str, &str); 5] = [
    ("nested", "include lib\ny:"),
    ("lib", "U8 0\npub f: U8 0\nx:"),
    ("padded", "@8\npub f:"),
    ("loop", "j next\nnext:"),
    ("user", "j lib.f\ninclude lib"),
];

#[test]
fn each_defect_is_explained() {
    let cases = [
        ("j b\n@8 b:", "cannot find", "after `@`"),
        ("j a.b\na.b:", "cannot find", "`pub`"),
        ("two a, a\na:", "cannot find", "two forward references"),
        ("j a\ntwo a, b\na:\nb:", "cannot find", "two forward references"),
        ("include lib\nj lib\nlib:", "cannot find", "alias"),
        ("j lib.f\nj z\ninclude lib\nz:", "cannot find", "cannot look past"),
        ("j z\ninclude loop\ninclude loop\nz:", "cannot find", "two includes"),
        ("j x\ninclude lib\nU8 0\nx:", "wrong address", "label of that name"),
        ("j padded.f\ninclude padded", "wrong address", "estimate"),
        ("j z\nj lib.f\ninclude lib\ninclude lib\nz:", "wrong address", "another include"),
        ("include lib\ninclude user\nj z\nz:", "wrong address", "another include"),
        ("j lib.f\ninclude lib\nj z\ninclude nested\nz:", "wrong address", "another include"),
    ];
    for (text, effect, cause) in cases {
        let errors = assemble_with(&isa(ISA), text, FILES).expect_err(text);
        assert_says(&errors, &["defect of the game", effect, cause]);
    }
}

#[test]
fn the_references_next_to_them_work() {
    let cases: &[(&str, &[u8])] = &[
        ("j b\n@2\nb:", &[2, 0]),
        ("j a.b\npub a.b:", &[1]),
        ("two a, b\na: U8 9\nb:", &[2, 3, 9]),
        ("j lib.f\ninclude lib", &[2, 0, 0]),
        ("j z\nj lib.f\ninclude lib\nz:", &[4, 3, 0, 0]),
        ("j padded.f\ninclude padded\nj z\nz:", &[8, 0, 0, 0, 0, 0, 0, 0, 9]),
    ];
    for (text, bytes) in cases {
        assert_eq!(assemble_with(&isa(ISA), text, FILES).unwrap().bytes, *bytes, "{text}");
    }
}

#[test]
fn a_form_that_would_crash_the_game_fails_only_when_it_would() {
    let isa = isa("[instructions]\nwide %v:U8(immediate)\n%v[71:64]\n\n\
        div %a:S64(immediate), %b:S8(immediate)\n%q = %a / %b\nqqqqqqqq\n\n\
        div %a:S64(immediate), -1\n11111111\n\n\
        safe %a:S64(immediate), %b:S8(immediate)\n%q = %b == -1 ? 7 : %a % %b\nqqqqqqqq\n");
    let run = |text: &str| symphony_isa::assemble(&isa, "main.asm", text.as_bytes());
    assert_says(&run("wide 1").unwrap_err(), &["defect of the game", "bit 63"]);
    assert_says(
        &run("div -0x8000000000000000, -1").unwrap_err(),
        &["defect of the game", "crashes"],
    );
    assert_eq!(run("div 6, -1\nsafe -0x8000000000000000, -1").unwrap().bytes, [0xFA, 7]);
}
