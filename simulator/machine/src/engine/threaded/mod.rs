//! The portable engine: a threaded-code interpreter in safe Rust.
//!
//! A trace becomes a row of [`Pair`]s, each with two decoded operations and the function that was
//! compiled for just those two kinds. Each function ends by calling the next, so there is one
//! well-predicted jump for every two or three instructions.

mod handlers;

use self::handlers::{Handler, Kind};
use super::trace::{Action, Trace, Value};
use super::{Backend, Exit, Refusal};
use crate::{AluOp, Condition, Machine, Register, Width};

const MAX_PAIRS: usize = 1 << 16;
const TABLE_SIZE: usize = 1 << 14;

/// The most cycles in one chain of calls. Optimised builds turn the calls into jumps; this keeps
/// the stack small in the others.
const SLICE: u64 = if cfg!(debug_assertions) { 256 } else { 2048 };

/// A charge that no slice can pay: the jump returns to [`Threaded::run`] to be linked.
const UNLINKED: i16 = i16::MAX;

/// One decoded operation. Its B operand is register `b` plus `constant`; one of them is zero.
#[derive(Clone, Copy)]
struct Op {
    d: Register,
    a: Register,
    b: Register,
    /// For a branch, bit n says whether it is taken on the value n. Otherwise, which rare op.
    detail: u8,
    constant: u32,
    /// The pair that a jump goes to.
    link: u16,
    /// What a jump costs: the length of the trace it enters, less the steps it skips in this one.
    /// In other operations, just the second part.
    charge: i16,
}

#[derive(Clone, Copy)]
struct Pair {
    handler: Handler,
    ops: [Op; 2],
}

/// How the machine goes on when an operation returns to [`Threaded::run`].
#[derive(Clone, Copy)]
struct Way {
    exit: Exit,
    pc: u32,
    /// Steps of the trace that were paid for but not executed.
    refund: u8,
}

/// Where a trace starts.
#[derive(Clone, Copy)]
struct Target {
    pc: u32,
    link: u16,
    length: i16,
}

const NO_TARGET: Target = Target { pc: 0, link: 0, length: UNLINKED };

pub(super) struct Threaded {
    pairs: Vec<Pair>,
    ways: Vec<[Way; 2]>,
    /// For each pair that starts a trace, the trace's length.
    lengths: Vec<u8>,
    /// The traces last entered, by address, for jumps to find.
    table: Box<[Target; TABLE_SIZE]>,
}

fn table_index(pc: u32) -> usize {
    (pc >> 2) as usize % TABLE_SIZE
}

impl Threaded {
    pub fn new() -> Self {
        let Ok(table) = vec![NO_TARGET; TABLE_SIZE].try_into() else {
            unreachable!("the vector has the array's length")
        };
        Threaded { pairs: Vec::new(), ways: Vec::new(), lengths: Vec::new(), table }
    }
}

impl Backend for Threaded {
    fn cost(&self, trace: &Trace) -> u64 {
        500 + 50 * trace.steps.len() as u64
    }

    fn add(&mut self, trace: &Trace) -> Result<u32, Refusal> {
        let entry = self.pairs.len();
        let ops = decode(trace);
        if entry + ops.len() > MAX_PAIRS {
            return Err(Refusal::Full);
        }
        for chunk in ops.chunks(2) {
            // The last operation always leaves the trace, so its double never runs.
            let (first, second) = (chunk[0], chunk[chunk.len() - 1]);
            let handler = handlers::for_kinds(first.0, second.0);
            self.pairs.push(Pair { handler, ops: [first.1, second.1] });
            self.ways.push([first.2, second.2]);
            self.lengths.push(trace.steps.len() as u8);
        }
        Ok(entry as u32)
    }

    fn run(&mut self, machine: &mut Machine, entry: u32, limit: u64) -> Exit {
        let length = self.lengths[entry as usize].into();
        let target = Target { pc: machine.pc(), link: entry as u16, length };
        self.table[table_index(target.pc)] = target;

        // While a slice runs, the machine's cycle count is that of the slice's end.
        let slice = (limit - machine.cycles()).min(SLICE);
        machine.state.cycles += slice;
        let budget = slice as i32 - i32::from(length);
        let stopped = handlers::enter(machine, self, target.link, budget);

        let (index, half) = stopped.position(self.pairs.len());
        let (op, mut way) = (&mut self.pairs[index].ops[half], self.ways[index][half]);
        if op.detail == handlers::COMPUTED && way.exit == Exit::Declined {
            let pc = machine.register(op.b);
            if pc != way.pc {
                way = Way { exit: Exit::Jumped, pc, refund: 0 };
            }
        } else if way.exit == Exit::Jumped {
            let next = self.table[table_index(way.pc)];
            if next.pc == way.pc && next.length != UNLINKED {
                (op.link, op.charge) = (next.link, next.length - i16::from(way.refund));
            }
        }
        machine.state.pc = way.pc;
        machine.state.cycles -= stopped.budget() + u64::from(way.refund);
        way.exit
    }

    fn clear(&mut self) {
        self.pairs.clear();
        self.ways.clear();
        self.lengths.clear();
        self.table.fill(NO_TARGET);
    }
}

fn decode(trace: &Trace) -> Vec<(Kind, Op, Way)> {
    const ZR: Register = Register::ZR;
    let op = |d, a, b| {
        let (b, constant) = match b {
            Value::Register(b) => (b, 0),
            Value::Constant(constant) => (ZR, constant),
        };
        Op { d, a, b, detail: 0, constant, link: 0, charge: UNLINKED }
    };
    let none = Value::Constant(0);
    let mut ops: Vec<(Kind, Op, Way)> = Vec::new();
    for (index, step) in trace.steps.iter().enumerate() {
        let refund = (trace.steps.len() - index) as u8;
        let mut way = Way { exit: Exit::Declined, pc: step.address, refund };
        let rare = |detail, op| (Kind::Rare, Op { detail, ..op });
        let (kind, op) = match step.action {
            Action::Nothing => continue,
            Action::Copy { d, b } => (Kind::Copy, op(d, ZR, b)),
            Action::Alu { op: AluOp::Sub, d, a, b: Value::Constant(b) } => {
                (Kind::AddConstant, op(d, a, Value::Constant(b.wrapping_neg())))
            }
            Action::Alu { op: alu, d, a, b } => match Kind::of_alu(alu, b) {
                Ok(kind) => (kind, op(d, a, b)),
                Err(detail) => rare(detail, op(d, a, b)),
            },
            Action::Load { width: Width::Byte, d, b } => (Kind::Load8, op(d, ZR, b)),
            Action::Load { width: Width::Half, d, b } => (Kind::Load16, op(d, ZR, b)),
            Action::Load { width: Width::Word, d, b } => (Kind::Load32, op(d, ZR, b)),
            Action::Store { width: Width::Byte, a, b } => (Kind::Store8, op(ZR, a, b)),
            Action::Store { width: Width::Half, a, b } => (Kind::Store16, op(ZR, a, b)),
            Action::Store { width: Width::Word, a, b } => (Kind::Store32, op(ZR, a, b)),
            Action::Branch { condition, a, target } => {
                way = Way { exit: Exit::Jumped, pc: target, refund: refund - 1 };
                let detail = truth_table(condition);
                match ops.pop_if(|(kind, op, _)| *kind == Kind::Cmp && op.d == a) {
                    Some((_, cmp, _)) => (Kind::CmpBranch, Op { detail, ..cmp }),
                    None => (Kind::Branch, Op { detail, ..op(ZR, a, none) }),
                }
            }
            Action::JumpTo { b } => {
                let op = op(ZR, ZR, Value::Register(b));
                (Kind::JumpTo, Op { detail: handlers::COMPUTED, constant: step.address, ..op })
            }
            Action::Time0 { d } => (Kind::Time0, Op { charge: refund.into(), ..op(d, ZR, none) }),
            Action::Time1 { d } => rare(handlers::TIME_1, op(d, ZR, none)),
            Action::Keyboard { d } => rare(handlers::KEYBOARD, op(d, ZR, none)),
        };
        ops.push((kind, op, way));
    }
    if let Some(pc) = trace.next {
        ops.push((Kind::Jump, op(ZR, ZR, none), Way { exit: Exit::Jumped, pc, refund: 0 }));
    }
    ops
}

fn truth_table(condition: Condition) -> u8 {
    (0..8).map(|value| u8::from(condition.holds(value)) << value).sum()
}
