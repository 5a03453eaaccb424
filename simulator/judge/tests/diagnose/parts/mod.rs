//! Our solution of each part level wins it, and with a seeded mistake it loses and is diagnosed.

pub mod board;
mod oracle;
pub mod solutions;

use std::collections::{BTreeMap, BTreeSet};
use std::env;

use anyhow::anyhow;
use fastrand::Rng;
use rayon::prelude::*;
use symphony_circuit::{Component, Point};
use symphony_files::Memory;
use symphony_isa::Isa;
use symphony_judge::campaign::{LEVELS, Level, LevelKind};
use symphony_judge::{Attempt, Diagnosis, Goal, Outcome, Verdict, diagnose_saved, verdict};
use symphony_session::front::Saved;

use self::board::Board;
use self::oracle::Oracle;
use self::solutions::{SOLUTIONS, Wiring};
use crate::seeded::mistakes::Slip::{self, *};
use crate::seeded::save::Save;

const SLIPS: [Slip; 10] = [
    WireMissing,
    Sibling,
    WireMoved,
    PinsExchanged,
    Width,
    WireMissing,
    Sibling,
    WireMoved,
    Constant,
    Setting,
];

fn saved(save: &Save) -> Saved {
    Saved {
        name: "Ours".into(),
        circuit: save.main().clone(),
        format: None,
        foundry: save.foundry(),
        custom_folders: BTreeMap::new(),
        advice: Default::default(),
        file: None,
        folder: None,
        isa: None,
    }
}

pub fn judge(level: &'static Level, save: &Save) -> Verdict {
    let attempt = Attempt {
        level,
        files: &Memory::default(),
        saved: Some(saved(save)),
        fault: None,
        wire: Default::default(),
        build: &|_, _| Err(anyhow!("a part has no program")),
        game_folder: None,
        options: Default::default(),
    };
    verdict(attempt, &mut drop).unwrap_or_else(|error| panic!("{}: {error:#}", level.id))
}

fn diagnose(level: &'static Level, save: &Save) -> anyhow::Result<Diagnosis> {
    diagnose_saved(
        &symphony_files::Memory::default(),
        saved(save),
        Goal::Level(level),
        Isa::symphony(),
        &mut drop,
    )
}

/// What a player cannot change.
fn locked(save: &Save) -> Vec<Component> {
    let locked = save.main().components.iter().filter(|it| it.locked);
    locked.map(|it| Component { position: Point::default(), ..it.clone() }).collect()
}

/// What was made of a mistake that changes a solution's behaviour.
struct Trial {
    slip: Slip,
    loses: bool,
    /// Where the mistake stands among the suspects, from 0.
    rank: Option<usize>,
}

/// Up to `count` different mistakes in one solution. Each miss is described on stdout.
fn trials(&(id, wiring): &(&str, Wiring), first_seed: u64, count: usize) -> Vec<Trial> {
    let level = Level::with_id(id).unwrap();
    let right = Board::solve(level, wiring);
    let (oracle, mut seen) = (Oracle::new(level, &right), BTreeSet::new());
    let mut seeds =
        Rng::with_seed(id.bytes().fold(first_seed, |sum, it| sum.rotate_left(7) ^ u64::from(it)));
    let trial = |_| {
        let (mut save, slip) = (right.clone(), SLIPS[seeds.usize(..SLIPS.len())]);
        let mistake = slip.make(&mut save, &mut seeds.fork())?;
        if locked(&save) != locked(&right)
            || !seen.insert(mistake.about.clone())
            || !oracle.sees_change(&save)
        {
            return None;
        }
        let (verdict, diagnosis) = (judge(level, &save), diagnose(level, &save));
        let suspects = diagnosis.as_ref().map(Diagnosis::suspects).unwrap_or_default();
        let rank = suspects.iter().position(|it| mistake.is_at(&it.place));
        let loses = verdict.outcome == Outcome::Lost;
        if !loses || rank != Some(0) {
            let said = diagnosis.map_or_else(|error| error.to_string(), |it| it.to_string());
            println!("== {id}, {}, rank {rank:?}: {}\n{said}", verdict.outcome, mistake.about);
        }
        Some(Trial { slip, loses, rank })
    };
    (0..8 * count + 20).filter_map(trial).take(count).collect()
}

/// Asserts that every mistake loses, and gives the percentage whose first suspect is right.
fn measure(first_seed: u64, count: usize) -> f64 {
    let of_level = |solution: &(&str, Wiring)| {
        let trials = trials(solution, first_seed, count);
        let first = trials.iter().filter(|it| it.rank == Some(0)).count();
        println!("{}: {first} of {} named first", solution.0, trials.len());
        assert!(!trials.is_empty(), "no mistake was made in {}", solution.0);
        trials
    };
    let all: Vec<Trial> = SOLUTIONS.par_iter().flat_map_iter(of_level).collect();
    let row = |name: &str, trials: Vec<&Trial>| {
        let within =
            |ranks| trials.iter().filter(|it| it.rank.is_some_and(|it| it < ranks)).count();
        let [first, three] = [1, 3].map(|ranks| 100.0 * within(ranks) as f64 / trials.len() as f64);
        let lost = trials.iter().filter(|it| it.loses).count();
        println!("| {name} | {} | {lost} | {first:.1}% | {three:.1}% |", trials.len());
        first
    };
    println!("| Mistake | Trials | Lose | First | In three |");
    for slip in BTreeSet::from(SLIPS) {
        row(&format!("{slip:?}"), all.iter().filter(|it| it.slip == slip).collect());
    }
    let first = row("All", all.iter().collect());
    assert!(all.iter().all(|it| it.loses), "a mistake does not lose");
    first
}

#[test]
fn every_part_level_has_a_solution() {
    let parts = LEVELS.iter().filter(|level| level.kind == LevelKind::Part);
    assert!(parts.map(|level| level.id).eq(SOLUTIONS.iter().map(|it| it.0)));
}

#[test]
fn each_solution_wins_and_is_proved() {
    let complaint = |&(id, wiring): &(&str, Wiring)| {
        let level = Level::with_id(id).unwrap();
        let save = Board::solve(level, wiring);
        let verdict = judge(level, &save);
        let is_right =
            verdict.outcome == Outcome::Won && diagnose(level, &save).unwrap().is_proved();
        (!is_right).then(|| format!("{id}: {verdict}"))
    };
    let complaints: String = SOLUTIONS.par_iter().filter_map(complaint).collect();
    assert!(complaints.is_empty(), "{complaints}");
}

#[test]
fn a_sample_of_mistakes_lose_and_are_named() {
    // So few leave room for chance.
    assert!(measure(1, 1) >= 90.0);
}

#[test]
#[ignore = "a measurement; SEED and MISTAKES choose the first seed and how many for each level"]
fn mistakes_in_parts_are_named() {
    let number = |name, default| env::var(name).map_or(default, |it| it.parse().unwrap());
    assert!(measure(number("SEED", 2027), number("MISTAKES", 8) as usize) >= 95.0);
}
