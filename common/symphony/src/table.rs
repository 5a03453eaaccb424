//! The table of instructions: their names, their op codes and how their operands are written.

use std::fmt;

use crate::instruction::{IMMEDIATE_BIT, Instruction, Operand};
use crate::operation::{AluOp, ExtraOps, Operation};
use crate::register::Register;

/// How an instruction's operands are written. B is a register or an immediate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// It has none.
    Bare,
    /// `D`
    Read,
    /// `B`, a value.
    Write,
    /// `A, B`
    Pair,
    /// `D, A, B`
    Alu,
    /// `B`, a target.
    Jump,
    /// `B`, a target that is always an immediate.
    Branch,
    /// `D, [B]`
    Load,
    /// `[B], A`
    Store,
}

/// A row of the table.
#[derive(Debug)]
pub struct Mnemonic {
    /// Its name in stock Symphony.
    pub name: &'static str,
    /// Its class and op: the top byte of its stock word, without the immediate bit.
    pub opcode: u8,
    /// Its operands.
    pub shape: Shape,
}

macro_rules! table {
    ($($constant:ident $name:literal $opcode:literal $shape:ident,)*) => {
        /// Stock Symphony's instructions in the order of its `spec.isa`, which decides what `jbe5`
        /// means, and then the three that players add.
        pub const MNEMONICS: &[Mnemonic] =
            &[$(Mnemonic { name: $name, opcode: $opcode, shape: Shape::$shape }),*];

        /// Each [`Mnemonic::opcode`] by name.
        pub mod opcode {
            $(#[doc = $name] pub const $constant: u8 = $opcode;)*
        }

        /// Each instruction's form with no immediate.
        impl Form {
            $(#[doc = $name] pub const $constant: Form = Form($opcode);)*
        }
    };
}

table! {
    NOP "nop" 0x00 Bare,
    IN "in" 0x01 Read,
    OUT "out" 0x02 Write,
    KEYBOARD "keyboard" 0x03 Read,
    SCREEN "screen" 0x04 Pair,
    TIME_0 "time_0" 0x05 Read,
    TIME_1 "time_1" 0x06 Read,
    COUNTER "counter" 0x07 Read,
    NAND "nand" 0x20 Alu,
    OR "or" 0x21 Alu,
    AND "and" 0x22 Alu,
    NOR "nor" 0x23 Alu,
    ADD "add" 0x24 Alu,
    SUB "sub" 0x25 Alu,
    XOR "xor" 0x26 Alu,
    LSL "lsl" 0x27 Alu,
    LSR "lsr" 0x28 Alu,
    ASR "asr" 0x29 Alu,
    CMP "cmp" 0x2A Pair,
    JMP "jmp" 0x48 Jump,
    JE "je" 0x41 Branch,
    JNE "jne" 0x49 Branch,
    JB "jb" 0x42 Branch,
    JAE "jae" 0x4A Branch,
    JBE "jbe" 0x43 Branch,
    JA "ja" 0x4B Branch,
    JL "jl" 0x44 Branch,
    JGE "jge" 0x4C Branch,
    JLE "jle" 0x45 Branch,
    JG "jg" 0x4D Branch,
    LOAD_8 "load_8" 0x60 Load,
    LOAD_16 "load_16" 0x61 Load,
    LOAD_32 "load_32" 0x62 Load,
    PLOAD "pload" 0x63 Load,
    STORE_8 "store_8" 0x64 Store,
    STORE_16 "store_16" 0x65 Store,
    STORE_32 "store_32" 0x66 Store,
    PSTORE "pstore" 0x67 Store,
    MUL "mul" 0x2B Alu,
    DIV "div" 0x2C Alu,
    MOD "mod" 0x2D Alu,
}

/// The rows that the level "IO Devices" has.
pub const STOCK_MNEMONICS: &[Mnemonic] = MNEMONICS.split_at(MNEMONICS.len() - 3).0;

const IMMEDIATE: u8 = (IMMEDIATE_BIT >> 24) as u8;

impl Mnemonic {
    /// The row with this opcode.
    pub fn of(opcode: u8) -> Option<&'static Mnemonic> {
        MNEMONICS.iter().find(|row| row.opcode == opcode)
    }

    /// The row with this name.
    pub fn named(name: &str) -> Option<&'static Mnemonic> {
        MNEMONICS.iter().find(|row| row.name == name)
    }

    /// Its one or two forms, that with an immediate last.
    pub fn forms(&self) -> impl Iterator<Item = Form> + use<> {
        let plain = Form(self.opcode);
        let has_b = !matches!(self.shape, Shape::Bare | Shape::Read);
        let forms =
            [(self.shape != Shape::Branch).then_some(plain), has_b.then(|| plain.immediate())];
        forms.into_iter().flatten()
    }

    /// The line of assembly with those of the operands that it has.
    pub fn line(&self, [d, a, b]: [&str; 3]) -> String {
        let name = self.name;
        match self.shape {
            Shape::Bare => name.to_owned(),
            Shape::Read => format!("{name} {d}"),
            Shape::Write | Shape::Jump | Shape::Branch => format!("{name} {b}"),
            Shape::Pair => format!("{name} {a}, {b}"),
            Shape::Alu => format!("{name} {d}, {a}, {b}"),
            Shape::Load => format!("{name} {d}, [{b}]"),
            Shape::Store => format!("{name} [{b}], {a}"),
        }
    }
}

/// An instruction with one kind of B: the top byte of its stock word.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Form(u8);

impl Form {
    /// The 60 forms of the level "IO Devices".
    pub fn stock() -> impl Iterator<Item = Form> {
        STOCK_MNEMONICS.iter().flat_map(Mnemonic::forms)
    }

    /// The form of a stock word.
    pub fn of(instruction: Instruction) -> Form {
        Form((instruction.0 >> 24) as u8 & 0x7F)
    }

    /// The same instruction with an immediate.
    pub const fn immediate(self) -> Form {
        Form(self.0 | IMMEDIATE)
    }

    /// Whether its B is an immediate.
    pub fn is_immediate(self) -> bool {
        self.0 & IMMEDIATE != 0
    }

    /// The same instruction with the other kind of B.
    pub fn twin(self) -> Form {
        Form(self.0 ^ IMMEDIATE)
    }

    /// Its [`Mnemonic::opcode`].
    pub fn opcode(self) -> u8 {
        self.0 & !IMMEDIATE
    }

    /// Its name, or `?` if the table has none for it.
    pub fn mnemonic(self) -> &'static str {
        Mnemonic::of(self.opcode()).map_or("?", |row| row.name)
    }

    /// What it does.
    pub fn operation(self) -> Operation {
        Instruction(u32::from(self.0) << 24).operation(&ExtraOps::USUAL)
    }

    /// Whether it is `mul`, `div` or `mod`.
    pub fn is_extra(self) -> bool {
        matches!(self.operation(), Operation::Alu(AluOp::Extra(_)))
    }

    /// The stock word with those of the operands that it has. `b` is a register or an immediate.
    pub fn with(self, d: u32, a: u32, b: u32) -> Instruction {
        let (operation, flags) = (self.operation(), Register::FLAGS.index() as u32);
        let d = match operation {
            Operation::Alu(AluOp::Cmp) => flags,
            _ if operation.has_result() => d & 15,
            _ => 0,
        };
        let a = match operation {
            Operation::Jump(_) => flags,
            _ if operation.reads_a() => a & 15,
            _ => 0,
        };
        let b = match self.is_immediate() {
            _ if !operation.reads_b() => 0,
            true => b & 0xFFFF,
            false => (b & 15) << 8,
        };
        Instruction(u32::from(self.0) << 24 | d << 20 | a << 16 | b)
    }
}

/// A number as a programmer would write it.
pub fn number(value: impl Into<u64>) -> String {
    match value.into() {
        small @ ..=32 => small.to_string(),
        large => format!("{large:#X}"),
    }
}

/// As a line of assembly, or as data if the table has no row for it.
impl fmt::Display for Instruction {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let b = match self.b() {
            Operand::Register(register) => register.to_string(),
            Operand::Immediate(value) => number(value),
        };
        match Mnemonic::of(Form::of(*self).opcode()) {
            Some(row) => f.pad(&row.line([self.d().name(), self.a().name(), &b])),
            None => write!(f, "U32 {:#010X}", self.0),
        }
    }
}
