//! Wide adders, as players wire them for the leaderboards.

use symphony_circuit::build::{Builder, Signal};
use symphony_circuit::{Circuit, Component, ComponentKind as Kind, Foundry};
use symphony_session::front::Saved;

pub const PINS: [&str; 5] = ["A", "B", "Carry in", "Output", "Carry out"];

/// A circuit with no custom components.
pub fn saved(circuit: Circuit) -> Saved {
    let example = Saved::built_in("example").unwrap();
    Saved { name: "Ours".into(), circuit, foundry: Foundry::new(), ..example }
}

/// The game's Add, with these labels.
pub fn games(width: u8, [a, b, carry_in, sum, carry_out]: [&str; 5]) -> Circuit {
    let mut board = Builder::new();
    let inputs = [board.input(a, width), board.input(b, width), board.input(carry_in, 1)];
    let outputs = board.add(Component::new(Kind::ADD, width), &inputs);
    board.output(sum, width, outputs[0]);
    board.output(carry_out, 1, outputs[1]);
    board.finish()
}

/// Whether some bits make a carry, and whether they pass one on.
#[derive(Clone, Copy)]
struct Group {
    generates: Signal,
    propagates: Signal,
}

/// `carries` gives the carry into each bit and out of the last. The first group is the carry in.
fn adder(width: u8, carries: impl FnOnce(&mut Builder, &[Group]) -> Vec<Signal>) -> Circuit {
    let mut b = Builder::new();
    let words = [b.input(PINS[0], width), b.input(PINS[1], width)];
    let mut groups = vec![Group { generates: b.input(PINS[2], 1), propagates: b.signal() }];
    for place in 0..width as i8 {
        let bits = words.map(|word| b.field(word, place, 1));
        let [generates, propagates] = [Kind::AND, Kind::XOR].map(|kind| b.gate(kind, 1, &bits));
        groups.push(Group { generates, propagates });
    }
    let (carries, mut sum) = (carries(&mut b, &groups), b.signal());
    for (place, (group, &carry)) in (0..).zip(groups[1..].iter().zip(&carries)) {
        let bit = b.gate(Kind::XOR, 1, &[group.propagates, carry]);
        let placed = b.field(bit, -place, width);
        sum = b.gate(Kind::WORD_OR, width, &[sum, placed]);
    }
    b.output(PINS[3], width, sum);
    b.output(PINS[4], 1, carries[usize::from(width)]);
    b.finish()
}

/// Each carry is an OR of one term for each place that it can come from, but for the `missing` one:
/// from the first of these places into the second.
pub fn lookahead(width: u8, missing: Option<[usize; 2]>) -> Circuit {
    adder(width, |b, groups| {
        let mut terms: Vec<Signal> = Vec::new();
        let carry = |(into, group): (usize, &Group)| {
            terms.iter_mut().for_each(|it| *it = b.gate(Kind::AND, 1, &[*it, group.propagates]));
            let wired = (0..).zip(&terms).filter(|&(from, _)| missing != Some([from, into]));
            let carry =
                wired.fold(group.generates, |any, (_, &it)| b.gate(Kind::OR, 1, &[any, it]));
            terms.push(group.generates);
            carry
        };
        groups.iter().enumerate().map(carry).collect()
    })
}

/// Kogge and Stone's. The cell with the number `missing` passes no carry on.
pub fn prefix(width: u8, missing: Option<usize>) -> Circuit {
    adder(width, |b, groups| {
        let (mut groups, mut cells) = (groups.to_vec(), 0..);
        for distance in (0..=width.ilog2()).map(|it| 1 << it) {
            for place in (distance..groups.len()).rev() {
                let (high, low) = (groups[place], groups[place - distance]);
                let passed = b.gate(Kind::AND, 1, &[high.propagates, low.generates]);
                let passed = if cells.next() == missing { b.signal() } else { passed };
                groups[place] = Group {
                    generates: b.gate(Kind::OR, 1, &[high.generates, passed]),
                    propagates: b.gate(Kind::AND, 1, &[high.propagates, low.propagates]),
                };
            }
        }
        groups.iter().map(|it| it.generates).collect()
    })
}
