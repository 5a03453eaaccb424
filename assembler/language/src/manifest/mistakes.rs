//! The TOML reader's errors, in words for those who know neither TOML nor Rust.

use super::schema::Table;
use symphony_files::diagnostic::{Diagnostic, FileId, Span, closest};

const PLAIN_WORDS: [(&str, &str); 10] = [
    ("unknown field", "unknown key"),
    ("missing field", "missing key"),
    ("invalid type: map,", "invalid type: table,"),
    ("expected a sequence", "expected a list in `[ ]`"),
    ("expected a boolean", "expected `true` or `false`"),
    ("expected f64", "expected a number"),
    ("expected i64", "expected a whole number"),
    ("expected u32", "expected a whole number, 0 or more"),
    ("expected usize", "expected a whole number, 0 or more"),
    ("expected u64", "expected a whole number, 0 or more"),
];

pub(super) fn explain(error: &toml::de::Error, text: &str, file: FileId) -> Diagnostic {
    let range = error.span().unwrap_or(0..0);
    let plainer = |message: String, &(jargon, plain): &(&str, &str)| message.replace(jargon, plain);
    let message = PLAIN_WORDS.iter().fold(error.message().trim().to_owned(), plainer);
    let line = text.get(..range.start).and_then(|it| text.lines().nth(it.matches('\n').count()));
    let (line, span) = (line.unwrap_or_default().trim(), Span::new(file, range));
    let error = Diagnostic::error(&message).at(span);
    // The message quotes the unknown key, and then those that are allowed.
    let mut keys = message.split('`').skip(1).step_by(2);
    if let Some(key) = keys.next().filter(|_| message.starts_with("unknown key")) {
        if toml::from_str::<Table>(line).is_ok() {
            return error.help(format!("move `{key}` up, above the first `[table]`"));
        }
        if let Some(meant) = closest(key, keys) {
            return error.did_you_mean(span, meant);
        }
    }
    advice(line).into_iter().fold(error, Diagnostic::help)
}

fn advice(line: &str) -> Option<&'static str> {
    let advice = if line.contains(['\u{A0}', '\u{201C}', '\u{201D}']) {
        "this line has a no-break space or a curly quote: type it again"
    } else if line.contains('\\') {
        ESCAPES
    } else if line.starts_with("[test]") {
        "each test starts with `[[test]]`"
    } else {
        return None;
    };
    Some(advice)
}

const ESCAPES: &str = "in double quotes `\\` starts an escape: write paths with `/`";

/// Why a path that names no file may not mean what its writer thought.
pub(crate) fn path_advice(written: &str) -> Option<&'static str> {
    if written.contains(char::is_control) {
        return Some(ESCAPES);
    }
    written.contains('*').then_some("there are no wildcards: name the folder, to get all its files")
}
