//! What the source language knows of Symphony: which operands each instruction takes, and how its
//! shorthands are spelt in the 60 forms of the level "IO Devices". Encodings stay in the ISA.

use crate::source::{Dialect, Operand, Operation};
use std::sync::LazyLock;
use symphony_instructions::{STOCK_MNEMONICS, Shape};
use symphony_isa::{Isa, LineEncoder};

/// The largest immediate.
pub(super) const IMMEDIATE_MAX: i64 = 0xFFFF;
/// The bytes of one instruction.
pub(super) const WORD: u64 = 4;
/// The bytes of the longest `li`.
pub(super) const LONGEST_LI: u64 = 3 * WORD;

/// Few lines have more bytes.
const USUAL_LINE: usize = 64;

/// What can stand in one place of an instruction.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Slot {
    Register,
    /// A register or a number. The game takes no label here.
    Number,
    /// A register, a number or a label.
    Any,
    /// A number or a label.
    Target,
    /// A register or a number, in `[ ]`.
    Address,
    /// Any 32 bits.
    Wide,
}

#[derive(Clone, Copy)]
pub(crate) struct Mnemonic {
    pub name: &'static str,
    pub slots: &'static [Slot],
}

const SHORTHANDS: &[Mnemonic] = {
    use Slot::*;
    &[
        Mnemonic { name: "mov", slots: &[Register, Any] },
        Mnemonic { name: "neg", slots: &[Register, Any] },
        Mnemonic { name: "not", slots: &[Register, Any] },
        Mnemonic { name: "push", slots: &[Register] },
        Mnemonic { name: "pop", slots: &[Register] },
        Mnemonic { name: "call", slots: &[Any] },
        Mnemonic { name: "ret", slots: &[] },
        Mnemonic { name: "li", slots: &[Register, Wide] },
    ]
};

/// Symphony's instructions, and then the shorthands.
pub(crate) static MNEMONICS: LazyLock<Vec<Mnemonic>> = LazyLock::new(|| {
    use Slot::*;
    let slots = |shape| -> &[Slot] {
        match shape {
            Shape::Bare => &[],
            Shape::Read => &[Register],
            Shape::Write => &[Number],
            Shape::Pair => &[Register, Number],
            Shape::Alu => &[Register, Register, Any],
            Shape::Jump => &[Any],
            Shape::Branch => &[Target],
            Shape::Load => &[Register, Address],
            Shape::Store => &[Address, Register],
        }
    };
    let stock = STOCK_MNEMONICS.iter().map(|it| Mnemonic { name: it.name, slots: slots(it.shape) });
    stock.chain(SHORTHANDS.iter().copied()).collect()
});

/// An instruction that means what it does in stock Symphony.
pub(super) struct Stock<'a> {
    operands: Operands<'a>,
    row: u8,
    /// Whether the ISA has it, so that it need not be spelt out.
    pub native: bool,
}

/// One pointer wide, since a program may have millions of instructions.
pub(super) enum Operands<'a> {
    AsRead(&'a Operation),
    /// Those that touch their mnemonic.
    ReadAgain(Box<Operation>),
}

impl<'a> Stock<'a> {
    /// `row` is the mnemonic's place in [`MNEMONICS`].
    pub fn new(row: usize, operands: Operands<'a>, native: bool) -> Self {
        Self { operands, row: row as u8, native }
    }

    pub fn row(&self) -> usize {
        self.row.into()
    }

    pub fn mnemonic(&self) -> &'static Mnemonic {
        &MNEMONICS[self.row()]
    }

    pub fn operands(&self) -> &[Operand] {
        let operation = match &self.operands {
            Operands::AsRead(operation) => *operation,
            Operands::ReadAgain(operation) => operation,
        };
        operation.operands.as_deref().unwrap_or_default()
    }
}

/// Whether an ISA is a Symphony, or stock Symphony as far as its player has got.
pub(crate) fn is_symphony(isa: &Isa) -> bool {
    let is_stock = |line: &&str| encode(isa, line) == encode(Isa::symphony(), line);
    isa.as_symphony().is_ok()
        || ["add r1, r2, r3", "xor sp, flags, 7", "jmp 4"].iter().all(is_stock)
}

/// The bytes of a line, in which `x` is a label.
fn encode(isa: &Isa, line: &str) -> Option<Vec<u8>> {
    let label = |name: &str| (name == "x").then_some(0x1234);
    LineEncoder::new(isa).try_encode(line, 0, &label).map(Vec::from)
}

/// How an ISA has a stock instruction.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Presence {
    /// In all its forms, and no others.
    Stock,
    /// In some of its forms or none, so a shorthand must be spelt out.
    Lacking,
    /// With other forms, or another meaning.
    Own,
}

pub(super) fn is_mnemonic(word: &str, dialect: Dialect) -> bool {
    dialect.isa.has_mnemonic(word) || (dialect.symphony && find(word).is_some())
}

pub(super) fn find(word: &str) -> Option<&'static Mnemonic> {
    row_of(word).map(|row| &MNEMONICS[row])
}

pub(super) fn row_of(word: &str) -> Option<usize> {
    MNEMONICS.iter().position(|mnemonic| mnemonic.name.eq_ignore_ascii_case(word))
}

impl Mnemonic {
    /// The line with these operands.
    pub fn line(&self, operands: &[impl AsRef<str>]) -> String {
        let mut line = String::with_capacity(USUAL_LINE);
        self.write(operands, &mut line);
        line
    }

    /// Adds that line to a text.
    pub fn write(&self, operands: &[impl AsRef<str>], line: &mut String) {
        line.push_str(self.name);
        for (index, (slot, operand)) in self.slots.iter().zip(operands).enumerate() {
            line.push_str(if index == 0 { " " } else { ", " });
            match slot {
                Slot::Address => line.extend(["[", operand.as_ref(), "]"]),
                _ => line.push_str(operand.as_ref()),
            }
        }
    }

    /// As in `add REGISTER, REGISTER, VALUE`.
    pub fn usage(&self) -> String {
        let describe = |slot: &Slot| match slot {
            Slot::Register => "REGISTER",
            Slot::Number | Slot::Any | Slot::Wide => "VALUE",
            Slot::Target => "LABEL",
            Slot::Address => "ADDRESS",
        };
        self.line(&self.slots.iter().map(describe).collect::<Vec<_>>())
    }

    /// Whether it stands for other instructions.
    pub fn is_shorthand(&self) -> bool {
        SHORTHANDS.iter().any(|it| it.name == self.name)
    }

    /// How an ISA for which [`is_symphony`] holds has it.
    pub fn presence_in(&self, isa: &Isa) -> Presence {
        let count = isa.syntaxes(self.name).count();
        if count == 0 {
            return Presence::Lacking;
        }
        // What the operations mean is told by a Symphony's own words, and else by the stock ones.
        let reference = if isa.as_symphony().is_ok() { isa } else { Isa::symphony() };
        let mut samples = vec![self.sample(true), self.sample(false)];
        samples.dedup();
        samples.retain(|operands| encode(Isa::symphony(), &self.line(operands)).is_some());
        let mut found = 0;
        for operands in &samples {
            let Some(bytes) = encode(isa, &self.line(operands)) else { continue };
            let parts = self.spelt_out(operands).into_iter().map(|line| encode(reference, &line));
            if parts.collect::<Option<Vec<_>>>().map(|it| it.concat()) != Some(bytes) {
                return Presence::Own;
            }
            found += 1;
        }
        match count <= found {
            true if found == samples.len() => Presence::Stock,
            true if self.is_shorthand() => Presence::Lacking,
            _ => Presence::Own,
        }
    }

    /// Operands for it, with registers wherever they can stand or with as few as can be.
    fn sample(&self, registers: bool) -> Vec<String> {
        let operand = |(slot, register): (&Slot, &str)| match slot {
            Slot::Register => register.into(),
            _ if registers => register.into(),
            Slot::Any | Slot::Target => "x".into(),
            _ => "4660".into(),
        };
        self.slots.iter().zip(["r1", "r2", "r3"]).map(operand).collect()
    }

    /// The bytes that it takes; for `li`, the fewest.
    pub fn size(&self) -> u64 {
        WORD * self.parts().len().max(1) as u64
    }

    /// The IO-level lines that it stands for, if it is a shorthand but `li`, for [`fill`].
    pub fn parts(&self) -> &'static [&'static str] {
        match self.name {
            "mov" => &["or A, zr, B"],
            "neg" => &["sub A, zr, B"],
            "not" => &["nor A, zr, B"],
            "push" => &["sub sp, sp, 4", "store_32 [sp], A"],
            "pop" => &["load_32 A, [sp]", "add sp, sp, 4"],
            "call" => &[
                "counter flags",
                "add flags, flags, 20",
                "sub sp, sp, 4",
                "store_32 [sp], flags",
                "jmp A",
            ],
            "ret" => &["load_32 flags, [sp]", "add sp, sp, 4", "jmp flags"],
            _ => &[],
        }
    }

    /// The IO-level lines that have the same bytes.
    pub fn spelt_out(&self, operands: &[String]) -> Vec<String> {
        let filled = |part: &&str| {
            let mut line = String::new();
            fill(part, operands, &mut line);
            line
        };
        match self.parts() {
            [] => vec![self.line(operands)],
            parts => parts.iter().map(filled).collect(),
        }
    }
}

/// Adds a part of a shorthand to a text, with the operands in place of `A` and `B`.
pub(super) fn fill(part: &str, operands: &[impl AsRef<str>], line: &mut String) {
    let mut rest = part;
    while let Some(at) = rest.bytes().position(|byte| byte.is_ascii_uppercase()) {
        line.extend([&rest[..at], operands[usize::from(rest.as_bytes()[at] - b'A')].as_ref()]);
        rest = &rest[at + 1..];
    }
    line.push_str(rest);
}

/// The instruction that takes a shorthand's last operand, or else `mnemonic` itself.
pub(super) fn last_instruction(mnemonic: &str) -> &str {
    match mnemonic {
        "mov" | "li" => "or",
        "neg" => "sub",
        "not" => "nor",
        "call" => "jmp",
        other => other,
    }
}

/// The steps that put `value` in a register, each an ALU op and its immediate. The first works on
/// zero, the others on the result so far.
pub(super) fn load_steps(value: u32) -> impl Iterator<Item = (&'static str, u32)> {
    let fits = |immediate: u32| i64::from(immediate) <= IMMEDIATE_MAX;
    let single = |value: u32| {
        let ways = [("or", value), ("sub", value.wrapping_neg()), ("nor", !value)];
        ways.into_iter().find(|&(_, immediate)| fits(immediate))
    };
    if let Some(step) = single(value) {
        return [Some(step), None, None].into_iter().flatten();
    }
    // A first step gives -0x10000 to 0xFFFF. Only a shift, or a sum just past those, gets further.
    let (low_zeros, high_zeros) = (value.trailing_zeros(), value.leading_zeros());
    let second_steps = [
        (value >> low_zeros, ("lsl", low_zeros)),
        (((value as i32) >> low_zeros) as u32, ("lsl", low_zeros)),
        (value << high_zeros, ("lsr", high_zeros)),
        (value.wrapping_sub(0xFFFF), ("add", 0xFFFF)),
        (value.wrapping_add(0xFFFF), ("sub", 0xFFFF)),
    ];
    let two = |(first, second)| Some([Some(single(first)?), Some(second), None]);
    let three = [("or", value >> 16), ("lsl", 16), ("or", value & 0xFFFF)].map(Some);
    second_steps.into_iter().find_map(two).unwrap_or(three).into_iter().flatten()
}
