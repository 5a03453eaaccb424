//! A self-test's verdict, and the run up to it.

use symphony_isa::Isa;
use symphony_machine::Width;

use symphony_session::{Ending, Event, Limit, Session};

/// The cycles between two looks at address 0, where the verdict is if there is no `out`.
const POLL_CYCLES: u64 = 2000;

/// What a self-test says on `out`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// `0xC0DE`.
    Passed,
    /// `0xE000` plus the number of the check that failed.
    Failed(u16),
}

impl Verdict {
    /// The highest number that a check can have.
    pub const LAST_CHECK: u16 = 0xFFF;

    /// The verdict that a value stands for, if any.
    pub fn from_output(value: u32) -> Option<Verdict> {
        match value {
            0xC0DE => Some(Verdict::Passed),
            0xE000..=0xEFFF => Some(Verdict::Failed(value as u16 & Self::LAST_CHECK)),
            _ => None,
        }
    }
}

/// Runs a session to its next verdict, giving `in` zeros. `None` if the program ends without one,
/// or has none when the session has run `cycles` cycles.
pub fn run_to_verdict(session: &mut Session, cycles: u64) -> Option<Verdict> {
    let has_out = has(session.program().isa(), "out");
    loop {
        let next_poll = (session.cycles() + 1).next_multiple_of(POLL_CYCLES);
        let end = if has_out { cycles } else { cycles.min(next_poll) };
        let (value, is_over) = match session.run(Limit::NONE.or_cycles(end)) {
            Event::Output(value) => (Some(value), false),
            Event::Ended(Ending::NoInput { .. }) => {
                session.machine_mut().push_input(0);
                continue;
            }
            event => (
                (!has_out).then(|| session.machine().memory().load(0, Width::Word)),
                matches!(event, Event::Ended(_)) || (event == Event::Limit && end == cycles),
            ),
        };
        let verdict = value.and_then(Verdict::from_output);
        if verdict.is_some() || is_over {
            return verdict;
        }
    }
}

/// Whether an ISA has an instruction of stock Symphony.
pub(super) fn has(isa: &Isa, mnemonic: &str) -> bool {
    isa.as_symphony().is_ok_and(|it| it.forms().iter().any(|it| it.form.mnemonic() == mnemonic))
}
