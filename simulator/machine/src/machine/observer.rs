//! Hooks for tools that watch a program run.

use std::ops::ControlFlow;

use crate::{Instruction, Machine, Store};

/// Watches [`Machine::run_observed`]. A hook that is not overridden costs nothing.
///
/// In every hook the machine's `pc` is the address of the instruction in question, and its cycle
/// count does not include that instruction yet. The instruction is given as a stock word, whatever
/// the machine's [`Encodings`](crate::Encodings).
#[allow(unused_variables)]
pub trait Observer {
    /// Called before each instruction. `Break` ends the run with
    /// [`Stop::Observer`](crate::Stop::Observer) and leaves the instruction for the next run,
    /// which offers it again. So does an `in` that has to wait, or an unknown op.
    #[inline(always)]
    fn instruction(&mut self, machine: &Machine, instruction: Instruction) -> ControlFlow<()> {
        ControlFlow::Continue(())
    }

    /// Called before a store changes main memory, so the old bytes can still be read.
    #[inline(always)]
    fn store(&mut self, machine: &Machine, store: Store) {}

    /// Called for each `time_0`.
    #[inline(always)]
    fn clock_read(&mut self, machine: &Machine) {}

    /// Called after each `screen` has changed its setting.
    #[inline(always)]
    fn screen_set(&mut self, machine: &Machine) {}
}

/// Watches nothing.
impl Observer for () {}

impl Store {
    /// The wrapped address and the new value of each byte that it writes.
    #[inline]
    pub fn bytes(self, machine: &Machine) -> impl Iterator<Item = (u32, u8)> {
        let count = self.width.bytes();
        (0..count).map(move |index| {
            let byte = (self.value >> (8 * (count - 1 - index))) as u8;
            (machine.core.memory.wrap(self.address + index), byte)
        })
    }
}
