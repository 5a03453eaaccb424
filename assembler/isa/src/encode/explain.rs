//! Why an instruction does not assemble: the nearest forms, and what each wanted.

use super::emit::Failure;
use super::hints;
use super::matcher::{Matcher, Miss, Wanted};
use super::names::Names;
use crate::Isa;
use crate::scan::{Problem, Scanner, is_name_byte, show};
use crate::spec::form::Form;
use crate::spec::form::syntax::{Operand, OperandKind, Piece, Size, Type};
use std::cmp::Reverse;
use std::ops::Range;

/// How many forms a report lists, and how much of each.
const MOST_FORMS: usize = 4;
const LONGEST_FORM: usize = 100;

/// For a line that fits no form's syntax.
pub(super) fn no_match(isa: &Isa, line: Scanner, names: &mut dyn Names) -> Problem {
    let misses = nearest(isa, line, names);
    let Some(&(_, furthest)) = misses.first() else {
        return hints::unknown_statement(isa, line);
    };
    let wants = misses.iter().map(|(_, miss)| miss).filter(|miss| miss.at == furthest.at);
    let wants: Vec<_> = wants.map(|miss| miss.wanted).collect();
    let place = line.moved_to(furthest.at);
    let problem = hints::operand(isa, line, place, &wants, names).unwrap_or_else(|| {
        let mut descriptions: Vec<_> =
            wants.iter().flat_map(|&wanted| describe(isa, wanted)).collect();
        descriptions.sort();
        descriptions.dedup();

        let problem = match furthest.wanted {
            Wanted::SoundPattern(why) => Problem::new(place.next_item(), why),
            _ => place.expected(&one_of(&descriptions)),
        };
        let advice = problem.help.is_none().then(|| hints::punctuation(isa, line, place, &wants));
        advice.flatten().into_iter().fold(problem, Problem::help)
    });
    let reasons = misses.iter().map(|&(form, miss)| {
        let reason = match miss.wanted {
            Wanted::SoundPattern(why) => why.into(),
            wanted => {
                format!(
                    "wants {}, not {}",
                    one_of(&describe(isa, wanted)),
                    found(line.moved_to(miss.at))
                )
            }
        };
        (form, reason)
    });
    with_forms(problem, reasons)
}

/// The forms that the line was probably meant for, those that got furthest first.
fn nearest<'i>(isa: &'i Isa, line: Scanner, names: &mut dyn Names) -> Vec<(&'i Form, Miss<'i>)> {
    let spec = isa.spec();
    let word = show(line.clone().name().unwrap_or_default());
    let mut forms = spec.index.with_mnemonic(&word).to_vec();
    let is_mnemonic = !forms.is_empty();
    if !is_mnemonic {
        spec.index.candidates(line.rest(), &spec.settings.comments, &mut forms);
    }
    let mut matcher = Matcher::new(spec);
    let mut misses: Vec<_> = (forms.iter().map(|&form| &spec.forms[form]))
        .filter_map(|form| Some((form, matcher.form(form, line, names, &mut Vec::new()).ok()??)))
        // `jump` is no misspelt use of `j`.
        .filter(|(form, miss)| {
            let starts_with_operand =
                !matches!(form.syntax.pieces.first(), Some(Piece::Literal(_)));
            let past_word = miss.at > line.at + word.len() || word.is_empty() && miss.at > line.at;
            let rest = show(line.moved_to(miss.at).take_while(is_name_byte));
            let is_operand =
                isa.is_field_entry(&rest) || rest.starts_with(|c: char| c.is_ascii_digit());
            is_mnemonic
                || matches!(miss.wanted, Wanted::SoundPattern(_))
                || matches!(miss.wanted, Wanted::Blank) && is_operand
                || past_word && (starts_with_operand || form.syntax.mnemonic().is_none())
        })
        .collect();
    misses.sort_by_key(|(_, miss)| Reverse(miss.at));
    misses
}

/// The next item, with the sign that belongs to it.
fn found(place: Scanner) -> String {
    let mut after = place;
    match after.signed() {
        Ok(_) => format!("`{}`", show(&place.text[place.at..after.at])),
        Err(_) => place.found(),
    }
}

/// Each thing that would have done.
fn describe(isa: &Isa, wanted: Wanted) -> Vec<String> {
    let describe_type = |kind: &Type| match *kind {
        Type::Field(field) => format!("a name from `{}`", isa.spec().fields.types[field].name),
        Type::Immediate(size) => {
            format!("a number from {} to {}", size.range().start(), size.range().end())
        }
        Type::Label => "a label".into(),
    };
    match wanted {
        Wanted::Literal(literal) => vec![format!("`{}`", show(literal))],
        Wanted::Blank => vec!["a blank".into()],
        Wanted::LineEnd => vec!["the end of the line".into()],
        Wanted::SoundPattern(_) => vec!["a pattern".into()],
        Wanted::Operand(operand) => operand.types().iter().map(describe_type).collect(),
    }
}

fn one_of(choices: &[String]) -> String {
    match choices {
        _ if choices.len() > MOST_FORMS => choices[..MOST_FORMS].join(", ") + " or the like",
        [others @ .., last] if !others.is_empty() => format!("{} or {last}", others.join(", ")),
        _ => choices.concat(),
    }
}

/// For an instruction at `range` whose syntax fits, but whose every match fails a check.
pub(super) fn failed_checks(
    text: &[u8],
    range: Range<usize>,
    failures: &[(&Form, Failure)],
) -> Problem {
    // Later forms tend to be the roomier ones.
    let problem = match failures.last() {
        Some((_, Failure::Size { text: operand, value, size })) => {
            let name = show(&text[operand.clone()]);
            Problem::new(operand.clone(), format!("`{name}` is out of range")).label(format!(
                "it is {}, and must be {}",
                *value as i64,
                admitted(*size)
            ))
        }
        Some((_, Failure::Defect(why))) => {
            return Problem::new(range, *why)
                .note("this is a defect of the game; change the form in the ISA");
        }
        Some((_, failure)) => Problem::new(range, reason(text, failure)),
        None => Problem::new(range, "no form fits this instruction"),
    };
    with_forms(problem, failures.iter().map(|(form, failure)| (*form, reason(text, failure))))
}

/// The same, for the one match that a forward reference commits the game to.
pub(super) fn failed_forward(
    text: &[u8],
    range: Range<usize>,
    form: &Form,
    failure: Failure,
) -> Problem {
    failed_checks(text, range, &[(form, failure)]).note(match form.branches.len() {
        1 => "for a label further down, the game tries only the first form that fits the text",
        _ => "for a label further down, the game picks a `when` from an estimate, and keeps it",
    })
}

fn reason(text: &[u8], failure: &Failure) -> String {
    match failure {
        Failure::Size { text: operand, size, .. } => {
            format!("`{}` must be {}", show(&text[operand.clone()]), admitted(*size))
        }
        Failure::Assert(message) | Failure::Defect(message) => (*message).into(),
        Failure::Condition => "no `when` of the form holds".into(),
        Failure::EarlierBranch => "an earlier `when` of the form holds as well".into(),
        Failure::Length(bits) => format!("its patterns give {bits} bits, which cannot be emitted"),
    }
}

fn admitted(size: Size) -> String {
    let range = Size { bits: size.bits + u32::from(size.signed), ..size }.range();
    format!("from {} to {}", range.start(), range.end())
}

fn with_forms<'a>(
    mut problem: Problem,
    reasons: impl Iterator<Item = (&'a Form, String)>,
) -> Problem {
    let mut notes = Vec::new();
    for (form, reason) in reasons {
        let note = format!("`{}`: {reason}", outline(form));
        if notes.len() == MOST_FORMS {
            break;
        } else if !notes.contains(&note) {
            notes.push(note);
        }
    }
    problem.notes.extend(notes);
    problem
}

/// A form's syntax line, with its patterns' arguments left out if it is long.
fn outline(form: &Form) -> String {
    if form.syntax.text.len() <= LONGEST_FORM {
        return form.syntax.text.clone();
    }
    let pieces = form.syntax.pieces.iter().map(|piece| match piece {
        Piece::Literal(literal) => show(literal).into_owned(),
        Piece::Blanks { .. } => " ".into(),
        Piece::Operand(operand) => match &form.syntax.operands[*operand] {
            Operand { name, kind: OperandKind::Patterns(_), .. } => format!("%{name}[...]"),
            Operand { name, .. } => format!("%{name}(...)"),
        },
    });
    pieces.collect()
}
