//! The functions that execute pairs of operations: one for every two kinds.

use super::op::Op;
use super::{Code, MAX_PAIRS, Pair, table_index};
use std::hint::cold_path;

use crate::{AluOp, ExtraOp, Machine, Register, Width};

/// Executes the first of the pairs and goes on from there. The `u32` is the result of the last
/// operation that had one.
///
/// It and [`Live`] travel in host registers, because a value that has just been stored takes
/// several cycles to load again, and that wait limits most loops.
pub(super) type Handler = fn(&mut Machine, &[Pair], &Code, Live, u32) -> Stopped;

/// A copy of `sp` in the high half, and the budget in the low: the cycles left in the slice once
/// the current trace has run to its end. There is no host register to spare for each.
#[derive(Clone, Copy)]
pub(super) struct Live(u64);

impl Live {
    #[inline(always)]
    fn new(machine: &Machine, budget: i32) -> Self {
        Live(u64::from(machine.register(Register::SP)) << 32 | u64::from(budget as u32))
    }

    #[inline(always)]
    fn sp(self) -> u32 {
        (self.0 >> 32) as u32
    }

    #[inline(always)]
    fn budget(self) -> i32 {
        self.0 as i32
    }

    #[inline(always)]
    fn move_stack(&mut self, machine: &mut Machine, by: i64) {
        self.0 = self.0.wrapping_add_signed(by << 32);
        machine.core.registers[Register::SP.index()] = self.sp();
    }

    #[inline(always)]
    fn pay(self, charge: i16) -> Option<Live> {
        let paid = Live(self.0.wrapping_sub(i64::from(charge) as u64));
        (paid.budget() >= 0).then_some(paid)
    }
}

/// The operation at which a chain of handlers returned, and the budget then. It is one integer
/// because the compiler does not turn a call that returns a struct into a jump.
#[derive(Clone, Copy)]
pub(super) struct Stopped(u64);

impl Stopped {
    /// Past the last pair. Every trace ends in a jump, so this is never returned; but a panic in
    /// its place would give each handler a stack frame.
    const NOWHERE: Stopped = Stopped(0);

    #[inline(always)]
    fn new(pairs: &[Pair], half: u64, live: Live) -> Self {
        Stopped((pairs.len() as u64 * 2 + half) << 32 | u64::from(live.budget() as u32))
    }

    /// The index of the pair, and of the operation in it.
    pub fn position(self) -> (usize, usize) {
        (MAX_PAIRS - (self.0 >> 33) as usize, (self.0 >> 32) as usize & 1)
    }

    pub fn budget(self) -> u64 {
        (self.0 as u32).into()
    }
}

/// The `detail` of the operations that share [`OpKind::Rare`]. Every kind more would add a row and a
/// column of handlers.
pub(super) struct Rare;

impl Rare {
    pub const KEEP: u8 = 0;
    pub const LSL: u8 = 1;
    pub const LSR: u8 = 2;
    pub const CMP: u8 = 3;
    pub const MUL: u8 = 4;
    pub const DIV: u8 = 5;
    pub const MOD: u8 = 6;
    pub const TIME_1: u8 = 7;
    pub const KEYBOARD: u8 = 8;
}

macro_rules! kinds {
    ($($kind:ident)*) => {
        /// What an operation does.
        #[derive(Clone, Copy, PartialEq, Eq)]
        pub(super) enum OpKind {
            $($kind,)*
        }

        const KINDS: &[OpKind] = &[$(OpKind::$kind,)*];

        pub(super) fn for_kinds(first: OpKind, second: OpKind) -> Handler {
            const fn row<const FIRST: usize>() -> [Handler; KINDS.len()] {
                [$(pair::<FIRST, { OpKind::$kind as usize }>,)*]
            }
            static HANDLERS: [[Handler; KINDS.len()]; KINDS.len()] =
                [$(row::<{ OpKind::$kind as usize }>(),)*];
            HANDLERS[first as usize][second as usize]
        }
    };
}

kinds! {
    Copy Nand Or And Nor Add AddConstant Sub Xor LslConstant LsrConstant Asr
    LastOr LastAnd LastAdd LastXor
    Load8 Load16 Load32 Load8AtLast Load32AtLast Store8 Store16 Store32 Push Pop
    Branch CmpBranch Jump JumpToLast Time0 Rare
}

/// What follows an operation.
enum Flow {
    Next,
    Jump { link: u16, charge: i16 },
    Return,
}

pub(super) fn enter(machine: &mut Machine, code: &Code, link: u16, budget: i32) -> Stopped {
    go(machine, &code.pairs[link.into()..], code, Live::new(machine, budget), 0)
}

#[inline(always)]
fn go(machine: &mut Machine, pairs: &[Pair], code: &Code, live: Live, last: u32) -> Stopped {
    match pairs.first() {
        Some(pair) => (pair.handler)(machine, pairs, code, live, last),
        None => Stopped::NOWHERE,
    }
}

fn pair<const FIRST: usize, const SECOND: usize>(
    machine: &mut Machine,
    pairs: &[Pair],
    code: &Code,
    mut live: Live,
    mut last: u32,
) -> Stopped {
    // Asking for a next pair now spares `go` its own check.
    let [pair, _, ..] = pairs else { return Stopped::NOWHERE };
    macro_rules! half {
        ($half:literal, $kind:ident) => {
            match execute::<$kind>(machine, &pair.ops[$half], code, &mut live, &mut last) {
                Flow::Next => {}
                Flow::Jump { link, charge } => {
                    return match live.pay(charge) {
                        Some(live) => go(machine, &code.pairs[link.into()..], code, live, last),
                        None => Stopped::new(pairs, $half, live),
                    };
                }
                Flow::Return => return Stopped::new(pairs, $half, live),
            }
        };
    }
    half!(0, FIRST);
    half!(1, SECOND);
    go(machine, &pairs[1..], code, live, last)
}

#[inline(always)]
fn execute<const KIND: usize>(
    machine: &mut Machine,
    op: &Op,
    code: &Code,
    live: &mut Live,
    last: &mut u32,
) -> Flow {
    let a = machine.register(op.a);
    let b = machine.register(op.b) | op.constant;
    let branch = |value: u32| match u32::from(op.detail) >> (value & 7) & 1 {
        0 => Flow::Next,
        _ => Flow::Jump { link: op.link, charge: op.charge },
    };
    macro_rules! load {
        ($address:expr, $width:ident) => {
            match machine.core.memory.load_if_within($address, Width::$width) {
                Some(value) => value,
                None => {
                    cold_path();
                    return Flow::Return;
                }
            }
        };
    }
    let stored = |done| if done { Flow::Next } else { Flow::Return };
    *last = match const { KINDS[KIND] } {
        OpKind::Copy => b,
        OpKind::Nand => !(a & b),
        OpKind::Or => a | b,
        OpKind::And => a & b,
        OpKind::Nor => !(a | b),
        OpKind::Add => a.wrapping_add(machine.register(op.b)),
        OpKind::AddConstant => a.wrapping_add(op.constant),
        OpKind::Sub => a.wrapping_sub(machine.register(op.b)),
        OpKind::Xor => a ^ b,
        OpKind::LslConstant => a.wrapping_shl(op.constant),
        OpKind::LsrConstant => a.wrapping_shr(op.constant),
        OpKind::Asr if b >= 32 => return Flow::Return,
        OpKind::Asr => AluOp::Asr.apply(a, b),
        OpKind::LastOr => *last | b,
        OpKind::LastAnd => *last & b,
        OpKind::LastAdd => last.wrapping_add(b),
        OpKind::LastXor => *last ^ b,
        OpKind::Load8 => load!(b, Byte),
        OpKind::Load16 => load!(b, Half),
        OpKind::Load32 => load!(b, Word),
        OpKind::Load8AtLast => load!(*last, Byte),
        OpKind::Load32AtLast => load!(*last, Word),
        OpKind::Store8 => return stored(machine.core.memory.store_if_plain(b, Width::Byte, a)),
        OpKind::Store16 => return stored(machine.core.memory.store_if_plain(b, Width::Half, a)),
        OpKind::Store32 => return stored(machine.core.memory.store_if_plain(b, Width::Word, a)),
        OpKind::Push => {
            if !machine.core.memory.store_if_plain(live.sp().wrapping_sub(4), Width::Word, a) {
                return Flow::Return;
            }
            live.move_stack(machine, -4);
            return Flow::Next;
        }
        OpKind::Pop => {
            let value = load!(live.sp(), Word);
            live.move_stack(machine, 4);
            value
        }
        OpKind::Branch => return branch(a),
        OpKind::CmpBranch => {
            *last = AluOp::Cmp.apply(a, b);
            machine.core.registers[op.d.index()] = *last;
            return branch(*last);
        }
        OpKind::Jump => return Flow::Jump { link: op.link, charge: op.charge },
        OpKind::JumpToLast => {
            let target = code.table[table_index(*last)];
            if target.pc != *last || *last == op.constant {
                return Flow::Return;
            }
            return Flow::Jump { link: target.link, charge: target.length };
        }
        OpKind::Time0 if machine.stop_at_clock_reads => return Flow::Return,
        OpKind::Time0 => {
            let ahead = (live.budget() + i32::from(op.charge)) as u64;
            let time = machine.board.clock.time_at(machine.board.cycles - ahead);
            machine.core.latch = (time >> 32) as u32;
            time as u32
        }
        OpKind::Rare => match op.detail {
            Rare::KEEP => a,
            Rare::LSL if b < 32 => a << b,
            Rare::LSR if b < 32 => a >> b,
            Rare::CMP => AluOp::Cmp.apply(a, b),
            Rare::MUL => AluOp::Extra(ExtraOp::Mul).apply(a, b),
            Rare::DIV => AluOp::Extra(ExtraOp::Div).apply(a, b),
            Rare::MOD => AluOp::Extra(ExtraOp::Mod).apply(a, b),
            Rare::TIME_1 => machine.core.latch,
            Rare::KEYBOARD if machine.board.keys.is_empty() => 0,
            _ => return Flow::Return,
        },
    };
    machine.core.registers[op.d.index()] = *last;
    if const { matches!(KINDS[KIND], OpKind::Time0 | OpKind::Rare) } {
        // Only these can have `zr` as their result.
        machine.core.registers[Register::ZR.index()] = 0;
    }
    if const { matches!(KINDS[KIND], OpKind::Rare) } {
        *live = Live::new(machine, live.budget());
    }
    Flow::Next
}
