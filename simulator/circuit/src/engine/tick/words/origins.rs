//! Guesses in which word, and where in it, each gate belongs.
//!
//! A wrong guess costs speed and nothing else.

use std::mem::{Discriminant, discriminant};

use rustc_hash::FxHashMap;

use super::adders::Adders;
use super::gates::{Gate, Literal};
use super::logic::{FlipFlop, Lanes, Logic};
use crate::engine::graph::Graph;
use crate::engine::node::Id;

/// Flip-flops that are kept in one word, by their lanes.
pub(super) type Row = Vec<Option<FlipFlop>>;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Source {
    Node(Id),
    Row(usize),
    Adder(u32),
}

/// The bit that a gate chiefly follows from.
#[derive(Clone, Copy)]
pub(super) struct Origin {
    pub source: Source,
    pub place: u8,
}

/// Something that the bits of one operand tend to have in common.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Likeness {
    Gate(usize),
    Shape(Discriminant<Gate>, u32),
    Select(Literal),
    /// And the distance from the place there to the lane.
    Source(Source, u8),
}

pub(super) struct Origins(Vec<Option<Origin>>);

impl Origins {
    pub fn new(graph: &Graph, logic: &Logic, adders: &Adders, rows: &[Row]) -> Origins {
        let mut origins = vec![None; logic.gates.len()];
        for (number, row) in rows.iter().enumerate() {
            for (place, flip_flop) in (0..).zip(row).filter_map(|(place, it)| Some((place, (*it)?)))
            {
                origins[flip_flop.current.index()] =
                    Some(Origin { source: Source::Row(number), place });
            }
        }
        for (literal, gate) in logic.gates.iter() {
            // What steers a whole word has more uses than a bit of that word.
            let rank = |operand: &&Literal| {
                let is_unknown = origins[operand.index()].is_none();
                (is_unknown && !matches!(gate, Gate::And(_)), logic.uses(**operand), is_unknown)
            };
            let data = &gate.operands()[usize::from(matches!(gate, Gate::Mux(_)))..];
            origins[literal.index()] = match (*gate, adders.member(literal)) {
                (Gate::Input { word, .. }, _) if graph.ones(word) == 1 => continue,
                (Gate::Input { word, place }, _) => {
                    Some(Origin { source: Source::Node(word), place })
                }
                (_, Some(member)) if member.stage > 0 => {
                    Some(Origin { source: Source::Adder(member.adder), place: member.stage })
                }
                _ => data.iter().min_by_key(rank).and_then(|operand| origins[operand.index()]),
            };
        }
        Origins(origins)
    }

    pub fn get(&self, gate: Literal) -> Option<Origin> {
        self.0[gate.index()]
    }

    /// Whether the second may be the bit above the first in a word.
    pub fn are_neighbours(&self, low: Literal, high: Literal) -> bool {
        match (self.get(low), self.get(high)) {
            (Some(low), Some(high)) => low.place + 1 == high.place,
            (None, None) => low.is_constant() == high.is_constant(),
            _ => false,
        }
    }

    /// Sorts the operands of gates that take them in any order into words of like bits. A lane
    /// without a gate has no operands.
    pub fn arrange(&self, logic: &Logic, lanes: &[&[Literal]]) -> Vec<Lanes> {
        const ORDERS: [[usize; 3]; 6] =
            [[0, 1, 2], [1, 0, 2], [0, 2, 1], [2, 0, 1], [1, 2, 0], [2, 1, 0]];
        let count = lanes.iter().map(|operands| operands.len()).max().unwrap_or(0);
        let mut words = vec![vec![Literal::FALSE; lanes.len()]; count];
        // For each likeness, how often each word has it so far.
        let mut seen: FxHashMap<Likeness, [u32; 3]> = FxHashMap::default();
        for (lane, &operands) in lanes.iter().enumerate().filter(|(_, it)| !it.is_empty()) {
            let mut scores = [[0; 3]; 3];
            for (score, &operand) in scores.iter_mut().zip(operands) {
                for counts in self.likenesses(logic, operand, lane).filter_map(|it| seen.get(&it)) {
                    *score = [0, 1, 2].map(|word| score[word] + counts[word]);
                }
            }
            let total = |order: &&[usize; 3]| (0..3).map(|n| scores[n][order[n]]).sum::<u32>();
            let orders = &ORDERS[..if count == 2 { 2 } else { 6 }];
            let order = orders.iter().rev().max_by_key(total).expect("there is an order");
            for (&operand, &word) in operands.iter().zip(order) {
                words[word][lane] = operand;
                for likeness in self.likenesses(logic, operand, lane) {
                    seen.entry(likeness).or_default()[word] += 1;
                }
            }
        }
        words
    }

    fn likenesses(
        &self,
        logic: &Logic,
        literal: Literal,
        lane: usize,
    ) -> impl Iterator<Item = Likeness> + use<> {
        let gate = logic.gates.get(literal);
        let select = if let Gate::Mux([select, ..]) = *gate { Some(select) } else { None };
        let source = |origin: Origin| {
            Likeness::Source(origin.source, (lane as u8).wrapping_sub(origin.place))
        };
        [
            Likeness::Gate(literal.index()),
            Likeness::Shape(discriminant(gate), logic.height(literal)),
        ]
        .into_iter()
        .chain(select.map(Likeness::Select))
        .chain(self.get(literal).map(source))
    }
}
