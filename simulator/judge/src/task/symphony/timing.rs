//! Tells a CPU that is pipelined, or takes several ticks for an instruction, from a wrong one.

use symphony_circuit::{Netlist, Op};

use super::compare::{Layout, fetched};
use super::program::{Effect, Program, Spec, Step};
use super::suite::Generator;
use crate::task::Observation;
use symphony_instructions::Form;

/// The most ticks that an instruction is given.
pub const PATIENCE: usize = 48;
/// The `nop`s after each instruction, for a pipeline that leaves its hazards to the program.
const PADDING: usize = 6;

/// Whether it remembers more than a program counter and the clock's latch, besides its RAMs.
pub fn has_more_state(netlist: &Netlist, spec: &Spec) -> bool {
    let parts = netlist.parts().iter().zip(netlist.parts_that_matter());
    let ops: Vec<Op> = parts.filter_map(|(part, matters)| matters.then_some(part.op)).collect();
    let needed = 1 + usize::from(spec.language.has(Form::TIME_1));
    ops.iter().any(|op| matches!(op, Op::DelayedLoad { .. }))
        || ops.iter().filter(|op| op.is_memory()).count() > needed
}

/// Each form alone, with and without padding.
pub fn programs(spec: &Spec) -> impl Iterator<Item = Program> {
    let mut generator = Generator::new(spec);
    let timeless = |form: &&Form| ![Form::TIME_0, Form::TIME_1].contains(form);
    spec.language.forms.iter().filter(timeless).for_each(|&form| generator.alone(form, 1));
    let nop = Step { instruction: Form::NOP.with(0, 0, 0), given: 0 };
    let mark = [Form::OUT.immediate(), Form::STORE_32.immediate()].map(|form| Step {
        // Read from its middle, as by a counter with too short a step, this is a store.
        instruction: form.with(0, 5, 0x7605),
        given: 0,
    });
    let value = Step { instruction: Form::OR.immediate().with(5, 0, 0x7605), given: 0 };
    generator.programs.into_iter().flat_map(move |program| {
        [0, PADDING].map(|padding| {
            let steps = [&[value][..], &program.steps(), &mark].concat().into_iter();
            Program::new(steps.flat_map(|step| [vec![step], vec![nop; padding]].concat()), spec)
        })
    })
}

/// Judges a run tick by tick, and ends it with whether it had the right effects, only later.
pub fn lateness(layout: &Layout, program: &Program) -> impl FnMut(&Observation) -> Option<bool> {
    // A store of 0 changes nothing, so it cannot be seen.
    let is_seen = |effect: &Effect| !matches!(effect, Effect::Store { value: 0, .. });
    let ticks = program.ticks.iter().enumerate();
    let mut effects =
        ticks.filter_map(move |(at, it)| Some((at, it.effect.filter(is_seen)?))).peekable();
    let (mut is_late, mut last_fetched) = (false, 0);
    move |seen| {
        let fetched = fetched(seen);
        let is_known = |address| program.ticks.iter().any(|it| u64::from(it.next) == address);
        let is_lost = fetched.wrapping_sub(last_fetched) > 4 && !is_known(fetched);
        last_fetched = fetched;
        let Some(&(tick, effect)) = effects.peek().filter(|_| !is_lost && seen.short.is_none())
        else {
            return Some(false);
        };
        if layout.difference(seen, Some(effect)).is_none() {
            is_late |= seen.tick > tick;
            effects.next();
        } else if layout.difference(seen, None).is_some() {
            return Some(false);
        }
        effects.peek().is_none().then_some(is_late)
    }
}
