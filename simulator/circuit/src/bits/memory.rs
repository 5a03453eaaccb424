//! A RAM that may hold anything, known only through the bytes that are read and written.

use super::logic::{Bit, Logic};
use super::words::{Word, constant, cut};
use crate::Ram;

/// Its bytes go by as one [`Word`], the first of them lowest. As for a [`Ram`], only the first
/// byte's address wraps.
pub struct Memory {
    size: usize,
    address_bits: usize,
    /// What it held at first, as far as that has been read.
    read: Vec<Bytes>,
    /// Each with its enable.
    written: Vec<(Bit, Bytes)>,
}

/// Bytes in a row.
struct Bytes {
    address: Word,
    bits: Word,
    /// So many are known to lie inside the RAM.
    inside: usize,
}

impl Memory {
    /// One that is as large as `ram`.
    pub fn new(ram: &Ram) -> Memory {
        let address_bits = ram.address_mask().count_ones() as usize;
        Memory { size: ram.size, address_bits, read: Vec::new(), written: Vec::new() }
    }

    /// One that holds these bytes, which must all lie inside it.
    pub fn holding(ram: &Ram, address: &[Bit], bits: Word) -> Memory {
        let memory = Memory::new(ram);
        let (address, inside) = (memory.wrapped(address), bits.len() / 8);
        Memory { read: vec![Bytes { address, bits, inside }], ..memory }
    }

    /// The bits of an address that matter.
    pub fn wrapped(&self, address: &[Bit]) -> Word {
        cut(address, self.address_bits)
    }

    /// So many bytes from an address on, as the writes so far have left them.
    pub fn read(&mut self, logic: &mut Logic, address: &[Bit], count: usize) -> Word {
        let address = self.wrapped(address);
        let index = self.read.iter().position(|it| it.address == address).unwrap_or_else(|| {
            self.read.push(Bytes { address, bits: Word::new(), inside: 0 });
            self.read.len() - 1
        });
        for offset in self.read[index].bits.len() / 8..count {
            let mut byte = logic.inputs(8);
            for (_, other) in self.read.iter().enumerate().filter(|&(it, _)| it != index) {
                byte = self.overlay(logic, &self.read[index].address, offset, byte, other, None);
            }
            self.read[index].bits.extend(byte);
        }
        let (first, mut bits) = (&self.read[index], Word::new());
        for (offset, byte) in first.bits.chunks(8).take(count).enumerate() {
            let byte = self.written.iter().fold(byte.to_vec(), |byte, (enable, stored)| {
                self.overlay(logic, &first.address, offset, byte, stored, Some(*enable))
            });
            let is_inside = self.is_inside(logic, first, offset);
            bits.extend(logic.select(is_inside, &byte, &[]));
        }
        bits
    }

    /// Stores whole bytes, if enabled.
    pub fn write(&mut self, enable: Bit, address: &[Bit], bits: Word) {
        if enable != Bit::FALSE {
            self.written.push((enable, Bytes { address: self.wrapped(address), bits, inside: 0 }));
        }
    }

    /// Each address that has been read from, with the unknown bytes that were there at first.
    pub fn contents(&self) -> impl Iterator<Item = (&Word, &Word)> {
        self.read.iter().filter(|it| it.inside == 0).map(|it| (&it.address, &it.bits))
    }

    /// Whether any write may be enabled.
    pub fn is_written(&self) -> bool {
        !self.written.is_empty()
    }

    /// Goes back to what it held at first.
    pub fn undo_writes(&mut self) {
        self.written.clear();
    }

    fn is_inside(&self, logic: &mut Logic, bytes: &Bytes, offset: usize) -> Bit {
        match offset < bytes.inside {
            true => Bit::TRUE,
            false => logic.less(&bytes.address, &constant((self.size - offset) as u64)),
        }
    }

    /// The byte at `address` plus `offset`: that of `other` if it has one there, and else `byte`.
    /// Bytes that are written have an `enable`.
    fn overlay(
        &self,
        logic: &mut Logic,
        address: &[Bit],
        offset: usize,
        mut byte: Word,
        other: &Bytes,
        enable: Option<Bit>,
    ) -> Word {
        let distance = logic.subtract(self.address_bits, address, &other.address);
        for (place, theirs) in other.bits.chunks(8).enumerate() {
            let wanted = self.wrapped(&constant((place as u64).wrapping_sub(offset as u64)));
            let mut is_there = logic.equal(&distance, &wanted);
            if let Some(enable) = enable {
                let is_inside = self.is_inside(logic, other, place);
                let is_stored = logic.and(enable, is_inside);
                is_there = logic.and(is_there, is_stored);
            }
            byte = logic.select(is_there, theirs, &byte);
        }
        byte
    }
}
