//! Traces back from what a run showed, through the parts that had a say in it, tick by tick.

use rustc_hash::FxHashSet;
use symphony_circuit::{Kind, Op, Origin, Part};

use super::design::{Design, Spot};
use crate::checks::program::{Effect, Program};
use crate::checks::rig::{Cpu, Layout, Recording, Symptom};

/// The parts and nets that had a say.
pub struct Trace {
    parts: Vec<bool>,
    /// For each tick.
    pub nets: Vec<Vec<bool>>,
}

/// Whether a trace goes into the enables of parts that were switched off.
#[derive(Clone, Copy, PartialEq)]
pub enum Reach {
    /// It does, so nothing outside it can be the cause.
    Possible,
    /// It keeps to the way that the value took.
    Active,
}

/// A trace as the sheets have it, whichever use of a sheet it went through.
#[derive(Clone, Default)]
pub struct Focus {
    pub components: FxHashSet<Spot>,
    /// Each as its sheet and its number there.
    pub nets: FxHashSet<(usize, usize)>,
}

impl Focus {
    pub fn narrow(&mut self, other: &Focus) {
        self.components.retain(|it| other.components.contains(it));
        self.nets.retain(|it| other.nets.contains(it));
    }
}

pub struct Tracer<'a> {
    pub cpu: &'a Cpu,
    pub layout: &'a Layout,
    pub recording: &'a Recording,
    pub reach: Reach,
}

/// A trace that is being made, with the ticks and nets that are still to be followed.
struct Walk {
    trace: Trace,
    waiting: Vec<(usize, usize)>,
}

impl Tracer<'_> {
    /// From the run's failure, or else from all that was seen of its last tick.
    pub fn trace(&self, program: &Program) -> Trace {
        let netlist = &self.cpu.netlist;
        let (ticks, parts) = (self.recording.nets.len(), netlist.parts());
        let nets = vec![vec![false; netlist.nets().len()]; ticks];
        let trace = Trace { parts: vec![false; parts.len()], nets };
        let (mut walk, last) = (Walk { trace, waiting: Vec::new() }, ticks - 1);
        let (main, persistent) = (self.layout.program, self.layout.persistent);
        let symptom = match (&self.recording.failure, program.ticks[last].effect) {
            (Some(failure), _) => failure.symptom.clone(),
            (None, Some(Effect::Output(_))) => Symptom::Output(None),
            (None, Some(Effect::Setting { .. })) => Symptom::Setting(None),
            (None, _) => Symptom::Store(None),
        };
        if matches!(symptom, Symptom::Fetch(_)) || self.recording.failure.is_none() {
            walk.trace.parts[self.cpu.fetch] = true;
            walk.waiting.push((last, self.cpu.program_counter().net));
        }
        if let Symptom::Short(short) = &symptom {
            walk.waiting.push((last, short.net));
        }
        let shows = |part: &Part| match (&symptom, part.op) {
            (Symptom::Output(_), Op::Output) | (Symptom::Setting(_), Op::Screen(_)) => true,
            (Symptom::Store(_), Op::Store(ram)) => ram as usize == main,
            (Symptom::PersistentStore, Op::Store(ram)) => Some(ram as usize) == persistent,
            _ => false,
        };
        for part in (0..parts.len()).filter(|&part| shows(&parts[part])) {
            self.visit(&mut walk, last, part);
        }
        while let Some((tick, net)) = walk.waiting.pop() {
            if !std::mem::replace(&mut walk.trace.nets[tick][net], true) {
                let drivers = &netlist.nets()[net].drivers;
                drivers.iter().for_each(|driver| self.visit(&mut walk, tick, driver.part));
            }
        }
        walk.trace
    }

    fn visit(&self, walk: &mut Walk, tick: usize, index: usize) {
        let netlist = &self.cpu.netlist;
        let part = &netlist.parts()[index];
        let is_on = |tick| self.recording.pin(tick, part.inputs[0]) == 1;
        let is_off =
            part.kind.inputs().first().is_some_and(|it| it.name == "enable") && !is_on(tick);
        if is_off && self.reach == Reach::Active {
            return;
        }
        walk.trace.parts[index] = true;
        let mut follow = |tick, pin: usize| walk.waiting.push((tick, part.inputs[pin].net));
        match part.op {
            Op::DelayedLoad { .. } => (0..=tick).for_each(|tick| follow(tick, 0)),
            _ if is_off => follow(tick, 0),
            Op::Mux => [0, 1 + usize::from(is_on(tick))].into_iter().for_each(|n| follow(tick, n)),
            Op::Delay(_) => tick.checked_sub(1).into_iter().for_each(|tick| follow(tick, 0)),
            Op::Register(_) | Op::Counter(_) => {
                let saved = (0..tick).rev().find(|&tick| is_on(tick));
                (saved.unwrap_or(0)..tick).for_each(|tick| follow(tick, 0));
                saved.into_iter().for_each(|tick| follow(tick, 1));
            }
            // What these give depends on how often they were read before.
            Op::Input | Op::Keyboard(_) => (0..=tick).for_each(|tick| follow(tick, 0)),
            // The address has been compared already.
            _ if index == self.cpu.fetch => follow(tick, 0),
            _ => (0..part.inputs.len()).for_each(|pin| follow(tick, pin)),
        }
        let (Op::Load(ram) | Op::DelayedLoad { ram, .. } | Op::Store(ram)) = part.op else {
            return;
        };
        let info = &netlist.rams()[ram as usize];
        walk.trace.parts[info.part] = true;
        // So have the stores into main memory.
        if part.op.is_load() && !is_off && ram as usize != self.layout.program {
            let is_store = |port: &&usize| !netlist.parts()[**port].op.is_load();
            for &port in info.ports.iter().filter(is_store) {
                (0..tick).for_each(|tick| self.visit(walk, tick, port));
            }
        }
    }
}

impl Trace {
    pub fn focus(&self, design: &Design, cpu: &Cpu) -> Focus {
        let (netlist, mut focus) = (&cpu.netlist, Focus::default());
        let sheets = design.instances(netlist);
        let spot = |it: Origin| Spot { sheet: sheets[it.instance], component: it.component };
        for (part, _) in netlist.parts().iter().zip(&self.parts).filter(|it| *it.1) {
            focus.components.insert(spot(part.origin));
            focus.components.extend(netlist.enclosing(part.origin).map(spot));
        }
        for (instance, &sheet) in netlist.instances().iter().zip(&sheets) {
            for (pin, &net) in design.sheets[sheet].pins.iter().zip(&instance.wire_nets) {
                let spot = Spot { sheet, component: pin.component };
                if self.nets.iter().any(|nets| nets[net]) {
                    focus.nets.insert((sheet, pin.net));
                    // These are mere joints, so no part stands for them.
                    let kind = design.component(spot).kind;
                    if kind == Kind::OUTPUT || kind == Kind::CUSTOM && pin.is_output() {
                        focus.components.insert(spot);
                    }
                }
            }
        }
        focus
    }
}
