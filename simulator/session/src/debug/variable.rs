//! The debugger's names and expressions, for the manifest's tests.

use symphony_machine::{Machine, Register};

use super::expression::{Context, Expression, Shape};
use super::{Outcome, parse, refuse};
use crate::Session;

/// A row of numbers that a test can set or compare: a register, or a part of a variable.
#[derive(Clone, Copy)]
pub(crate) struct Variable {
    pub home: Home,
    pub count: u32,
    /// The bytes of each.
    pub width: u32,
    pub signed: bool,
}

#[derive(Clone, Copy)]
pub(crate) enum Home {
    Register(Register),
    Memory(u32),
}

impl Variable {
    /// Reads a name such as `ghosts[1].x`. Unlike a person at the debugger, a test may not look
    /// beyond the end of an array.
    pub fn find(text: &str, session: &Session) -> Result<Variable, String> {
        let found =
            parse::in_session(text, session, true).map_err(|it| format!("`{text}`: {it}"))?;
        match found {
            Expression::Register(register) if register != Register::ZR => {
                let width = session.machine().register_file().bytes;
                Ok(Variable { home: Home::Register(register), count: 1, width, signed: false })
            }
            Expression::Memory(_, Shape { size, element, signed, .. }) => {
                // A record has no one width, so it goes byte by byte.
                let width = if [2, 4, 8].contains(&element) { element } else { 1 };
                let home = Home::Memory(found.address(Context::of(session)));
                Ok(Variable { home, count: size / width, width, signed })
            }
            _ => Err(format!(
                "`{text}` is not a variable of a .ram block, a part of one or a register"
            )),
        }
    }

    pub fn read(self, machine: &Machine, index: u32) -> i64 {
        let shape = Shape::single(self.width, self.signed);
        match self.home {
            Home::Register(register) => shape.extend(machine.register(register).into()),
            Home::Memory(address) => shape.read(machine, address + index * self.width),
        }
    }

    pub fn write(self, machine: &mut Machine, index: u32, value: i64) {
        match self.home {
            Home::Register(register) => {
                let bits = Shape::single(self.width, false).extend(value);
                machine.set_register(register, bits as u32);
            }
            Home::Memory(address) => {
                let bytes = &value.to_be_bytes()[8 - self.width as usize..];
                machine.memory_mut().write(address + index * self.width, bytes);
            }
        }
    }
}

/// An expression's value now.
pub(crate) fn evaluate(text: &str, session: &Session) -> Result<i64, String> {
    let expression = parse::in_session(text, session, false).map_err(|it| it.to_string())?;
    Ok(expression.value(Context::of(session)))
}

/// Checks that a value fits in so many bytes, as a signed or an unsigned number.
pub(crate) fn fitted(value: i64, bytes: u32) -> Outcome<i64> {
    let range = -(1i128 << (8 * bytes - 1))..1i128 << (8 * bytes);
    if range.contains(&value.into()) {
        Ok(value)
    } else {
        refuse(format!("{value} does not fit in {} bits", 8 * bytes))
    }
}
