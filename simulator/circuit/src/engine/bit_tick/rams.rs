//! The RAMs' bytes as bits.

use std::collections::BTreeMap;

use super::{Memories, Stored, TooLarge};
use crate::Ram;
use crate::bits::{Bit, Logic, Word, constant, cut, swap_bytes};
use crate::engine::node::{Access, bit_length};

/// The most bits that may vary in the address of a load, and of a store.
const LOAD_BITS: usize = 12;
const STORE_BITS: usize = 8;

/// The RAMs for which no [`Memory`](crate::bits::Memory) stands.
#[derive(Clone)]
pub struct Rams<'a> {
    rams: &'a [Ram],
    /// What each starts with, before its zeros.
    contents: Vec<&'a [u8]>,
    /// The bytes that are in the state, by RAM and address.
    bytes: BTreeMap<(usize, usize), Word>,
}

/// Turns a port's number into its bytes in the order of their addresses, or those into the number.
fn reordered(access: Access, word: &[Bit]) -> Word {
    let bytes = usize::from(access.bytes);
    if access.little_endian { cut(word, 8 * bytes) } else { swap_bytes(word, bytes) }
}

fn varies_in_at_most(address: &[Bit], bits: usize) -> Result<(), TooLarge> {
    let varying = address.iter().filter(|it| it.gate() != Bit::FALSE.gate()).count();
    if varying <= bits { Ok(()) } else { Err(TooLarge::Ram) }
}

impl<'a> Rams<'a> {
    pub(super) fn new(rams: &'a [Ram], contents: impl Fn(usize) -> &'a [u8]) -> Rams<'a> {
        let inside = |ram| contents(ram).get(..rams[ram].size).unwrap_or(contents(ram));
        Rams { rams, contents: (0..rams.len()).map(inside).collect(), bytes: BTreeMap::new() }
    }

    /// Bytes from an address on, the first of them lowest. Those past the end are 0.
    pub fn bytes(&self, ram: usize, start: usize, count: usize) -> Word {
        let byte = |address| match self.bytes.get(&(ram, address)) {
            Some(byte) => byte.clone(),
            None => cut(&constant(self.first((ram, address)).into()), 8),
        };
        (start..start + count).flat_map(byte).collect()
    }

    fn first(&self, (ram, address): (usize, usize)) -> u8 {
        self.contents[ram].get(address).copied().unwrap_or(0)
    }

    /// The state has each byte's difference from what it starts with.
    fn difference(&self, place: (usize, usize), byte: &[Bit]) -> Word {
        let first = self.first(place);
        (0..).zip(byte).map(|(index, bit)| bit.inverted_if(first >> index & 1 == 1)).collect()
    }

    pub(super) fn state_bits(&self) -> usize {
        8 * self.bytes.len()
    }

    pub(super) fn state(&self) -> impl Iterator<Item = Bit> {
        self.bytes.iter().flat_map(|(&place, byte)| self.difference(place, byte))
    }

    pub(super) fn with_state(&self, state: &[Bit]) -> Rams<'a> {
        let bytes = self.bytes.keys().zip(state.chunks(8));
        let bytes = bytes.map(|(&place, byte)| (place, self.difference(place, byte))).collect();
        Rams { rams: self.rams, contents: self.contents.clone(), bytes }
    }

    fn wrapped(&self, access: Access, address: &[Bit]) -> Word {
        cut(address, bit_length(self.rams[access.ram as usize].address_mask()).into())
    }

    /// Puts the bytes that a store can reach in the state.
    pub(super) fn add_to_state(
        &mut self,
        access: Access,
        stored: &Stored,
        logic: &mut Logic,
    ) -> Result<(), TooLarge> {
        let (ram, address) = (access.ram as usize, self.wrapped(access, &stored.address));
        if stored.enable != Bit::FALSE {
            varies_in_at_most(&address, STORE_BITS)?;
            for (start, _) in logic.decode(&address) {
                for address in self.rams[ram].reach(start as u64, access.width()) {
                    self.bytes.insert((ram, address), self.bytes(ram, address, 1));
                }
            }
        }
        Ok(())
    }

    pub(super) fn load(
        &self,
        access: Access,
        address: &[Bit],
        logic: &mut Logic,
        memories: &mut Memories,
    ) -> Result<Word, TooLarge> {
        let (ram, count) = (access.ram as usize, access.bytes.into());
        let is_empty = self.contents[ram].is_empty() && self.bytes.keys().all(|it| it.0 != ram);
        let bytes = match memories.iter_mut().find(|(index, _)| *index == ram) {
            Some((_, memory)) => memory.read(logic, address, count),
            None if is_empty => Word::new(),
            None => {
                let address = self.wrapped(access, address);
                varies_in_at_most(&address, LOAD_BITS)?;
                logic.look_up(&address, &|start| self.bytes(ram, start, count))
            }
        };
        Ok(reordered(access, &bytes))
    }

    pub(super) fn store(
        &mut self,
        access: Access,
        Stored { enable, address, value }: &Stored,
        logic: &mut Logic,
        memories: &mut Memories,
    ) {
        let (ram, bits) = (access.ram as usize, reordered(access, value));
        if let Some((_, memory)) = memories.iter_mut().find(|(index, _)| *index == ram) {
            memory.write(*enable, address, bits);
        } else if *enable != Bit::FALSE {
            for (start, line) in logic.decode(&self.wrapped(access, address)) {
                let is_hit = logic.and(*enable, line);
                for (address, new) in (start..).zip(bits.chunks(8)) {
                    if let Some(byte) = self.bytes.get_mut(&(ram, address)) {
                        *byte = logic.select(is_hit, new, byte);
                    }
                }
            }
        }
    }
}
