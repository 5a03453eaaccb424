//! What a block knows of the RAMs: the instructions that it checks, and bytes that it has moved.

use super::folder::Folder;
use crate::engine::block::Reason;
use crate::engine::keys::cell_at;
use crate::engine::node::{Access, Cell, Id, Node};
use crate::engine::tick::Write;
use crate::mask;

/// How many cells of the RAMs are kept in mind.
const MOST_CELLS: usize = 64;

impl Folder<'_, '_, '_> {
    /// Takes a cell to hold what it holds now, and adds the check.
    pub(super) fn assume(&mut self, cell: Cell) -> Id {
        let value = self.context.read(cell);
        let id = self.graph.constant(value);
        let Cell::Bytes(access, address) = cell else {
            let exit = self.exit(Reason::Onward);
            self.graph.push(Node::Expect { cell, value, exit }, 0);
            if let Cell::Word(word) = cell {
                self.words[word as usize] = Some(id);
            }
            return id;
        };
        self.remember(access, address, id);
        let raw = |bytes: u8, address: u32| {
            Cell::Bytes(Access { bytes, little_endian: true, ..access }, address)
        };
        // One check serves for neighbours, as far as a word holds them.
        if let Some(last) = self.last_check
            && let Node::Expect { cell: Cell::Bytes(first, start), exit, .. } =
                self.graph.node(last)
            && first.ram == access.ram
            && u64::from(start) + u64::from(first.bytes) == address.into()
            && first.bytes + access.bytes <= 8
        {
            let cell = raw(first.bytes + access.bytes, start);
            self.graph.replace(last, Node::Expect { cell, value: self.context.read(cell), exit });
        } else {
            let (cell, exit) = (raw(access.bytes, address), self.exit(Reason::Onward));
            let check = Node::Expect { cell, value: self.context.read(cell), exit };
            self.last_check = Some(self.graph.push(check, 0));
        }
        id
    }

    pub(super) fn remember(&mut self, access: Access, address: u32, value: Id) {
        if self.cells.len() == MOST_CELLS {
            self.cells.remove(0);
        }
        self.cells.push((access, address, value));
    }

    fn cell(&self, access: Access, address: Id) -> Option<u32> {
        match cell_at(self.context.netlist, access, self.graph.as_constant(address)?)? {
            Cell::Bytes(_, address) => Some(address),
            Cell::Word(_) => None,
        }
    }

    /// The value of the bytes at an address, if it is at hand.
    pub(super) fn recall(&self, access: Access, address: Id) -> Option<Id> {
        let start = self.cell(access, address)?;
        let known = self.cells.iter().rfind(|known| (known.0, known.1) == (access, start));
        known.map(|&(.., value)| value)
    }

    pub(super) fn load(&mut self, access: Access, address: Id, is_code: bool) -> Id {
        let Some(start) = self.cell(access, address) else {
            return self.graph.push(Node::Load { access, address }, mask(access.width()));
        };
        if let Some(value) = self.recall(access, address) {
            return value;
        } else if is_code {
            return self.assume(Cell::Bytes(access, start));
        }
        let value = self.graph.push(Node::Load { access, address }, mask(access.width()));
        self.remember(access, start, value);
        value
    }

    pub(super) fn store(&mut self, Write { access, part, enable, address, value }: Write) {
        self.graph.push(Node::Store { access, part, enable, address, value }, 0);
        let start = self.cell(access, address);
        self.cells.retain(|&(other, at, _)| {
            let is_apart = |start: u32| match at.checked_sub(start) {
                Some(gap) => gap >= access.bytes.into(),
                None => start - at >= other.bytes.into(),
            };
            other.ram != access.ram || start.is_some_and(is_apart)
        });
        if let Some(start) = start.filter(|_| enable == Id::ONE) {
            self.remember(access, start, value);
        }
        self.last_check.take_if(|&mut last| {
            matches!(self.graph.node(last), Node::Expect { cell: Cell::Bytes(checked, _), .. }
                if checked.ram == access.ram)
        });
    }
}
