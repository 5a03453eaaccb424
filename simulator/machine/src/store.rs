//! What a store does.

use crate::{Memory, Width};

/// A write to main memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Store {
    /// The address of its first byte, already wrapped to the size of memory.
    pub address: u32,
    /// How many bytes it writes.
    pub width: Width,
    /// The value, cut to that width.
    pub value: u32,
}

impl Store {
    #[inline(always)]
    pub(crate) fn new(memory: &Memory, address: u32, width: Width, value: u32) -> Self {
        let value = value & u32::MAX >> (32 - 8 * width.bytes());
        Store { address: memory.wrap(address), width, value }
    }
}
