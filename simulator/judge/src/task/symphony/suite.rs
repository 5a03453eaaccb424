//! The checks: some thousands of short programs, the same ones every time.
//!
//! A program shows each result through `out` or a store, so nothing rests on how a circuit keeps
//! its registers. Where it has neither, the task looks into its register file.

use fastrand::Rng;
use symphony_machine::{AluOp, Operation};

use super::program::{DEPTH, Decoy, Program, Spec, Step, Timing};
use super::stage::{Scope, Stage};
use crate::shuffle::shuffle;
use symphony_instructions::Form;

const FLAGS: u32 = 15;
/// Where programs keep their constants, and where they show results.
const CONSTANTS: u32 = 0xC000;
const RESULTS: u32 = 0xE000;

pub struct Suite {
    pub programs: Vec<Program>,
    /// So many of the first programs try every form and every register.
    pub sample: usize,
}

impl Suite {
    pub fn new(spec: &Spec, scope: &Scope) -> Suite {
        let mut generator = Generator::new(spec);
        let forms = &spec.language.forms;
        for round in 0..3 {
            forms.iter().for_each(|&form| generator.alone(form, round));
        }
        generator.registers();
        forms.iter().for_each(|&form| generator.side_effects(form));
        let sample = generator.programs.len();

        forms.iter().for_each(|&form| generator.every_bit(form));
        let has = |form| spec.language.has(form);
        if has(Form::ADD) || has(Form::SUB) {
            generator.carries();
        }
        if has(Form::CMP) {
            generator.comparisons();
        }
        if has(Form::JMP) {
            generator.program_counter();
        } else {
            generator
                .idle(scope.stage.filter(|&it| it == Stage::NAND).unwrap_or(Stage::IO).ticks());
        }
        if has(Form::PSTORE) {
            generator.persistent_memory();
        }
        (0..40).for_each(|_| generator.random_program(u32::MAX));
        if spec.timing == Timing::InOrder {
            generator.hazards();
        }
        // Whatever is wrong then shows early.
        shuffle(&mut generator.random, &mut generator.programs[sample..]);
        Suite { programs: generator.programs, sample }
    }

    pub fn of_program_counter(spec: &Spec) -> Suite {
        let mut generator = Generator::new(spec);
        generator.program_counter();
        Suite { sample: generator.programs.len(), programs: generator.programs }
    }
}

pub struct Generator<'a> {
    spec: &'a Spec,
    random: Rng,
    steps: Vec<Step>,
    pub programs: Vec<Program>,
}

impl<'a> Generator<'a> {
    pub fn new(spec: &'a Spec) -> Self {
        Generator { spec, random: Rng::with_seed(1), steps: Vec::new(), programs: Vec::new() }
    }

    pub fn finish(&mut self) {
        let program = Program::new(self.steps.drain(..), self.spec);
        self.programs.extend((!program.ticks.is_empty()).then_some(program));
    }

    fn word(&mut self) -> u32 {
        self.random.u32(..)
    }

    pub fn given(&mut self, form: Form, [d, a, b]: [u32; 3], given: u64) {
        self.steps.push(Step { instruction: form.with(d, a, b), given });
    }

    pub fn step(&mut self, form: Form, operands: [u32; 3]) {
        let given = self.random.u64(..);
        self.given(form, operands, given);
    }

    pub fn set(&mut self, register: u32, value: u32) {
        let (or, load) = (Form::OR.immediate(), Form::LOAD_32.immediate());
        if value <= 0xFFFF && self.spec.language.has(or) {
            self.step(or, [register, 0, value]);
        } else if self.spec.language.has(load) {
            self.given(load, [register, 0, CONSTANTS + 4 * self.steps.len() as u32], value.into());
        } else if self.spec.language.has(Form::IN) {
            self.given(Form::IN, [register, 0, 0], value.into());
        } else if self.spec.language.has(or) {
            self.step(or, [register, 0, value >> 16]);
            self.step(Form::LSL.immediate(), [register, register, 16]);
            self.step(or, [register, register, value]);
        } else {
            // From zeros, `nand` can make only all ones, and zeros again.
            self.step(Form::NAND, [register, 0, 0]);
            if value & 1 == 0 {
                self.step(Form::NAND, [register; 3]);
            }
        }
    }

    /// `out` reads its register as B, and a store as A.
    pub fn show(&mut self, register: u32) {
        let (language, store) = (&self.spec.language, Form::STORE_32.immediate());
        if language.has(Form::OUT) && (self.random.bool() || !language.has(store)) {
            self.step(Form::OUT, [0, 0, register]);
        } else {
            self.step(store, [0, register, RESULTS + 4 * self.steps.len() as u32]);
        }
    }

    /// Operands for which the form's outcome is known.
    fn operands(&mut self, form: Form) -> (u32, u32) {
        let (a, b) = (self.word(), self.word());
        let far = if form.is_immediate() { 0 } else { b & 0xFFFF_0000 };
        let address = 0x1000 + (b & 0x7FFF) + far % self.spec.main.size;
        match form.operation() {
            Operation::Screen => (a % 8, b),
            Operation::Alu(AluOp::Lsl | AluOp::Lsr | AluOp::Asr) => (a, b % 32),
            Operation::Alu(AluOp::Extra(_)) => (a, b >> (a % 24)),
            Operation::Jump(_) => (a % 8, address & !3),
            Operation::Load(_) | Operation::Store(_) => (a, address),
            Operation::PersistentLoad | Operation::PersistentStore => {
                (a, address % self.spec.persistent.size)
            }
            _ => (a, b),
        }
    }

    /// Executes a form on these values, in these registers, and shows what it did.
    fn exercise(&mut self, form: Form, [d, a, b]: [u32; 3], (x, y): (u32, u32)) {
        let operation = form.operation();
        if form.operation().reads_a() || operation == Operation::PersistentLoad {
            self.set(if matches!(operation, Operation::Jump(_)) { FLAGS } else { a }, x);
        }
        if form.operation().reads_b() && !form.is_immediate() {
            self.set(b, y);
        }
        let b = if form.is_immediate() { y } else { b };
        let like = |other: Form| if form.is_immediate() { other.immediate() } else { other };
        match operation {
            Operation::PersistentLoad => self.step(like(Form::PSTORE), [0, a, b]),
            Operation::Time1 => self.step(Form::TIME_0, [a, 0, 0]),
            Operation::Counter => self.show(0),
            _ => {}
        }
        self.step(form, [d, a, b]);
        match operation {
            Operation::PersistentStore => {
                self.step(like(Form::PLOAD), [d, 0, b]);
                self.show(d);
            }
            Operation::Alu(AluOp::Cmp) => self.show(FLAGS),
            Operation::Jump(_) | Operation::Nop => self.show(0),
            _ if operation.has_result() => self.show(d),
            _ => {}
        }
    }

    fn any_registers(&mut self) -> [u32; 3] {
        let mut all: [u32; 14] = std::array::from_fn(|n| n as u32 + 1);
        shuffle(&mut self.random, &mut all);
        [all[0], all[1], all[2]]
    }

    /// A program that tries one form once.
    pub fn alone(&mut self, form: Form, round: u32) {
        let (mut a, b) = self.operands(form);
        if let Operation::Jump(condition) = form.operation() {
            a = [0, condition.mask.into(), a][round as usize];
        }
        let registers = if round == 0 { [1, 2, 3] } else { self.any_registers() };
        self.exercise(form, registers, (a, b));
        self.finish();
    }

    /// Each register starts at 0, holds each bit, and is left alone when another is written.
    fn registers(&mut self) {
        (0..16).for_each(|register| self.show(register));
        self.finish();
        let values: [u32; 16] = std::array::from_fn(|_| self.word());
        for (flip, order) in [(0, 0), (u32::MAX, 15), (u32::MAX, 0), (0, 15)] {
            (0..16).for_each(|n| self.set(n ^ order, values[(n ^ order) as usize] ^ flip));
            for register in 0..16 {
                self.step(Form::STORE_32.immediate(), [0, register, RESULTS + 4 * register]);
                match self.spec.language.has(Form::OR) {
                    true => self.step(Form::OR, [register, 0, register]),
                    false => self.step(Form::NAND, [register; 3]),
                }
                self.show(register);
            }
            self.finish();
        }
    }

    /// A form disturbs no other register and no device, and cannot write `zr`.
    fn side_effects(&mut self, form: Form) {
        let ((x, y), [d, a, b]) = (self.operands(form), self.any_registers());
        self.step(Form::TIME_0, [FLAGS, 0, 0]);
        self.exercise(form, [d, a, b], (x, y));
        self.step(form, [0, a, if form.is_immediate() { y } else { b }]);
        [0, a, b, FLAGS].into_iter().for_each(|register| self.show(register));
        for device in [Form::TIME_1, Form::KEYBOARD, Form::IN] {
            self.step(device, [d, 0, 0]);
            self.show(d);
        }
        self.finish();
    }

    /// Each bit of each operand and of the result, alone and among others.
    fn every_bit(&mut self, form: Form) {
        let count = match form.operation() {
            Operation::Nop | Operation::Counter => 0,
            Operation::Jump(_) => 16,
            Operation::Alu(AluOp::Lsl | AluOp::Lsr | AluOp::Asr) if !form.is_immediate() => 128,
            _ if form.is_immediate() => 16,
            _ => 32,
        };
        let pattern = self.word();
        for n in 0..count {
            let (bit, (a, b)) = (1 << (n % 32), self.operands(form));
            let operands = match form.operation() {
                Operation::Alu(AluOp::Lsl | AluOp::Lsr | AluOp::Asr) if count > 32 => {
                    ([pattern, !pattern, a | 1 << 31, a >> 1][n as usize / 32], n % 32)
                }
                Operation::Alu(AluOp::Lsl | AluOp::Lsr | AluOp::Asr) => (a, b),
                Operation::Alu(_) => {
                    [(a, b), (a, bit), (!bit, b), (a >> n, b >> n)][n as usize % 4]
                }
                Operation::Jump(_) => (n % 8 + if n < 8 { 0 } else { self.word() << 3 }, b),
                Operation::Load(_) | Operation::Store(_) => (a, b ^ bit),
                Operation::Screen => (n % 8, b),
                _ => (a, b),
            };
            let registers = self.any_registers();
            self.exercise(form, registers, operands);
            if form == Form::KEYBOARD && n % 4 == 0 {
                self.given(form, registers, 0);
                self.show(registers[0]);
            }
            self.finish();
        }
    }

    fn calculate(&mut self, form: Form, a: u32, b: u32) {
        self.exercise(form, [1, 2, 3], (a, b));
        self.finish();
    }

    /// Carries that start at each bit, and run up to each other one.
    fn carries(&mut self) {
        for start in 0..32 {
            for length in [1, 2, 3, 4, 5, 7, 8, 9, 12, 16, 17, 24, 32] {
                let (bit, end) = (1 << start, 1u32.unbounded_shl(start + length));
                if end == 0 && length != 32 {
                    continue;
                }
                // The addends differ, and so pass a carry on, except at the two ends.
                let a = (self.word() | bit) & !end;
                let b = !a ^ bit ^ end;
                self.calculate(Form::ADD, a, b);
                let flip = if length % 2 == 0 { 0 } else { u32::MAX };
                self.calculate(Form::SUB, a ^ flip, !b ^ flip);
            }
            let bit = 1 << start;
            for (a, b) in [(bit - 1, 1), (bit, 1), (0, bit), (bit, bit), (!bit, 1), (!0, bit)] {
                self.calculate(Form::ADD, a, b);
                self.calculate(Form::SUB, a, b);
            }
        }
    }

    /// Values that differ in no bit, in one, and in each two that disagree on which is less.
    fn comparisons(&mut self) {
        for high in 0..32 {
            let (bit, same) = (1 << high, self.word());
            for a in [0, u32::MAX, same, !same] {
                self.calculate(Form::CMP, a, a ^ bit);
            }
            self.calculate(Form::CMP, same, same);
            self.calculate(Form::CMP, bit, bit - 1);
            self.calculate(Form::CMP, bit - 1, bit);
            for low in (0..high).map(|low| 1 << low) {
                let a = (self.word() | bit) & !low;
                self.exercise(Form::CMP, [1, 2, 3], (a, a ^ bit ^ low));
                self.step(Form::CMP, [0, 3, 2]);
                self.show(FLAGS);
                self.finish();
            }
        }
    }

    /// Jumps to each bit, and steps that carry into it or just fail to.
    fn program_counter(&mut self) {
        for bit in (0..32).map(|n| 1u32 << n) {
            let (far, any) = (self.word() & !(bit - 1) & !3, self.word() % self.spec.main.size);
            let below = bit.wrapping_sub(8) & !3;
            for address in [bit | 0x100, below, far & !bit | below, any, !bit & 0xFFFF_FFF0] {
                self.set(3, address);
                self.step(Form::JMP, [0, 0, 3]);
                self.step(Form::COUNTER, [1, 0, 0]);
                self.show(1);
                self.step(Form::COUNTER, [2, 0, 0]);
                self.show(2);
                self.finish();
            }
        }
    }

    /// With no jumps, only running on can take the program counter far.
    fn idle(&mut self, ticks: u64) {
        let form = if self.spec.language.has(Form::NOP) { Form::NOP } else { Form::NAND };
        (0..ticks).for_each(|_| self.step(form, [1, 0, 0]));
        if self.spec.timing == Timing::InOrder {
            self.show(1);
        }
        self.finish();
    }

    /// Each line of the address counts, and the bytes are in order.
    fn persistent_memory(&mut self) {
        for bit in (0..32).map(|n| 1u32 << n) {
            let first = self.word() % self.spec.persistent.size;
            for (register, address) in [(1, first), (2, first ^ bit)] {
                let value = self.word();
                self.set(register, address);
                self.set(3, value);
                self.step(Form::PSTORE, [0, 3, register]);
            }
            for (form, register) in [(Form::PLOAD, 1), (Form::PLOAD, 2), (Form::LOAD_32, 1)] {
                self.step(form, [4, 0, register]);
                self.show(4);
            }
            self.finish();
        }
    }

    /// What only a pipeline gets wrong: results that are used at each distance, and what follows a jump.
    fn hazards(&mut self) {
        let (spec, first) = (self.spec, self.programs.len());
        spec.language.forms.iter().for_each(|&form| self.side_effects(form));
        for index in first..self.programs.len() {
            let gap = 1 + index % (DEPTH / 2);
            self.programs.push(self.programs[index].spaced(gap, spec));
        }
        for &form in &spec.language.forms {
            self.alone(form, 1);
            let Some(alone) = self.programs.last().cloned() else { continue };
            self.programs.extend((1..DEPTH).map(|gap| alone.spaced(gap, spec)));
        }
        for decoy in 0..Decoy::instructions().len() as u64 {
            for (form, target) in [(Form::JMP, 3), (Form::JMP.immediate(), 0x100)] {
                self.set(3, 0x100);
                self.given(form, [0, 0, target], decoy);
                self.show(1);
                self.finish();
            }
        }
        // With four registers, most instructions depend on the last few.
        (0..60).for_each(|_| self.random_program(3));
    }

    /// Any instructions after each other, on the registers whose numbers fit in `mask`.
    fn random_program(&mut self, mask: u32) {
        for register in 1..16 {
            let value = self.word() >> self.random.u32(..32);
            self.set(register, value);
        }
        for _ in 0..32 {
            let forms = &self.spec.language.forms;
            let form = forms[self.random.u32(..forms.len() as u32) as usize];
            let b = if form.is_immediate() { self.operands(form).1 } else { self.word() & mask };
            let registers = [self.word() & mask, self.word() & mask, b];
            self.step(form, registers);
        }
        (0..16).for_each(|register| self.show(register));
        self.finish();
    }
}
