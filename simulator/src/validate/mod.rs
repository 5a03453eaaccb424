//! Grades a self-test, by running it on a healthy machine and on every faulty one.
//!
//! Any program can be graded that sends a [`Verdict`] to `out`. [`Units`] says which unit each
//! of its checks names.

mod report;
mod units;
mod verdict;

use std::sync::Arc;

use rayon::prelude::*;
use symphony_assembler::{Isa, Program};
use symphony_machine::fault::{Detection, Fault, Unit};
use symphony_machine::{Config, Machine, ProgramTooLarge};

use crate::{Script, Session, hardware};

pub(crate) use report::write_missed;
pub use report::{Report, Tally};
pub use units::{ParseUnitError, UnitChecks, Units};
use verdict::has;
pub use verdict::{Verdict, run_to_verdict};

/// The constant in which a program says how many bytes of memory it needs, and the copy of it
/// that the library's self-test leaves in a built text.
const MEMORY_CONSTANTS: [&str; 2] = ["SELFTEST_MEMORY", "ST_MEMORY"];

/// Clearing a new machine's memory takes longer than most trials, so this many share one.
pub(crate) const FAULTS_PER_MACHINE: usize = 128;

/// Tells the faults that some program for `isa` could show from those that none could: those of
/// an instruction that it lacks, and those that need a word that it cannot spell.
pub fn can_show(isa: &Isa) -> impl Fn(&Fault) -> bool {
    let lacking: Vec<_> =
        ["in", "out", "pload", "pstore"].into_iter().filter(|it| !has(isa, it)).collect();
    let has_persistent = has(isa, "pload") && has(isa, "pstore");
    move |fault| {
        let name = fault.to_string();
        let is_lacking = name.split([':', '-']).any(|word| lacking.contains(&word))
            || (fault.kind.unit == Unit::Persistent && !has_persistent);
        // Such an instruction has no D field, so the write goes to `zr`.
        !is_lacking && !name.contains("without-result")
    }
}

/// How a self-test did on one faulty machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    /// A check failed that names the fault's unit.
    Named,
    /// A check failed that names another unit, or none.
    Misnamed,
    /// No verdict came.
    Hung,
    /// The machine passed.
    Missed,
    /// The machine passed, but only a person could have seen its fault.
    NeedsAPerson,
}

/// One faulty machine's run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Trial {
    /// What was wrong with it.
    pub fault: Fault,
    /// What the program said.
    pub verdict: Option<Verdict>,
    /// How that is graded.
    pub outcome: Outcome,
}

/// Why a program cannot be graded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Ungradable {
    /// It does not fit in the machine.
    #[error(transparent)]
    TooLarge(#[from] ProgramTooLarge),
    /// It fails a healthy machine.
    #[error("the program fails a healthy machine, at check {0}")]
    FailsHealthy(u16),
    /// It gives a healthy machine no verdict, in this many cycles.
    #[error(
        "the program gave a healthy machine no verdict in {0} cycles: \
         it must send 0xC0DE to `out` for a pass, or 0xE000 plus a check's number"
    )]
    NoVerdict(u64),
}

/// A program, and the terms on which it is graded.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Validation<'a> {
    program: &'a Program,
    /// The healthy machine.
    pub config: Config,
    /// Which unit each check names. At first, what the program's constants say.
    pub units: Units,
    /// The bytes of memory that the program needs. Faults in address lines beyond them are not
    /// tried. At first, its constant `SELFTEST_MEMORY`, or else all of the machine's.
    pub memory_needed: u64,
    /// A faulty machine has hung if it gives no verdict in this many cycles. With `None`, that is
    /// five times what the healthy one takes, but at least half a million.
    pub patience: Option<u64>,
}

impl<'a> Validation<'a> {
    const LEAST_PATIENCE: u64 = 500_000;
    const HEALTHY_PATIENCE: u64 = 20_000_000;

    /// The usual terms.
    pub fn new(program: &'a Program, config: Config) -> Self {
        let all = u64::from(config.memory.bytes());
        let declared =
            units::constants(program).filter(|it| MEMORY_CONSTANTS.contains(&it.0)).last();
        let declared = declared.and_then(|it| u64::try_from(it.1).ok());
        Validation {
            program,
            config,
            units: Units::of(program),
            memory_needed: declared.map_or(all, |bytes| bytes.min(all)),
            patience: None,
        }
    }

    /// Runs the program on a healthy machine, and then on one for each fault, in parallel.
    pub fn run(&self, faults: impl IntoIterator<Item = Fault>) -> Result<Report, Ungradable> {
        let machine = hardware::ideal(self.program, self.config)?;
        let power_on = Session::around(machine, Arc::new(self.program.clone()), &Script::default());
        let mut healthy = power_on.clone();
        match run_to_verdict(&mut healthy, self.patience.unwrap_or(Self::HEALTHY_PATIENCE)) {
            Some(Verdict::Passed) => {}
            Some(Verdict::Failed(check)) => return Err(Ungradable::FailsHealthy(check)),
            None => return Err(Ungradable::NoVerdict(healthy.cycles())),
        }
        let patience = self.patience.unwrap_or((5 * healthy.cycles()).max(Self::LEAST_PATIENCE));
        let (possible, impossible): (Vec<_>, Vec<_>) =
            faults.into_iter().partition(can_show(self.program.isa()));
        let (unjudged, judged): (Vec<_>, Vec<_>) =
            possible.into_iter().partition(|fault| fault.kind.detection == Detection::Comparison);
        let (tried, unused): (Vec<_>, Vec<_>) =
            judged.into_iter().partition(|fault| fault.matters_within(self.memory_needed));
        let start = power_on.machine().snapshot();
        let trials = tried.par_chunks(FAULTS_PER_MACHINE).flat_map_iter(|faults| {
            let (mut session, start) = (power_on.clone(), &start);
            faults.iter().map(move |&fault| {
                session.machine_mut().restore(start);
                session.machine_mut().set_fault(fault);
                let verdict = run_to_verdict(&mut session, patience);
                Trial { fault, verdict, outcome: grade(fault, verdict, &self.units) }
            })
        });
        Ok(Report {
            healthy_cycles: healthy.cycles(),
            patience,
            memory_needed: self.memory_needed,
            trials: trials.collect(),
            unused,
            unjudged,
            impossible,
            units: self.units.clone(),
        })
    }
}

fn grade(fault: Fault, verdict: Option<Verdict>, units: &Units) -> Outcome {
    match verdict {
        None => Outcome::Hung,
        Some(Verdict::Passed) if fault.kind.detection == Detection::Person => Outcome::NeedsAPerson,
        Some(Verdict::Passed) => Outcome::Missed,
        Some(Verdict::Failed(check)) if units.get(check) == Some(fault.kind.unit) => Outcome::Named,
        Some(Verdict::Failed(_)) => Outcome::Misnamed,
    }
}
