//! Saved moments of a machine, to go back to.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::Machine;
use crate::machine::State;
use crate::memory::PAGE;

static EMPTY_PAGE: [u8; PAGE] = [0; PAGE];

/// A machine's registers, memories and devices at one moment. It holds only the pages of memory
/// that have data. Two snapshots are equal if no program could tell them apart.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Snapshot {
    state: State,
    pages: BTreeMap<usize, Arc<[u8]>>,
}

impl Snapshot {
    /// The cycle count at which it was taken.
    pub fn cycles(&self) -> u64 {
        self.state.cycles
    }

    /// About how many bytes it takes, if it shares none.
    pub fn size(&self) -> usize {
        size_of::<Self>() + (self.pages.len() + self.state.persistent.page_count()) * PAGE
    }
}

impl Machine {
    /// Saves this moment.
    pub fn snapshot(&self) -> Snapshot {
        self.snapshot_with(&BTreeMap::new())
    }

    /// Saves this moment, sharing the pages that have not changed with an `earlier` snapshot.
    pub fn snapshot_sharing(&self, earlier: &Snapshot) -> Snapshot {
        self.snapshot_with(&earlier.pages)
    }

    /// Returns to a moment of this machine, or of one with the same program and configuration.
    pub fn restore(&mut self, snapshot: &Snapshot) {
        let emptied: Vec<_> = (self.memory.used_pages())
            .filter(|(page, _)| !snapshot.pages.contains_key(page))
            .map(|(page, bytes)| (page, &EMPTY_PAGE[..bytes.len()]))
            .collect();
        let saved = snapshot.pages.iter().map(|(&page, bytes)| (page, &bytes[..]));
        for (page, bytes) in emptied.into_iter().chain(saved) {
            self.memory.write((page * PAGE) as u32, bytes);
        }
        self.state = snapshot.state.clone();
    }

    fn snapshot_with(&self, earlier: &BTreeMap<usize, Arc<[u8]>>) -> Snapshot {
        let pages = (self.memory.used_pages())
            .filter(|(_, bytes)| **bytes != EMPTY_PAGE[..bytes.len()])
            .map(|(page, bytes)| match earlier.get(&page) {
                Some(shared) if **shared == *bytes => (page, Arc::clone(shared)),
                _ => (page, Arc::from(bytes)),
            })
            .collect();
        Snapshot { state: self.state.clone(), pages }
    }
}
