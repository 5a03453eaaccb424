//! Follows calls and returns, which Symphony does not have as instructions.
//!
//! A call is a word stored with the address after a nearby jump, and then that jump. A return is
//! a jump through a register to that address. Every other jump stays in the same call.

use std::collections::VecDeque;

use symphony_machine::{ExtraOps, Instruction, Machine, Operand, Operation, Store, Width};

/// How far beyond the store its return address may lie, in bytes.
const CALL_REACH: u32 = 16;
/// How many calls a return may pass over, as when a routine returns for its caller too.
const RETURN_DEPTH: usize = 8;

/// A call that has not returned, with what its follower wants to remember of it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Call<T> {
    /// The address of its jump.
    pub site: u32,
    /// Where its return address is.
    slot: u32,
    pub note: T,
}

/// What a jump turned out to be.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Transfer {
    Call,
    Return,
}

/// The calls under way. The innermost `KEPT` are remembered; the others are only counted.
#[derive(Clone, Debug, Default)]
pub(crate) struct CallStack<T, const KEPT: usize> {
    calls: VecDeque<Call<T>>,
    forgotten: usize,
    /// A return address that has been stored but not yet followed by its jump: where, and what.
    link: Option<(u32, u32)>,
}

impl<T, const KEPT: usize> CallStack<T, KEPT> {
    pub fn depth(&self) -> usize {
        self.forgotten + self.calls.len()
    }

    pub fn innermost_first(&self) -> impl Iterator<Item = &Call<T>> {
        self.calls.iter().rev()
    }

    /// Notes a store that is about to happen.
    #[inline(always)]
    pub fn store(&mut self, machine: &Machine, store: Store) {
        let ahead = store.value.wrapping_sub(machine.pc());
        if (8..=CALL_REACH).contains(&ahead) && store.width == Width::Word {
            self.link = Some((store.address, machine.memory().wrap(store.value)));
        }
    }

    /// Notes an instruction that is about to be executed. For a call, `note` is given the
    /// caller's note and the target, and makes the new call's.
    #[inline(always)]
    pub fn follow(
        &mut self,
        machine: &Machine,
        instruction: Instruction,
        note: impl FnOnce(Option<&T>, u32) -> T,
    ) -> Option<Transfer> {
        match instruction.operation(&ExtraOps::default()) {
            Operation::Jump(condition) if condition.holds(machine.register(instruction.a())) => {
                self.jump(machine, instruction.b(), note)
            }
            _ => None,
        }
    }

    #[inline]
    fn jump(
        &mut self,
        machine: &Machine,
        to: Operand,
        note: impl FnOnce(Option<&T>, u32) -> T,
    ) -> Option<Transfer> {
        let site = machine.memory().wrap(machine.pc());
        let target = machine.memory().wrap(match to {
            Operand::Register(register) => machine.register(register),
            Operand::Immediate(address) => address.into(),
        });
        if let Some((slot, _)) = self.link.take().filter(|&(_, back)| back == site + 4) {
            // A stack that has been cut back no longer holds the calls below this one.
            while self.calls.pop_back_if(|call| call.slot <= slot).is_some() {}
            let note = note(self.calls.back().map(|call| &call.note), target);
            if self.calls.len() == KEPT {
                self.calls.pop_front();
                self.forgotten += 1;
            }
            self.calls.push_back(Call { site, slot, note });
            return Some(Transfer::Call);
        }
        let Operand::Register(_) = to else { return None };
        let is_caller = |call: &Call<T>| call.site + 4 == target;
        let passed = self.innermost_first().take(RETURN_DEPTH).position(is_caller);
        match passed {
            Some(passed) => self.calls.truncate(self.calls.len() - 1 - passed),
            None if self.calls.is_empty() && self.forgotten > 0 => self.forgotten -= 1,
            None => return None,
        }
        Some(Transfer::Return)
    }
}
