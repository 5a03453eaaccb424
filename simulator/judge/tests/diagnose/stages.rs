//! Symphony's stages, and CPUs in the sandbox that have got as far as one.

use std::path::Path;
use std::sync::LazyLock;

use symphony_files::Memory;
use symphony_judge::campaign::{LEVELS, LevelKind};
use symphony_judge::level::{Stage, VARIANT};
use symphony_judge::{Attempt, Options, Outcome};
use symphony_language::{BuildOptions, DEFAULT_PROGRAM, Program, analyze};
use symphony_session::front::{Saved, WireOptions};

use crate::seeded::mistakes::{AMONG_THE_REPAIRS, OTHERS, Slip};
use crate::seeded::oracle::Oracle;
use crate::seeded::save::Save;
use crate::seeded::{Score, Trial, seed_of};

/// Those that compare the CPU with an ideal one.
const STAGES: [u8; 9] = [1, 2, 3, 4, 5, 6, 7, 8, 12];

/// `None` if it cannot even be run.
fn outcome(save: &Save, stage: u8) -> Option<Outcome> {
    static PACMAN: LazyLock<Program> = LazyLock::new(|| {
        let options = BuildOptions { variant: Some(VARIANT.into()), ..BuildOptions::default() };
        analyze(&Memory::default(), Path::new(DEFAULT_PROGRAM), &options).into_program().unwrap()
    });
    let (circuit, foundry) = (save.main().clone(), save.foundry());
    let attempt = Attempt {
        level: LEVELS.iter().find(|it| it.kind == LevelKind::SymphonyStage(stage)).unwrap(),
        files: &Memory::default(),
        saved: Some(Saved { circuit, foundry, ..Saved::built_in("example").unwrap() }),
        fault: None,
        wire: WireOptions::default(),
        build: &|_, _| Ok(PACMAN.clone()),
        game_folder: None,
        options: Options::default(),
    };
    symphony_judge::verdict(attempt, &mut drop).ok().map(|it| it.outcome)
}

fn solution(stage: u8) -> Save {
    Save { stage: Some(Stage(stage)), ..Save::cut_down(stage) }
}

/// Where a measurement's seeds start, and how many mistakes it makes for each stage.
fn extent(quick: usize) -> (u64, usize) {
    let number = |name| std::env::var(name).ok().map(|it| it.parse::<usize>().unwrap());
    (number("FIRST_SEED").unwrap_or(20_000) as u64, number("MISTAKES").unwrap_or(quick))
}

#[test]
fn a_right_solution_wins_its_stage_and_loses_the_next() {
    for stage in [1, 2, 3, 4, 5, 6, 7, 8, 9, 11, 12] {
        let save = solution(stage);
        assert_eq!(outcome(&save, stage), Some(Outcome::Won), "stage {stage}");
        if stage < 8 {
            assert_eq!(outcome(&save, stage + 1), Some(Outcome::Lost), "after stage {stage}");
            let diagnosis = save.diagnose().unwrap();
            assert!(diagnosis.to_string().starts_with("Proved right"), "{diagnosis}");
        }
    }
    assert_eq!(outcome(&solution(7), 12), Some(Outcome::Lost));
}

#[test]
fn in_the_sandbox_each_is_right_so_far() {
    let rest = "jumps, loads and stores, devices";
    for (stage, lacks) in [
        (1, &*format!("input and output, the ALU, immediates, {rest}")),
        (2, &format!("the ALU, immediates, {rest}")),
        (3, &format!("immediates, {rest}")),
        (4, rest),
        (5, "loads and stores, devices"),
        (6, "persistent memory, devices"),
        (7, "devices"),
    ] {
        let diagnosis = Save::cut_down(stage).diagnose().unwrap();
        let said = format!("Right so far. Not built yet: {lacks}. Proved right");
        assert!(
            diagnosis.to_string().starts_with(&said) && diagnosis.remarks.is_empty(),
            "{diagnosis}"
        );
    }
}

/// With `MISTAKES` and `FIRST_SEED` set, this is the measurement in `docs/diagnose-search.md`.
#[test]
fn mistakes_lose_their_stage_and_are_named() {
    let ((first_seed, count), mut all) = (extent(2), Score::default());
    for stage in STAGES {
        let right = solution(stage);
        let mut oracle = Oracle::new(&right, if stage == 1 { 1002 } else { 4097 });
        let seeds = first_seed + 1000 * u64::from(stage)..;
        let trials = seeds.filter_map(|seed| {
            let slip = AMONG_THE_REPAIRS[(seed + u64::from(stage)) as usize % 16];
            Some((seed, slip, Trial::new(&right, &mut oracle, &[slip], seed, |_, _| {})?))
        });
        for (seed, slip, trial) in trials.take(count) {
            let (mut wrong, mistake) = (right.clone(), &trial.mistakes[0]);
            slip.make(&mut wrong, &mut fastrand::Rng::with_seed(seed_of(seed, 0)));
            let (outcome, rank) = (outcome(&wrong, stage), trial.rank(mistake));
            println!("stage {stage}, {outcome:?}, rank {rank:?}: {}", mistake.about);
            assert!(matches!(outcome, Some(Outcome::Lost) | None), "{}", mistake.about);
            all.add(&trial);
        }
    }
    println!("{}\n{all}", Score::HEADING);
    assert_eq!((all.passed, all.noted, all.unjudged), (0, 0, 0));
    // A sample as small as the default one is allowed its one miss.
    assert!(all.trials - all.first <= all.trials.div_ceil(20));
}

#[test]
fn a_mistake_in_the_built_half_is_not_taken_for_something_unbuilt() {
    let slips = [Slip::WireMissing, Slip::WireMoved, Slip::WireMissing, OTHERS[0], OTHERS[3]];
    let (first_seed, count) = extent(2);
    for stage in 2..8 {
        let right = Save::cut_down(stage);
        let mut oracle = Oracle::new(&solution(stage), 2000);
        let seeds = first_seed + 1000 * u64::from(stage)..;
        let trials = seeds.filter_map(|seed| {
            Trial::new(&right, &mut oracle, &[slips[seed as usize % 5]], seed, |_, _| {})
        });
        for trial in trials.take(count) {
            let (mistake, diagnosis) = (&trial.mistakes[0], trial.outcome.as_ref());
            println!("stage {stage}, rank {:?}: {}", trial.rank(mistake), mistake.about);
            let diagnosis = diagnosis.unwrap();
            // Only the level looks into the register file.
            assert!(
                !diagnosis.passes() || diagnosis.to_string().contains("would lose"),
                "{diagnosis}"
            );
        }
    }
}

#[test]
fn a_feature_that_lacks_one_wire_is_built_wrong() {
    for (stage, label, pin) in [(4, "Operand B", 0), (4, "Operand B", 2), (2, "out", 0)] {
        let mut save = Save::cut_down(stage);
        let (point, id) = (save.pins(label)[pin], save.labelled(label).id);
        save.circuit("").wires.retain(|wire| !wire.ends().unwrap().contains(&point));
        let diagnosis = save.diagnose().unwrap();
        assert!(diagnosis.suspects().iter().take(2).any(|it| it.place.id == id), "{diagnosis}");
    }
}
