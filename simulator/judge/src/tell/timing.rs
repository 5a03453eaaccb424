//! What to say of a CPU that is pipelined, or takes several ticks for an instruction.

use super::diagnosis::Diagnosis;
use super::rules::SHORT;
use crate::check::Checker;
use crate::task::symphony::timing::{Hazard, hazard};
use crate::task::symphony::{Symphony, compare::Symptom};
use crate::task::{Failure, Run};

const LATE: &str = "This CPU is pipelined, or takes several ticks for some instructions";

impl Diagnosis {
    pub(crate) fn add_late(&mut self) {
        self.add_remark(format!(
            "{LATE}, so only the order of its effects was compared. It would lose Symphony's \
             levels, which check tick by tick."
        ));
    }

    pub(crate) fn add_late_at_stage(&mut self) {
        self.add_unsuspected(
            &format!("{LATE}. In the sandbox that is no mistake, but it would lose this level."),
            "This level checks tick by tick, so each instruction must be done in one tick.",
        );
    }
}

/// The rule that a late CPU breaks. Its registers are not followed, so the wrong instruction is not known.
pub fn broken(task: &Symphony, run: &Run<Symphony>) -> String {
    let passes = |it: &_| Checker::new(task, &mut drop).passes(&run.subject, it);
    match hazard(&run.case, &task.spec, passes) {
        Some(Hazard::Flush(decoy)) => format!(
            "A taken jump must flush the instructions that were fetched after it. This CPU executes \
             the `{decoy}` that lies behind the jump."
        ),
        Some(Hazard::Forward) => "A result must be forwarded to the instructions that follow, or they \
             must wait for it. With `nop`s between its instructions, the program runs right."
            .to_owned(),
        None if matches!(run.failure, Some(Failure { symptom: Symptom::Short(_), .. })) => SHORT.to_owned(),
        None => "In however many ticks, a CPU must send and store what its program works out, in that order."
            .to_owned(),
    }
}
