//! Measures the diagnosis on one set of the learners' mistakes, which are model-labelled.
//!
//! `learners tuning|held-out [FILTER] [--write FOLDER]` takes the mistakes whose name or base holds
//! FILTER. With `--write` it diagnoses nothing, but writes a save folder for each, and `index.tsv`.

#[path = "../tests/diagnose/learners/mod.rs"]
mod learners;
#[path = "../tests/diagnose/overture"]
mod overture {
    pub mod solution;
}
#[path = "../tests/diagnose/parts"]
mod parts {
    pub mod board;
    pub mod solutions;
}
#[path = "../tests/diagnose/seeded"]
mod seeded {
    #[allow(dead_code, reason = "the tests use the rest")]
    pub mod save;
}

use std::fmt::Write;
use std::path::Path;
use std::{env, fs};

use anyhow::{Result, bail, ensure};
use cpu_time::ProcessTime;
use learners::Mistake;
use learners::bases::Base;
use seeded::save::Save;
use symphony_circuit::ComponentPlace;
use symphony_files::Memory;
use symphony_isa::Isa;
use symphony_judge::{Diagnosis, Goal, Suspect, diagnose_saved};
use symphony_session::front::Saved;

#[derive(Clone, Copy, PartialEq)]
enum Outcome {
    Repaired,
    RepairedElsewhere,
    NotRepaired,
    Passes,
    NotJudged,
}

struct Trial {
    outcome: Outcome,
    /// Where the right place stands among the suspects, from 1.
    rank: Option<usize>,
}

fn main() -> Result<()> {
    let arguments: Vec<_> = env::args().skip(1).collect();
    let arguments: Vec<_> = arguments.iter().map(String::as_str).collect();
    let (arguments, folder) = match &arguments[..] {
        [rest @ .., "--write", folder] => (rest, Some(Path::new(folder))),
        all => (all, None),
    };
    let [tuning, held_out] = learners::sets();
    let mut set = match arguments {
        ["tuning"] | ["tuning", _] => tuning,
        ["held-out"] | ["held-out", _] => held_out,
        _ => bail!("usage: learners tuning|held-out [FILTER] [--write FOLDER]"),
    };
    let filter = arguments.get(1).unwrap_or(&"");
    set.retain(|it| it.name.contains(filter) || it.base().contains(filter));
    ensure!(!set.is_empty(), "no mistake of that set matches `{filter}`");
    match folder {
        Some(folder) => write_saves(&set, folder)?,
        None => measure(&set),
    }
    Ok(())
}

fn measure(set: &[Mistake]) {
    let (mut trials, mut bases) = (Vec::new(), Vec::new());
    println!("{:30} {:24} {:19} Rank  CPU s", "Mistake", "Base", "Outcome");
    for group in set.chunk_by(|a, b| a.base() == b.base()) {
        let (base_name, base) = (group[0].base(), Base::named(group[0].base()));
        bases.push((base_name, diagnose(&base, &base.save).map(|it| it.passes()).ok()));
        for mistake in group {
            let (save, places) = mistake.make(&base);
            let start = ProcessTime::now();
            let trial = Trial::new(diagnose(&base, &save), &places);
            let seconds = start.elapsed().as_secs_f64();
            let outcome = match trial.outcome {
                Outcome::Repaired => "repaired",
                Outcome::RepairedElsewhere => "repaired elsewhere",
                Outcome::NotRepaired => "not repaired",
                Outcome::Passes => "passes",
                Outcome::NotJudged => "not judged",
            };
            let rank = trial.rank.map_or("-".into(), |it| it.to_string());
            println!("{:30} {base_name:24} {outcome:19} {rank:>4} {seconds:6.2}", mistake.name);
            trials.push(trial);
        }
    }
    let count = |outcome| trials.iter().filter(|it| it.outcome == outcome).count();
    let in_three = trials.iter().filter(|it| it.rank.is_some_and(|rank| rank <= 3)).count();
    println!();
    for (what, count) in [
        ("Repaired at the right place", count(Outcome::Repaired)),
        ("Place among the first three", in_three),
        ("Pass wrongly", count(Outcome::Passes)),
        ("Not judged", count(Outcome::NotJudged)),
    ] {
        let share = 100.0 * count as f64 / trials.len() as f64;
        println!("{what}: {count} of {} ({share:.1}%)", trials.len());
    }
    for (what, passes) in [("blamed", Some(false)), ("not judged", None)] {
        let found: Vec<_> = bases.iter().filter(|it| it.1 == passes).map(|it| it.0).collect();
        println!("Right circuits {what}: {} of {} {}", found.len(), bases.len(), found.join(" "));
    }
}

fn diagnose(base: &Base, save: &Save) -> Result<Diagnosis> {
    let (circuit, foundry) = (save.main().clone(), save.foundry());
    let saved = Saved { circuit, foundry, ..Saved::built_in("example").expect("it is built in") };
    let goal = base.level.map_or(Goal::Cpu, Goal::Level);
    diagnose_saved(&Memory::default(), saved, goal, Isa::symphony(), &mut drop)
}

impl Trial {
    fn new(diagnosis: Result<Diagnosis>, places: &[ComponentPlace]) -> Trial {
        let Ok(diagnosis) = diagnosis else {
            return Trial { outcome: Outcome::NotJudged, rank: None };
        };
        // A suspect that is a custom component has its name for a label.
        let is_labelled = |it: &Suspect| {
            let ComponentPlace { circuit, id, position, .. } = &it.place;
            places.iter().any(|it| (&it.circuit, &it.id, &it.position) == (circuit, id, position))
        };
        let rank = diagnosis.suspects().into_iter().position(is_labelled);
        let Some(first) = diagnosis.findings.first() else {
            return Trial { outcome: Outcome::Passes, rank: None };
        };
        let is_repaired =
            diagnosis.is_mended && diagnosis.findings.iter().all(|it| !it.repairs.is_empty());
        let is_at_place = first.suspects.first().is_some_and(is_labelled);
        let outcome = match (is_repaired, is_at_place) {
            (true, true) => Outcome::Repaired,
            (true, false) => Outcome::RepairedElsewhere,
            (false, _) => Outcome::NotRepaired,
        };
        Trial { outcome, rank: rank.map(|it| it + 1) }
    }
}

fn write_saves(set: &[Mistake], folder: &Path) -> Result<()> {
    let mut index =
        String::from("name\targuments\tplaces (circuit, kind, label, x, y)\tsentence\n");
    for mistake in set {
        let (Mistake { name, sentence, .. }, base) = (mistake, Base::named(mistake.base()));
        let (save, places) = mistake.make(&base);
        let schematics = folder.join(name).join("schematics");
        let main = base.level.map_or("architecture/CPU".into(), |it| format!("{}/Default", it.id));
        for (custom, circuit) in &save.circuits {
            let own =
                schematics.join(custom.as_ref().map_or(main.clone(), |it| format!("foundry/{it}")));
            fs::create_dir_all(&own)?;
            fs::write(own.join("circuit.data"), circuit.to_bytes())?;
        }
        let place = |ComponentPlace { circuit, kind, label, position, .. }: &ComponentPlace| {
            let circuit = circuit.as_deref().unwrap_or("main");
            format!("{circuit}, {kind}, {label}, {}, {}", position.x, position.y)
        };
        let places = places.iter().map(place).collect::<Vec<_>>().join("; ");
        writeln!(index, "{name}\t{}\t{places}\t{sentence}", schematics.join(main).display())?;
    }
    Ok(fs::write(folder.join("index.tsv"), index)?)
}
