//! Rewrites the forms of a `spec.isa` from before game 2.1.269 in today's syntax.
//!
//! | Then | Now |
//! |---|---|
//! | `%a(immediate)` | `%a:U16(immediate)`, with as many bits as the form takes of it |
//! | `%a(S12 immediate)` | `%a:S12(immediate)` |
//! | A description with no `#` | `# ` before it |
//! | `%a = ...` for a name that is taken | `%a_2 = ...`, and so in the lines below |

use super::form::bits::Run;
use super::form::{Context, Form};
use crate::scan::{Comments, Problem, Scanner, is_space, show};
use rustc_hash::FxHashMap;
use std::ops::Range;
use symphony_files::printable;

/// For an immediate whose size cannot be told. Like having none, it refuses no value.
const ANY_SIZE: &str = ":S64";

/// One change to the text.
pub(super) struct Edit {
    range: Range<usize>,
    text: String,
    /// Whether it gives an immediate its size, which only an old file lacks throughout.
    is_size: bool,
}

impl Edit {
    fn new(range: Range<usize>, text: impl Into<String>) -> Self {
        Self { range, text: text.into(), is_size: false }
    }
}

/// What the forms from `scanner` on need, in order. No edit adds or removes a line.
pub(super) fn edits(mut scanner: Scanner, context: &Context) -> Vec<Edit> {
    let mut all = Vec::new();
    scanner.blanks_and_line_ends();
    while !scanner.at_end() {
        all.extend(OldForm::read(&mut scanner, context));
        scanner.blanks_and_line_ends();
    }
    all
}

/// A part of a text, with the edits that lie in it.
pub(super) fn apply<'a>(
    text: &[u8],
    part: Range<usize>,
    edits: impl IntoIterator<Item = &'a Edit>,
) -> Vec<u8> {
    let (mut out, mut done) = (Vec::new(), part.start);
    let is_inside = |it: &&Edit| part.start <= it.range.start && it.range.end <= part.end;
    for edit in edits.into_iter().filter(is_inside) {
        out.extend([&text[done..edit.range.start], edit.text.as_bytes()].concat());
        done = edit.range.end;
    }
    out.extend(&text[done..part.end]);
    out
}

/// The problems of the file `name`, with the way out if `edits` would mend any.
pub(super) fn explain(
    name: &str,
    text: &[u8],
    edits: &[Edit],
    mut problems: Vec<Problem>,
) -> Vec<Problem> {
    let name = printable(name);
    let name = if name.contains(' ') { format!("\"{name}\"") } else { name };
    let way_out = format!("`assembler upgrade {name}` rewrites the whole file, and keeps a copy");
    let Some(first) = edits.iter().find(|edit| edit.is_size) else {
        // These may as well be slips in a new file.
        if let (Some(first), false) = (problems.first_mut(), edits.is_empty()) {
            first.notes.push(format!("if it is from before Turing Complete 2.1.269, {way_out}"));
        }
        return problems;
    };
    let at = first.range.start;
    let start = memchr::memrchr(b'\n', &text[..at]).map_or(0, |end| end + 1);
    let end = memchr::memchr(b'\n', &text[at..]).map_or(text.len(), |length| at + length);
    let mended = printable(show(&apply(text, start..end, edits)).trim());
    let operand = memchr::memrchr(b'%', &text[..at]).unwrap_or(at)..at;
    let problem =
        Problem::new(operand, "this spec.isa is in the syntax from before Turing Complete 2.1.269");
    vec![
        (problem.label("an `immediate` operand needs a size after its name"))
            .note(format!("today's game refuses it too, and wants `{mended}`"))
            .help(way_out),
    ]
}

/// One form, read just far enough to find what is old in it.
#[derive(Default)]
struct OldForm<'t> {
    edits: Vec<Edit>,
    /// For each name so far, what its latest definition is called now.
    names: FxHashMap<&'t [u8], String>,
    immediates: Vec<Immediate>,
}

/// An `immediate` operand that has no size at all.
struct Immediate {
    /// Its place among the form's operands.
    operand: usize,
    /// The edit that is to give it one.
    edit: usize,
}

impl<'t> OldForm<'t> {
    fn read(scanner: &mut Scanner<'t>, context: &Context) -> Vec<Edit> {
        let (start, mut form) = (scanner.at, Self::default());
        form.syntax_line(scanner);
        scanner.blanks_and_line_ends();
        while form.virtual_operand(scanner) || form.line_after("assert(", scanner) {
            scanner.blanks_and_line_ends();
        }
        let mut has_branches = false;
        while form.line_after("when ", scanner) || form.line_after("when\t", scanner) {
            has_branches = true;
        }
        if !has_branches || form.at_bits(*scanner) {
            form.rename_in_line(scanner);
        }
        form.find_sizes(scanner.text, start..scanner.at, context);
        form.description(scanner);
        form.edits
    }

    fn syntax_line(&mut self, scanner: &mut Scanner<'t>) {
        let start = scanner.at;
        scanner.take_line();
        let text = scanner.text;
        let mut line = Scanner::new(&text[..scanner.at], Comments::standard()).moved_to(start);
        while !line.at_end() {
            line.take_while(|byte| byte != b'%');
            if !line.eat("%%")
                && line.eat("%")
                && let Some(name) = line.name()
            {
                self.operand_types(&mut line);
                self.names.insert(name, show(name).into());
            }
        }
    }

    /// Reads what follows an operand's name, if that is a list of types with no size before it.
    fn operand_types(&mut self, line: &mut Scanner) {
        let after_name = line.at..line.at;
        if !line.eat("(") {
            return;
        }
        loop {
            line.take_while(|byte| is_space(byte) || byte == b'|');
            let start = line.at;
            let Some(word) = line.name() else { return };
            line.take_while(is_space);
            let (prefix, edit) = (start..line.at, self.edits.len());
            let size = |text: &str| Edit { is_size: true, ..Edit::new(after_name.clone(), text) };
            if word == b"immediate" {
                self.immediates.push(Immediate { operand: self.names.len(), edit });
                return self.edits.push(size(ANY_SIZE));
            } else if matches!(word, [b'U' | b'S', b'0'..=b'9', ..]) && line.eat_word("immediate") {
                let size = size(&format!(":{}", show(word)));
                return self.edits.extend([size, Edit::new(prefix, "")]);
            }
        }
    }

    /// Reads `%name = expression`, if that is next.
    fn virtual_operand(&mut self, scanner: &mut Scanner<'t>) -> bool {
        let mut ahead = *scanner;
        let Some(name) = ahead.eat("%").then(|| ahead.name()).flatten() else { return false };
        let written = scanner.at + 1..ahead.at;
        ahead.blanks();
        if !ahead.eat("=") {
            return false;
        }
        let is_free = |new: &String| self.names.values().all(|taken| taken != new);
        let mut new = show(name).into_owned();
        if let Some(latest) = self.names.get(name) {
            let number = latest[name.len()..].trim_start_matches('_').parse().unwrap_or(1u64);
            let mut numbered = (number + 1..).map(|number| format!("{new}_{number}"));
            new = numbered.find(is_free).expect("the numbers do not end");
            self.edits.push(Edit::new(written, &new));
        }
        *scanner = ahead;
        self.rename_in_line(scanner);
        self.names.insert(name, new);
        true
    }

    /// Reads a line that starts with `keyword`, if that is next.
    fn line_after(&mut self, keyword: &str, scanner: &mut Scanner<'t>) -> bool {
        let mut ahead = *scanner;
        ahead.blanks();
        let found = ahead.eat(keyword);
        if found {
            self.rename_in_line(scanner);
        }
        found
    }

    /// Reads up to the next line, and gives each operand in its code the name that it has now.
    fn rename_in_line(&mut self, scanner: &mut Scanner<'t>) {
        while !scanner.at_end() && !scanner.eat("\n") {
            let start = scanner.at + 1;
            if scanner.eat("%") {
                let name = scanner.name().unwrap_or_default();
                let new = self.names.get(name).filter(|new| new.as_bytes() != name);
                self.edits.extend(new.map(|new| Edit::new(start..scanner.at, new)));
            } else if scanner.comment().is_none()
                && !(scanner.at_quote() && scanner.string().is_ok())
            {
                scanner.at += 1;
            }
        }
    }

    /// Whether the next line looks like a bit pattern rather than words.
    fn at_bits(&self, mut scanner: Scanner) -> bool {
        scanner.take_while(is_space);
        let word = scanner.take_while(|byte| byte.is_ascii_graphic());
        let is_bit =
            |byte: &u8| b"01?".contains(byte) || self.names.keys().any(|name| name[0] == *byte);
        let is_slice = word.starts_with(b"%") && word.contains(&b'[');
        // A word of one letter, such as `a`, may well start a sentence.
        is_slice || word.starts_with(b"#x") || (word.len() > 1 && word.iter().all(is_bit))
    }

    /// Gives each immediate as many bits as the form takes of it. One that an expression reads may
    /// be negative or of any size.
    fn find_sizes(&mut self, text: &[u8], whole: Range<usize>, context: &Context) {
        let text = apply(text, whole, &self.edits);
        let scanner = &mut Scanner::new(&text, Comments::standard());
        let Ok(form) = Form::read_instruction(scanner, context) else { return };
        for &Immediate { operand, edit } in &self.immediates {
            let runs = form.branches.iter().flat_map(|branch| &branch.bits.runs);
            let tops = runs.filter_map(|run| match *run {
                Run::Value { operand: of, low, length } if of == operand => Some(low + length),
                _ => None,
            });
            if let Some(bits @ ..=64) = tops.max()
                && !form.expressions().any(|expression| expression.uses_operand(operand))
            {
                self.edits[edit].text = format!(":U{bits}");
            }
        }
    }

    /// Reads the words that follow the bits at once. Only their first line can be a description.
    fn description(&mut self, scanner: &mut Scanner) {
        if scanner.peek() == Some(b'#') {
            scanner.take_line();
            return;
        }
        let (mut ahead, mut edits) = (*scanner, Vec::new());
        loop {
            let mut words = ahead;
            words.blanks();
            if words.at_line_end() {
                break;
            } else if self.at_bits(ahead) || (!edits.is_empty() && may_be_in_form(words)) {
                // A form that follows too closely must not vanish in a comment.
                return;
            }
            edits.push(Edit::new(ahead.at..ahead.at, if edits.is_empty() { "# " } else { "; " }));
            ahead.take_line();
            ahead.eat("\n");
        }
        *scanner = ahead;
        self.edits.extend(edits);
    }
}

/// Whether a line could follow the syntax line of some form.
fn may_be_in_form(mut line: Scanner) -> bool {
    let text = line.take_line();
    let has_bits = text.windows(2).any(|pair| pair.iter().all(|byte| b"01?".contains(byte)));
    let is_repeated =
        text.windows(4).any(|run| run[0] != b' ' && run.iter().all(|it| *it == run[0]));
    has_bits || is_repeated || text.starts_with(b"%") || text.starts_with(b"#x")
}
