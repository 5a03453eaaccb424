//! Conditions that tell a tick that changes nothing from one that does.

use super::folder::{Effects, Folder};
use crate::engine::arithmetic::fits;
use crate::engine::node::{Cell, Id};
use crate::engine::tick::Write;

impl Folder<'_, '_, '_> {
    fn words_unchanged(&mut self, effects: &Effects) -> Id {
        let graph = &mut self.graph;
        let moves = |&(_, current, next): &(u32, Id, Id)| graph.equal(current, next) == Id::ZERO;
        if effects.words.iter().any(moves) {
            return Id::ZERO;
        }
        let mut changes = Id::ZERO;
        for &(_, current, next) in &effects.words {
            let change = graph.xor(current, next);
            changes = graph.or(changes, change);
        }
        let unchanged = graph.equal(changes, Id::ZERO);
        self.settle(unchanged)
    }

    /// Whether a store is enabled, and its value is not what a load there gives now.
    fn differs(&mut self, store: &Write) -> Id {
        let old = self.load(store.access, store.address, false);
        let same = self.graph.equal(old, store.value);
        let differs = self.graph.not(same);
        self.graph.and(store.enable, differs)
    }

    /// Holds in every tick that changes nothing, and seldom in others.
    pub(super) fn may_idle(&mut self, effects: &Effects) -> Id {
        let mut rests = self.words_unchanged(effects);
        // A program counter in a register moves in nearly every tick that stores, so the general
        // code, which has every port to look at, goes by the registers alone.
        let counter = self.request.tick.fetch.and(self.request.keys.list.first());
        let has_counter = counter.is_some_and(|key| matches!(key.cell, Cell::Word(_)));
        if rests == Id::ZERO || has_counter && !self.is_keyed() {
            return rests;
        }
        // Only a RAM's last store is sure to last.
        let mut later = vec![Id::ZERO; self.context.rams.len()];
        for store in effects.stores.iter().rev() {
            let ram = store.access.ram as usize;
            let info = &self.context.netlist.rams[ram];
            let differs = self.differs(store);
            let graph = &mut self.graph;
            let start = graph.field(store.address, 0, info.address_mask());
            let inside = fits(graph, info, store.access, start);
            let lands = graph.and(inside, differs);
            let lasts = graph.select(later[ram], Id::ZERO, lands);
            rests = graph.select(lasts, Id::ZERO, rests);
            later[ram] = graph.or(later[ram], store.enable);
        }
        rests
    }

    /// Holds in every tick that changes something.
    pub(super) fn may_change(&mut self, effects: &Effects) -> Id {
        let rests = self.words_unchanged(effects);
        let mut changes = self.graph.not(rests);
        for store in &effects.stores {
            let differs = self.differs(store);
            changes = self.graph.or(changes, differs);
        }
        changes
    }
}
