//! The game's estimate of where a forward label will be.
//!
//! It has one pass, so it picks an instruction's size from an estimate. A different estimate would
//! give different bytes, so this follows the game's bookkeeping, accidents included.

use super::StatementKind;
use super::emit::{Addresses, Emitter};
use super::matched::Match;
use super::names::LabelId;
use super::program::{Item, ItemKind};
use std::collections::VecDeque;

pub(super) struct LookAhead {
    /// By label: its address, and the item for which the look-ahead ran.
    guesses: Vec<Option<(u64, usize)>>,
    /// The first item not yet looked at, and its guessed address.
    next: usize,
    address: u64,
    /// For each instruction passed, its guessed size, or 0 if that is exact.
    queue: VecDeque<u64>,
    /// What the statement being placed took from the queue.
    taken: u64,
    /// Whether that statement has looked ahead.
    has_run: bool,
    /// How far real addresses have moved from the guessed ones.
    drift: i64,
}

impl LookAhead {
    pub fn new(labels: usize) -> Self {
        let guesses = vec![None; labels];
        Self {
            guesses,
            next: 0,
            address: 0,
            queue: VecDeque::new(),
            taken: 0,
            has_run: false,
            drift: 0,
        }
    }

    pub fn has_guessed(&self, label: LabelId) -> bool {
        self.guesses[label.0 as usize].is_some()
    }

    /// Whether the label was guessed before the item `item` was placed.
    pub fn guessed_before(&self, label: LabelId, item: usize) -> bool {
        self.guesses[label.0 as usize].is_some_and(|(_, during)| during < item)
    }

    /// The item at which it last stopped, if that is still ahead of the item `current`.
    pub fn stop_after(&self, current: usize) -> Option<usize> {
        (self.next > current).then(|| self.next - 1)
    }

    /// Before an instruction or an `@` is placed.
    pub fn begin(&mut self) {
        self.taken = self.queue.pop_front().unwrap_or(0);
        self.has_run = false;
    }

    /// After it has been placed, in `length` bytes.
    pub fn end(&mut self, length: u64) {
        if self.taken > 0 {
            self.drift = self.drift_with(length);
        }
    }

    fn drift_with(&self, length: u64) -> i64 {
        self.drift + length as i64 - self.taken as i64
    }

    /// Where a guessed label will be if the current instruction takes `length` bytes.
    pub fn estimate(&self, label: LabelId, length: u64) -> u64 {
        let drift =
            if self.taken > 0 || self.has_run { self.drift_with(length) } else { self.drift };
        self.guesses[label.0 as usize].map_or(0, |(address, _)| address).wrapping_add_signed(drift)
    }

    /// Guesses addresses up to the item `last`, for the instruction `current` at `address`.
    pub fn run(
        &mut self,
        items: &[Item],
        current: usize,
        address: u64,
        last: usize,
        emitter: &mut Emitter,
    ) {
        if self.next <= current {
            (self.next, self.address, self.drift) = (current, address, 0);
        }
        for item in items[self.next..=last].iter().filter(|item| !item.hidden) {
            match &item.kind {
                ItemKind::Fixed { length, kind } => {
                    self.address += u64::from(*length);
                    self.queue.extend((*kind == StatementKind::Instruction).then_some(0));
                }
                ItemKind::Late(matches) => self.instruction(matches, emitter),
                ItemKind::Label(label) => {
                    self.guesses[label.0 as usize] = Some((self.address, current))
                }
                ItemKind::Padding(_) | ItemKind::Error(_) => {}
            }
        }
        self.next = last + 1;
        self.has_run = true;
        while self.taken == 0
            && let Some(size) = self.queue.pop_front()
        {
            self.taken = size;
        }
    }

    fn instruction(&mut self, matches: &[Match], emitter: &mut Emitter) {
        let first = &matches[0];
        if first.has_address_operand || first.form.virtuals_use_address {
            let size = u64::from(first.bit_length(first.form.branches.len() - 1) / 8);
            self.queue.push_back(size);
            self.address += size;
        } else {
            let at = Addresses { start: self.address, ..Addresses::NONE };
            if matches.iter().any(|found| emitter.any_branch(found, at).is_ok()) {
                self.address += emitter.bytes().len() as u64;
            }
            self.queue.push_back(0);
        }
    }
}
