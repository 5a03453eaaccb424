//! Saved moments of a machine, to go back to.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use crate::memory::{EMPTY_PAGE, PAGE};
use crate::{Board, Machine, Memory, Persistent};

/// The pages of a memory that have data, by number.
type Pages = BTreeMap<usize, Arc<[u8]>>;

/// A machine's registers, memories and devices at one moment. It holds only the pages of memory
/// that have data. Two snapshots are equal if no program could tell them apart.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Snapshot {
    board: Board,
    registers: [u32; 16],
    pc: u32,
    latch: u32,
    words: Vec<u64>,
    memories: Vec<Pages>,
    persistent: Persistent,
    reported: BTreeSet<u32>,
}

impl Snapshot {
    /// The cycle count at which it was taken.
    pub fn cycles(&self) -> u64 {
        self.board.cycles
    }

    /// About how many bytes it takes, if it shares none.
    pub fn size(&self) -> usize {
        let pages = self.memories.iter().map(Pages::len).sum::<usize>();
        size_of::<Self>() + 8 * self.words.len() + (pages + self.persistent.page_count()) * PAGE
    }
}

impl Machine {
    /// Saves this moment.
    pub fn snapshot(&self) -> Snapshot {
        self.snapshot_with(&[])
    }

    /// Saves this moment, sharing the pages that have not changed with an `earlier` snapshot.
    pub fn snapshot_sharing(&self, earlier: &Snapshot) -> Snapshot {
        self.snapshot_with(&earlier.memories)
    }

    /// Returns to a moment of this machine, or of one with the same program and configuration.
    pub fn restore(&mut self, snapshot: &Snapshot) {
        let core = &mut self.core;
        core.memories_mut().zip(&snapshot.memories).for_each(|(it, pages)| restore(it, pages));
        (core.registers, core.pc, core.latch) = (snapshot.registers, snapshot.pc, snapshot.latch);
        core.words.clone_from(&snapshot.words);
        core.persistent = snapshot.persistent.clone();
        self.board = snapshot.board.clone();
        self.reported = snapshot.reported.clone();
    }

    fn snapshot_with(&self, earlier: &[Pages]) -> Snapshot {
        let memories = self.core.memories().enumerate();
        Snapshot {
            board: Board { screen_writes: 0, ..self.board.clone() },
            registers: self.core.registers,
            pc: self.core.pc,
            latch: self.core.latch,
            words: self.core.words.clone(),
            memories: memories.map(|(index, memory)| save(memory, earlier.get(index))).collect(),
            persistent: self.core.persistent.clone(),
            reported: self.reported.clone(),
        }
    }
}

fn save(memory: &Memory, earlier: Option<&Pages>) -> Pages {
    let keep = |(page, bytes): (usize, &[u8])| match earlier.and_then(|pages| pages.get(&page)) {
        Some(shared) if **shared == *bytes => (page, Arc::clone(shared)),
        _ => (page, Arc::from(bytes)),
    };
    memory.pages_with_data().map(keep).collect()
}

fn restore(memory: &mut Memory, pages: &Pages) {
    let emptied: Vec<_> = (memory.pages_with_data())
        .filter(|(page, _)| !pages.contains_key(page))
        .map(|(page, bytes)| (page, &EMPTY_PAGE[..bytes.len()]))
        .collect();
    let saved = pages.iter().map(|(&page, bytes)| (page, &bytes[..]));
    for (page, bytes) in emptied.into_iter().chain(saved) {
        memory.write((page * PAGE) as u32, bytes);
    }
}
