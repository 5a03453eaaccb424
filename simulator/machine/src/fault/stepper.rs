//! The stepper of a faulty machine. It follows the circuit bus by bus, and asks at each whether
//! the defect is there.

use std::sync::Arc;

use super::Fault;
use super::defect::{Bus, Damage, Defect, Opcode, op};
use crate::{AluOp, Instruction, Machine, Observer, Stop, Store, Width};

const FLAGS: u8 = 15;

/// A fault, as fitted to one machine.
#[derive(Clone)]
pub(crate) struct Miswiring {
    fault: Fault,
    /// Memory as it was at power-on, for [`Defect::SeparateProgram`].
    program: Arc<[u8]>,
}

impl Miswiring {
    pub(super) fn new(fault: Fault, program: Vec<u8>) -> Self {
        Miswiring { fault, program: program.into() }
    }

    pub(super) fn fault(&self) -> Fault {
        self.fault
    }

    pub(crate) fn run(
        &self,
        machine: &mut Machine,
        limit: u64,
        observer: &mut impl Observer,
    ) -> Stop {
        let defect = self.fault.defect();
        let wires = match defect {
            Defect::Wires(bus, damage) => Some((bus, damage)),
            _ => None,
        };
        let mut circuit = Circuit { machine, observer, defect, wires, program: &self.program };
        while circuit.machine.state.cycles < limit {
            if let Some(stop) = circuit.step() {
                return stop;
            }
        }
        Stop::Limit
    }
}

struct Circuit<'a, O> {
    machine: &'a mut Machine,
    observer: &'a mut O,
    defect: Defect,
    wires: Option<(Bus, Damage)>,
    program: &'a [u8],
}

/// What an instruction leads to.
#[derive(Default)]
struct Outcome {
    result: Option<u32>,
    target: Option<u32>,
    stop: Option<Stop>,
}

impl<O: Observer> Circuit<'_, O> {
    /// What comes out of a bus.
    #[inline(always)]
    fn through(&self, bus: Bus, value: u32) -> u32 {
        match self.wires {
            Some((damaged, damage)) if damaged == bus => damage.apply(value),
            _ => value,
        }
    }

    fn step(&mut self) -> Option<Stop> {
        let pc = self.through(Bus::ProgramCounter, self.machine.state.pc);
        let word = self.through(Bus::Instruction, self.fetch(pc));
        if self.observer.instruction(self.machine, Instruction(word)).is_break() {
            return Some(Stop::Observer);
        }
        let opcode = (word >> 24) as Opcode & 0x6F;
        let d = self.through(Bus::FieldD, word >> 20 & 15) as u8;
        let a_field = self.through(Bus::FieldA, word >> 16 & 15) as u8;
        let a = self.through(Bus::PortA, self.read(a_field));
        let b = if word & 1 << 28 != 0 && self.defect != Defect::ImmediateIgnored(opcode) {
            self.through(Bus::Immediate, word & 0xFFFF)
        } else {
            let b_field = self.through(Bus::FieldB, word >> 8 & 15) as u8;
            self.through(Bus::PortB, self.read(b_field))
        };
        let outcome = match (self.defect, opcode) {
            (Defect::ActsAs(from, to), _) if opcode == from => self.execute(to, pc, a, b),
            (Defect::OpsSwapped(x, y), _) if opcode == x || opcode == y => {
                self.execute(opcode ^ x ^ y, pc, a, b)
            }
            (Defect::ScreenByField, op::SCREEN) => self.execute(opcode, pc, a_field.into(), b),
            _ => self.execute(opcode, pc, a, b),
        };
        match self.defect {
            Defect::AlsoStores(it) if it == opcode => self.store(b, Width::Word, a),
            Defect::AlsoPersists(it) if it == opcode => self.machine.state.persistent.store(b, a),
            Defect::WritesAnyway(it) if it == opcode => self.write(d, b),
            Defect::WritesFlags(it) if it == opcode => {
                self.write(FLAGS, outcome.result.unwrap_or(b))
            }
            Defect::ReadNextAlways => drop(self.machine.state.keys.pop_front()),
            _ => {}
        }
        if let Some(result) = outcome.result.filter(|_| self.defect != Defect::ResultLost(opcode)) {
            self.write(d, result);
        }
        let next = outcome.target.unwrap_or(self.through(Bus::NextAddress, pc.wrapping_add(4)));
        self.machine.state.pc = next;
        self.machine.state.cycles += 1;
        outcome.stop.or((outcome.target == Some(pc)).then_some(Stop::Halted))
    }

    fn fetch(&self, pc: u32) -> u32 {
        let address = self.through(Bus::Address, self.through(Bus::FetchAddress, pc));
        let memory = &self.machine.memory;
        match self.defect {
            Defect::LittleEndian => memory.load(address, Width::Word).swap_bytes(),
            Defect::SeparateProgram => u32::from_be_bytes(std::array::from_fn(|offset| {
                let at = memory.wrap(address.wrapping_add(offset as u32));
                self.program.get(at as usize).copied().unwrap_or(0)
            })),
            _ => memory.load(address, Width::Word),
        }
    }

    fn slot(&self, register: u8) -> u8 {
        match self.defect {
            Defect::SharedSlot(kept, lost) if register == lost => kept,
            _ => register & 15,
        }
    }

    fn read(&self, register: u8) -> u32 {
        let slot = self.slot(register);
        self.through(Bus::Register(slot), self.machine.state.registers[usize::from(slot)])
    }

    fn write(&mut self, register: u8, value: u32) {
        let (slot, value) = (self.slot(register), self.through(Bus::Write, value));
        let registers = &mut self.machine.state.registers;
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
    fn execute(&mut self, opcode: Opcode, pc: u32, a: u32, b: u32) -> Outcome {
        let mut outcome = Outcome::default();
        match opcode {
            op::NAND..=op::CMP => outcome.result = Some(self.alu(opcode, a, b)),
            op::JUMP..=op::LAST_JUMP => outcome.target = self.jump(opcode, pc, a, b),
            op::LOAD_8..=op::LOAD_32 => outcome.result = Some(self.load(opcode, b)),
            op::STORE_8..=op::STORE_32 => {
                let value = self.through(Bus::StoreData, self.through(Bus::Data(opcode), a));
                self.store(self.aligned(opcode, b), width(opcode), value);
            }
            op::PLOAD => outcome.result = Some(self.persistent_load(b)),
            op::PSTORE => self.persistent_store(b, self.through(Bus::Data(opcode), a)),
            op::OUT => outcome.stop = Some(Stop::Output(b)),
            op::SCREEN => self.screen(a, self.through(Bus::ScreenValue, b)),
            op::IN | op::KEYBOARD | op::TIME_0 | op::TIME_1 | op::COUNTER => {
                let value = self.device(opcode, pc);
                outcome.result = Some(self.through(Bus::Data(opcode), value));
                let stops = opcode == op::TIME_0 && self.machine.stop_at_clock_reads;
                outcome.stop = stops.then_some(Stop::ClockRead);
            }
            _ => {}
        }
        outcome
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
                upper << bit | Damage::Narrow(bit).apply(alu_op.apply(a, b))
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
        (holds != inverted).then(|| self.through(Bus::JumpTarget, b).wrapping_add(origin))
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
                Damage::Reversed(width.bytes() as u8).apply(value)
            }
            _ => value,
        }
    }

    fn load(&self, opcode: Opcode, address: u32) -> u32 {
        let address = self.data_address(Bus::LoadAddress, self.aligned(opcode, address));
        let value = self.ordered(width(opcode), self.machine.memory.load(address, width(opcode)));
        self.through(Bus::LoadData, self.through(Bus::Data(opcode), value))
    }

    fn store(&mut self, address: u32, width: Width, value: u32) {
        let address = self.data_address(Bus::StoreAddress, address);
        let value = self.ordered(width, value);
        self.observer.store(self.machine, Store::new(self.machine, address, width, value));
        self.machine.memory.store(address, width, value);
    }

    fn persistent_address(&self, address: u32) -> u32 {
        match self.defect {
            Defect::PersistentWords => address << 2,
            _ => self.through(Bus::PersistentAddress, address),
        }
    }

    fn persistent_load(&self, address: u32) -> u32 {
        let value = self.machine.state.persistent.load(self.persistent_address(address));
        match self.defect {
            Defect::NoPersistent => self.machine.memory.load(address, Width::Word),
            Defect::PersistentLittleEndian => value.swap_bytes(),
            _ => self.through(Bus::Data(op::PLOAD), value),
        }
    }

    fn persistent_store(&mut self, address: u32, value: u32) {
        let at = self.persistent_address(address);
        match self.defect {
            Defect::NoPersistent => self.store(address, Width::Word, value),
            Defect::PersistentLittleEndian => {
                self.machine.state.persistent.store(at, value.swap_bytes())
            }
            _ => self.machine.state.persistent.store(at, value),
        }
    }

    fn screen(&mut self, number: u32, value: u32) {
        let screen = &mut self.machine.state.screen;
        match self.defect {
            // Whatever it is told, it has nothing to show: black text on black.
            Defect::ScreenUnlinked => drop([0, 2, 3].map(|setting| screen.set(setting, 0))),
            Defect::ScreenOperandsSwapped => drop(screen.set(value, number)),
            _ => drop(screen.set(number, value)),
        }
        self.observer.screen_set(self.machine);
    }

    /// What a device gives.
    fn device(&mut self, opcode: Opcode, pc: u32) -> u32 {
        if opcode == op::TIME_0 {
            self.observer.clock_read(self.machine);
        }
        let time = match self.defect {
            Defect::ClockStopped => self.machine.config.start_time,
            Defect::ClockHalvesSwapped => self.machine.time().rotate_left(32),
            _ => self.machine.time(),
        };
        let (high, low) = ((time >> 32) as u32, time as u32);
        let state = &mut self.machine.state;
        match (opcode, self.defect) {
            (op::IN, _) => state.input.pop_front().unwrap_or(0),
            (op::KEYBOARD, Defect::ReadNextUnwired) => {
                state.keys.front().map_or(0, |&it| it.into())
            }
            (op::KEYBOARD, Defect::PressInverted) => {
                state.keys.pop_front().map_or(0, |event| u32::from(event) ^ 0x100)
            }
            (op::KEYBOARD, _) => state.keys.pop_front().map_or(0, u32::from),
            (op::TIME_0, defect) => {
                state.latch = if defect == Defect::ClockLatchesLow { low } else { high };
                low
            }
            (op::TIME_1, Defect::ClockUnlatched) => high,
            (op::TIME_1, _) => state.latch,
            _ => pc,
        }
    }
}

/// The width of a load or a store of main memory.
fn width(opcode: Opcode) -> Width {
    [Width::Byte, Width::Half, Width::Word, Width::Word][usize::from(opcode & 3)]
}
