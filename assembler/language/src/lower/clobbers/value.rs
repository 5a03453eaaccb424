//! What a register or a word of the stack holds, in terms of what the routine began with.

use std::ops::{BitOr, BitOrAssign};
use symphony_instructions::{AluOp, Register};

/// A set of the things that a routine begins with.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Origins(u32);

impl Origins {
    pub const NONE: Self = Self(0);
    /// Anything that is loaded, but for the routine's own words of the stack.
    pub const MEMORY: Self = Self(1 << 16);
    /// The caller's words of the stack.
    pub const STACK: Self = Self(1 << 17);

    pub fn of(register: Register) -> Self {
        Self(1 << register.index() & !1)
    }

    pub fn has(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    pub fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    pub fn registers(self) -> impl Iterator<Item = Register> {
        let mut rest = self.0 as u16;
        std::iter::from_fn(move || {
            let first = (rest != 0).then(|| Register::new(rest.trailing_zeros()))?;
            rest &= rest - 1;
            Some(first)
        })
    }
}

impl BitOr for Origins {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitOrAssign for Origins {
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

impl FromIterator<Origins> for Origins {
    fn from_iter<I: IntoIterator<Item = Origins>>(all: I) -> Self {
        all.into_iter().fold(Self::NONE, BitOr::bitor)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Value {
    /// What a register began with, plus a number. With `zr`, it is a constant.
    Sum(Register, i32),
    /// The same for the word that `sp` pointed to, which a `call` leaves its return address in.
    ReturnAddress(i32),
    /// What a register began with, plus numbers that all have this sign, as in a loop.
    Counted(Register, i32),
    /// Anything else, and all that it may depend on.
    Other(Origins),
}

impl Value {
    pub fn constant(number: u32) -> Self {
        Self::Sum(Register::ZR, number.cast_signed())
    }

    pub fn as_constant(self) -> Option<u32> {
        let Self::Sum(Register::ZR, number) = self else { return None };
        Some(number.cast_unsigned())
    }

    pub fn origins(self) -> Origins {
        match self {
            Self::Sum(register, _) | Self::Counted(register, _) => Origins::of(register),
            Self::ReturnAddress(_) => Origins::STACK,
            Self::Other(origins) => origins,
        }
    }

    pub fn plus(self, number: i32) -> Self {
        match self {
            Self::Sum(register, offset) => Self::Sum(register, offset.wrapping_add(number)),
            Self::ReturnAddress(offset) => Self::ReturnAddress(offset.wrapping_add(number)),
            Self::Counted(_, sign) if number.signum() != -sign => self,
            _ => Self::Other(self.origins()),
        }
    }

    /// Plus any count of numbers that have this sign.
    pub fn counted(self, sign: i32) -> Self {
        match self {
            Self::Sum(_, offset) if offset.signum() == -sign => Self::Other(self.origins()),
            _ => self.join(self.plus(sign)),
        }
    }

    /// The same, no longer taken to depend on a register.
    pub fn without(self, register: Register) -> Self {
        match self {
            Self::Other(origins) => Self::Other(origins.without(Origins::of(register))),
            known => known,
        }
    }

    /// What is held where two paths meet.
    pub fn join(self, other: Self) -> Self {
        let count = |value| match value {
            Self::Sum(Register::ZR, _) | Self::ReturnAddress(_) | Self::Other(_) => None,
            Self::Sum(register, offset) => Some((register, offset.signum())),
            Self::Counted(register, sign) => Some((register, sign)),
        };
        match (count(self), count(other)) {
            _ if self == other => self,
            (Some((register, a)), Some((same, b))) if register == same && a + b != 0 => {
                Self::Counted(register, (a + b).signum())
            }
            _ => Self::Other(self.origins() | other.origins()),
        }
    }

    pub fn apply(op: AluOp, a: Self, b: Self) -> Self {
        // A number that leaves both of these alone leaves all alone.
        const PROBES: [u32; 2] = [0x9E37_79B1, !0x9E37_79B1];
        match (op, a.as_constant(), b.as_constant()) {
            (_, Some(a), Some(b)) => Self::constant(op.apply(a, b)),
            (AluOp::Add, _, Some(b)) => a.plus(b.cast_signed()),
            (AluOp::Add, Some(a), _) => b.plus(a.cast_signed()),
            (AluOp::Sub, _, Some(b)) => a.plus(b.wrapping_neg().cast_signed()),
            (_, _, Some(b)) if PROBES.iter().all(|&it| op.apply(it, b) == it) => a,
            (_, Some(a), _) if PROBES.iter().all(|&it| op.apply(a, it) == it) => b,
            _ => Self::Other(a.origins() | b.origins()),
        }
    }
}
