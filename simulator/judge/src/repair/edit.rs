//! One change to a design.

use std::sync::Arc;

use symphony_circuit::{ComponentKind, Op, stack};

use super::component::{Change, has_same_pins, is_word_among_bits, meets_more_wires};
use super::patch::Patch;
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
    /// Adds components, takes some out, or both.
    Patch(Patch),
    /// Puts a RAM's load ports above its store ports, or below them.
    Restack { ram: ComponentId, loads_above: bool },
    /// Changes of components or of wires in one schematic, which undo one mistake together.
    Group { pattern: Pattern, edits: Vec<Edit> },
    /// Leaves the circuit as it is.
    Amend(Amendment),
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
    /// 0 for the commonest mistake.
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
            Edit::Swap { schematic, .. }
            | Edit::Rewire { schematic, .. }
            | Edit::Patch(Patch { schematic, .. }) => Some(schematic),
            Edit::Group { ref edits, .. } => edits[0].schematic(),
            Edit::Amend(_) => None,
        }
    }

    fn change(&self, it: &mut Schematic, inner: &[Arc<Schematic>]) {
        match *self {
            Edit::Component(id, change) => {
                change.apply(&mut it.components[id.component]);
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
            Edit::Patch(ref patch) => patch.apply(it, inner),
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
                return (0..2)
                    .flat_map(|end| blames.iter().filter_map(move |it| it.get(end).copied()))
                    .collect();
            }
            Edit::Patch(ref patch) => {
                let (inputs, removed) =
                    (patch.inputs.concat(), patch.removed(it, &design.schematics));
                let mut ends = [inputs[..1].to_vec(), it.pins_on(it.pins[inputs[0]].net, true)];
                let is_alone = |&pin: &usize| patch.term.contains(&Term::Alone(pin));
                if ends[1].iter().any(is_alone) {
                    ends[1].retain(is_alone);
                    ends.reverse();
                } else if patch.inputs[0].len() > 1 && ends[1].len() == 1 {
                    ends.reverse();
                }
                [removed, owners(&ends.concat()), owners(&inputs[1..])].concat()
            }
            Edit::Rewire { ref pins, to, .. } => {
                let new = to.and_then(|net| it.peer(net, pins));
                let mut ends = vec![Some(pins[0]), new, it.peer(it.pins[pins[0]].net, pins)];
                // A pin with no wire at all is surely an end of the wire that is missing.
                if pins.len() > 1 && new.is_some_and(|pin| !it.saved.has_wire(it.pins[pin].point)) {
                    ends.swap(0, 1);
                }
                owners(&Vec::from_iter(ends.into_iter().flatten()))
            }
        };
        let saved =
            components.into_iter().filter(|&index| index < it.saved.circuit.components.len());
        saved.map(|component| ComponentId { schematic, component }).collect()
    }

    pub fn cost(&self, design: &Design) -> Cost {
        let repaired = self.apply(design);
        let dangling_nets = repaired.schematics.iter().map(|it| it.dangling_nets()).sum();
        let rarity = self.rarity(design);
        Cost { dead_components: repaired.dead_components(), dangling_nets, rarity }
    }

    fn rarity(&self, design: &Design) -> u32 {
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
                6 + edits.len() as u32 + if pattern == Pattern::Miswired { 2 } else { 0 }
            }
            Edit::Patch(ref patch) => {
                let it = &design.schematics[patch.schematic];
                let removed = patch.removed(it, &design.schematics).into_iter();
                let ops =
                    Vec::from_iter(removed.filter_map(|index| it.components[index].kind.op()));
                match patch.term.price() {
                    // Something with a constant was put in a value's way.
                    0 if ops.iter().any(|it| matches!(it, Op::Constant(_))) => 2,
                    0 => 5 + ops.len() as u32,
                    price => 5 + price * patch.inputs.len() as u32 + 2 * ops.len() as u32,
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
