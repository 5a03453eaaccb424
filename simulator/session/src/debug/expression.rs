//! Expressions over a machine's registers and memory. Their names are resolved when they are read.

use symphony_machine::{Machine, Register, Width};

use crate::Session;
use crate::circuit::{self, Signal};

/// What an expression is evaluated in.
#[derive(Clone, Copy)]
pub(super) struct Context<'a> {
    pub machine: &'a Machine,
    pub cycle: u64,
}

impl Context<'_> {
    pub fn of(session: &Session) -> Context<'_> {
        Context { machine: session.machine(), cycle: session.cycles() }
    }
}

#[derive(Clone)]
pub(super) enum Expression {
    Number(i64),
    Register(Register),
    Pc,
    Cycle,
    /// One of a circuit's components. Z counts as 0, as it does for every reader.
    Signal(Signal),
    /// Its value if it is one number, and otherwise its address.
    Memory(Box<Expression>, Shape),
    Unary(fn(i64) -> i64, Box<Expression>),
    Binary(fn(i64, i64) -> i64, Box<[Expression; 2]>),
}

/// How some memory is laid out.
#[derive(Clone, Copy)]
pub(super) struct Shape {
    pub size: u32,
    /// The size of one element.
    pub element: u32,
    pub signed: bool,
    /// The record that an element is, by its number among the program's.
    pub record: Option<usize>,
}

impl Shape {
    pub fn single(size: u32, signed: bool) -> Shape {
        Shape { size, element: size, signed, record: None }
    }

    /// So many of its elements.
    pub fn items(self, count: u32) -> Shape {
        Shape { size: count.saturating_mul(self.element), ..self }
    }

    pub fn is_number(self) -> bool {
        self.size == self.element && matches!(self.size, 1 | 2 | 4 | 8)
    }

    /// Takes the low bytes of `value` as one element.
    pub fn extend(self, value: i64) -> i64 {
        let spare = 64 - 8 * self.element.clamp(1, 8);
        if self.signed {
            value << spare >> spare
        } else {
            ((value as u64) << spare >> spare) as i64
        }
    }

    /// The element at `address`.
    pub fn read(self, machine: &Machine, address: u32) -> i64 {
        let byte = |offset| machine.memory().load(address.wrapping_add(offset), Width::Byte);
        self.extend(
            (0..self.element.min(8)).fold(0, |value, offset| value << 8 | i64::from(byte(offset))),
        )
    }
}

impl Expression {
    pub fn value(&self, context: Context) -> i64 {
        match self {
            Expression::Number(number) => *number,
            Expression::Register(register) => context.machine.register(*register).into(),
            Expression::Pc => context.machine.pc().into(),
            Expression::Cycle => context.cycle as i64,
            Expression::Signal(signal) => {
                circuit::values(context.machine, [signal])[0].unwrap_or(0) as i64
            }
            Expression::Memory(address, shape) if shape.is_number() => {
                shape.read(context.machine, address.value(context) as u32)
            }
            Expression::Memory(address, _) => address.value(context),
            Expression::Unary(apply, operand) => apply(operand.value(context)),
            Expression::Binary(apply, operands) => {
                apply(operands[0].value(context), operands[1].value(context))
            }
        }
    }

    /// Where it is, if it is in memory, or else its value as an address.
    pub fn address(&self, context: Context) -> u32 {
        let address = match self {
            Expression::Memory(address, _) => address,
            _ => self,
        };
        context.machine.memory().wrap(address.value(context) as u32)
    }

    pub fn binary(apply: fn(i64, i64) -> i64, left: Expression, right: Expression) -> Expression {
        Expression::Binary(apply, Box::new([left, right]))
    }

    pub fn memory(address: Expression, shape: Shape) -> Expression {
        Expression::Memory(Box::new(address), shape)
    }
}
