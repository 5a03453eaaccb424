//! Macros, expressions and assets for a player's own instruction set.

use crate::{conformance_data, project};
use std::path::Path;
use symphony_files::diagnostic::Diagnostics;
use symphony_host::Disk;
use symphony_isa::{Isa, assemble};
use symphony_language::{BuildOptions, Program};
use symphony_tests::{load, load_text};

fn build(isa: &Path, source: &str) -> Result<Program, Diagnostics> {
    load_text(
        "test.asm",
        source,
        &BuildOptions { isa: Some(isa.into()), ..BuildOptions::default() },
    )
}

#[track_caller]
fn assert_lowers(isa: &Path, cases: &[(&str, &str)]) {
    let strict =
        |text: &str| assemble(&Isa::load(&Disk, &isa.into()).unwrap(), "a", text.as_bytes());
    for (source, plain) in cases {
        let program = build(isa, source).unwrap_or_else(|errors| panic!("`{source}`: {errors}"));
        let expected = strict(plain).unwrap().bytes;
        assert_eq!(program.bytes, expected, "building `{source}`");
        assert_eq!(strict(&program.packed()).unwrap().bytes, expected, "packing `{source}`");
    }
}

fn case_isa(name: &str) -> std::path::PathBuf {
    conformance_data().join("cases/isa").join(name)
}

#[test]
fn the_isas_own_signs_are_told_from_expressions() {
    assert_lowers(
        &case_isa("leg.isa"),
        &[
            ("const N = 4 # four\nadd r0 N * 2 + 1 r1", "add r0 9 r1"),
            ("const N = 4\nsub r1 -N r2\nsub r1 -(N + 1) r2", "sub r1 -4 r2\nsub r1 -5 r2"),
            ("a:\n.x: if r1 <= max(2, 'a') goto .x + 4", "if r1 <= 97 goto .4"),
            ("const acc = r2\nacc = 1 << 3", "r2 = 8"),
            (
                ".macro set to, v\nto = v\n.endmacro\nset io, 2 + 3\nset pc, end\nend:",
                "io = 5\npc = 8",
            ),
            ("ADD R0 R1 R2", "add r0 r1 r2"),
            ("pc = r1x\nr1x: pc = v\n.ram\nv: U8\n.endram", "pc = 4\npc = 8"),
        ],
    );
    assert_lowers(
        &case_isa("overture.isa"),
        &[("jmp:\n.repeat 2, i\nimm jmp + i\njmp\n.endrepeat", "imm 0\njmp\nimm 1\njmp")],
    );
}

#[test]
fn brackets_and_offsets_stay_the_isas() {
    let isa = "[settings]\nline_comments = []\nblock_comments = {}\n\n[fields]\nreg\nx 0\ny 1\n\n\
        [instructions]\nld (%a:U8(immediate))\n00000001 aaaaaaaa\n\n\
        ld %a:U8(immediate)\n00000010 aaaaaaaa\n\n\
        st [%r(reg) + %a:U8(immediate)]\n0000010r aaaaaaaa\n\n\
        lw %a:S8(immediate)(%r(reg))\n0000011r aaaaaaaa\n\n\
        put #%a:U8(immediate)\n00001000 aaaaaaaa\n";
    let folder = project(&[("spec.isa", isa.as_bytes())]);
    assert_lowers(
        &folder.path().join("spec.isa"),
        &[
            ("const K = 3\nld (K + 1)\nld (K + 1) * 2", "ld (4)\nld 8"),
            ("const K = 3\nconst p = y\nst [ p + K - 1 ]", "st [y + 2]"),
            ("const K = 3\nlw -K * 2(x)\nput #K + 1", "lw -6(x)\nput #4"),
        ],
    );
}

#[test]
fn addresses_in_data_follow_the_sizes_that_the_game_chooses() {
    let isa = case_isa("little-crlf.isa");
    let jumps = "br x\n".repeat(4) + "nop\nx: ";
    let size = build(&isa, &jumps).unwrap().bytes.len();
    assert_lowers(
        &isa,
        &[
            (&format!("{jumps}U16 x (* here *)"), &format!("{jumps}U16 {size}")),
            // The game would commit to the short form, which cannot reach.
            ("jp far\n.fill 20\nfar:", "jp .23\n@23"),
            (".fill 9, 1\n.fill 70", "U64 0x0101010101010101 U8 1 @79"),
        ],
    );
}

#[test]
fn an_extended_symphony_keeps_its_own_instructions() {
    let isa = case_isa("symphony-muldiv.isa");
    assert_lowers(
        &isa,
        &[
            ("const n = r4\nMUL n, n, 3 * 4\nmov r1, 2 + 2", "mul r4, r4, 12\nmov r1, 4"),
            ("li r1, -5\nli r2, 1 << 20", "li r1, -5\nli r2, 0x100000"),
            ("a: cmp r1, a + 4\nli r1, a", "cmp r1, 4\nli r1, 0"),
        ],
    );
    let stock = conformance_data().join("isa/symphony.isa");
    assert!(build(&stock, "a: call a\npush r1").unwrap().text.contains("call a\n  push r1"));
}

#[test]
fn assets_keep_their_order_in_a_little_endian_isa() {
    let picture = [&b"P6 9 1 255\n"[..], &[255, 0, 0], &[0; 21], &[0, 0, 255]].concat();
    let isa = std::fs::read(case_isa("little-crlf.isa")).unwrap();
    let folder = project(&[
        ("rom.toml", b"sources = ['m.asm']\nisa = 'spec.isa'\nassets.sprites = ['s.ppm']"),
        ("m.asm", b"U8 sprite_s"),
        ("spec.isa", &isa),
        ("s.ppm", &picture),
    ]);
    let bytes = load(folder.path(), &BuildOptions::default()).unwrap().bytes;
    assert_eq!(bytes, [4, 0, 0, 0, 0xE0, 0, 0, 0, 0, 0, 0, 0, 3]);
}

#[test]
fn errors_point_into_the_source() {
    let cases = [
        ("start: pc = strat", "test.asm:1:13", "did you mean `start`?"),
        ("const N = 200\nr1 = N + N", "test.asm:2:6", "400"),
        ("r1 = 1\nfly r1", "test.asm:2:1", "fly"),
    ];
    for (source, place, expected) in cases {
        let report = build(&case_isa("leg.isa"), source).unwrap_err().to_string();
        assert!(report.contains(place) && report.contains(expected), "{report}");
    }
}
