//! The interpreter's loop.

use std::hint::select_unpredictable;
use std::ops::ControlFlow::{self, Break, Continue};
use std::slice::Iter;

use super::Entry;
use super::instruction::{Instruction, Opcode};
use crate::engine::block::{BETWEEN_BLOCKS, table_index};
use crate::engine::context::Context;
use crate::engine::node::{Access, Cell, Node, Operator};

pub(super) struct Execution<'a, 'context, 'ram> {
    pub instructions: &'a [Instruction],
    pub others: &'a [Node],
    pub table: &'a [Entry],
    pub registers: &'a mut [u64],
    pub context: &'a mut Context<'context, 'ram>,
    pub limit: u64,
}

/// The first opcode of a tree of them.
macro_rules! first {
    ([$low:tt $high:tt]) => {
        first!($low)
    };
    ($opcode:ident) => {
        Opcode::$opcode
    };
}

/// Finds an opcode by comparisons, and calls the closure with it as a constant. A `match` would
/// become one jump through a table, which processors predict far worse in long stretches of code.
macro_rules! dispatch {
    ($opcode:expr, $step:ident, [$low:tt $high:tt]) => {
        if ($opcode as u8) < first!($high) as u8 {
            dispatch!($opcode, $step, $low)
        } else {
            dispatch!($opcode, $step, $high)
        }
    };
    ($opcode:expr, $step:ident, $known:ident) => {
        $step!(Opcode::$known)
    };
}

impl<'a> Execution<'a, '_, '_> {
    /// Gives the exit.
    #[inline(always)]
    pub fn run(mut self, entry: Entry) -> u32 {
        let (mut code, mut last) = (self.enter(entry), 0);
        loop {
            let instruction = code.next().expect("a block ends in a jump");
            if instruction.reads_a {
                last = self.registers[instruction.a as usize];
            }
            macro_rules! step {
                ($opcode:expr) => {
                    match self.step($opcode, instruction, last, &mut code) {
                        Continue(result) => last = result,
                        Break(exit) => return exit,
                    }
                };
            }
            dispatch!(instruction.opcode, step, [
                [[[And Or] [Xor Add]] [[Field Select] [SelectUnless ShiftRight]]]
                [
                    [[[Word SetWord] [Equal Less]] [[Subtract Multiply] [ShiftLeft LessSigned]]]
                    [
                        [[Load32 Store32] [Expect64 Expect32]]
                        [
                            [[SkipUnless Leave] [Chain ExpectWord]]
                            [[[Load8 Store8] [Load16 Store16]] [Expect [Run Other]]]
                        ]
                    ]
                ]
            ]);
        }
    }

    #[inline(always)]
    fn enter(&mut self, entry: Entry) -> Iter<'a, Instruction> {
        self.context.state.tick += u64::from(entry.ticks);
        self.instructions[entry.start as usize..].iter()
    }

    /// Gives the result, which for an effect is its first operand, or else an exit.
    #[inline(always)]
    fn step(
        &mut self,
        opcode: Opcode,
        instruction: &Instruction,
        a: u64,
        code: &mut Iter<'a, Instruction>,
    ) -> ControlFlow<u32, u64> {
        let &Instruction { rotation, size, little_endian, to, c, mask, .. } = instruction;
        let field = |value: u64| value.rotate_left(rotation.into()) & mask;
        let (registers, context) = (&*self.registers, &mut *self.context);
        let b = || field(registers[instruction.b as usize]);
        let leave_if = |leaves: bool| if leaves { Break(to) } else { Continue(a) };

        macro_rules! bytes {
            ($address:expr, $number:ty) => {
                (context.rams[c as usize].get_mut($address as usize..))
                    .and_then(|rest| rest.first_chunk_mut::<{ size_of::<$number>() }>())
            };
        }
        macro_rules! load {
            ($number:ty) => {
                match bytes!(b(), $number) {
                    Some(bytes) if little_endian => <$number>::from_le_bytes(*bytes).into(),
                    Some(bytes) => <$number>::from_be_bytes(*bytes).into(),
                    None => {
                        let bytes = size_of::<$number>() as u8;
                        context.load(Access { ram: c, bytes, little_endian }, b())
                    }
                }
            };
        }
        macro_rules! store {
            ($number:ty) => {{
                match bytes!(b(), $number) {
                    Some(bytes) if context.log.is_none() => {
                        let value = a as $number;
                        *bytes =
                            if little_endian { value.to_le_bytes() } else { value.to_be_bytes() };
                    }
                    _ => context.store(c, to, b(), a),
                }
                return Continue(a);
            }};
        }
        macro_rules! expect {
            ($number:ty) => {{
                let found = bytes!(instruction.b, $number).map(|it| <$number>::from_le_bytes(*it));
                return leave_if(found != Some(mask as $number));
            }};
        }

        let result = match opcode {
            Opcode::And => a & b(),
            Opcode::Or => a | b(),
            Opcode::Xor => a ^ b(),
            Opcode::Add => Operator::Add.apply(size, a, b()),
            Opcode::Field => field(a),
            Opcode::Select => select_unpredictable(b() != 0, a, registers[c as usize]),
            Opcode::SelectUnless => select_unpredictable(b() == 0, a, registers[c as usize]),
            Opcode::ShiftRight => Operator::ShiftRight.apply(size, a, b()),
            Opcode::Word => context.state.words[c as usize],
            Opcode::SetWord => {
                context.state.words[c as usize] = a;
                return Continue(a);
            }
            Opcode::Equal => Operator::Equal.apply(size, a, b()),
            Opcode::Less => Operator::Less.apply(size, a, b()),
            Opcode::Subtract => Operator::Subtract.apply(size, a, b()),
            Opcode::Multiply => Operator::Multiply.apply(size, a, b()),
            Opcode::ShiftLeft => Operator::ShiftLeft.apply(size, a, b()),
            Opcode::LessSigned => Operator::LessSigned.apply(size, a, b()),
            Opcode::Load8 => load!(u8),
            Opcode::Load16 => load!(u16),
            Opcode::Load32 => load!(u32),
            Opcode::Store8 => store!(u8),
            Opcode::Store16 => store!(u16),
            Opcode::Store32 => store!(u32),
            Opcode::Expect32 => expect!(u32),
            Opcode::Expect64 => expect!(u64),
            Opcode::Expect => {
                let access = Access { ram: c, bytes: size, little_endian: true };
                return leave_if(context.read(Cell::Bytes(access, instruction.b)) != mask);
            }
            Opcode::ExpectWord => return leave_if(context.state.words[c as usize] != mask),
            Opcode::Leave => return leave_if(b() != 0),
            Opcode::SkipUnless => {
                if b() == 0 {
                    code.next();
                }
                return Continue(a);
            }
            Opcode::Chain => {
                context.state.tick -= u64::from(size);
                let next = self.table[table_index(a)];
                if next.ticks == 0 || u64::from(next.ticks) > self.limit - context.state.tick {
                    return Break(BETWEEN_BLOCKS);
                }
                *code = self.enter(next);
                return Continue(a);
            }
            Opcode::Run => {
                let (run, rest) = code.as_slice().split_at(c as usize);
                *code = rest.iter();
                return Continue(match run[0].opcode {
                    Opcode::And => each(run, self.registers, |a, b| a & b),
                    Opcode::Or => each(run, self.registers, |a, b| a | b),
                    _ => each(run, self.registers, |a, b| a ^ b),
                });
            }
            Opcode::Other => match other(context, &self.others[c as usize], size, a, b()) {
                Some(result) => result,
                None => return Continue(a),
            },
        };
        self.registers[to as usize] = result;
        Continue(result)
    }
}

/// Does instructions that all have one operator, and gives the last result.
#[inline(always)]
fn each(run: &[Instruction], registers: &mut [u64], operator: impl Fn(u64, u64) -> u64) -> u64 {
    run.iter().fold(0, |_, &Instruction { rotation, to, a, b, mask, .. }| {
        let b = registers[b as usize].rotate_left(rotation.into()) & mask;
        registers[to as usize] = operator(registers[a as usize], b);
        registers[to as usize]
    })
}

/// Gives `None` for an effect.
#[inline(never)]
fn other(context: &mut Context, node: &Node, left: u8, a: u64, b: u64) -> Option<u64> {
    let tick = context.state.tick.wrapping_sub(left.into());
    match *node {
        Node::Load { access, .. } => return Some(context.load(access, b)),
        Node::DeviceRead { device_read, .. } => {
            return Some(if b == 0 { 0 } else { context.device_read(device_read, tick) });
        }
        Node::Store { access, part, .. } => context.store(access.ram, part, b, a),
        Node::DeviceWrite { device_write, .. } => context.device_write(device_write, tick, a, b),
        _ => return node.apply([a, b, 0]),
    }
    None
}
