//! `simulator validate`, and `--fault`.

use crate::Folder;
use symphony_files::Memory;

/// A level author's test in the game's own language: check 3 tries `asr`, and check 4 `cmp`.
const TEST: &str = "
const CHECK_ALU_ASR = 3
const CHECK_COMPARE = 4
    nor r1, zr, zr
    asr r2, r1, 4
    cmp r1, r2
    jne bad_alu
    cmp r1, zr
    jge bad_compare
    out 0xC0DE
    jmp end
bad_alu:
    out 0xE003
    jmp end
bad_compare:
    out 0xE004
end:
    jmp end
";

fn folder() -> Folder {
    Folder::with(&[("a.asm", TEST)])
}

#[test]
fn each_outcome_is_told_apart() {
    let expected = [
        ("pc-stuck:2:low", "hung"),
        ("asr-as-lsr", "named"),
        ("signed-as-unsigned", "named"),
        ("register-stuck:r2:9:low", "misnamed"),
        ("clock-stopped", "missed"),
        ("recording-off", "needs_a_person"),
    ];
    for (fault, outcome) in expected {
        let result = folder().run(&format!("validate a.asm --json --only {fault}"));
        assert_eq!(result.code, Some(i32::from(outcome == "missed")), "{fault}");
        assert_eq!(result.json()["machines"][0]["outcome"], outcome, "{fault}");
    }
}

#[test]
fn units_can_be_given_on_the_command_line() {
    let folder = Folder::with(&[("a.asm", &TEST.replace("CHECK_", "STEP_"))]);
    let unnamed = folder.run("validate a.asm --only asr-as-lsr --json").success();
    assert!(unnamed.stderr.contains("--unit"));
    assert_eq!(unnamed.json()["total"]["misnamed"], 1);
    let named = folder.run("validate a.asm --only asr-as-lsr --json --unit ALU=1,2-3").success();
    assert_eq!(named.json()["total"]["named"], 1);
    for bad in ["alu", "adder=1", "alu=", "alu=5-3", "alu=4096"] {
        assert_eq!(folder.run(&format!("validate a.asm --unit {bad}")).code, Some(2), "{bad}");
    }
}

#[test]
fn a_comment_is_a_constant_only_in_a_built_text() {
    let named = |text: &str| {
        let outcome =
            Folder::with(&[("a.asm", text)]).run("validate a.asm --only asr-as-lsr --json");
        outcome.success().json()["total"]["named"] == 1
    };
    assert!(!named(&TEST.replace("const CHECK_ALU", "; CHECK_ALU")));
    let built = symphony_language::analyze_text(
        &Memory::default(),
        "a.asm",
        TEST.as_bytes(),
        &Default::default(),
    )
    .into_program()
    .unwrap()
    .text;
    assert!(built.contains("; CHECK_ALU_ASR = 3"));
    assert!(named(&built) && named(&built.replace('\n', "\r\n")));
}

#[test]
fn the_table_lists_what_was_missed() {
    folder().run("validate a.asm --only clock").failure(&[
        "Missed:",
        "clock-unlatched",
        "faulty machines passed",
    ]);
}

#[test]
fn a_program_that_does_not_pass_a_healthy_machine_is_not_graded() {
    Folder::with(&[("a.asm", "out 0xE005")]).run("validate a.asm").failure(&["healthy", "check 5"]);
    Folder::with(&[("a.asm", "a: nop\njmp a")])
        .run("validate a.asm --cycles 999")
        .failure(&["no verdict in 999"]);
}

#[test]
fn a_fault_can_be_run_and_a_misspelt_one_gets_a_suggestion() {
    assert_eq!(folder().run("run a.asm --headless").success().values(), [0xC0DE]);
    assert_eq!(
        folder().run("run a.asm --headless --fault ASR-as-lsr").success().values(),
        [0xE003]
    );
    for (name, hint) in
        [("asr_as_lsr", "`asr-as-lsr`"), ("register-stuck:r5", "register-stuck:flags:31:high")]
    {
        let refused = folder().run(&format!("run a.asm --headless --fault {name}"));
        assert!(refused.code == Some(2) && refused.stderr.contains(hint), "{refused:#?}");
    }
}

#[test]
fn a_fault_outlasts_a_reset() {
    let folder =
        Folder::with(&[("a.asm", &TEST.replace("end:\n", "end: nop\n")), ("keys", "0.01 reset")]);
    let outcome = folder.run("run a.asm --headless --seconds 0.02 --keys keys --fault asr-as-lsr");
    assert_eq!(outcome.success().values(), [0xE003, 0xE003]);
}

#[test]
fn the_list_gives_kinds_or_their_faults() {
    assert!(folder().run("validate --list").success().stdout.contains("asr fills with zeros"));
    let faults = folder().run("validate --list --only pc-narrow").success();
    assert_eq!(faults.stdout, "pc-narrow:8\npc-narrow:16\n");
}

#[test]
fn what_no_self_test_can_judge_is_not_tried_and_is_said_to_be_left() {
    let outcome = folder().run("validate a.asm --only in-narrow").success();
    assert!(outcome.stdout.contains("Not tried: 2") && outcome.stdout.contains("--level"));
}

#[test]
fn a_write_enable_that_is_always_on_passes_and_is_no_miss() {
    let (folder, only) = (folder(), "--only writes-without-result");
    let faults = folder.run(&format!("validate --list {only}")).success().stdout;
    // `nop`, `screen`, eleven jumps and four stores.
    assert_eq!(faults.lines().count(), 17);
    for fault in faults.lines() {
        let run = format!("run selftest --headless --cycles 200000 --fault {fault}");
        assert_eq!(folder.run(&run).success().values()[0], 0xC0DE, "{fault}");
    }
    folder.run("level --fault writes-without-result:store_8").success();

    let report = folder.run(&format!("validate selftest {only} --json")).success().json();
    assert_eq!(report["impossible"].as_array().unwrap().len(), 17);
    assert_eq!(report["total"]["missed"], 0);
    let report = folder.run(&format!("validate --level {only} --json")).success().json();
    assert_eq!(report["total"]["unseeable"], 17);
}
