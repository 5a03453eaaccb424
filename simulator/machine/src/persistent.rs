//! Persistent memory: a separate 16 MiB that survives a restart.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use crate::memory::{EMPTY_PAGE, PAGE, is_empty, zeros};

/// The contents of persistent memory. Only written pages take room, and clones share them.
#[derive(Default)]
pub struct Persistent {
    pages: BTreeMap<u32, Arc<[u8; PAGE]>>,
    /// All the bytes, once they have been asked for. From then on the pages do not count.
    whole: OnceLock<Box<[u8]>>,
}

impl Persistent {
    /// The size in bytes. Every address is taken modulo it.
    pub const SIZE: u32 = 1 << 24;

    /// Memory that starts with `bytes` and has zeros after them. Bytes past its size are ignored.
    pub fn from_bytes(bytes: &[u8]) -> Self {
        let mut memory = Persistent::default();
        memory.write(0, &bytes[..bytes.len().min(Self::SIZE as usize)]);
        memory
    }

    /// The contents from address 0 to the last byte that is not 0.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        for (number, page) in self.pages_with_data() {
            bytes.resize(number as usize * PAGE, 0);
            bytes.extend_from_slice(page);
        }
        bytes.truncate(bytes.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1));
        bytes
    }

    /// The word that `pload` reads.
    pub fn load(&self, address: u32) -> u32 {
        u32::from_be_bytes([0, 1, 2, 3].map(|offset| self.byte(address.wrapping_add(offset))))
    }

    /// Writes a word, as `pstore` does.
    pub fn store(&mut self, address: u32, value: u32) {
        self.write(address, &value.to_be_bytes());
    }

    /// `length` bytes from `address` on.
    pub fn read(&self, address: u32, length: usize) -> Vec<u8> {
        let mut bytes = Vec::with_capacity(length);
        while bytes.len() < length {
            let (number, offset) = Self::locate(address.wrapping_add(bytes.len() as u32));
            let rest = &self.page(number)[offset..];
            bytes.extend_from_slice(&rest[..rest.len().min(length - bytes.len())]);
        }
        bytes
    }

    /// Writes `bytes` from `address` on.
    pub fn write(&mut self, mut address: u32, mut bytes: &[u8]) {
        while !bytes.is_empty() {
            let (number, offset) = Self::locate(address);
            let (part, rest) = bytes.split_at(bytes.len().min(PAGE - offset));
            if let Some(whole) = self.whole.get_mut() {
                whole[number as usize * PAGE + offset..][..part.len()].copy_from_slice(part);
            } else if self.pages.contains_key(&number) || part.iter().any(|&byte| byte != 0) {
                let page = self.pages.entry(number).or_insert_with(|| Arc::new([0; PAGE]));
                Arc::make_mut(page)[offset..offset + part.len()].copy_from_slice(part);
            }
            address = address.wrapping_add(part.len() as u32);
            bytes = rest;
        }
    }

    /// All of it, for a [`Cpu`](crate::Cpu) that makes its own loads.
    #[inline]
    pub fn bytes(&self) -> &[u8] {
        self.whole.get_or_init(|| {
            let mut whole = zeros(Self::SIZE as usize);
            for (&number, page) in &self.pages {
                whole[number as usize * PAGE..][..PAGE].copy_from_slice(&page[..]);
            }
            whole
        })
    }

    /// The same, for one that makes its own stores.
    #[inline]
    pub fn bytes_mut(&mut self) -> &mut [u8] {
        self.bytes();
        self.whole.get_mut().expect("the bytes have been asked for")
    }

    pub(crate) fn page_count(&self) -> usize {
        self.pages.len()
    }

    fn byte(&self, address: u32) -> u8 {
        let (number, offset) = Self::locate(address);
        self.page(number)[offset]
    }

    fn page(&self, number: u32) -> &[u8] {
        match self.whole.get() {
            Some(whole) => &whole[number as usize * PAGE..][..PAGE],
            None => self.pages.get(&number).map_or(&EMPTY_PAGE, |page| &page[..]),
        }
    }

    fn locate(address: u32) -> (u32, usize) {
        let address = address % Self::SIZE;
        (address / PAGE as u32, address as usize % PAGE)
    }

    fn pages_with_data(&self) -> impl Iterator<Item = (u32, &[u8])> {
        let whole = (0..).zip(self.whole.get().into_iter().flat_map(|whole| whole.chunks(PAGE)));
        let pages = self.pages.iter().filter(|_| self.whole.get().is_none());
        let pages = pages.map(|(&number, page)| (number, &page[..]));
        whole.chain(pages).filter(|(_, page)| !is_empty(page))
    }
}

impl Clone for Persistent {
    fn clone(&self) -> Self {
        if self.whole.get().is_none() {
            return Persistent { pages: self.pages.clone(), whole: OnceLock::new() };
        }
        let mut clone = Persistent::default();
        self.pages_with_data().for_each(|(number, page)| clone.write(number * PAGE as u32, page));
        clone
    }
}

impl std::fmt::Debug for Persistent {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_map().entries(self.pages_with_data()).finish()
    }
}

impl PartialEq for Persistent {
    fn eq(&self, other: &Self) -> bool {
        self.pages_with_data().eq(other.pages_with_data())
    }
}

impl Eq for Persistent {}
