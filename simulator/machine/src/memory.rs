//! A memory: big-endian, byte-addressed, wrapping at its size.

use std::hint::cold_path;

use crate::{MemorySize, Width};

pub(crate) const PAGE: usize = 4096;

/// The mark of a byte that a store can simply overwrite. Any other mark sends the store the slow
/// way: the byte's page is not yet in use, or it is translated.
pub(crate) const PLAIN: u8 = 1;
/// The mark of a byte that an engine has translated.
const CODE: u8 = 2;

/// Where the marks start in their allocation. The odd distance keeps a byte and its mark in
/// different cache sets, and a load of the one from waiting for a store to the other.
const MARKS: usize = 2048 + 64;

/// A machine's main memory, or another of a circuit's. Every address is taken modulo the size.
pub struct Memory {
    /// A power of two of them. The host maps only the pages that get used, so creating a machine
    /// costs microseconds.
    bytes: Box<[u8]>,
    /// One for each byte, from [`MARKS`] on.
    marks: Box<[u8]>,
    mask: u32,
    /// The numbers of the pages that have been written to, in order.
    used_pages: Vec<usize>,
    /// Whether the bytes have been lent out, so that any page may have been written to.
    is_lent: bool,
    /// The bytes that are marked as code.
    code: Vec<u32>,
    /// The first of them to have changed since.
    rewritten_code: Option<u32>,
}

impl Memory {
    /// The most bytes that [`with_room`](Self::with_room) gives.
    pub const LARGEST: u32 = 1 << 31;

    pub(crate) fn new(size: MemorySize) -> Self {
        Memory::with_room(size.bytes())
    }

    /// Zeros: the least power of two of them that is `bytes` or more, up to [`Self::LARGEST`].
    pub fn with_room(bytes: u32) -> Self {
        let size = bytes.clamp(4, Self::LARGEST).next_power_of_two();
        Memory {
            bytes: zeros(size as usize),
            marks: zeros(MARKS + size as usize),
            mask: size - 1,
            used_pages: Vec::new(),
            is_lent: false,
            code: Vec::new(),
            rewritten_code: None,
        }
    }

    /// The size in bytes.
    pub fn size(&self) -> u32 {
        self.mask + 1
    }

    /// All of it, from address 0.
    #[inline]
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// All of it, for a [`Cpu`](crate::Cpu) that makes its own stores. From then on a snapshot
    /// has to look at every page.
    #[inline]
    pub fn bytes_mut(&mut self) -> &mut [u8] {
        self.is_lent = true;
        self.rewritten_code = self.rewritten_code.or(self.code.first().copied());
        &mut self.bytes
    }

    /// The address within memory that `address` reaches.
    #[inline(always)]
    pub fn wrap(&self, address: u32) -> u32 {
        address & self.mask
    }

    /// The value that a load of this width reads.
    #[inline(always)]
    pub fn load(&self, address: u32, width: Width) -> u32 {
        self.load_if_within(address, width).unwrap_or_else(|| self.load_slowly(address, width))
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
        let mut rest = &self.bytes[self.wrap(address) as usize..];
        while bytes.len() < length {
            bytes.extend_from_slice(&rest[..rest.len().min(length - bytes.len())]);
            rest = &self.bytes;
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

    /// Whether the KiB from `address` on is all zeros, which counts as empty rather than as `nop`s.
    pub fn is_blank_from(&self, address: u32) -> bool {
        const LONG_WAY: u32 = 1024;
        let is_zero = |offset| self.load(address.wrapping_add(offset), Width::Word) == 0;
        (0..LONG_WAY).step_by(4).all(is_zero)
    }

    /// The pages that hold something other than zeros, by number, in order.
    pub(crate) fn pages_with_data(&self) -> impl Iterator<Item = (usize, &[u8])> {
        let (all, used) = match self.is_lent {
            true => (0..self.bytes.len().div_ceil(PAGE), &[][..]),
            false => (0..0, &self.used_pages[..]),
        };
        let pages = all.chain(used.iter().copied());
        pages.map(|page| (page, &self.bytes[self.page_range(page)])).filter(|it| !is_empty(it.1))
    }

    /// Whether an access runs past the top.
    #[inline]
    pub(crate) fn straddles(&self, address: u32, width: Width) -> bool {
        self.wrap(address) + (width.bytes() - 1) > self.mask
    }

    /// Does a load unless it runs past the top.
    #[inline(always)]
    pub(crate) fn load_if_within(&self, address: u32, width: Width) -> Option<u32> {
        let at = self.wrap(address) as usize;
        Some(match width {
            Width::Byte => u32::from(*self.bytes.get(at)?),
            Width::Half => u16::from_be_bytes(array(&self.bytes, at)?).into(),
            Width::Word => u32::from_be_bytes(array(&self.bytes, at)?),
        })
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
            if std::mem::replace(&mut self.marks[MARKS + at as usize], CODE) != CODE {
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
        self.code.drain(..).for_each(|at| self.marks[MARKS + at as usize] = PLAIN);
    }

    /// The bytes and their marks, for native code to do what `load_if_within` and
    /// `store_if_plain` do.
    #[cfg(all(feature = "native", target_arch = "x86_64"))]
    pub(crate) fn pointers(&mut self) -> (*mut u8, *const u8) {
        (self.bytes.as_mut_ptr(), self.marks[MARKS..].as_ptr())
    }

    fn page_range(&self, page: usize) -> std::ops::Range<usize> {
        page * PAGE..((page + 1) * PAGE).min(self.bytes.len())
    }

    #[inline(always)]
    fn store_array<const N: usize>(&mut self, address: u32, bytes: [u8; N]) -> bool {
        let at = self.wrap(address) as usize;
        match self.bytes.get_mut(at..at + N) {
            Some(place) if array(&self.marks, MARKS + at) == Some([PLAIN; N]) => {
                place.copy_from_slice(&bytes);
                true
            }
            _ => {
                cold_path();
                false
            }
        }
    }

    #[cold]
    #[inline(never)]
    fn load_slowly(&self, address: u32, width: Width) -> u32 {
        let bytes = self.read(address, width.bytes() as usize);
        bytes.into_iter().fold(0, |value, byte| value << 8 | u32::from(byte))
    }

    #[cold]
    #[inline(never)]
    fn store_slowly(&mut self, address: u32, width: Width, value: u32) {
        self.write(address, &value.to_be_bytes()[4 - width.bytes() as usize..]);
    }

    fn write_within_page(&mut self, at: usize, bytes: &[u8]) {
        self.use_page(at / PAGE);
        if self.bytes[at..at + bytes.len()] == *bytes {
            return;
        }
        if self.rewritten_code.is_none() && !self.code.is_empty() {
            let changes_code = |&(at, &new): &(usize, &u8)| {
                self.marks[MARKS + at] == CODE && self.bytes[at] != new
            };
            self.rewritten_code = (at..).zip(bytes).find(changes_code).map(|(at, _)| at as u32);
        }
        self.bytes[at..at + bytes.len()].copy_from_slice(bytes);
    }

    fn use_page(&mut self, page: usize) {
        if let Err(place) = self.used_pages.binary_search(&page) {
            self.used_pages.insert(place, page);
            let range = self.page_range(page);
            self.marks[MARKS..][range].fill(PLAIN);
        }
    }
}

/// A clone has the same bytes, and no code that is watched.
impl Clone for Memory {
    fn clone(&self) -> Self {
        let mut memory = Memory::with_room(self.size());
        for (page, bytes) in self.pages_with_data() {
            memory.write((page * PAGE) as u32, bytes);
        }
        memory
    }
}

/// Zeros that the host maps only as they are used.
pub(crate) fn zeros(count: usize) -> Box<[u8]> {
    // glibc reuses a freed block of up to 32 MiB, and then clears all of it, which takes 10 ms. A
    // larger one is always fresh, and shrinks in place.
    const ALWAYS_FRESH: usize = 33 << 20;
    let is_slow_to_clear = cfg!(all(target_os = "linux", target_env = "gnu")) && count > 1 << 20;
    let mut zeros = vec![0; if is_slow_to_clear { count.max(ALWAYS_FRESH) } else { count }];
    zeros.truncate(count);
    zeros.into()
}

#[inline(always)]
fn array<const N: usize>(bytes: &[u8], at: usize) -> Option<[u8; N]> {
    bytes.get(at..at + N)?.try_into().ok()
}

pub(crate) static EMPTY_PAGE: [u8; PAGE] = [0; PAGE];

/// Whether a page, or less, has only zeros.
pub(crate) fn is_empty(page: &[u8]) -> bool {
    *page == EMPTY_PAGE[..page.len()]
}
