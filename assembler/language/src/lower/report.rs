//! Collects a build's problems: each once, and traced through macro calls.

use super::input::Input;
use super::scopes::ScopeId;
use super::symbols::Symbols;
use super::unknown;
use super::value::Failure;
use crate::source::Statement;
use rustc_hash::{FxHashMap, FxHashSet};
use symphony_files::diagnostic::{Diagnostic, Diagnostics, Severity, Span};

/// Problems past this many, of either severity, are dropped.
const MOST_PROBLEMS: usize = 100;
/// A line in a macro or a repeat may fail in many ways; this many are shown.
const MOST_AT_ONE_PLACE: usize = 3;
/// Of a long chain of macro calls, this many at each end are shown.
const CALLS_AT_EACH_END: usize = 2;

pub(super) struct Reporter<'a> {
    input: &'a Input<'a>,
    /// Whether what is said is all there is to say.
    is_closed: bool,
    problems: Vec<Diagnostic>,
    errors: usize,
    seen: FxHashMap<Option<Span>, Vec<String>>,
    undefined: FxHashSet<Span>,
    /// Names whose definitions an error has hidden.
    hidden_names: FxHashSet<Box<str>>,
    hidden_blocks: FxHashSet<Span>,
}

impl<'a> Reporter<'a> {
    pub fn new(input: &'a Input, problems: Vec<Diagnostic>) -> Self {
        let (seen, undefined, hidden_names, hidden_blocks) = Default::default();
        let mut reporter = Self {
            input,
            is_closed: false,
            problems: Vec::new(),
            errors: 0,
            seen,
            undefined,
            hidden_names,
            hidden_blocks,
        };
        let names = input.modules.iter().chain(input.included).flat_map(|it| &it.doubtful);
        reporter.hidden_names.extend(names.map(|name| (**name).into()));
        problems.into_iter().for_each(|problem| reporter.add(problem));
        reporter.is_closed = !input.is_whole;
        reporter
    }

    pub fn has_errors(&self) -> bool {
        self.errors > 0
    }

    /// Whether there is no use in looking for more.
    pub fn is_full(&self) -> bool {
        self.errors >= MOST_PROBLEMS || self.is_closed
    }

    /// Makes this the only problem, as the others may well follow from it.
    pub fn refuse(&mut self, error: Diagnostic) {
        if !std::mem::replace(&mut self.is_closed, true) {
            (self.problems, self.errors) = (vec![error], 1);
        }
    }

    pub fn add(&mut self, problem: Diagnostic) {
        let is_error = problem.severity == Severity::Error;
        let count = if is_error { self.errors } else { self.problems.len() - self.errors };
        if count >= MOST_PROBLEMS || self.is_closed {
            return;
        }
        let messages = self.seen.entry(problem.span).or_default();
        let crowded = problem.span.is_some() && messages.len() >= MOST_AT_ONE_PLACE;
        if messages.contains(&problem.message) || (crowded && (self.errors > 0 || !is_error)) {
            return;
        }
        messages.push(problem.message.clone());
        self.errors += usize::from(is_error);
        self.problems.push(problem);
    }

    /// Adds a problem with the macro calls that led to it.
    pub fn add_in(&mut self, mut problem: Diagnostic, scope: ScopeId, symbols: &Symbols) {
        let calls: Vec<_> = symbols.scopes.calls(scope).collect();
        if problem.labels.is_empty() && !calls.is_empty() {
            problem = problem.span.into_iter().fold(problem, |it, span| it.label(span, "here"));
        }
        for (depth, &(name, call)) in calls.iter().enumerate() {
            let at_an_end = depth < CALLS_AT_EACH_END || depth + CALLS_AT_EACH_END >= calls.len();
            if at_an_end && problem.labels.iter().all(|label| label.span != call) {
                problem = problem.label(call, format!("in this call of `{name}`"));
            }
        }
        let is_ours = |span: &Span| self.input.library.contains(&span.file);
        if problem.span.as_ref().is_some_and(is_ours) {
            let users = calls.iter().map(|&(_, call)| call).find(|call| !is_ours(call));
            problem.span = users.or(problem.span);
        }
        self.add(problem);
    }

    pub fn fail(&mut self, failure: Failure, symbols: &Symbols) {
        match failure {
            Failure::Other(error, scope) if !self.is_full() => {
                self.add_in(Diagnostic::clone(&error), scope, symbols);
            }
            Failure::Undefined { name, span, context }
                if !self.is_full() && !self.is_hidden(&name) && self.undefined.insert(span) =>
            {
                let error = unknown::name(&name, span, context, symbols, self.input);
                self.add_in(error, context.scope, symbols);
            }
            _ => {}
        }
    }

    /// The value, or else `None` once the failure is reported.
    pub fn check<T>(&mut self, result: Result<T, Failure>, symbols: &Symbols) -> Option<T> {
        result.map_err(|failure| self.fail(failure, symbols)).ok()
    }

    /// Notes that an error kept a block from being expanded, so that its names are not missed.
    pub fn hide(&mut self, block: &Statement) {
        if self.hidden_blocks.insert(block.span) {
            self.hidden_names.extend(block.kind.defines().map(|name| (*name.text).into()));
            block.kind.bodies().flatten().for_each(|inner| self.hide(inner));
        }
    }

    pub fn is_hidden(&self, name: &str) -> bool {
        let record = name.split_once('.').map_or(name, |(record, _)| record);
        self.hidden_names.contains(name) || self.hidden_names.contains(record)
    }

    /// The problems, in the order of the sources.
    pub fn finish(mut self) -> Diagnostics {
        self.problems.sort_by_key(|problem| problem.span);
        if self.errors >= MOST_PROBLEMS {
            self.problems.push(Diagnostic::error(format!("stopped after {MOST_PROBLEMS} errors")));
        }
        Diagnostics::new(self.input.sources.clone(), self.problems)
    }
}
