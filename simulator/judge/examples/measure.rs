//! Measures the diagnosis on seeded mistakes, for the tables of `docs/diagnose-search.md`.
//!
//! The arguments are, for each CPU, the numbers of single mistakes, of pairs, and of other mistakes;
//! then that of mistakes in an ALU of gates, and the first seed. Every miss is described on stderr.

#[path = "../tests/diagnose/seeded/mod.rs"]
mod seeded;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Mutex;

use cpu_time::ProcessTime;
use fastrand::Rng;
use seeded::mistakes::{AMONG_THE_REPAIRS, Mistake, OTHERS, Slip};
use seeded::oracle::Oracle;
use seeded::save::Save;
use seeded::{Score, Trial, seed_of};

const ORACLE_TICKS: usize = 30_000;
const THREADS: usize = 4;
const IN_GATES: [Slip; 4] = [Slip::Sibling, Slip::WireMissing, Slip::Sibling, Slip::WireMoved];

/// The slips for a seed.
type Slips = fn(u64) -> Vec<Slip>;

fn listed(n: u64) -> Slip {
    AMONG_THE_REPAIRS[n as usize % AMONG_THE_REPAIRS.len()]
}

/// The single mistakes that the oracle saw no change from, and how many of those fail the checks.
#[derive(Default)]
struct Harmless {
    count: usize,
    blamed: usize,
}

struct Subject {
    name: &'static str,
    right: Save,
    oracle: Oracle,
}

fn main() {
    let mut numbers = std::env::args().skip(1).map(|it| it.parse().expect("a number"));
    let [singles, pairs, others, gates, first_seed] =
        [340, 20, 20, 20, 20_000].map(|it| numbers.next().unwrap_or(it));
    let saves = [
        ("asymphony-stock", Save::players()),
        ("example", Save::words()),
        ("example-gates", Save::gates()),
        ("nand-alu", Save::shared("samples/speed/nand-alu", "CPU")),
    ];
    let subjects = saves.map(|(name, right)| {
        let start = ProcessTime::now();
        assert!(right.diagnose().is_ok_and(|it| it.passes()));
        println!("`{name}` passes in {:.2} s.", start.elapsed().as_secs_f64());
        Subject { name, oracle: Oracle::new(&right, ORACLE_TICKS), right }
    });
    let (usual, large) = subjects.split_at(3);
    let sets: [(&str, &[Subject], usize, Slips); 4] = [
        ("One mistake", usual, singles, |n| vec![listed(n)]),
        ("Two mistakes", usual, pairs, |n| vec![listed(n), listed(n / 16 + 3 * n + 1)]),
        ("Other mistakes", usual, others, |n| vec![OTHERS[n as usize % OTHERS.len()]]),
        ("Among 4,186 gates", large, gates, |n| vec![IN_GATES[n as usize % IN_GATES.len()]]),
    ];
    for (set, subjects, count, slips) in sets {
        let (mut scores, harmless) = (BTreeMap::<_, Score>::new(), Mutex::default());
        for subject in subjects {
            for trial in subject.trials(count, slips, first_seed as u64, &harmless) {
                let kind = (trial.mistakes.len() == 1)
                    .then(|| (2, format!("{:?}", trial.mistakes[0].slip)));
                let rows = [(0, "All".to_owned()), (1, format!("`{}`", subject.name))];
                rows.into_iter()
                    .chain(kind)
                    .for_each(|row| scores.entry(row).or_default().add(&trial));
            }
        }
        println!("\n| {set} | {} |\n{}|", Score::HEADING, "|---".repeat(10));
        scores.iter().for_each(|((_, row), score)| println!("| {row} | {score} |"));
        let Harmless { count, blamed } = harmless.into_inner().expect("no thread panicked");
        if count > 0 {
            println!(
                "\nLeft out as changing nothing: {count}. Of those, {blamed} fail the checks."
            );
        }
    }
}

impl Subject {
    /// So many trials, no two with the same mistakes.
    fn trials(
        &self,
        count: usize,
        slips: Slips,
        first_seed: u64,
        harmless: &Mutex<Harmless>,
    ) -> Vec<Trial> {
        let (mut seen, trials) = (BTreeSet::new(), Mutex::new(Vec::new()));
        let mut seeds = (first_seed..).filter(|&seed| {
            let about = |(index, slip): (u64, Slip)| {
                let random = &mut Rng::with_seed(seed_of(seed, index));
                slip.make(&mut self.right.clone(), random).map(|it| it.about)
            };
            seen.insert((0..).zip(slips(seed)).map(about).collect::<Vec<_>>())
        });
        let done = || trials.lock().unwrap().len();
        while let missing @ 1.. = count - done() {
            let batch = Mutex::new(seeds.by_ref().take(missing).collect::<Vec<_>>());
            let next = || batch.lock().unwrap().pop();
            let work = || {
                let mut oracle = self.oracle.clone();
                while let Some(seed) = next() {
                    let trial = self.trial(&mut oracle, &slips(seed), seed, harmless);
                    trials.lock().unwrap().extend(trial);
                }
            };
            std::thread::scope(|scope| {
                (0..THREADS.min(missing)).for_each(|_| _ = scope.spawn(work))
            });
        }
        trials.into_inner().unwrap()
    }

    fn trial(
        &self,
        oracle: &mut Oracle,
        slips: &[Slip],
        seed: u64,
        harmless: &Mutex<Harmless>,
    ) -> Option<Trial> {
        let name = self.name;
        let leave_out = |save: &Save, mistake: &Mistake| {
            let Some(outcome) = (slips.len() == 1).then(|| save.diagnose()) else { return };
            let mut harmless = harmless.lock().unwrap();
            harmless.count += 1;
            if let Some(diagnosis) = outcome.ok().filter(|it| !it.passes()) {
                harmless.blamed += 1;
                eprintln!(
                    "== {name}, seed {seed}, unseen by the oracle: {}\n{diagnosis}",
                    mistake.about
                );
            }
        };
        let trial = Trial::new(&self.right, oracle, slips, seed, leave_out)?;
        let ranks: Vec<_> = trial.mistakes.iter().map(|it| trial.rank(it)).collect();
        if ranks.iter().any(|rank| rank.is_none_or(|it| it >= ranks.len())) {
            let about: Vec<&str> = trial.mistakes.iter().map(|it| it.about.as_str()).collect();
            let said = trial.outcome.as_ref().map_or_else(ToString::to_string, ToString::to_string);
            eprintln!("== {name}, seed {seed}, ranks {ranks:?}: {about:?}\n{said}");
        }
        Some(trial)
    }
}
