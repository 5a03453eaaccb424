//! Makes a failing program as short and as plain as it can be.

use symphony_machine::{Instruction, Operation};

use super::program::{LONG, Program, Spec, Step, Timing};
use crate::task::FailingTick;
use symphony_instructions::Form;

pub struct Reducer<'a> {
    pub spec: &'a Spec,
    pub fails: FailingTick<'a, Program>,
}

impl Reducer<'_> {
    /// These steps up to their failure, if they fail.
    fn failing(&mut self, steps: Vec<Step>) -> Option<Program> {
        let program = Program::new(steps, self.spec);
        let end = (self.fails)(&program)? + 1;
        if end == program.ticks.len() || program.timing == Timing::InOrder {
            return Some(program);
        }
        // A wrong CPU may have read what lies behind the failure.
        let start = Program::new(program.steps().drain(..end), self.spec);
        Some(if (self.fails)(&start).is_some() { start } else { program })
    }

    /// A failing program from which no step can be taken out.
    pub fn shorten(&mut self, program: &Program) -> Program {
        let mut program = self.failing(program.steps()).unwrap_or_else(|| program.clone());
        loop {
            let length = program.ticks.len();
            if length > LONG {
                return program;
            }
            for index in (0..length).rev() {
                let mut steps = program.steps();
                if index < steps.len() {
                    steps.remove(index);
                    program = self.failing(steps).unwrap_or(program);
                }
            }
            if program.ticks.len() == length {
                return program;
            }
        }
    }

    /// The same with as few bits set in its values as will do, and constants as immediates.
    pub fn simplify(&mut self, program: &Program) -> Program {
        let mut program = self.shorten(program);
        if program.ticks.len() > LONG {
            return program;
        }
        for index in (0..program.ticks.len()).rev() {
            let halves = [0xFFFF_FFFF << 32, 0xFFFF_0000, 0xFFFE, 0xFF00];
            for bits in halves.into_iter().chain((0..64).rev().map(|n| 1 << n)) {
                self.change(&mut program, index, |step| Step { given: step.given & !bits, ..step });
                self.change(&mut program, index, |step| {
                    let form = Form::of(step.instruction);
                    let is_value = matches!(form.operation(), Operation::Alu(_) | Operation::Out);
                    let bits = if is_value && form.is_immediate() { bits as u16 } else { 0 };
                    Step { instruction: Instruction(step.instruction.0 & !u32::from(bits)), ..step }
                });
            }
            self.change(&mut program, index, |step| {
                let d = step.instruction.d().index() as u32;
                let instruction = Form::OR.immediate().with(d, 0, step.given as u32);
                let loads = Form::of(step.instruction) == Form::LOAD_32.immediate();
                if loads && step.given <= 0xFFFF { Step { instruction, given: 0 } } else { step }
            });
        }
        self.shorten(&program)
    }

    /// Changes one step, if the program still fails then.
    fn change(&mut self, program: &mut Program, index: usize, change: impl Fn(Step) -> Step) {
        let mut steps = program.steps();
        let Some(step) = steps.get_mut(index).filter(|step| change(**step) != **step) else {
            return;
        };
        *step = change(*step);
        if let Some(simpler) = self.failing(steps) {
            *program = simpler;
        }
    }
}
