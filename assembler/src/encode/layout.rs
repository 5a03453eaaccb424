//! Gives every statement its address, and encodes the instructions that were waiting for one.

use super::emit::{Addresses, Emitter};
use super::forward::{Reference, Rules};
use super::look_ahead::LookAhead;
use super::matcher::{Match, Value};
use super::operand::LabelId;
use super::program::{Item, Kind, MOST_REPORTS, Program, Reporter};
use super::symbols::Labels;
use super::{Assembly, MAX_OUTPUT_BYTES, Statement, StatementKind, data, explain, surprises};
use crate::Isa;
use crate::diagnostic::{Diagnostic, Diagnostics, FileId};
use crate::scan::{Problem, Scanner};
use rustc_hash::FxHashMap;

pub(super) fn place(isa: &Isa, program: Program) -> Result<Assembly, Diagnostics> {
    let Program { items, fixed_bytes, labels, reporter } = program;
    let mut layout = Layout {
        rules: Rules { isa, items: &items, labels: &labels, definitions: Default::default() },
        fixed_bytes: &fixed_bytes,
        emitter: Emitter::new(isa.is_big_endian()),
        look_ahead: LookAhead::new(labels.len()),
        addresses: Known { labels: &labels, addresses: vec![None; labels.len()] },
        waiting: FxHashMap::default(),
        stale: FxHashMap::default(),
        stopped_in: None,
        bytes: Vec::with_capacity(fixed_bytes.len()),
        statements: Vec::with_capacity(items.len()),
        errors: Vec::new(),
        reporter,
    };
    for (number, item) in items.iter().enumerate() {
        if layout.errors.len() >= MOST_REPORTS {
            break;
        }
        if let Err(problem) = layout.item(number, item) {
            layout.errors.push(layout.reporter.error(item.span, problem));
        }
    }
    let Layout { bytes, statements, mut errors, reporter, stale, .. } = layout;
    let mut stale: Vec<_> = stale.into_values().flatten().collect();
    stale.sort_by_key(|error| error.span);
    errors.extend(stale);
    Ok(Assembly { bytes, statements, warnings: reporter.finish(errors)? })
}

/// The addresses of the labels placed so far.
struct Known<'a> {
    labels: &'a Labels,
    addresses: Vec<Option<u64>>,
}

impl Known<'_> {
    /// The label that is placed for this name.
    fn target(&self, label: LabelId) -> LabelId {
        self.labels[label].definition.map_or(label, |definition| definition.label)
    }

    fn get(&self, label: LabelId) -> Option<u64> {
        self.addresses[self.target(label).0 as usize]
    }
}

/// An instruction that was given its size from an estimate.
struct Waiting<'a, 'i> {
    item: &'a Item<'i>,
    found: &'a Match<'i>,
    branch: usize,
    address: u64,
    /// Its reference to the label that is placed last.
    last: Reference,
}

struct Layout<'a, 'i> {
    rules: Rules<'a, 'i>,
    /// Those not yet placed.
    fixed_bytes: &'a [u8],
    emitter: Emitter,
    look_ahead: LookAhead,
    addresses: Known<'a>,
    waiting: FxHashMap<LabelId, Vec<Waiting<'a, 'i>>>,
    /// Wrong estimates of included labels. The game corrects a file's at its next guessed label.
    stale: FxHashMap<FileId, Vec<Diagnostic>>,
    /// The item at which the last look-ahead stopped, if that is in a file included further on.
    stopped_in: Option<usize>,
    bytes: Vec<u8>,
    statements: Vec<Statement>,
    errors: Vec<Diagnostic>,
    reporter: Reporter,
}

impl<'a, 'i> Layout<'a, 'i> {
    fn address(&self) -> u64 {
        self.bytes.len() as u64
    }

    fn item(&mut self, number: usize, item: &'a Item<'i>) -> Result<(), Problem> {
        let start = self.address();
        let kind = match &item.kind {
            Kind::Error(error) => {
                self.errors.push((**error).clone());
                return Ok(());
            }
            Kind::Label(label) => {
                self.label(*label, item.span.file);
                return Ok(());
            }
            Kind::Fixed { kind, .. } => *kind,
            Kind::Late(_) => StatementKind::Instruction,
            Kind::Padding(_) => StatementKind::Padding,
        };
        if kind != StatementKind::Data {
            self.look_ahead.begin();
        }
        match &item.kind {
            Kind::Fixed { length, .. } => {
                self.bytes
                    .extend(self.fixed_bytes.split_off(..*length as usize).unwrap_or_default());
            }
            Kind::Late(matches) => self.instruction(number, item, matches)?,
            Kind::Padding(address) => self.pad(*address, item)?,
            Kind::Error(_) | Kind::Label(_) => {}
        }
        let end = self.address();
        if kind != StatementKind::Data {
            self.look_ahead.end(end - start);
        }
        if end > MAX_OUTPUT_BYTES {
            self.bytes.truncate(start as usize);
            return Err(data::too_large(item.span.range()));
        }
        if end > start {
            let addresses = start as u32..end as u32;
            self.statements.push(Statement { span: item.span, line: item.line, addresses, kind });
        }
        Ok(())
    }

    fn pad(&mut self, address: u64, item: &Item) -> Result<(), Problem> {
        if address > MAX_OUTPUT_BYTES {
            return Err(data::too_large(item.span.range()));
        }
        if address < self.address() {
            let now = self.address();
            return Err(Problem::new(item.span.range(), "`@` cannot go back to a lower address")
                .label(format!("the output is already at {now} ({now:#X})")));
        }
        self.bytes.resize(address as usize, 0);
        Ok(())
    }

    fn label(&mut self, label: LabelId, file: FileId) {
        self.addresses.addresses[label.0 as usize] = Some(self.address());
        if self.look_ahead.has_guessed(label) {
            self.stale.remove(&file);
        }
        for waiting in self.waiting.remove(&label).unwrap_or_default() {
            if let Err(problem) = self.correct(&waiting, file) {
                self.errors.push(self.reporter.error(waiting.item.span, problem));
            }
        }
    }

    /// Encodes an instruction again, now that its last label has been placed in `file`.
    fn correct(&mut self, waiting: &Waiting<'a, 'i>, file: FileId) -> Result<(), Problem> {
        let Waiting { item, found, branch, address, .. } = *waiting;
        let label = |label, _| self.addresses.get(label).unwrap_or(0);
        if let Err(failure) =
            self.emitter.branch(found, branch, Addresses { start: address, label: &label })
        {
            let text = self.reporter.sources.bytes(item.span.file);
            return Err(explain::failed_forward(text, item.span.range(), found.form, failure));
        }
        let estimated = &mut self.bytes[address as usize..];
        let Some(estimated) = estimated.get_mut(..self.emitter.bytes().len()) else {
            return Ok(());
        };
        if file != item.span.file && estimated != self.emitter.bytes() {
            let error = self.reporter.error(item.span, self.rules.stale_estimate(&waiting.last));
            self.stale.entry(item.span.file).or_default().push(error);
        }
        estimated.copy_from_slice(self.emitter.bytes());
        self.warn(item, found, branch);
        Ok(())
    }

    fn instruction(
        &mut self,
        number: usize,
        item: &'a Item<'i>,
        matches: &'a [Match<'i>],
    ) -> Result<(), Problem> {
        let mut failures = Vec::new();
        for found in matches {
            let mut references = Vec::new();
            found.for_each_argument(&mut |argument| match argument.value {
                Value::Label(label) if self.addresses.get(label).is_none() => {
                    references.push(Reference { label, range: argument.range() });
                }
                _ => {}
            });
            if !references.is_empty() {
                return self.forward(number, item, found, references);
            }
            let label = |label, _| self.addresses.get(label).unwrap_or(0);
            match self
                .emitter
                .any_branch(found, Addresses { start: self.bytes.len() as u64, label: &label })
            {
                Ok(branch) => {
                    self.bytes.extend(self.emitter.bytes());
                    self.warn(item, found, branch);
                    return Ok(());
                }
                Err(failure) => failures.push((found.form, failure)),
            }
        }
        let text = self.reporter.sources.bytes(item.span.file);
        Err(explain::failed_checks(text, item.span.range(), &failures))
    }

    /// Commits to the first match that has a forward reference, whether or not its checks pass.
    fn forward(
        &mut self,
        number: usize,
        item: &'a Item<'i>,
        found: &'a Match<'i>,
        mut references: Vec<Reference>,
    ) -> Result<(), Problem> {
        let mut last = (0, 0);
        for (index, reference) in references.iter().enumerate() {
            last = last
                .max((self.rules.follow(reference, number, &self.reporter.sources)?.item, index));
        }
        self.guess(number, &references, last)?;

        let address = self.address();
        let label = |label, length| {
            let estimate = || self.look_ahead.estimate(self.addresses.target(label), length);
            self.addresses.get(label).unwrap_or_else(estimate)
        };
        let branch = self.emitter.any_branch(found, Addresses { start: address, label: &label });
        let branch = branch.map_err(|failure| {
            let text = self.reporter.sources.bytes(item.span.file);
            explain::failed_forward(text, item.span.range(), found.form, failure)
        })?;
        self.bytes.extend(self.emitter.bytes());
        let last = references.swap_remove(last.1);
        let waiting = self.waiting.entry(self.addresses.target(last.label)).or_default();
        waiting.push(Waiting { item, found, branch, address, last });
        Ok(())
    }

    /// Looks ahead, if need be, to the item of the reference that goes furthest.
    fn guess(
        &mut self,
        number: usize,
        references: &[Reference],
        (item, furthest): (usize, usize),
    ) -> Result<(), Problem> {
        let is_new = |r: &Reference| !self.look_ahead.has_guessed(self.addresses.target(r.label));
        if !references.iter().any(is_new) {
            return Ok(());
        }
        for (index, reference) in references.iter().enumerate() {
            if !is_new(reference) || references[..index].iter().any(|r| r.label == reference.label)
            {
                return Err(self.rules.confused_pair(reference));
            }
        }
        let items = self.rules.items;
        let file_of = |item: usize| items[item].span.file;
        if self.stopped_in.is_some_and(|stop| {
            stop > number && file_of(stop) != file_of(item) && file_of(stop) != file_of(number)
        }) {
            return Err(self.rules.past_include(&references[furthest]));
        }
        self.stopped_in = (file_of(item) != file_of(number)).then_some(item);
        self.look_ahead.run(items, number, self.bytes.len() as u64, item, &mut self.emitter);
        Ok(())
    }

    /// Warns about the instruction that was just encoded.
    fn warn(&mut self, item: &Item, found: &Match, branch: usize) {
        let text = self.reporter.sources.bytes(item.span.file);
        let line = Scanner::new(text, &self.rules.isa.spec().settings.comments);
        let line = line.moved_to(item.span.start as usize);
        for surprise in surprises::in_instruction(line, found, branch, &self.emitter) {
            self.reporter.warn(item.span.file, surprise);
        }
    }
}
