//! The words that a source may use without defining them, and what to say of each.

use crate::lower::{FUNCTIONS, MNEMONICS, Presence, is_symphony};
use crate::source::{DIRECTIVES, library_names};
use rustc_hash::FxHashMap;
use std::ops::Range;
use symphony_isa::{Isa, OperandKind, Syntax};

/// A line for each: the words, how one is written if the ISA does not say, and what it does.
const MEANINGS: &str = include_str!("meanings.txt");
const KEYWORDS: [&str; 3] = ["const", "include", "pub"];
const WIDTHS: [&str; 8] = ["U8", "U16", "U32", "U64", "S8", "S16", "S32", "S64"];

/// What sort of thing a [`Word`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum WordKind {
    /// A mnemonic, or a shorthand.
    Instruction,
    /// An entry of one of the ISA's fields.
    Register,
    /// Also `const` and the like.
    Directive,
    /// `U8` and the like.
    Width,
    /// It is called in an expression.
    Function,
    /// What `.use` may name.
    Library,
}

/// One word of the language or of an ISA.
pub struct Word {
    /// As it is written.
    pub name: String,
    /// What it is.
    pub kind: WordKind,
    /// The ways to write it.
    pub usages: Vec<Usage>,
    /// What it does, if that is known.
    pub about: String,
    /// The cycles that it takes, if they are known and always the same.
    pub cycles: Option<u64>,
}

/// One way to write an instruction, a directive or a call.
#[derive(Clone)]
pub struct Usage {
    /// The whole line.
    pub text: String,
    /// Where each operand is in it.
    pub operands: Vec<Range<usize>>,
    /// The description that the ISA gives this form.
    pub about: String,
}

impl Usage {
    /// `name A, B` or `name(A, B)`.
    fn plain(text: &str) -> Self {
        let mut start = text.find([' ', '(']).map_or(text.len(), |at| at + 1);
        let operands = text[start..].trim_end_matches(')').split(", ").map(|operand| {
            start += operand.len() + 2;
            start - 2 - operand.len()..start - 2
        });
        let operands = operands.filter(|range| !range.is_empty()).collect();
        Self { text: text.into(), operands, about: String::new() }
    }

    fn of_form(syntax: &Syntax, about: &str) -> Self {
        let (text, mut end) = (&syntax.text, 0);
        let operands = syntax.operands.iter().filter_map(|operand| {
            let start = end + text[end..].find(&format!("%{}", operand.name))?;
            let close = if matches!(operand.kind, OperandKind::Types(_)) { ')' } else { ']' };
            end = start + text[start..].find(close)? + 1;
            Some(start..end)
        });
        Self { operands: operands.collect(), text: text.clone(), about: about.into() }
    }
}

/// All the words that there are with one ISA.
pub struct Vocabulary {
    /// Whether an instruction is words of four bytes, each of which takes a cycle.
    pub is_symphony: bool,
    words: Vec<Word>,
    places: FxHashMap<(WordKind, String), usize>,
}

impl Vocabulary {
    /// Those of `isa`, and those of the language.
    pub fn new(isa: &Isa) -> Self {
        let mut all =
            Self { is_symphony: is_symphony(isa), words: Vec::new(), places: Default::default() };
        for (syntax, description) in isa.definitions() {
            let Some(mnemonic) = syntax.mnemonic() else { continue };
            let usage = Usage::of_form(syntax, description);
            all.word(WordKind::Instruction, mnemonic).usages.push(usage);
        }
        for mnemonic in if all.is_symphony { &MNEMONICS[..] } else { &[] } {
            let presence = mnemonic.presence_in(isa);
            let is_spelt_out = presence == Presence::Lacking && mnemonic.is_shorthand();
            if is_spelt_out || presence == Presence::Stock {
                let word = all.word(WordKind::Instruction, mnemonic.name);
                word.usages.extend(is_spelt_out.then(|| Usage::plain(&mnemonic.usage())));
                word.about = meaning(mnemonic.name).1.into();
                word.cycles = (mnemonic.name != "li").then_some(mnemonic.size() / 4);
            }
        }
        for (field, entries) in isa.field_types() {
            for (entry, number) in entries.iter().filter(|(entry, _)| !entry.is_empty()) {
                all.word(WordKind::Register, entry).about =
                    format!("Number {number} of the ISA's `{field}`.");
            }
        }
        let directives =
            DIRECTIVES.iter().chain(&KEYWORDS).map(|&it| (WordKind::Directive, it, ""));
        let widths = WIDTHS.iter().map(|&it| (WordKind::Width, it, ""));
        let functions = FUNCTIONS.iter().map(|&(it, usage)| (WordKind::Function, it, usage));
        for (kind, name, usage) in directives.chain(widths).chain(functions) {
            let ((operands, about), word) = (meaning(name), all.word(kind, name));
            let written = format!("{name} {operands}");
            word.usages = vec![Usage::plain(if usage.is_empty() { written.trim() } else { usage })];
            word.about = about.into();
        }
        library_names().into_iter().for_each(|name| _ = all.word(WordKind::Library, name));
        all
    }

    /// In the order of the ISA.
    pub fn words(&self) -> &[Word] {
        &self.words
    }

    /// The word of this kind that is written so, or so in another letter case.
    pub fn find(&self, kind: WordKind, name: &str) -> Option<&Word> {
        let place = |name: String| self.places.get(&(kind, name));
        let found = place(name.into())
            .or_else(|| place(name.to_ascii_lowercase()))
            .or_else(|| place(name.to_ascii_uppercase()));
        Some(&self.words[*found?])
    }

    fn word(&mut self, kind: WordKind, name: &str) -> &mut Word {
        let place = *self.places.entry((kind, name.into())).or_insert_with(|| {
            let (usages, about) = Default::default();
            self.words.push(Word { name: name.into(), kind, usages, about, cycles: None });
            self.words.len() - 1
        });
        &mut self.words[place]
    }
}

/// A word's operands, and what it does.
fn meaning(word: &str) -> (&'static str, &'static str) {
    let found = MEANINGS.lines().find_map(|line| {
        let (words, rest) = line.split_once('|')?;
        words.split_whitespace().any(|it| it == word).then(|| rest.split_once('|'))?
    });
    found.map_or(("", ""), |(operands, about)| (operands.trim(), about.trim()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_word_of_the_language_and_of_symphony_is_explained() {
        for isa in [Isa::symphony(), Isa::io_level()] {
            let vocabulary = Vocabulary::new(isa);
            let words = vocabulary.words().iter().filter(|word| word.kind != WordKind::Library);
            let bare: Vec<_> = words.filter(|it| it.about.is_empty()).map(|it| &it.name).collect();
            assert!(bare.is_empty(), "add {bare:?} to meanings.txt");
        }
    }
}
