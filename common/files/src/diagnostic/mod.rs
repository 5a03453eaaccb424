//! Errors and warnings, and the places in users' files that they point at.

mod render;
mod sources;

pub use render::MOST_SHOWN;
pub use sources::{FileId, Position, Sources, Span};

use crate::error::FileError;
use std::fmt;

/// Whether a [`Diagnostic`] stops the job.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    /// There is no output.
    Error,
    /// There is output, but probably not what was meant.
    Warning,
}

/// A remark under a piece of source text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Label {
    /// The text to underline.
    pub span: Span,
    /// What to say about it.
    pub message: String,
}

/// An edit that probably mends a problem.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Suggestion {
    /// The text to take out.
    pub span: Span,
    /// What to put there.
    pub replacement: String,
}

/// One problem: what it is, where, and how to fix it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    /// Error or warning.
    pub severity: Severity,
    /// The problem, in one line.
    pub message: String,
    /// The smallest guilty text, if the problem is in a text file.
    pub span: Option<Span>,
    /// Remarks on that text and on related places.
    pub labels: Vec<Label>,
    /// Background, a line each.
    pub notes: Vec<String>,
    /// A fix.
    pub help: Option<String>,
    /// That fix as an edit.
    pub suggestion: Option<Suggestion>,
}

impl Diagnostic {
    /// An error with no place yet.
    pub fn error(message: impl Into<String>) -> Self {
        Self {
            severity: Severity::Error,
            message: message.into(),
            span: None,
            labels: Vec::new(),
            notes: Vec::new(),
            help: None,
            suggestion: None,
        }
    }

    /// A warning with no place yet.
    pub fn warning(message: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(message) }
    }

    /// Sets the place that the report starts from.
    pub fn at(mut self, span: Span) -> Self {
        self.span = Some(span);
        self
    }

    /// Adds a remark under `span`. The first one also sets the place, if there is none.
    pub fn label(mut self, span: Span, message: impl Into<String>) -> Self {
        self.span.get_or_insert(span);
        self.labels.push(Label { span, message: message.into() });
        self
    }

    /// Adds a line of background.
    pub fn note(mut self, note: impl Into<String>) -> Self {
        self.notes.push(note.into());
        self
    }

    /// Offers a fix.
    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }

    /// Asks "did you mean", and suggests `meant` in place of the text at `span`.
    pub fn did_you_mean(self, span: Span, meant: &str) -> Self {
        self.help(did_you_mean(meant)).suggest(span, meant)
    }

    /// Gives the edit that the [help](Self::help) describes.
    pub fn suggest(mut self, span: Span, replacement: impl Into<String>) -> Self {
        self.suggestion = Some(Suggestion { span, replacement: replacement.into() });
        self
    }
}

/// The problems of one run, with the texts that they point into. `Display` gives the full report.
#[derive(Clone, Default)]
pub struct Diagnostics {
    sources: Sources,
    items: Vec<Diagnostic>,
}

impl Diagnostics {
    /// Every span in `items` must belong to `sources`.
    pub fn new(sources: Sources, items: Vec<Diagnostic>) -> Self {
        Self { sources, items }
    }

    /// The texts that the spans point into.
    pub fn sources(&self) -> &Sources {
        &self.sources
    }

    /// The problems, in the order found.
    pub fn items(&self) -> &[Diagnostic] {
        &self.items
    }

    /// Whether there is nothing to report.
    pub fn is_empty(&self) -> bool {
        self.items.is_empty()
    }

    /// The errors among the problems.
    pub fn errors(&self) -> impl Iterator<Item = &Diagnostic> {
        self.items.iter().filter(|item| item.severity == Severity::Error)
    }

    /// The report, with or without a terminal's colours.
    pub fn render(&self, colour: bool) -> String {
        render::report(self, colour)
    }
}

/// For a problem that has no span.
impl From<Diagnostic> for Diagnostics {
    fn from(item: Diagnostic) -> Self {
        Self::new(Sources::default(), vec![item])
    }
}

impl From<FileError> for Diagnostic {
    fn from(error: FileError) -> Self {
        Diagnostic::error(error.to_string())
    }
}

impl From<FileError> for Diagnostics {
    fn from(error: FileError) -> Self {
        Diagnostic::from(error).into()
    }
}

/// Every span in the new problems must belong to the same sources.
impl Extend<Diagnostic> for Diagnostics {
    fn extend<I: IntoIterator<Item = Diagnostic>>(&mut self, items: I) {
        self.items.extend(items);
    }
}

impl fmt::Display for Diagnostics {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(render::report(self, false).trim_end())
    }
}

/// The report again, so that a failed `unwrap` in a test is readable.
impl fmt::Debug for Diagnostics {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "\n{self}")
    }
}

impl std::error::Error for Diagnostics {}

/// The help for a misspelling.
pub fn did_you_mean(meant: &str) -> String {
    format!("did you mean `{meant}`?")
}

/// The candidate that `word` is most likely a misspelling of.
pub fn closest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    const LONGEST_WORD: usize = 100;
    if word.len() > LONGEST_WORD {
        return None;
    }
    let lower = word.to_lowercase();
    let allowed = (word.len() / 3).clamp(1, 3);
    candidates
        .into_iter()
        .filter(|candidate| *candidate != word && candidate.len().abs_diff(word.len()) <= allowed)
        .map(|candidate| (strsim::osa_distance(&lower, &candidate.to_lowercase()), candidate))
        .filter(|&(distance, _)| distance <= allowed && distance < word.len())
        .min()
        .map(|(_, candidate)| candidate)
}
