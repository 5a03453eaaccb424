//! Program counters in pieces, to put in the place of a CPU's own.

use symphony_circuit::build::Builder;
use symphony_circuit::{Circuit, Component, ComponentKind, Foundry, Point, Wire};

/// Clear of every CPU.
const FAR: Point = Point::new(-8000, -8000);

/// Replaces the component "PC" by registers of these widths, from its lowest bits up. With
/// `ripples`, each has an adder and a mux of its own, for the addresses that follow on.
pub fn split(
    (mut circuit, mut foundry): (Circuit, Foundry),
    widths: &[u8],
    ripples: bool,
) -> (Circuit, Foundry) {
    let counter = counter(widths, ripples);
    let old = circuit.components.iter_mut().find(|it| it.label == "PC").expect("a counter");
    let pins =
        [old.kind.inputs().last(), old.kind.outputs().first()].map(|pin| pin.unwrap().offset);
    for (pin, kind) in pins.into_iter().zip([ComponentKind::INPUT, ComponentKind::OUTPUT]) {
        let inner = counter.components.iter().find(|it| it.kind == kind).unwrap();
        circuit.wires.push(Wire::between(old.pin_position(pin), FAR.plus(inner.position.cell())));
    }
    let (id, custom_id) = (old.id, counter.header.id);
    *old = Component { id, custom_id, position: FAR, ..Component::new(ComponentKind::CUSTOM, 1) };
    foundry.insert("Counter", counter);
    (circuit, foundry)
}

fn counter(widths: &[u8], ripples: bool) -> Circuit {
    let mut b = Builder::custom(0xC0);
    let (next, address, on) = (b.input("Next", 32), b.signal(), b.gate(ComponentKind::ON, 1, &[]));
    let step = b.constant(32, 4);
    let following = b.gate(ComponentKind::ADD, 32, &[address, step]);
    let follows = b.gate(ComponentKind::EQUAL, 32, &[following, next]);
    let (mut whole, mut carry, mut place) = (b.constant(32, 0), b.signal(), 0);
    for (number, &width) in widths.iter().enumerate() {
        let (piece, mut value) = (b.signal(), b.field(next, place, width));
        let [register, delay, adder] = match width {
            1 => [ComponentKind::BIT_REGISTER, ComponentKind::BIT_DELAY, ComponentKind::FULL_ADDER],
            _ => [ComponentKind::REGISTER, ComponentKind::DELAY, ComponentKind::ADD],
        };
        if ripples {
            let step = b.field(step, place, width);
            let added = b.add(Component::new(adder, width), &[piece, step, carry]);
            (value, carry) =
                (b.gate(ComponentKind::MUX, width, &[follows, value, added[0]]), added[1]);
        }
        let stored = match number % 2 {
            0 => b.gate(register, width, &[on, value]),
            _ => b.gate(delay, width, &[value]),
        };
        b.join(piece, stored);
        let raised = b.field(piece, -place, 32);
        whole = b.gate(ComponentKind::WORD_OR, 32, &[whole, raised]);
        place += width as i8;
    }
    b.join(address, whole);
    b.output("Address", 32, address);
    b.finish()
}
