//! One faulty machine's run, and how it is graded.

use rayon::prelude::*;
use symphony_machine::ProgramTooLarge;
use symphony_machine::fault::{Fault, Unit};

use crate::level::{Failure, Unfit};

/// How a program did on one faulty machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    /// A check failed that names the fault's unit.
    Named,
    /// A check failed that names another unit, or none.
    Misnamed,
    /// No verdict came.
    Hung,
    /// The machine failed the level.
    Caught,
    /// The machine passed.
    Missed,
    /// It passed, but only a person could have seen its fault.
    NeedsAPerson,
    /// It won the level, as it would with any program.
    Unseeable,
}

/// What an [`Outcome`] rests on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Evidence {
    /// Nothing failed.
    None,
    /// The self-test's check that failed, and the unit that it names.
    Check(u16, Option<Unit>),
    /// How the level failed.
    Failure(Failure),
    /// Why the level's check cannot see the fault.
    Reason(&'static str),
}

/// One faulty machine's run.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Trial {
    /// What was wrong with it.
    pub fault: Fault,
    /// How it is graded.
    pub outcome: Outcome,
    /// And why.
    pub evidence: Evidence,
}

/// Why a program cannot be graded.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Ungradable {
    /// It does not fit in the machine.
    #[error(transparent)]
    TooLarge(#[from] ProgramTooLarge),
    /// The level's check cannot start.
    #[error(transparent)]
    Unfit(#[from] Unfit),
    /// A healthy machine fails the level with it.
    #[error("{0}")]
    FailsLevel(Failure),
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

/// Tries each fault, in parallel. Making a machine takes longer than most trials, so `run` gets
/// the same one for many faults, and must restart it.
pub(super) fn run_trials<T>(
    faults: &[Fault],
    machine: impl Fn() -> T + Send + Sync,
    run: impl Fn(&mut T, Fault) -> (Outcome, Evidence) + Send + Sync,
) -> Vec<Trial> {
    const FAULTS_PER_MACHINE: usize = 128;
    let trial = |machine: &mut T, &fault: &Fault| {
        let (outcome, evidence) = run(machine, fault);
        Trial { fault, outcome, evidence }
    };
    faults.par_iter().with_min_len(FAULTS_PER_MACHINE).map_init(machine, trial).collect()
}
