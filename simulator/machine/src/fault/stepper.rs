//! The miswired CPU. It follows the circuit bus by bus, and asks at each whether the defect is
//! there.

use super::defect::{Bus, Defect, Opcode, WireFault, op};
use super::own_encodings::{decode_damaged, wired_number};
use crate::memo::Memo;
use crate::{
    AluOp, Board, Core, Cpu, Encodings, ExtraOps, Instruction, Memory, Overwrite, Register, Stop,
    Store, Width,
};

const FLAGS: u8 = 15;

/// A CPU with one fault.
pub(super) struct Miswired {
    defect: Defect,
    /// `None` for stock words.
    memo: Option<Memo>,
    extra_ops: ExtraOps,
    /// For each register, the number that its select lines carry.
    numbers: [u8; 16],
    /// Memory as it was at power-on, for [`Defect::SeparateProgram`].
    program: Option<Memory>,
    /// What the clock read at power-on, for [`Defect::ClockStopped`].
    start_time: u64,
}

impl Miswired {
    pub fn new(defect: Defect, encodings: Option<Encodings>, extra_ops: ExtraOps) -> Self {
        let number = |index: usize| match &encodings {
            Some(encodings) => wired_number(encodings, Register::new(index as u32)),
            None => index as u8,
        };
        let numbers = std::array::from_fn(number);
        Miswired {
            defect,
            memo: encodings.map(Memo::new),
            extra_ops,
            numbers,
            program: None,
            start_time: 0,
        }
    }

    fn run_logging(
        &mut self,
        board: &mut Board,
        core: &mut Core,
        limit: u64,
        stores: Option<&mut Vec<Overwrite>>,
    ) -> Stop {
        let defect = self.defect;
        let wires = match defect {
            Defect::Wires(bus, wire_fault) => Some((bus, wire_fault)),
            _ => None,
        };
        let mut datapath = Datapath { cpu: self, board, core, stores, defect, wires };
        while datapath.board.cycles() < limit {
            if let Some(stop) = datapath.step() {
                return stop;
            }
        }
        Stop::Limit
    }
}

impl Cpu for Miswired {
    fn reset(&mut self, board: &mut Board, core: &mut Core) {
        self.start_time = board.time_at(0);
        match self.defect {
            Defect::SeparateProgram => self.program = Some(core.memory.clone()),
            Defect::ScreenUnlinked => board.fit_screens([None]),
            _ => {}
        }
    }

    fn run(&mut self, board: &mut Board, core: &mut Core, limit: u64) -> Stop {
        self.run_logging(board, core, limit, None)
    }

    fn step(&mut self, board: &mut Board, core: &mut Core, stores: &mut Vec<Overwrite>) -> Stop {
        self.run_logging(board, core, board.cycles() + 1, Some(stores))
    }

    fn duplicate(&self) -> Box<dyn Cpu> {
        let memo = self.memo.as_ref().map(|memo| Memo::new(memo.encodings.clone()));
        Box::new(Miswired { memo, program: self.program.clone(), ..*self })
    }
}

/// The CPU during a run.
struct Datapath<'a> {
    cpu: &'a mut Miswired,
    board: &'a mut Board,
    core: &'a mut Core,
    stores: Option<&'a mut Vec<Overwrite>>,
    defect: Defect,
    wires: Option<(Bus, WireFault)>,
}

/// What an instruction does, apart from its stores.
#[derive(Default)]
struct Effects {
    result: Option<u32>,
    target: Option<u32>,
    stop: Option<Stop>,
}

impl Datapath<'_> {
    /// What comes out of a bus.
    #[inline(always)]
    fn through(&self, bus: Bus, value: u32) -> u32 {
        match self.wires {
            Some((faulty, wire_fault)) if faulty == bus => wire_fault.apply(value),
            _ => value,
        }
    }

    fn step(&mut self) -> Option<Stop> {
        let pc = self.through(Bus::ProgramCounter, self.core.pc);
        let Instruction(word) = self.decode(pc, self.fetch(pc));
        let opcode = (word >> 24) as Opcode & 0x6F;
        if opcode == op::IN
            && Instruction(word).d() != Register::ZR
            && self.board.waiting_input(self.board.cycles()).is_none()
        {
            return Some(Stop::NeedsInput);
        }
        let d = self.select(Bus::FieldD, word >> 20);
        let a_field = self.select(Bus::FieldA, word >> 16);
        let a = self.through(Bus::PortA, self.read(a_field));
        let b = if word & 1 << 28 != 0 && self.defect != Defect::ImmediateIgnored(opcode) {
            self.through(Bus::Immediate, word & 0xFFFF)
        } else {
            let b_field = self.select(Bus::FieldB, word >> 8);
            self.through(Bus::PortB, self.read(b_field))
        };
        let effects = match (self.defect, opcode) {
            (Defect::ActsAs(from, to), _) if opcode == from => self.execute(to, pc, a, b),
            (Defect::OpsSwapped(x, y), _) if opcode == x || opcode == y => {
                self.execute(opcode ^ x ^ y, pc, a, b)
            }
            (Defect::ScreenByField, op::SCREEN) => {
                self.execute(opcode, pc, self.cpu.numbers[usize::from(a_field)].into(), b)
            }
            _ => self.execute(opcode, pc, a, b),
        };
        match self.defect {
            Defect::AlsoStores(it) if it == opcode => self.store(b, Width::Word, a),
            Defect::AlsoStoresPersistent(it) if it == opcode => self.core.persistent.store(b, a),
            Defect::WritesWithoutResult(it) if it == opcode => self.write(d, b),
            Defect::WritesFlags(it) if it == opcode => {
                self.write(FLAGS, effects.result.unwrap_or(b))
            }
            Defect::ReadNextAlways => drop(self.board.take_key()),
            _ => {}
        }
        if let Some(result) = effects.result.filter(|_| self.defect != Defect::ResultLost(opcode)) {
            self.write(d, result);
        }
        let next = effects.target.unwrap_or(self.through(Bus::NextAddress, pc.wrapping_add(4)));
        self.core.pc = next;
        self.board.advance(1);
        effects.stop.or((effects.target == Some(pc)).then_some(Stop::Halted))
    }

    fn fetch(&self, pc: u32) -> u32 {
        let address = self.through(Bus::Address, self.through(Bus::FetchAddress, pc));
        let word =
            self.cpu.program.as_ref().unwrap_or(&self.core.memory).load(address, Width::Word);
        if self.defect == Defect::LittleEndian { word.swap_bytes() } else { word }
    }

    #[inline(always)]
    fn decode(&mut self, pc: u32, word: u32) -> Instruction {
        match (&mut self.cpu.memo, self.wires) {
            (None, _) => Instruction(self.through(Bus::Instruction, word)),
            (Some(memo), Some((Bus::Instruction, wire_fault))) => {
                decode_damaged(&memo.encodings, word, |word| wire_fault.apply(word))
            }
            (Some(memo), _) => memo.decode(pc, word),
        }
    }

    /// The register that a field of the stock word selects, by way of its select lines.
    #[inline(always)]
    fn select(&self, lines: Bus, field: u32) -> u8 {
        let (register, numbers) = (field as u8 & 15, &self.cpu.numbers);
        if self.wires.is_none_or(|(faulty, _)| faulty != lines) {
            return register;
        }
        let number = self.through(lines, numbers[usize::from(register)].into());
        numbers.iter().position(|&it| u32::from(it) == number).unwrap_or(0) as u8
    }

    fn slot(&self, register: u8) -> u8 {
        match self.defect {
            Defect::SharedSlot(kept, lost) if register == lost => kept,
            _ => register & 15,
        }
    }

    fn read(&self, register: u8) -> u32 {
        let slot = self.slot(register);
        self.through(Bus::Register(slot), self.core.registers[usize::from(slot)])
    }

    fn write(&mut self, register: u8, value: u32) {
        let (slot, value) = (self.slot(register), self.through(Bus::Write, value));
        let registers = &mut self.core.registers;
        if slot != 0 || self.defect == Defect::ZeroWritable {
            registers[usize::from(slot)] = value;
        }
        if let Defect::AlsoWrites(first, second) = self.defect
            && slot == first
        {
            registers[usize::from(second)] = value;
        }
    }

    #[inline(always)]
    fn execute(&mut self, opcode: Opcode, pc: u32, a: u32, b: u32) -> Effects {
        let mut effects = Effects::default();
        match opcode {
            op::NAND..=op::CMP => effects.result = Some(self.alu(opcode, a, b)),
            op::FIRST_EXTRA..=op::LAST_EXTRA => {
                let extra = self.cpu.extra_ops.get(opcode - op::NAND);
                effects.result = extra.map(|op| AluOp::Extra(op).apply(a, b));
            }
            op::JUMP..=op::LAST_JUMP => effects.target = self.jump(opcode, pc, a, b),
            op::LOAD_8..=op::LOAD_32 => effects.result = Some(self.load(opcode, b)),
            op::STORE_8..=op::STORE_32 => {
                let value = self.through(Bus::StoreData, self.through(Bus::Data(opcode), a));
                self.store(self.aligned(opcode, b), width(opcode), value);
            }
            op::PLOAD => effects.result = Some(self.persistent_load(b)),
            op::PSTORE => self.persistent_store(b, self.through(Bus::Data(opcode), a)),
            op::OUT => effects.stop = Some(Stop::Output(self.through(Bus::Data(opcode), b))),
            op::SCREEN => {
                self.screen(self.through(Bus::ScreenNumber, a), self.through(Bus::ScreenValue, b))
            }
            op::IN | op::KEYBOARD | op::TIME_0 | op::TIME_1 | op::COUNTER => {
                let value = self.device(opcode, pc);
                effects.result = Some(self.through(Bus::Data(opcode), value));
            }
            _ => {}
        }
        effects
    }

    fn alu(&self, opcode: Opcode, a: u32, b: u32) -> u32 {
        let (a, b) = (self.through(Bus::AluA, a), self.through(Bus::AluB, b));
        let (a, b) = match self.defect {
            Defect::OperandsSwapped(only) if only.is_none_or(|it| it == opcode) => (b, a),
            _ => (a, b),
        };
        let alu_op = AluOp::STOCK[usize::from(opcode - op::NAND)];
        let result = match (self.defect, opcode) {
            (_, op::CMP) => self.compare(a, b),
            (Defect::Rotates(op::LSL), op::LSL) => a.rotate_left(b),
            (Defect::Rotates(op::LSR), op::LSR) => a.rotate_right(b),
            (_, op::LSL..=op::ASR) => alu_op.apply(a, self.through(Bus::ShiftDistance(opcode), b)),
            (Defect::Carry { opcode: it, bit, high }, _) if it == opcode => {
                let addend = if opcode == op::SUB { !b } else { b };
                let upper = (a >> bit).wrapping_add(addend >> bit).wrapping_add(high.into());
                upper << bit | WireFault::Narrow(bit).apply(alu_op.apply(a, b))
            }
            _ => alu_op.apply(a, b),
        };
        self.through(Bus::AluOutput, self.through(Bus::Data(opcode), result))
    }

    fn compare(&self, a: u32, b: u32) -> u32 {
        let flags =
            AluOp::Cmp.apply(self.through(Bus::Compared, a), self.through(Bus::Compared, b));
        let with = |bit: u8, set: u32| flags & !(1 << bit) | (set & 1) << bit;
        match self.defect {
            Defect::FlagCopied(to, from) => with(to, flags >> from),
            Defect::OrEqual(bit) => with(bit, flags >> bit | flags),
            Defect::OverflowIgnored => with(2, a.wrapping_sub(b) >> 31),
            _ => flags,
        }
    }

    fn jump(&self, opcode: Opcode, pc: u32, a: u32, b: u32) -> Option<u32> {
        let condition = self.through(Bus::Condition, u32::from(opcode & 15));
        let (mask, inverted) = (condition & 7, condition & 8 != 0);
        let found = self.through(Bus::Tested, a) & mask;
        let holds = found != 0 && (self.defect != Defect::AllConditions || found == mask);
        let origin = if self.defect == Defect::RelativeJumps { pc } else { 0 };
        let target = self.through(Bus::JumpTarget, self.through(Bus::TargetOf(opcode), b));
        (holds != inverted).then(|| target.wrapping_add(origin))
    }

    fn aligned(&self, opcode: Opcode, address: u32) -> u32 {
        match self.defect {
            Defect::AlignedOnly(it) if it == opcode => address & !(width(opcode).bytes() - 1),
            _ => address,
        }
    }

    fn data_address(&self, port: Bus, address: u32) -> u32 {
        self.through(Bus::Address, self.through(Bus::DataAddress, self.through(port, address)))
    }

    /// A value on its way between a register and main memory.
    fn ordered(&self, width: Width, value: u32) -> u32 {
        match self.defect {
            Defect::LittleEndian | Defect::LittleEndianData => {
                WireFault::Reversed(width.bytes() as u8).apply(value)
            }
            _ => value,
        }
    }

    fn load(&self, opcode: Opcode, address: u32) -> u32 {
        let address = self.data_address(Bus::LoadAddress, self.aligned(opcode, address));
        let value = self.ordered(width(opcode), self.core.memory.load(address, width(opcode)));
        self.through(Bus::LoadData, self.through(Bus::Data(opcode), value))
    }

    fn store(&mut self, address: u32, width: Width, value: u32) {
        let address = self.data_address(Bus::StoreAddress, address);
        let value = self.ordered(width, value);
        if let Some(stores) = &mut self.stores {
            let store = Store::new(&self.core.memory, address, width, value);
            stores.push(Overwrite { store, old: self.core.memory.load(address, width) });
        }
        self.core.memory.store(address, width, value);
    }

    fn persistent_address(&self, opcode: Opcode, address: u32) -> u32 {
        match self.defect {
            Defect::PersistentWords => address << 2,
            _ => self.through(
                Bus::PersistentAddress,
                self.through(Bus::PersistentPort(opcode), address),
            ),
        }
    }

    fn persistent_load(&self, address: u32) -> u32 {
        let value = self.core.persistent.load(self.persistent_address(op::PLOAD, address));
        match self.defect {
            Defect::NoPersistent => self.core.memory.load(address, Width::Word),
            Defect::PersistentLittleEndian => value.swap_bytes(),
            _ => self.through(Bus::Data(op::PLOAD), value),
        }
    }

    fn persistent_store(&mut self, address: u32, value: u32) {
        let at = self.persistent_address(op::PSTORE, address);
        match self.defect {
            Defect::NoPersistent => self.store(address, Width::Word, value),
            Defect::PersistentLittleEndian => self.core.persistent.store(at, value.swap_bytes()),
            _ => self.core.persistent.store(at, value),
        }
    }

    fn screen(&mut self, number: u32, value: u32) {
        let is_swapped = self.defect == Defect::ScreenOperandsSwapped;
        let (number, value) = if is_swapped { (value, number) } else { (number, value) };
        self.board.set_screen(0, number, value);
    }

    /// What a device gives.
    fn device(&mut self, opcode: Opcode, pc: u32) -> u32 {
        let now = self.board.time_at(self.board.cycles());
        let time = match self.defect {
            Defect::ClockStopped => self.cpu.start_time,
            Defect::ClockHalvesSwapped => now.rotate_left(32),
            _ => now,
        };
        let (high, low) = ((time >> 32) as u32, time as u32);
        match (opcode, self.defect) {
            (op::IN, _) => self.board.take_input(self.board.cycles()).unwrap_or(0),
            (op::KEYBOARD, Defect::ReadNextUnwired) => {
                self.board.waiting_key().map_or(0, u32::from)
            }
            (op::KEYBOARD, Defect::PressInverted) => {
                self.board.take_key().map_or(0, |event| u32::from(event) ^ 0x100)
            }
            (op::KEYBOARD, _) => self.board.take_key().map_or(0, u32::from),
            (op::TIME_0, defect) => {
                self.core.latch = match defect {
                    Defect::ClockLatchesFrom(bit) => (time >> bit) as u32,
                    _ => high,
                };
                low
            }
            (op::TIME_1, Defect::ClockUnlatched) => high,
            (op::TIME_1, _) => self.core.latch,
            _ => pc,
        }
    }
}

/// The width of a load or a store of main memory.
fn width(opcode: Opcode) -> Width {
    [Width::Byte, Width::Half, Width::Word, Width::Word][usize::from(opcode & 3)]
}
