//! Checkpoints to replay from. They thin out with age, so that their memory is bounded and the
//! recent past is quick to reach.

use super::tracker::Tracker;
use crate::Session;
use crate::session::Mark;

const MAX_CHECKPOINTS: usize = 200;
const MAX_BYTES: usize = 256 << 20;
/// The least cycles between two checkpoints. With much memory in use they are further apart.
const INTERVAL: u64 = 50_000;

#[derive(Clone)]
pub(super) struct Checkpoint {
    pub mark: Mark,
    pub tracker: Tracker,
    /// The user changed the machine here, so no replay from before can stand in for it.
    pub is_pinned: bool,
}

/// Never empty, in order, and none later than the present.
pub(super) struct History(Vec<Checkpoint>);

impl History {
    pub fn new(session: &Session, tracker: &Tracker) -> History {
        History(vec![Checkpoint {
            mark: session.mark(None),
            tracker: tracker.clone(),
            is_pinned: true,
        }])
    }

    pub fn checkpoints(&self) -> &[Checkpoint] {
        &self.0
    }

    /// The first cycle that can be reached.
    pub fn start(&self) -> u64 {
        self.0[0].mark.cycles()
    }

    /// A checkpoint of the present, which is not kept.
    pub fn present(&self, session: &Session, tracker: &Tracker) -> Checkpoint {
        let mark = session.mark(Some(&self.last().mark));
        Checkpoint { mark, tracker: tracker.clone(), is_pinned: false }
    }

    /// Keeps the present, if the last checkpoint is old enough.
    pub fn record(&mut self, session: &Session, tracker: &Tracker) {
        let last = &self.last().mark;
        if session.cycles() - last.cycles() >= INTERVAL.max(last.snapshot.size() as u64 / 4) {
            self.push(self.present(session, tracker));
        }
    }

    /// Keeps a present that the user has changed.
    pub fn pin(&mut self, session: &Session, tracker: &Tracker) {
        let present = Checkpoint { is_pinned: true, ..self.present(session, tracker) };
        self.0.pop_if(|last| last.mark.cycles() == session.cycles());
        self.push(present);
    }

    /// Forgets what comes after `cycle`, and returns the last checkpoint that is left.
    pub fn cut_at(&mut self, cycle: u64) -> &Checkpoint {
        let kept = self.0.partition_point(|checkpoint| checkpoint.mark.cycles() <= cycle);
        self.0.truncate(kept.max(1));
        self.last()
    }

    fn last(&self) -> &Checkpoint {
        self.0.last().expect("the history is never empty")
    }

    fn push(&mut self, checkpoint: Checkpoint) {
        self.0.push(checkpoint);
        while self.0.len() > MAX_CHECKPOINTS || (self.0.len() > 2 && self.bytes() > MAX_BYTES) {
            self.0.remove(self.least_needed());
        }
    }

    fn bytes(&self) -> usize {
        self.0.iter().map(|checkpoint| checkpoint.mark.snapshot.size()).sum()
    }

    /// The one that leaves the smallest gap for its age, or the oldest if all are pinned.
    fn least_needed(&self) -> usize {
        let cycle = |index: usize| self.0[index].mark.cycles() as f64;
        let last = self.0.len() - 1;
        let need = |index| (cycle(index + 1) - cycle(index - 1)) / (cycle(last) - cycle(index));
        let spare = (1..last).filter(|&index| !self.0[index].is_pinned);
        spare.min_by(|&a, &b| need(a).total_cmp(&need(b))).unwrap_or(0)
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use symphony_machine::Engine;

    use symphony_files::Memory;

    use super::*;
    use crate::{Hardware, Limit, Script};

    fn history_after(filled_bytes: usize, rounds: u64, round_cycles: u64) -> History {
        let program = symphony_language::analyze_text(
            &Memory::default(),
            "a.asm",
            "top:\nnop\njmp top".as_bytes(),
            &Default::default(),
        )
        .into_program()
        .unwrap();
        let mut session =
            Session::start(Arc::new(program), &Script::default(), Engine::Native, &Hardware::Ideal)
                .unwrap();
        session.machine_mut().memory_mut().write(0x1000, &vec![1; filled_bytes]);
        let mut history = History::new(&session, &Tracker::default());
        for round in 1..=rounds {
            session.run(Limit::NONE.or_cycles(round * round_cycles));
            history.record(&session, &Tracker::default());
        }
        history
    }

    #[test]
    fn a_long_run_keeps_few_checkpoints_and_the_recent_ones_close() {
        let history = history_after(0, 2000, INTERVAL);
        let cycles: Vec<_> = history.0.iter().map(|checkpoint| checkpoint.mark.cycles()).collect();
        assert_eq!((cycles.len(), cycles[0]), (MAX_CHECKPOINTS, 0));
        for pair in cycles.windows(2) {
            let age = 2000 * INTERVAL - pair[1];
            assert!(pair[1] - pair[0] <= INTERVAL + age / 10, "a gap at {pair:?}");
        }
    }

    #[test]
    fn a_large_memory_keeps_fewer() {
        let history = history_after(15 << 20, 25, 4 << 20);
        assert_eq!((history.0.len(), history.start()), (17, 0));
    }
}
