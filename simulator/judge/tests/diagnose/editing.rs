//! Changes to a save that tests make on purpose.

use symphony_circuit::build::Builder;
use symphony_circuit::{Circuit, Component, ComponentKind, Point, Wire};

use crate::seeded::save::Save;

impl Save {
    /// A custom component's circuit, or with "" the main one.
    pub fn circuit(&mut self, name: &str) -> &mut Circuit {
        let found = self.circuits.iter_mut().find(|it| it.0.as_deref().unwrap_or("") == name);
        &mut found.unwrap().1
    }

    pub fn first(&mut self, name: &str, kind: ComponentKind) -> &mut Component {
        self.circuit(name).components.iter_mut().find(|it| it.kind == kind).unwrap()
    }

    pub fn labelled(&mut self, label: &str) -> &mut Component {
        self.circuit("").components.iter_mut().find(|it| it.label == label).unwrap()
    }

    /// Where the inputs and then the outputs of a component of the main circuit lie.
    pub fn pins(&mut self, label: &str) -> Vec<Point> {
        let component = self.labelled(label);
        component.kind.pins().map(|pin| component.pin_position(pin.offset)).collect()
    }

    /// Takes the wires off a pin of the main circuit, and gives the point where they now end.
    pub fn unwire(&mut self, pin: Point) -> Point {
        let aside = pin.plus(Point::new(5000, 5000));
        let points = self.circuit("").wires.iter_mut().flat_map(|wire| &mut wire.points);
        points.filter(|point| **point == pin).for_each(|point| *point = aside);
        aside
    }

    /// Adds a custom component to the main circuit, with wires from its pins to these points.
    pub fn add(&mut self, points: &[Point], build: impl FnOnce(&mut Builder)) {
        let custom_id = self.circuits.len() as i64;
        let mut builder = Builder::custom(custom_id);
        build(&mut builder);
        let (inner, position) = (builder.finish(), Point::new(-5000, 500 * custom_id as i16));
        for ((_, offset), &point) in inner.outer_pins().zip(points) {
            self.circuit("").wires.push(Wire::between(position.plus(offset), point));
        }
        let instance =
            Component { position, custom_id, ..Component::new(ComponentKind::CUSTOM, 1) };
        self.circuit("").components.push(instance);
        self.circuits.push((Some(format!("Added {custom_id}")), inner));
    }

    /// Puts Register components in the place of the register file, the last register first.
    pub fn use_register_components(&mut self) {
        let [a, b, write] = ["Read A", "Read B", "Write"].map(|label| self.pins(label));
        let gone = ["Read A", "Read B", "Write", "Register File"];
        self.circuit("").components.retain(|it| !gone.contains(&it.label.as_str()));
        self.add(&[a[1], b[1], write[0], write[1], write[2], a[2], b[2]], |b| {
            let read = [b.input("A", 6), b.input("B", 6)];
            let (save, written, value) =
                (b.input("Save", 1), b.input("D", 6), b.input("Value", 32));
            let buses = [b.signal(), b.signal()];
            for number in (1..16).rev() {
                let address = b.constant(6, 4 * number);
                let is_written = b.gate(ComponentKind::EQUAL, 6, &[address, written]);
                let saves = b.gate(ComponentKind::AND, 1, &[save, is_written]);
                let held = b.gate(ComponentKind::REGISTER, 32, &[saves, value]);
                for (read, bus) in read.into_iter().zip(buses) {
                    let is_read = b.gate(ComponentKind::EQUAL, 6, &[address, read]);
                    let switched = b.gate(ComponentKind::SWITCH, 32, &[is_read, held]);
                    b.join(bus, switched);
                }
            }
            buses.into_iter().for_each(|bus| b.output("Register", 32, bus));
        });
    }

    /// Takes away the level's labels and ids, but keeps the screen linked.
    pub fn forget_labels(&mut self) {
        for component in &mut self.circuit("").components {
            component.label.clear();
            component.id /= 3;
            component.links.iter_mut().for_each(|link| link.target /= 3);
        }
    }
}
