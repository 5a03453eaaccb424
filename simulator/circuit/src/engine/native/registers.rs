//! Gives a block's values registers, and the frame when those run out.

use crate::engine::block::Block;
use crate::engine::node::Id;

pub(super) const RAX: u8 = 0;
pub(super) const RCX: u8 = 1;
pub(super) const RDX: u8 = 2;
/// `rbx`, `rbp`, `rsi`, `rdi` and `r8` to `r12`.
const POOL: [u8; 9] = [3, 5, 6, 7, 8, 9, 10, 11, 12];

/// Where a value is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Allocation {
    Register(u8),
    /// At this offset in the frame.
    Frame(i32),
    Constant(u64),
}

pub(super) struct Registers<'a> {
    block: &'a Block,
    allocations: Vec<Allocation>,
    /// The value in each register of the pool.
    owners: [Option<Id>; POOL.len()],
    /// For each value, the next node to use it.
    next_use: Vec<Id>,
    /// For each node, the nodes that use each of its operands after it.
    later_uses: Vec<[Id; 3]>,
    free_offsets: Vec<i32>,
    /// The length that the frame needs.
    pub frame_words: usize,
}

impl<'a> Registers<'a> {
    pub fn new(block: &'a Block, frame_words: usize) -> Self {
        let graph = &block.graph;
        let mut next_use = vec![Id::ZERO; graph.nodes().len()];
        let mut later_uses = vec![[Id::ZERO; 3]; graph.nodes().len()];
        for &id in block.order.iter().rev() {
            let operands = graph.node(id).operands();
            later_uses[id.index()] = operands.map(|operand| next_use[operand.index()]);
            operands.into_iter().for_each(|operand| next_use[operand.index()] = id);
        }
        let allocations =
            graph.ids().map(|id| Allocation::Constant(graph.as_constant(id).unwrap_or(0)));
        Registers {
            block,
            allocations: allocations.collect(),
            owners: [None; POOL.len()],
            next_use,
            later_uses,
            free_offsets: Vec::new(),
            frame_words,
        }
    }

    pub fn allocation(&self, id: Id) -> Allocation {
        self.allocations[id.index()]
    }

    /// Whether a node may overwrite this operand's register.
    pub fn can_reuse(&self, id: Id, operand: Id) -> bool {
        matches!(self.allocation(operand), Allocation::Register(_))
            && self.block.ending_at(id).any(|ended| ended == operand)
    }

    /// A register for a node's result: the operand's if it can be reused, or else one that holds
    /// no operand. With it comes the offset to save the register at first, if it is in use.
    pub fn take(&mut self, id: Id, operand: Id) -> (u8, Option<i32>) {
        let wanted = self.can_reuse(id, operand).then_some(operand);
        let mut offset = None;
        let place = self.owners.iter().position(|&owner| owner == wanted).unwrap_or_else(|| {
            let owners = self.owners.iter().flatten().enumerate();
            let (place, &owner) = owners
                .max_by_key(|(_, owner)| self.next_use[owner.index()])
                .expect("no register is free");
            let free = self.free_offsets.pop().unwrap_or_else(|| {
                self.frame_words += 1;
                8 * (self.frame_words as i32 - 1)
            });
            (self.allocations[owner.index()], offset) = (Allocation::Frame(free), Some(free));
            place
        });
        self.owners[place] = Some(id);
        self.allocations[id.index()] = Allocation::Register(POOL[place]);
        (POOL[place], offset)
    }

    /// Frees the allocations of the values that this node was the last to use.
    pub fn finish(&mut self, id: Id) {
        let operands = self.block.graph.node(id).operands();
        for (operand, later) in operands.into_iter().zip(self.later_uses[id.index()]) {
            self.next_use[operand.index()] = later;
        }
        for ended in self.block.ending_at(id) {
            if let Allocation::Frame(offset) = self.allocation(ended) {
                self.free_offsets.push(offset);
            }
            self.owners.iter_mut().for_each(|owner| _ = owner.take_if(|owner| *owner == ended));
        }
    }
}
