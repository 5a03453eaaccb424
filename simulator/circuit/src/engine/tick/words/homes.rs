//! Remembers which bits of the new graph's nodes hold each gate, and gathers words from there.

use rustc_hash::FxHashMap;

use super::gates::Literal;
use crate::engine::graph::Graph;
use crate::engine::node::{Id, Operator};

const MOST_HOMES: usize = 8;
/// A bit that fills this many lanes is spread over them at once.
pub(super) const FEWEST_SPREAD: usize = 3;

/// A node, with some of its bits inverted. Inversions are put off, since most of them cancel.
#[derive(Clone, Copy)]
pub(super) struct Value {
    pub node: Id,
    pub inverted: u64,
}

impl Value {
    pub fn of(node: Id) -> Value {
        Value { node, inverted: 0 }
    }

    pub fn invert(self, bits: u64) -> Value {
        Value { inverted: self.inverted ^ bits, ..self }
    }

    /// A node that holds just this value.
    pub fn settle(self, graph: &mut Graph) -> Id {
        graph.with_constant(Operator::Xor, 64, self.node, self.inverted)
    }
}

#[derive(Clone, Copy)]
struct Home {
    node: Id,
    place: u8,
    is_inverted: bool,
}

/// Where some lanes of a word come from.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Piece {
    Rotated(Id, u8),
    Spread(Id),
}

/// For each gate, oldest first.
pub(super) struct Homes(Vec<Vec<Home>>);

impl Homes {
    pub fn new(gates: usize) -> Homes {
        Homes(vec![Vec::new(); gates])
    }

    pub fn lacks(&self, gate: Literal) -> bool {
        self.0[gate.index()].is_empty() && !gate.is_constant()
    }

    pub fn add(&mut self, literal: Literal, value: Value, place: usize) {
        let homes = &mut self.0[literal.index()];
        if homes.len() == MOST_HOMES {
            homes.remove(1);
        }
        let is_inverted = literal.is_inverted() != (value.inverted >> place & 1 == 1);
        homes.push(Home { node: value.node, place: place as u8, is_inverted });
    }

    /// The word of these bits, from as few pieces as it can. Each must have a home.
    pub fn gather(&self, graph: &mut Graph, lanes: &[Literal]) -> Value {
        let piece = |home: &Home, lane: usize| {
            Piece::Rotated(home.node, (lane as u8).wrapping_sub(home.place) % 64)
        };
        let mut votes: FxHashMap<Piece, u32> = FxHashMap::default();
        for (lane, literal) in lanes.iter().enumerate().filter(|_| lanes.len() > 1) {
            for home in &self.0[literal.index()] {
                *votes.entry(piece(home, lane)).or_default() += 1;
            }
        }
        // Each piece with the lanes that it fills.
        let (mut pieces, mut inverted) = (Vec::<(Piece, u64)>::new(), 0);
        for (lane, &literal) in lanes.iter().enumerate() {
            inverted ^= u64::from(literal.is_inverted()) << lane;
            if literal.is_constant() {
                continue;
            }
            let homes = &self.0[literal.index()];
            let key = if repeats(lanes, literal) >= FEWEST_SPREAD {
                inverted ^= u64::from(homes[0].is_inverted) << lane;
                Piece::Spread(graph.bits(homes[0].node, homes[0].place.into(), 1))
            } else {
                let home = homes.iter().rev().max_by_key(|home| votes.get(&piece(home, lane)));
                let home = home.expect("it has a home");
                inverted ^= u64::from(home.is_inverted) << lane;
                piece(home, lane)
            };
            match pieces.iter_mut().find(|(known, _)| *known == key) {
                Some((_, filled)) => *filled |= 1 << lane,
                None => pieces.push((key, 1 << lane)),
            }
        }
        let mut node = Id::ZERO;
        for (piece, filled) in pieces {
            let piece = match piece {
                Piece::Rotated(word, rotation) => graph.field(word, rotation, filled),
                Piece::Spread(bit) => {
                    let all = graph.constant(filled);
                    graph.select(bit, all, Id::ZERO)
                }
            };
            node = graph.or(node, piece);
        }
        Value { node, inverted }
    }
}

/// How many of the lanes hold this gate.
pub(super) fn repeats(lanes: &[Literal], gate: Literal) -> usize {
    lanes.iter().filter(|lane| lane.positive() == gate.positive()).count()
}
