//! Finds the wrong component in a saved Symphony, free of I/O.
//!
//! [`diagnose`] surveys the circuit, runs short programs on it beside a right CPU, traces a failure
//! back, and tries small repairs in memory until every check passes.

mod checks;
mod diagnosis;
mod explain;
mod mend;
mod report;
mod survey;

use symphony_circuit::{Circuit, Error, Foundry, Netlist, Place, Problem, UnclearProgram};
use symphony_machine::Decoder;

use checks::rig::Rig;
use checks::suite::Suite;

pub use diagnosis::{Diagnosis, Finding, Line, Remark, Repair, Suspect};
use mend::design::Design;
use mend::search::{Lead, Search};
use report::Scene;
use survey::Survey;

/// How far a diagnosis has got.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Progress {
    /// It is running the checks.
    Checking {
        /// The programs that have run.
        done: usize,
        /// All of them.
        of: usize,
    },
    /// It is looking for a repair.
    Repairing {
        /// The repairs that it has tried.
        tried: usize,
    },
}

impl std::fmt::Display for Progress {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Progress::Checking { done, of } => write!(f, "Checking: program {} of {of}", done + 1),
            Progress::Repairing { tried } => write!(f, "Looking for a repair: {tried} tried"),
        }
    }
}

/// Why a circuit can be neither passed nor blamed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Unjudged {
    /// It cannot be run, for another reason than a circular dependency.
    #[error(transparent)]
    Circuit(#[from] Error),
    /// It has no clear main memory.
    #[error(transparent)]
    Memory(#[from] UnclearProgram),
    /// It has no clear program counter.
    #[error("it is unclear which load port fetches the instructions; label that one `Instruction`")]
    Fetch,
    /// No program could show a result.
    #[error("it has neither `out` nor `store_32` with an immediate, so no result can be seen")]
    Mute,
    /// It does the right things in other ticks.
    #[error(
        "it is pipelined, or takes several ticks for some instructions. That is no mistake, but \
         only a CPU that does one instruction in each tick can be compared with the ideal one"
    )]
    Timing,
    /// It fails, but perhaps only for want of this RAM's data.
    #[error("it reads a table from {0}, whose data is not loaded for a diagnosis")]
    Table(Box<Place>),
    /// It has nothing in common with a Symphony.
    #[error(
        "it runs no program as a Symphony with this instruction set would, and no small repair \
         changes that. It may be another kind of CPU, or need another spec.isa"
    )]
    Alien,
}

/// Compares a circuit with a right CPU for the instruction set that `decoder` stands for, and looks
/// for the cause of any difference. `progress` is called often, so it should be quick.
pub fn diagnose(
    circuit: &Circuit,
    foundry: &Foundry,
    decoder: &Decoder,
    progress: &mut dyn FnMut(Progress),
) -> Result<Diagnosis, Unjudged> {
    let saved = match Netlist::new(circuit, foundry) {
        Err(error) if error.problem != Problem::Loop => return Err(error.into()),
        saved => saved,
    };
    let first = Design::new(circuit, foundry);
    let mut diagnosis = Diagnosis::new(Scene::new(&first));
    if let Some(finding) = saved.as_ref().ok().and_then(|it| survey::unstacked_fetch(&first, it)) {
        diagnosis.findings.push(finding);
        return Ok(diagnosis);
    }
    let Survey { design, layout, target, findings, remarks, is_whole, is_labelled } =
        match (Survey::new(&first, decoder), &saved) {
            (Err(_), Err(circle)) => {
                diagnosis.findings.push(explain::circle(circle));
                return Ok(diagnosis);
            }
            (survey, _) => survey?,
        };
    (diagnosis.findings, diagnosis.remarks) = (findings, remarks);
    let suite = Suite::new(&target);
    diagnosis.forms = target.language.forms.len();
    diagnosis.programs = suite.programs.len();
    let mut search = Search::new(Rig::new(layout), &target, &suite, progress);

    let mut is_mended = true;
    if let Err(circle) = &saved {
        let repairs = search.unblock(&design, &survey::around(&design, circle));
        diagnosis.findings.push(match repairs.is_empty() {
            true => explain::circle(circle),
            false => {
                explain::finding(explain::CIRCLE.to_owned(), &design, &repairs, &target.language)
            }
        });
        diagnosis.scene.propose(&design, repairs.first());
        is_mended = !repairs.is_empty();
    } else if let Some(evidence) =
        search.examine(design.cpu(&search.rig.layout).ok_or(Unjudged::Fetch)?)
    {
        let cpu = evidence.cpu.clone();
        if let Some(table) = survey::table(&cpu.netlist, &search.rig.layout) {
            return Err(Unjudged::Table(table.into()));
        }
        if search.is_built_for_other_time(&design, &cpu) {
            return Err(Unjudged::Timing);
        }
        let runs_nothing = evidence.passing.len() < suite.sample / 20;
        let leads = search.leads(&design, evidence, 0);
        is_mended = leads.last().is_some_and(|lead| lead.is_last);
        if runs_nothing && !is_labelled && leads.iter().all(|lead| lead.repairs.is_empty()) {
            return Err(Unjudged::Alien);
        }
        tell(&mut diagnosis, &mut search, &leads);
        if !is_mended {
            diagnosis.remarks.extend(explain::caveats(&search, &cpu));
        }
    }
    diagnosis.is_mended = is_mended && is_whole;
    if let (Ok(netlist), false) = (&saved, diagnosis.passes()) {
        diagnosis.remarks.extend(survey::guesses(netlist));
    }
    Ok(diagnosis)
}

/// Adds a finding for each lead, and has the report show the first.
fn tell(diagnosis: &mut Diagnosis, search: &mut Search, leads: &[Lead]) {
    for (index, lead) in leads.iter().enumerate() {
        let case = explain::Case::new(search, lead);
        diagnosis.findings.push(case.finding(lead, &search.target.language));
        if index == 0 {
            diagnosis.scene.show(&mut search.rig, lead, &case);
        }
    }
}
