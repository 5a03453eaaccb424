//! The functions that execute pairs of operations: one for every two kinds.

use super::{Op, Pair, Threaded, table_index};
use crate::engine::trace::Value;
use crate::{AluOp, ExtraOp, Machine, Width};

/// Executes the first of the pairs and goes on from there. The last argument is the budget: the
/// cycles left in the slice once the current trace has run to its end.
pub(super) type Handler = fn(&mut Machine, &[Pair], i32, &Threaded) -> Stopped;

/// The operation at which a chain of handlers returned, and the budget then. It is one integer
/// because the compiler does not turn a call that returns a struct into a jump.
#[derive(Clone, Copy)]
pub(super) struct Stopped(u64);

impl Stopped {
    /// Past the last pair. Every trace ends in a jump, so this is never returned; but a panic in
    /// its place would give each handler a stack frame.
    const NOWHERE: Stopped = Stopped(0);

    #[inline(always)]
    fn new(pairs: &[Pair], half: u64, budget: i32) -> Self {
        Stopped((pairs.len() as u64) << 33 | half << 32 | u64::from(budget as u32))
    }

    /// The index of the pair, given how many there are in all, and of the operation in it.
    pub fn position(self, pairs: usize) -> (usize, usize) {
        (pairs - (self.0 >> 33) as usize, (self.0 >> 32) as usize & 1)
    }

    pub fn budget(self) -> u64 {
        (self.0 as u32).into()
    }
}

// The `detail` of operations other than branches.
pub(super) const COMPUTED: u8 = 1;
pub(super) const TIME_1: u8 = 2;
pub(super) const KEYBOARD: u8 = 3;
const MUL: u8 = 4;
const DIV: u8 = 5;
const MOD: u8 = 6;

macro_rules! kinds {
    ($($kind:ident)*) => {
        /// What an operation does.
        #[derive(Clone, Copy, PartialEq, Eq)]
        pub(super) enum Kind {
            $($kind,)*
        }

        const KINDS: &[Kind] = &[$(Kind::$kind,)*];

        pub(super) fn for_kinds(first: Kind, second: Kind) -> Handler {
            const fn row<const FIRST: usize>() -> [Handler; KINDS.len()] {
                [$(pair::<FIRST, { Kind::$kind as usize }>,)*]
            }
            static HANDLERS: [[Handler; KINDS.len()]; KINDS.len()] =
                [$(row::<{ Kind::$kind as usize }>(),)*];
            HANDLERS[first as usize][second as usize]
        }
    };
}

kinds! {
    Copy Nand Or And Nor Add AddConstant Sub Xor Lsl Lsr Asr Cmp
    Load8 Load16 Load32 Store8 Store16 Store32
    Branch CmpBranch Jump JumpTo Time0 Rare
}

impl Kind {
    /// The kind for an ALU op, or else its `detail` as a rare one.
    pub fn of_alu(op: AluOp, b: Value) -> Result<Kind, u8> {
        Ok(match op {
            AluOp::Nand => Kind::Nand,
            AluOp::Or => Kind::Or,
            AluOp::And => Kind::And,
            AluOp::Nor => Kind::Nor,
            AluOp::Add if matches!(b, Value::Constant(_)) => Kind::AddConstant,
            AluOp::Add => Kind::Add,
            AluOp::Sub => Kind::Sub,
            AluOp::Xor => Kind::Xor,
            AluOp::Lsl => Kind::Lsl,
            AluOp::Lsr => Kind::Lsr,
            AluOp::Asr => Kind::Asr,
            AluOp::Cmp => Kind::Cmp,
            AluOp::Extra(ExtraOp::Mul) => return Err(MUL),
            AluOp::Extra(ExtraOp::Div) => return Err(DIV),
            AluOp::Extra(ExtraOp::Mod) => return Err(MOD),
        })
    }
}

/// What follows an operation.
enum Flow {
    Next,
    Jump { link: u16, charge: i16 },
    Return,
}

#[inline(always)]
pub(super) fn enter(machine: &mut Machine, code: &Threaded, link: u16, budget: i32) -> Stopped {
    go(machine, code.pairs.get(link.into()..).unwrap_or_default(), budget, code)
}

#[inline(always)]
fn go(machine: &mut Machine, pairs: &[Pair], budget: i32, code: &Threaded) -> Stopped {
    match pairs.first() {
        Some(pair) => (pair.handler)(machine, pairs, budget, code),
        None => Stopped::NOWHERE,
    }
}

fn pair<const FIRST: usize, const SECOND: usize>(
    machine: &mut Machine,
    pairs: &[Pair],
    budget: i32,
    code: &Threaded,
) -> Stopped {
    let [pair, rest @ ..] = pairs else { return Stopped::NOWHERE };
    macro_rules! half {
        ($half:literal, $kind:ident) => {
            match execute::<$kind>(machine, &pair.ops[$half], budget, code) {
                Flow::Next => {}
                Flow::Jump { link, charge } if i32::from(charge) <= budget => {
                    return enter(machine, code, link, budget - i32::from(charge));
                }
                Flow::Jump { .. } | Flow::Return => return Stopped::new(pairs, $half, budget),
            }
        };
    }
    half!(0, FIRST);
    half!(1, SECOND);
    go(machine, rest, budget, code)
}

#[inline(always)]
fn execute<const KIND: usize>(
    machine: &mut Machine,
    op: &Op,
    budget: i32,
    code: &Threaded,
) -> Flow {
    let a = machine.register(op.a);
    let b = machine.register(op.b) | op.constant;
    let jump = Flow::Jump { link: op.link, charge: op.charge };
    let taken = |value: u32| u32::from(op.detail) >> (value & 7) & 1 != 0;
    let stored = |done| if done { Flow::Next } else { Flow::Return };
    let result = match const { KINDS[KIND] } {
        Kind::Copy => b,
        Kind::Nand => AluOp::Nand.apply(a, b),
        Kind::Or => a | b,
        Kind::And => a & b,
        Kind::Nor => AluOp::Nor.apply(a, b),
        Kind::Add => a.wrapping_add(machine.register(op.b)),
        Kind::AddConstant => a.wrapping_add(op.constant),
        Kind::Sub => a.wrapping_sub(machine.register(op.b)),
        Kind::Xor => a ^ b,
        Kind::Lsl | Kind::Lsr | Kind::Asr if b >= 32 => return Flow::Return,
        Kind::Lsl => AluOp::Lsl.apply(a, b),
        Kind::Lsr => AluOp::Lsr.apply(a, b),
        Kind::Asr => AluOp::Asr.apply(a, b),
        Kind::Cmp => AluOp::Cmp.apply(a, b),
        Kind::Load8 => machine.memory.load(b, Width::Byte),
        Kind::Load16 => machine.memory.load(b, Width::Half),
        Kind::Load32 => machine.memory.load(b, Width::Word),
        Kind::Store8 => return stored(machine.memory.store_if_plain(b, Width::Byte, a)),
        Kind::Store16 => return stored(machine.memory.store_if_plain(b, Width::Half, a)),
        Kind::Store32 => return stored(machine.memory.store_if_plain(b, Width::Word, a)),
        Kind::Branch => return if taken(a) { jump } else { Flow::Next },
        Kind::CmpBranch => {
            let flags = AluOp::Cmp.apply(a, b);
            machine.state.registers[op.d.index()] = flags;
            return if taken(flags) { jump } else { Flow::Next };
        }
        Kind::Jump => return jump,
        Kind::JumpTo => {
            // `constant` is the jump's own address.
            let pc = machine.register(op.b);
            let target = code.table[table_index(pc)];
            if target.pc != pc || pc == op.constant {
                return Flow::Return;
            }
            return Flow::Jump { link: target.link, charge: target.length };
        }
        Kind::Time0 => {
            let ahead = (budget + i32::from(op.charge)) as u64;
            let time = machine.state.clock.time_at(machine.state.cycles - ahead);
            machine.state.latch = (time >> 32) as u32;
            machine.set_register(op.d, time as u32);
            return Flow::Next;
        }
        Kind::Rare => {
            let result = match op.detail {
                MUL => AluOp::Extra(ExtraOp::Mul).apply(a, b),
                DIV => AluOp::Extra(ExtraOp::Div).apply(a, b),
                MOD => AluOp::Extra(ExtraOp::Mod).apply(a, b),
                TIME_1 => machine.state.latch,
                _ if machine.state.keys.is_empty() => 0,
                _ => return Flow::Return,
            };
            machine.set_register(op.d, result);
            return Flow::Next;
        }
    };
    machine.state.registers[op.d.index()] = result;
    Flow::Next
}
