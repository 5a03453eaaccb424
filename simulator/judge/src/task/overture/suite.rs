//! Our programs for an Overture.

use fastrand::Rng;
use symphony_machine::overture::{AluOp, Condition, IMMEDIATES, Instruction, Place, REGISTERS};

use super::program::{LAST_STAGE, Program, Spec, Step};
use super::script;
use crate::shuffle::shuffle;

/// Operands that carry, borrow or overflow all the way.
const EDGES: [u8; 5] = [0, 1, 0x7F, 0x80, 0xFF];
const TOURS: usize = 6;

pub struct Suite {
    pub programs: Vec<Program>,
    /// So many of the first try each instruction once.
    pub sample: usize,
}

impl Suite {
    pub fn new(spec: &Spec) -> Suite {
        let mut it = Generator { spec, random: Rng::with_seed(1) };
        let mut all: Vec<Vec<Step>> = Vec::new();
        let is_built = |it: &Instruction| spec.byte(*it).is_some();
        let instructions = moves().chain(calculations()).chain(jumps());
        let single_bits = (0..6).map(|bit| Instruction::Immediate(1 << bit));
        for instruction in instructions.clone().chain(single_bits).filter(is_built) {
            let operands = operands(instruction).into_iter();
            let values: Vec<_> = operands.map(|register| (register, it.random.u8(8..))).collect();
            all.push(it.after(values, instruction));
        }
        let sample = all.len();
        // With a value in every register, a stray read or write shows too.
        let numbers = (0..IMMEDIATES).map(Instruction::Immediate);
        for instruction in instructions.chain(numbers).filter(is_built) {
            let values = [(); REGISTERS as usize].map(|()| it.random.u8(8..0xF0));
            all.push(it.after((0..).zip(values), instruction));
            all.push(it.after((0..).zip(values.map(|value| !value)), instruction));
            all.push(it.after((0..).zip(values).filter(|&(it, _)| it != 3), instruction));
        }
        for instruction in calculations().filter(is_built) {
            let edges = EDGES.iter().flat_map(|&a| EDGES.map(|b| (a, b)));
            let random = [(); 8].map(|()| (it.random.u8(..), it.random.u8(..)));
            all.extend(edges.chain(random).map(|(a, b)| it.after([(1, a), (2, b)], instruction)));
        }
        for instruction in jumps().filter(is_built) {
            for r3 in (0..8).map(|bit| 1 << bit).chain([0, 0x7F, 0xFF]) {
                let target = it.random.u8(8..);
                let mut steps = it.after([(0, target), (3, r3)], instruction);
                steps.push(it.step(Instruction::Immediate(IMMEDIATES - 1)));
                all.push(steps);
            }
        }
        all.extend((0..TOURS).map(|_| it.tour()));
        let programs = all.into_iter().filter_map(|steps| Program::new(spec, steps)).collect();
        Suite { programs, sample }
    }

    /// One that is as long as a level's own, and has every instruction.
    pub fn tour(&self) -> &Program {
        self.programs.last().expect("every stage has tours")
    }
}

fn moves() -> impl Iterator<Item = Instruction> + Clone {
    Place::all().flat_map(|to| Place::all().map(move |from| Instruction::Move { to, from }))
}

fn calculations() -> impl Iterator<Item = Instruction> + Clone {
    AluOp::ALL.into_iter().map(Instruction::Calculate)
}

fn jumps() -> impl Iterator<Item = Instruction> + Clone {
    Condition::ALL.into_iter().map(Instruction::Jump)
}

/// The registers that an instruction reads.
fn operands(instruction: Instruction) -> Vec<u8> {
    match instruction {
        Instruction::Move { from: Place::Register(number), .. } => vec![number],
        Instruction::Calculate(_) => vec![1, 2],
        Instruction::Jump(_) => vec![0, 3],
        _ => Vec::new(),
    }
}

fn load(register: u8, input: u8) -> Step {
    let (to, from) = (Place::Register(register), Place::Device);
    Step { instruction: Instruction::Move { to, from }, input }
}

struct Generator<'a> {
    spec: &'a Spec,
    random: Rng,
}

impl Generator<'_> {
    fn step(&mut self, instruction: Instruction) -> Step {
        Step { instruction, input: self.random.u8(1..) }
    }

    /// An instruction, after registers have been given values.
    fn after(
        &mut self,
        values: impl IntoIterator<Item = (u8, u8)>,
        last: Instruction,
    ) -> Vec<Step> {
        let loads = values.into_iter().map(|(register, value)| load(register, value));
        loads.chain([self.step(last)]).collect()
    }

    /// An instruction after random operands, if the stage has it.
    fn fed(&mut self, instruction: Instruction) -> Vec<Step> {
        let operands = operands(instruction).into_iter();
        let values: Vec<_> = operands.map(|register| (register, self.random.u8(..))).collect();
        self.spec.byte(instruction).map_or(Vec::new(), |_| self.after(values, instruction))
    }

    /// Every instruction in a random order, each at an address of its own.
    fn tour(&mut self) -> Vec<Step> {
        let (ticks, mut pieces) = (script::ticks(self.spec.stage), Vec::new());
        let numbers = [(); 8].map(|()| Instruction::Immediate(self.random.u8(..IMMEDIATES)));
        let instructions = moves().chain(calculations()).chain(calculations()).chain(numbers);
        pieces.extend(instructions.map(|it| self.fed(it)));
        let spec = self.spec;
        for jump in jumps().filter(|&it| spec.stage == LAST_STAGE && spec.byte(it).is_some()) {
            for r3 in [0, self.random.u8(1..0x80), self.random.u8(0x80..)] {
                let target = self.random.u8(..);
                pieces.push(self.after([(0, target), (3, r3)], jump));
            }
        }
        shuffle(&mut self.random, &mut pieces);
        let mut steps = pieces.concat();
        let others: Vec<_> = moves().chain(calculations()).collect();
        while steps.len() < ticks {
            let instruction = others[self.random.u64(..others.len() as u64) as usize];
            steps.extend(self.fed(instruction));
        }
        steps.truncate(ticks);

        // What follows each taken jump is put below what followed the one before.
        let is_taken = |at: &usize| match steps[*at].instruction {
            Instruction::Jump(condition) => condition.holds(steps[at - 1].input),
            _ => false,
        };
        let taken: Vec<_> = (0..ticks).filter(is_taken).chain([ticks - 1]).collect();
        let mut free = ticks;
        for pair in taken.windows(2) {
            free -= pair[1] - pair[0];
            steps[pair[0] - 2].input = free as u8;
        }
        steps
    }
}
