//! Recognises the mistakes that people commonly make, to name the cause and offer a fix.

use super::matcher::Wanted;
use super::names::{Constant, Names};
use crate::Isa;
use crate::scan::{NumberError, Problem, Scanner, is_name_byte, is_space, show};
use crate::spec::form::syntax::{Size, Type};
use std::ops::Range;
use symphony_files::diagnostic::closest;

const NO_EXPRESSIONS: &str = "the game has no expressions; `assembler build` works them out";
const KEYWORDS: [&str; 3] = ["const", "include", "pub"];

pub(super) fn bare_number(start: Scanner) -> Problem {
    let problem = Problem::new(start.next_item(), "a statement cannot start with a number");
    if start.moved_to(start.next_item().end).eat(":") {
        return problem.help("a label starts with a letter or `_`");
    }
    problem.help("data needs its size before each value, as in `U8 1 U8 2`")
}

fn wrong_case(range: Range<usize>, written: &str, right: &str) -> Problem {
    let case = if written < right { "upper" } else { "lower" };
    Problem::new(range, format!("`{written}` has {case} case where the game does not allow it"))
        .label("the game tells upper case from lower")
        .help(format!("write `{right}`"))
        .replace_with(right)
}

/// The word among `known` that differs from `word` only in case.
fn in_other_case<'a>(word: &str, mut known: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    known.find(|known| *known != word && known.eq_ignore_ascii_case(word))
}

/// For a line that is no form of the ISA, nor close to one.
pub(super) fn unknown_statement(isa: &Isa, line: Scanner) -> Problem {
    let range = line.next_item();
    let mut after = line.moved_to(range.end);
    if let Some(problem) = after.foreign_character().or_else(|| line.foreign_character()) {
        return problem;
    }
    let word = show(&line.text[range.clone()]);
    let words = || isa.mnemonics().chain(KEYWORDS).chain(["U8", "U16", "U32", "U64"]);
    if let Some(right) = in_other_case(&word, words()) {
        return wrong_case(range, &word, right);
    }
    after.blanks();
    let is_symphony = isa.has_mnemonic("time_0");
    let help = match word.as_bytes() {
        [b'.', ..] if after.eat(":") => {
            "the game has no local labels; `assembler build` has".into()
        }
        [b'.', ..] => "the game has no directives; `assembler build` has".into(),
        [b'#'] => comment_markers(isa),
        [b','] => "data needs its size before each value, with no commas: `U8 1 U8 2`".into(),
        [b'+' | b'-' | b'*' | b'/' | b'<' | b'>' | b'|' | b'&' | b'('] => NO_EXPRESSIONS.into(),
        _ if after.eat(":") => "a label's colon must touch its name".into(),
        _ if isa.is_field_entry(&word) => {
            "this name is in the ISA, but no form fits what follows it".into()
        }
        b"mul" | b"div" | b"mod" if is_symphony => {
            "stock Symphony has no `mul`, `div` or `mod`: use shifts and adds, \
             or give your own spec.isa with `--isa`"
                .into()
        }
        _ if Isa::symphony().has_mnemonic(&word) && is_symphony => {
            "this ISA lacks that alias of Symphony's; `assembler build` writes it out".into()
        }
        _ => String::new(),
    };
    let problem = match line.clone().name() {
        Some(_) => Problem::new(range, format!("there is no instruction `{word}`"))
            .label("not in this ISA"),
        None => line.expected("a statement"),
    };
    if !help.is_empty() {
        return problem.help(help);
    }
    closest(&word, words()).into_iter().fold(problem, Problem::did_you_mean)
}

fn comment_markers(isa: &Isa) -> String {
    match isa.comments().line.first() {
        Some(marker) => format!("a comment starts with `{marker}`"),
        None => "this ISA has no line comments".into(),
    }
}

pub(super) fn undefined_label(isa: &Isa, name: &str, range: Range<usize>) -> Problem {
    match in_other_case(name, isa.field_entries()) {
        Some(right) => wrong_case(range, name, right),
        None => Problem::new(range, format!("there is no label `{name}`")).label("never defined"),
    }
}

/// A plain cause for the failure at `place`, where the forms of `line` had these `wants`.
pub(super) fn operand(
    isa: &Isa,
    line: Scanner,
    place: Scanner,
    wants: &[Wanted],
    names: &dyn Names,
) -> Option<Problem> {
    let types = wants.iter().flat_map(|wanted| match wanted {
        Wanted::Operand(operand) => operand.types(),
        _ => &[],
    });
    let types: Vec<_> = types.copied().collect();
    let sizes = types.iter().filter_map(|kind| match kind {
        Type::Immediate(size) => Some(*size),
        _ => None,
    });
    let widest = sizes.max_by_key(|size| (size.bits, size.signed));
    let range = place.next_item();
    let word = show(&place.text[range.clone()]);

    if let Some(right) = in_other_case(&word, isa.field_entries()) {
        return Some(wrong_case(range, &word, right));
    }
    if types.is_empty() {
        return broken_word(isa, line, place);
    }
    if let Some((value, range)) = number(place, names) {
        let text = show(&place.text[range.clone()]);
        return match widest {
            Some(size) => Some(out_of_range(isa, line, range, value, size)),
            None if types.contains(&Type::Label) => Some(
                Problem::new(range, format!("`{text}` is a number, but only a label can go here"))
                    .help("put a label at that address"),
            ),
            None => None,
        };
    }
    if widest.is_some() && place.clone().signed() == Err(NumberError::Malformed) {
        return Some(place.malformed_number());
    }
    let name = place.clone().name()?;
    if names.constant(name).is_some() || isa.is_field_entry(&word) {
        return None;
    }
    let message =
        format!("`{word}` is not a constant or a name from the ISA, and a label cannot go here");
    let problem = Problem::new(range, message);
    match closest(&word, isa.field_entries()) {
        Some(right) => Some(problem.did_you_mean(right)),
        None if widest.is_some() => {
            Some(problem.help("use a constant defined above, or put the label in a register first"))
        }
        None => None,
    }
}

/// The number or numeric constant at `place`.
fn number(place: Scanner, names: &dyn Names) -> Option<(i128, Range<usize>)> {
    let mut after = place;
    let literal = after.unsigned().map(i128::from).or_else(|_| after.signed().map(i128::from));
    let value = literal.ok().or_else(|| match names.constant(after.name()?)? {
        Constant::Unsigned(value) => Some(value.into()),
        Constant::Signed(value) => Some(value.into()),
        Constant::Entry(_) => None,
    })?;
    Some((value, place.at..after.at))
}

fn out_of_range(isa: &Isa, line: Scanner, range: Range<usize>, value: i128, size: Size) -> Problem {
    let mnemonic = show(line.clone().name().unwrap_or(b"this instruction"));
    let (lowest, highest) = size.range().into_inner();
    if size.range().contains(&value) {
        return Problem::new(
            range,
            format!("an unsigned immediate of `{mnemonic}` cannot have a sign"),
        )
        .help(format!("write `{value}`"));
    }
    let kind = if size.signed { "signed" } else { "unsigned" };
    let problem =
        Problem::new(range.clone(), format!("immediate {value} is out of range for `{mnemonic}`"))
            .label(format!("immediates here are {kind}: {lowest} to {highest}"));
    let opposite = match &*mnemonic {
        "add" => "sub",
        "sub" => "add",
        "mov" => "neg",
        "neg" => "mov",
        _ => "",
    };
    if size.range().contains(&-value) && isa.has_mnemonic(opposite) {
        let between = show(&line.text[line.at + mnemonic.len()..range.start]);
        return problem.help(format!("write `{opposite}{between}{}`", -value));
    }
    problem.help("build the value in a register first; in `assembler build`, `li` does that")
}

/// For a failure in the middle of a word, such as `r14` or `0XFF`.
fn broken_word(isa: &Isa, line: Scanner, place: Scanner) -> Option<Problem> {
    let before = &line.text[line.at..place.at];
    let start = place.at - before.iter().rev().take_while(|&&byte| is_name_byte(byte)).count();
    if start == place.at || start == line.at || !place.peek().is_some_and(is_name_byte) {
        return None;
    }
    let range = place.moved_to(start).next_item();
    let word = show(&line.text[range.clone()]);
    Some(match word.as_bytes() {
        [b'0', b'X' | b'O' | b'B', ..] => {
            wrong_case(range, &word, &(word[..2].to_ascii_lowercase() + &word[2..]))
        }
        [b'0'..=b'9', ..] => Problem::new(range, format!("`{word}` is not a valid number"))
            .help("numbers look like 17, 0xFF, 0o17 and 0b1010"),
        _ => {
            let read = show(&line.text[start..place.at]);
            let problem = Problem::new(range, format!("`{word}` is not a name from the ISA"))
                .label(format!("the game reads `{read}`, and then cannot go on"));
            match closest(&word, isa.field_entries()) {
                Some(right) => problem.did_you_mean(right),
                None => problem,
            }
        }
    })
}

/// A fix for the unexpected character at `place`.
pub(super) fn punctuation(
    isa: &Isa,
    line: Scanner,
    place: Scanner,
    wants: &[Wanted],
) -> Option<String> {
    let mut after = place;
    after.blanks();
    let wants_comma = wants.iter().any(|wanted| matches!(wanted, Wanted::Literal([b',', ..])));
    let wants_end = wants.iter().any(|wanted| matches!(wanted, Wanted::LineEnd));
    let word = show(after.clone().name().unwrap_or_default());
    Some(match after.peek()? {
        b'\n' => return None,
        b'#' if wants_end => comment_markers(isa),
        b'#' | b'$' => "write the number with no prefix, or with `0x` for hex".into(),
        b'\'' | b'"' => "the game has no character values; write the code as a number".into(),
        b'+' | b'-' | b'*' | b'/' | b'<' | b'>' | b'|' | b'&' | b'(' => NO_EXPRESSIONS.into(),
        b'.' => "the game has no local labels; `assembler build` has".into(),
        _ if line.text[line.at..after.at].contains(&b'\r') => {
            "a carriage return alone does not end a line; save the file with LF or CRLF".into()
        }
        _ if wants_end && isa.has_mnemonic(&word) => "put each instruction on its own line".into(),
        byte if wants_comma && byte != b',' => "put a comma between the operands".into(),
        _ if place.peek().is_some_and(is_space) => "the game allows no blank here".into(),
        _ => return None,
    })
}
