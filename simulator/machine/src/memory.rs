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
/// way: the byte's page is not yet in use, or it is mirrored, translated or past the end.
pub(crate) const PLAIN: u8 = 1;
/// The mark of a byte that an engine has translated.
const CODE: u8 = 2;

/// A machine's main memory. Every address is taken modulo the size.
pub struct Memory {
    /// The bytes, then their marks. The host maps only the pages that get used, so creating a
    /// machine costs microseconds.
    cells: Box<[u8; ALLOCATION]>,
    mask: u32,
    /// The numbers of the pages that have been written to, in order.
    used_pages: Vec<usize>,
    /// The bytes that are marked as code.
    code: Vec<u32>,
    /// The first of them to have changed since.
    rewritten_code: Option<u32>,
}

impl Memory {
    pub(crate) fn new(size: MemorySize) -> Self {
        let cells = vec![0; ALLOCATION].try_into().expect("the vector has the array's length");
        Memory {
            cells,
            mask: size.bytes() - 1,
            used_pages: Vec::new(),
            code: Vec::new(),
            rewritten_code: None,
        }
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
        if !self.store_if_plain(address, width, value) {
            self.store_slowly(address, width, value);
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

    /// Does a store if it needs no bookkeeping, and says whether it did.
    #[inline(always)]
    pub(crate) fn store_if_plain(&mut self, address: u32, width: Width, value: u32) -> bool {
        match width {
            Width::Byte => self.store_array(address, [value as u8]),
            Width::Half => self.store_array(address, (value as u16).to_be_bytes()),
            Width::Word => self.store_array(address, value.to_be_bytes()),
        }
    }

    /// Starts watching the instruction at `address` for changes.
    pub(crate) fn mark_code(&mut self, address: u32) {
        for offset in 0..4 {
            let at = self.wrap(address.wrapping_add(offset));
            self.use_page(at as usize / PAGE);
            if std::mem::replace(&mut self.cells[MARKS + at as usize], CODE) != CODE {
                self.code.push(at);
            }
        }
    }

    /// The first watched byte to have changed, if any has.
    #[inline]
    pub(crate) fn rewritten_code(&self) -> Option<u32> {
        self.rewritten_code
    }

    /// Stops watching any code.
    pub(crate) fn unmark_code(&mut self) {
        self.rewritten_code = None;
        for at in self.code.drain(..).map(|at| at as usize) {
            self.cells[MARKS + at] = if at < MIRRORED { 0 } else { PLAIN };
        }
    }

    /// The bytes and their marks, for native code to do what `load` and `store_if_plain` do.
    #[cfg(all(feature = "native", target_arch = "x86_64"))]
    pub(crate) fn cells_pointer(&mut self) -> *mut u8 {
        self.cells.as_mut_ptr()
    }

    fn page_range(&self, page: usize) -> std::ops::Range<usize> {
        page * PAGE..((page + 1) * PAGE).min(self.size() as usize)
    }

    #[inline(always)]
    fn array<const N: usize>(&self, at: usize) -> [u8; N] {
        self.cells[at..at + N].try_into().expect("the slice has N bytes")
    }

    #[inline(always)]
    fn store_array<const N: usize>(&mut self, address: u32, bytes: [u8; N]) -> bool {
        let at = self.wrap(address) as usize;
        let is_plain = self.array(MARKS + at) == [PLAIN; N];
        if is_plain {
            self.cells[at..at + N].copy_from_slice(&bytes);
        }
        is_plain
    }

    #[cold]
    #[inline(never)]
    fn store_slowly(&mut self, address: u32, width: Width, value: u32) {
        self.write(address, &value.to_be_bytes()[4 - width.bytes() as usize..]);
    }

    fn write_within_page(&mut self, at: usize, bytes: &[u8]) {
        self.use_page(at / PAGE);
        if self.cells[at..at + bytes.len()] == *bytes {
            return;
        }
        if self.rewritten_code.is_none() && !self.code.is_empty() {
            let changes_code = |&(at, &new): &(usize, &u8)| {
                self.cells[MARKS + at] == CODE && self.cells[at] != new
            };
            self.rewritten_code = (at..).zip(bytes).find(changes_code).map(|(at, _)| at as u32);
        }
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
