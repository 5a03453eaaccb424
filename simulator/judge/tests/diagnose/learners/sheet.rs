//! One circuit as components and nets, to be edited by name and wired up again.
//!
//! A component's name is the one given to [`Sheet::new`], or else its label, or else the name of
//! its custom component or kind. `AND#2` is the third of that name, and `AND#2-4` three of them.
//! `Mux.1` is its second input or output, as the context asks, and `Mux` its first. Commas make a
//! list. Edits change no name and no number.

use std::collections::{BTreeMap, BTreeSet};

use symphony_circuit::{Circuit, Component, ComponentKind as Kind, Foundry, Point, Wire};

struct Item {
    name: String,
    component: Component,
    /// The net of each pin.
    inputs: Vec<usize>,
    outputs: Vec<usize>,
    is_removed: bool,
}

pub struct Sheet<'a> {
    original: &'a Circuit,
    foundry: &'a Foundry,
    items: Vec<Item>,
    /// The net at each end of an original wire.
    ends: BTreeMap<Point, usize>,
    original_pins: BTreeMap<usize, Vec<Point>>,
    nets: usize,
}

impl<'a> Sheet<'a> {
    /// `names` are for the components in the file's order, if there are any.
    pub fn new(original: &'a Circuit, foundry: &'a Foundry, names: &[&str]) -> Self {
        let mut ends = BTreeMap::new();
        for (net, points) in original.wires.iter().filter_map(Wire::ends).enumerate() {
            let joined = points.map(|point| *ends.entry(point).or_insert(net));
            ends.values_mut().filter(|it| joined.contains(it)).for_each(|it| *it = net);
        }
        let (items, original_pins, nets) = (Vec::new(), BTreeMap::new(), original.wires.len());
        let mut sheet = Sheet { original, foundry, items, ends, original_pins, nets };
        for (index, component) in original.components.iter().cloned().enumerate() {
            let name = match (names.get(index), foundry.get(component.custom_id)) {
                (Some(&name), _) => name,
                _ if !component.label.is_empty() => &component.label,
                (_, Some((name, _))) => name,
                _ => component.kind.name(),
            };
            let name = name.to_owned();
            let [inputs, outputs] = sheet.pin_points(&component).map(|points| {
                let net =
                    |point| sheet.ends.get(&point).copied().unwrap_or_else(|| sheet.new_net());
                points.into_iter().map(net).collect()
            });
            sheet.items.push(Item { name, component, inputs, outputs, is_removed: false });
        }
        sheet.original_pins = sheet.pins_of_nets();
        sheet
    }

    /// Takes the wires off these inputs, and wires them to one output.
    pub fn wire(&mut self, inputs: &str, output: &str) {
        let net = self.net_of(output);
        self.find(inputs).into_iter().for_each(|(item, pin)| self.items[item].inputs[pin] = net);
    }

    pub fn unwire(&mut self, inputs: &str) {
        for (item, pin) in self.find(inputs) {
            self.items[item].inputs[pin] = self.new_net();
        }
    }

    /// Exchanges the wires of each input of one list with those of its partner in the other.
    pub fn swap(&mut self, inputs: &str, others: &str) {
        for ((a, a_pin), (b, b_pin)) in self.find(inputs).into_iter().zip(self.find(others)) {
            let nets = (self.items[b].inputs[b_pin], self.items[a].inputs[a_pin]);
            (self.items[a].inputs[a_pin], self.items[b].inputs[b_pin]) = nets;
        }
    }

    /// Moves an output onto the net of another.
    pub fn join(&mut self, output: &str, other: &str) {
        let (item, pin) = self.find(output)[0];
        self.items[item].outputs[pin] = self.net_of(other);
    }

    pub fn remove(&mut self, components: &str) {
        self.find(components).into_iter().for_each(|(item, _)| self.items[item].is_removed = true);
    }

    /// Removes each input's component, and puts a wire from that input to the first output.
    pub fn bypass(&mut self, inputs: &str) {
        for (item, pin) in self.find(inputs) {
            let (kept, gone) = (self.items[item].inputs[pin], self.items[item].outputs[0]);
            let nets =
                self.items.iter_mut().flat_map(|it| it.inputs.iter_mut().chain(&mut it.outputs));
            nets.filter(|net| **net == gone).for_each(|net| *net = kept);
        }
        self.remove(inputs);
    }

    /// Adds a component near the last one that it is wired to.
    pub fn add(&mut self, name: &str, kind: Kind, width: u8, sources: &[&str]) {
        let beside = sources.last().map_or(0, |source| self.find(source)[0].0);
        let centres = self.items.iter().map(|it| it.component.position);
        let taken: Vec<_> = centres.chain(self.ends.keys().copied()).collect();
        let is_free = |spot: &Point| {
            taken.iter().all(|it| it.x.abs_diff(spot.x).max(it.y.abs_diff(spot.y)) > 5)
        };
        let mut spots = (0..).map(|y| self.items[beside].component.position.plus(Point::new(0, y)));
        let component = Component {
            id: 1 + self.items.iter().map(|it| it.component.id).max().unwrap(),
            position: spots.find(is_free).unwrap(),
            ..Component::new(kind, width)
        };
        let (inputs, outputs) = (sources.iter().map(|it| self.net_of(it)).collect(), Vec::new());
        self.items.push(Item { name: name.into(), component, inputs, outputs, is_removed: false });
        self.kind(name, kind);
    }

    /// Puts components of another kind in their places, with the same wires on the first pins.
    pub fn kind(&mut self, components: &str, kind: Kind) {
        for (index, _) in self.find(components) {
            let mut nets = self.nets..;
            let item = &mut self.items[index];
            item.component.kind = kind;
            item.inputs.resize_with(kind.inputs().len(), || nets.next().unwrap());
            item.outputs.resize_with(kind.outputs().len(), || nets.next().unwrap());
            self.nets = nets.start;
        }
    }

    pub fn change(&mut self, components: &str, change: impl Fn(&mut Component)) {
        self.find(components).into_iter().for_each(|(it, _)| change(&mut self.items[it].component));
    }

    pub fn width(&mut self, components: &str, width: i64) {
        self.change(components, |it| it.width = Some(width));
    }

    /// Sets a constant's value or an indexer's shift.
    pub fn set(&mut self, components: &str, value: i64) {
        self.change(components, |it| {
            (it.settings, it.text) = (vec![value.cast_unsigned()], value.to_string());
        });
    }

    /// Stacks these ports on a RAM, from the bottom up.
    pub fn stack(&mut self, ram: &str, ports: &str) {
        let (ram, mut free) = (self.components(ram).remove(0), -9);
        for (index, _) in self.find(ports) {
            let port = &mut self.items[index].component;
            let row = free - i16::from(port.kind == Kind::STORE_PORT);
            (port.position, free) = (ram.pin_position(Point::new(0, row)), row - 2);
        }
    }

    /// These components as they are now. None may have been removed.
    pub fn components(&self, list: &str) -> Vec<Component> {
        let items = self.find(list).into_iter().map(|(index, _)| &self.items[index]);
        let items = items.inspect(|it| assert!(!it.is_removed, "`{}` was removed", it.name));
        items.map(|it| it.component.clone()).collect()
    }

    /// The edited circuit. A net whose pins have changed is drawn anew, so no loose wire is left.
    pub fn finish(&self) -> Circuit {
        let pins = self.pins_of_nets();
        let is_kept = |net: &usize| pins.get(net) == self.original_pins.get(net);
        let kept = self.original.wires.iter().filter(|it| is_kept(&self.ends[&it.points[0]]));
        let drawn = pins.iter().filter(|(net, _)| !is_kept(net)).flat_map(|(_, points)| {
            points.windows(2).map(|ends| {
                let mut points = vec![ends[0], Point::new(ends[0].x, ends[1].y), ends[1]];
                points.dedup();
                Wire { points: points.into(), ..Wire::default() }
            })
        });
        let circuit = Circuit {
            header: self.original.header.clone(),
            components: self.present().map(|it| it.component.clone()).collect(),
            wires: kept.cloned().chain(drawn).collect(),
        };
        let read_back = Sheet::new(&circuit, self.foundry, &[]).original_pins;
        let [meant, wired] = [pins, read_back].map(|it| BTreeSet::from_iter(it.into_values()));
        assert!(meant == wired, "a pin has come to lie on another net's wire");
        circuit
    }

    fn present(&self) -> impl Iterator<Item = &Item> {
        self.items.iter().filter(|it| !it.is_removed)
    }

    fn new_net(&mut self) -> usize {
        self.nets += 1;
        self.nets - 1
    }

    fn net_of(&self, output: &str) -> usize {
        let (item, pin) = self.find(output)[0];
        self.items[item].outputs[pin]
    }

    /// The item and the pin of each entry of a list.
    fn find(&self, list: &str) -> Vec<(usize, usize)> {
        let number = |text: &str| text.parse::<usize>().unwrap();
        let entry = |entry: &str| {
            let (components, pin) = entry.split_once('.').unwrap_or((entry, "0"));
            let (name, range) = components.split_once('#').unwrap_or((components, "0"));
            let (first, last) = range.split_once('-').unwrap_or((range, range));
            let named = (0..self.items.len()).filter(|&it| self.items[it].name == name);
            let named: Vec<_> = named.map(|item| (item, number(pin))).collect();
            assert!(named.len() < 2 || name != components, "several are called `{name}`");
            let found = named.get(number(first)..=number(last));
            found.unwrap_or_else(|| panic!("nothing is called `{components}`")).to_vec()
        };
        list.split(", ").flat_map(entry).collect()
    }

    /// Where a component's inputs lie, and its outputs.
    fn pin_points(&self, component: &Component) -> [Vec<Point>; 2] {
        let kind = component.kind;
        [(Kind::INPUT, kind.inputs()), (Kind::OUTPUT, kind.outputs())].map(|(side, pins)| {
            let mut offsets: Vec<_> = pins.iter().map(|pin| pin.offset).collect();
            if let Some((_, inner)) = self.foundry.get(component.custom_id) {
                let pins = inner.outer_pins().filter(|&(it, _)| inner.components[it].kind == side);
                offsets.extend(pins.map(|(_, offset)| offset));
            }
            offsets.into_iter().map(|offset| component.pin_position(offset)).collect()
        })
    }

    fn pins_of_nets(&self) -> BTreeMap<usize, Vec<Point>> {
        let mut pins = BTreeMap::<_, Vec<_>>::new();
        for item in self.present() {
            let nets = item.inputs.iter().chain(&item.outputs);
            for (&net, point) in nets.zip(self.pin_points(&item.component).concat()) {
                pins.entry(net).or_default().push(point);
            }
        }
        pins
    }
}
