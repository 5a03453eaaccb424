//! Going back to an earlier moment of a session.

use symphony_machine::Snapshot;

use super::Session;
use crate::rate::Pace;
use crate::script::When;

/// A moment of a session.
#[derive(Clone)]
pub(crate) struct Mark {
    pub snapshot: Snapshot,
    steps_applied: usize,
    cycles_before_reset: u64,
    pace: Pace,
}

impl Mark {
    /// The session's cycle count then.
    pub fn cycles(&self) -> u64 {
        self.cycles_before_reset + self.snapshot.cycles()
    }
}

impl Session {
    /// Marks this moment, sharing what it can with an `earlier` mark.
    pub(crate) fn mark(&self, earlier: Option<&Mark>) -> Mark {
        Mark {
            snapshot: match earlier {
                Some(earlier) => self.machine.snapshot_sharing(&earlier.snapshot),
                None => self.machine.snapshot(),
            },
            steps_applied: self.recording.steps.len(),
            cycles_before_reset: self.cycles_before_reset,
            pace: self.pace,
        }
    }

    /// Returns to a mark. What has been applied since will happen again, at the same cycles.
    /// The mark may also be ahead, if nothing new has been applied since it was made.
    pub(crate) fn return_to(&mut self, mark: &Mark) {
        while self.recording.steps.len() < mark.steps_applied
            && let Some(((cycle, _), action)) = self.pending.pop_first()
        {
            self.recording.steps.push((When::Cycle(cycle), action));
        }
        let undone = self.recording.steps.split_off(mark.steps_applied);
        let undone = undone.into_iter().map(|(when, action)| match when {
            When::Cycle(cycle) => (cycle, action),
            _ => unreachable!("a recording is in cycles"),
        });
        // Steps that are due now but not yet applied keep their place behind the undone ones.
        let due = self.pending.extract_if(..=(self.cycles(), i64::MAX), |_, _| true);
        let again: Vec<_> = undone.chain(due.map(|((cycle, _), action)| (cycle, action))).collect();
        for (cycle, action) in again {
            self.planned += 1;
            self.pending.insert((cycle, i64::MIN + self.planned), action);
        }
        self.machine.restore(&mark.snapshot);
        self.cycles_before_reset = mark.cycles_before_reset;
        self.pace = mark.pace;
    }
}
