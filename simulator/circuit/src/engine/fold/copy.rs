//! Copies values from the tick's graph only as effects ask for them, so the parts of a CPU that an
//! instruction does not use are not even looked at.

use super::folder::Folder;
use crate::engine::node::{Id, Node, Operator};

impl Folder<'_, '_, '_> {
    /// The value that a node of the tick has in the current tick of the block.
    pub(super) fn copy(&mut self, root: Id) -> Id {
        if let Ok(copy) = self.copied(root) {
            return copy;
        }
        let mut id = root;
        loop {
            match self.try_copy(id) {
                Ok(copy) => {
                    self.copies[id.index()] = (self.ticks + 1, copy);
                    let Some(user) = self.pending.pop() else { return copy };
                    id = user;
                }
                Err(operand) => self.pending.push(std::mem::replace(&mut id, operand)),
            }
        }
    }

    #[inline]
    pub(super) fn copied(&self, id: Id) -> Result<Id, Id> {
        let (tick, copy) = self.copies[id.index()];
        if tick == self.ticks + 1 { Ok(copy) } else { Err(id) }
    }

    /// The copy, or an operand that has to be copied first.
    #[inline]
    fn try_copy(&mut self, id: Id) -> Result<Id, Id> {
        let source = &self.request.tick.graph;
        Ok(match source.node(id) {
            Node::Constant(value) => self.graph.constant(value),
            Node::Opaque(value) => self.copied(value)?,
            Node::Field { of, rotation, mask } => {
                self.graph.field(self.copied(of)?, rotation, mask)
            }
            Node::Binary { operator: Operator::And, a, b, .. }
                if self.copied(b) == Ok(Id::ZERO) || self.copied(a)? == Id::ZERO =>
            {
                Id::ZERO
            }
            Node::Binary { operator, width, a, b } => {
                self.graph.binary(operator, width, self.copied(a)?, self.copied(b)?)
            }
            Node::Select { condition, yes, no } => match self.copied(condition)? {
                Id::ONE => self.copied(yes)?,
                Id::ZERO => self.copied(no)?,
                condition => match (self.copied(yes)?, self.copied(no)?) {
                    (yes, Id::ZERO) if self.graph.ones(yes) == 1 => self.graph.and(condition, yes),
                    (yes, no) => self.graph.select(condition, yes, no),
                },
            },
            node @ Node::Word(word) => *self.words[word as usize]
                .get_or_insert_with(|| self.graph.push(node, source.ones(id))),
            Node::Load { access, address } => {
                let is_code = self.is_keyed() && self.request.keys.is_code[id.index()];
                self.load(access, self.copied(address)?, is_code)
            }
            Node::DeviceRead { device_read, enable, .. } => match self.copied(enable)? {
                Id::ZERO => Id::ZERO,
                enable => self.graph.push(
                    Node::DeviceRead { device_read, tick: self.ticks, enable },
                    source.ones(id),
                ),
            },
            effect => unreachable!("a tick's graph holds no {effect:?}"),
        })
    }
}
