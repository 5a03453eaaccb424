//! What is asked of a fold, and the state that its steps share.

use crate::engine::block::{Exit, Reason};
use crate::engine::context::Context;
use crate::engine::graph::Graph;
use crate::engine::keys::Keys;
use crate::engine::node::{Access, Id};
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
}

pub(super) struct Folder<'a, 'context, 'ram> {
    pub request: &'a Request<'a>,
    pub context: &'a Context<'context, 'ram>,
    pub exits: &'a mut Vec<Exit>,
    pub graph: Graph,
    /// The ticks done so far.
    pub ticks: u8,
    /// For each node of the tick, the last tick to copy it, counted from 1, and the copy.
    pub copies: Vec<(u8, Id)>,
    /// The nodes that are being copied, each waiting for the next.
    pub pending: Vec<Id>,
    /// The words of the state that have been read or set.
    pub words: Vec<Option<Id>>,
    /// Keys whose new, constant values are left to the exits to write.
    pub unwritten: Vec<(u32, u64)>,
    /// Bytes of the RAMs whose value is at hand.
    pub cells: Vec<(Access, u32, Id)>,
    /// The last check of an instruction's bytes, unless a store may have changed those after it.
    pub last_check: Option<Id>,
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

    pub fn exit(&mut self, reason: Reason) -> u32 {
        // Until the block's length is known, `unspent` counts the ticks that were done.
        self.exits.push(Exit { reason, unspent: self.ticks, words: self.unwritten[..].into() });
        self.exits.len() as u32 - 1
    }
}
