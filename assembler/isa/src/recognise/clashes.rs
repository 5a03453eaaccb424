//! Finds instructions of different meanings that can give the same word.

use crate::Isa;
use crate::encode::LineEncoder;
use symphony_files::diagnostic::{Diagnostic, Diagnostics, Sources, Span};
use symphony_files::printable;
use symphony_instructions::{Encoding, Encodings, Form};

/// Clashes past this many are not shown.
const MOST_CLASHES: usize = 5;

/// The shorthands of stock Symphony that are one word, with the line that each stands for.
const SHORTHANDS: [(&str, &str); 3] = [("mov", "or"), ("neg", "sub"), ("not", "nor")];

/// Two forms of the ISA with their mnemonics, and a word that both give.
struct Clash<'a> {
    sides: [(&'a str, usize); 2],
    word: u32,
}

impl Isa {
    /// The mistakes in a Symphony that the game lets pass: two instructions that mean different
    /// things and can give the same word. A CPU can only run one of them. The ISA's text is added to
    /// `sources` if they point into it.
    pub fn warnings(&self, mut sources: Sources) -> Diagnostics {
        let all = |symphony| clashes(symphony).into_iter().chain(stale_shorthands(self, symphony));
        let clashes: Vec<_> = self.as_symphony().into_iter().flat_map(all).collect();
        if clashes.is_empty() {
            return Diagnostics::new(sources, Vec::new());
        }
        let file = sources.add_at(
            &self.spec().file_name,
            self.spec().location.as_ref(),
            &*self.spec().text,
        );
        let warning = |Clash { mut sides, word }: Clash| {
            sides.sort_by_key(|&(_, form)| form);
            let [first, second] = sides.map(|(name, _)| printable(name));
            let [one, other] = sides
                .map(|(_, form)| Span::new(file, self.spec().forms[form].syntax.range.clone()));
            Diagnostic::warning(format!("`{first}` and `{second}` can give the same word"))
                .at(other)
                .label(one, format!("this can be {word:#010X}"))
                .label(other, "and so can this")
                .note(
                    "a CPU runs that word in one way only, so a program that uses both goes wrong",
                )
                .help("compare both bit patterns with your circuit, and mend the one that differs")
        };
        Diagnostics::new(sources, clashes.into_iter().take(MOST_CLASHES).map(warning).collect())
    }
}

fn clashes(symphony: &Encodings) -> Vec<Clash<'_>> {
    let (mut clashes, codes) = (Vec::new(), symphony.registers());
    for (index, one) in symphony.forms().iter().enumerate() {
        let mnemonic = one.form.mnemonic();
        let mut add = |other, word| {
            clashes.push(Clash { sides: [(mnemonic, one.definition), other], word });
        };
        for other in &symphony.forms()[index + 1..] {
            let word = common_word(codes, one, (other.mask, other.fixed), Some(other));
            let matters = |&word: &u32| ![one, other].iter().all(|it| is_idle(it, word, codes[0]));
            if let Some(word) = word.filter(matters) {
                add((other.form.mnemonic(), other.definition), word);
            }
        }
        // A wider form of the same instruction is no clash, and `nop` may be any idle word.
        let is_apart = |name: &str| one.form != Form::NOP && !name.eq_ignore_ascii_case(mnemonic);
        for other in symphony.additions().iter().filter(|it| is_apart(&it.mnemonic)) {
            let is_shorthand = SHORTHANDS.contains(&(&other.mnemonic, mnemonic));
            let word = common_word(codes, one, (other.mask, other.bits), None);
            if let Some(word) = word.filter(|_| other.definition != one.definition && !is_shorthand)
            {
                add((&other.mnemonic, other.definition), word);
            }
        }
    }
    clashes
}

/// A word of `one` that has `bits` under `mask`, and one of `codes` wherever it or `other` has a
/// register.
fn common_word(
    codes: [u32; 16],
    one: &Encoding,
    (mask, bits): (u32, u32),
    other: Option<&Encoding>,
) -> Option<u32> {
    if (one.fixed ^ bits) & one.mask & mask != 0 {
        return None;
    }
    let (mut settled, mut word) = (one.mask | mask, one.fixed | bits);
    for field in [one].into_iter().chain(other).flat_map(Encoding::register_fields) {
        let all = field.place(u32::MAX);
        // `zr` comes last, since it makes many instructions do nothing.
        word |= codes[1..].iter().chain(&codes[..1]).find_map(|&code| {
            Some(field.place(code)).filter(|placed| (placed ^ word) & all & settled == 0)
        })?;
        settled |= all;
    }
    Some(word)
}

/// Whether `word` does nothing as `encoding`: it is `nop`, or its result goes to `zr`.
fn is_idle(encoding: &Encoding, word: u32, zr: u32) -> bool {
    match (encoding.form, &encoding.d) {
        (Form::NOP, _) => true,
        (Form::IN | Form::KEYBOARD | Form::TIME_0, _) | (_, None) => false,
        (_, Some(d)) => d.read(word) == zr,
    }
}

/// A `mov`, `neg` or `not` that was left on its old op when the ALU was renumbered.
fn stale_shorthands<'a>(isa: &Isa, symphony: &'a Encodings) -> Vec<Clash<'a>> {
    let mut encoder = LineEncoder::new(isa);
    let mut clashes = Vec::new();
    for (name, meant) in SHORTHANDS {
        let copies = ["or", "add", "xor"];
        let is_right = |found: &str| found == meant || (name == "mov" && copies.contains(&found));
        for line in [format!("{name} r1, r2"), format!("{name} r1, 4660")] {
            let bytes = encoder.try_encode(&line, 0, &|_| None);
            let Some(word) = bytes.and_then(|it| it.try_into().ok()).map(u32::from_be_bytes) else {
                continue;
            };
            let known = symphony.forms().iter().find(|form| form.matches(word));
            // Only with A as `zr` is it the stock shorthand; there are other ways to write each.
            let is_from_zero = |form: &&Encoding| {
                form.a.as_ref().is_some_and(|a| a.read(word) == symphony.registers()[0])
            };
            if let Some(form) =
                known.filter(is_from_zero).filter(|it| !is_right(it.form.mnemonic()))
            {
                let sides = [(form.form.mnemonic(), form.definition), (name, encoder.last_form())];
                clashes.push(Clash { sides, word });
            }
        }
    }
    clashes
}
