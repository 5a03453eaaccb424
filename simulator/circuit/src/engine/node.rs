//! The engines' own language: operations on 64-bit words, each defined once and in order.

use crate::KeyboardMode;

/// The result of a [`Node`], by its place in the list.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Id(pub u32);

impl Id {
    /// Every list starts with these two constants.
    pub const ZERO: Id = Id(0);
    pub const ONE: Id = Id(1);

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// The number of bits up to the highest that is set.
pub(super) fn bit_length(value: u64) -> u8 {
    (64 - value.leading_zeros()) as u8
}

/// An operation on two words. A shift takes its count modulo 64.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Operator {
    And,
    Or,
    Xor,
    Add,
    Subtract,
    Multiply,
    Divide,
    Modulo,
    ShiftLeft,
    ShiftRight,
    ShiftSigned,
    Equal,
    Less,
    LessSigned,
    /// The [`bit_length`] of the first operand.
    Length,
}

impl Operator {
    /// `width` cuts the result of the operators that can overflow, and places the sign bit.
    #[inline(always)]
    pub fn apply(self, width: u8, a: u64, b: u64) -> u64 {
        let spare = 64u32.wrapping_sub(width.into());
        let cut = |value: u64| value & u64::MAX.wrapping_shr(spare);
        let raised = |value: u64| value.wrapping_shl(spare) as i64;
        match self {
            Self::And => a & b,
            Self::Or => a | b,
            Self::Xor => a ^ b,
            Self::Add => cut(a.wrapping_add(b)),
            Self::Subtract => cut(a.wrapping_sub(b)),
            Self::Multiply => cut(a.wrapping_mul(b)),
            Self::Divide => a.checked_div(b).unwrap_or(0),
            Self::Modulo => a.checked_rem(b).unwrap_or(a),
            Self::ShiftLeft => cut(a.wrapping_shl(b as u32)),
            Self::ShiftRight => a.wrapping_shr(b as u32),
            Self::ShiftSigned => (raised(a).wrapping_shr(b as u32) as u64).wrapping_shr(spare),
            Self::Equal => (a == b).into(),
            Self::Less => (a < b).into(),
            Self::LessSigned => (raised(a) < raised(b)).into(),
            Self::Length => bit_length(a).into(),
        }
    }

    pub fn commutes(self) -> bool {
        matches!(self, Self::And | Self::Or | Self::Xor | Self::Add | Self::Multiply | Self::Equal)
    }
}

/// Whole bytes of a RAM, moved as one number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Access {
    pub ram: u32,
    /// 1 to 8.
    pub bytes: u8,
    pub little_endian: bool,
}

impl Access {
    pub fn width(self) -> u8 {
        8 * self.bytes
    }
}

/// A fixed place that holds a number from tick to tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Cell {
    /// A word of the state.
    Word(u32),
    /// Bytes at an address, all inside the RAM.
    Bytes(Access, u32),
}

/// A look at the devices, which changes nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum DeviceRead {
    Time,
    /// The waiting event with bit [`KEY_WAITING`] set, or 0.
    Key {
        positional: bool,
    },
    HasInput,
    Input,
    LevelInput(u32),
}

pub(super) const KEY_WAITING: u8 = 16;

impl DeviceRead {
    pub fn key(mode: KeyboardMode) -> DeviceRead {
        DeviceRead::Key { positional: mode == KeyboardMode::Positional }
    }
}

/// Something done to the devices.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum DeviceWrite {
    TakeKey,
    TakeInput,
    /// Sends `a`.
    Output,
    /// Sets setting `a` of this screen to `b`.
    Screen(u32),
}

/// A value or an effect. Conditions and enables are 0 or 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Node {
    Constant(u64),
    /// `of` rotated to the left, then masked: any shift, cut or choice of bits.
    Field {
        of: Id,
        rotation: u8,
        mask: u64,
    },
    Binary {
        operator: Operator,
        width: u8,
        a: Id,
        b: Id,
    },
    Select {
        condition: Id,
        yes: Id,
        no: Id,
    },
    /// A value that the simplifier must not look into. Folding removes it.
    Opaque(Id),
    /// A word of the state.
    Word(u32),
    /// The address wraps as a port's does.
    Load {
        access: Access,
        address: Id,
    },
    /// Gives 0 unless enabled. `tick` counts from the start of the block.
    DeviceRead {
        device_read: DeviceRead,
        tick: u8,
        enable: Id,
    },

    // The rest are effects, and occur only in blocks.
    SetWord {
        word: u32,
        value: Id,
    },
    Store {
        access: Access,
        part: u32,
        enable: Id,
        address: Id,
        value: Id,
    },
    DeviceWrite {
        device_write: DeviceWrite,
        tick: u8,
        enable: Id,
        a: Id,
        b: Id,
    },
    /// Takes the exit if the condition holds.
    Leave {
        condition: Id,
        exit: u32,
    },
    /// Takes the exit unless the cell holds the value. Bytes are compared as little-endian.
    Expect {
        cell: Cell,
        value: u64,
        exit: u32,
    },
    /// Goes on with the block that is linked for this hash of the keys, which may be its own, after
    /// `tick` ticks of this one.
    Chain {
        enable: Id,
        hash: Id,
        tick: u8,
        is_own: bool,
    },
}

impl Node {
    /// Its operands, made up to three with [`Id::ZERO`].
    #[inline]
    pub fn operands(self) -> [Id; 3] {
        const NONE: Id = Id::ZERO;
        match self {
            Node::Constant(_) | Node::Word(_) | Node::Expect { .. } => [NONE; 3],
            Node::Field { of: only, .. }
            | Node::Opaque(only)
            | Node::Load { address: only, .. }
            | Node::DeviceRead { enable: only, .. }
            | Node::SetWord { value: only, .. }
            | Node::Leave { condition: only, .. } => [only, NONE, NONE],
            Node::Binary { a, b, .. } | Node::Chain { enable: a, hash: b, .. } => [a, b, NONE],
            Node::Select { condition, yes, no } => [condition, yes, no],
            Node::Store { enable, address, value, .. } => [enable, address, value],
            Node::DeviceWrite { enable, a, b, .. } => [enable, a, b],
        }
    }

    /// Its value, if that follows from its operands' values alone.
    #[inline]
    pub fn apply(self, [a, b, c]: [u64; 3]) -> Option<u64> {
        Some(match self {
            Node::Constant(value) => value,
            Node::Field { rotation, mask, .. } => a.rotate_left(rotation.into()) & mask,
            Node::Binary { operator, width, .. } => operator.apply(width, a, b),
            Node::Select { .. } if a == 1 => b,
            Node::Select { .. } => c,
            _ => return None,
        })
    }

    pub fn is_effect(self) -> bool {
        matches!(
            self,
            Node::SetWord { .. }
                | Node::Store { .. }
                | Node::DeviceWrite { .. }
                | Node::Leave { .. }
                | Node::Expect { .. }
                | Node::Chain { .. }
        )
    }
}
