//! Collects a build's problems: each once, traced through macro calls, with a fix for a bad name.

use super::evaluate::Failure;
use super::fixes;
use super::input::Input;
use super::symbols::{Context, FrameId, Kind, SymbolId, Symbols};
use crate::diagnostic::{Diagnostic, Diagnostics, Severity, Span, closest};
use crate::source::Statement;
use rustc_hash::{FxHashMap, FxHashSet};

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
    doubtful: FxHashSet<Box<str>>,
    hidden: FxHashSet<Span>,
}

impl<'a> Reporter<'a> {
    pub fn new(input: &'a Input, problems: Vec<Diagnostic>) -> Self {
        let (seen, undefined, doubtful, hidden) = Default::default();
        let mut reporter = Self {
            input,
            is_closed: false,
            problems: Vec::new(),
            errors: 0,
            seen,
            undefined,
            doubtful,
            hidden,
        };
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
    pub fn refuse(&mut self, refusal: Diagnostic) {
        if !std::mem::replace(&mut self.is_closed, true) {
            (self.problems, self.errors) = (vec![refusal], 1);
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
    pub fn add_in(&mut self, mut problem: Diagnostic, frame: FrameId, symbols: &Symbols) {
        let calls: Vec<_> = symbols.calls(frame).collect();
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
            Failure::Other(error, frame) if !self.is_full() => {
                self.add_in(Diagnostic::clone(&error), frame, symbols);
            }
            Failure::Undefined(place) if !self.is_full() => {
                let (ref name, span, context) = *place;
                if !self.is_doubtful(name) && self.undefined.insert(span) {
                    let error = undefined(name, span, context, symbols, self.input);
                    self.add_in(error, context.frame, symbols);
                }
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
        if self.hidden.insert(block.span) {
            self.doubtful.extend(block.kind.defines().map(|name| (*name.text).into()));
            block.kind.bodies().flatten().for_each(|inner| self.hide(inner));
        }
    }

    pub fn is_doubtful(&self, name: &str) -> bool {
        let record = name.split_once('.').map_or(name, |(record, _)| record);
        self.doubtful.contains(name) || self.doubtful.contains(record)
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

fn undefined(
    name: &str,
    span: Span,
    context: Context,
    symbols: &Symbols,
    input: &Input,
) -> Diagnostic {
    let error =
        Diagnostic::error(format!("`{name}` is not defined")).label(span, "nothing has this name");
    let file = symbols.frame(context.frame).file;
    if symbols.included(file, name, context, |_| true).is_some() {
        return error.help("the included file must write `pub` before its definition");
    }
    if name.starts_with('.') && symbols.calls(context.frame).next().is_some() {
        let outside = symbols.lookup_text(name, Context { frame: file, ..context });
        if outside.is_some() {
            return error.help("a macro cannot see its caller's locals: pass it as an argument");
        }
    }
    if let Some((variable, path)) = symbols.variable_in(name, context) {
        return no_such_field(error, variable, (name, span), path, context, symbols);
    }
    let numbered = name.strip_prefix(['r', 'R']).is_some_and(|rest| rest.parse::<u8>().is_ok());
    let is_symphony = ["zr", "r13", "flags"].iter().all(|it| symbols.entries.contains(it));
    if numbered && is_symphony {
        return error.help("the registers are zr (always 0), r1 to r13, sp and flags");
    }
    let local = format!(".{name}");
    let dotted = symbols.lookup_text(&local, context).map(|_| &*local);
    if is_symphony
        && dotted.is_none()
        && let Some(file) = (input.advice)(name)
    {
        return fixes::use_library(error, file, input.sources);
    }
    if let Some(meant) = dotted.or_else(|| closest(name, symbols.visible(context))) {
        return error.did_you_mean(span, meant);
    }
    let elsewhere = symbols.all.iter().rev().find(|symbol| {
        symbol.kind == Kind::Label && symbols.is_file(symbol.owner) && symbol.name.ends_with(name)
    });
    match elsewhere {
        Some(other) if name.starts_with('.') => error
            .note("a name with a leading dot belongs to the last label without one")
            .did_you_mean(span, &other.name),
        _ if name == "map" || name.starts_with("sprite_") => {
            error.help("pictures are named in the manifest, under `[assets]`")
        }
        _ => error,
    }
}

/// Explains `name`, which starts with a variable and goes on with `path`.
fn no_such_field(
    error: Diagnostic,
    variable: SymbolId,
    (name, span): (&str, Span),
    path: &str,
    context: Context,
    symbols: &Symbols,
) -> Diagnostic {
    let (mut owner, mut known) = (variable, &name[..name.len() - path.len() - 1]);
    for part in path.split('.') {
        let longer = &name[..known.len() + 1 + part.len()];
        if let Some(member) = symbols.member(longer, context) {
            (owner, known) = (member.field(), longer);
            continue;
        }
        let Some(record) = symbols.record_of(owner) else {
            return error.note(format!("`{known}` is not a record, so it has no fields"));
        };
        let fields: Vec<_> = symbols.fields_of(record).collect();
        return match closest(part, fields.iter().copied()) {
            _ if part == "size" => error.help(format!("its bytes are `sizeof({known})`")),
            Some(meant) => {
                error.did_you_mean(span, &format!("{known}.{meant}{}", &name[longer.len()..]))
            }
            None => error.help(format!("the fields of `{known}` are {}", fields.join(", "))),
        };
    }
    error
}
