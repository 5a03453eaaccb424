//! Instructions with their inputs, and what the ideal Overture does in each tick.

use symphony_machine::overture::{AluOp, Condition, Encodings, Instruction, MEMORY, Place, State};

use crate::task::Case;

/// The stage from which the instructions come from a RAM.
pub const PROGRAM_STAGE: u8 = 4;
/// The stage at which an Overture is complete.
pub const LAST_STAGE: u8 = 5;

/// Which Overture a circuit should be.
#[derive(Clone)]
pub struct Spec {
    pub stage: u8,
    pub encodings: Encodings,
    /// Whether reading the input uses a value up, as it does at the programming levels. At the
    /// stages it has a new value in every tick.
    pub consumes_input: bool,
}

impl Spec {
    /// As today's game has it.
    pub fn stage(stage: u8) -> Spec {
        Spec { stage, encodings: Encodings::stock(), consumes_input: false }
    }

    /// The byte that the circuit is given for an instruction, if it has that.
    pub fn byte(&self, instruction: Instruction) -> Option<u8> {
        let first_stage = match instruction {
            Instruction::Move { .. } => 1,
            Instruction::Calculate(_) => 2,
            Instruction::Immediate(_) => 3,
            Instruction::Jump(_) => LAST_STAGE,
        };
        // While there are only moves, the top two bits are 0.
        let used = if self.stage == 1 { 0x3F } else { 0xFF };
        Some(self.encodings.encode(instruction).filter(|_| first_stage <= self.stage)? & used)
    }

    /// The same, but each move's operands have changed places.
    pub fn with_moves_reversed(&self) -> Spec {
        let reversed = self.encodings.0.map(|instruction| match instruction {
            Some(Instruction::Move { to, from }) => Some(Instruction::Move { to: from, from: to }),
            other => other,
        });
        Spec { encodings: Encodings(reversed), ..*self }
    }

    /// The same stage with the codes of earlier builds, the oldest first. They all had a move's
    /// source above its destination.
    pub fn older(&self) -> [Spec; 3] {
        use {AluOp::*, Condition::*};
        let alu = [Or, Nand, Nor, And, Add, Sub];
        let jumps = [Never, Zero, Negative, NotPositive, Always, NotZero, NotNegative, Positive];
        let spec = |device: u8, alu: [AluOp; 6], jumps: [Condition; 8]| {
            let mut encodings = Encodings::stock();
            encodings.0[0x40..].fill(None);
            let coded = (0..).zip(Place::all());
            let coded =
                coded.map(|(code, it)| (if it == Place::Device { device } else { code }, it));
            for (high, from) in coded.clone() {
                for (low, to) in coded.clone() {
                    let byte = 0x80 | high << 3 | low;
                    encodings.0[usize::from(byte)] = Some(Instruction::Move { to, from });
                }
            }
            encodings.0[0x40..][..6].copy_from_slice(&alu.map(Instruction::Calculate).map(Some));
            encodings.0[0xC0..][..8].copy_from_slice(&jumps.map(Instruction::Jump).map(Some));
            Spec { encodings, ..*self }
        };
        [
            spec(6, alu, jumps),
            spec(6, AluOp::ALL, Condition::ALL),
            spec(7, AluOp::ALL, Condition::ALL),
        ]
    }
}

/// An instruction, and the input's value while it runs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Step {
    pub instruction: Instruction,
    pub input: u8,
}

#[derive(Clone, Copy)]
pub struct Tick {
    pub step: Step,
    pub byte: u8,
    pub before: State,
    pub after: State,
    pub output: Option<u8>,
}

#[derive(Clone, Default)]
pub struct Program {
    pub ticks: Vec<Tick>,
}

impl Program {
    /// Of those steps that the stage has. `None` if a jump would put two bytes at one address.
    pub fn new(spec: &Spec, steps: impl IntoIterator<Item = Step>) -> Option<Program> {
        let (mut program, mut memory) = (Program::default(), [None; MEMORY]);
        for step in steps {
            let Some(byte) = spec.byte(step.instruction) else { continue };
            if *memory[usize::from(program.state().count)].get_or_insert(byte) != byte {
                return None;
            }
            program.push(step, byte);
        }
        Some(program)
    }

    pub fn push(&mut self, step: Step, byte: u8) {
        let (before, mut after) = (self.state(), self.state());
        let output = after.execute(step.instruction, step.input);
        self.ticks.push(Tick { step, byte, before, after, output });
    }

    /// After the last tick.
    pub fn state(&self) -> State {
        self.ticks.last().map(|tick| tick.after).unwrap_or_default()
    }

    pub fn steps(&self) -> Vec<Step> {
        self.ticks.iter().map(|tick| tick.step).collect()
    }
}

impl Case for Program {
    fn ticks(&self) -> usize {
        self.ticks.len()
    }

    fn input(&self, tick: usize, _: usize) -> u64 {
        self.ticks[tick].step.input.into()
    }

    fn level_input(&self, tick: usize, _: usize) -> u64 {
        self.ticks[tick].byte.into()
    }
}
