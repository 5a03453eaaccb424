//! One saved circuit as pins on nets, which can be rewired without drawing wires.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use symphony_circuit::{Circuit, Component, Foundry, Header, Kind, Op, PinWidth, Point, Wire};

/// The main circuit, or a custom component.
#[derive(Clone, Debug)]
pub struct Sheet {
    /// `None` for the main circuit.
    pub name: Option<Arc<str>>,
    pub components: Vec<Component>,
    pub pins: Vec<Pin>,
    pub net_count: usize,
    pub saved: Arc<Saved>,
}

/// The circuit as it was saved.
#[derive(Debug)]
pub struct Saved {
    pub circuit: Circuit,
    /// The net of each point where a pin lies or a wire ends.
    pub nets: FxHashMap<Point, usize>,
    /// The wires that end at each point, each with its other end.
    wires: FxHashMap<Point, Vec<(usize, Point)>>,
}

#[derive(Clone, Debug)]
pub struct Pin {
    pub component: usize,
    pub name: Arc<str>,
    pub point: Point,
    pub net: usize,
    pub role: Role,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    ReadsBit,
    ReadsWord,
    Drives,
    /// It may be Z, and so can share a net with others of its kind.
    Switches,
}

impl Pin {
    pub fn is_output(&self) -> bool {
        matches!(self.role, Role::Drives | Role::Switches)
    }
}

impl Saved {
    fn new(circuit: &Circuit) -> Saved {
        let mut wires: FxHashMap<Point, Vec<_>> = FxHashMap::default();
        for (index, wire) in circuit.wires.iter().enumerate() {
            if let Some([start, end]) = wire.ends() {
                wires.entry(start).or_default().push((index, end));
                wires.entry(end).or_default().push((index, start));
            }
        }
        Saved { circuit: circuit.clone(), nets: FxHashMap::default(), wires }
    }

    /// The points that wires lead to from `start`, nearest first, perhaps with one wire left out.
    pub fn reach(&self, start: Point, without: Option<usize>) -> Vec<Point> {
        let (mut found, mut seen) = (vec![start], FxHashSet::from_iter([start]));
        let mut next = 0;
        while let Some(point) = found.get(next) {
            let wires = self.wires.get(point).into_iter().flatten();
            found.extend(
                wires.filter(|it| Some(it.0) != without && seen.insert(it.1)).map(|it| it.1),
            );
            next += 1;
        }
        found
    }

    pub fn has_wire(&self, point: Point) -> bool {
        self.wires.contains_key(&point)
    }
}

impl Sheet {
    /// `inner` has the sheets of the custom components that the circuit uses.
    pub fn new(name: Option<&str>, circuit: &Circuit, inner: &[Arc<Sheet>]) -> Sheet {
        let mut pins: Vec<Pin> = (circuit.components.iter().enumerate())
            .flat_map(|(index, component)| pins_of(index, component, inner))
            .collect();
        let (mut saved, mut net_count) = (Saved::new(circuit), 0);
        let starts = circuit.wires.iter().filter_map(|wire| wire.points.first().copied());
        for point in pins.iter().map(|pin| pin.point).chain(starts) {
            if !saved.nets.contains_key(&point) {
                let reached = saved.reach(point, None);
                saved.nets.extend(reached.into_iter().map(|point| (point, net_count)));
                net_count += 1;
            }
        }
        pins.iter_mut().for_each(|pin| pin.net = saved.nets[&pin.point]);
        let components = circuit.components.clone();
        Sheet { name: name.map(Arc::from), components, pins, net_count, saved: saved.into() }
    }

    pub fn id(&self) -> i64 {
        self.saved.circuit.header.id
    }

    pub fn new_net(&mut self) -> usize {
        self.net_count += 1;
        self.net_count - 1
    }

    pub fn pins_of(&self, component: usize) -> impl Iterator<Item = usize> + Clone {
        (0..self.pins.len()).filter(move |&pin| self.pins[pin].component == component)
    }

    /// The pins on each net.
    pub fn nets(&self) -> Vec<Vec<usize>> {
        let mut nets = vec![Vec::new(); self.net_count];
        self.pins.iter().enumerate().for_each(|(index, pin)| nets[pin.net].push(index));
        nets
    }

    /// Gives a component that has been changed or added the pins that it now has.
    pub fn repin(&mut self, component: usize, inner: &[Arc<Sheet>]) {
        let old: Vec<Pin> = self.pins.extract_if(.., |pin| pin.component == component).collect();
        for mut pin in pins_of(component, &self.components[component], inner) {
            let kept = old.iter().find(|it| it.point == pin.point).map(|it| it.net);
            let met = kept.or(self.saved.nets.get(&pin.point).copied());
            pin.net = met.unwrap_or_else(|| self.new_net());
            self.pins.push(pin);
        }
    }

    /// A circuit with these nets, whose wire n ends at pin n.
    pub fn circuit(&self) -> Circuit {
        let mut hubs = vec![None; self.net_count];
        let wire = |pin: &Pin| Wire {
            points: vec![*hubs[pin.net].get_or_insert(pin.point), pin.point],
            ..Wire::default()
        };
        Circuit {
            header: Header { id: self.id(), ..Header::default() },
            components: self.components.clone(),
            wires: self.pins.iter().map(wire).collect(),
        }
    }

    pub fn add_to(&self, foundry: &mut Foundry) {
        self.name.iter().for_each(|name| foundry.insert(name, self.circuit()));
    }

    /// How many nets are only driven or only read.
    pub fn loose_nets(&self) -> usize {
        let is_loose = |pins: &&Vec<usize>| {
            let outputs = pins.iter().filter(|&&pin| self.pins[pin].is_output()).count();
            !pins.is_empty() && (outputs == 0 || outputs == pins.len())
        };
        self.nets().iter().filter(is_loose).count()
    }
}

/// Which of the sheets a custom component stands for.
pub fn sheet_of(component: &Component, sheets: &[Arc<Sheet>]) -> Option<usize> {
    let is_it = |sheet: &Arc<Sheet>| sheet.name.is_some() && sheet.id() == component.custom_id;
    (component.kind == Kind::CUSTOM).then(|| sheets.iter().position(is_it))?
}

/// A component's pins, on no net yet.
pub fn pins_of(index: usize, component: &Component, sheets: &[Arc<Sheet>]) -> Vec<Pin> {
    let pin = |name: &str, offset, role| {
        let point = component.pin_position(offset);
        Pin { component: index, name: name.into(), point, net: 0, role }
    };
    if let Some(inner) = sheet_of(component, sheets).map(|sheet| &sheets[sheet]) {
        let outer = |(edge, offset): (usize, Point)| {
            let Component { kind, width, label, .. } = &inner.components[edge];
            let net = inner.pins_of(edge).next().map(|pin| inner.pins[pin].net);
            let always = inner.pins.iter().any(|it| Some(it.net) == net && it.role == Role::Drives);
            let role = match *kind {
                Kind::INPUT if *width == Some(1) => Role::ReadsBit,
                Kind::INPUT => Role::ReadsWord,
                _ if always => Role::Drives,
                _ => Role::Switches,
            };
            pin(label, offset, role)
        };
        return inner.saved.circuit.outer_pins().map(outer).collect();
    }
    let kind = component.kind;
    let reads = |width| if width == PinWidth::Bits(1) { Role::ReadsBit } else { Role::ReadsWord };
    let can_be_z = matches!(kind.op(), Some(Op::Switch | Op::Load(_) | Op::Input));
    let drives = if can_be_z { Role::Switches } else { Role::Drives };
    let inputs = kind.inputs().iter().map(|it| pin(it.name, it.offset, reads(it.width)));
    inputs.chain(kind.outputs().iter().map(|it| pin(it.name, it.offset, drives))).collect()
}
