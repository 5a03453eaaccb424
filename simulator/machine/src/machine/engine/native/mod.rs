//! The native-code engine for x86-64: the code buffer, and the way in and out of it.

mod emit;

use rustc_hash::FxHashMap;
pub(super) use symphony_executable::is_allowed;
use symphony_executable::{CodeBuffer, CodeError};

use self::emit::Routines;
use super::trace::Trace;
use super::{Backend, Exit};
use crate::{AluOp, Machine, MemorySize, Register};

const BUFFER_BYTES: usize = 4 << 20;
const TABLE_SIZE: usize = 1 << 15;

/// In [`Frame::compared`]: `flags` holds its own value.
const SETTLED: i64 = -1;

/// All that generated code reads and writes, apart from main memory.
#[repr(C)]
struct Frame {
    registers: [u32; 16],
    /// The result of a `cmp` is seldom needed as a number. Until it is, `flags` holds the
    /// left operand and this the right one.
    compared: i64,
    /// The cycles left before the limit.
    budget: u64,
    /// The cycles from the clock's base to the limit.
    elapsed_at_limit: u64,
    base_time: u64,
    whole: u64,
    fraction: u64,
    latch: u32,
    keys_waiting: u32,
    stop_at_clock_reads: u32,
    pc: u32,
    /// The host address of main memory's marks.
    marks: usize,
    /// For each [`table_index`], the host address of the trace last entered there, or of the
    /// routine that returns. A trace entered this way checks that it is the one meant.
    table: [usize; TABLE_SIZE],
}

/// The entry routine: it takes the frame, main memory's bytes and the code to run, and returns
/// whether an instruction was declined.
type Enter = unsafe extern "sysv64" fn(*mut Frame, *mut u8, *const u8) -> bool;

fn table_index(pc: u32) -> usize {
    (pc >> 2) as usize % TABLE_SIZE
}

pub(super) struct Native {
    buffer: CodeBuffer,
    routines: Routines,
    memory: MemorySize,
    frame: Box<Frame>,
    /// The offset of each trace in the buffer, by its address in the program.
    traces: FxHashMap<u32, u32>,
}

impl Native {
    pub fn new(memory: MemorySize) -> Self {
        #[allow(unsafe_code)]
        // SAFETY: a frame holds only integers, for which zeros are valid. It is made in place
        // because it is too large for a small stack.
        let frame = unsafe { Box::<Frame>::new_zeroed().assume_init() };
        let (code, routines) = emit::routines();
        let (buffer, traces) = (CodeBuffer::new(BUFFER_BYTES), FxHashMap::default());
        let mut native = Native { buffer, routines, memory, frame, traces };
        if native.buffer.append(&code).is_ok() {
            native.frame.table.fill(native.buffer.address(routines.leave) as usize);
        }
        native
    }
}

impl Backend for Native {
    fn cost(&self, trace: &Trace) -> u64 {
        // Mostly the two changes of protection.
        4000 + 60 * trace.steps.len() as u64
    }

    fn add(&mut self, trace: &Trace) -> Result<u32, CodeError> {
        let code = emit::trace(trace, self);
        let entry = self.buffer.append(&code)? as u32;
        self.traces.insert(trace.start, entry);
        Ok(entry)
    }

    fn run(&mut self, machine: &mut Machine, entry: u32, limit: u64) -> Exit {
        assert_eq!(machine.core.memory.size(), self.memory.bytes());
        let (enter, code) = (self.buffer.address(0), self.buffer.address(entry as usize));
        let (board, core, frame) = (&mut machine.board, &mut machine.core, &mut *self.frame);
        let (bytes, marks) = core.memory.pointers();
        frame.table[table_index(core.pc)] = code as usize;
        frame.registers = core.registers;
        frame.compared = SETTLED;
        frame.budget = limit - board.cycles;
        frame.elapsed_at_limit = limit.wrapping_sub(board.clock.base_cycle);
        frame.base_time = board.clock.base_time;
        frame.whole = board.clock.whole;
        frame.fraction = board.clock.fraction;
        frame.latch = core.latch;
        frame.keys_waiting = board.keys.len() as u32;
        frame.stop_at_clock_reads = machine.stop_at_clock_reads.into();
        frame.pc = core.pc;
        frame.marks = marks.expose_provenance();

        #[allow(unsafe_code)]
        // SAFETY: offset 0 of the buffer is the entry routine, which has the signature `Enter` and
        // keeps the registers that its convention requires. `entry` came from `add` since the last
        // `clear`, and so did every trace that the table or another trace leads to. Generated code
        // touches the frame at fixed offsets or a masked table index, and the bytes and their marks
        // at an address masked to the size of memory, after checking that the access ends within
        // that size, which both have. All are
        // borrowed exclusively for the call. Each trace pays from the budget, so the call returns.
        let declined = unsafe {
            let enter = std::mem::transmute::<*const u8, Enter>(enter);
            enter(frame, bytes, code)
        };

        core.registers = frame.registers;
        if frame.compared != SETTLED {
            let flags = &mut core.registers[Register::FLAGS.index()];
            *flags = AluOp::Cmp.apply(*flags, frame.compared as u32);
        }
        board.cycles = limit - frame.budget;
        core.latch = frame.latch;
        core.pc = frame.pc;
        if declined { Exit::Declined } else { Exit::Jumped }
    }

    fn clear(&mut self) {
        let leave = self.buffer.address(self.routines.leave) as usize;
        for (pc, _) in self.traces.drain() {
            self.frame.table[table_index(pc)] = leave;
        }
        self.buffer.truncate(self.routines.end);
    }
}
