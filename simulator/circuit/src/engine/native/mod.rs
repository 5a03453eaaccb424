//! The back end for x86-64: the code buffer, and the ways in and out of it.
//!
//! Calls in both directions use the System V convention, which Rust offers on Windows too.

mod arithmetic;
mod calls;
mod condition;
mod emit;
mod emitter;
mod memory;
mod registers;

use std::panic::resume_unwind;

pub(super) use symphony_executable::is_allowed;
use symphony_executable::{CodeBuffer, CodeError};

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

/// A block's distance from the start of the first buffer, wrapping.
#[derive(Clone, Copy)]
pub(super) struct Entry(usize);

pub(super) struct Native {
    /// Each starts with the routines.
    buffers: Vec<CodeBuffer>,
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
            routines: Routines::default(),
            frame: Vec::new(),
            table: Vec::new(),
            calls: Vec::new(),
            state_words: netlist.state_words,
            ram_sizes: netlist.rams.iter().map(|ram| ram.size).collect(),
        }
    }

    /// After an error the back end must be cleared or dropped.
    pub fn add(&mut self, netlist: &Netlist, block: &Block) -> Result<Entry, CodeError> {
        loop {
            let mut wanted = BUFFER_BYTES;
            if let Some(last) = self.buffers.last_mut() {
                // Code for a block ends in a jump to the routines, so it depends on where it lies.
                let (code, words) =
                    emit::block(netlist, block, last.used(), self.routines, &mut self.calls);
                match last.append(&code) {
                    Ok(offset) => {
                        self.frame.resize(self.frame.len().max(words), 0);
                        let address = last.address(offset) as usize;
                        return Ok(Entry(
                            address.wrapping_sub(self.buffers[0].address(0) as usize),
                        ));
                    }
                    Err(CodeError::Full) => wanted += code.len(),
                    Err(forbidden) => return Err(forbidden),
                }
            }
            if self.buffers.len() == MOST_BUFFERS {
                return Err(CodeError::Full);
            }
            let (code, routines) = emit::routines();
            let mut buffer = CodeBuffer::new(wanted);
            buffer.append(&code)?;
            self.buffers.push(buffer);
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
        let start = self.buffers[0].address(0);
        let address = |distance: usize| start.wrapping_add(distance);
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
