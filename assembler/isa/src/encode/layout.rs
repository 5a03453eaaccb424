//! Gives every statement its address, and encodes the instructions that were waiting for one.

use super::emit::{Addresses, Emitter, Failure};
use super::forward::{Defect, Reference, Rules};
use super::look_ahead::LookAhead;
use super::matched::{Match, Value};
use super::names::LabelId;
use super::program::{Item, ItemKind, MOST_REPORTS, Program, Reporter};
use super::symbols::Labels;
use super::waiting::{Waiting, WaitingList};
use super::{Assembly, MAX_OUTPUT_BYTES, Statement, StatementKind, data, explain, surprises};
use crate::Isa;
use crate::scan::{Problem, Scanner};
use symphony_files::diagnostic::{Diagnostic, Diagnostics, FileId};

pub(super) fn place(isa: &Isa, program: Program) -> Result<Assembly, Diagnostics> {
    let Program { items, fixed_bytes, labels, reporter, includes } = program;
    let mut layout = Layout {
        rules: Rules::new(isa, &items, &labels),
        fixed_bytes: &fixed_bytes,
        emitter: Emitter::new(isa.is_big_endian()),
        look_ahead: LookAhead::new(labels.len()),
        addresses: Known { labels: &labels, addresses: vec![None; labels.len()] },
        waiting: WaitingList::default(),
        bytes: Vec::with_capacity(fixed_bytes.len()),
        statements: Vec::with_capacity(items.len()),
        errors: Vec::new(),
        reporter,
    };
    for (number, item) in items.iter().enumerate() {
        if layout.errors.len() >= MOST_REPORTS || layout.address() > MAX_OUTPUT_BYTES {
            break;
        }
        if let Err(problem) = layout.item(number, item) {
            layout.error(item, problem);
        }
    }
    layout.check_unsettled();
    let Layout { bytes, statements, errors, reporter, .. } = layout;
    Ok(Assembly { bytes, statements, includes, warnings: reporter.finish(errors)? })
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

struct Layout<'a, 'i> {
    rules: Rules<'a, 'i>,
    /// Those not yet placed.
    fixed_bytes: &'a [u8],
    emitter: Emitter,
    look_ahead: LookAhead,
    addresses: Known<'a>,
    waiting: WaitingList<'a, 'i>,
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
            ItemKind::Error(error) => {
                self.errors.push((**error).clone());
                return Ok(());
            }
            ItemKind::Label(label) => {
                self.label(number, *label, item.span.file);
                return Ok(());
            }
            ItemKind::Fixed { kind, .. } => *kind,
            ItemKind::Late(_) => StatementKind::Instruction,
            ItemKind::Padding(_) => StatementKind::Padding,
        };
        if kind != StatementKind::Data {
            self.look_ahead.begin();
        }
        match &item.kind {
            ItemKind::Fixed { length, .. } => {
                self.bytes
                    .extend(self.fixed_bytes.split_off(..*length as usize).unwrap_or_default());
            }
            ItemKind::Late(matches) => self.instruction(number, item, matches)?,
            ItemKind::Padding(address) => self.pad(*address, item)?,
            ItemKind::Error(_) | ItemKind::Label(_) => {}
        }
        let end = self.address();
        if kind != StatementKind::Data {
            self.look_ahead.end(end - start);
        }
        if end > MAX_OUTPUT_BYTES {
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

    fn label(&mut self, number: usize, label: LabelId, file: FileId) {
        self.addresses.addresses[label.0 as usize] = Some(self.address());
        if !self.look_ahead.has_guessed(label) {
            return;
        }
        for waiting in &self.waiting.settle(label, file, number) {
            if self.is_captured(waiting) {
                self.error(waiting.item, self.rules.defect(Defect::OtherCopy, &waiting.last));
            } else if let Err(failure) = self.encode_again(waiting) {
                let span = waiting.item.span;
                let text = self.reporter.sources.bytes(span.file);
                self.error(
                    waiting.item,
                    explain::failed_forward(text, span.range(), waiting.found.form, failure),
                );
            } else {
                let bytes = self.emitter.bytes();
                self.bytes[waiting.address..][..bytes.len()].copy_from_slice(bytes);
                self.warn(waiting.item, waiting.found, waiting.branch);
            }
        }
    }

    /// Encodes an instruction with the real addresses of its labels.
    fn encode_again(&mut self, waiting: &Waiting<'a, 'i>) -> Result<(), Failure<'i>> {
        let label = |label, _| self.addresses.get(label).unwrap_or(0);
        let at = Addresses { start: waiting.address as u64, label: &label };
        self.emitter.branch(waiting.found, waiting.branch, at)
    }

    /// The game leaves these with their estimates, which had better be right.
    fn check_unsettled(&mut self) {
        for waiting in self.waiting.take_rest() {
            let right = self.encode_again(&waiting).is_ok()
                && self.bytes[waiting.address..].starts_with(self.emitter.bytes());
            if self.is_captured(&waiting) {
                self.error(waiting.item, self.rules.defect(Defect::OtherCopy, &waiting.last));
            } else if right {
                self.warn(waiting.item, waiting.found, waiting.branch);
            } else {
                self.error(waiting.item, self.rules.defect(Defect::Unsettled, &waiting.last));
            }
        }
    }

    fn is_captured(&self, waiting: &Waiting) -> bool {
        let label = waiting.last.label;
        self.addresses.target(label) != label
            && self.rules.is_captured(&waiting.last, |file| self.waiting.last_settled(file))
    }

    fn error(&mut self, item: &Item, problem: Problem) {
        if self.errors.len() < MOST_REPORTS {
            self.errors.push(self.reporter.error(item.span, problem));
        }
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
            if failures.last().is_some_and(|(_, failure)| failure.is_final()) {
                break;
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
        let (last, definition) =
            self.rules.follow(&references, number, &self.look_ahead, &self.reporter.sources)?;
        if !self.look_ahead.has_guessed(definition.label) {
            self.look_ahead.run(
                self.rules.items,
                number,
                self.bytes.len() as u64,
                definition.item,
                &mut self.emitter,
            );
        }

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
        let (address, last) = (address as usize, references.swap_remove(last));
        self.waiting.add(definition.label, Waiting { item, found, branch, address, last });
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
