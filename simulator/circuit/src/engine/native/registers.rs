//! Gives a block's values registers, and the frame when those run out.

use super::condition::operands;
use crate::engine::graph::Graph;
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

/// A node that needs code.
#[derive(Clone, Copy)]
struct Step {
    id: Id,
    operands: [Id; 4],
    /// The nodes that use each of the operands after it, or [`Id::ZERO`].
    later_uses: [Id; 4],
}

pub(super) struct Registers {
    /// Those that are left, with the current one last.
    steps: Vec<Step>,
    allocations: Vec<Allocation>,
    /// The value in each register of the pool.
    owners: [Option<Id>; POOL.len()],
    /// For each value, the next node to use it.
    next_use: Vec<Id>,
    free_offsets: Vec<i32>,
    /// The length that the frame needs.
    pub frame_words: usize,
}

impl Registers {
    pub fn new(graph: &Graph, frame_words: usize) -> Registers {
        let (mut next_use, mut steps) = (vec![Id::ZERO; graph.nodes().len()], Vec::new());
        for id in graph.ids().rev() {
            let is_needed = next_use[id.index()] != Id::ZERO && graph.as_constant(id).is_none();
            if is_needed || graph.node(id).is_effect() {
                let operands = operands(graph, id);
                let later_uses = operands.map(|operand| next_use[operand.index()]);
                operands.into_iter().for_each(|operand| next_use[operand.index()] = id);
                steps.push(Step { id, operands, later_uses });
            }
        }
        let allocations =
            graph.ids().map(|id| Allocation::Constant(graph.as_constant(id).unwrap_or(0)));
        Registers {
            steps,
            allocations: allocations.collect(),
            owners: [None; POOL.len()],
            next_use,
            free_offsets: Vec::new(),
            frame_words,
        }
    }

    pub fn allocation(&self, id: Id) -> Allocation {
        self.allocations[id.index()]
    }

    /// The node whose code comes next.
    pub fn current(&self) -> Option<Id> {
        self.steps.last().map(|step| step.id)
    }

    /// Whether the current node may overwrite this operand's register.
    pub fn can_reuse(&self, operand: Id) -> bool {
        let ends = |step: &Step| {
            (0..4).any(|n| (step.operands[n], step.later_uses[n]) == (operand, Id::ZERO))
        };
        matches!(self.allocation(operand), Allocation::Register(_))
            && self.steps.last().is_some_and(ends)
    }

    /// A register for a node's result: the operand's if it can be reused, or else one that holds
    /// no operand. With it comes the offset to save the register at first, if it is in use.
    pub fn take(&mut self, id: Id, operand: Id) -> (u8, Option<i32>) {
        let wanted = self.can_reuse(operand).then_some(operand);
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

    /// Frees the allocations of the values that the current node was the last to use.
    pub fn finish(&mut self) {
        let Step { operands, later_uses, .. } = self.steps.pop().expect("there is a current node");
        for (operand, later) in operands.into_iter().zip(later_uses) {
            // It may be named twice.
            let was_in_use =
                std::mem::replace(&mut self.next_use[operand.index()], later) != Id::ZERO;
            if later == Id::ZERO && was_in_use {
                if let Allocation::Frame(offset) = self.allocation(operand) {
                    self.free_offsets.push(offset);
                }
                self.owners.iter_mut().for_each(|owner| _ = owner.take_if(|it| *it == operand));
            }
        }
    }
}
