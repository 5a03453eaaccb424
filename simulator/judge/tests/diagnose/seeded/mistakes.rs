//! Slips that a player can make in the editor. They work on the drawing, on wires and where they
//! end, and take no notice of which repairs a diagnosis knows.

use fastrand::Rng;
use symphony_circuit::{Circuit, Component, ComponentKind, ComponentPlace, Point, Wire};

use super::save::Save;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Slip {
    Width,
    Constant,
    Setting,
    Link,
    Sibling,
    PinsExchanged,
    WireMissing,
    WireMoved,
    WireAdded,
    Nudged,
    // No repair undoes the others.
    ComponentMissing,
    ExtraNot,
    ThreePinsRotated,
    InputsUnwired,
}

use Slip::*;

/// Each as often as it is drawn. A CPU has one link, and few constants.
pub const AMONG_THE_REPAIRS: [Slip; 16] = [
    Width,
    WireMissing,
    Sibling,
    WireMoved,
    PinsExchanged,
    Constant,
    Setting,
    WireAdded,
    Width,
    WireMissing,
    Sibling,
    WireMoved,
    PinsExchanged,
    Nudged,
    Width,
    Link,
];
pub const OTHERS: [Slip; 4] = [ComponentMissing, ExtraNot, ThreePinsRotated, InputsUnwired];

/// Kinds that lie side by side in the game's menu, and have their pins in the same places.
const SIBLINGS: [&[u16]; 12] = [
    &[1, 2],
    &[4, 6, 7, 9, 10, 11],
    &[5, 8],
    &[19, 20, 21, 22, 23, 24, 30, 31],
    &[26, 27, 28],
    &[33, 34, 35, 36, 37],
    &[18, 29, 104, 3],
    &[12, 25],
    &[38, 39, 14],
    &[13, 55],
    &[48, 114, 111],
    &[47, 109],
];

pub struct Mistake {
    pub slip: Slip,
    pub about: String,
    circuit: Option<String>,
    /// The component at fault. For a wire, those at its ends, and for one that ends at a junction,
    /// those that the wires from there lead to. For a missing component, its neighbours.
    ids: Vec<i64>,
}

impl Mistake {
    pub fn is_at(&self, place: &ComponentPlace) -> bool {
        place.circuit == self.circuit && self.ids.contains(&place.id)
    }
}

/// A circuit that is being edited, with each pin's component, point and whether it is an output.
struct Board<'a> {
    circuit: &'a mut Circuit,
    pins: Vec<(usize, Point, bool)>,
    random: &'a mut Rng,
}

impl Slip {
    /// Makes it at a random place of those that allow it.
    pub fn make(self, save: &mut Save, random: &mut Rng) -> Option<Mistake> {
        let on_wires = matches!(self, WireMissing | WireMoved | WireAdded);
        let count = |it: &Circuit| if on_wires { it.wires.len() } else { it.components.len() };
        let circuits = save.circuits.iter().enumerate();
        let sites: Vec<_> =
            circuits.flat_map(|(n, it)| (0..count(&it.1)).map(move |site| (n, site))).collect();
        (0..2000).find_map(|_| {
            let (index, site) = sites[random.usize(..sites.len())];
            let pins = pins(save, index);
            let (name, circuit) = &mut save.circuits[index];
            let mut board = Board { circuit, pins, random };
            let (about, ids) =
                if on_wires { board.wire(self, site) } else { board.component(self, site) }?;
            Some(Mistake {
                slip: self,
                about: format!("{about} in {name:?}"),
                circuit: name.clone(),
                ids,
            })
        })
    }
}

/// Each pin of a circuit: its component, its point, and whether it is an output.
pub fn pins(save: &Save, index: usize) -> Vec<(usize, Point, bool)> {
    let mut pins = Vec::new();
    for (index, component) in save.circuits[index].1.components.iter().enumerate() {
        let mut add =
            |offset, is_output| pins.push((index, component.pin_position(offset), is_output));
        component.kind.inputs().iter().for_each(|pin| add(pin.offset, false));
        component.kind.outputs().iter().for_each(|pin| add(pin.offset, true));
        let is_inner = |it: &&Circuit| {
            component.kind == ComponentKind::CUSTOM && it.header.id == component.custom_id
        };
        for inner in save.circuits[1..].iter().map(|it| &it.1).filter(is_inner) {
            inner
                .outer_pins()
                .for_each(|(n, at)| add(at, inner.components[n].kind == ComponentKind::OUTPUT));
        }
    }
    pins
}

impl Board<'_> {
    fn pick<T: Copy>(&mut self, items: &[T]) -> Option<T> {
        (!items.is_empty()).then(|| items[self.random.usize(..items.len())])
    }

    /// The components at a point, or else the first on each way from it.
    fn at(&self, start: Point, without: usize) -> Vec<i64> {
        let (mut points, mut ids, mut next) = (vec![start], Vec::new(), 0);
        while let Some(&point) = points.get(next) {
            let known = ids.len();
            ids.extend(
                self.pins
                    .iter()
                    .filter(|it| it.1 == point)
                    .map(|it| self.circuit.components[it.0].id),
            );
            let wires = self
                .circuit
                .wires
                .iter()
                .enumerate()
                .filter(|it| it.0 != without && ids.len() == known);
            for ends in wires.filter_map(|it| it.1.ends()).filter(|ends| ends.contains(&point)) {
                let new: Vec<_> = ends.into_iter().filter(|end| !points.contains(end)).collect();
                points.extend(new);
            }
            next += 1;
        }
        ids
    }

    /// One of the sixteen pins nearest to a point.
    fn near(&mut self, point: Point) -> Option<Point> {
        let mut points: Vec<Point> =
            self.pins.iter().map(|it| it.1).filter(|&it| it != point).collect();
        points.sort_by_key(|it| it.x.abs_diff(point.x) + it.y.abs_diff(point.y));
        points.truncate(16);
        self.pick(&points)
    }

    fn move_ends(&mut self, moves: &[(Point, Point)]) {
        for wire in self.circuit.wires.iter_mut().filter(|wire| wire.points.len() > 1) {
            for end in [0, wire.points.len() - 1] {
                let to = moves.iter().find(|it| it.0 == wire.points[end]);
                wire.points[end] = to.map_or(wire.points[end], |it| it.1);
            }
        }
    }

    fn join(&mut self, from: Point, to: Point) {
        self.circuit.wires.push(Wire::between(from, to));
    }

    fn wire(&mut self, slip: Slip, index: usize) -> Option<(String, Vec<i64>)> {
        if self.random.bool() {
            self.circuit.wires[index].points.reverse();
        }
        let [from, to] = self.circuit.wires[index].ends()?;
        let other = self.near(to)?;
        let (ends, about) = match slip {
            WireMissing => (vec![from, to], format!("the wire from {from} to {to} is missing")),
            WireMoved => {
                (vec![from, to, other], format!("the wire from {from} to {to} ends at {other}"))
            }
            _ => (vec![to, other], format!("a wire from {to} to {other} is added")),
        };
        let without = if slip == WireAdded { usize::MAX } else { index };
        let ids = ends.into_iter().flat_map(|end| self.at(end, without)).collect();
        match slip {
            WireMissing => drop(self.circuit.wires.remove(index)),
            WireMoved => self.circuit.wires[index].points.push(other),
            _ => self.join(to, other),
        }
        Some((about, ids))
    }

    fn component(&mut self, slip: Slip, index: usize) -> Option<(String, Vec<i64>)> {
        let old = self.circuit.components[index].clone();
        let (mut new, mut ids, kind) = (old.clone(), vec![old.id], old.kind);
        let is_output = slip != InputsUnwired && slip != ExtraNot && self.random.bool();
        let own = self.pins.iter().filter(|it| it.0 == index);
        let mut pins: Vec<Point> = own.filter(|it| it.2 == is_output).map(|it| it.1).collect();
        self.random.shuffle(&mut pins);
        // Moving these would change the pins of the component that they are in.
        let is_edge = matches!(kind, ComponentKind::INPUT | ComponentKind::OUTPUT);
        let what = match slip {
            Width if kind.has_width() => {
                let (bits, any) = (old.width?, self.random.i64(1..=64));
                let other =
                    self.pick(&[8, 16, 8, 16, 1, 4, 32, 64, bits / 2, bits - 1, bits + 1, any])?;
                new.width = Some(Some(other).filter(|it| (1..=64).contains(it) && *it != bits)?);
                format!("is {other} bits wide")
            }
            Constant | Setting
                if kind
                    == [ComponentKind::INDEXER, ComponentKind::CONSTANT]
                        [usize::from(slip == Constant)] =>
            {
                let (value, bit) = (old.setting(0), 1 << self.random.u32(..8));
                let (small, any) = (self.random.u64(..32), self.random.u64(..1 << 32));
                let near =
                    [value.wrapping_add(1), value.wrapping_sub(1), 0, small, value.wrapping_neg()];
                let far =
                    if slip == Constant { [value ^ bit, any] } else { [value ^ 4, value ^ 8] };
                new.settings =
                    vec![self.pick(&[&near[..], &far].concat()).filter(|&it| it != value)?];
                format!("is set to {}", new.settings[0].cast_signed())
            }
            Setting if kind == ComponentKind::RAM => {
                match self.random.u8(..3) {
                    0 => new.little_endian = true,
                    1 => new.settings = vec![1, self.random.u64(1..4)],
                    _ => new.memory_size = old.memory_size.max(64) >> self.random.u32(1..16),
                }
                format!("has {:?}", (new.little_endian, &new.settings, new.memory_size))
            }
            Link if kind == ComponentKind::SCREEN => {
                let rams =
                    self.circuit.components.iter().filter(|it| it.kind == ComponentKind::RAM);
                let targets: Vec<i64> = rams.map(|it| it.id).chain([0]).collect();
                new.links[0].target =
                    self.pick(&targets).filter(|&it| it != old.links[0].target)?;
                format!("is linked to {}", new.links[0].target)
            }
            Sibling => {
                let family = SIBLINGS.iter().find(|it| it.contains(&kind.0))?;
                new.kind = ComponentKind(self.pick(family).filter(|&it| it != kind.0)?);
                new.width = if kind.has_width() { old.width } else { Some(8) };
                format!("is a {}", new.kind)
            }
            PinsExchanged | ThreePinsRotated => {
                let pins = pins.get(..if slip == PinsExchanged { 2 } else { 3 })?;
                let moves: Vec<_> =
                    pins.iter().copied().zip(pins.iter().copied().cycle().skip(1)).collect();
                self.move_ends(&moves);
                format!("has the wires at {pins:?} exchanged")
            }
            Nudged if !is_edge && kind != ComponentKind::RAM && !kind.is_port() => {
                let far = self.pick(&[1, 1, 2, 3, 4])?;
                let (x, y) =
                    self.pick(&[(far, 0), (-far, 0), (0, far), (0, -far), (far - 1, 1 - far)])?;
                new.position = old.position.plus(Point::new(x, y));
                new.rotation = (old.rotation + u8::from((x, y) == (0, 0))) % 4;
                format!("lies at {}, turned {}", new.position, new.rotation)
            }
            ComponentMissing
                if !is_edge
                    && kind != ComponentKind::RAM
                    && !kind.is_port()
                    && kind != ComponentKind::CUSTOM =>
            {
                let (own, others) = self.pins.iter().partition::<Vec<_>, _>(|it| it.0 == index);
                self.pins = others;
                ids = own.into_iter().flat_map(|it| self.at(it.1, usize::MAX)).collect();
                // The game drops a component of this kind.
                new.kind = ComponentKind(0);
                "is missing".to_owned()
            }
            ExtraNot => {
                let (pin, position) = (*pins.first()?, Point::new(-9000, index as i16));
                let not = Component { position, id: -1, ..Component::new(ComponentKind::NOT, 1) };
                let [input, output] = [-1, 2].map(|x| not.pin_position(Point::new(x, 0)));
                self.move_ends(&[(pin, input)]);
                self.join(output, pin);
                self.circuit.components.push(not);
                ids.push(-1);
                format!("has a NOT before {pin}")
            }
            InputsUnwired if pins.len() > 1 => {
                let away = |(n, &pin): (usize, &Point)| (pin, Point::new(-9000, n as i16));
                self.move_ends(&pins.iter().enumerate().map(away).collect::<Vec<_>>());
                "has no input wired".to_owned()
            }
            _ => return None,
        };
        self.circuit.components[index] = new;
        Some((format!("the {kind} at {} {what}", old.position), ids))
    }
}
