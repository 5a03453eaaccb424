//! Straight code for one or more ticks, as the back ends take it.

use super::graph::Graph;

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

pub(super) struct Block {
    /// Its last node is an effect that never falls through. A back end leaves out the values that no
    /// effect needs.
    pub graph: Graph,
    pub ticks: u8,
}
