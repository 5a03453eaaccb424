//! Finds the values that follow from a single bit, as the address after a branch does, however many
//! gates lie between.

use crate::engine::graph::Graph;
use crate::engine::node::{Id, Node};

#[derive(Clone, Copy, PartialEq, Eq)]
struct Bit {
    of: Id,
    place: u32,
}

#[derive(Clone, Copy)]
struct Fork {
    /// `None` if the two values are the same.
    bit: Option<Bit>,
    /// The value if the bit is 0, and if it is 1.
    values: [u64; 2],
}

/// The fork of each of a graph's first nodes, if it has one.
#[derive(Default)]
pub(super) struct Forks(Vec<Option<Fork>>);

impl Forks {
    /// The constant that a value always is, or else the value.
    pub fn settle(&mut self, graph: &mut Graph, id: Id) -> Id {
        match self.of(graph, id) {
            Some(Fork { bit: None, values: [value, _] }) => graph.constant(value),
            _ => id,
        }
    }

    /// The one condition that all the values follow from, and what they are without it and with it.
    pub fn split(&mut self, graph: &mut Graph, ids: &[Id]) -> Option<(Id, [Vec<u64>; 2])> {
        let forks: Vec<Fork> = ids.iter().map(|&id| self.of(graph, id)).collect::<Option<_>>()?;
        let Bit { of, place } = common_bit(&forks)??;
        let values = [0, 1].map(|way| forks.iter().map(|fork| fork.values[way]).collect());
        Some((graph.bits(of, place, 1), values))
    }

    fn of(&mut self, graph: &Graph, id: Id) -> Option<Fork> {
        for next in (self.0.len() as u32..=id.0).map(Id) {
            let fork = self.derived(graph.node(next)).or_else(|| own_bit(graph, next));
            self.0.push(fork);
        }
        self.0[id.index()]
    }

    fn derived(&self, node: Node) -> Option<Fork> {
        if let Node::Constant(value) = node {
            return Some(Fork { bit: None, values: [value; 2] });
        }
        let [a, b, c] = node.operands().map(|operand| self.0[operand.index()]);
        let forks = [a?, b?, c?];
        let bit = common_bit(&forks)?;
        let [no, yes] = [0, 1].map(|way| node.apply(forks.map(|fork| fork.values[way])));
        Some(Fork { bit: bit.filter(|_| no != yes), values: [no?, yes?] })
    }
}

/// Gives `None` if they follow from different bits.
fn common_bit(forks: &[Fork]) -> Option<Option<Bit>> {
    let mut bits = forks.iter().filter_map(|fork| fork.bit);
    let first = bits.next();
    bits.all(|bit| Some(bit) == first).then_some(first)
}

/// A value that has only one bit follows from that.
fn own_bit(graph: &Graph, id: Id) -> Option<Fork> {
    let ones = graph.ones(id);
    let (of, rotation) = match graph.node(id) {
        Node::Field { of, rotation, .. } => (of, rotation),
        _ => (id, 0),
    };
    let bit = Some(Bit { of, place: ones.rotate_right(rotation.into()).trailing_zeros() });
    ones.is_power_of_two().then_some(Fork { bit, values: [0, ones] })
}
