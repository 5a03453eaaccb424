//! The portable engine: a threaded-code interpreter in safe Rust.
//!
//! A trace becomes a row of [`Pair`]s, each with two decoded operations and the function that was
//! compiled for just those two kinds. Each function ends by calling the next, so there is one
//! well-predicted jump for every two or three instructions.

mod decode;
mod handlers;
mod op;

use self::decode::{Decoded, Way};
use self::handlers::{Handler, OpKind};
use self::op::Op;
use super::trace::Trace;
use super::{Backend, CodeError, Exit};
use crate::Machine;

const MAX_PAIRS: usize = 1 << 16;
const TABLE_SIZE: usize = 1 << 14;

/// The most cycles in one chain of calls. Optimised builds turn the calls into jumps; this keeps
/// the stack small in the others.
const SLICE: u64 = if cfg!(debug_assertions) { 256 } else { 2048 };

/// A charge that no slice can pay: the jump returns to [`Threaded::run`] to be linked.
const UNLINKED: i16 = i16::MAX;

#[derive(Clone, Copy)]
struct Pair {
    handler: Handler,
    ops: [Op; 2],
}

/// Where a trace starts.
#[derive(Clone, Copy)]
struct Target {
    pc: u32,
    link: u16,
    length: i16,
}

const NO_TARGET: Target = Target { pc: 0, link: 0, length: UNLINKED };

/// What the handlers read.
struct Code {
    /// As many as a `u16` can index, so that no index needs a check.
    pairs: Box<[Pair; MAX_PAIRS]>,
    /// The traces last entered, by address, for jumps to find.
    table: Box<[Target; TABLE_SIZE]>,
}

pub(super) struct Threaded {
    code: Code,
    /// For each pair in use, its operations' ways out.
    ways: Vec<[Way; 2]>,
    /// For each pair in use, the length of its trace.
    lengths: Vec<u8>,
}

fn filled<T: Copy, const N: usize>(value: T) -> Box<[T; N]> {
    vec![value; N].try_into().ok().expect("the vector has the array's length")
}

fn table_index(pc: u32) -> usize {
    (pc >> 2) as usize % TABLE_SIZE
}

impl Threaded {
    pub fn new() -> Self {
        let unused =
            Pair { handler: handlers::for_kinds(OpKind::Jump, OpKind::Jump), ops: [Op::EMPTY; 2] };
        let code = Code { pairs: filled(unused), table: filled(NO_TARGET) };
        Threaded { code, ways: Vec::new(), lengths: Vec::new() }
    }
}

impl Backend for Threaded {
    fn cost(&self, trace: &Trace) -> u64 {
        500 + 50 * trace.steps.len() as u64
    }

    fn add(&mut self, trace: &Trace) -> Result<u32, CodeError> {
        let entry = self.ways.len();
        let ops = decode::decode(trace);
        // The last pair stays unused, since each handler looks at the one after its own.
        if entry + ops.len().div_ceil(2) >= MAX_PAIRS {
            return Err(CodeError::Full);
        }
        for chunk in ops.chunks(2) {
            // The last operation always leaves the trace, so its double never runs.
            let [first, second]: [Decoded; 2] = [chunk[0], chunk[chunk.len() - 1]];
            let handler = handlers::for_kinds(first.kind, second.kind);
            self.code.pairs[self.ways.len()] = Pair { handler, ops: [first.op, second.op] };
            self.ways.push([first.way, second.way]);
            self.lengths.push(trace.steps.len() as u8);
        }
        Ok(entry as u32)
    }

    fn run(&mut self, machine: &mut Machine, entry: u32, limit: u64) -> Exit {
        let length = self.lengths[entry as usize].into();
        let target = Target { pc: machine.pc(), link: entry as u16, length };
        self.code.table[table_index(target.pc)] = target;

        // While a slice runs, the machine's cycle count is that of the slice's end.
        let slice = (limit - machine.cycles()).min(SLICE);
        machine.board.cycles += slice;
        let budget = slice as i32 - i32::from(length);
        let stopped = handlers::enter(machine, &self.code, target.link, budget);

        let (index, half) = stopped.position();
        let op = &mut self.code.pairs[index].ops[half];
        let (exit, pc, refund) = match self.ways[index][half] {
            Way::Declined { pc, refund } => (Exit::Declined, pc, refund),
            Way::Computed if machine.register(op.a) == op.constant => {
                (Exit::Declined, op.constant, 1)
            }
            Way::Computed => (Exit::Jumped, machine.register(op.a), 0),
            Way::Jump { pc, refund } => {
                let next = self.code.table[table_index(pc)];
                if next.pc == pc && next.length != UNLINKED {
                    (op.link, op.charge) = (next.link, next.length - i16::from(refund));
                }
                (Exit::Jumped, pc, refund)
            }
        };
        machine.core.pc = pc;
        machine.board.cycles -= stopped.budget() + u64::from(refund);
        exit
    }

    fn clear(&mut self) {
        self.ways.clear();
        self.lengths.clear();
        self.code.table.fill(NO_TARGET);
    }
}
