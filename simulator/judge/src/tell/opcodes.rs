//! Says which of a `spec.isa`'s forms were checked, and where its Symphony has another opcode.

use super::diagnosis::{Repair, repair};
use super::repairs::Glossary;
use crate::task::Amendment;
use crate::task::symphony::language::Language;

/// Where a stock word has its op.
const OP: u32 = 0x0F00_0000;

pub fn checked(programs: usize, language: &Language) -> String {
    match language.forms[..] {
        [form] => format!("{programs} programs, of `{}`", form.mnemonic()),
        ref forms => format!("{programs} programs, over {} forms of instructions", forms.len()),
    }
}

impl Glossary for Language {
    fn describe(&self, &Amendment { ref forms, flipped }: &Amendment) -> Repair {
        let form = forms[0];
        let which = match forms.len() {
            1 if form.is_immediate() => " with an immediate",
            1 if self.has(form.twin()) => " with a register",
            _ => "",
        };
        let (name, old) = (form.mnemonic(), self.bare_word(form));
        let does = if name == "cmp" { "compares" } else { "does that" };
        let code = |word: u32| match flipped & !OP {
            0 => format!("op {}", (word & OP) >> 24),
            _ => format!("word {word:#010X}"),
        };
        let (was, is) = (code(old), code(old ^ flipped));
        let byte = flipped.leading_zeros() as usize / 8;
        let pattern = |word: u32| format!("{:08b}", word.to_be_bytes()[byte]);
        let change = |&form| {
            let word = self.bare_word(form);
            format!("{} in place of {}", pattern(word ^ flipped), pattern(word))
        };
        let changes: Vec<String> = forms.iter().map(change).collect();
        repair(
            format!("spec.isa gives `{name}`{which} {was}, while the circuit {does} on {is}"),
            format!("{is} there ({})", changes.join(", and ")),
        )
    }
}
