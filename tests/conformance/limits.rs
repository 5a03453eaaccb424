//! Texts that would take for ever, or all memory, are refused under a stated limit.

use crate::{assemble_with, assert_says, isa};
use symphony_isa::{Isa, assemble};

/// The main thread's stack on Windows, the smallest of the three systems.
const SMALLEST_STACK: usize = 1 << 20;

fn on_a_small_stack(test: impl FnOnce() + Send + 'static) {
    std::thread::Builder::new().stack_size(SMALLEST_STACK).spawn(test).unwrap().join().unwrap();
}

/// An ISA whose one instruction is `x` and the last of `levels` patterns. In `body`, each refers to
/// the one before it as `PREVIOUS`.
fn tower(first: &str, body: &str, levels: usize) -> Isa {
    let mut text = format!("[patterns]\npattern p0(s)\n{first}\n");
    for level in 1..=levels {
        text += &format!(
            "pattern p{level}(s)\n{}\n",
            body.replace("PREVIOUS", &format!("p{}", level - 1))
        );
    }
    isa(&format!("{text}[instructions]\nx %p[p{levels}(\"a\")]\n00000001 %p\n"))
}

#[test]
fn huge_outputs_are_refused() {
    for text in ["@0xFFFFFFFFFFFFFFFF", "@0x10000001", "U0xFFFFFFFFFFFFFFF8 0"] {
        assert_says(&assemble(Isa::symphony(), "", text.as_bytes()).unwrap_err(), &["256 MiB"]);
    }
    assert_eq!(assemble(Isa::symphony(), "", b"@0x1000000").unwrap().bytes.len(), 16 << 20);
}

#[test]
fn include_cycles_and_floods_are_refused() {
    let cycle =
        assemble_with(Isa::symphony(), "include a", [("a", "include b"), ("b", "include ./a")]);
    assert_says(&cycle.unwrap_err(), &["includes itself"]);
    on_a_small_stack(|| {
        for (files, copies, limit) in [(100, 1, "64 levels"), (40, 2, "10000 includes")] {
            let file = |n: usize| {
                format!("include f{}\n", n + 1).repeat(if n < files { copies } else { 0 })
            };
            let flood = assemble_with(
                Isa::symphony(),
                "include f0",
                (0..=files).map(|n| (format!("f{n}"), file(n))),
            );
            assert_says(&flood.unwrap_err(), &[limit]);
        }
    });
}

#[test]
fn explosive_patterns_are_refused() {
    on_a_small_stack(|| {
        let towers = [
            ("ways to match", tower("\n", "%a[PREVIOUS(\"\") | PREVIOUS(\"\")]", 100)),
            ("parts", tower("\n", "%a[PREVIOUS(\"\")]%b[PREVIOUS(\"\")]", 100)),
            ("text", tower("{s}\n", "%a[PREVIOUS(\"{s}{s}\")]", 100)),
            ("depth", tower("\n", "%a[|]%b[|]%c[PREVIOUS(\"\")]", 250)),
        ];
        for (what, isa) in towers {
            assert_says(&assemble(&isa, "", b"x").expect_err(what), &["patterns explode"]);
        }
        let bits = tower("\n11111111", "%a[PREVIOUS(\"\")]\n%a %a", 100);
        assert_says(&assemble(&bits, "", b"x").unwrap_err(), &["cannot be emitted"]);
    });
}

#[test]
fn the_deepest_patterns_that_the_game_allows_work() {
    on_a_small_stack(|| {
        let isa = tower("{s}\n11110000", "%a[PREVIOUS(\"{s}\")]\n%a", 253);
        assert_eq!(assemble(&isa, "", b"x a").unwrap().bytes, [1, 0xF0]);
    });
}

#[test]
fn huge_expressions_are_refused_and_large_ones_work() {
    on_a_small_stack(|| {
        let with = |expression: &str| {
            Isa::parse("", format!("[instructions]\nx\n%v = {expression}\nvvvvvvvv").as_bytes())
        };
        for unit in ["(", "-", "1?1:", "1+1-", "1[", "log2("] {
            assert_says(&with(&unit.repeat(100_000)).unwrap_err(), &["too large"]);
        }
        let nested = "1||1&&1<1+1*(".repeat(100) + "1" + &")".repeat(100);
        for (expression, value) in [(nested, 1), ("3-2+".repeat(500) + "0", 500 % 256)] {
            assert_eq!(
                assemble(&with(&expression).unwrap(), "", b"x").unwrap().bytes,
                [value as u8]
            );
        }
    });
}

#[test]
fn a_flood_of_errors_is_cut_short() {
    for line in ["oops\n", "jmp nowhere\n"] {
        let errors = assemble(Isa::symphony(), "", line.repeat(50_000).as_bytes()).unwrap_err();
        assert_says(&errors, &["stopped after 200 errors"]);
        assert!(errors.to_string().lines().count() < 1000);
    }
}
