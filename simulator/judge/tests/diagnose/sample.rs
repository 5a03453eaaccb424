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
