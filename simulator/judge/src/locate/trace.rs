//! Traces back from what a run showed, through the parts that influenced it, tick by tick.

use rustc_hash::FxHashSet;
use symphony_circuit::{Binary, ComponentKind, Error, Op, Origin, Terminal};

use super::design::{ComponentId, Design};
use super::schematic::{Role, schematic_of};
use crate::task::{Run, Subject, Task};

/// Whether a trace goes into the enables of parts that were switched off.
#[derive(Clone, Copy, PartialEq)]
pub enum Paths {
    /// It does, so nothing outside it can be the cause.
    All,
    /// It keeps to the way that the value took.
    Active,
}

/// The parts and nets of a netlist that influenced what was judged.
pub struct Trace<'a, T: Task> {
    run: &'a Run<T>,
    paths: Paths,
    judged_ram: Option<usize>,
    parts: Vec<bool>,
    /// For each tick.
    pub nets: Vec<Vec<bool>>,
    /// The ticks and nets that are still to be followed.
    waiting: Vec<(usize, usize)>,
}

impl<'a, T: Task> Trace<'a, T> {
    /// From the run's failure, or else from all that was seen of its last tick.
    pub fn new(task: &T, run: &'a Run<T>, paths: Paths) -> Self {
        let (subject, observed) = (&run.subject, task.observed(run));
        let (netlist, last) = (&subject.netlist, run.nets.len() - 1);
        let mut trace = Trace {
            run,
            paths,
            judged_ram: observed.judged_ram,
            parts: vec![false; netlist.parts().len()],
            nets: vec![vec![false; netlist.nets().len()]; last + 1],
            waiting: observed.nets.iter().map(|&net| (last, net)).collect(),
        };
        for &probe in subject.probes.iter().filter(|_| observed.has_probes) {
            trace.parts[probe.part] = true;
            trace.waiting.push((last, subject.input(probe).net));
        }
        observed.parts.into_iter().for_each(|part| trace.visit(last, part));
        while let Some((tick, net)) = trace.waiting.pop() {
            if !std::mem::replace(&mut trace.nets[tick][net], true) {
                netlist.nets()[net].drivers.iter().for_each(|it| trace.visit(tick, it.part));
            }
        }
        trace
    }

    fn visit(&mut self, tick: usize, index: usize) {
        let run @ Run { subject: Subject { netlist, probes, .. }, .. } = self.run;
        let part = &netlist.parts()[index];
        let is_on = |tick| run.pin(tick, part.inputs[0]) == 1;
        let is_off =
            part.kind.inputs().first().is_some_and(|it| it.name == "enable") && !is_on(tick);
        if is_off && self.paths == Paths::Active {
            return;
        }
        self.parts[index] = true;
        let is_unjudged = |&pin: &usize| !probes.contains(&Terminal { part: index, pin });
        let mut follow = |tick, pin: usize| self.waiting.push((tick, part.inputs[pin].net));
        match part.op {
            Op::DelayedLoad { depth, .. } => {
                let asked = tick.checked_sub(depth as usize);
                asked.into_iter().for_each(|tick| (0..2).for_each(|pin| follow(tick, pin)));
            }
            _ if is_off => follow(tick, 0),
            Op::Mux => [0, 1 + usize::from(is_on(tick))].into_iter().for_each(|n| follow(tick, n)),
            // An input that decides a gate alone hides the others.
            Op::Binary(op @ (Binary::And | Binary::Nand | Binary::Or | Binary::Nor))
                if part.width == 1 =>
            {
                let deciding = u64::from(matches!(op, Binary::Or | Binary::Nor));
                let decides = |pin: usize| run.pin(tick, part.inputs[pin]) == deciding;
                let is_decided = (0..part.inputs.len()).any(decides);
                let pins = (0..part.inputs.len()).filter(|&pin| decides(pin) == is_decided);
                pins.for_each(|pin| follow(tick, pin));
            }
            Op::Delay(_) => tick.checked_sub(1).into_iter().for_each(|tick| follow(tick, 0)),
            Op::Register(_) | Op::Counter(_) => {
                let saved = (0..tick).rev().find(|&tick| is_on(tick));
                (saved.unwrap_or(0)..tick).for_each(|tick| follow(tick, 0));
                saved.into_iter().for_each(|tick| follow(tick, 1));
            }
            // What these give depends on how often they were read before.
            Op::Input | Op::Keyboard(_) => (0..=tick).for_each(|tick| follow(tick, 0)),
            _ => (0..part.inputs.len()).filter(is_unjudged).for_each(|pin| follow(tick, pin)),
        }
        let (Op::Load(ram) | Op::DelayedLoad { ram, .. } | Op::Store(ram)) = part.op else {
            return;
        };
        let info = &netlist.rams()[ram as usize];
        self.parts[info.part] = true;
        let reads = matches!(part.op, Op::DelayedLoad { .. }) || part.op.is_load() && !is_off;
        if reads && Some(ram as usize) != self.judged_ram {
            let is_store = |port: &&usize| !netlist.parts()[**port].op.is_load();
            for &port in info.ports.iter().filter(is_store) {
                (0..tick).for_each(|tick| self.visit(tick, port));
            }
        }
    }

    pub fn slice(&self, design: &Design) -> Slice {
        let (netlist, mut slice) = (&self.run.subject.netlist, Slice::default());
        let schematics = design.instances(netlist);
        let id = |it: Origin| ComponentId {
            schematic: schematics[it.instance],
            component: it.component,
        };
        for (part, _) in netlist.parts().iter().zip(&self.parts).filter(|(_, is_in)| **is_in) {
            slice.components.insert(id(part.origin));
            slice.components.extend(netlist.enclosing(part.origin).map(id));
        }
        for (instance, &schematic) in netlist.instances().iter().zip(&schematics) {
            for (pin, net) in design.flat_pins(schematic, instance) {
                let id = ComponentId { schematic, component: pin.component };
                if self.nets.iter().any(|nets| nets[net]) {
                    slice.nets.insert((schematic, pin.net));
                    // These only join nets, so no part stands for them.
                    let kind = design.component(id).kind;
                    if kind == ComponentKind::OUTPUT
                        || kind == ComponentKind::CUSTOM && pin.is_output()
                    {
                        slice.components.insert(id);
                    }
                }
            }
        }
        slice
    }
}

/// The components and nets of the schematics that could be at fault, in whichever instance.
#[derive(Clone, Default, PartialEq)]
pub struct Slice {
    pub components: FxHashSet<ComponentId>,
    /// Each as its schematic and its number there.
    pub nets: FxHashSet<(usize, usize)>,
}

impl Slice {
    /// The components of a loop, the custom components that hold them, and the nets of all those.
    pub fn of_loop(design: &Design, error: &Error) -> Slice {
        let mut slice = Slice::default();
        slice.components.extend(error.places.iter().filter_map(|place| design.find(place)));
        // Inner schematics come first.
        for id in design.ids() {
            let inner = schematic_of(design.component(id), &design.schematics);
            if slice.components.iter().any(|it| Some(it.schematic) == inner) {
                slice.components.insert(id);
            }
        }
        for &ComponentId { schematic, component } in &slice.components {
            let it = &design.schematics[schematic];
            slice.nets.extend(it.pins_of(component).map(|pin| (schematic, it.pins[pin].net)));
        }
        slice
    }

    /// Its nets on which an output that is always on meets another, and the components on them.
    pub fn shorts(&self, design: &Design) -> Slice {
        let mut shorts = Slice::default();
        for (schematic, it) in design.schematics.iter().enumerate() {
            for (net, pins) in it.nets().into_iter().enumerate() {
                let pins = pins.iter().map(|&pin| &it.pins[pin]);
                if self.nets.contains(&(schematic, net))
                    && pins.clone().filter(|pin| pin.is_output()).count() > 1
                    && pins.clone().any(|pin| pin.role == Role::Output)
                {
                    shorts.nets.insert((schematic, net));
                    shorts.components.extend(
                        pins.map(|pin| ComponentId { schematic, component: pin.component }),
                    );
                }
            }
        }
        shorts
    }

    /// Keeps only the nets that one of its components has a pin on.
    pub fn drop_loose_nets(&mut self, design: &Design) {
        let pins = design.schematics.iter().enumerate().flat_map(|(schematic, it)| {
            it.pins
                .iter()
                .map(move |pin| (ComponentId { schematic, component: pin.component }, pin.net))
        });
        let own = pins.filter(|(id, _)| self.components.contains(id));
        let nets = FxHashSet::from_iter(own.map(|(id, net)| (id.schematic, net)));
        self.nets.retain(|it| nets.contains(it));
    }

    pub fn intersect(&mut self, other: &Slice) {
        self.components.retain(|it| other.components.contains(it));
        self.nets.retain(|it| other.nets.contains(it));
    }
}
