//! One small change to a design.

use symphony_circuit::{Component, Kind, Point};

use super::design::{Design, Spot};
use super::sheet::Sheet;
use crate::checks::language::Form;

/// Components that a repair adds lie from here on, far from any board.
const SPARE_ROOM: i16 = 30_000;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Edit {
    Component(Spot, Change),
    /// Exchanges the wires of two pins.
    Swap {
        sheet: usize,
        pins: [usize; 2],
    },
    /// Takes pins of one net to another, or to a new one.
    Rewire {
        sheet: usize,
        pins: Vec<usize>,
        to: Option<usize>,
    },
    /// Puts a NOT before an input.
    Invert {
        sheet: usize,
        pin: usize,
    },
    /// Flips bits in the words that the ISA gives some forms.
    Respell {
        forms: Vec<Form>,
        bits: u32,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Change {
    Width(u8),
    /// A constant's value, or an indexer's shift.
    Value(u64),
    Kind(Kind, u8),
    Position(Point, u8),
    ByteOrder,
    Size(u32),
    NoPipeline,
    Link {
        target: i64,
        inner: i64,
    },
}

impl Change {
    pub fn apply(self, component: &mut Component) {
        match self {
            Change::Width(bits) => component.width = Some(bits.into()),
            Change::Value(value) => component.settings = vec![value],
            Change::Kind(kind, bits) => {
                (component.kind, component.width) = (kind, Some(bits.into()))
            }
            Change::Position(at, rotation) => {
                (component.position, component.rotation) = (at, rotation)
            }
            Change::ByteOrder => component.little_endian ^= true,
            Change::Size(bytes) => component.memory_size = bytes.into(),
            Change::NoPipeline => component.settings.clear(),
            Change::Link { target, inner } => {
                component.links =
                    vec![symphony_circuit::Link { target, inner, ..Default::default() }];
            }
        }
    }
}

impl Edit {
    pub fn apply(&self, design: &Design) -> Design {
        match *self {
            Edit::Component(spot, change) => design.changed(spot.sheet, |sheet| {
                change.apply(&mut sheet.components[spot.component]);
                if matches!(change, Change::Kind(..) | Change::Position(..)) {
                    sheet.repin(spot.component, &design.sheets);
                }
            }),
            Edit::Swap { sheet, pins: [a, b] } => design.changed(sheet, |sheet| {
                (sheet.pins[a].net, sheet.pins[b].net) = (sheet.pins[b].net, sheet.pins[a].net);
            }),
            Edit::Rewire { sheet, ref pins, to } => design.changed(sheet, |sheet| {
                let net = to.unwrap_or_else(|| sheet.new_net());
                pins.iter().for_each(|&pin| sheet.pins[pin].net = net);
            }),
            Edit::Invert { sheet, pin } => design.changed(sheet, |sheet| {
                let (added, first_pin) = (sheet.components.len(), sheet.pins.len());
                let position = Point::new(SPARE_ROOM, added as i16);
                sheet.components.push(Component { position, ..Component::new(Kind::NOT, 1) });
                sheet.repin(added, &design.sheets);
                sheet.pins[first_pin].net = sheet.pins[pin].net;
                sheet.pins[pin].net = sheet.pins[first_pin + 1].net;
            }),
            Edit::Respell { ref forms, bits } => {
                let mut design = design.clone();
                design.respelt.extend(forms.iter().map(|&form| (form, bits)));
                design
            }
        }
    }

    /// The same edit. If it joins two nets, its first pin is then where their wire is likeliest to end.
    pub fn nearest_first(mut self, design: &Design) -> Edit {
        if let Edit::Rewire { sheet, ref mut pins, to: Some(net) } = self {
            let sheet = &design.sheets[sheet];
            if peer(sheet, sheet.pins[pins[0]].net, pins).is_none() {
                let there = sheet.pins.iter().filter(|it| it.net == net);
                pins.sort_by_cached_key(|&pin| {
                    there.clone().map(|it| distance(it.point, sheet.pins[pin].point)).min()
                });
            }
        }
        self
    }

    /// The components that it finds at fault, the likeliest first. A wire has two ends.
    pub fn blames(&self, design: &Design) -> Vec<Spot> {
        let (sheet, pins) = match *self {
            Edit::Component(spot, _) => return vec![spot],
            Edit::Respell { .. } => return Vec::new(),
            Edit::Swap { sheet, pins } => (sheet, pins.to_vec()),
            Edit::Invert { sheet, pin } => {
                let it = &design.sheets[sheet];
                (sheet, [pin].into_iter().chain(peer(it, it.pins[pin].net, &[pin])).collect())
            }
            Edit::Rewire { sheet, ref pins, to } => {
                let it = &design.sheets[sheet];
                let new = to.and_then(|net| peer(it, net, pins));
                let mut ends = vec![Some(pins[0]), new, peer(it, it.pins[pins[0]].net, pins)];
                // A pin with no wire at all is surely an end of the wire that is missing.
                if pins.len() > 1 && new.is_some_and(|pin| !it.saved.has_wire(it.pins[pin].point)) {
                    ends.swap(0, 1);
                }
                (sheet, ends.into_iter().flatten().collect())
            }
        };
        let it = &design.sheets[sheet];
        let components = pins.into_iter().map(|pin| it.pins[pin].component);
        let saved = components.filter(|&component| component < it.saved.circuit.components.len());
        saved.map(|component| Spot { sheet, component }).collect()
    }

    /// Of repairs that all work, the one with the least of this is likeliest to undo the mistake:
    /// it leaves the fewest loose ends, and is the commonest slip.
    pub fn oddness(&self, design: &Design) -> (usize, u8) {
        let loose = self.apply(design).sheets.iter().map(|sheet| sheet.loose_nets()).sum();
        let rarity = match *self {
            Edit::Respell { ref forms, .. } if forms.len() == 1 => 0,
            Edit::Component(spot, Change::Kind(kind, _)) => {
                let old = design.component(spot).kind;
                let family = |kind: Kind| (kind.inputs(), kind.outputs());
                if family(old) == family(kind) { 3 } else { 5 }
            }
            Edit::Component(..) => 1,
            Edit::Swap { sheet, pins } => {
                let [a, b] = pins.map(|pin| &design.sheets[sheet].pins[pin]);
                if a.component == b.component { 2 } else { 6 }
            }
            Edit::Rewire { ref pins, .. } => 4 + u8::from(pins.len() > 1),
            Edit::Invert { .. } | Edit::Respell { .. } => 7,
        };
        (loose, rarity)
    }
}

/// The pin that best stands for a net, seen from `pins`: one of the other direction, and near.
pub fn peer(sheet: &Sheet, net: usize, pins: &[usize]) -> Option<usize> {
    let from = &sheet.pins[pins[0]];
    let drives = pins.iter().any(|&pin| sheet.pins[pin].is_output());
    let others =
        (0..sheet.pins.len()).filter(|it| sheet.pins[*it].net == net && !pins.contains(it));
    others.min_by_key(|&pin| {
        let pin = &sheet.pins[pin];
        (pin.is_output() == drives, distance(pin.point, from.point))
    })
}

pub fn distance(a: Point, b: Point) -> u32 {
    u32::from(a.x.abs_diff(b.x)) + u32::from(a.y.abs_diff(b.y))
}
