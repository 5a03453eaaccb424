//! Grades a program by how many of the catalogue's faults the check catches with it.

use std::collections::BTreeMap;
use std::fmt;

use rayon::prelude::*;
use serde_json::json;
use symphony_assembler::Program;
use symphony_machine::fault::{Fault, Unit};
use symphony_machine::{Config, Engine, KeyboardMode};

use super::hazard::PERSISTENT_END;
use super::{Check, Failure, KEYS, TICKS, Unfit};
use crate::hardware;
use crate::validate::{FAULTS_PER_MACHINE, write_missed};

/// Why no program could make the check see a fault, if none could.
pub fn blind_spot(fault: Fault) -> Option<&'static str> {
    if fault.kind.name.as_str() == "writes-without-result" {
        return Some("an instruction with no result has `zr` for its register D");
    }
    // The faults in question are named by their lowest wire, and harm only values that use it.
    let name = fault.to_string();
    let wire: u32 = name.split(':').nth(1)?.parse().ok().filter(|_| !name.ends_with(":high"))?;
    let codes = KEYS.map(|key| key.code(KeyboardMode::Localized).map_or(0, u32::from));
    let kind = fault.kind;
    let (largest, reason) = match kind.unit {
        Unit::Keyboard if kind.name.starts_with("key-code") => {
            (codes.into_iter().max()?, "the level's keys have only the codes 1 to 3")
        }
        Unit::Persistent if kind.name.contains("-address-") => {
            (PERSISTENT_END - 1, "the ideal CPU has only 1,000 bytes of persistent memory")
        }
        _ => return None,
    };
    (largest >> wire == 0).then_some(reason)
}

/// Why a program cannot be graded.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Ungradable {
    /// The check cannot start.
    #[error(transparent)]
    Unfit(#[from] Unfit),
    /// It fails a right CPU.
    #[error("{0}")]
    FailsHealthy(Failure),
}

/// Runs the check on a right CPU, and then on one for each fault, in parallel. `config` gives
/// their clock, and `seed` their input.
pub fn grade(
    program: &Program,
    config: Config,
    seed: u64,
    faults: impl IntoIterator<Item = Fault>,
) -> Result<Grades, Ungradable> {
    let config = Config { engine: Engine::Interpreter, ..config };
    let healthy = hardware::ideal(program, config).map_err(Unfit::from)?;
    Check::new(program, healthy.clone(), seed)?.run().map_err(Ungradable::FailsHealthy)?;
    let faults: Vec<_> = faults.into_iter().collect();
    let shares = faults.par_chunks(FAULTS_PER_MACHINE).map(|faults| {
        let mut check = Check::new(program, healthy.clone(), seed)?;
        let trial = |&fault: &Fault| {
            check.restart();
            check.machine_mut().set_fault(fault);
            (fault, check.run().err())
        };
        Ok(faults.iter().map(trial).collect())
    });
    Ok(Grades { trials: shares.collect::<Result<Vec<Vec<_>>, Unfit>>()?.concat() })
}

type Trial = (Fault, Option<Failure>);

/// How the check ended on every faulty machine. `Display` gives a table by unit.
#[derive(Clone, Debug)]
pub struct Grades {
    trials: Vec<Trial>,
}

#[derive(Clone, Copy, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
enum Outcome {
    Caught,
    Missed,
    Unseeable,
}

fn outcome((fault, failure): &Trial) -> Outcome {
    match (failure, blind_spot(*fault)) {
        (Some(_), _) => Outcome::Caught,
        (None, None) => Outcome::Missed,
        (None, Some(_)) => Outcome::Unseeable,
    }
}

/// How many had each outcome, in the order of [`Outcome`].
fn tally<'a>(trials: impl IntoIterator<Item = &'a Trial>) -> [usize; 3] {
    let mut counts = [0; 3];
    trials.into_iter().for_each(|trial| counts[outcome(trial) as usize] += 1);
    counts
}

impl Grades {
    /// Each fault, with the failure that it caused unless its machine won the level.
    pub fn trials(&self) -> &[(Fault, Option<Failure>)] {
        &self.trials
    }

    /// The faults that won the level, though another program would have shown them.
    pub fn missed(&self) -> impl Iterator<Item = Fault> {
        self.trials.iter().filter(|it| outcome(it) == Outcome::Missed).map(|it| it.0)
    }

    /// The tick by which all that were caught had been.
    pub fn last_catch(&self) -> Option<u64> {
        self.trials.iter().filter_map(|it| Some(it.1.as_ref()?.tick)).max()
    }

    /// A table by kind of fault, and then a line for each machine that won the level.
    pub fn details(&self) -> impl fmt::Display {
        fmt::from_fn(|f| {
            let kinds = self.trials.chunk_by(|a, b| std::ptr::eq(a.0.kind, b.0.kind));
            write_table(
                f,
                "Kind",
                kinds.map(|it| (it[0].0.kind.name.as_str(), tally(it))).collect(),
            )?;
            for &(fault, _) in self.trials.iter().filter(|it| it.1.is_none()) {
                writeln!(f, "{fault:40} {}", blind_spot(fault).unwrap_or("missed"))?;
            }
            Ok(())
        })
    }

    /// Everything, as a JSON object.
    pub fn to_json(&self) -> serde_json::Value {
        let machine = |trial: &Trial| {
            let (fault, failure) = (trial.0, trial.1.as_ref());
            json!({
                "fault": fault.to_string(),
                "kind": fault.kind.name.as_str(),
                "unit": fault.kind.unit.name(),
                "outcome": outcome(trial),
                "tick": failure.map(|it| it.tick),
                "reason": failure.map(|it| it.to_string()).or(blind_spot(fault).map(Into::into)),
            })
        };
        let ([caught, missed, unseeable], machines) = (tally(&self.trials), self.trials.len());
        json!({
            "total": { "machines": machines, "caught": caught, "missed": missed, "unseeable": unseeable },
            "last_catch": self.last_catch(),
            "machines": self.trials.iter().map(machine).collect::<Vec<_>>(),
        })
    }
}

impl fmt::Display for Grades {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let in_unit = |unit| self.trials.iter().filter(move |it| it.0.kind.unit == unit);
        let units = Unit::all().map(|unit| (unit.name(), tally(in_unit(unit))));
        let total @ [caught, missed, _] = tally(&self.trials);
        write_table(
            f,
            "Unit",
            units.filter(|row| row.1 != [0; 3]).chain([("all", total)]).collect(),
        )?;
        write!(f, "Caught: {caught} of the {} that the check can see", caught + missed)?;
        match self.last_catch() {
            Some(tick) => writeln!(f, ", the last at tick {tick} of {TICKS}."),
            None => writeln!(f, "."),
        }?;
        let mut unseeable = BTreeMap::<_, Vec<Fault>>::new();
        for &(fault, _) in self.trials.iter().filter(|it| outcome(it) == Outcome::Unseeable) {
            unseeable.entry(blind_spot(fault).unwrap_or_default()).or_default().push(fault);
        }
        for (reason, faults) in unseeable {
            writeln!(f, "No program can show these, as {reason}:")?;
            for run in faults.chunk_by(|a, b| std::ptr::eq(a.kind, b.kind)) {
                match run {
                    [first, .., last] => writeln!(f, "  {first} to {last} ({})", run.len()),
                    _ => writeln!(f, "  {}", run[0]),
                }?;
            }
        }
        write_missed(f, &self.missed().collect::<Vec<_>>())
    }
}

fn write_table(
    f: &mut fmt::Formatter,
    heading: &str,
    rows: Vec<(&str, [usize; 3])>,
) -> fmt::Result {
    let width = rows.iter().map(|row| row.0.len()).fold(heading.len(), usize::max);
    writeln!(f, "{heading:width$} Machines  Caught  Missed  Unseeable")?;
    for (name, [caught, missed, unseeable]) in rows {
        let machines = caught + missed + unseeable;
        writeln!(f, "{name:width$} {machines:8} {caught:7} {missed:7} {unseeable:10}")?;
    }
    writeln!(f)
}
