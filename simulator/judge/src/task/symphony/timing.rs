//! Tells a CPU that is pipelined, or takes several ticks for an instruction, from a wrong one.

use symphony_circuit::{Netlist, Op};
use symphony_machine::{Instruction, Operation};

use super::compare::{Layout, fetched};
use super::order::Order;
use super::program::{DEPTH, Program, Spec, Step, Tick};
use super::suite::Generator;
use crate::task::Observation;
use symphony_instructions::Form;

/// A mistake that only a pipeline can make.
pub enum Hazard {
    /// It executes this instruction, which lies behind a taken jump.
    Flush(Instruction),
    /// An instruction goes wrong only if it closely follows another.
    Forward,
}

/// Whether it remembers more than a program counter and the clock's latch, besides its RAMs.
pub fn has_more_state(netlist: &Netlist, spec: &Spec) -> bool {
    let parts = netlist.parts().iter().zip(netlist.parts_that_matter());
    let ops: Vec<Op> = parts.filter_map(|(part, matters)| matters.then_some(part.op)).collect();
    let needed = 1 + usize::from(spec.language.has(Form::TIME_1));
    ops.iter().any(|op| matches!(op, Op::DelayedLoad { .. }))
        || ops.iter().filter(|op| op.is_memory()).count() > needed
}

/// Each form alone, as it is and spaced out, so that a missing forward does not hide a pipeline.
pub fn programs(spec: &Spec) -> impl Iterator<Item = Program> {
    let mut generator = Generator::new(spec);
    let timeless = |form: &&Form| ![Form::TIME_0, Form::TIME_1].contains(form);
    spec.language.forms.iter().filter(timeless).for_each(|&form| generator.alone(form, 1));
    let mark = [Form::OUT.immediate(), Form::STORE_32.immediate()].map(|form| Step {
        // Read from its middle, as by a counter with too short a step, this is a store.
        instruction: form.with(0, 5, 0x7605),
        given: 0,
    });
    let value = Step { instruction: Form::OR.immediate().with(5, 0, 0x7605), given: 0 };
    let marked =
        generator.programs.into_iter().map(move |it| [&[value][..], &it.steps(), &mark].concat());
    // These need next to nothing, and read from their middle they send something else.
    let outs = [0x1205, 0x1206, 0x1207]
        .map(|it| Step { instruction: Form::OUT.immediate().with(0, 0, it), given: 0 });
    marked.chain([outs.to_vec()]).flat_map(move |steps| {
        [0, DEPTH].map(|gap| Program::new(steps.clone(), spec).spaced(gap, spec))
    })
}

/// Judges a run tick by tick, and ends it with whether it had the right effects, only later.
pub fn lateness(layout: &Layout, program: &Program) -> impl FnMut(&Observation) -> Option<bool> {
    let (mut order, mut is_late, mut last_fetched) = (Order::new(layout, program), false, 0);
    move |seen| {
        // A wrong jump that lands short of its target is late too. One port may both fetch and load.
        let fetched = fetched(seen);
        let is_known = |it: &Tick| {
            let is_access =
                matches!(it.form().operation(), Operation::Load(_) | Operation::Store(_));
            u64::from(it.next) == fetched || is_access && u64::from(it.b) == fetched
        };
        if fetched.wrapping_sub(last_fetched) > 4 && !program.ticks.iter().any(is_known) {
            return Some(false);
        }
        last_fetched = fetched;
        is_late |= order.awaited().is_some_and(|(step, _)| step < seen.tick);
        order.judge(seen).map(|end| end.is_ok() && is_late)
    }
}

/// The hazard that a failing program shows, if it `passes` once that is avoided.
pub fn hazard(
    program: &Program,
    spec: &Spec,
    mut passes: impl FnMut(&Program) -> bool,
) -> Option<Hazard> {
    let mut plain = program.clone();
    if let Some(decoy) = std::mem::take(&mut plain.decoys).first()
        && passes(&plain)
    {
        return Some(Hazard::Flush(decoy.instruction));
    }
    let spaced = program.spaced(DEPTH, spec);
    let is_whole = spaced.ticks.len() == program.ticks.len() * (DEPTH + 1);
    (is_whole && passes(&spaced)).then_some(Hazard::Forward)
}
