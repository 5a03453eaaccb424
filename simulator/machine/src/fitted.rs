//! Runs a CPU other than the ideal one for an observer.

use crate::{Machine, Observer, Operation, Overwrite, Stop};

impl Machine {
    /// Steps a fitted CPU until the limit or a stop, and tells `observer` what each cycle did.
    pub(crate) fn observe_fitted(&mut self, limit: u64, observer: &mut impl Observer) -> Stop {
        let mut stores = Vec::new();
        while self.board.cycles < limit {
            let (pc, cycles, writes) = (self.core.pc, self.board.cycles, self.board.screen_writes);
            let instruction = self.decode(pc, self.core.memory.load(pc, crate::Width::Word));
            if observer.instruction(self, instruction).is_break() {
                return Stop::Observer;
            }
            let Machine { board, core, processor, .. } = self;
            let cpu = processor.fitted().expect("the caller has looked");
            let stop = cpu.step(board, core, &mut stores);
            let reads_clock = board.cycles != cycles
                && instruction.operation(&self.config.extra_ops) == Operation::Time0;
            let sets_screen = board.screen_writes != writes;
            if reads_clock || sets_screen || !stores.is_empty() {
                // The hooks are promised the moment of the instruction, before its stores.
                let after = (core.pc, board.cycles);
                (core.pc, board.cycles) = (pc, cycles);
                self.replay_stores(&mut stores, observer);
                if reads_clock {
                    observer.clock_read(self);
                }
                if sets_screen {
                    observer.screen_set(self);
                }
                (self.core.pc, self.board.cycles) = after;
            }
            match stop {
                Stop::Limit if reads_clock && self.stop_at_clock_reads => return Stop::ClockRead,
                Stop::Limit => {}
                stop => return stop,
            }
        }
        Stop::Limit
    }

    fn replay_stores(&mut self, stores: &mut Vec<Overwrite>, observer: &mut impl Observer) {
        for &Overwrite { store, old } in stores.iter().rev() {
            self.core.memory.store(store.address, store.width, old);
        }
        for Overwrite { store, .. } in stores.drain(..) {
            observer.store(self, store);
            self.core.memory.store(store.address, store.width, store.value);
        }
    }
}
