//! The stepper, which defines what each instruction does. It decodes each word as it fetches it.

use crate::{
    Instruction, Machine, Observer, Operand, Operation, Register, Stop, Store, Undefined, Width,
};

/// This many zero bytes beyond the program count as empty memory, rather than as `nop`s.
const EMPTY_RUN: usize = 1024;

/// What follows an instruction.
enum Flow {
    /// It is done; go on at this address.
    Next(u32),
    /// It is done; stop, and later go on at this address.
    StopAfter(u32, Stop),
    /// It cannot be executed.
    StopBefore(Stop),
}

impl Machine {
    /// Steps until the limit or a stop.
    pub(crate) fn interpret(&mut self, limit: u64, observer: &mut impl Observer) -> Stop {
        while self.state.cycles < limit {
            if let Some(stop) = self.step(observer) {
                return stop;
            }
        }
        Stop::Limit
    }

    /// Steps until the limit, a stop, or just after a jump that is taken, which is no stop.
    pub(crate) fn step_to_jump(&mut self, limit: u64) -> Option<Stop> {
        while self.state.cycles < limit {
            let next = self.state.pc.wrapping_add(4);
            let stop = self.step(&mut ());
            if stop.is_some() || self.state.pc != next {
                return stop;
            }
        }
        Some(Stop::Limit)
    }

    #[inline(always)]
    pub(crate) fn step(&mut self, observer: &mut impl Observer) -> Option<Stop> {
        let instruction = self.next_instruction();
        if observer.instruction(self, instruction).is_break() {
            return Some(Stop::Observer);
        }
        match self.execute(instruction, observer) {
            Flow::Next(pc) => {
                self.advance(pc);
                None
            }
            Flow::StopAfter(pc, stop) => {
                self.advance(pc);
                Some(stop)
            }
            Flow::StopBefore(stop) => Some(stop),
        }
    }

    #[inline(always)]
    fn advance(&mut self, pc: u32) {
        self.state.pc = pc;
        self.state.cycles += 1;
    }

    #[inline(always)]
    fn execute(&mut self, instruction: Instruction, observer: &mut impl Observer) -> Flow {
        let pc = self.state.pc;
        let next = pc.wrapping_add(4);
        let d: Register = instruction.d();
        let a = self.register(instruction.a());
        let b = match instruction.b() {
            Operand::Register(register) => self.register(register),
            Operand::Immediate(value) => value.into(),
        };
        match instruction.operation(&self.config.extra_ops) {
            Operation::Nop => {
                if self.is_empty_memory(pc) {
                    return Flow::StopAfter(next, Stop::EmptyMemory { address: pc });
                }
            }
            Operation::In => match self.state.input.pop_front() {
                Some(value) => self.set_register(d, value),
                None => return Flow::StopBefore(Stop::NeedsInput),
            },
            Operation::Out => return Flow::StopAfter(next, Stop::Output(b)),
            Operation::Keyboard => {
                let event = self.state.keys.pop_front().unwrap_or(0);
                self.set_register(d, event.into());
            }
            Operation::Screen => {
                let undefined = self.state.screen.set(a, b);
                observer.screen_set(self);
                if let Some(stop) = undefined.and_then(|what| self.report(pc, what)) {
                    return Flow::StopAfter(next, stop);
                }
            }
            Operation::Time0 => {
                observer.clock_read(self);
                let time = self.time();
                self.state.latch = (time >> 32) as u32;
                self.set_register(d, time as u32);
                if self.stop_at_clock_reads {
                    return Flow::StopAfter(next, Stop::ClockRead);
                }
            }
            Operation::Time1 => self.set_register(d, self.state.latch),
            Operation::Counter => self.set_register(d, pc),
            Operation::Alu(op) => {
                self.set_register(d, op.apply(a, b));
                if op.is_shift()
                    && b >= 32
                    && let Some(stop) = self.report(pc, Undefined::Shift(b))
                {
                    return Flow::StopAfter(next, stop);
                }
            }
            Operation::Jump(condition) => {
                if condition.holds(a) {
                    return if b == pc { Flow::StopAfter(b, Stop::Halted) } else { Flow::Next(b) };
                }
            }
            Operation::Load(width) => self.set_register(d, self.memory.load(b, width)),
            Operation::PersistentLoad => self.set_register(d, self.state.persistent.load(b)),
            Operation::Store(width) => {
                observer.store(self, Store::new(self, b, width, a));
                self.memory.store(b, width, a);
            }
            Operation::PersistentStore => self.state.persistent.store(b, a),
            Operation::Unknown => {
                return Flow::StopBefore(Stop::UnknownOp { address: pc, instruction });
            }
        }
        Flow::Next(next)
    }

    /// Whether a `nop` at `address` shows that the program has lost its way.
    pub(crate) fn is_empty_memory(&self, address: u32) -> bool {
        let is_zero = |offset| self.memory.load(address.wrapping_add(offset), Width::Word) == 0;
        self.memory.wrap(address) >= self.program_length
            && (0..EMPTY_RUN as u32).step_by(4).all(is_zero)
    }

    /// The stop for undefined behaviour at `address`, unless that place has had one.
    #[cold]
    pub(crate) fn report(&mut self, address: u32, what: Undefined) -> Option<Stop> {
        let is_new = self.state.reported.insert(self.memory.wrap(address));
        is_new.then_some(Stop::Undefined { address, what })
    }
}
