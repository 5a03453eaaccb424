//! Chooses the gates that one operation on words computes.

use std::mem::discriminant;

use rustc_hash::FxHashMap;

use super::gates::{Gate, Gates, Literal};
use super::logic::{Lanes, Logic};
use super::origins::Origins;
use crate::engine::node::Operator;

/// Fewer gates are not worth gathering their operands.
const FEWEST_LANES: usize = 2;
/// A bit that this many gates of a word use is taken to steer them.
const FEWEST_STEERED: usize = 4;
/// The XOR of fewer bits is quicker bit by bit.
const FEWEST_FOR_PARITY: usize = 12;

#[derive(Clone, Copy)]
pub(super) enum Operation {
    And,
    Xor,
    /// With a select for each lane.
    Mux,
    Majority,
    /// A mux with one select, which is the last operand.
    Select,
    /// A stage of a barrel shifter. If the last operand is 1, it shifts by 2 to this power.
    Shift(Operator, u8),
    /// One bit: the AND of all the operands' bits.
    All,
    /// One bit: their XOR.
    Parity,
}

pub(super) struct Group {
    pub operation: Operation,
    /// What it gives in each lane. It gives nothing in those that are constant.
    pub results: Lanes,
    pub operands: Vec<Lanes>,
}

pub(super) struct Grouper<'a> {
    pub logic: &'a Logic,
    pub origins: &'a Origins,
}

impl Grouper<'_> {
    /// The leader and those of the lanes that are like it, if they are enough. It takes only
    /// those that `is_at_hand` allows.
    pub fn beside(
        &self,
        leader: Literal,
        lanes: &[Literal],
        is_at_hand: impl Fn(Literal) -> bool,
    ) -> Option<Group> {
        let (gates, gate) = (&self.logic.gates, self.logic.gates.get(leader));
        let choose = |fits: &dyn Fn(Literal) -> bool| -> Lanes {
            let keep = |&it: &Literal| if fits(it) && is_at_hand(it) { it } else { Literal::FALSE };
            lanes.iter().map(keep).collect()
        };
        let alike = choose(&|other| discriminant(gates.get(other)) == discriminant(gate));
        let selects = match gate {
            Gate::And(operands) => operands,
            Gate::Mux(operands) => &operands[..1],
            _ => &[],
        };
        let steered = selects.iter().map(|select| {
            let select = select.positive();
            (select, choose(&|other| cofactors(gates, other, select).is_some()))
        });
        if let Some((select, steered)) = steered.max_by_key(|(_, steered)| count(steered))
            && count(&steered) >= count(&alike).clamp(FEWEST_LANES, FEWEST_STEERED)
        {
            // A lane that is the same either way has lost its mux, and may as well pass through it.
            let results =
                if 2 * count(&steered) > count(lanes) { lanes.to_vec() } else { steered.clone() };
            let arms = |(&lane, steered): (&Literal, &Literal)| {
                cofactors(gates, lane, select)
                    .filter(|_| !steered.is_constant())
                    .unwrap_or((lane, lane))
            };
            let (yes, no) = results.iter().zip(&steered).map(arms).unzip();
            return Some(selection(results, select, yes, no));
        }
        (count(&alike) >= FEWEST_LANES).then(|| self.alike(*gate, alike))
    }

    /// One gate alone. If it is the top of a tree of ANDs or XORs, the bits that belong in one word
    /// are taken at once. The tree ends where `is_open` fails.
    pub fn alone(&self, literal: Literal, is_open: impl Fn(Literal) -> bool) -> Group {
        let (gates, gate) = (&self.logic.gates, *self.logic.gates.get(literal));
        let results = vec![literal.positive()];
        let operation = match gate {
            Gate::And(_) => Operation::All,
            Gate::Xor(_) => Operation::Parity,
            Gate::Mux([select, yes, no]) => return selection(results, select, vec![yes], vec![no]),
            _ => return self.alike(gate, results),
        };
        let (mut waiting, mut leaves) = (gate.operands().to_vec(), Vec::new());
        while let Some(operand) = waiting.pop() {
            let below = gates.get(operand);
            let is_inner = discriminant(below) == discriminant(&gate) && !operand.is_inverted();
            if is_inner && self.logic.uses(operand) == 1 && is_open(operand) {
                waiting.extend(below.operands());
            } else {
                leaves.push(operand);
            }
        }
        leaves.sort_unstable();
        let fewest = if let Gate::Xor(_) = gate { FEWEST_FOR_PARITY } else { FEWEST_LANES };
        let operands = match leaves.len() >= fewest {
            true => self.by_origin(leaves),
            false => leaves.into_iter().map(|leaf| vec![leaf]).collect(),
        };
        Group { operation, results, operands }
    }

    fn alike(&self, gate: Gate, lanes: Lanes) -> Group {
        let results: Lanes = lanes.into_iter().map(Literal::positive).collect();
        let rows: Vec<_> = results.iter().map(|&it| self.logic.gates.get(it).operands()).collect();
        let column = |n| rows.iter().map(|row| *row.get(n).unwrap_or(&Literal::FALSE)).collect();
        let arranged = || self.origins.arrange(self.logic, &rows);
        let (operation, operands) = match gate {
            Gate::And(_) => (Operation::And, arranged()),
            Gate::Xor(_) => (Operation::Xor, arranged()),
            Gate::Majority(_) => (Operation::Majority, arranged()),
            _ => (Operation::Mux, (0..3usize).map(column).collect()),
        };
        Group { operation, results, operands }
    }

    /// Puts like bits side by side, each at its place, and leaves the others alone.
    fn by_origin(&self, leaves: Vec<Literal>) -> Vec<Lanes> {
        let (mut words, mut alone): (Vec<Lanes>, Vec<Lanes>) = Default::default();
        let (mut taken, mut numbers) = (FxHashMap::default(), FxHashMap::default());
        for leaf in leaves {
            let Some(origin) = self.origins.get(leaf) else {
                alone.push(vec![leaf]);
                continue;
            };
            let (gate, place) = (self.logic.gates.get(leaf), usize::from(origin.place));
            let class = (discriminant(gate), gate.operands().is_empty().then_some(origin.source));
            let turn = taken.entry((class, place)).and_modify(|turn| *turn += 1).or_insert(0u32);
            let number = *numbers.entry((class, *turn)).or_insert(words.len());
            words.resize(words.len().max(number + 1), Lanes::new());
            let word = &mut words[number];
            word.resize(word.len().max(place + 1), Literal::FALSE);
            word[place] = leaf;
        }
        let is_input = |&lane: &Literal| self.logic.gates.get(lane).operands().is_empty();
        for word in words {
            if count(&word) >= if word.iter().all(is_input) { 2 } else { FEWEST_LANES } {
                alone.push(word);
            } else {
                alone.extend(word.into_iter().filter(|it| !it.is_constant()).map(|it| vec![it]));
            }
        }
        alone
    }
}

/// The lanes that are not constant.
pub(super) fn count(lanes: &[Literal]) -> usize {
    lanes.iter().filter(|lane| !lane.is_constant()).count()
}

/// What a gate gives if the select is 1, and if it is 0, provided that this is one of its operands.
fn cofactors(gates: &Gates, literal: Literal, select: Literal) -> Option<(Literal, Literal)> {
    let (yes, no) = match *gates.get(literal) {
        Gate::Mux([own, yes, no]) if own == select => (yes, no),
        Gate::And([own, other] | [other, own]) if own == select => (other, Literal::FALSE),
        Gate::And([own, other] | [other, own]) if own == !select => (Literal::FALSE, other),
        _ => return None,
    };
    Some((yes.inverted_if(literal.is_inverted()), no.inverted_if(literal.is_inverted())))
}

fn selection(results: Lanes, select: Literal, yes: Lanes, no: Lanes) -> Group {
    let (operation, operands) = if let Some(shift) = shift(&no, &yes) {
        (shift, vec![no, vec![select]])
    } else if let Some(shift) = shift(&yes, &no) {
        (shift, vec![yes, vec![!select]])
    } else {
        (Operation::Select, vec![yes, no, vec![select]])
    };
    Group { operation, results, operands }
}

/// The shift that turns the one word into the other.
fn shift(from: &[Literal], to: &[Literal]) -> Option<Operation> {
    let width = Some(from.len()).filter(|&width| count(from) == width)?;
    (0..6u8).take_while(|&power| 1 << power < width).find_map(|power| {
        let (moved, kept) = (1 << power, width - (1 << power));
        let is_filled = |lanes: &[Literal], fill| lanes.iter().all(|&lane| lane == fill);
        let operator = if to[moved..] == from[..kept] && is_filled(&to[..moved], Literal::FALSE) {
            Operator::ShiftLeft
        } else if to[..kept] != from[moved..] {
            return None;
        } else if is_filled(&to[kept..], Literal::FALSE) {
            Operator::ShiftRight
        } else {
            is_filled(&to[kept..], from[width - 1]).then_some(Operator::ShiftSigned)?
        };
        Some(Operation::Shift(operator, power))
    })
}
