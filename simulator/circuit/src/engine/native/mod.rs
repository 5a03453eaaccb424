//! The back end for x86-64: the code buffer, and the ways in and out of it.
//!
//! Calls in both directions use the System V convention, which Rust offers on Windows too.

mod arithmetic;
mod calls;
mod emit;
mod emitter;
mod memory;
mod registers;

use std::io;
use std::panic::resume_unwind;
use std::sync::OnceLock;

use dynasmrt::mmap::{ExecutableBuffer, MutableBuffer};

use self::calls::{Call, Caller, frame};
use self::emitter::Routines;
use super::block::{Block, TABLE_BITS, table_index};
use super::context::Context;
use crate::Netlist;

/// Code lies in buffers of at least this size. They are small, since adding to one changes the
/// protection of all its pages twice.
const BUFFER_BYTES: usize = 128 << 10;
/// With this many, all code is dropped.
const MOST_BUFFERS: usize = 512;

/// The entry routine: it takes the frame, the state's words and the code, and gives the exit.
type Enter = unsafe extern "sysv64" fn(*mut u64, *mut u64, *const u8) -> u32;

/// Whether the host lets this process make memory executable.
pub(super) fn is_allowed() -> bool {
    static ALLOWED: OnceLock<bool> = OnceLock::new();
    *ALLOWED.get_or_init(|| ExecutableBuffer::new(1).is_ok())
}

pub(super) enum BufferError {
    Full,
    Forbidden,
}

/// A block's distance from the start of the first buffer, wrapping.
#[derive(Clone, Copy)]
pub(super) struct Entry(usize);

pub(super) struct Native {
    /// Executable and read-only, except inside [`Native::append`]. Each starts with the routines.
    buffers: Vec<ExecutableBuffer>,
    /// The bytes that are free in the last.
    room: usize,
    routines: Routines,
    frame: Vec<u64>,
    /// For each [`table_index`], the [`Entry`] last linked there, or 0, where the code for the exit
    /// between blocks is. A block checks that it is the one meant.
    table: Vec<usize>,
    calls: Vec<Call>,
    /// What the code was made for.
    state_words: usize,
    ram_sizes: Vec<usize>,
}

impl Native {
    pub fn new(netlist: &Netlist) -> Native {
        Native {
            buffers: Vec::new(),
            room: 0,
            routines: Routines::default(),
            frame: Vec::new(),
            table: Vec::new(),
            calls: Vec::new(),
            state_words: netlist.state_words,
            ram_sizes: netlist.rams.iter().map(|ram| ram.size).collect(),
        }
    }

    /// Adds code to a buffer, which then becomes the last, and gives its address.
    fn append(
        &mut self,
        buffer: io::Result<MutableBuffer>,
        code: &[u8],
    ) -> Result<usize, BufferError> {
        let mut buffer = buffer.map_err(|_| BufferError::Forbidden)?;
        let start = buffer.len();
        buffer.set_len(start + code.len());
        buffer[start..].copy_from_slice(code);
        self.room = buffer.size() - buffer.len();
        let buffer = buffer.make_exec().map_err(|_| BufferError::Forbidden)?;
        let address = buffer[start..].as_ptr() as usize;
        self.buffers.push(buffer);
        Ok(address)
    }

    /// After an error the back end must be cleared or dropped.
    pub fn add(&mut self, netlist: &Netlist, block: &Block) -> Result<Entry, BufferError> {
        loop {
            // Code for a block ends in a jump to the routines, so it depends on where it lies.
            let origin = self.buffers.last().map_or(0, |buffer| buffer.len());
            let mut wanted = BUFFER_BYTES;
            if origin > 0 {
                let (code, words) =
                    emit::block(netlist, block, origin, self.routines, &mut self.calls);
                if code.len() <= self.room {
                    self.frame.resize(self.frame.len().max(words), 0);
                    let last = self.buffers.pop().expect("it has an origin");
                    let address = self.append(last.make_mut(), &code)?;
                    return Ok(Entry(address.wrapping_sub(self.buffers[0].as_ptr() as usize)));
                }
                wanted += code.len();
            }
            if self.buffers.len() == MOST_BUFFERS {
                return Err(BufferError::Full);
            }
            let (code, routines) = emit::routines();
            self.append(MutableBuffer::new(wanted), &code)?;
            self.routines = routines;
            self.table.resize(1 << TABLE_BITS, 0);
        }
    }

    pub fn link(&mut self, hash: u64, entry: Entry) {
        self.table[table_index(hash)] = entry.0;
    }

    /// Runs from a block, and gives the exit. The state's tick then counts all of the last block.
    pub fn run(&mut self, entry: Entry, context: &mut Context, limit: u64) -> u32 {
        let sizes = context.rams.iter().map(|ram| ram.len());
        assert!(sizes.eq(self.ram_sizes.iter().copied()), "the RAMs are not this netlist's");
        assert_eq!(context.state.words.len(), self.state_words, "the state is not this netlist's");
        let address = |distance: usize| self.buffers[0].as_ptr().wrapping_add(distance);
        let frame = &mut self.frame[..];
        for (word, ram) in frame[frame::RAMS..].iter_mut().zip(context.rams.iter_mut()) {
            *word = ram.as_mut_ptr() as u64;
        }
        frame[frame::BUDGET] = limit - context.state.tick;
        frame[frame::TABLE] = self.table.as_ptr() as u64;
        frame[frame::CODE] = address(0) as u64;
        let words = context.state.words.as_mut_ptr();
        let mut caller = Caller { context, calls: &self.calls, limit, panic: None };
        frame[frame::CALLER] = &raw mut caller as u64;

        #[allow(unsafe_code)]
        // SAFETY: the entry routine has the signature `Enter`, and keeps the registers that its
        // convention requires. `entry` came from `add` since the last `clear`, and so did every
        // block that the table leads to. Generated code touches the frame within the length that
        // `add` gave it, the table at an index of `TABLE_BITS` bits, the state's words at indices
        // of the netlist's, and a RAM only at an address that was compared with its size. Those
        // lengths were checked above, and all are borrowed exclusively for the call; the calls
        // back neither move nor resize them. A block that leads to another pays at least one tick
        // from the budget, so the call returns.
        let exit = unsafe {
            let enter = std::mem::transmute::<*const u8, Enter>(address(self.routines.enter));
            enter(frame.as_mut_ptr(), words, address(entry.0))
        };
        if let Some(panic) = caller.panic {
            resume_unwind(panic);
        }
        context.state.tick = limit - frame[frame::BUDGET];
        exit
    }

    pub fn clear(&mut self) {
        self.buffers.clear();
        self.table.clear();
        self.calls.clear();
    }
}
