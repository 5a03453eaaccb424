//! The stepper, which defines what each instruction does. It decodes each word as it fetches it.

use std::hint::cold_path;

use crate::{
    ExtraOps, Instruction, Machine, Observer, Operand, Operation, Persistent, Register, Stop,
    Store, Undefined, Width,
};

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
        self.steps::<false>(limit, observer).unwrap_or(Stop::Limit)
    }

    /// Steps until the limit, a stop or a jump that is taken.
    pub(crate) fn step_to_jump(&mut self, limit: u64) -> Option<Stop> {
        self.steps::<true>(limit, &mut ())
    }

    /// Executes one instruction.
    pub(crate) fn step(&mut self) -> Option<Stop> {
        self.step_to_jump(self.board.cycles + 1)
    }

    fn steps<const TO_JUMP: bool>(
        &mut self,
        limit: u64,
        observer: &mut impl Observer,
    ) -> Option<Stop> {
        // The state is kept up to date, but not read back: that would take longer than a step.
        let (mut pc, mut cycles) = (self.core.pc, self.board.cycles);
        while cycles < limit {
            let word = match self.core.memory.load_if_within(pc, Width::Word) {
                Some(word) => word,
                None => match self.report(pc, Undefined::Straddle(pc)) {
                    None => self.core.memory.load(pc, Width::Word),
                    stop => return stop,
                },
            };
            let instruction = self.decode(pc, word);
            if observer.instruction(self, instruction).is_break() {
                return Some(Stop::Observer);
            }
            let next = match self.dispatch(pc, instruction, observer) {
                Flow::Next(next) => next,
                Flow::StopAfter(next, stop) => {
                    (self.core.pc, self.board.cycles) = (next, cycles + 1);
                    return Some(stop);
                }
                Flow::StopBefore(stop) => return Some(stop),
            };
            let jumped = next != pc.wrapping_add(4);
            (pc, cycles) = (next, cycles + 1);
            (self.core.pc, self.board.cycles) = (pc, cycles);
            if TO_JUMP && jumped {
                break;
            }
        }
        None
    }

    /// Gives each common form its own copy of `execute`, so that it takes one jump to find.
    #[inline(always)]
    fn dispatch(
        &mut self,
        pc: u32,
        instruction: Instruction,
        observer: &mut impl Observer,
    ) -> Flow {
        let (opcode, stock) = (instruction.0 >> 24 & 0x7F, ExtraOps::default());
        macro_rules! specialise {
            ($($code:literal)*) => {
                match opcode {
                    $($code => {
                        // With its top byte a constant, the choice of operand B costs nothing.
                        let known = Instruction($code << 24 | instruction.0 & 0xFF_FFFF);
                        self.execute(pc, known, known.operation(&stock), observer)
                    })*
                    0x40..=0x5F => self.execute(pc, instruction, Operation::decode(2, instruction.op(), &stock), observer),
                    _ => self.execute(pc, instruction, instruction.operation(&self.config.extra_ops), observer),
                }
            };
        }
        specialise!(
            0x05 0x07 0x21 0x22 0x24 0x25 0x26 0x2A 0x31 0x32 0x34 0x35 0x36 0x37 0x38 0x3A
            0x48 0x58 0x60 0x61 0x62 0x64 0x65 0x66 0x70 0x72 0x74 0x76
        )
    }

    #[inline(always)]
    fn execute(
        &mut self,
        pc: u32,
        instruction: Instruction,
        operation: Operation,
        observer: &mut impl Observer,
    ) -> Flow {
        let next = pc.wrapping_add(4);
        let d = instruction.d();
        let a = self.register(instruction.a());
        let b = match instruction.b() {
            Operand::Register(register) => self.register(register),
            Operand::Immediate(value) => value.into(),
        };
        match operation {
            Operation::Nop => {
                if self.is_empty_memory(pc) {
                    return Flow::StopAfter(next, Stop::EmptyMemory { address: pc });
                }
            }
            Operation::In => match self.board.take_input(self.board.cycles) {
                Some(value) => self.set_register(d, value),
                None if d == Register::ZR => {}
                None => return Flow::StopBefore(Stop::NeedsInput),
            },
            Operation::Out => return Flow::StopAfter(next, Stop::Output(b)),
            Operation::Keyboard => {
                let event = self.board.take_key().unwrap_or(0);
                self.set_register(d, event.into());
            }
            Operation::Screen => {
                let undefined = self.board.set_screen(0, a, b);
                observer.screen_set(self);
                if let Some(stop) = undefined.and_then(|what| self.report(pc, what)) {
                    return Flow::StopAfter(next, stop);
                }
            }
            Operation::Time0 => {
                observer.clock_read(self);
                let time = self.time();
                self.core.latch = (time >> 32) as u32;
                self.set_register(d, time as u32);
                if self.stop_at_clock_reads {
                    return Flow::StopAfter(next, Stop::ClockRead);
                }
            }
            Operation::Time1 => self.set_register(d, self.core.latch),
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
            Operation::Load(width) => match self.core.memory.load_if_within(b, width) {
                Some(value) => self.set_register(d, value),
                None => {
                    cold_path();
                    self.set_register(d, self.core.memory.load(b, width));
                    return self.after_straddle(pc, b);
                }
            },
            Operation::Store(width) => {
                observer.store(self, Store::new(&self.core.memory, b, width, a));
                if !self.core.memory.store_if_plain(b, width, a) {
                    self.core.memory.store(b, width, a);
                    if self.core.memory.straddles(b, width) {
                        return self.after_straddle(pc, b);
                    }
                }
            }
            Operation::PersistentLoad | Operation::PersistentStore => {
                match operation {
                    Operation::PersistentLoad => self.set_register(d, self.core.persistent.load(b)),
                    _ => self.core.persistent.store(b, a),
                }
                if b % Persistent::SIZE > Persistent::SIZE - 4 {
                    return self.after_straddle(pc, b);
                }
            }
            Operation::Unknown => {
                let instruction = Instruction(self.core.memory.load(pc, Width::Word));
                return Flow::StopBefore(Stop::UnknownOp { address: pc, instruction });
            }
        }
        Flow::Next(next)
    }

    #[inline(always)]
    fn after_straddle(&mut self, pc: u32, address: u32) -> Flow {
        let next = pc.wrapping_add(4);
        match self.report(pc, Undefined::Straddle(address)) {
            Some(stop) => Flow::StopAfter(next, stop),
            None => Flow::Next(next),
        }
    }

    /// Whether a `nop` at `address` shows that the program has lost its way.
    pub(crate) fn is_empty_memory(&self, address: u32) -> bool {
        let memory = &self.core.memory;
        memory.wrap(address) as usize >= self.program.len() && memory.is_blank_from(address)
    }

    /// The stop for undefined behaviour at `address`, unless that place has had one.
    #[cold]
    pub(crate) fn report(&mut self, address: u32, what: Undefined) -> Option<Stop> {
        let is_new = self.reported.insert(self.core.memory.wrap(address));
        is_new.then_some(Stop::Undefined { address, what })
    }
}
