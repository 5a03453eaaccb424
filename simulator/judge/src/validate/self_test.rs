//! Trials that the program judges itself. [`Units`] says which unit each of its checks names.

use std::sync::Arc;

use symphony_isa::Isa;
use symphony_language::Program;
use symphony_machine::Config;
use symphony_machine::fault::{Detection, Fault, Unit};

use super::report::{Judge, Report, SelfTestTerms};
use super::trial::{Evidence, Outcome, Ungradable, run_trials};
use super::units::{self, Units};
use super::verdict::{Verdict, has, run_to_verdict};
use symphony_session::{Script, Session, ideal_machine};

/// The constant in which a program says how many bytes of memory it needs, and the copy of it
/// that the library's self-test leaves in a built text.
const MEMORY_CONSTANTS: [&str; 2] = ["SELFTEST_MEMORY", "ST_MEMORY"];

/// A program, and the terms on which it is graded.
#[derive(Clone, Debug)]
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
    pub timeout: Option<u64>,
}

impl<'a> Validation<'a> {
    const LEAST_TIMEOUT: u64 = 500_000;
    const HEALTHY_TIMEOUT: u64 = 20_000_000;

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
            timeout: None,
        }
    }

    /// Runs the program on a healthy machine, and then on one for each fault.
    pub fn run(&self, faults: impl IntoIterator<Item = Fault>) -> Result<Report, Ungradable> {
        let machine = ideal_machine(self.program, self.config)?;
        let power_on =
            Session::with_machine(machine, Arc::new(self.program.clone()), &Script::default());
        let mut healthy = power_on.clone();
        match run_to_verdict(&mut healthy, self.timeout.unwrap_or(Self::HEALTHY_TIMEOUT)) {
            Some(Verdict::Passed) => {}
            Some(Verdict::Failed(check)) => return Err(Ungradable::FailsHealthy(check)),
            None => return Err(Ungradable::NoVerdict(healthy.cycles())),
        }
        let timeout = self.timeout.unwrap_or((5 * healthy.cycles()).max(Self::LEAST_TIMEOUT));
        let (healthy_cycles, memory_needed) = (healthy.cycles(), self.memory_needed);
        let mut terms =
            SelfTestTerms { healthy_cycles, timeout, memory_needed, ..Default::default() };
        let mut tried = Vec::new();
        for fault in faults {
            match fault.kind.detection {
                _ if !can_show(self.program.isa(), fault) => terms.impossible.push(fault),
                Detection::Comparison => terms.unjudged.push(fault),
                _ if !fault.matters_within(memory_needed) => terms.unused.push(fault),
                _ => tried.push(fault),
            }
        }
        let (start, machine) = (power_on.machine().snapshot(), || power_on.clone());
        let trials = run_trials(&tried, machine, |session, fault| {
            session.machine_mut().restore(&start);
            session.machine_mut().set_fault(fault);
            self.grade(fault, run_to_verdict(session, timeout))
        });
        Ok(Report { trials, judge: Judge::SelfTest(terms) })
    }

    fn grade(&self, fault: Fault, verdict: Option<Verdict>) -> (Outcome, Evidence) {
        match verdict {
            None => (Outcome::Hung, Evidence::None),
            Some(Verdict::Passed) if fault.kind.detection == Detection::Person => {
                (Outcome::NeedsAPerson, Evidence::None)
            }
            Some(Verdict::Passed) => (Outcome::Missed, Evidence::None),
            Some(Verdict::Failed(check)) => {
                let unit = self.units.get(check);
                let is_right = unit == Some(fault.kind.unit);
                (
                    if is_right { Outcome::Named } else { Outcome::Misnamed },
                    Evidence::Check(check, unit),
                )
            }
        }
    }
}

/// Whether some program for `isa` could show a fault.
fn can_show(isa: &Isa, fault: Fault) -> bool {
    fault.kind.detection != Detection::Impossible
        && fault.instruction().is_none_or(|mnemonic| has(isa, mnemonic))
        && (fault.kind.unit != Unit::Persistent || (has(isa, "pload") && has(isa, "pstore")))
}
