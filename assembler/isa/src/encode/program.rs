//! A program between parsing and layout.

use super::StatementKind;
use super::matched::Match;
use super::names::LabelId;
use super::symbols::Labels;
use crate::scan::Problem;
use rustc_hash::FxHashMap;
use symphony_files::Location;
use symphony_files::diagnostic::{
    Diagnostic, Diagnostics, FileId, Label, MOST_SHOWN, Severity, Sources, Span,
};

/// Assembly stops after this many errors, and no more warnings than this are kept.
pub(super) const MOST_REPORTS: usize = 200;

#[derive(Default)]
pub(super) struct Program<'i> {
    /// Every statement but the constants, with included files in place.
    pub items: Vec<Item<'i>>,
    /// The bytes of each [`ItemKind::Fixed`], one after another.
    pub fixed_bytes: Vec<u8>,
    pub labels: Labels,
    pub reporter: Reporter,
    pub includes: Vec<Location>,
}

pub(super) struct Item<'i> {
    pub span: Span,
    pub line: u32,
    /// It follows an `@` on its line, so the game's look-ahead does not read it.
    pub hidden: bool,
    pub kind: ItemKind<'i>,
}

pub(super) enum ItemKind<'i> {
    /// The same bytes at any address.
    Fixed {
        length: u32,
        kind: StatementKind,
    },
    /// An instruction that depends on an address, with every way in which it matches.
    Late(Box<[Match<'i>]>),
    Label(LabelId),
    Padding(u64),
    /// Kept in place, since errors are reported in the order in which the game meets them.
    Error(Box<Diagnostic>),
}

/// Gives problems their places.
#[derive(Default)]
pub(super) struct Reporter {
    pub sources: Sources,
    /// For each included file, the `include` in the top file that led to it.
    pub top_includes: FxHashMap<FileId, Span>,
    warnings: Vec<Diagnostic>,
}

impl Reporter {
    /// An error that starts from the line on which the game would show it.
    pub fn error(&self, statement: Span, problem: Problem) -> Diagnostic {
        let span = Span::new(statement.file, problem.range.clone());
        let mut error = problem.into_diagnostic(span);
        let before = Span { end: span.start.max(statement.start), ..statement };
        let lead = match self.top_includes.get(&span.file) {
            Some(&include) => Some((include, "in the file included here")),
            None if self.sources.slice(before).contains(&b'\n') => {
                Some((before, "in this statement"))
            }
            None => None,
        };
        if let Some((span, message)) = lead {
            error.labels.insert(0, Label { span, message: message.into() });
            error.span = Some(span);
        }
        error
    }

    pub fn warn(&mut self, file: FileId, problem: Problem) {
        if self.warnings.len() < MOST_REPORTS {
            let span = Span::new(file, problem.range.clone());
            let mut warning = problem.into_diagnostic(span);
            warning.severity = Severity::Warning;
            self.warnings.push(warning);
        }
    }

    /// The errors, or if there are none, the warnings.
    pub fn finish(mut self, mut errors: Vec<Diagnostic>) -> Result<Diagnostics, Diagnostics> {
        if errors.is_empty() {
            self.warnings.sort_by_key(|warning| warning.span);
            return Ok(Diagnostics::new(self.sources, self.warnings));
        }
        if errors.len() >= MOST_REPORTS {
            errors.truncate(MOST_SHOWN - 1);
            errors.push(Diagnostic::error(format!(
                "stopped after {MOST_REPORTS} errors; the first are above"
            )));
        }
        Err(Diagnostics::new(self.sources, errors))
    }
}
