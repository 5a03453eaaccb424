//! Tells a CPU that is pipelined, or takes several ticks for an instruction, from a wrong one.

use std::ops::ControlFlow;

use symphony_circuit::{Netlist, Op};

use super::language::Form;
use super::program::{Effect, Program, Step, Target};
use super::rig::{Cpu, Rig};
use super::suite::Writer;

/// The most ticks that an instruction is given.
const PATIENCE: usize = 48;
/// The `nop`s after each instruction, for a pipeline that leaves its hazards to the program.
const PADDING: usize = 6;

/// Whether it remembers more than a program counter and the clock's latch, besides its RAMs.
pub fn has_more_state(netlist: &Netlist, target: &Target) -> bool {
    let parts = netlist.parts().iter().zip(netlist.parts_that_matter());
    let ops: Vec<Op> = parts.filter(|it| it.1).map(|it| it.0.op).collect();
    let needed = 1 + usize::from(target.language.has(Form::TIME_1));
    ops.iter().any(|op| matches!(op, Op::DelayedLoad { .. }))
        || ops.iter().filter(|op| op.is_memory()).count() > needed
}

/// Whether some instruction has the right effects, but in other ticks than on a Symphony.
pub fn keeps_other_time(rig: &mut Rig, cpu: &Cpu, target: &Target) -> bool {
    if !has_more_state(&cpu.netlist, target) {
        return false;
    }
    let mut writer = Writer::new(target);
    let timeless = |form: &&Form| ![Form::TIME_0, Form::TIME_1].contains(form);
    target.language.forms.iter().filter(timeless).for_each(|&form| writer.alone(form, 1));
    let nop = Step { instruction: Form::NOP.with(0, 0, 0), given: 0 };
    let mark = [Form::OUT.immediate(), Form::STORE_32.immediate()].map(|form| Step {
        // Read from its middle, as by a counter with too short a step, this is a store.
        instruction: form.with(0, 5, 0x7605),
        given: 0,
    });
    let value = Step { instruction: Form::OR.immediate().with(5, 0, 0x7605), given: 0 };
    writer.programs.iter().any(|program| {
        [0, PADDING].into_iter().any(|padding| {
            let steps = [&[value][..], &program.steps(), &mark].concat().into_iter();
            let padded = steps.flat_map(|step| [vec![step], vec![nop; padding]].concat());
            is_only_late(rig, cpu, &Program::new(padded, target))
        })
    })
}

fn is_only_late(rig: &mut Rig, cpu: &Cpu, program: &Program) -> bool {
    let effects = program.ticks.iter().enumerate();
    let effects = effects.filter_map(|(tick, it)| Some((tick, it.effect?)));
    // A store of 0 changes nothing, so it cannot be seen.
    let mut effects =
        effects.filter(|it| !matches!(it.1, Effect::Store { value: 0, .. })).peekable();
    let (mut is_late, mut last_fetched) = (false, 0);
    let end = rig.run(cpu, program, PATIENCE * program.ticks.len(), |done| {
        let fetched = done.fetched(cpu);
        let is_known = |address| program.ticks.iter().any(|it| u64::from(it.next) == address);
        let is_lost = fetched.wrapping_sub(last_fetched) > 4 && !is_known(fetched);
        last_fetched = fetched;
        let Some(&(tick, effect)) = effects.peek().filter(|_| !is_lost && done.short.is_none())
        else {
            return ControlFlow::Break(false);
        };
        if done.difference(Some(effect)).is_none() {
            is_late |= done.tick > tick;
            effects.next();
        } else if done.difference(None).is_some() {
            return ControlFlow::Break(false);
        }
        if effects.peek().is_none() {
            ControlFlow::Break(is_late)
        } else {
            ControlFlow::Continue(())
        }
    });
    end == Some(true)
}
