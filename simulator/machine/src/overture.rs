//! The ideal Overture.

pub use symphony_instructions::overture::*;

use crate::{
    Board, Config, Core, Cpu, Machine, Overwrite, ProgramTooLarge, Register, RegisterFile, Stop,
    Width,
};

const NAMES: [&str; MOST_REGISTERS as usize] = ["r0", "r1", "r2", "r3", "r4", "r5", "r6", "r7"];
/// Where a [`Core`] has each register. Its first is always 0, so r0 comes after the others.
const SLOTS: [u32; MOST_REGISTERS as usize] = [8, 1, 2, 3, 4, 5, 6, 7];

/// All that an Overture remembers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct State {
    /// From r0 on.
    pub registers: [u8; MOST_REGISTERS as usize],
    /// The address of the next instruction.
    pub count: u8,
}

impl State {
    /// Executes an instruction while the input has this value, and gives what it sends.
    pub fn execute(&mut self, instruction: Instruction, input: u8) -> Option<u8> {
        let [r0, r1, r2, r3, ..] = self.registers;
        self.count = self.count.wrapping_add(1);
        match instruction {
            Instruction::Immediate(value) => self.registers[0] = value,
            Instruction::Calculate(op) => self.registers[3] = op.apply(r1, r2),
            Instruction::Jump(condition) if condition.holds(r3) => self.count = r0,
            Instruction::Jump(_) => {}
            Instruction::Move { to, from } => {
                let value = match from {
                    Place::Register(number) => self.registers[usize::from(number)],
                    Place::Device => input,
                };
                match to {
                    Place::Register(number) => self.registers[usize::from(number)] = value,
                    Place::Device => return Some(value),
                }
            }
        }
        None
    }
}

/// The ideal Overture as a [`Cpu`]. Past the program there is `imm 0`, and after 255 comes 0.
#[derive(Clone, Debug)]
pub struct Overture(Encodings);

impl Overture {
    /// A machine at power-on, with `program` in its memory.
    pub fn machine(
        program: &[u8],
        encodings: Encodings,
        config: Config,
    ) -> Result<Machine, ProgramTooLarge> {
        let cpu = Box::new(Overture(encodings));
        let mut machine = Machine::with_cpu(program, config, MEMORY as u32, cpu)?;
        machine.set_encodings(crate::Encodings::unknown());
        Ok(machine)
    }

    fn tick(&self, board: &mut Board, core: &mut Core) -> Stop {
        let fetch = |address: u8| core.memory.load(address.into(), Width::Byte) as u8;
        let (address, byte) = (core.pc as u8, fetch(core.pc as u8));
        let Some(instruction) = self.0.decode(byte) else {
            let instruction = crate::Instruction(byte.into());
            return Stop::UnknownOp { address: address.into(), instruction };
        };
        let input =
            if instruction.reads_input() { board.take_input(board.cycles()) } else { Some(0) };
        let Some(input) = input else { return Stop::NeedsInput };

        let registers = SLOTS.map(|slot| core.registers[slot as usize] as u8);
        let mut state = State { registers, count: address };
        let output = state.execute(instruction, input as u8);
        // A jump needs its target in r0, so a program ends in `end: imm end` and then `jmp`.
        let is_end = state.count == address
            || state.count == address.wrapping_sub(1)
                && self.0.decode(fetch(state.count)) == Some(Instruction::Immediate(state.count));
        for (slot, value) in SLOTS.into_iter().zip(state.registers) {
            core.registers[slot as usize] = value.into();
        }
        core.pc = state.count.into();
        board.advance(1);
        match output {
            Some(value) => Stop::Output(value.into()),
            None if is_end => Stop::Halted,
            None => Stop::Limit,
        }
    }
}

impl Cpu for Overture {
    fn reset(&mut self, _: &mut Board, _: &mut Core) {}

    fn run(&mut self, board: &mut Board, core: &mut Core, limit: u64) -> Stop {
        let mut stop = Stop::Limit;
        while stop == Stop::Limit && board.cycles() < limit {
            stop = self.tick(board, core);
        }
        stop
    }

    fn step(&mut self, board: &mut Board, core: &mut Core, _: &mut Vec<Overwrite>) -> Stop {
        self.tick(board, core)
    }

    fn duplicate(&self) -> Box<dyn Cpu> {
        Box::new(self.clone())
    }

    fn register_file(&self) -> RegisterFile {
        let named = NAMES.into_iter().zip(SLOTS.map(Register::new));
        let named = named.take(self.0.registers().into()).collect();
        RegisterFile { named, bytes: 1 }
    }
}
