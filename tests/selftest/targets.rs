//! What the self-test must achieve on the catalogue of faults.

use symphony_judge::validate::{Judge, Outcome, Validation, Verdict, run_to_verdict};
use symphony_machine::fault::{Detection, Fault, FaultKind, Unit};
use symphony_session::{Script, Session};

use crate::CYCLES;

fn assert_targets(name: &str, variant: Option<&str>) {
    let program = symphony_tests::rom(name, variant);
    let validation = Validation::new(&program, Session::config(&program, &Script::default()));
    let report = validation.run(Fault::all()).unwrap();
    let machines = report.trials.len();
    assert!(
        matches!(&report.judge, Judge::SelfTest(it) if it.healthy_cycles <= CYCLES),
        "{report}"
    );
    assert!(report.kinds().count() >= 60 && machines >= 1000, "{report}");
    assert_eq!(report.count(Outcome::Missed), 0, "{report}");
    // The faults that need a person count against it here, though no program could name them.
    assert!(report.count(Outcome::Named) * 100 >= machines * 90, "{report}");
    for trial in report.trials.iter().filter(|trial| trial.outcome == Outcome::NeedsAPerson) {
        assert!(matches!(trial.fault.kind.unit, Unit::Screen | Unit::Keyboard), "{trial:?}");
    }
}

#[test]
fn the_self_test_alone_meets_the_targets_on_every_address_line() {
    assert_targets("selftest", None);
}

#[test]
fn the_manual_lists_every_check_and_every_fault_that_needs_a_person() {
    let manual = include_str!("../../docs/selftest.md");
    for kind in FaultKind::all().iter().filter(|kind| kind.detection == Detection::Person) {
        assert!(manual.contains(&format!("`{}`", kind.name)), "{}", kind.name);
    }
    let program = crate::rom();
    let units = symphony_judge::validate::Units::of(&program);
    for check in 1..=crate::value(&program, "ST_CHECKS") as u16 {
        let row = format!("| {check} | {} |", units.get(check).unwrap());
        assert!(manual.contains(&row), "{row}");
    }
}

#[test]
fn pacman_meets_the_targets() {
    assert_targets("pacman", None);
}

#[test]
fn mini_meets_the_targets_in_64_kib() {
    assert_eq!(symphony_tests::rom("pacman", Some("mini")).settings.memory, Some(1 << 16));
    assert_targets("pacman", Some("mini"));
}

#[test]
fn every_variant_of_pacman_starts_with_the_self_test() {
    for variant in [None, Some("res-2"), Some("mini"), Some("snackman")] {
        let program = symphony_tests::rom("pacman", variant);
        let verdict = run_to_verdict(&mut crate::healthy(&program, ""), CYCLES);
        assert_eq!(verdict, Some(Verdict::Passed), "{variant:?}");
        assert!(program.memory_used <= crate::value(&program, "SELFTEST_MEMORY").into());
    }
}

#[test]
fn the_text_that_a_player_pastes_is_graded_on_the_same_terms() {
    let built = symphony_tests::rom("pacman", None);
    let pasted = symphony_tests::build_source(&built.text);
    let [built, pasted] = [&built, &pasted].map(|it| Validation::new(it, Default::default()));
    assert_eq!(pasted.units, built.units);
    assert_eq!(pasted.memory_needed, built.memory_needed);
}

#[test]
fn an_address_in_a_pasted_text_is_no_check() {
    let source = "const CHECK_JUMP = 4\ncheck_alu: load_32 r1, [check_alu + 4]\njmp $";
    let pasted = symphony_tests::build_source(&symphony_tests::build_source(source).text);
    let units = Validation::new(&pasted, Default::default()).units;
    assert_eq!(units.get(4), Some(Unit::Jump));
}
