//! What an instruction word means, decoded by its fields as the circuit does.

use std::fmt;

use crate::{ExtraOp, ExtraOps};

const REGISTER_NAMES: [&str; 16] = [
    "zr", "r1", "r2", "r3", "r4", "r5", "r6", "r7", "r8", "r9", "r10", "r11", "r12", "r13", "sp",
    "flags",
];

/// Set in a word whose B is an immediate.
pub(crate) const IMMEDIATE_BIT: u32 = 1 << 28;

/// The mnemonic of a word's top byte without the immediate bit, if it has one.
pub(crate) fn mnemonic(opcode: u8) -> Option<&'static str> {
    let class = [
        "nop in out keyboard screen time_0 time_1 counter",
        "nand or and nor add sub xor lsl lsr asr cmp",
        "- je jb jbe jl jle - - jmp jne jae ja jge jg",
        "load_8 load_16 load_32 pload store_8 store_16 store_32 pstore",
    ][usize::from(opcode >> 5 & 3)];
    class.split(' ').nth(usize::from(opcode & 0x1F)).filter(|&name| name != "-")
}

/// The reverse of [`mnemonic`].
pub(crate) fn opcode(name: &str) -> Option<u8> {
    (0..0x80).find(|&opcode| mnemonic(opcode) == Some(name))
}

/// One of the sixteen registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Register(Number);

/// As an enum, so that the compiler knows that it indexes sixteen registers with no check.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[rustfmt::skip]
enum Number { Zr, R1, R2, R3, R4, R5, R6, R7, R8, R9, R10, R11, R12, R13, Sp, Flags }

impl Register {
    /// Always 0.
    pub const ZR: Register = Register(Number::Zr);
    /// The stack pointer, by convention.
    pub const SP: Register = Register(Number::Sp);
    /// Where `cmp` leaves its result, by convention.
    pub const FLAGS: Register = Register(Number::Flags);

    /// The register that the low four bits of `number` name.
    #[inline(always)]
    #[rustfmt::skip]
    pub const fn new(number: u32) -> Self {
        use Number::*;
        Register(match number & 15 {
            0 => Zr, 1 => R1, 2 => R2, 3 => R3, 4 => R4, 5 => R5, 6 => R6, 7 => R7,
            8 => R8, 9 => R9, 10 => R10, 11 => R11, 12 => R12, 13 => R13, 14 => Sp, _ => Flags,
        })
    }

    /// All of them, from `zr` to `flags`.
    pub fn all() -> impl Iterator<Item = Register> {
        (0..16).map(Register::new)
    }

    /// The register with this name, in either letter case.
    pub fn from_name(name: &str) -> Option<Self> {
        Self::all().find(|register| register.name().eq_ignore_ascii_case(name))
    }

    /// Its number, 0 to 15.
    #[inline]
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    /// Its name in assembly.
    pub fn name(self) -> &'static str {
        REGISTER_NAMES[self.index()]
    }
}

impl fmt::Display for Register {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// An instruction's B operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operand {
    /// A register's value.
    Register(Register),
    /// The low half of the word, zero-extended.
    Immediate(u16),
}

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

/// What the ALU computes from A and B.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the variants are the mnemonics")]
#[non_exhaustive]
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
    pub(crate) const STOCK: [AluOp; 11] = {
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

    #[inline(always)]
    pub(crate) fn is_shift(self) -> bool {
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
#[non_exhaustive]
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
    pub(crate) fn decode(class: u8, op: u8, extra: &ExtraOps) -> Operation {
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
}

/// A 4-byte instruction word of stock Symphony.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Instruction(pub u32);

impl Instruction {
    /// 0 for devices, 1 for the ALU, 2 for jumps, 3 for memory.
    #[inline(always)]
    pub fn class(self) -> u8 {
        (self.0 >> 29) as u8 & 3
    }

    /// The op within the class, 0 to 15.
    #[inline(always)]
    pub fn op(self) -> u8 {
        (self.0 >> 24) as u8 & 15
    }

    /// The register that takes the result.
    #[inline(always)]
    pub fn d(self) -> Register {
        Register::new(self.0 >> 20)
    }

    /// The first operand.
    #[inline(always)]
    pub fn a(self) -> Register {
        Register::new(self.0 >> 16)
    }

    /// The second operand.
    #[inline(always)]
    pub fn b(self) -> Operand {
        if self.0 & IMMEDIATE_BIT != 0 {
            Operand::Immediate(self.0 as u16)
        } else {
            Operand::Register(Register::new(self.0 >> 8))
        }
    }

    /// What it does on a machine with these extra ALU ops.
    #[inline(always)]
    pub fn operation(self, extra: &ExtraOps) -> Operation {
        Operation::decode(self.class(), self.op(), extra)
    }
}
