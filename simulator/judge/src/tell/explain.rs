//! Makes a finding of a mistake, for any task that can say what went wrong in a run.

use super::diagnosis::{Diagnosis, Finding, Line, Remark};
use super::repairs::{self, Glossary};
use super::rules;
use super::table::Table;
use crate::repair::{edit::Edit, example::Example, search::Mistake};
use crate::task::{Run, Task};

pub trait Explain: Task {
    /// The run must be one that fails.
    fn explain(&self, run: &Run<Self>) -> Explanation;

    fn glossary(&self) -> &dyn Glossary {
        &()
    }
}

/// What went wrong in a run. The first four are as in a [`Finding`].
#[derive(Default)]
pub struct Explanation {
    pub symptom: String,
    pub rule: String,
    pub program: Vec<Line>,
    pub table: Option<Table>,
    /// The tick whose values are drawn.
    pub tick: usize,
    /// That tick's instruction, or its inputs.
    pub caption: String,
}

impl Diagnosis {
    pub(crate) fn add_explained<T: Explain>(
        &mut self,
        task: &T,
        mistake: &Mistake<T>,
        example: &Example<T>,
        is_drawn: bool,
    ) {
        let Mistake { design, repairs: edits, suspects, .. } = mistake;
        let Explanation { symptom, rule, program, table, tick, caption } =
            task.explain(&example.failing);
        let blames_isa = matches!(edits.first(), Some(Edit::Amend(_)));
        let rule = if blames_isa { rules::OPCODES.to_owned() } else { rule };
        let mut finding = repairs::finding(symptom, rule, design, edits, task.glossary());
        if !suspects.is_empty() {
            finding.suspects = suspects.iter().map(|it| repairs::suspect(it, design)).collect();
        }
        if is_drawn {
            self.snapshot.propose(design, edits.first());
            self.snapshot.take_values(task, design, example, tick);
            self.snapshot.instruction = Some(caption);
        }
        if edits.is_empty() {
            self.withdraw_repairs();
        }
        self.add(Finding { program, table, ..finding });
    }

    pub(crate) fn add_remark(&mut self, text: impl Into<String>) {
        self.remarks.push(Remark { text: text.into(), place: None });
    }

    pub(crate) fn add_spent_search(&mut self) {
        self.add_remark("The search reached its limit before it had tried every repair.");
    }
}
