//! The back end for x86-64: the code buffer, and the ways in and out of it.
//!
//! Calls in both directions use the System V convention, which Rust offers on Windows too.

mod arithmetic;
mod emit;
mod memory;
mod registers;

use std::any::Any;
use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::OnceLock;

use dynasmrt::mmap::{ExecutableBuffer, MutableBuffer};

use self::emit::Routines;
use super::block::{Block, TABLE_BITS, table_index};
use super::node::{Access, Act, Sense};

use super::world::World;
use crate::Netlist;

/// Code lies in buffers of at least this size. They are small, since adding to one changes the
/// protection of all its pages twice.
const BUFFER_BYTES: usize = 128 << 10;
/// With this many, all code is dropped.
const MOST_BUFFERS: usize = 512;

/// The words of the frame. The RAMs' addresses follow, and then the values that found no register.
mod frame {
    /// The ticks left before the limit.
    pub const BUDGET: usize = 0;
    pub const CALLER: usize = 1;
    pub const TABLE: usize = 2;
    pub const CODE: usize = 3;
    pub const RAMS: usize = 4;
}

/// The entry routine: it takes the frame, the state's words and the code, and gives the exit.
type Enter = unsafe extern "sysv64" fn(*mut u64, *mut u64, *const u8) -> u32;

/// Whether the host lets this process make memory executable.
pub(super) fn is_allowed() -> bool {
    static ALLOWED: OnceLock<bool> = OnceLock::new();
    *ALLOWED.get_or_init(|| ExecutableBuffer::new(1).is_ok())
}

pub(super) enum Refusal {
    Full,
    Forbidden,
}

/// A block's distance from the start of the first buffer, wrapping.
#[derive(Clone, Copy)]
pub(super) struct Entry(usize);

/// Something that generated code asks Rust to do, with up to two values.
#[derive(Clone, Copy)]
enum Call {
    /// `left` is the ticks from this one's start to the block's end.
    Sense {
        sense: Sense,
        left: u8,
    },
    Act {
        act: Act,
        left: u8,
    },
    Load(Access),
    Store {
        ram: u32,
        part: u32,
    },
}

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
    fn append(&mut self, buffer: io::Result<MutableBuffer>, code: &[u8]) -> Result<usize, Refusal> {
        let mut buffer = buffer.map_err(|_| Refusal::Forbidden)?;
        let start = buffer.len();
        buffer.set_len(start + code.len());
        buffer[start..].copy_from_slice(code);
        self.room = buffer.size() - buffer.len();
        let buffer = buffer.make_exec().map_err(|_| Refusal::Forbidden)?;
        let address = buffer[start..].as_ptr() as usize;
        self.buffers.push(buffer);
        Ok(address)
    }

    /// After a refusal the back end must be cleared or dropped.
    pub fn add(&mut self, netlist: &Netlist, block: &Block) -> Result<Entry, Refusal> {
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
                return Err(Refusal::Full);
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
    pub fn run(&mut self, entry: Entry, world: &mut World, limit: u64) -> u32 {
        let sizes = world.rams.iter().map(|ram| ram.len());
        assert!(sizes.eq(self.ram_sizes.iter().copied()), "the RAMs are not this netlist's");
        assert_eq!(world.state.words.len(), self.state_words, "the state is not this netlist's");
        let address = |distance: usize| self.buffers[0].as_ptr().wrapping_add(distance);
        let frame = &mut self.frame[..];
        for (word, ram) in frame[frame::RAMS..].iter_mut().zip(world.rams.iter_mut()) {
            *word = ram.as_mut_ptr() as u64;
        }
        frame[frame::BUDGET] = limit - world.state.tick;
        frame[frame::TABLE] = self.table.as_ptr() as u64;
        frame[frame::CODE] = address(0) as u64;
        let words = world.state.words.as_mut_ptr();
        let mut caller = Caller { world, calls: &self.calls, limit, panic: None };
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
        world.state.tick = limit - frame[frame::BUDGET];
        exit
    }

    pub fn clear(&mut self) {
        self.buffers.clear();
        self.table.clear();
        self.calls.clear();
    }
}

/// What a call back needs.
struct Caller<'a, 'world, 'ram> {
    world: &'a mut World<'world, 'ram>,
    calls: &'a [Call],
    limit: u64,
    /// A device's panic, which cannot unwind through generated code.
    panic: Option<Box<dyn Any + Send>>,
}

/// A call back's value, and whether the run has to be given up; returned in `rax` and `rdx`.
#[repr(C)]
struct Answer(u64, u64);

extern "sysv64" fn call_back<const READS_CLOCK: bool>(
    caller: &mut Caller,
    a: u64,
    call: usize,
    b: u64,
    budget: u64,
) -> Answer {
    let answer = catch_unwind(AssertUnwindSafe(|| {
        let tick = |left: u8| caller.limit - budget - u64::from(left);
        match caller.calls[call] {
            Call::Sense { left, .. } if READS_CLOCK => {
                return caller.world.devices.time(tick(left));
            }
            _ if READS_CLOCK => unreachable!("this routine is called only for the clock"),
            Call::Sense { sense, left } => return caller.world.sense(sense, tick(left)),
            Call::Load(access) => return caller.world.load(access, a),
            Call::Act { act, left } => caller.world.act(act, tick(left), a, b),
            Call::Store { ram, part } => caller.world.store(ram, part, a, b),
        }
        0
    }));
    answer.map(|value| Answer(value, 0)).unwrap_or_else(|panic| {
        caller.panic = Some(panic);
        Answer(0, 1)
    })
}
