//! What instructions do.

/// How many bytes a load or a store moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Width {
    /// 8 bits.
    Byte = 1,
    /// 16 bits.
    Half = 2,
    /// 32 bits.
    Word = 4,
}

impl Width {
    /// 1, 2 or 4.
    #[inline]
    pub const fn bytes(self) -> u32 {
        self as u32
    }
}

/// An unsigned operation that players add to the ALU.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ExtraOp {
    /// The low 32 bits of the product.
    Mul,
    /// The quotient; x / 0 is 0.
    Div,
    /// The remainder; x mod 0 is x.
    Mod,
}

/// What the five ALU ops that stock Symphony leaves free, 11 to 15, do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ExtraOps([Option<ExtraOp>; 5]);

impl ExtraOps {
    const FIRST: u8 = 11;
    /// Where the [table](crate::MNEMONICS) has them, and so where decoded words do.
    pub const USUAL: ExtraOps =
        ExtraOps([Some(ExtraOp::Mul), Some(ExtraOp::Div), Some(ExtraOp::Mod), None, None]);

    /// These ops with `op` on ALU op `number`, or `None` unless that is 11 to 15.
    #[must_use]
    pub fn with(mut self, number: u8, op: ExtraOp) -> Option<Self> {
        *self.0.get_mut(usize::from(number.checked_sub(Self::FIRST)?))? = Some(op);
        Some(self)
    }

    /// What has been put on ALU op `number`.
    #[inline]
    pub fn get(&self, number: u8) -> Option<ExtraOp> {
        *self.0.get(usize::from(number.checked_sub(Self::FIRST)?))?
    }
}

/// What the ALU computes from A and B.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the variants are the mnemonics")]
pub enum AluOp {
    Nand,
    Or,
    And,
    Nor,
    Add,
    Sub,
    Xor,
    Lsl,
    Lsr,
    Asr,
    Cmp,
    Extra(ExtraOp),
}

impl AluOp {
    /// The stock ops, by number.
    pub const STOCK: [AluOp; 11] = {
        use AluOp::*;
        [Nand, Or, And, Nor, Add, Sub, Xor, Lsl, Lsr, Asr, Cmp]
    };

    /// The result. A shift takes its distance modulo 32, as the game's own shifters do.
    #[inline(always)]
    pub fn apply(self, a: u32, b: u32) -> u32 {
        match self {
            AluOp::Nand => !(a & b),
            AluOp::Or => a | b,
            AluOp::And => a & b,
            AluOp::Nor => !(a | b),
            AluOp::Add => a.wrapping_add(b),
            AluOp::Sub => a.wrapping_sub(b),
            AluOp::Xor => a ^ b,
            AluOp::Lsl => a.wrapping_shl(b),
            AluOp::Lsr => a.wrapping_shr(b),
            AluOp::Asr => a.cast_signed().wrapping_shr(b).cast_unsigned(),
            AluOp::Cmp => {
                let less = a.cast_signed() < b.cast_signed();
                // In this form it needs few host registers.
                let unequal = 2 * (2 * u32::from(less) + u32::from(a < b));
                unequal + u32::from(a == b)
            }
            AluOp::Extra(ExtraOp::Mul) => a.wrapping_mul(b),
            AluOp::Extra(ExtraOp::Div) => a.checked_div(b).unwrap_or(0),
            AluOp::Extra(ExtraOp::Mod) => a.checked_rem(b).unwrap_or(a),
        }
    }

    /// Whether B is a distance.
    #[inline(always)]
    pub fn is_shift(self) -> bool {
        matches!(self, AluOp::Lsl | AluOp::Lsr | AluOp::Asr)
    }
}

/// When a jump is taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Condition {
    /// The bits of register A that are tested: 1 for equal, 2 for below, 4 for less.
    pub mask: u8,
    /// Whether it is taken when none of them is set, rather than when one is.
    pub inverted: bool,
}

impl Condition {
    /// Whether the jump is taken when register A holds `value`.
    #[inline(always)]
    pub fn holds(self, value: u32) -> bool {
        (value & u32::from(self.mask) != 0) != self.inverted
    }
}

/// What an instruction does with its D, A and B fields.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    /// Nothing.
    Nop,
    /// D = the next input.
    In,
    /// Outputs B.
    Out,
    /// D = the next key event.
    Keyboard,
    /// Sets screen setting A to B.
    Screen,
    /// D = the clock's low half; latches its high half.
    Time0,
    /// D = the latched high half.
    Time1,
    /// D = the instruction's own address.
    Counter,
    /// D = A op B.
    Alu(AluOp),
    /// Jumps to B if the condition holds for A.
    Jump(Condition),
    /// D = main memory at B.
    Load(Width),
    /// D = persistent memory at B.
    PersistentLoad,
    /// Main memory at B = A.
    Store(Width),
    /// Persistent memory at B = A.
    PersistentStore,
    /// An op that this machine does not have.
    Unknown,
}

impl Operation {
    /// Decodes the class and op fields.
    #[inline(always)]
    pub fn decode(class: u8, op: u8, extra: &ExtraOps) -> Operation {
        use Operation::*;
        match (class, op) {
            (0, 0) => Nop,
            (0, 1) => In,
            (0, 2) => Out,
            (0, 3) => Keyboard,
            (0, 4) => Screen,
            (0, 5) => Time0,
            (0, 6) => Time1,
            (0, 7) => Counter,
            (1, 0..=10) => Alu(AluOp::STOCK[usize::from(op)]),
            (1, _) => extra.get(op).map_or(Unknown, |op| Alu(AluOp::Extra(op))),
            (2, _) => Jump(Condition { mask: op & 7, inverted: op & 8 != 0 }),
            (3, 0) => Load(Width::Byte),
            (3, 1) => Load(Width::Half),
            (3, 2) => Load(Width::Word),
            (3, 3) => PersistentLoad,
            (3, 4) => Store(Width::Byte),
            (3, 5) => Store(Width::Half),
            (3, 6) => Store(Width::Word),
            (3, 7) => PersistentStore,
            _ => Unknown,
        }
    }

    /// Whether it writes register D.
    pub fn has_result(self) -> bool {
        use Operation::*;
        matches!(self, In | Keyboard | Time0 | Time1 | Counter | Alu(_) | Load(_) | PersistentLoad)
    }

    /// Whether it reads register A.
    pub fn reads_a(self) -> bool {
        use Operation::*;
        matches!(self, Screen | Alu(_) | Jump(_) | Store(_) | PersistentStore)
    }

    /// Whether it reads B.
    pub fn reads_b(self) -> bool {
        use Operation::*;
        self.reads_a() || matches!(self, Out | Load(_) | PersistentLoad)
    }
}
