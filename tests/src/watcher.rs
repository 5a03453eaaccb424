//! The observer behind [`Game`](crate::Game).

use std::ops::ControlFlow;

use symphony_machine::{Instruction, Machine, Observer, Store};
use symphony_session::{Frame, FrameMeter};

/// Measures frames, and interrupts the run when a wait begins or at an address.
#[derive(Default)]
pub struct Watcher {
    pub meter: FrameMeter,
    pub frames: Vec<Frame>,
    /// The address of the library's `clock_beat`, which each of its waits ends by writing.
    pub beat_address: Option<u32>,
    /// The address of `clock_glance`, where a long job reads the clock to see if it may go on.
    pub glance_address: Option<u32>,
    /// The frames, and the library's waits after which there was too little to do for one.
    pub beats: u64,
    pub stop_at_beat: Option<u64>,
    /// An address to stop at, and the cycle from which it counts.
    pub stop_at_address: Option<(u32, u64)>,
    pub stop_when_waiting: bool,
    pub has_waited: bool,
    pub must_stop: bool,
    /// Whether an instruction ran at each address. It is empty unless coverage is wanted.
    pub ran: Vec<bool>,
}

impl Watcher {
    pub fn is_at_address(&self, machine: &Machine) -> bool {
        self.stop_at_address
            .is_some_and(|(pc, from)| pc == machine.pc() && machine.cycles() >= from)
    }
}

impl Observer for Watcher {
    #[inline(always)]
    fn instruction(&mut self, machine: &Machine, _: Instruction) -> ControlFlow<()> {
        if self.must_stop || self.is_at_address(machine) {
            return ControlFlow::Break(());
        }
        if let Some(ran) = self.ran.get_mut(machine.pc() as usize) {
            *ran = true;
        }
        ControlFlow::Continue(())
    }

    #[inline(always)]
    fn store(&mut self, machine: &Machine, store: Store) {
        self.has_waited |= self.beat_address == Some(store.address);
        self.meter.store(machine, store);
    }

    #[inline(always)]
    fn clock_read(&mut self, machine: &Machine) {
        let frame = self.meter.clock_read(machine);
        self.frames.extend(frame);
        if self.glance_address == Some(machine.pc()) {
            return;
        }
        if std::mem::take(&mut self.has_waited) || frame.is_some() {
            self.beats += 1;
            self.must_stop = self.stop_at_beat == Some(self.beats);
        } else {
            self.must_stop = self.stop_when_waiting;
        }
    }

    fn screen_set(&mut self, machine: &Machine) {
        self.meter.screen_set(machine);
    }
}
