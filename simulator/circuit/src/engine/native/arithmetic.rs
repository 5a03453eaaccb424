//! x86-64 code for the pure nodes.

#![allow(clippy::useless_conversion, reason = "`dynasm!` converts each register number")]

use dynasmrt::{DynasmApi, DynasmLabelApi};

use super::condition::{Condition, Flag, Test};
use super::emitter::{Emitter, x64};
use super::registers::{Allocation, RAX, RCX, RDX};
use crate::engine::node::{Id, Operator};
use crate::mask;

/// Emits `to = to OP from`, on 32 bits if `narrow`. May use `rax`.
macro_rules! combine {
    ($this:expr, $op:ident, $narrow:expr, $to:expr, $from:expr) => {
        match ($from, $narrow) {
            (Allocation::Register(from), true) => x64!($this.code; $op Rd($to), Rd(from)),
            (Allocation::Register(from), false) => x64!($this.code; $op Rq($to), Rq(from)),
            (Allocation::Frame(offset), true) => x64!($this.code; $op Rd($to), [r15 + offset]),
            (Allocation::Frame(offset), false) => x64!($this.code; $op Rq($to), [r15 + offset]),
            (Allocation::Constant(value), true) => x64!($this.code; $op Rd($to), value as i32),
            (Allocation::Constant(value), false) => match i32::try_from(value as i64) {
                Ok(small) => x64!($this.code; $op Rq($to), small),
                Err(_) => {
                    $this.copy(RAX, Allocation::Constant(value));
                    x64!($this.code; $op Rq($to), rax);
                }
            },
        }
    };
}

impl Emitter<'_> {
    fn is_narrow(&self, value: Id) -> bool {
        self.block.graph.ones(value) >> 32 == 0
    }

    /// Keeps these bits of a register.
    fn keep(&mut self, register: u8, bits: u64) {
        match bits {
            u64::MAX => {}
            0xFFFF_FFFF => x64!(self.code; mov Rd(register), Rd(register)),
            _ => combine!(self, and, bits >> 32 == 0, register, Allocation::Constant(bits)),
        }
    }

    pub fn field(&mut self, id: Id, of: Id, rotation: u8, bits: u64) {
        let (to, ones) = (self.result_from(id, of), self.block.graph.ones(of));
        let is_narrow = bits >> 32 == 0;
        let left = if rotation == 0 {
            ones
        } else if bits & mask(rotation) == 0 && is_narrow {
            x64!(self.code; shl Rd(to), rotation as i8);
            ones << rotation & mask(32)
        } else if bits & mask(rotation) == 0 {
            x64!(self.code; shl Rq(to), rotation as i8);
            ones << rotation
        } else if bits & !mask(rotation) == 0 {
            x64!(self.code; shr Rq(to), 64 - rotation as i8);
            ones >> (64 - rotation)
        } else {
            x64!(self.code; rol Rq(to), rotation as i8);
            u64::MAX
        };
        if left & !bits != 0 {
            // The bits that are 0 anyway may be kept, if that makes the mask a short one.
            let wide = bits | !left;
            self.keep(
                to,
                if !is_narrow && i32::try_from(wide as i64).is_ok() { wide } else { bits },
            );
        }
    }

    /// Puts a condition in the host's flags. May use `rax` and `rdx`.
    pub fn test(&mut self, bit: Id) -> Flag {
        let Condition { test, is_inverted } = Condition::of(&self.block.graph, bit);
        let flag = match test {
            Test::AnyOf { value, bits } => {
                let register = self.in_register(value, RDX);
                if self.block.graph.ones(value) & !bits == 0 {
                    x64!(self.code; test Rq(register), Rq(register));
                } else if bits >> 32 == 0 {
                    x64!(self.code; test Rd(register), bits as i32);
                } else {
                    x64!(self.code; mov rax, QWORD bits as i64; test Rq(register), rax);
                }
                Flag::NotEqual
            }
            Test::Compare { operator, width, a, b } => self.compare(operator, width, a, b),
        };
        flag.inverted_if(is_inverted)
    }

    pub fn select(&mut self, id: Id, condition: Id, yes: Id, no: Id) {
        let flag = self.test(condition);
        // Nothing from here on changes the host's flags.
        let from_yes = self.registers.can_reuse(yes)
            || matches!(self.registers.allocation(yes), Allocation::Constant(_));
        let (first, other) = if from_yes { (yes, no) } else { (no, yes) };
        let to = self.result_from(id, first);
        let other = self.in_register(other, RAX);
        match flag.inverted_if(from_yes) {
            Flag::Equal => x64!(self.code; cmove Rq(to), Rq(other)),
            Flag::NotEqual => x64!(self.code; cmovne Rq(to), Rq(other)),
            Flag::Below => x64!(self.code; cmovb Rq(to), Rq(other)),
            Flag::NotBelow => x64!(self.code; cmovae Rq(to), Rq(other)),
            Flag::Less => x64!(self.code; cmovl Rq(to), Rq(other)),
            Flag::NotLess => x64!(self.code; cmovge Rq(to), Rq(other)),
        }
    }

    pub fn binary(&mut self, id: Id, operator: Operator, width: u8, a: Id, b: Id) {
        let swaps = operator.commutes() && self.registers.can_reuse(b);
        let (a, b) = if swaps { (b, a) } else { (a, b) };
        match operator {
            Operator::Equal | Operator::Less | Operator::LessSigned => {
                let flag = self.compare(operator, width, a, b);
                let to = self.result(id, a);
                match flag {
                    Flag::Equal => x64!(self.code; sete Rb(to)),
                    Flag::Below => x64!(self.code; setb Rb(to)),
                    _ => x64!(self.code; setl Rb(to)),
                }
                x64!(self.code; movzx Rd(to), Rb(to));
            }
            Operator::ShiftLeft | Operator::ShiftRight | Operator::ShiftSigned => {
                self.shift(id, operator, width, a, b);
            }
            Operator::Divide | Operator::Modulo => self.divide(id, operator, a, b),
            Operator::Length => {
                let to = self.result_from(id, a);
                x64!(self.code; mov eax, -1; bsr Rq(to), Rq(to); cmovz Rd(to), eax; inc Rd(to));
            }
            _ => self.combine(id, operator, width, a, b),
        }
    }

    fn combine(&mut self, id: Id, operator: Operator, width: u8, a: Id, b: Id) {
        let (to, narrow) = (self.result_from(id, a), self.is_narrow(id));
        let from = self.registers.allocation(b);
        match operator {
            Operator::And => return combine!(self, and, narrow, to, from),
            Operator::Or => return combine!(self, or, narrow, to, from),
            Operator::Xor => return combine!(self, xor, narrow, to, from),
            Operator::Add => combine!(self, add, narrow, to, from),
            Operator::Subtract => combine!(self, sub, narrow, to, from),
            _ => {
                let from = self.in_register(b, RAX);
                x64!(self.code; imul Rq(to), Rq(from));
                return self.keep(to, mask(width));
            }
        }
        if width < 32 || !narrow {
            self.keep(to, mask(width));
        }
    }

    fn compare(&mut self, operator: Operator, width: u8, a: Id, b: Id) -> Flag {
        if operator == Operator::LessSigned && width != 32 && width != 64 {
            self.copy(RDX, self.registers.allocation(a));
            self.copy(RAX, self.registers.allocation(b));
            x64!(self.code; shl rdx, 64 - width as i8; shl rax, 64 - width as i8; cmp rdx, rax);
        } else {
            let narrow = match operator {
                Operator::LessSigned => width == 32,
                _ => self.is_narrow(a) && self.is_narrow(b),
            };
            let left = self.in_register(a, RDX);
            combine!(self, cmp, narrow, left, self.registers.allocation(b));
        }
        match operator {
            Operator::Equal => Flag::Equal,
            Operator::Less => Flag::Below,
            _ => Flag::Less,
        }
    }

    fn shift(&mut self, id: Id, operator: Operator, width: u8, a: Id, b: Id) {
        self.copy(RCX, self.registers.allocation(b));
        let (to, spare) = (self.result_from(id, a), 64 - width as i8);
        match operator {
            Operator::ShiftLeft => {
                x64!(self.code; shl Rq(to), cl);
                self.keep(to, mask(width));
            }
            Operator::ShiftRight => x64!(self.code; shr Rq(to), cl),
            _ => x64!(self.code; shl Rq(to), spare; sar Rq(to), cl; shr Rq(to), spare),
        }
    }

    fn divide(&mut self, id: Id, operator: Operator, a: Id, b: Id) {
        self.copy(RCX, self.registers.allocation(b));
        self.copy(RDX, self.registers.allocation(a));
        // Without a divisor the quotient stays 0, and the remainder the dividend.
        x64!(self.code; xor eax, eax; test rcx, rcx; jz >done; xchg rax, rdx);
        if self.is_narrow(a) && self.is_narrow(b) {
            x64!(self.code; div ecx; done:);
        } else {
            x64!(self.code; div rcx; done:);
        }
        let to = self.result(id, a);
        self.copy(to, Allocation::Register(if operator == Operator::Divide { RAX } else { RDX }));
    }
}
