//! A quick sample of the measurement, which is the example `measure`.

use crate::seeded::mistakes::{AMONG_THE_REPAIRS, OTHERS, Slip};
use crate::seeded::oracle::Oracle;
use crate::seeded::save::Save;
use crate::seeded::{Score, Trial};

fn sample(right: &Save, slips: &[Slip], count: usize) -> Score {
    let (mut oracle, mut score) = (Oracle::new(right, 4000), Score::default());
    let trials = (10_000..).zip(slips.iter().cycle());
    let trials =
        trials.filter_map(|(seed, &slip)| Trial::new(right, &mut oracle, &[slip], seed, |_, _| {}));
    for trial in trials.take(count) {
        let mistake = &trial.mistakes[0];
        println!("{:?}, rank {:?}: {}", mistake.slip, trial.rank(mistake), mistake.about);
        assert!(
            trial.outcome.as_ref().is_ok_and(|it| it.not_built.is_empty()),
            "{}",
            mistake.about
        );
        score.add(&trial);
    }
    println!("{}\n{score}", Score::HEADING);
    assert_eq!((score.passed, score.unjudged), (0, 0));
    score
}

fn assert_on_target(score: &Score) {
    let named = score.trials - score.noted;
    assert!(100 * score.first >= 80 * named && 100 * score.three >= 95 * named);
}

#[test]
fn mistakes_in_the_cpu_of_words_are_named() {
    assert_on_target(&sample(&Save::words(), &AMONG_THE_REPAIRS, 16));
}

#[test]
fn mistakes_in_the_cpu_of_gates_are_named() {
    assert_on_target(&sample(&Save::gates(), &[Slip::Sibling, Slip::WireMissing], 2));
}

#[test]
fn mistakes_that_no_repair_undoes_do_not_pass() {
    sample(&Save::words(), &OTHERS, 3);
}

#[test]
#[ignore = "needs the players' saves, in the folder that SYMPHONY_SHARED names"]
fn mistakes_in_a_players_cpu_are_named() {
    assert_on_target(&sample(&Save::players(), &AMONG_THE_REPAIRS, 48));
}

/// The mistake of this seed, which `about` describes, is the first suspect and is mended.
#[track_caller]
fn assert_named(right: &Save, slip: Slip, seed: u64, about: &str) {
    let trial = Trial::new(right, &mut Oracle::new(right, 4000), &[slip], seed, |_, _| {}).unwrap();
    let (mistake, diagnosis) = (&trial.mistakes[0], trial.outcome.as_ref().unwrap());
    assert!(mistake.about.contains(about), "{}", mistake.about);
    assert!(trial.rank(mistake) == Some(0) && diagnosis.is_mended, "{diagnosis}");
}

#[test]
fn a_component_that_is_there_is_not_added_again() {
    assert_named(&Save::words(), Slip::InputsUnwired, 5007, "Switch at (30, -29) has no input");
    assert_named(&Save::words(), Slip::Nudged, 5245, "indexer at (-1, 0) lies at (1, -2)");
}

#[test]
fn a_wrong_constant_is_not_made_up_for_by_a_carry() {
    assert_named(&Save::words(), Slip::Constant, 5029, "Constant at (-10, 24) is set to 3");
}

#[test]
fn a_failure_may_depend_on_what_lies_behind_it_in_memory() {
    assert_named(&Save::words(), Slip::Width, 9326, "Load port at (-57, -14) is 64 bits wide");
}

#[test]
#[ignore = "needs the players' saves, in the folder that SYMPHONY_SHARED names"]
fn repairs_that_leave_logic_dead_do_not_end_the_search() {
    assert_named(&Save::players(), Slip::Constant, 5013, "Constant at (1680, 0) is set to 8");
}
