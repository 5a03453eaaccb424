//! An ISA seen as a Symphony: the stock instructions, in whatever encoding its player chose.

/// The registers' names, in the order of their stock numbers.
pub(crate) const REGISTERS: [&str; 16] = [
    "zr", "r1", "r2", "r3", "r4", "r5", "r6", "r7", "r8", "r9", "r10", "r11", "r12", "r13", "sp",
    "flags",
];

/// How one ISA encodes Symphony. Words are as they are loaded, big-endian, from memory.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Symphony {
    pub(crate) forms: Vec<Encoding>,
    pub(crate) additions: Vec<Addition>,
    pub(crate) registers: [u32; 16],
    pub(crate) changed_bits: std::sync::OnceLock<u32>,
}

/// A one-word form whose meaning is known. The operands are named as in the stock word.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Encoding {
    /// Its name in stock Symphony, or `mul`, `div` or `mod`.
    pub mnemonic: &'static str,
    /// The word with all operand bits 0.
    pub fixed: u32,
    /// The register that takes the result. `cmp` has none: it always writes `flags`.
    pub d: Option<Field>,
    /// The first operand, or the register that is stored. A jump has none: it always tests `flags`.
    pub a: Option<Field>,
    /// The second operand, the address or the target, as a register.
    pub b: Option<Field>,
    /// The same, as 16 bits.
    pub immediate: Option<Field>,
    /// Which of the ISA's forms it is.
    pub(crate) form: usize,
    /// Whether the immediate may be written as a label.
    pub(crate) takes_label: bool,
}

/// Where in a word an operand lies.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Field {
    pub(crate) bits: Vec<u8>,
}

/// A form whose meaning is unknown, by its first word. It may cover known words too, so try those first.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Addition {
    /// Its name in the ISA.
    pub mnemonic: String,
    /// The bits that are the same in all its words.
    pub mask: u32,
    /// Their values.
    pub bits: u32,
    /// Which of the ISA's forms it is.
    pub(crate) form: usize,
}

/// Why an ISA is no Symphony. `Display` gives one sentence, without a full stop.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("this instruction set is no Symphony: {reason}")]
pub struct NotASymphony {
    pub(crate) reason: String,
}

impl Symphony {
    /// Every one-word form with a known meaning: the stock ones, then `mul`, `div` and `mod`.
    /// In a faulty ISA, two of them can give the same word.
    pub fn forms(&self) -> &[Encoding] {
        &self.forms
    }

    /// The form of `mnemonic` that has an immediate, or the one that has none.
    pub fn form(&self, mnemonic: &str, immediate: bool) -> Option<&Encoding> {
        self.forms.iter().find(|it| it.mnemonic == mnemonic && it.immediate.is_some() == immediate)
    }

    /// The forms of unknown meaning, but for those that only give known words.
    pub fn additions(&self) -> &[Addition] {
        &self.additions
    }

    /// The codes of `zr`, `r1` to `r13`, `sp` and `flags`. A bit that is the same in all sixteen is
    /// left out, and counts as part of [`Encoding::fixed`].
    pub fn registers(&self) -> [u32; 16] {
        self.registers
    }
}

impl Encoding {
    pub(crate) fn fields(&self) -> [&Option<Field>; 4] {
        [&self.d, &self.a, &self.b, &self.immediate]
    }

    /// The word with these codes for D, A and B, and this immediate, as far as it has them.
    pub(crate) fn word(&self, operands: [u32; 4]) -> u32 {
        self.fields().into_iter().zip(operands).fold(self.fixed, |word, (field, value)| {
            word | field.as_ref().map_or(0, |field| field.place(value))
        })
    }

    /// The bits that belong to no operand.
    pub fn mask(&self) -> u32 {
        let fields = self.fields().into_iter().flatten();
        !fields.fold(0, |all, field| all | field.place(u32::MAX))
    }
}

impl Field {
    /// The word's bit positions, the operand's least significant bit first.
    pub fn bits(&self) -> &[u8] {
        &self.bits
    }

    /// A word that is 0 but for `value` in this field.
    pub fn place(&self, value: u32) -> u32 {
        self.bits.iter().enumerate().fold(0, |word, (bit, at)| word | (value >> bit & 1) << at)
    }

    /// What `word` has in this field.
    pub fn read(&self, word: u32) -> u32 {
        self.bits.iter().enumerate().fold(0, |value, (bit, at)| value | (word >> at & 1) << bit)
    }
}
