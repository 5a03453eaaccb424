//! Finds instructions of different meanings that can give the same word.

use crate::Isa;
use crate::diagnostic::{Diagnostic, Diagnostics, Sources, Span};
use crate::encode::LineEncoder;
use crate::files::printable;
use crate::isa::symphony::{Encoding, Field, Symphony};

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
    /// things and can give the same word. A CPU can only run one of them.
    pub fn warnings(&self) -> Diagnostics {
        let mut sources = Sources::default();
        let warnings = self.warnings_in(&mut sources);
        Diagnostics::new(sources, warnings)
    }

    /// The same, with the ISA's text added to `sources` if they point into it.
    pub(crate) fn warnings_in(&self, sources: &mut Sources) -> Vec<Diagnostic> {
        let Ok(symphony) = self.as_symphony() else { return Vec::new() };
        let mut clashes = symphony.clashes();
        clashes.extend(stale_shorthands(self, symphony));
        if clashes.is_empty() {
            return Vec::new();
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
        clashes.into_iter().take(MOST_CLASHES).map(warning).collect()
    }
}

impl Symphony {
    fn clashes(&self) -> Vec<Clash<'_>> {
        let mut clashes = Vec::new();
        for (index, one) in self.forms.iter().enumerate() {
            let mut add = |other, word| {
                clashes.push(Clash { sides: [(one.mnemonic, one.form), other], word });
            };
            for other in &self.forms[index + 1..] {
                let word = self.common_word(one, (other.mask(), other.fixed), &registers(other));
                if let Some(word) = word.filter(|&word| !self.both_idle(word, one, other)) {
                    add((other.mnemonic, other.form), word);
                }
            }
            // A wider form of the same instruction is no clash, and `nop` may be any idle word.
            let is_apart =
                |name: &str| one.mnemonic != "nop" && !name.eq_ignore_ascii_case(one.mnemonic);
            for other in self.additions.iter().filter(|it| is_apart(&it.mnemonic)) {
                let is_shorthand = SHORTHANDS.contains(&(&other.mnemonic, one.mnemonic));
                let word = self.common_word(one, (other.mask, other.bits), &[]);
                if let Some(word) = word.filter(|_| other.form != one.form && !is_shorthand) {
                    add((&other.mnemonic, other.form), word);
                }
            }
        }
        clashes
    }

    /// A word of `one` that has `bits` under `mask`, and a register in each of `fields`.
    fn common_word(
        &self,
        one: &Encoding,
        (mask, bits): (u32, u32),
        fields: &[&Field],
    ) -> Option<u32> {
        if (one.fixed ^ bits) & one.mask() & mask != 0 {
            return None;
        }
        let (mut settled, mut word) = (one.mask() | mask, one.fixed | bits);
        for field in registers(one).iter().chain(fields) {
            let all = field.place(u32::MAX);
            // `zr` comes last, since it makes many instructions do nothing.
            let mut codes = self.registers.iter().cycle().skip(1).take(self.registers.len());
            word |= codes.find_map(|&code| {
                Some(field.place(code)).filter(|placed| (placed ^ word) & all & settled == 0)
            })?;
            settled |= all;
        }
        Some(word)
    }

    /// Whether `word` does nothing either way: `nop`, or a result that goes to `zr`.
    fn both_idle(&self, word: u32, one: &Encoding, other: &Encoding) -> bool {
        [one, other].iter().all(|form| match (form.mnemonic, &form.d) {
            ("nop", _) => true,
            ("in" | "keyboard" | "time_0", _) | (_, None) => false,
            (_, Some(d)) => d.read(word) == self.registers[0],
        })
    }
}

fn registers(form: &Encoding) -> Vec<&Field> {
    [&form.d, &form.a, &form.b].into_iter().flatten().collect()
}

/// A `mov`, `neg` or `not` that was left on its old op when the ALU was renumbered.
fn stale_shorthands<'a>(isa: &Isa, symphony: &'a Symphony) -> Vec<Clash<'a>> {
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
            let known = symphony.forms.iter().find(|form| word & form.mask() == form.fixed);
            // Only with A as `zr` is it the stock shorthand; there are other ways to write each.
            let is_from_zero = |form: &&Encoding| {
                form.a.as_ref().is_some_and(|a| a.read(word) == symphony.registers[0])
            };
            if let Some(form) = known.filter(is_from_zero).filter(|it| !is_right(it.mnemonic)) {
                let sides = [(form.mnemonic, form.form), (name, encoder.last_form())];
                clashes.push(Clash { sides, word });
            }
        }
    }
    clashes
}
