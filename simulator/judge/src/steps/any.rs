//! Takes a circuit through the steps, for a task that needs nothing of its own between them.

use symphony_circuit::Error;

use crate::check::{Checker, Progress};
use crate::locate::{design::Design, trace::Slice};
use crate::repair::{example::Example, search::Search};
use crate::task::{Gap, Subject, Task};
use crate::tell::{diagnosis::Diagnosis, explain::Explain, snapshot::Snapshot};

/// What a proof leaves open of a design that passes every check.
pub fn gap_of(task: &impl Task, design: &Design) -> Option<Gap> {
    design.subject(task).map_or(Some(Gap::Kind), |it| task.prove(&it, &mut 0).gap)
}

/// `saved` is the design as it runs, or else the error that names its loop.
pub fn find_mistakes<T: Explain>(
    task: &T,
    design: &Design,
    saved: Result<Subject, Error>,
    progress: &mut dyn FnMut(Progress),
) -> Diagnosis {
    let mut diagnosis = Diagnosis::new(Snapshot::new(design));
    let mut search = Search::new(Checker::new(task, progress));
    let subject = match saved {
        Ok(subject) => subject,
        Err(error) => {
            let repairs = search.break_loop(design, &Slice::of_loop(design, &error));
            diagnosis.is_mended = !repairs.is_empty();
            diagnosis.add_loop(&error, design, &repairs, task.glossary());
            if let Some(repair) = repairs.first() {
                diagnosis.gap = gap_of(task, &repair.apply(design));
            }
            return diagnosis;
        }
    };
    let netlist = subject.netlist.clone();
    let Some(evidence) = search.checker.examine(subject) else {
        diagnosis.gap = search.checker.gap;
        return diagnosis;
    };
    let mistakes = search.mistakes(design, evidence);
    diagnosis.is_mended = mistakes.last().is_some_and(|it| it.is_last);
    if let Some(last) = mistakes.last().filter(|it| it.is_last) {
        diagnosis.gap = gap_of(task, &last.repairs[0].apply(&last.design));
    } else if search.is_spent() {
        diagnosis.add_spent_search();
    }
    for (index, mistake) in mistakes.iter().enumerate() {
        let example = Example::new(&mut search.checker, mistake);
        diagnosis.add_explained(task, mistake, &example, index == 0);
    }
    diagnosis.add_guesses(&netlist);
    diagnosis
}
