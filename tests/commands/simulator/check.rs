//! `simulator check`.

use crate::Folder;
use crate::test::{CELL_CYCLES, SWEEP_CYCLES, sweeper};

/// Pixel 8 at 80x60, showing 0x8000.
const SCREEN: &str = "screen zr, 2\nmov r1, 2\nscreen r1, 19\nmov r1, 1\nscreen r1, 0x8000\n";

/// A ROM whose frames run `body` and a loop of `3 * rounds + 1` cycles. With the last clock read,
/// the jump back and the start of the wait, a frame is 5 cycles more.
fn rom(rounds: u32, body: &str) -> Folder {
    Folder::with_program(&format!(
        "{SCREEN}frame:\n{body}\nmov r2, {rounds}\nbusy:\nsub r2, r2, 1\ncmp r2, 0\njne busy\nwait\njmp frame"
    ))
}

#[test]
fn a_smooth_rom_passes_and_waiting_does_not_dilute_the_mean() {
    let report = rom(1000, "").run("check a.asm --seconds 3 --json").success().json();
    assert_eq!((&report["mean_cycles"], &report["worst_cycles"]), (&3006.into(), &3006.into()));
    assert_eq!(report["slowest_smooth_hz"], 3006 * 60);
    assert_eq!(report["worst_in"][0], "busy");
    assert!((119..=121).contains(&report["frames"].as_u64().unwrap()));
}

#[test]
fn a_slow_rom_fails() {
    rom(6000, "").run("check a.asm --seconds 2").failure(&[
        "NOT smooth",
        "18006 cycles",
        "budget of 16666",
    ]);
    rom(6000, "").run("check a.asm --seconds 2 --hz 2M").success();
}

#[test]
fn the_manifests_budget_holds_to_the_cycle() {
    let folder = rom(1000, "");
    for (budget, code) in [(3006, 0), (3005, 1)] {
        folder.write(
            "rom.toml",
            format!("name = 'a'\nsources = ['a.asm']\n[check]\nseconds = 2\nbudget = {budget}"),
        );
        assert_eq!(folder.run("check .").code, Some(code));
    }
}

#[test]
fn the_report_says_which_limit_was_passed_and_another_map_is_judged_by_the_clock() {
    let folder = rom(1000, "");
    folder.write("m.ppm", "P3 1 1 255 0 0 0");
    folder
        .write("rom.toml", "name = 'a'\nsources = ['a.asm']\n[check]\nseconds = 2\nbudget = 3000");
    let outcome =
        folder.run("check .").failure(&["OVER ITS BUDGET", "the manifest sets; none took"]);
    assert!(!outcome.stdout.contains("NOT smooth"), "{outcome:?}");
    folder.run("check . --map m.ppm").success();
    folder.run("check . --map m.ppm --budget 2000").failure(&["2000 cycles, which was asked for"]);
    folder
        .run("check . --hz 100k --seconds 12")
        .failure(&["NOT smooth", "is a 60th of a second at 100"]);
}

#[test]
fn a_game_that_the_keys_never_start_gets_a_warning() {
    let folder =
        rom(1, "keyboard r3\ncmp r3, 0x120\njne go\n.repeat 82\nadd r4, r4, 1\n.endrepeat\ngo:");
    let report = folder.run("check a.asm --seconds 2 --json").success().json();
    // 5 for the screen, 3 for the key, 4 for the loop, 6 for the wait and the jump back.
    assert_eq!(report["code_run"], 19.0 / (19.0 + 82.0));
    assert!(report["warnings"][0].as_str().unwrap().contains("only 19% of the code ran"));
    folder.write("k", "1 tap space");
    let report = folder.run("check a.asm --seconds 2 --keys k --json").success().json();
    assert_eq!((&report["code_run"], &report["warnings"]), (&1.0.into(), &serde_json::json!([])));
}

#[test]
fn only_the_first_second_is_exempt() {
    let start_up = |rounds: u32, hz: &str| {
        let source = format!(
            "time_0 r1\nli r2, {rounds}\nbusy:\nsub r2, r2, 1\ncmp r2, 0\njne busy\nidle:\nwait\njmp idle"
        );
        Folder::with_program(&source).run(&format!("check a.asm --seconds 3 --hz {hz}"))
    };
    start_up(330_000, "1M").success();
    start_up(350_000, "1M").failure(&["more than the budget", "at 1.05 s"]);
    // On a slower clock the same start-up is allowed, and no longer one.
    start_up(330_000, "500k").success();
    start_up(350_000, "500k").failure(&["more than the budget", "at 2.10 s"]);
}

#[test]
fn a_rom_that_erases_and_redraws_flickers() {
    let body = "mov r3, 255\nstore_8 [0x8052], zr\nstore_8 [0x8052], r3";
    rom(1, body).run("check a.asm --seconds 2").failure(&["flicker", "(2, 1)", "a.asm:9"]);
}

#[test]
fn flicker_is_a_visible_byte_changing_twice() {
    let flip = "xor r4, r4, 0x4000\nadd r5, r4, 0x8000\nscreen r1, r5\n";
    let hidden = "xor r6, r4, 0xC000\nadd r3, r3, 1\nstore_8 [r6], zr\nstore_8 [r6], r3\n";
    let cases = [
        ("one change", "add r3, r3, 1\nstore_8 [0x8000], r3".to_owned(), false),
        (
            "the same value again",
            "add r3, r3, 1\nstore_8 [0x8000], r3\nstore_8 [0x8000], r3".to_owned(),
            false,
        ),
        ("just off the screen", "store_8 [0x92C0], r1\nstore_8 [0x92C0], zr".to_owned(), false),
        ("a word that ends on it", "store_32 [0x7FFD], r1\nstore_32 [0x7FFD], zr".to_owned(), true),
        ("redrawn on the hidden page", format!("{hidden}{flip}"), false),
        ("drawn after the flip", format!("{hidden}{flip}store_8 [r6], zr"), true),
        ("flipped twice", format!("{hidden}{flip}{flip}"), true),
    ];
    for (name, body, flickers) in cases {
        let report = rom(1, &body).run("check a.asm --seconds 1.2 --json").json();
        assert_eq!(report["flickering_frames"] != 0, flickers, "{name}");
        assert_eq!(report["smooth"], !flickers, "{name}");
    }
}

#[test]
fn a_rom_must_keep_reading_the_clock() {
    let cases = [
        ("spin:\nnop\njmp spin", "never read the clock"),
        (".repeat 70\nwait\n.endrepeat\nspin:\nnop\njmp spin", "stopped reading the clock"),
        (".repeat 70\nwait\n.endrepeat\nend: jmp end", "jump to itself at a.asm:4"),
    ];
    for (source, phrase) in cases {
        Folder::with_program(source).run("check a.asm --seconds 2").failure(&[phrase]);
    }
}

#[test]
fn undefined_behaviour_fails() {
    rom(1, "lsl r3, r3, 32").run("check a.asm --seconds 2").failure(&["a.asm:7: a shift by 32"]);
}

#[test]
fn a_check_too_short_to_judge_fails() {
    rom(6000, "").run("check a.asm --seconds 0.5").failure(&["within its first second"]);
}

#[test]
fn the_default_keys_reach_the_program() {
    let folder = rom(1, "keyboard r3\ncmp r3, 0x104\njne go\nlsl r3, r3, 32\ngo:");
    folder.run("check a.asm --seconds 10").failure(&["shift by 32"]);
    folder.write("k", "1 tap up");
    folder.run("check a.asm --seconds 10 --keys k").success();
}

#[test]
fn the_frames_of_the_manifests_tests_count() {
    // The last clock read, the jump back, the call and the start of the wait.
    let frame = |cells: u64| 1 + 1 + 5 + SWEEP_CYCLES + cells * CELL_CYCLES + 3;
    let six = "set.cells = [1, 1, 1, 1, 1, 1]";
    for more in [
        "at = 1.1 / seconds = 1.2",
        "at = 0.2 / seconds = 0.25",
        "at = 0.2 / seconds = 0.3 / settings.POINTS = 1",
    ] {
        let folder = sweeper(&format!("{six} / {more}"));
        let report = folder.run("check . --json").failure(&["1 of"]).json();
        assert_eq!(report["worst_cycles"], frame(6), "{more}");
        assert_eq!((&report["worst_test"], &report["tests"]), (&"first".into(), &1.into()));
        assert_eq!(report["worst_in"][0], "burn");
        assert_eq!(report["never_ran"], serde_json::json!(["stuck"]), "{more}");
    }
    let folder = sweeper(&format!("{six} / at = 1.5 / seconds = 2"));
    folder.run("check .").failure(&["NOT smooth", "and 1 test", "of the test `first`"]);
    folder.run("check . --hz 2M").success();
    let alone = folder.run("check . --seed 1").success().stdout;
    assert!(alone.contains("never ran             burn, stuck\n"), "{alone}");
}

#[test]
fn what_a_test_leaves_unjudged_gets_a_warning() {
    let six = "set.cells = [1, 1, 1, 1, 1, 1]";
    let call = format!("`sweep` takes {} cycles", SWEEP_CYCLES + 6 * CELL_CYCLES);
    let cases = [
        (format!("{six} / call = 'sweep'"), &*call),
        ("seconds = 1 / variables.score = 1".into(), "the test `first` fails: `score` is 7, not 1"),
        ("keys = 'missing.keys'".into(), "the test `first` fails: it could not be run"),
    ];
    for (test, phrase) in cases {
        let said = sweeper(&test).run("check .").success().stdout;
        assert!(said.contains(&format!("warning: {phrase}")), "{said}");
    }
    let folder = rom(1, "keyboard r3\ncmp r3, 0x120\njne go\nli r2, 9000\njmp busy\ngo:");
    let test = "[[test]]\nname = 'early'\nkeys = ['0.2 tap space']\nseconds = 0.5";
    folder.write("rom.toml", format!("sources = ['a.asm']\ncheck.seconds = 2\n{test}"));
    let said = folder.run("check .").success().stdout;
    assert!(said.contains("`early` has a frame over the budget in its first second"), "{said}");
}

#[test]
fn a_test_that_hangs_or_runs_away_fails_the_check() {
    let cases =
        [("spin: nop\njmp spin", "stopped reading the clock"), ("jmp 0x4000", "empty memory")];
    for (fault, phrase) in cases {
        let folder = rom(1, &format!("keyboard r3\ncmp r3, 0x120\njne go\n{fault}\ngo:"));
        let test = "[[test]]\nname = 'space'\nkeys = ['1.2 tap space']\nseconds = 1.5";
        folder.write("rom.toml", format!("sources = ['a.asm']\ncheck.seconds = 2\n{test}"));
        folder.run("check .").failure(&["problem: in the test `space`", phrase]);
    }
}
