//! Copies values from the tick's graph only as effects ask for them, so the parts of a CPU that an
//! instruction does not use are not even looked at.

use super::folder::Folder;
use crate::engine::node::{DeviceRead, Id, Node, Operator};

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
                    self.copies[id.index()] = (self.stamp, copy);
                    let Some(user) = self.pending.pop() else { return copy };
                    id = user;
                }
                Err(operand) => self.pending.push(std::mem::replace(&mut id, operand)),
            }
        }
    }

    #[inline]
    pub(super) fn copied(&self, id: Id) -> Result<Id, Id> {
        let (stamp, copy) = self.copies[id.index()];
        if stamp == self.stamp { Ok(copy) } else { Err(id) }
    }

    /// A steady clock is read only once in a block.
    fn time(&mut self) -> Id {
        if let Some(((time, tick), length)) = self.time.zip(self.request.tick_length) {
            let passed = length.wrapping_mul((self.ticks - tick).into());
            return self.graph.with_constant(Operator::Add, 64, time, passed);
        }
        let (device_read, tick) = (DeviceRead::Time, self.ticks);
        let time =
            self.graph.push(Node::DeviceRead { device_read, tick, enable: Id::ONE }, u64::MAX);
        self.time = Some((time, tick));
        time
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
                let is_code =
                    self.is_keyed() && self.request.keys.is_code.get(id.index()) == Some(&true);
                self.load(access, self.copied(address)?, is_code)
            }
            Node::DeviceRead { device_read, enable, .. } => match self.copied(enable)? {
                Id::ZERO => Id::ZERO,
                Id::ONE if device_read == DeviceRead::Time => self.time(),
                enable => self.graph.push(
                    Node::DeviceRead { device_read, tick: self.ticks, enable },
                    source.ones(id),
                ),
            },
            effect => unreachable!("a tick's graph holds no {effect:?}"),
        })
    }
}
