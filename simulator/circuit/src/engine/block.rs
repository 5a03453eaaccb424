//! Straight code for one or more ticks, as the back ends take it.

use super::graph::Graph;
use super::node::{Id, Node};

/// Blocks find each other in a table of 2 to this power entries, by the top bits of a hash.
pub(super) const TABLE_BITS: u32 = 14;

pub(super) fn table_index(hash: u64) -> usize {
    (hash >> (64 - TABLE_BITS)) as usize
}

/// The exit between two blocks: the next is not linked, or would pass the limit.
pub(super) const BETWEEN_BLOCKS: u32 = 0;

/// A way out of a block. Each lies between two ticks.
#[derive(Default)]
pub(super) struct Exit {
    pub reason: Reason,
    /// The block's ticks that were not done.
    pub unspent: u8,
    /// Words of the state that the block knew, and so did not write.
    pub words: Box<[(u32, u64)]>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Reason {
    /// There is no code for what comes next, or it was folded for something else.
    #[default]
    Onward,
    /// The next tick is for the plain evaluator.
    Rare,
    Output,
    SelfJump,
}

/// In [`Block::last_use`]: nothing uses the value.
const UNUSED: u32 = 0;

pub(super) struct Block {
    pub graph: Graph,
    pub ticks: u8,
    /// The effects and the values that they need, without the constants. The last never falls
    /// through.
    pub order: Vec<Id>,
    last_use: Vec<u32>,
}

impl Block {
    pub fn new(graph: Graph, ticks: u8) -> Block {
        let mut last_use = vec![UNUSED; graph.nodes().len()];
        let mut order = Vec::new();
        for id in graph.ids().rev() {
            let node = graph.node(id);
            if node.is_effect()
                || last_use[id.index()] != UNUSED && !matches!(node, Node::Constant(_))
            {
                order.push(id);
                for operand in node.operands() {
                    last_use[operand.index()] = last_use[operand.index()].max(id.0);
                }
            }
        }
        order.reverse();
        Block { graph, ticks, order, last_use }
    }

    /// The values, each once, that nothing after this node uses.
    pub fn ending_at(&self, id: Id) -> impl Iterator<Item = Id> {
        let operands = self.graph.node(id).operands();
        let ends = move |&(n, operand): &(usize, Id)| {
            self.last_use[operand.index()] == id.0
                && !operands[..n].contains(&operand)
                && self.graph.as_constant(operand).is_none()
        };
        operands.into_iter().enumerate().filter(ends).map(|(_, operand)| operand)
    }
}
