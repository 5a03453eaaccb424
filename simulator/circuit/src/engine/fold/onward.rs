//! Decides after each tick whether the block goes on, and chains it to the others where it does not.

use super::folder::Folder;
use crate::engine::node::{Cell, Id, Node, Operator};

const MOST_TICKS: u8 = 48;
/// A block with this many nodes takes no further tick.
const MANY_NODES: usize = 3000;
/// The same where all ticks are alike, so that more of them would only fill the host's caches.
const UNROLLED_NODES: usize = 200;
/// A loop is unrolled until it has this many ticks.
const UNROLLED_TICKS: u8 = 20;

impl Folder<'_, '_, '_> {
    pub(super) fn goes_on(&mut self) -> bool {
        let keys = self.request.keys;
        let decoded = keys.list.iter().filter(|key| key.is_decoded).map(|key| key.id);
        let is_known = decoded.chain(keys.address).all(|id| self.known(id).is_some());
        if keys.address.is_none() || !is_known && !self.branch() {
            return false;
        }
        let known: Vec<u64> = keys.list.iter().map_while(|key| self.known(key.id)).collect();
        let place =
            if known.len() < keys.counter().len() { self.place } else { keys.place(&known) };
        let most_nodes = if keys.list.is_empty() { UNROLLED_NODES } else { MANY_NODES };
        let has_room = self.ticks < MOST_TICKS && self.graph.nodes().len() < most_nodes;
        let goes_on = has_room && self.may_enter(place) && !self.fetches_what_it_stored();
        if goes_on && known.len() == keys.list.len() {
            self.passed.push(keys.hash(&known));
        }
        self.place = place;
        goes_on
    }

    /// Goes on with the block for the keys as they are now, if enabled.
    pub(super) fn chain(&mut self, enable: Id) {
        for &word in &self.unwritten {
            let value = self.words[word as usize].expect("it has been set");
            self.graph.push(Node::SetWord { word, value }, 0);
        }
        let (keys, mut hash) = (self.request.keys, Id::ZERO);
        for key in &keys.list {
            let value = self.copy(key.id);
            let weighed = self.graph.with_constant(Operator::Multiply, 64, value, key.factor);
            hash = self.graph.binary(Operator::Add, 64, hash, weighed);
        }
        let is_own = self.graph.as_constant(hash) == Some(keys.hash(&self.start));
        self.graph.push(Node::Chain { enable, hash, tick: self.ticks, is_own }, 0);
    }

    fn known(&mut self, id: Id) -> Option<u64> {
        let copy = self.copy(id);
        self.graph.as_constant(copy)
    }

    /// A block ends where another starts, so that no stretch of a program is folded over and over.
    fn may_enter(&self, place: u64) -> bool {
        match place {
            _ if place == self.place => true,
            _ if place == self.request.keys.place(&self.start) => self.ticks < UNROLLED_TICKS,
            _ => !self.request.starts.contains(&place),
        }
    }

    /// If the keys go one of two ways, chains one and takes the other. Tells whether that one is
    /// worth folding.
    fn branch(&mut self) -> bool {
        let keys = self.request.keys;
        let ids: Vec<Id> = keys.list.iter().map(|key| self.copy(key.id)).collect();
        let Some((condition, [no, yes])) = self.forks.split(&mut self.graph, &ids) else {
            return false;
        };
        // Of two ways that end the block, one that closes a loop is chained first, to save a jump.
        let rank = |values: &[u64]| (self.worth(values), values != self.start);
        let (taken, chained, enable) = match rank(&yes) > rank(&no) {
            true => (yes, no, self.graph.not(condition)),
            false => (no, yes, condition),
        };
        self.take_way(&chained);
        self.chain(enable);
        self.take_way(&taken);
        self.worth(&taken).is_some()
    }

    /// How much it is worth to fold on for these values of the keys, if anything.
    fn worth(&self, values: &[u64]) -> Option<u32> {
        let keys = self.request.keys;
        match values {
            _ if !self.may_enter(keys.place(values)) => None,
            _ if values == self.start => Some(u32::MAX),
            _ => (self.request.visits)(keys.hash(values)),
        }
    }

    fn take_way(&mut self, values: &[u64]) {
        for (key, &value) in self.request.keys.list.iter().zip(values) {
            let value = self.graph.constant(value);
            match key.cell {
                Cell::Word(word) => self.words[word as usize] = Some(value),
                Cell::Bytes(access, address) => self.remember(access, address, value),
            }
        }
        self.stamp += 1;
    }

    /// Such an instruction is not constant, so that nothing of its tick would fold.
    fn fetches_what_it_stored(&mut self) -> bool {
        let fetch = self.request.keys.fetch.map(|load| self.request.tick.graph.node(load));
        let Some(Node::Load { access, address }) = fetch else { return false };
        let address = self.copy(address);
        self.recall(access, address).is_some_and(|value| self.graph.as_constant(value).is_none())
    }
}
