//! The bundled CPU, cut down to what each stage asks for.

use symphony_circuit::{Component, ComponentKind, Point};

use crate::seeded::mistakes::pins;
use crate::seeded::save::Save;

impl Save {
    /// A right solution of the stage with this number, which lies in the sandbox.
    pub fn cut_down(stage: u8) -> Save {
        use ComponentKind as Kind;
        let mut save = Save::words();
        let labelled = |labels: &'static [&str]| move |it: &Component| labels.contains(&&*it.label);
        if stage < 8 {
            let readout = save.circuit("Device results").header.id;
            save.circuit("").components.retain(|it| {
                ![Kind::KEYBOARD, Kind::SCREEN, Kind::TIME].contains(&it.kind)
                    && it.custom_id != readout
            });
            save.circuits.retain(|it| it.1.header.id != readout);
        }
        if stage < 7 {
            let is_gone = labelled(&["Persistent Memory", "pload", "pstore"]);
            save.circuit("").components.retain(|it| !is_gone(it));
        }
        if stage < 6 {
            let is_port =
                |it: &Component| ["load_", "store_"].iter().any(|at| it.label.starts_with(at));
            save.cut("", is_port, &[0, 1, 2]);
        }
        if stage < 5 {
            save.cut("Next address", |it| it.kind == Kind::MUX, &[0, 2]);
        }
        if stage < 4 {
            save.cut("", labelled(&["Operand B"]), &[0, 2]);
        }
        if stage < 3 {
            let gone = ["Subtract", "Compare"].map(|name| save.circuit(name).header.id);
            let kept = [Kind::WORD_NAND, Kind::SWITCH, Kind::INDEXER, Kind::INPUT, Kind::OUTPUT];
            save.circuit("ALU").components.retain(|it| match it.kind {
                Kind::CUSTOM => !gone.contains(&it.custom_id),
                kind => kept.contains(&kind) || !kind.has_width(),
            });
            save.circuits.retain(|it| !gone.contains(&it.1.header.id));
        }
        if stage < 2 {
            save.circuit("").components.retain(|it| !labelled(&["in", "out"])(it));
        }
        (0..save.circuits.len()).for_each(|index| save.drop_loose_wires(index));
        save
    }

    /// Takes the wires off these pins of some components.
    fn cut(&mut self, name: &str, which: impl Fn(&Component) -> bool, numbers: &[usize]) {
        let circuit = self.circuit(name);
        for component in circuit.components.iter().filter(|it| which(it)) {
            let pins: Vec<_> = component.kind.pins().collect();
            for pin in numbers.iter().map(|&it| component.pin_position(pins[it].offset)) {
                let points = circuit.wires.iter_mut().flat_map(|wire| &mut wire.points);
                points.filter(|it| **it == pin).for_each(|it| *it = pin.plus(Point::new(0, 5000)));
            }
        }
    }

    fn drop_loose_wires(&mut self, index: usize) {
        let pins: Vec<Point> = pins(self, index).into_iter().map(|it| it.1).collect();
        let wires = &mut self.circuits[index].1.wires;
        loop {
            let ends: Vec<Point> = wires.iter().filter_map(|it| it.ends()).flatten().collect();
            let is_held =
                |end: &Point| pins.contains(end) || ends.iter().filter(|it| *it == end).count() > 1;
            wires.retain(|wire| wire.ends().is_some_and(|it| it.iter().all(is_held)));
            if 2 * wires.len() == ends.len() {
                return;
            }
        }
    }
}
