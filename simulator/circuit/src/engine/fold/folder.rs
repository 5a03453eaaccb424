//! What is asked of a fold, and the state that its steps share.

use rustc_hash::FxHashSet;

use super::forks::Forks;
use crate::engine::block::{Exit, Reason};
use crate::engine::context::Context;
use crate::engine::graph::Graph;
use crate::engine::keys::Keys;
use crate::engine::node::{Access, Id, Node};
use crate::engine::tick::{Action, Tick, Write};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::engine) enum Purpose {
    /// Any one tick.
    General,
    /// Any one tick that changes nothing, while the circuit waits for a device.
    Waiting,
    /// One tick from the keys as they are.
    Step,
    /// Ticks from the keys as they are, and then the next block.
    Run,
}

pub(in crate::engine) struct Request<'a> {
    pub tick: &'a Tick,
    pub keys: &'a Keys,
    pub purpose: Purpose,
    /// The fetch address, if a tick that leaves it alone is to take an exit.
    pub watched: Option<Id>,
    /// See [`Devices::tick_length`](crate::Devices::tick_length).
    pub tick_length: Option<u64>,
    /// Each [`Keys::place`] at which a block starts.
    pub starts: &'a FxHashSet<u64>,
    /// How often the keys with this hash have come up, if that is often.
    pub visits: &'a dyn Fn(u64) -> Option<u32>,
}

pub(super) struct Folder<'a, 'context, 'ram> {
    pub request: &'a Request<'a>,
    pub context: &'a Context<'context, 'ram>,
    pub exits: &'a mut Vec<Exit>,
    pub graph: Graph,
    /// The ticks done so far.
    pub ticks: u8,
    /// The keys' values on entry.
    pub start: Vec<u64>,
    /// The [`Keys::place`] of the current tick.
    pub place: u64,
    /// The hashes of the keys that it has gone on from.
    pub passed: Vec<u64>,
    /// Counts up whenever the copies are out of date.
    pub stamp: u32,
    /// For each node of the tick, its last copy, after the stamp that it was made with.
    pub copies: Vec<(u32, Id)>,
    /// The nodes that are being copied, each waiting for the next.
    pub pending: Vec<Id>,
    /// The words of the state that have been read or set.
    pub words: Vec<Option<Id>>,
    /// Keys whose new values are left to the ways out to write.
    pub unwritten: Vec<u32>,
    /// Bytes of the RAMs whose value is at hand.
    pub cells: Vec<(Access, u32, Id)>,
    /// The last check of an instruction's bytes, unless a store may have changed those after it.
    pub last_check: Option<Id>,
    pub forks: Forks,
    /// A reading of the clock, and its tick.
    pub time: Option<(Id, u8)>,
}

/// The effects of one tick that may be enabled.
pub(super) struct Effects {
    /// Each word that may change, its value and its next value.
    pub words: Vec<(u32, Id, Id)>,
    pub stores: Vec<Write>,
    pub device_writes: Vec<Action>,
}

impl Folder<'_, '_, '_> {
    pub fn is_keyed(&self) -> bool {
        matches!(self.request.purpose, Purpose::Step | Purpose::Run)
    }

    /// The constant that a condition on the keys always is, or else the condition.
    pub fn settle(&mut self, condition: Id) -> Id {
        if !self.is_keyed() || self.start.is_empty() {
            return condition;
        }
        self.forks.settle(&mut self.graph, condition)
    }

    /// An exit writes the keys that are constant, and the others are written before it.
    pub fn exit(&mut self, reason: Reason) -> u32 {
        let mut words = Vec::with_capacity(self.unwritten.len());
        self.unwritten.retain(|&word| {
            let value = self.words[word as usize].expect("it has been set");
            let constant = self.graph.as_constant(value);
            match constant {
                Some(constant) => words.push((word, constant)),
                None => _ = self.graph.push(Node::SetWord { word, value }, 0),
            }
            constant.is_some()
        });
        // Until the block's length is known, `unspent` counts the ticks that were done.
        self.exits.push(Exit { reason, unspent: self.ticks, words: words.into() });
        self.exits.len() as u32 - 1
    }
}
