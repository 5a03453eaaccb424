//! Says what was proved, or what was not and why.

use std::fmt;

use symphony_files::number::counted;
use symphony_isa::list;

use crate::task::Gap;
use crate::task::part::Part;
use crate::task::symphony::language::Language;

/// What follows "Proved right:" for a Symphony.
pub fn of_forms(language: &Language) -> String {
    match language.forms[..] {
        [form] => format!("`{}`, for every operand and state", form.mnemonic()),
        ref forms => {
            format!("all {} forms of instruction, for every operand and state", forms.len())
        }
    }
}

/// The same for a part.
pub fn of_part(part: &Part) -> String {
    let inputs = if part.has_memory { "every series of inputs" } else { "every input" };
    match part.spec.rule {
        Some(_) => format!("for {inputs} that the level allows"),
        None => format!("the same outputs, for {inputs}"),
    }
}

/// A sentence.
impl fmt::Display for Gap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let why = match self {
            Gap::Forms(forms) => {
                let mut names = Vec::from_iter(forms.iter().map(|it| it.mnemonic()));
                names.sort_unstable();
                names.dedup();
                let names = list(&names);
                return write!(
                    f,
                    "It is proved for all but {names}, where the proof reached its limit."
                );
            }
            &Gap::Ticks(ticks @ 1..) => {
                return write!(
                    f,
                    "It is proved right only for {} from a reset, as its memory could not be \
                     matched with a right circuit's.",
                    counted(ticks as u64, "tick")
                );
            }
            Gap::Kind => "there is no proof for this kind of circuit",
            Gap::Late => "a proof needs a CPU that takes one tick for each instruction",
            Gap::Effort | Gap::Ticks(0) => "the proof reached its limit",
            Gap::Size => "the circuit is too large",
            Gap::Ram => "it has a RAM with too many addresses to follow",
            Gap::Persistent => "it is unclear which RAM is persistent memory",
            Gap::State => {
                "from some state it differs from a right CPU, but no program was found that gets there"
            }
            Gap::Pins => "some of its pins were not checked in full",
        };
        write!(f, "It is not proved for every input: {why}.")
    }
}
