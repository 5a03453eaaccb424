//! The instructions that were given their sizes from estimates, until their labels are placed.

use super::forward::Reference;
use super::matched::Match;
use super::names::LabelId;
use super::program::Item;
use rustc_hash::FxHashMap;
use std::cmp::Reverse;
use symphony_files::diagnostic::FileId;

pub(super) struct Waiting<'a, 'i> {
    pub item: &'a Item<'i>,
    pub found: &'a Match<'i>,
    pub branch: usize,
    pub address: usize,
    /// Its reference to the label that is placed last.
    pub last: Reference,
}

/// Each instruction has a ticket, which stays the same when the list is shuffled.
type Ticket = usize;

#[derive(Default)]
pub(super) struct WaitingList<'a, 'i> {
    /// In the order of the game's own list, which decides the first error.
    list: Vec<(Ticket, Waiting<'a, 'i>)>,
    /// By ticket, the place in the list.
    places: Vec<usize>,
    by_label: FxHashMap<LabelId, Vec<Ticket>>,
    /// Uses of included labels that have been placed. The game settles them only at the next
    /// guessed label of the file that they are in.
    by_file: FxHashMap<FileId, Vec<Ticket>>,
    last_settled: FxHashMap<FileId, usize>,
}

impl<'a, 'i> WaitingList<'a, 'i> {
    pub fn add(&mut self, label: LabelId, waiting: Waiting<'a, 'i>) {
        let ticket = self.places.len();
        self.places.push(self.list.len());
        self.list.push((ticket, waiting));
        self.by_label.entry(label).or_default().push(ticket);
    }

    /// Takes those that the game encodes again when `item`, in `file`, places a guessed label.
    pub fn settle(&mut self, label: LabelId, file: FileId, item: usize) -> Vec<Waiting<'a, 'i>> {
        self.last_settled.insert(file, item);
        for ticket in self.by_label.remove(&label).unwrap_or_default() {
            let (_, waiting) = &self.list[self.places[ticket]];
            self.by_file.entry(waiting.item.span.file).or_default().push(ticket);
        }
        let mut due = self.by_file.remove(&file).unwrap_or_default();
        due.sort_unstable_by_key(|&ticket| Reverse(self.places[ticket]));
        due.into_iter().map(|ticket| self.take(ticket)).collect()
    }

    fn take(&mut self, ticket: Ticket) -> Waiting<'a, 'i> {
        let place = self.places[ticket];
        let (_, waiting) = self.list.swap_remove(place);
        if let Some(&(moved, _)) = self.list.get(place) {
            self.places[moved] = place;
        }
        waiting
    }

    /// The last item of a file that placed a guessed label.
    pub fn last_settled(&self, file: FileId) -> Option<usize> {
        self.last_settled.get(&file).copied()
    }

    /// Takes those whose labels are placed but that were never settled, in source order.
    pub fn take_rest(&mut self) -> Vec<Waiting<'a, 'i>> {
        let mut rest: Vec<_> = self.by_file.drain().flat_map(|(_, tickets)| tickets).collect();
        rest.sort_unstable();
        rest.into_iter().map(|ticket| self.take(ticket)).collect()
    }
}
