//! What a flat component does in a tick, and the arithmetic that every engine shares.

use crate::Choice;

/// What a [`Part`](crate::Part) does. Each variant lists its inputs, then its outputs.
///
/// An input is its net's value cut to the pin's width, with Z as 0. An output is cut to its pin's
/// width. W is the part's width.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Op {
    /// Nothing: a RAM, a probe, an output pin, a port with no RAM. Any output is Z.
    Inert,
    /// → the value, already cut to W.
    Constant(u64),
    /// a → a.
    Buffer,
    /// a → a function of it.
    Unary(Unary),
    /// a, b → a function of them. AND and OR may have a third input.
    Binary(Binary),
    /// a, b, carry → sum, carry.
    Add,
    /// enable, value → the value, or Z.
    Switch,
    /// select, first, second → the second if select is 1.
    Mux,
    /// number, perhaps disable → 2, 4 or 8 bits, of which that one is 1 unless disabled.
    Decode,
    /// whole → its fields, lowest first, each as wide as its pin. Bits from 64 on are 0.
    Split,
    /// fields, lowest first, each as wide as its pin (perhaps 0) → the whole. Bits from 64 on go.
    Join,
    /// a → a shifted right by this, or left if it is negative: -63 to 63.
    Index(i8),
    /// value → this word of the state. At the end of the tick it stores the value.
    Delay(u32),
    /// save, value → this word of the state. At the end of the tick it stores the value if saving.
    Register(u32),
    /// overwrite, value → this word of the state. At the end of the tick it stores the value if
    /// overwriting, else the word plus 1, cut to W.
    Counter(u32),
    /// enable, address → [`Ram::load`](crate::Ram::load) from this RAM, or Z.
    Load(u32),
    /// enable, address → what a plain load would have given `depth` ticks ago.
    ///
    /// The state holds `depth` pairs of words from `word` on, oldest first: 1 and the value, or 0
    /// and 0 for Z. The output is the first pair. At the end of the tick the pairs move down, and
    /// the last takes what was read at the port's place in the order.
    #[allow(missing_docs, reason = "the variant describes them")]
    DelayedLoad { ram: u32, word: u32, depth: u32 },
    /// enable, address, value → nothing. [`Ram::store`](crate::Ram::store) to this RAM, at once.
    Store(u32),
    /// enable → the next input, or Z. However many are enabled, a tick takes one input.
    Input,
    /// enable, value → nothing. Sends the value.
    Output,
    /// enable, number, value → nothing. Sets a setting of this screen; numbers above 7 mean 7.
    Screen(u32),
    /// → the time in nanoseconds.
    Time,
    /// read next → waiting, down, key. The last two are 0 unless an event is read. However many
    /// keyboards read, a tick takes one event.
    Keyboard(KeyboardMode),
    /// halt → nothing. Stops the run after the tick.
    Halt,
    /// → [`Devices::level_input`](crate::Devices::level_input) for this index and those after it.
    LevelInput(u32),
}

/// The setting of a keyboard, which says how its keys are numbered.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KeyboardMode {
    /// By the character that a key types.
    Localized,
    /// By where a key lies.
    Positional,
}

/// A function of one value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs, reason = "the variants are the components' names")]
pub enum Unary {
    Not,
    Negate,
    Increment,
    LeadingZeros,
    TrailingZeros,
}

/// A function of two values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs, reason = "the variants are the components' names")]
pub enum Binary {
    And,
    Or,
    Xor,
    Nand,
    Nor,
    Xnor,
    Equal,
    LessUnsigned,
    LessSigned,
    Multiply,
    Divide,
    Modulo,
    ShiftLeft,
    ShiftRight,
    ShiftRightSigned,
    RotateLeft,
    RotateRight,
}

/// The low `width` bits, for 0 to 64.
#[inline]
pub const fn mask(width: u8) -> u64 {
    !u64::MAX.unbounded_shl(width as u32)
}

impl Unary {
    /// The result, for an operand that fits in `width` bits.
    #[inline]
    pub fn apply(self, width: u8, a: u64) -> u64 {
        let result = match self {
            Unary::Not => !a,
            Unary::Negate => a.wrapping_neg(),
            Unary::Increment => a.wrapping_add(1),
            Unary::LeadingZeros => u64::from(a.leading_zeros() + u32::from(width) - 64),
            Unary::TrailingZeros => a.trailing_zeros().min(width.into()).into(),
        };
        result & mask(width)
    }
}

impl Binary {
    /// The bits of a shift's count that matter: it wraps at 8, 16, 32 or 64.
    #[inline]
    pub fn count_mask(width: u8) -> u64 {
        u64::from(width.max(8).next_power_of_two()) - 1
    }

    /// The result, for operands that fit in `width` bits.
    #[inline(always)]
    pub fn apply(self, width: u8, a: u64, b: u64) -> u64 {
        let bits = u64::from(width);
        let signed = |value: u64| (value << (64 - bits)).cast_signed() >> (64 - bits);
        let count = || b & Binary::count_mask(width);
        let rotate_left = |count: u64| a << count | a.unbounded_shr((bits - count) as u32);
        let result = match self {
            Binary::And => a & b,
            Binary::Or => a | b,
            Binary::Xor => a ^ b,
            Binary::Nand => !(a & b),
            Binary::Nor => !(a | b),
            Binary::Xnor => !(a ^ b),
            Binary::Equal => (a == b).into(),
            Binary::LessUnsigned => (a < b).into(),
            Binary::LessSigned => (signed(a) < signed(b)).into(),
            Binary::Multiply => a.wrapping_mul(b),
            Binary::Divide => a.checked_div(b).unwrap_or(0),
            Binary::Modulo => a.checked_rem(b).unwrap_or(a),
            Binary::ShiftLeft => a << count(),
            Binary::ShiftRight => a >> count(),
            Binary::ShiftRightSigned => (signed(a) >> count()).cast_unsigned(),
            Binary::RotateLeft => rotate_left(b % bits),
            Binary::RotateRight => rotate_left((bits - b % bits) % bits),
        };
        result & mask(width)
    }
}

impl Op {
    /// The open choice that some operands of this op meet, if there is one.
    #[inline]
    pub fn choice(self, width: u8) -> Option<Choice> {
        match self {
            Op::Binary(Binary::ShiftRightSigned) if width != 32 => Some(Choice::LongSignedShift),
            Op::Binary(Binary::RotateLeft | Binary::RotateRight) => Some(Choice::LongRotation),
            _ => None,
        }
    }

    /// Whether it loads from a RAM.
    pub fn is_load(self) -> bool {
        matches!(self, Op::Load(_) | Op::DelayedLoad { .. })
    }

    /// Whether it keeps a word of state, so that its output does not follow its inputs.
    #[inline]
    pub fn is_memory(self) -> bool {
        matches!(self, Op::Delay(_) | Op::Register(_) | Op::Counter(_))
    }
}
