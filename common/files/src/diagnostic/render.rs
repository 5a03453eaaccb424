//! Diagnostics to text, through ariadne.

use super::{Diagnostic, Diagnostics, FileId, Label, Severity, Sources, Span};
use crate::printable;
use ariadne::{Color, Config, Report, ReportKind, Source};
use rustc_hash::FxHashMap;
use std::fmt::{self, Write};
use std::ops::Range;

/// More reports than this are only counted.
pub const MOST_SHOWN: usize = 50;
/// A longer line is not quoted, since it would fill the screen.
const LONGEST_QUOTED_LINE: usize = 400;
/// A message that quotes a huge name is cut to this many characters.
const LONGEST_MESSAGE: usize = 600;

pub(super) fn report(diagnostics: &Diagnostics, colour: bool) -> String {
    let mut cache = Cache { sources: &diagnostics.sources, texts: FxHashMap::default() };
    let mut items: Vec<_> = diagnostics.items.iter().collect();
    if items.len() > MOST_SHOWN {
        items.sort_by_key(|item| item.severity != Severity::Error);
    }
    let mut out = String::new();
    for item in items.iter().take(MOST_SHOWN) {
        out += &quoting(item, &mut cache, colour).unwrap_or_else(|| plain(item, cache.sources));
    }
    if items.len() > MOST_SHOWN {
        let _ = writeln!(out, "... and {} more", items.len() - MOST_SHOWN);
    }
    out
}

/// The report with its source lines, if it has a place and they are of a readable length.
fn quoting(item: &Diagnostic, cache: &mut Cache, colour: bool) -> Option<String> {
    let span = item.span?;
    let (kind, main_colour) = match item.severity {
        Severity::Error => (ReportKind::Error, Color::Red),
        Severity::Warning => (ReportKind::Warning, Color::Yellow),
    };
    let mut labels = item.labels.clone();
    if labels.iter().all(|label| label.span != span) {
        labels.insert(0, Label { span, message: "here".into() });
    }
    let config = Config::new().with_color(colour);
    let excerpts = excerpts(&labels, cache.sources);
    let main = labels.iter().position(|label| label.span == span)?;
    let mut report = Report::build(kind, (excerpts[main], cache.underline(span)?))
        .with_config(config)
        .with_message(tidy(&item.message));
    for ((label, excerpt), order) in labels.iter().zip(excerpts).zip(0..) {
        report.add_label(
            ariadne::Label::new((excerpt, cache.underline(label.span)?))
                .with_message(tidy(&label.message))
                .with_order(order)
                .with_color(if label.span == span { main_colour } else { Color::Blue }),
        );
    }
    report.with_notes(item.notes.iter().map(|note| tidy(note)));
    report.with_helps(item.help.iter().map(|help| tidy(help)));
    let mut out = Vec::new();
    report.finish().write(cache, &mut out).ok()?;
    Some(String::from_utf8_lossy(&out).lines().flat_map(|line| [line.trim_end(), "\n"]).collect())
}

/// A file, and which of a report's quotations this is.
type Excerpt = (FileId, usize);

/// Ariadne starts a new quotation wherever the labels go back or to another file. It would head
/// each one from the report's own file with the report's place, unless they are told apart.
fn excerpts(labels: &[Label], sources: &Sources) -> Vec<Excerpt> {
    let (mut count, mut last) = (0, None);
    let excerpt = |label: &Label| {
        let (file, line) = (label.span.file, sources.line_number(label.span));
        let before = last.replace((file, line));
        count += usize::from(before.is_some_and(|before| before.0 != file || before.1 > line));
        (file, count)
    };
    labels.iter().map(excerpt).collect()
}

fn plain(item: &Diagnostic, sources: &Sources) -> String {
    let mut out = format!("{:?}: {}\n", item.severity, tidy(&item.message));
    if let Some(span) = item.span.filter(|_| item.labels.is_empty()) {
        let _ = writeln!(out, "  {}", sources.place(span));
    }
    for label in &item.labels {
        let _ = writeln!(out, "  {}: {}", sources.place(label.span), tidy(&label.message));
    }
    for note in &item.notes {
        let _ = writeln!(out, "  Note: {}", tidy(note));
    }
    if let Some(help) = &item.help {
        let _ = writeln!(out, "  Help: {}", tidy(help));
    }
    out
}

fn tidy(message: &str) -> String {
    match message.char_indices().nth(LONGEST_MESSAGE) {
        Some((cut, _)) => printable(&message[..cut]) + "...",
        None => printable(message),
    }
}

/// The text with every offset kept, but nothing that a terminal would obey or that ariadne would
/// take for a line end. A final blank gives an error at the very end something to point at.
fn displayable(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len() + 1);
    for chunk in bytes.utf8_chunks() {
        for character in chunk.valid().chars() {
            match character {
                '\n' | '\t' => text.push(character),
                '\r' => text.push(' '),
                _ if crate::is_printable(character) => text.push(character),
                _ if character.len_utf8() == 3 => text.push(char::REPLACEMENT_CHARACTER),
                _ => text.extend(std::iter::repeat_n('?', character.len_utf8())),
            }
        }
        text.extend(chunk.invalid().iter().map(|_| '?'));
    }
    text + " "
}

struct Cache<'a> {
    sources: &'a Sources,
    texts: FxHashMap<FileId, Source<String>>,
}

impl Cache<'_> {
    fn text(&mut self, file: FileId) -> &Source<String> {
        self.texts.entry(file).or_insert_with(|| displayable(self.sources.bytes(file)).into())
    }

    /// The whole characters of a span's first line, at least one, counted in characters. Given
    /// bytes, ariadne heads later quotations with the wrong place.
    fn underline(&mut self, span: Span) -> Option<Range<usize>> {
        let line = self.sources.line(span.file, self.sources.line_number(span))?.range();
        if line.len() > LONGEST_QUOTED_LINE {
            return None;
        }
        let source = self.text(span.file);
        let text = source.text();
        let start = text.floor_char_boundary(line.end.min(span.start as usize));
        let end = text.ceil_char_boundary(line.end.min(span.end as usize).max(start + 1));
        let (line, _, column) = source.get_byte_line(start)?;
        let first = line.offset() + text[start - column..start].chars().count();
        Some(first..first + text[start..end].chars().count())
    }
}

impl ariadne::Cache<Excerpt> for Cache<'_> {
    type Storage = String;

    fn fetch(&mut self, (file, _): &Excerpt) -> Result<&Source<String>, impl fmt::Debug> {
        Ok::<_, std::convert::Infallible>(self.text(*file))
    }

    fn display<'a>(&self, (file, _): &'a Excerpt) -> Option<impl fmt::Display + 'a> {
        Some(self.sources.name(*file).to_owned())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rendered(text: &[u8], range: Range<usize>) -> String {
        let mut sources = Sources::default();
        let span = Span::new(sources.add("a\x1b.asm", text), range);
        Diagnostics::new(sources, vec![Diagnostic::error("bad").at(span)]).to_string()
    }

    #[test]
    fn the_place_counts_characters_and_only_line_feeds() {
        let cases: &[(&[u8], Range<usize>, &str)] = &[
            ("; é\u{2028}\x0c\r\r\né x".as_bytes(), 14..15, ":2:3"),
            (b"; \xff\xfe\nx", 5..6, ":2:1"),
            (b"", 0..0, ":1:1"),
            (b"a\n", 2..2, ":2:1"),
        ];
        for (text, range, place) in cases {
            let report = rendered(text, range.clone());
            assert!(report.contains(place), "{report}");
        }
    }

    #[test]
    fn each_quotation_is_headed_by_its_own_place() {
        let mut sources = Sources::default();
        let file = sources.add("a.asm", b"x:\nnop\nx:");
        let error = Diagnostic::error("twice").label(Span::new(file, 7..8), "here");
        let error = error.label(Span::new(file, 0..1), "and here");
        let report = Diagnostics::new(sources, vec![error]).to_string();
        assert!(report.contains("a.asm:3:1") && report.contains("a.asm:1:1"), "{report}");
    }

    #[test]
    fn a_later_quotation_has_its_place_after_text_of_many_bytes() {
        let (mut sources, text) =
            (Sources::default(), "; 这是一个很长的注释\n\n\n\nx:\nnop\n; 好\n x:");
        let file = sources.add("a.asm", text);
        let [first, second] = [text.find('x'), text.rfind('x')]
            .map(|at| Span::new(file, at.unwrap()..at.unwrap() + 1));
        let error = Diagnostic::error("twice").label(second, "here").label(first, "and here");
        let report = Diagnostics::new(sources, vec![error]).to_string();
        assert!(report.contains("a.asm:8:2") && report.contains("a.asm:5:1"), "{report}");
    }

    #[test]
    fn nothing_reaches_the_terminal_as_a_control_code() {
        assert!(!rendered(b"\x1b[2J x", 5..6).contains('\x1b'));
    }

    #[test]
    fn a_huge_line_is_not_quoted() {
        let report = rendered(&[b'x'; 100_000], 500..501);
        assert!(report.len() < 100 && report.contains(":1:501"), "{report}");
    }
}
