//! One small change to a design.

use symphony_circuit::{Component, ComponentKind, Point};

use super::component::{Change, has_same_pins, is_word_among_bits, meets_more_wires};
use crate::locate::design::{ComponentId, Design};
use crate::task::Amendment;

/// Components that a repair adds lie from here on, far from any board.
const SPARE_ROOM: i16 = 30_000;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Edit {
    /// Changes one component, and no wire.
    Component(ComponentId, Change),
    /// Exchanges the wires of two pins.
    Swap { schematic: usize, pins: [usize; 2] },
    /// Takes pins of one net to another, or to a new one.
    Rewire { schematic: usize, pins: Vec<usize>, to: Option<usize> },
    /// Puts a NOT before an input.
    Invert { schematic: usize, pin: usize },
    /// Leaves the circuit as it is.
    Amend(Amendment),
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
    rarity: u8,
}

impl Edit {
    pub fn apply(&self, design: &Design) -> Design {
        match *self {
            Edit::Component(id, change) => design.changed(id.schematic, |schematic| {
                change.apply(&mut schematic.components[id.component]);
                if matches!(change, Change::Replace { .. } | Change::Move { .. }) {
                    schematic.repin(id.component, &design.schematics);
                }
            }),
            Edit::Swap { schematic, pins: [a, b] } => design.changed(schematic, |it| {
                (it.pins[a].net, it.pins[b].net) = (it.pins[b].net, it.pins[a].net);
            }),
            Edit::Rewire { schematic, ref pins, to } => design.changed(schematic, |it| {
                let net = to.unwrap_or_else(|| it.new_net());
                pins.iter().for_each(|&pin| it.pins[pin].net = net);
            }),
            Edit::Invert { schematic, pin } => design.changed(schematic, |it| {
                let (added, first_pin) = (it.components.len(), it.pins.len());
                let position = Point::new(SPARE_ROOM, added as i16);
                it.components.push(Component { position, ..Component::new(ComponentKind::NOT, 1) });
                it.repin(added, &design.schematics);
                it.pins[first_pin].net = it.pins[pin].net;
                it.pins[pin].net = it.pins[first_pin + 1].net;
            }),
            Edit::Amend(ref amendment) => {
                let mut design = design.clone();
                design.amendments.push(amendment.clone());
                design
            }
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
        let (schematic, pins) = match *self {
            Edit::Component(id, _) => return vec![id],
            Edit::Amend(_) => return Vec::new(),
            Edit::Swap { schematic, pins } => (schematic, pins.to_vec()),
            Edit::Invert { schematic, pin } => {
                let it = &design.schematics[schematic];
                (schematic, [pin].into_iter().chain(it.peer(it.pins[pin].net, &[pin])).collect())
            }
            Edit::Rewire { schematic, ref pins, to } => {
                let it = &design.schematics[schematic];
                let new = to.and_then(|net| it.peer(net, pins));
                let mut ends = vec![Some(pins[0]), new, it.peer(it.pins[pins[0]].net, pins)];
                // A pin with no wire at all is surely an end of the wire that is missing.
                if pins.len() > 1 && new.is_some_and(|pin| !it.saved.has_wire(it.pins[pin].point)) {
                    ends.swap(0, 1);
                }
                (schematic, ends.into_iter().flatten().collect())
            }
        };
        let it = &design.schematics[schematic];
        let components = pins.into_iter().map(|pin| it.pins[pin].component);
        let saved = components.filter(|&component| component < it.saved.circuit.components.len());
        saved.map(|component| ComponentId { schematic, component }).collect()
    }

    pub fn cost(&self, design: &Design) -> Cost {
        let rarity = match *self {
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
            Edit::Component(..) => 1,
            Edit::Swap { schematic, pins } => {
                let [a, b] = pins.map(|pin| &design.schematics[schematic].pins[pin]);
                if a.component == b.component { 2 } else { 6 }
            }
            Edit::Rewire { ref pins, .. } => 4 + u8::from(pins.len() > 1),
            Edit::Invert { .. } | Edit::Amend(_) => 7,
        };
        let repaired = self.apply(design);
        let dangling_nets = repaired.schematics.iter().map(|it| it.dangling_nets()).sum();
        Cost { dead_components: repaired.dead_components(), dangling_nets, rarity }
    }
}
