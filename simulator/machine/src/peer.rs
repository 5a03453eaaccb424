//! What is at the other end of `in` and `out`: a list of values, or a level that also judges.

use std::any::Any;
use std::fmt::Debug;
use std::sync::Arc;

/// Gives the values for `in`, and may make them depend on the time and on what `out` has sent. The
/// board keeps it, so a snapshot has its state. Cycles count from power-on.
#[allow(unused_variables)]
pub trait Peer: Any + Debug + Send + Sync {
    /// What an `in` would read in this cycle. A circuit may ask in every cycle.
    fn waiting(&self, cycle: u64) -> Option<u32>;

    /// An `in` reads that value.
    fn take(&mut self, cycle: u64) -> Option<u32>;

    /// An `out` has sent `value` in this cycle. The machine's owner passes it on.
    fn receive(&mut self, cycle: u64, value: u32) {}

    /// The machine is reset: a list starts again, and so does a test unless it has been passed.
    fn restart(&mut self);

    /// How a level stands once `cycles` have run.
    fn standing(&self, cycles: u64) -> Option<Standing> {
        None
    }

    /// The same for a player: a clause, and then any lines that show the level's state.
    fn describe(&self, cycles: u64) -> Vec<String> {
        Vec::new()
    }

    /// A copy in the same state.
    fn duplicate(&self) -> Box<dyn Peer>;

    /// Whether `other` is such a copy.
    fn is_same(&self, other: &dyn Any) -> bool;
}

/// How a level stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    /// A test is under way.
    Open {
        /// The cycle count at which it is given up.
        deadline: u64,
    },
    /// A test has been passed, and the next begins with a reset.
    Passed,
    /// The last test has been passed.
    Won,
    /// A test has been failed.
    Lost {
        /// The cycle in which that happened.
        cycle: u64,
    },
}

impl Clone for Box<dyn Peer> {
    fn clone(&self) -> Self {
        self.duplicate()
    }
}

impl PartialEq for dyn Peer {
    fn eq(&self, other: &Self) -> bool {
        self.is_same(other)
    }
}

impl Eq for dyn Peer {}

/// Values that are given once each, in order.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct List {
    /// Snapshots share them.
    pub values: Arc<[u32]>,
    pub taken: usize,
}

impl Peer for List {
    fn waiting(&self, _: u64) -> Option<u32> {
        self.values.get(self.taken).copied()
    }

    fn take(&mut self, cycle: u64) -> Option<u32> {
        self.waiting(cycle).inspect(|_| self.taken += 1)
    }

    fn restart(&mut self) {
        self.taken = 0;
    }

    fn duplicate(&self) -> Box<dyn Peer> {
        Box::new(self.clone())
    }

    fn is_same(&self, other: &dyn Any) -> bool {
        other.downcast_ref() == Some(self)
    }
}
