//! What an instruction word means, decoded by its fields as the circuit does.

use crate::operation::{ExtraOps, Operation};
use crate::register::Register;

/// Set in a word whose B is an immediate.
pub const IMMEDIATE_BIT: u32 = 1 << 28;
/// The bits of a word that give its class and its op.
pub(crate) const CLASS_AND_OP: u32 = 0x6F00_0000;

/// An instruction's B operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operand {
    /// A register's value.
    Register(Register),
    /// The low half of the word, zero-extended.
    Immediate(u16),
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

    /// The bits that the circuit looks at.
    pub(crate) fn used_bits(self) -> u32 {
        let operation = self.operation(&ExtraOps::USUAL);
        let d = if operation.has_result() { 0xF0_0000 } else { 0 };
        let a = if operation.reads_a() { 0xF_0000 } else { 0 };
        let b = match self.b() {
            _ if !operation.reads_b() => 0,
            Operand::Register(_) => 0x0F00,
            Operand::Immediate(_) => IMMEDIATE_BIT | 0xFFFF,
        };
        CLASS_AND_OP | d | a | b
    }
}
