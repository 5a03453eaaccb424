//! The sections of a `spec.isa`.

use super::form::{Context, Form};
use super::{Fields, Index, Patterns, Settings, Spec, old_syntax};
use crate::scan::{Comments, Problem, Scanner, encoding_problem, is_space, show};
use symphony_files::diagnostic::closest;

const SECTIONS: [&str; 4] = ["settings", "fields", "patterns", "instructions"];
/// Reading stops after this many faulty forms.
const MOST_PROBLEMS: usize = 50;

pub(super) fn spec(name: &str, text: &[u8]) -> Result<Spec, Vec<Problem>> {
    let mut scanner = Scanner::new(text, Comments::standard());
    let (settings, fields, patterns) = preamble(&mut scanner).map_err(|problem| vec![problem])?;
    let context = Context { fields: &fields, patterns: &patterns, inside_pattern: None };
    let start = scanner;
    let forms = instructions(&mut scanner, &context).map_err(|problems| {
        old_syntax::explain(name, text, &old_syntax::edits(start, &context), problems)
    })?;
    Ok(Spec {
        file_name: name.into(),
        location: None,
        text: text.into(),
        index: Index::new(&forms),
        settings,
        fields,
        patterns,
        forms,
        templates: Default::default(),
        symphony: Default::default(),
    })
}

/// The text of a `spec.isa` from before game 2.1.269 in today's syntax, with its comments, layout
/// and line ends. Whatever else is wrong with it stays, for [`Isa::parse`](super::Isa::parse) to say.
pub fn upgrade_isa(text: &[u8]) -> Vec<u8> {
    let mut scanner = Scanner::new(text, Comments::standard());
    let Ok((_, fields, patterns)) = preamble(&mut scanner) else { return text.into() };
    let context = Context { fields: &fields, patterns: &patterns, inside_pattern: None };
    match instructions(&mut scanner.clone(), &context) {
        Ok(_) => text.into(),
        Err(_) => old_syntax::apply(text, 0..text.len(), &old_syntax::edits(scanner, &context)),
    }
}

/// Everything up to and including the `[instructions]` header.
fn preamble(scanner: &mut Scanner) -> Result<(Settings, Fields, Patterns), Problem> {
    if let Some(problem) = encoding_problem(scanner.text) {
        return Err(problem);
    }
    let settings =
        if header(scanner, "settings")? { Settings::read(scanner)? } else { Settings::default() };
    let fields =
        if header(scanner, "fields")? { Fields::read(scanner)? } else { Fields::default() };
    let patterns =
        if header(scanner, "patterns")? { Patterns::read(scanner)? } else { Patterns::default() };
    if !header(scanner, "instructions")? {
        return Err(wrong_header(*scanner));
    }
    Ok((settings, fields, patterns))
}

fn header(scanner: &mut Scanner, name: &str) -> Result<bool, Problem> {
    scanner.blanks_and_line_ends();
    let found = scanner.eat(format!("[{name}]"));
    if found {
        scanner.expect_line_end()?;
    }
    Ok(found)
}

fn wrong_header(mut scanner: Scanner) -> Problem {
    let order = "the sections are [settings], [fields], [patterns] and [instructions], \
                 in that order and each at most once";
    let start = scanner.at;
    if scanner.at_end() {
        return Problem::new(start..start, "the ISA has no `[instructions]` section").note(order);
    }
    if !scanner.eat("[") {
        return scanner.expected("a section header").note(order);
    }
    let name = show(scanner.name().unwrap_or_default());
    scanner.eat("]");
    let header = show(&scanner.text[start..scanner.at]);
    let problem = Problem::new(start..scanner.at, format!("`{header}` cannot come here"));
    match closest(&name, SECTIONS).filter(|_| !SECTIONS.contains(&&*name)) {
        Some(section) => problem
            .help(format!("write `[{section}]`, in lower case"))
            .replace_with(format!("[{section}]")),
        None => problem.note(order),
    }
}

fn instructions(scanner: &mut Scanner, context: &Context) -> Result<Vec<Form>, Vec<Problem>> {
    let (mut forms, mut problems) = (Vec::new(), Vec::new());
    scanner.blanks_and_line_ends();
    while !scanner.at_end() && problems.len() < MOST_PROBLEMS {
        let start = *scanner;
        match Form::read_instruction(scanner, context) {
            Ok(form) => forms.push(form),
            Err(_) if SECTIONS.iter().any(|name| start.clone().eat(format!("[{name}]"))) => {
                problems.push(wrong_header(start));
                break;
            }
            Err(problem) => {
                scanner.at = scanner.at.max(problem.range.start);
                problems.push(problem);
                skip_paragraph(scanner);
            }
        }
        scanner.blanks_and_line_ends();
    }
    if problems.is_empty() { Ok(forms) } else { Err(problems) }
}

/// Moves to the next empty line, where the next form most likely starts.
fn skip_paragraph(scanner: &mut Scanner) {
    scanner.take_line();
    while scanner.eat("\n") && !scanner.take_line().iter().all(|&byte| is_space(byte)) {}
}
