//! What a handler is given.

use super::UNLINKED;
use crate::Register;
use crate::machine::engine::trace::Value;

pub(super) const ZR: Register = Register::ZR;
pub(super) const SP: Register = Register::SP;
pub(super) const NONE: Value = Value::Constant(0);

/// An operation's fields. Its B operand is register `b` or `constant`; the other is zero.
#[derive(Clone, Copy)]
pub(super) struct Op {
    pub d: Register,
    pub a: Register,
    pub b: Register,
    /// For a branch, bit n says whether it is taken on the value n. For a rare operation, which.
    pub detail: u8,
    pub constant: u32,
    /// The pair that a jump goes to.
    pub link: u16,
    /// What a jump costs: the length of the trace it enters, less the steps it skips in this one.
    /// For `time_0`, the steps from it to the end of the trace.
    pub charge: i16,
}

impl Op {
    pub const EMPTY: Op = Op::new(ZR, ZR, NONE);

    pub const fn new(d: Register, a: Register, b: Value) -> Op {
        let (b, constant) = match b {
            Value::Register(b) => (b, 0),
            Value::Constant(constant) => (ZR, constant),
        };
        Op { d, a, b, detail: 0, constant, link: 0, charge: UNLINKED }
    }
}
