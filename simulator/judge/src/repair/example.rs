//! A mistake at its plainest, for showing to the player.

use super::search::Mistake;
use crate::check::Checker;
use crate::locate::design::Design;
use crate::task::{Run, Task};

pub struct Example<T: Task> {
    pub failing: Run<T>,
    /// The design with the likeliest repair, and the same case on that.
    pub repaired: Option<(Design, Run<T>)>,
}

impl<T: Task> Example<T> {
    pub fn new(checker: &mut Checker<T>, mistake: &Mistake<T>) -> Self {
        let (task, Mistake { design, witness, repairs, .. }) = (checker.task, mistake);
        let subject = design.subject(task).expect("a mistake's design has been run");
        let mut case = task.simplify(witness, &mut |it| checker.failing_tick(&subject, it));
        let design = repairs.first().map(|edit| edit.apply(design));
        let repaired = design.as_ref().and_then(|it| it.subject(task));
        // Made plain, it may have come to show another mistake.
        if repaired.as_ref().is_some_and(|it| !checker.passes(it, &case)) {
            case = witness.clone();
        }
        let repaired = design.zip(repaired.map(|it| checker.record(&it, &case)));
        Example { failing: checker.record(&subject, &case), repaired }
    }
}
