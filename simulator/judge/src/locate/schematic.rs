//! One saved circuit as pins on nets, which can be rewired without drawing wires.

use std::borrow::Cow;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use symphony_circuit::{
    Circuit, Component, ComponentKind, Foundry, Header, Op, PinWidth, Point, Wire,
};

/// The main circuit, or a custom component.
#[derive(Clone, Debug)]
pub struct Schematic {
    /// `None` for the main circuit.
    pub name: Option<Arc<str>>,
    /// Shared between clones, as most repairs change only wires.
    pub components: Arc<Vec<Component>>,
    pub pins: Vec<Pin>,
    pub net_count: usize,
    /// The components that a repair has taken out. They keep their numbers, and have no pins.
    pub removed: Vec<usize>,
    pub saved: Arc<Saved>,
}

/// The circuit as it was saved.
#[derive(Debug)]
pub struct Saved {
    pub circuit: Circuit,
    /// The net of each point where a pin lies or a wire ends.
    pub nets: FxHashMap<Point, usize>,
    /// The wires that end at each point.
    wires: FxHashMap<Point, Vec<Edge>>,
    /// The points where pins touch but no wire ends, so that they are not connected.
    touching: FxHashSet<Point>,
}

#[derive(Debug)]
struct Edge {
    wire: usize,
    to: Point,
}

#[derive(Clone, Debug)]
pub struct Pin {
    pub component: usize,
    pub name: Cow<'static, str>,
    pub point: Point,
    pub net: usize,
    pub role: Role,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    BitInput,
    WordInput,
    Output,
    /// It may be Z, and so can share a net with others of its kind.
    TriStateOutput,
}

impl Pin {
    pub fn is_output(&self) -> bool {
        matches!(self.role, Role::Output | Role::TriStateOutput)
    }

    pub fn distance(&self, to: Point) -> u32 {
        u32::from(self.point.x.abs_diff(to.x)) + u32::from(self.point.y.abs_diff(to.y))
    }
}

impl Saved {
    fn new(circuit: &Circuit) -> Saved {
        let mut wires: FxHashMap<Point, Vec<_>> = FxHashMap::default();
        for (index, wire) in circuit.wires.iter().enumerate() {
            if let Some([start, end]) = wire.ends() {
                wires.entry(start).or_default().push(Edge { wire: index, to: end });
                wires.entry(end).or_default().push(Edge { wire: index, to: start });
            }
        }
        Saved {
            circuit: circuit.clone(),
            nets: FxHashMap::default(),
            wires,
            touching: FxHashSet::default(),
        }
    }

    /// The points that wires lead to from `start`, nearest first, with some wires left out.
    pub fn reach(&self, start: Point, without: &[usize]) -> Vec<Point> {
        let (mut found, mut seen) = (vec![start], FxHashSet::from_iter([start]));
        let mut next = 0;
        while let Some(point) = found.get(next) {
            let wires = self.wires.get(point).into_iter().flatten();
            let ends = wires.filter(|it| !without.contains(&it.wire)).map(|it| it.to);
            found.extend(ends.filter(|&end| seen.insert(end)));
            next += 1;
        }
        found
    }

    pub fn has_wire(&self, point: Point) -> bool {
        self.wires.contains_key(&point)
    }
}

impl Schematic {
    /// `inner` has the schematics of the custom components that the circuit uses.
    pub fn new(name: Option<&str>, circuit: &Circuit, inner: &[Arc<Schematic>]) -> Schematic {
        let mut pins: Vec<Pin> = (circuit.components.iter().enumerate())
            .flat_map(|(index, component)| pins_of(index, component, inner))
            .collect();
        let (mut saved, mut net_count) = (Saved::new(circuit), 0);
        let starts = circuit.wires.iter().filter_map(|wire| wire.points.first().copied());
        for point in pins.iter().map(|pin| pin.point).chain(starts) {
            if !saved.nets.contains_key(&point) {
                let reached = saved.reach(point, &[]);
                saved.nets.extend(reached.into_iter().map(|point| (point, net_count)));
                net_count += 1;
            }
        }
        let mut unwired = FxHashSet::default();
        for pin in &mut pins {
            pin.net = saved.nets[&pin.point];
            if !saved.has_wire(pin.point) && !unwired.insert(pin.point) {
                saved.touching.insert(pin.point);
                (pin.net, net_count) = (net_count, net_count + 1);
            }
        }
        let (name, components) = (name.map(Arc::from), circuit.components.clone().into());
        Schematic { name, components, pins, net_count, removed: Vec::new(), saved: saved.into() }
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

    /// The pin that best stands for a net, seen from `pins`: one of the other direction, and near.
    pub fn peer(&self, net: usize, pins: &[usize]) -> Option<usize> {
        let (from, drives) = (self.pins[pins[0]].point, self.has_output(pins));
        let others =
            (0..self.pins.len()).filter(|it| self.pins[*it].net == net && !pins.contains(it));
        others.min_by_key(|&it| (self.pins[it].is_output() == drives, self.pins[it].distance(from)))
    }

    pub fn has_output(&self, pins: &[usize]) -> bool {
        pins.iter().any(|&pin| self.pins[pin].is_output())
    }

    /// The pins on each net.
    pub fn nets(&self) -> Vec<Vec<usize>> {
        let mut nets = vec![Vec::new(); self.net_count];
        self.pins.iter().enumerate().for_each(|(index, pin)| nets[pin.net].push(index));
        nets
    }

    /// The points where a wire ends and meets neither another nor a pin.
    pub fn loose_ends(&self) -> FxHashSet<Point> {
        let ends = self.saved.wires.iter().filter(|(_, wires)| wires.len() == 1);
        let mut ends = FxHashSet::from_iter(ends.map(|(&end, _)| end));
        self.pins.iter().for_each(|pin| _ = ends.remove(&pin.point));
        ends
    }

    /// The component that a pin belongs to.
    pub fn owner(&self, pin: usize) -> &Component {
        &self.components[self.pins[pin].component]
    }

    /// The outputs on a net, or else its inputs.
    pub fn pins_on(&self, net: usize, outputs: bool) -> Vec<usize> {
        let is_it = |pin: &Pin| pin.net == net && pin.is_output() == outputs;
        (0..self.pins.len()).filter(|&pin| is_it(&self.pins[pin])).collect()
    }

    /// The pins of each component.
    pub fn pins_by_component(&self) -> Vec<Vec<usize>> {
        let mut pins = vec![Vec::new(); self.components.len()];
        self.pins.iter().enumerate().for_each(|(index, pin)| pins[pin.component].push(index));
        pins
    }

    /// Gives a component that has been changed or added the pins that it now has.
    pub fn repin(&mut self, component: usize, inner: &[Arc<Schematic>]) {
        let old: Vec<Pin> = self.pins.extract_if(.., |pin| pin.component == component).collect();
        for mut pin in pins_of(component, &self.components[component], inner) {
            let kept = old.iter().find(|it| it.point == pin.point).map(|it| it.net);
            let met = kept.or(self.saved.nets.get(&pin.point).copied());
            pin.net = met.unwrap_or_else(|| self.new_net());
            self.pins.push(pin);
        }
    }

    /// Moves a component together with its wires.
    pub fn drag(&mut self, component: usize, to: Point) {
        let position = &mut Arc::make_mut(&mut self.components)[component].position;
        let from = std::mem::replace(position, to);
        let by = Point::new(to.x.wrapping_sub(from.x), to.y.wrapping_sub(from.y));
        let pins = self.pins.iter_mut().filter(|pin| pin.component == component);
        pins.for_each(|pin| pin.point = pin.point.plus(by));
    }

    /// A circuit with these nets, whose wire n ends at pin n.
    pub fn circuit(&self) -> Circuit {
        let mut hubs = vec![None; self.net_count];
        let stays_apart = |pin: &Pin| {
            self.saved.touching.contains(&pin.point)
                && self.pins.iter().filter(|other| other.net == pin.net).count() == 1
        };
        let wire = |pin: &Pin| match stays_apart(pin) {
            true => Wire::default(),
            false => Wire::between(*hubs[pin.net].get_or_insert(pin.point), pin.point),
        };
        let mut components = self.components.to_vec();
        // A custom one stays, unwired, so that the instances keep their numbers.
        for &index in self.removed.iter().filter(|&&it| self.components[it].custom_id == 0) {
            components[index].kind = ComponentKind::default();
        }
        Circuit {
            header: Header { id: self.id(), ..Header::default() },
            components,
            wires: self.pins.iter().map(wire).collect(),
        }
    }

    pub fn add_to(&self, foundry: &mut Foundry) {
        self.name.iter().for_each(|name| foundry.insert(name, self.circuit()));
    }

    /// The components that lead to none that has an effect, or are kept off by a bare input.
    pub fn dead_components(&self) -> Vec<usize> {
        let (nets, mut inputs) = (self.nets(), vec![Vec::new(); self.components.len()]);
        let mut has_output = vec![false; self.components.len()];
        for pin in &self.pins {
            match pin.is_output() {
                true => has_output[pin.component] = true,
                false => inputs[pin.component].push(pin.net),
            }
        }
        let is_kept_off = |component: usize| {
            use ComponentKind as Kind;
            let gates = [Kind::AND, Kind::AND_3, Kind::WORD_AND, Kind::SWITCH];
            gates.contains(&self.components[component].kind)
                && inputs[component].iter().any(|&net| !self.has_output(&nets[net]))
        };
        let mut waiting = Vec::from_iter((0..has_output.len()).filter(|&it| !has_output[it]));
        let (mut live, mut seen) = (FxHashSet::from_iter(waiting.clone()), FxHashSet::default());
        while let Some(component) = waiting.pop() {
            let unseen = inputs[component].iter().filter(|&&net| seen.insert(net));
            let pins = unseen.flat_map(|&net| &nets[net]).map(|&pin| &self.pins[pin]);
            let drivers = pins.filter(|pin| pin.is_output()).map(|pin| pin.component);
            waiting.extend(drivers.filter(|&it| !is_kept_off(it) && live.insert(it)));
        }
        (0..self.components.len()).filter(|it| !live.contains(it)).collect()
    }

    /// How many nets are only driven or only read. Most adders are meant to have no carry in.
    pub fn dangling_nets(&self) -> usize {
        let is_carry_in = |&pin: &usize| {
            self.pins[pin].role == Role::BitInput
                && self.owner(pin).kind == ComponentKind::ADD
                && !self.saved.has_wire(self.pins[pin].point)
        };
        let is_loose = |pins: &&Vec<usize>| {
            let outputs = pins.iter().filter(|&&pin| self.pins[pin].is_output()).count();
            !pins.iter().all(is_carry_in) && (outputs == 0 || outputs == pins.len())
        };
        self.nets().iter().filter(is_loose).count()
    }
}

/// Which of the schematics a custom component stands for.
pub fn schematic_of(component: &Component, schematics: &[Arc<Schematic>]) -> Option<usize> {
    let is_it = |schematic: &Arc<Schematic>| {
        schematic.name.is_some() && schematic.id() == component.custom_id
    };
    (component.kind == ComponentKind::CUSTOM).then(|| schematics.iter().position(is_it))?
}

/// A component's pins, on no net yet.
pub fn pins_of(index: usize, component: &Component, schematics: &[Arc<Schematic>]) -> Vec<Pin> {
    let pin = |name, offset, role| {
        let point = component.pin_position(offset);
        Pin { component: index, name, point, net: 0, role }
    };
    if let Some(inner) = schematic_of(component, schematics).map(|schematic| &schematics[schematic])
    {
        let outer = |(edge, offset): (usize, Point)| {
            let Component { kind, width, label, .. } = &inner.components[edge];
            let net = inner.pins_of(edge).next().map(|pin| inner.pins[pin].net);
            let always = inner.pins.iter().any(|it| Some(it.net) == net && it.role == Role::Output);
            let role = match *kind {
                ComponentKind::INPUT if *width == Some(1) => Role::BitInput,
                ComponentKind::INPUT => Role::WordInput,
                _ if always => Role::Output,
                _ => Role::TriStateOutput,
            };
            pin(Cow::Owned(label.clone()), offset, role)
        };
        return inner.saved.circuit.outer_pins().map(outer).collect();
    }
    let kind = component.kind;
    let input = |width| if width == PinWidth::Bits(1) { Role::BitInput } else { Role::WordInput };
    let can_be_z = matches!(kind.op(), Some(Op::Switch | Op::Load(_) | Op::Input));
    let output = if can_be_z { Role::TriStateOutput } else { Role::Output };
    let inputs = kind.inputs().iter().map(|it| pin(it.name.into(), it.offset, input(it.width)));
    inputs.chain(kind.outputs().iter().map(|it| pin(it.name.into(), it.offset, output))).collect()
}
