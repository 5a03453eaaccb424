//! Main memory: big-endian, byte-addressed, wrapping at its size.

use crate::{MemorySize, Width};

pub(crate) const PAGE: usize = 4096;
const FULL: usize = MemorySize::FULL.bytes() as usize;

/// The first bytes are repeated after the last, so that a load never has to wrap.
const MIRRORED: usize = 3;

/// Every byte has a mark, this far on. The odd distance keeps the two in different cache sets.
pub(crate) const MARKS: usize = FULL + PAGE + 2048;
const ALLOCATION: usize = MARKS + FULL + PAGE;

/// The mark of a byte that a store can simply overwrite. Any other mark sends the store the slow
/// way: the byte's page is not yet in use, or it is mirrored, or it lies past the end.
pub(crate) const PLAIN: u8 = 1;

/// A machine's main memory. Every address is taken modulo the size.
pub struct Memory {
    /// The bytes, then their marks. The host maps only the pages that get used, so creating a
    /// machine costs microseconds.
    cells: Box<[u8; ALLOCATION]>,
    mask: u32,
    /// The numbers of the pages that have been written to, in order.
    used_pages: Vec<usize>,
}

impl Memory {
    pub(crate) fn new(size: MemorySize) -> Self {
        let cells = vec![0; ALLOCATION].try_into().expect("the vector has the array's length");
        Memory { cells, mask: size.bytes() - 1, used_pages: Vec::new() }
    }

    /// The size in bytes.
    pub fn size(&self) -> u32 {
        self.mask + 1
    }

    /// All of it, from address 0.
    pub fn bytes(&self) -> &[u8] {
        &self.cells[..self.size() as usize]
    }

    /// The address within memory that `address` reaches.
    #[inline(always)]
    pub fn wrap(&self, address: u32) -> u32 {
        // The second mask changes nothing, but shows the compiler that indexing is in bounds.
        address & self.mask & (FULL as u32 - 1)
    }

    /// The value that a load of this width reads.
    #[inline(always)]
    pub fn load(&self, address: u32, width: Width) -> u32 {
        let at = self.wrap(address) as usize;
        match width {
            Width::Byte => self.cells[at].into(),
            Width::Half => u16::from_be_bytes(self.array(at)).into(),
            Width::Word => u32::from_be_bytes(self.array(at)),
        }
    }

    /// Writes the low bytes of `value`, as a store of this width does.
    #[inline(always)]
    pub fn store(&mut self, address: u32, width: Width, value: u32) {
        match width {
            Width::Byte => self.store_array(address, [value as u8]),
            Width::Half => self.store_array(address, (value as u16).to_be_bytes()),
            Width::Word => self.store_array(address, value.to_be_bytes()),
        }
    }

    /// `length` bytes from `address` on.
    pub fn read(&self, address: u32, length: usize) -> Vec<u8> {
        let mut bytes = Vec::with_capacity(length);
        let mut rest = &self.bytes()[self.wrap(address) as usize..];
        while bytes.len() < length {
            bytes.extend_from_slice(&rest[..rest.len().min(length - bytes.len())]);
            rest = self.bytes();
        }
        bytes
    }

    /// Writes `bytes` from `address` on.
    pub fn write(&mut self, address: u32, mut bytes: &[u8]) {
        let mut at = self.wrap(address) as usize;
        while !bytes.is_empty() {
            let room = self.page_range(at / PAGE).end - at;
            let (part, rest) = bytes.split_at(room.min(bytes.len()));
            self.write_within_page(at, part);
            at = self.wrap((at + part.len()) as u32) as usize;
            bytes = rest;
        }
    }

    /// The pages that may hold something other than zeros, by number, in order.
    pub(crate) fn used_pages(&self) -> impl Iterator<Item = (usize, &[u8])> {
        self.used_pages.iter().map(|&page| (page, &self.cells[self.page_range(page)]))
    }

    fn page_range(&self, page: usize) -> std::ops::Range<usize> {
        page * PAGE..((page + 1) * PAGE).min(self.size() as usize)
    }

    #[inline(always)]
    fn array<const N: usize>(&self, at: usize) -> [u8; N] {
        self.cells[at..at + N].try_into().expect("the slice has N bytes")
    }

    #[inline(always)]
    fn store_array<const N: usize>(&mut self, address: u32, bytes: [u8; N]) {
        let at = self.wrap(address) as usize;
        if self.array(MARKS + at) == [PLAIN; N] {
            self.cells[at..at + N].copy_from_slice(&bytes);
        } else {
            self.store_slowly(address, bytes);
        }
    }

    #[cold]
    #[inline(never)]
    fn store_slowly<const N: usize>(&mut self, address: u32, bytes: [u8; N]) {
        self.write(address, &bytes);
    }

    fn write_within_page(&mut self, at: usize, bytes: &[u8]) {
        self.use_page(at / PAGE);
        self.cells[at..at + bytes.len()].copy_from_slice(bytes);
        if at < MIRRORED {
            let end = self.size() as usize;
            self.cells.copy_within(..MIRRORED, end);
        }
    }

    fn use_page(&mut self, page: usize) {
        if let Err(place) = self.used_pages.binary_search(&page) {
            self.used_pages.insert(place, page);
            let range = self.page_range(page);
            self.cells[MARKS + range.start.max(MIRRORED)..MARKS + range.end].fill(PLAIN);
        }
    }
}
