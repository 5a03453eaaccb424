//! The task of being an Overture, at one of its stages: in step with the ideal one.

pub mod layout;
pub mod program;
pub mod script;
pub mod suite;

use symphony_circuit::{Netlist, Op, ShortCircuit, Terminal};
use symphony_machine::overture::{Instruction, REGISTERS};

use self::layout::Layout;
use self::program::{Program, Spec, Step};
use self::suite::Suite;
use super::{FailingTick, Failure, Mismatch, Observation, Observed, Run, Subject, Task};

pub struct Overture {
    pub spec: Spec,
    pub layout: Layout,
    pub suite: Suite,
}

pub enum Symptom {
    Short(ShortCircuit),
    /// What was sent.
    Output(Option<u64>),
    /// It used up a value of the input for nothing.
    Input,
    Register {
        number: u8,
        found: u64,
    },
    Count(u64),
}

impl Overture {
    pub fn new(spec: Spec, layout: Layout) -> Overture {
        Overture { suite: Suite::new(&spec), spec, layout }
    }

    /// The steps up to their failure, if they fail.
    fn failing(&self, steps: Vec<Step>, fails: FailingTick<Program>) -> Option<Program> {
        let program = Program::new(&self.spec, steps)?;
        let mut start = program.clone();
        start.ticks.truncate(fails(&program)? + 1);
        // A wrong CPU may have read what lies behind the failure.
        Some(if fails(&start).is_some() { start } else { program })
    }
}

impl Task for Overture {
    type Case = Program;
    type Symptom = Symptom;

    fn cases(&self) -> &[Program] {
        &self.suite.programs
    }

    fn sample(&self) -> &[Program] {
        &self.suite.programs[..self.suite.sample]
    }

    /// The first input of each register, and of the counter.
    fn probes(&self, netlist: &Netlist) -> Option<Vec<Terminal>> {
        let probe = |&origin| {
            let mut parts = netlist.parts().iter();
            let part = parts.position(|it| it.origin == origin && it.op.is_memory())?;
            Some(Terminal { part, pin: 0 })
        };
        self.layout.memories.iter().map(probe).collect()
    }

    fn load(&self, cpu: &Subject, program: &Program, mut write: impl FnMut(usize, usize, u8)) {
        let ram =
            self.layout.program.and_then(|ram| Some((ram, cpu.netlist.rams().get(ram)?.size)));
        let Some((ram, size)) = ram else { return };
        let placed = program.ticks.iter().map(|it| (usize::from(it.before.count), it.byte));
        placed.filter(|&(at, _)| at < size).for_each(|(at, byte)| write(ram, at, byte));
    }

    fn judge(&self, program: &Program, seen: &Observation) -> Option<Symptom> {
        let (tick, parts) = (&program.ticks[seen.tick], seen.subject.netlist.parts());
        if let Some(short) = &seen.short {
            return Some(Symptom::Short(short.clone()));
        }
        let due = tick.output.map(u64::from);
        let mut sent = seen.outputs.iter().map(|value| value & 0xFF);
        let wrong = sent.find(|&value| Some(value) != due);
        if wrong.is_some() || due.is_some() && seen.outputs.is_empty() {
            return Some(Symptom::Output(wrong));
        }
        for (number, probe) in (0..).zip(&seen.subject.probes) {
            let (Op::Register(word) | Op::Counter(word) | Op::Delay(word)) = parts[probe.part].op
            else {
                unreachable!("a probe is at a memory");
            };
            let found = seen.evaluator.next_words()[word as usize] & 0xFF;
            match number {
                REGISTERS if found != u64::from(tick.after.count) => {
                    return Some(Symptom::Count(found));
                }
                ..REGISTERS if found != u64::from(tick.after.registers[usize::from(number)]) => {
                    return Some(Symptom::Register { number, found });
                }
                _ => {}
            }
        }
        let is_wasteful = self.spec.consumes_input
            && !tick.step.instruction.reads_input()
            && parts.iter().any(|it| it.op == Op::Input && seen.evaluator.pin(it.inputs[0]) == 1);
        is_wasteful.then_some(Symptom::Input)
    }

    fn observed(&self, Run { subject, failure, .. }: &Run<Self>) -> Observed {
        let (parts, probes) = (subject.netlist.parts(), &subject.probes[..]);
        let symptom = failure.as_ref().map(|it| &it.symptom);
        let (memories, device) = match symptom {
            Some(Symptom::Register { number, .. }) => (&probes[usize::from(*number)..][..1], None),
            Some(Symptom::Count(_)) => (&probes[REGISTERS.into()..], None),
            Some(Symptom::Output(_)) => (&[][..], Some(Op::Output)),
            Some(Symptom::Input) => (&[][..], Some(Op::Input)),
            Some(Symptom::Short(_)) => (&[][..], None),
            None => (probes, Some(Op::Output)),
        };
        let devices = (0..parts.len()).filter(|&it| Some(parts[it].op) == device);
        let mut nets: Vec<_> =
            memories.iter().flat_map(|it| &parts[it.part].inputs).map(|pin| pin.net).collect();
        if let Some(Symptom::Short(short)) = symptom {
            nets.push(short.net);
        }
        let parts = memories.iter().map(|it| it.part).chain(devices).collect();
        Observed { parts, has_probes: false, nets, judged_ram: None }
    }

    fn mismatch(&self, program: &Program, failure: &Failure<Symptom>) -> Option<Mismatch> {
        let tick = &program.ticks[failure.step];
        let (after, found, right) = match failure.symptom {
            Symptom::Output(found) => (0, found.unwrap_or(0), tick.output?),
            Symptom::Register { number, found } => {
                (1 + number, found, tick.after.registers[usize::from(number)])
            }
            Symptom::Count(found) => (1 + REGISTERS, found, tick.after.count),
            Symptom::Short(_) | Symptom::Input => return None,
        };
        Some(Mismatch { after: after.into(), found, right: right.into() })
    }

    fn shorten(&self, program: &Program, fails: FailingTick<Program>) -> Program {
        let mut best = self.failing(program.steps(), fails).unwrap_or_else(|| program.clone());
        let mut length = best.ticks.len().next_power_of_two() / 2;
        while length > 0 {
            let mut starts = (0..best.ticks.len().saturating_sub(length)).step_by(length);
            let shorter = starts.find_map(|start| {
                let mut steps = best.steps();
                steps.drain(start..start + length);
                self.failing(steps, fails)
            });
            match shorter {
                Some(shorter) => best = shorter,
                None => length /= 2,
            }
        }
        best
    }

    /// Clears the bits of inputs and immediates that the failure does not need.
    fn simplify(&self, program: &Program, fails: FailingTick<Program>) -> Program {
        let mut best = program.clone();
        for index in 0..best.ticks.len() {
            for kept in (0..8).rev().map(|bit| !(1u8 << bit)) {
                let mut steps = best.steps();
                let Some(step) = steps.get_mut(index) else { break };
                step.input &= kept;
                if let Instruction::Immediate(value) = &mut step.instruction {
                    *value &= kept;
                }
                best = self.failing(steps, fails).unwrap_or(best);
            }
        }
        self.shorten(&best, fails)
    }
}
