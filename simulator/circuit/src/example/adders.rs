//! Ripple-carry adders made of NAND gates alone.

use super::customs::{Customs, pins};
use crate::build::{Builder, Signal};
use crate::{Circuit, Component, ComponentKind};

/// Adders of 32 bits, with the inputs A, B and carry: one that gives only the sum, so that it has
/// no spare gate, and one that gives the carry too.
pub fn adders(shop: &mut Customs) -> [Circuit; 2] {
    let full = bit(shop, "Full adder", true);
    let top = bit(shop, "Top bit", false);
    let byte = ripple::<8>(shop, "Byte adder", 8, &full, &full);
    let top_byte = ripple::<8>(shop, "Top byte", 8, &full, &top);
    [
        ripple::<4>(shop, "Word adder", 32, &byte, &top_byte),
        ripple::<4>(shop, "Word adder with carry", 32, &byte, &byte),
    ]
}

fn inputs(b: &mut Builder, width: u8) -> [Signal; 3] {
    [b.input("A", width), b.input("B", width), b.input("Carry in", 1)]
}

/// Gives the XOR of the two, and their NAND.
pub fn xor(b: &mut Builder, x: Signal, y: Signal) -> (Signal, Signal) {
    let not_both = b.gate(ComponentKind::NAND, 1, &[x, y]);
    let halves =
        [[x, not_both], [not_both, y]].map(|inputs| b.gate(ComponentKind::NAND, 1, &inputs));
    (b.gate(ComponentKind::NAND, 1, &halves), not_both)
}

fn bit(shop: &mut Customs, name: &'static str, has_carry: bool) -> Circuit {
    shop.custom(name, |b| {
        let [x, y, carry] = inputs(b, 1);
        let (either, not_both) = xor(b, x, y);
        let (sum, not_passed) = xor(b, either, carry);
        b.output("Sum", 1, sum);
        if has_carry {
            let carry = b.gate(ComponentKind::NAND, 1, &[not_both, not_passed]);
            b.output("Carry out", 1, carry);
        }
    })
}

/// `N` narrower adders in a row: 8 bits, or 4 bytes. It gives a carry if the `top` one does.
fn ripple<const N: usize>(
    shop: &mut Customs,
    name: &'static str,
    width: u8,
    low: &Circuit,
    top: &Circuit,
) -> Circuit {
    let (splitter, maker) = if N == 8 {
        (ComponentKind::BIT_SPLITTER_8, ComponentKind::BIT_MAKER_8)
    } else {
        (ComponentKind::SPLITTER_4, ComponentKind::MAKER_4)
    };
    shop.custom(name, |b| {
        let [x, y, carry] = inputs(b, width);
        let [x, y]: [[Signal; N]; 2] =
            [x, y].map(|whole| pins(b.add(Component::new(splitter, 8), &[whole])));
        let (mut sums, mut carry) = (Vec::new(), vec![carry]);
        // One below the other, since a row of them would not fit in a custom component.
        b.column(Some(2));
        for n in 0..N {
            carry = b.instance(if n + 1 == N { top } else { low }, &[x[n], y[n], carry[0]]);
            sums.push(carry.remove(0));
        }
        b.column(None);
        let sum = b.gate(maker, width, &sums);
        b.output("Sum", width, sum);
        carry.into_iter().for_each(|carry| b.output("Carry out", 1, carry));
    })
}
