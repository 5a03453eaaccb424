//! Folds the tick for what is known now, and for further ticks while the fetch address is known.

mod cells;
mod copy;
mod folder;
mod forks;
mod idle;
mod onward;

use self::folder::{Effects, Folder};
pub(super) use self::folder::{Purpose, Request};
use self::forks::Forks;
use super::block::{Block, Exit, Reason};
use super::context::Context;
use super::graph::Graph;
use super::node::{Cell, DeviceWrite, Id, Node};
use super::tick::{Action, Write};

/// Makes a block, and adds its exits to the list. With it come the hashes of the keys inside it.
pub(super) fn fold(
    request: &Request,
    context: &Context,
    exits: &mut Vec<Exit>,
) -> (Block, Vec<u64>) {
    let first_exit = exits.len();
    let start: Vec<u64> = request.keys.values(context).collect();
    let mut folder = Folder {
        request,
        context,
        exits,
        graph: Graph::with_capacity(256),
        ticks: 0,
        place: request.keys.place(&start),
        start,
        passed: Vec::new(),
        stamp: 1,
        copies: vec![(0, Id::ZERO); request.tick.graph.nodes().len()],
        pending: Vec::new(),
        words: vec![None; context.state.words.len()],
        unwritten: Vec::new(),
        cells: Vec::new(),
        last_check: None,
        forks: Forks::default(),
        time: None,
    };
    folder.block();
    let Folder { graph, ticks, passed, .. } = folder;
    for exit in &mut exits[first_exit..] {
        exit.unspent = ticks - exit.unspent;
    }
    (Block { graph, ticks }, passed)
}

impl Folder<'_, '_, '_> {
    fn block(&mut self) {
        let Request { keys, purpose, .. } = *self.request;
        if self.is_keyed() {
            keys.list.iter().for_each(|key| _ = self.assume(key.cell));
        }
        while self.tick().is_some() {
            if purpose != Purpose::Run {
                self.leave(Id::ONE, Reason::Onward);
                return;
            } else if !self.goes_on() {
                return self.chain(Id::ONE);
            }
        }
    }

    /// A pipeline may take its next instruction from a store that hits it. Such a tick is left to
    /// the general code, so that a store need not end the block.
    fn expect_instruction(&mut self, word: u32, next: Id) -> Id {
        let keys = self.request.keys;
        let mut decoded = keys.list[keys.counter().len()..].iter().filter(|key| key.is_decoded);
        let Node::Select { condition, yes, no } = self.graph.node(next) else { return next };
        if self.request.purpose != Purpose::Run
            || self.graph.as_constant(yes).is_some()
            || self.graph.as_constant(no).is_none_or(|instruction| instruction == 0)
            || !decoded.any(|key| key.cell == Cell::Word(word))
        {
            return next;
        }
        self.leave(condition, Reason::Onward);
        no
    }

    /// Adds a tick. Gives `None` if the block always leaves in it.
    fn tick(&mut self) -> Option<()> {
        let Request { tick, purpose, watched, .. } = *self.request;
        let before = watched.map(|address| self.copy(address));
        let mut rare = self.copy(tick.rare);
        let effects = self.effects();
        for doubt in &tick.doubts {
            if self.copied(doubt.result).is_ok()
                && !self.context.state.reported.contains(&doubt.choice)
            {
                let met = self.copy(doubt.met);
                rare = self.graph.or(rare, met);
            }
        }
        let unexpected = match purpose {
            Purpose::Waiting => self.may_change(&effects),
            _ => self.may_idle(&effects),
        };
        let rare = self.graph.or(rare, unexpected);
        self.leave(rare, Reason::Rare)?;

        let mut output = Id::ZERO;
        effects.words.into_iter().for_each(|(word, _, next)| self.set_word(word, next));
        effects.stores.into_iter().for_each(|store| self.store(store));
        for Action { device_write, enable, a, b } in effects.device_writes {
            self.graph.push(Node::DeviceWrite { device_write, tick: self.ticks, enable, a, b }, 0);
            if device_write == DeviceWrite::Output {
                output = self.graph.or(output, enable);
            }
        }
        self.ticks += 1;
        self.stamp += 1;
        self.leave(output, Reason::Output)?;
        if let Some((address, before)) = watched.zip(before) {
            let after = self.copy(address);
            let same = self.graph.equal(before, after);
            let same = self.settle(same);
            self.leave(same, Reason::SelfJump)?;
        }
        Some(())
    }

    fn effects(&mut self) -> Effects {
        let tick = self.request.tick;
        let mut effects =
            Effects { words: Vec::new(), stores: Vec::new(), device_writes: Vec::new() };
        for store in &tick.stores {
            if let Some([enable, address, value]) =
                self.if_enabled([store.enable, store.address, store.value])
            {
                effects.stores.push(Write { enable, address, value, ..*store });
            }
        }
        for action in &tick.device_writes {
            if let Some([enable, a, b]) = self.if_enabled([action.enable, action.a, action.b]) {
                effects.device_writes.push(Action { enable, a, b, ..*action });
            }
        }
        for update in &tick.updates {
            if let Some([enable, value, current]) =
                self.if_enabled([update.enable, update.value, update.current])
            {
                let next = self.graph.select(enable, value, current);
                let next = self.expect_instruction(update.word, next);
                if next != current {
                    effects.words.push((update.word, current, next));
                }
            }
        }
        effects
    }

    fn if_enabled(&mut self, enable_first: [Id; 3]) -> Option<[Id; 3]> {
        (self.copy(enable_first[0]) != Id::ZERO).then(|| enable_first.map(|id| self.copy(id)))
    }

    /// Gives `None` if the condition always holds.
    fn leave(&mut self, condition: Id, reason: Reason) -> Option<()> {
        if condition != Id::ZERO {
            let exit = self.exit(reason);
            self.graph.push(Node::Leave { condition, exit }, 0);
        }
        (condition != Id::ONE).then_some(())
    }

    fn set_word(&mut self, word: u32, value: Id) {
        self.words[word as usize] = Some(value);
        if !self.request.keys.list.iter().any(|key| key.cell == Cell::Word(word)) {
            self.graph.push(Node::SetWord { word, value }, 0);
        } else if !self.unwritten.contains(&word) {
            self.unwritten.push(word);
        }
    }
}
