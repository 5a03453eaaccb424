//! One change to a design.

use std::sync::Arc;

use symphony_circuit::{ComponentKind, stack};

use super::component::{Change, has_same_pins, is_word_among_bits, meets_more_wires};
use super::patch::{self, Patch, is_constant};
use super::term::Term;
use crate::locate::design::{ComponentId, Design};
use crate::locate::schematic::Schematic;
use crate::task::Amendment;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Edit {
    /// Changes one component, and no wire.
    Component(ComponentId, Change),
    /// Exchanges the wires of two pins.
    Swap { schematic: usize, pins: [usize; 2] },
    /// Takes pins of one net to another, or to a new one.
    Rewire { schematic: usize, pins: Vec<usize>, to: Option<usize> },
    /// Adds components, takes some out, or both: in one place, or alike in several of one schematic.
    Patches(Vec<Patch>),
    /// Puts a RAM's load ports above its store ports, or below them.
    Restack { ram: ComponentId, loads_above: bool },
    /// Changes of components or of wires in one schematic, which undo one mistake together.
    Group { pattern: Pattern, edits: Vec<Edit> },
    /// Leaves the circuit as it is.
    Amend(Amendment),
}

impl From<Patch> for Edit {
    fn from(patch: Patch) -> Edit {
        Edit::Patches(vec![patch])
    }
}

/// What was wrong with a group.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Pattern {
    /// The same, with each component.
    Alike,
    /// Two wires, on each component.
    Exchanged,
    Reversed,
    Shifted,
    /// The wires, in some other way.
    Miswired,
}

/// An edit to try.
pub struct Candidate {
    pub edit: Edit,
    /// Candidates of a family that share this bring the same values to the failing case.
    pub class: Option<u64>,
}

/// Candidates of which one that works is enough, the most natural first.
pub type Family = Vec<Candidate>;

pub fn family(edits: impl IntoIterator<Item = Edit>) -> Family {
    edits.into_iter().map(|edit| Candidate { edit, class: None }).collect()
}

/// Of repairs that all work, the cheapest is likeliest to undo the mistake.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Cost {
    dead_components: usize,
    dangling_nets: usize,
    rarity: u32,
}

impl Edit {
    pub fn apply(&self, design: &Design) -> Design {
        let Some(schematic) = self.schematic() else {
            let mut design = design.clone();
            design.amendments.extend(self.amendment().cloned());
            return design;
        };
        design.changed(schematic, |it| self.change(it, &design.schematics))
    }

    fn amendment(&self) -> Option<&Amendment> {
        if let Edit::Amend(amendment) = self { Some(amendment) } else { None }
    }

    /// The one that it changes.
    pub fn schematic(&self) -> Option<usize> {
        match *self {
            Edit::Component(id, _) | Edit::Restack { ram: id, .. } => Some(id.schematic),
            Edit::Swap { schematic, .. } | Edit::Rewire { schematic, .. } => Some(schematic),
            Edit::Patches(ref patches) => Some(patches[0].schematic),
            Edit::Group { ref edits, .. } => edits[0].schematic(),
            Edit::Amend(_) => None,
        }
    }

    fn change(&self, it: &mut Schematic, inner: &[Arc<Schematic>]) {
        match *self {
            Edit::Component(id, change) => {
                change.apply(&mut Arc::make_mut(&mut it.components)[id.component]);
                if matches!(change, Change::Replace { .. } | Change::Move { .. }) {
                    it.repin(id.component, inner);
                }
            }
            Edit::Swap { pins: [a, b], .. } => {
                (it.pins[a].net, it.pins[b].net) = (it.pins[b].net, it.pins[a].net);
            }
            Edit::Rewire { ref pins, to, .. } => {
                let net = to.unwrap_or_else(|| it.new_net());
                pins.iter().for_each(|&pin| it.pins[pin].net = net);
            }
            Edit::Patches(ref patches) => patch::apply(patches, it, inner),
            Edit::Restack { ram, loads_above } => {
                let mut ports = ports_of(it, ram.component);
                ports.sort_by_key(|&port| is_store(it, port) == loads_above);
                let kinds = Vec::from_iter(ports.iter().map(|&port| it.components[port].kind));
                for (port, offset) in ports.into_iter().zip(stack::offsets(&kinds)) {
                    it.drag(port, it.components[ram.component].pin_position(offset));
                }
            }
            Edit::Group { ref edits, .. } => edits.iter().for_each(|edit| edit.change(it, inner)),
            Edit::Amend(_) => {}
        }
    }

    /// The components that it changes in more than their wires.
    pub fn changed(&self) -> Vec<ComponentId> {
        match self {
            Edit::Component(id, _) => vec![*id],
            Edit::Group { edits, .. } => edits.iter().flat_map(Edit::changed).collect(),
            _ => Vec::new(),
        }
    }

    /// The same edit. If it joins two nets, its first pin is then where their wire is likeliest to end.
    pub fn nearest_first(mut self, design: &Design) -> Edit {
        if let Edit::Rewire { schematic, ref mut pins, to: Some(net) } = self {
            let it = &design.schematics[schematic];
            if it.peer(it.pins[pins[0]].net, pins).is_none() {
                let ends = it.pins.iter().filter(|pin| pin.net == net);
                let gap = |from| ends.clone().map(|end| end.distance(from)).min();
                pins.sort_by_cached_key(|&pin| gap(it.pins[pin].point));
            }
        }
        self
    }

    /// The components that it finds at fault, the likeliest first. A wire has two ends.
    pub fn blames(&self, design: &Design) -> Vec<ComponentId> {
        let Some(schematic) = self.schematic() else { return Vec::new() };
        let it = &design.schematics[schematic];
        let owners =
            |pins: &[usize]| Vec::from_iter(pins.iter().map(|&pin| it.pins[pin].component));
        let components = match *self {
            Edit::Amend(_) => Vec::new(),
            Edit::Component(id, _) => vec![id.component],
            Edit::Swap { pins, .. } => owners(&pins),
            Edit::Restack { ram, .. } => {
                let stores =
                    ports_of(it, ram.component).into_iter().filter(|&port| is_store(it, port));
                stores.chain([ram.component]).collect()
            }
            Edit::Group { ref edits, .. } => {
                let blames = Vec::from_iter(edits.iter().map(|edit| edit.blames(design)));
                let others = blames[1..].iter().filter_map(|it| it.first());
                return blames[0].iter().take(2).chain(others).copied().collect();
            }
            Edit::Patches(ref patches) => {
                let Patch { inputs, term, .. } = &patches[0];
                let mut drivers = it.pins_on(it.pins[inputs[0]].net, true);
                let switched = Vec::from_iter(
                    drivers.extract_if(.., |&mut pin| term.contains(&Term::Alone(pin))),
                );
                // A wire with many readers is best known by its one driver.
                let ends = match inputs.len() > 3 && drivers.len() == 1 {
                    true => [&switched, &drivers, &inputs[..]].concat(),
                    false => [&switched, &inputs[..1], &drivers, &inputs[1..]].concat(),
                };
                let mut ends = owners(&ends);
                ends.extend(patches[1..].iter().map(|other| it.pins[other.inputs[0]].component));
                ends.sort_by_key(|&index| {
                    it.name.is_none() && it.components[index].kind.is_level_output()
                });
                [patch::removed(patches, design), ends].concat()
            }
            Edit::Rewire { ref pins, to, .. } => {
                let new = to.and_then(|net| it.peer(net, pins));
                let old = it.peer(it.pins[pins[0]].net, pins);
                let mut ends = vec![Some(pins[0]), new, old];
                // A pin with no wire at all is surely an end of the wire that is missing.
                if pins.len() > 1
                    && old.is_none()
                    && new.is_some_and(|pin| !it.saved.has_wire(it.pins[pin].point))
                {
                    ends.swap(0, 1);
                }
                owners(&Vec::from_iter(ends.into_iter().flatten()))
            }
        };
        let saved =
            components.into_iter().filter(|&index| index < it.saved.circuit.components.len());
        let mut blamed =
            Vec::from_iter(saved.map(|component| ComponentId { schematic, component }));
        // A wire goes on inside a custom component, where the same repair could be made.
        let pins = match self {
            Edit::Swap { pins, .. } => pins.to_vec(),
            Edit::Patches(patches) => {
                let input = patches[0].inputs[0];
                [vec![input], it.pins_on(it.pins[input].net, true)].concat()
            }
            _ => Vec::new(),
        };
        blamed.extend(pins.into_iter().filter_map(|pin| design.inside(schematic, pin)));
        blamed
    }

    pub fn cost(&self, design: &Design) -> Cost {
        let repaired = self.apply(design);
        let dangling = |it: &Design| it.schematics.iter().map(|it| it.dangling_nets()).sum();
        let mut dangling_nets: usize = dangling(&repaired);
        // A pin is often left bare on purpose, so to add or remove a part there tidies nothing.
        if let Edit::Patches(_) = self {
            dangling_nets = dangling_nets.max(dangling(design));
        }
        let rarity = self.rarity(design);
        Cost { dead_components: repaired.dead_components(), dangling_nets, rarity }
    }

    /// 0 for undoing the commonest mistake.
    pub fn rarity(&self, design: &Design) -> u32 {
        match *self {
            Edit::Amend(ref amendment) if amendment.forms.len() == 1 => 0,
            Edit::Component(id, Change::Replace { kind, .. }) => {
                let (it, old) = (&design.schematics[id.schematic], design.component(id));
                if meets_more_wires(it, old, kind) || is_word_among_bits(it, id.component) {
                    1
                } else if has_same_pins(old.kind, kind) {
                    3
                } else {
                    5
                }
            }
            Edit::Component(_, Change::Width(33..)) => 4,
            Edit::Component(..) | Edit::Restack { .. } => 1,
            Edit::Swap { schematic, pins } => {
                let [a, b] = pins.map(|pin| &design.schematics[schematic].pins[pin]);
                if a.component == b.component { 2 } else { 6 }
            }
            Edit::Rewire { ref pins, .. } => 4 + u32::from(pins.len() > 1),
            Edit::Amend(_) => 7,
            Edit::Group { pattern, ref edits } => {
                3 + edits.len() as u32 + if pattern == Pattern::Miswired { 2 } else { 0 }
            }
            Edit::Patches(ref patches) => {
                let (it, removed) =
                    (&design.schematics[patches[0].schematic], patch::removed(patches, design));
                let ops = Vec::from_iter(
                    removed.iter().filter_map(|&index| it.components[index].kind.op()),
                );
                match patches.iter().map(|it| it.term.price()).sum() {
                    // Something with a constant was put in a value's way.
                    0 if ops.iter().copied().any(is_constant)
                        && !ops.iter().any(|it| it.is_memory()) =>
                    {
                        2
                    }
                    0 => 4 + 3 * ops.len() as u32,
                    price => 7 + price + 2 * ops.len() as u32,
                }
            }
        }
    }
}

/// From top to bottom.
fn ports_of(schematic: &Schematic, ram: usize) -> Vec<usize> {
    let mut stacks = stack::stacks(&schematic.components).into_iter();
    stacks.find(|(index, _)| *index == ram).map_or(Vec::new(), |(_, ports)| ports)
}

fn is_store(schematic: &Schematic, port: usize) -> bool {
    schematic.components[port].kind == ComponentKind::STORE_PORT
}
