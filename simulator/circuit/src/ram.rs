//! A RAM, and how its ports move bytes.

use std::ops::Range;

use crate::{ChosenProgram, InitialData, mask};

/// A RAM. Its bytes belong to whoever runs the netlist.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ram {
    /// Its part.
    pub part: usize,
    /// Its size in bytes, at least 8.
    pub size: usize,
    /// Its byte order.
    pub little_endian: bool,
    /// Where its contents come from.
    pub initial_data: InitialData,
    /// The programs chosen for it.
    pub programs: Vec<ChosenProgram>,
    /// The parts that are its ports, from top to bottom.
    pub ports: Vec<usize>,
}

impl Ram {
    /// The bits of an address that matter.
    #[inline]
    pub fn address_mask(&self) -> u64 {
        self.size.next_power_of_two() as u64 - 1
    }

    /// The bytes that a port of this width reaches. Only the first byte's address wraps.
    #[inline]
    pub fn reach(&self, address: u64, width: u8) -> Range<usize> {
        let start = (address & self.address_mask()) as usize;
        start.min(self.size)..(start + usize::from(width.div_ceil(8))).min(self.size)
    }

    /// What a port of this width loads. Bytes past the end read as 0.
    #[inline]
    pub fn load(&self, bytes: &[u8], address: u64, width: u8) -> u64 {
        self.decode(&bytes[self.reach(address, width)], width)
    }

    /// Stores through a port of this width. Bytes past the end are lost.
    #[inline]
    pub fn store(&self, bytes: &mut [u8], address: u64, width: u8, value: u64) {
        let reach = self.reach(address, width);
        let length = reach.len();
        bytes[reach].copy_from_slice(&self.encode(value, width)[..length]);
    }

    /// The value whose first bytes are these.
    #[inline]
    pub(crate) fn decode(&self, first: &[u8], width: u8) -> u64 {
        let mut bytes = [0; 8];
        bytes[..first.len()].copy_from_slice(first);
        let value = match self.little_endian {
            true => u64::from_le_bytes(bytes),
            false => u64::from_be_bytes(bytes) >> (64 - width.next_multiple_of(8)),
        };
        value & mask(width)
    }

    /// A value's bytes in the order of their addresses.
    #[inline]
    pub(crate) fn encode(&self, value: u64, width: u8) -> [u8; 8] {
        let value = value & mask(width);
        match self.little_endian {
            true => value.to_le_bytes(),
            false => (value << (64 - width.next_multiple_of(8))).to_be_bytes(),
        }
    }
}
