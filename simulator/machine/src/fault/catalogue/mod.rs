//! Every kind of miswiring, with its parameters.
//!
//! Left out is what changes nothing that a program does, such as two address lines crossed at
//! every port, or bits 24 to 31 of an address.

mod cpu;
mod devices;

use std::ops::Range;
use std::sync::LazyLock;

use super::defect::{Bus, Defect, Opcode, WireFault, op};
use super::{Detection, FaultKind, Unit};
use crate::Register;

pub(super) static CATALOGUE: LazyLock<Vec<FaultKind>> = LazyLock::new(|| {
    let mut catalogue =
        Catalogue { kinds: Vec::new(), unit: Unit::Decoder, detection: Detection::SelfTest };
    catalogue.decoder();
    catalogue.immediate();
    catalogue.registers();
    catalogue.alu();
    catalogue.compare();
    catalogue.jump();
    catalogue.memory();
    catalogue.persistent();
    catalogue.clock();
    catalogue.keyboard();
    catalogue.screen();
    catalogue.input_and_output();
    catalogue.kinds
});

/// The bits of an address.
const ADDRESS: Range<u8> = 0..24;
const WORD: Range<u8> = 0..32;

/// Each fault's parameters, as they follow its kind's name, and what it does.
pub(super) type Faults = Vec<(String, Defect)>;

struct Catalogue {
    kinds: Vec<FaultKind>,
    /// What the kinds being added have in common.
    unit: Unit,
    detection: Detection,
}

impl Catalogue {
    /// Starts on a unit's kinds.
    fn begin_unit(&mut self, unit: Unit, detection: Detection) {
        (self.unit, self.detection) = (unit, detection);
    }

    fn add(&mut self, name: &str, about: &str, faults: Faults) {
        let Catalogue { unit, detection, .. } = *self;
        self.kinds.push(FaultKind {
            name: name.into(),
            unit,
            about: about.into(),
            detection,
            faults,
        });
    }

    fn single(&mut self, name: &str, about: &str, defect: Defect) {
        self.add(name, about, vec![(String::new(), defect)]);
    }

    fn wires(&mut self, name: &str, about: &str, bus: Bus, wire_fault: WireFault) {
        self.single(name, about, Defect::Wires(bus, wire_fault));
    }

    /// The four kinds that any bus can have.
    fn bus(&mut self, name: &str, what: &str, bus: Bus, wires: Range<u8>) {
        self.add(
            &format!("{name}-stuck"),
            &format!("A bit of {what} is stuck"),
            stuck(bus, wires.clone()),
        );
        self.neighbours(name, what, bus, wires.clone());
        self.add(
            &format!("{name}-narrow"),
            &format!("Only 8 or 16 bits of {what} are wired"),
            narrow(bus),
        );
    }

    fn neighbours(&mut self, name: &str, what: &str, bus: Bus, wires: Range<u8>) {
        let lower = wires.start..wires.end - 1;
        self.add(
            &format!("{name}-crossed"),
            &format!("A bit of {what} is crossed with the next"),
            bits(bus, lower.clone(), WireFault::Crossed),
        );
        self.add(
            &format!("{name}-bridged"),
            &format!("A bit of {what} touches the next"),
            bits(bus, lower, WireFault::Bridged),
        );
    }
}

fn register(number: u8) -> &'static str {
    Register::new(number.into()).name()
}

fn level(high: bool) -> &'static str {
    if high { "high" } else { "low" }
}

fn bits(bus: Bus, wires: Range<u8>, wire_fault: fn(u8) -> WireFault) -> Faults {
    wires.map(|bit| (format!(":{bit}"), Defect::Wires(bus, wire_fault(bit)))).collect()
}

fn stuck(bus: Bus, wires: Range<u8>) -> Faults {
    let low = |bit| (format!(":{bit}:low"), Defect::Wires(bus, WireFault::Low(bit)));
    wires.flat_map(|bit| [vec![low(bit)], high(bus, bit..bit + 1)].concat()).collect()
}

fn high(bus: Bus, wires: Range<u8>) -> Faults {
    wires.map(|bit| (format!(":{bit}:high"), Defect::Wires(bus, WireFault::High(bit)))).collect()
}

fn narrow(bus: Bus) -> Faults {
    [8, 16].map(|bits| (format!(":{bits}"), Defect::Wires(bus, WireFault::Narrow(bits)))).into()
}

fn prefixed(parameter: &str, faults: Faults) -> Faults {
    faults.into_iter().map(|(rest, defect)| (format!(":{parameter}{rest}"), defect)).collect()
}

/// The faults of each op that has a mnemonic.
fn per_op(ops: impl IntoIterator<Item = Opcode>, faults: impl Fn(Opcode) -> Faults) -> Faults {
    let named = ops.into_iter().filter_map(|opcode| Some((opcode, op::name(opcode)?)));
    named.flat_map(|(opcode, name)| prefixed(name, faults(opcode))).collect()
}

fn each_op(ops: impl IntoIterator<Item = Opcode>, defect: impl Fn(Opcode) -> Defect) -> Faults {
    per_op(ops, |opcode| vec![(String::new(), defect(opcode))])
}

/// Each op with each that comes after it.
fn op_pairs(
    ops: impl Iterator<Item = Opcode> + Clone,
    defect: fn(Opcode, Opcode) -> Defect,
) -> Faults {
    per_op(ops.clone(), |first| {
        let later = ops.clone().skip_while(|&it| it != first).skip(1);
        each_op(later, |second| defect(first, second))
    })
}
