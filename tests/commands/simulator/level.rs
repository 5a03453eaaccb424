//! `simulator level`, and `simulator validate --level`.

use serde_json::{Value, json};

use crate::Folder;

/// A folder whose `a.asm` has these lines, and then stays where it is.
fn folder(lines: &str) -> Folder {
    Folder::with(&[("a.asm", &format!("{}\nend: jmp end\n", lines.replace(" / ", "\n")))])
}

/// The tick, what went wrong and where, and both values; or null for a pass.
fn failure(lines: &str, options: &str) -> Value {
    let outcome = folder(lines).run(&format!("level a.asm --json {options}"));
    let report = outcome.json();
    assert_eq!(outcome.code, Some(i32::from(report["verdict"] != "pass")), "{outcome:#?}");
    let it = &report["failure"];
    match it.is_null() {
        true => Value::Null,
        false => json!([it["tick"], it["what"], it["which"], it["expected"], it["found"]]),
    }
}

#[test]
fn each_thing_that_is_compared_fails_the_level_in_its_tick() {
    let cases = [
        ("nop", "screen-unlinked", json!([0, "screen_link", null, null, null])),
        ("jmp 8 / nop", "jmp-ignored", json!([1, "program_counter", null, 8, 4])),
        ("nop / out 6", "out-stuck:0:high", json!([1, "output", null, 6, 7])),
        ("out 6", "out-ignored", json!([0, "output", null, 6, null])),
        ("keyboard r2", "recording-off", json!([0, "register", 2, 0x103, 0])),
        ("add zr, zr, 5", "zero-writable", json!([0, "register", 0, 0, 5])),
        ("store_8 [10000], zr", "store-data-stuck:1:high", json!([0, "memory", 10000, 0, 2])),
        ("store_8 [10999], zr", "store-data-stuck:1:high", json!([0, "memory", 10999, 0, 2])),
        ("pstore [995], zr", "pstore-data-stuck:0:high", json!([0, "persistent", 998, 0, 1])),
        ("screen zr, 0x102", "screen-value-narrow:8", json!([0, "screen_setting", 0, 0x102, 2])),
        ("screen zr, 2", "screen-number-stuck:1:high", json!([0, "screen_setting", 0, 2, 0])),
        // The registers come before the screen.
        ("screen zr, 1", "writes-flags:screen", json!([0, "register", 15, 0, 1])),
    ];
    for (lines, fault, expected) in cases {
        assert_eq!(failure(lines, ""), Value::Null, "{lines}");
        assert_eq!(failure(lines, &format!("--fault {fault}")), expected, "{lines}");
    }
}

#[test]
fn what_the_game_does_not_compare_goes_unnoticed() {
    let high = "--fault store-data-stuck:1:high";
    assert_eq!(failure("store_8 [9999], zr / store_8 [11000], zr", high), Value::Null);
    let loaded = failure("store_8 [11000], zr / load_8 r1, [11000]", high);
    assert_eq!(loaded, json!([1, "register", 1, 0, 2]));
    // The store turns a `nop` into `out zr`, and the ideal CPU is given that word too.
    assert_eq!(failure("store_8 [4], zr / nop / jmp 12", high), Value::Null);
}

#[test]
fn the_window_has_45002_ticks() {
    // 1 + 3 * 15,000 ticks, and then some more before the one that cannot be followed.
    let counted = "add r1, zr, 15000 / again: sub r1, r1, 1 / cmp r1, 0 / jne again";
    assert_eq!(failure(&format!("{counted} / pload r1, [996]"), "")[0], 45_001);
    assert_eq!(failure(&format!("{counted} / nop / pload r1, [996]"), ""), Value::Null);
}

#[test]
fn a_program_that_the_check_cannot_follow_is_blamed() {
    let cases = [
        ("pstore [996], zr", "persistent_address", json!(996)),
        ("li r1, 1 << 24 / pload r1, [r1]", "persistent_address", json!(1 << 24)),
        ("add r1, zr, 8 / screen r1, 0", "screen_setting_number", json!(8)),
        ("nop / store_32 [1], zr", "overwrites_itself", json!(null)),
        ("nor r1, zr, zr / load_16 r1, [r1]", "straddle", json!(u32::MAX)),
        ("li r1, 0xFFFFFE / jmp r1", "straddle", json!(0xFF_FFFE)),
        ("li r1, 1 << 24 / jmp r1", "far_fetch", json!(1 << 24)),
        ("li r1, 0xFFFFFC / jmp r1", "far_fetch", json!(1 << 24)),
        ("time_0 r1 / time_1 zr", "time_into_zr", json!(null)),
        ("asr r1, r1, 32", "shift", json!(32)),
        ("U32 0x2B000000", "unknown_op", json!(null)),
    ];
    for (lines, what, which) in cases {
        let found = failure(lines, "");
        assert_eq!((&found[1], &found[2]), (&json!(what), &which), "{lines}");
    }
    let near =
        "pload r1, [995] / add r1, zr, 7 / screen r1, 9 / lsl r1, r1, 31 / store_8 [$ + 1], zr";
    assert_eq!(failure(near, ""), Value::Null);
    assert_eq!(failure("time_1 zr / time_0 zr", ""), Value::Null);
    folder("lsl r1, r1, 40").run("level a.asm").failure(&["cannot follow", "shift by 40"]);
}

#[test]
fn a_far_jump_fails_a_right_cpu_in_the_tick_after_it() {
    let folder = Folder::with(&[("a.asm", include_str!("../../samples/faults/far-jump.asm"))]);
    for cpu in ["", "--circuit example"] {
        let phrases = ["cannot follow", "tick 4", "0x1000010", "a.asm:4", "the tick before"];
        folder.run(&format!("level a.asm {cpu}")).failure(&phrases);
    }
}

#[test]
fn in_reads_the_games_own_value_for_its_tick() {
    // The address that cannot be followed shows what was read.
    for (tick, value) in [(0, 31), (3, 11), (254, 178), (255, 456_653_457)] {
        let lines = format!("{}in r1 / add r1, r1, 1000 / pload r1, [r1]", "nop / ".repeat(tick));
        for cpu in ["", "--circuit example"] {
            let found = failure(&lines, cpu);
            assert_eq!(
                (&found[0], &found[2]),
                (&json!(tick + 2), &json!(value + 1000u32)),
                "{cpu}"
            );
        }
    }
}

#[test]
fn the_devices_give_what_the_level_gives() {
    // Whatever is unexpected leads to something that the check cannot follow.
    let keys = [3, 2, 3, 2, 2, 1, 2, 2, 1, 2, 2, 3].into_iter().flat_map(|it| [0x100 + it, it]);
    let reads =
        keys.chain([0]).map(|event| format!("keyboard r1 / cmp r1, {event} / jne wrong / "));
    let lines = reads.collect::<String>()
        + "in r1 / cmp r1, 255 / jae wrong / add r2, zr, 99 / wait: count_down r2 / \
           in r1 / in r2 / cmp r1, r2 / je wrong / cmp r1, 0xFFFF / jbe wrong / \
           time_0 r1 / time_1 r1 / cmp r1, 0 / jne end / wrong: pload r1, [999]";
    let lines = lines.replace("count_down r2", "sub r2, r2, 1 / cmp r2, 0 / jne wait");
    for options in ["", "--seed 7", "--hz 10k"] {
        assert_eq!(failure(&lines, options), Value::Null, "{options}");
    }
}

#[test]
fn a_failure_gives_the_tick_the_line_and_both_values() {
    let folder = folder("nor r1, zr, zr / asr r2, r1, 4 ; keeps the sign");
    folder.run("level a.asm --fault asr-as-lsr --screenshot a.png").failure(&[
        "tick 1",
        "a.asm:2",
        "; keeps the sign",
        "register r2 is 0x0fffffff, but should be 0xffffffff",
    ]);
    assert!(folder.read("a.png").starts_with(b"\x89PNG"));
    folder.run("level a.asm --screenshot a.asm").failure(&["a.asm"]);
    assert!(folder.run("level a.asm").success().stdout.contains("45002 ticks"));
}

#[test]
fn another_encoding_is_refused_without_blaming_the_cpu() {
    let stock = include_str!("../../../asm/isa/symphony-io-level.isa");
    let folder = folder("nop");
    folder.write("own.isa", stock.replace("r1 0001", "r1 0010").replace("r2 0010", "r2 0001"));
    for command in ["level", "validate --level"] {
        folder.run(&format!("{command} a.asm --isa own.isa")).failure(&["only stock Symphony"]);
    }
}

#[test]
fn any_program_can_be_graded() {
    let folder = folder("keyboard r1");
    let expected = [
        ("recording-off", "caught"),
        ("read-next-unwired", "missed"),
        ("key-code-stuck:1:high", "missed"),
        ("key-code-stuck:2:low", "unseeable"),
        ("persistent-address-crossed:9", "missed"),
        ("persistent-address-crossed:10", "unseeable"),
    ];
    for (fault, outcome) in expected {
        let result = folder.run(&format!("validate a.asm --level --json --only {fault}"));
        assert_eq!(result.code, Some(i32::from(outcome == "missed")), "{fault}");
        assert_eq!(result.json()["machines"][0]["outcome"], outcome, "{fault}");
    }
    folder.run("validate a.asm --level --only keyboard").failure(&["codes 1 to 3", "Missed:"]);
    self::folder("pload r1, [999]").run("validate a.asm --level").failure(&["cannot follow"]);
}

#[test]
fn only_with_no_program_named_is_it_pacman_s_variant() {
    let folder = Folder::with(&[]);
    // The default PacMan reads one key in the window, so it cannot see this.
    let fault = "read-next-unwired";
    folder.run(&format!("level --fault {fault}")).failure(&["10_start.asm", "keyboard"]);
    folder.run(&format!("level pacman --fault {fault}")).success();
    folder.run(&format!("level --variant mini --fault {fault}")).success();
    folder.run(&format!("validate --level --only {fault}")).success();
    folder.run(&format!("validate pacman --level --only {fault}")).failure(&["Missed"]);
}

#[test]
fn the_bundled_circuit_wins_the_level() {
    let report = Folder::with(&[]).run("level --circuit example --json").success().json();
    assert_eq!((&report["verdict"], &report["ticks"]), (&json!("pass"), &json!(45_002)));
}
