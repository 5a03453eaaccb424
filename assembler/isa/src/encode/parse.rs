//! Reads the statements of a program, and encodes those that depend on no address.

use super::data::{self, Sized};
use super::emit::{Addresses, Emitter};
use super::include::{Include, Nest};
use super::matched::Match;
use super::matcher::Matcher;
use super::names::Constant;
use super::program::{Item, ItemKind, MOST_REPORTS, Program};
use super::symbols::{NamedConstant, Scope, Visible};
use super::{MAX_OUTPUT_BYTES, StatementKind, explain, hints, surprises};
use crate::Isa;
use crate::scan::{NumberError, Problem, Scanner, encoding_problem, show};
use std::ops::Range;
use std::rc::Rc;
use symphony_files::diagnostic::{Diagnostic, Diagnostics, Span};
use symphony_files::{Files, Location, MAX_TEXT_BYTES};

pub(super) fn program<'i>(
    isa: &'i Isa,
    name: &str,
    text: &[u8],
    path: Option<(&'i dyn Files, &Location)>,
) -> Result<Program<'i>, Diagnostics> {
    if text.len() as u64 > MAX_TEXT_BYTES {
        let message = format!("`{name}` is over the limit of {} MiB", MAX_TEXT_BYTES >> 20);
        return Err(Diagnostic::error(message).into());
    }
    let mut parser = Parser {
        isa,
        program: Program::default(),
        matcher: Matcher::new(isa.spec()),
        emitter: Emitter::new(isa.is_big_endian()),
        forms: Vec::new(),
        matches: Vec::new(),
        nest: Nest::new(path),
        errors: 0,
        over_limit: false,
    };
    parser.file(name, text, Vec::new(), None);
    if parser.stopped() {
        // The labels in the rest of the text are unknown, so layout could only mislead.
        let Program { items, reporter, .. } = parser.program;
        let errors = items.into_iter().filter_map(|item| match item.kind {
            ItemKind::Error(error) => Some(*error),
            _ => None,
        });
        return Err(reporter.finish(errors.collect()).unwrap_or_else(|errors| errors));
    }
    Ok(Program { includes: parser.nest.read, ..parser.program })
}

struct Parser<'i> {
    isa: &'i Isa,
    program: Program<'i>,
    matcher: Matcher<'i>,
    emitter: Emitter,
    /// The forms that might fit the current line, and those that do.
    forms: Vec<usize>,
    matches: Vec<Match<'i>>,
    nest: Nest<'i>,
    errors: usize,
    over_limit: bool,
}

/// One file being read.
struct File<'t> {
    scanner: Scanner<'t>,
    scope: Scope,
    /// Where the current statement starts, and on which line.
    start: usize,
    line: u32,
    after_padding: bool,
}

impl File<'_> {
    fn span(&self, range: Range<usize>) -> Span {
        Span::new(self.scope.file, range)
    }

    fn statement(&self) -> Span {
        self.span(self.start..self.scanner.at)
    }
}

impl<'i> Parser<'i> {
    fn stopped(&self) -> bool {
        self.over_limit || self.errors >= MOST_REPORTS
    }

    fn file(
        &mut self,
        name: &str,
        text: &[u8],
        prefix: Vec<u8>,
        included_at: Option<Span>,
    ) -> Scope {
        let reporter = &mut self.program.reporter;
        let id = reporter.sources.add_at(name, self.nest.current(), text);
        if let Some(span) = included_at {
            let top = reporter.top_includes.get(&span.file).copied().unwrap_or(span);
            reporter.top_includes.insert(id, top);
        }
        let scanner = Scanner::new(text, &self.isa.spec().settings.comments);
        let mut file = File {
            scanner,
            scope: Scope::new(id, prefix),
            start: 0,
            line: 1,
            after_padding: false,
        };
        if let Some(problem) = encoding_problem(text) {
            self.error(&file, problem);
            self.over_limit = true;
        }
        while !self.stopped() && self.find_statement(&mut file) {
            if let Err(problem) = self.statement(&mut file) {
                self.error(&file, problem);
                file.scanner.take_line();
            }
        }
        file.scope
    }

    /// Moves to the start of the next statement, if there is one.
    fn find_statement(&mut self, file: &mut File) -> bool {
        let scanner = &mut file.scanner;
        loop {
            scanner.take_while(crate::scan::is_space);
            let start = scanner.at;
            if let Some(comment) = scanner.comment() {
                let comments = &self.isa.spec().settings.comments;
                if let Some(surprise) = surprises::in_comment(comment, start, comments) {
                    self.program.reporter.warn(file.scope.file, surprise);
                }
            } else if scanner.eat("\n") {
                file.after_padding = false;
            } else {
                break;
            }
        }
        let passed = &scanner.text[file.start..scanner.at];
        file.line += passed.iter().filter(|&&byte| byte == b'\n').count() as u32;
        file.start = scanner.at;
        !scanner.at_end()
    }

    fn statement(&mut self, file: &mut File) -> Result<(), Problem> {
        let start = file.scanner;
        if data::is_next(start) {
            return self.sized_data(file);
        }
        if start.clone().unsigned() != Err(NumberError::Absent) {
            return Err(hints::bare_number(start));
        }
        if start.at_quote() {
            return self.string(file);
        }
        if file.scanner.eat("@") {
            let address = file.scanner.expect_unsigned("a number touching the `@`")?;
            self.push(file, ItemKind::Padding(address));
            file.after_padding = true;
            return Ok(());
        }
        let public = file.scanner.eat_word("pub");
        if public {
            file.scanner.blanks();
        }
        let name_start = file.scanner.at;
        match file.scanner.name() {
            Some(name) if file.scanner.eat(":") => self.label(file, name, name_start, public),
            Some(b"include") => self.include(file),
            Some(b"const") => self.constant(file, public),
            _ if public => Err(Problem::new(start.next_item(), "`pub` cannot come here")
                .label("it goes before a label, `const` or `include`")),
            _ => {
                file.scanner = start;
                self.instruction(file)
            }
        }
    }

    fn sized_data(&mut self, file: &mut File) -> Result<(), Problem> {
        let data = Sized::read(&mut file.scanner)?;
        if self.program.fixed_bytes.len() as u64 + data.length() > MAX_OUTPUT_BYTES {
            return Err(data::too_large(file.statement().range()));
        }
        data.write(self.isa.is_big_endian(), &mut self.program.fixed_bytes);
        self.warn(file, data.surprise(file.scanner.text, self.isa.is_big_endian()));
        self.push(
            file,
            ItemKind::Fixed { length: data.length() as u32, kind: StatementKind::Data },
        );
        Ok(())
    }

    fn string(&mut self, file: &mut File) -> Result<(), Problem> {
        let bytes = file.scanner.string()?;
        self.program.fixed_bytes.extend(&bytes);
        self.warn(file, surprises::in_string(file.scanner.text, file.statement().range()));
        self.push(file, ItemKind::Fixed { length: bytes.len() as u32, kind: StatementKind::Data });
        Ok(())
    }

    fn label(
        &mut self,
        file: &mut File,
        name: &[u8],
        at: usize,
        public: bool,
    ) -> Result<(), Problem> {
        let range = at..at + name.len();
        let label = file.scope.label(name, &mut self.program.labels);
        if let Some(first) = self.program.labels[label].definition {
            return Err(self.defined_twice(name, range, first.span));
        }
        if file.scope.constants.contains_key(name) {
            self.warn(file, Some(surprises::hidden_label(name, range.clone())));
        }
        let (item, span) = (self.program.items.len(), file.span(range));
        file.scope.define(label, item, span, public, &mut self.program.labels);
        self.push(file, ItemKind::Label(label));
        Ok(())
    }

    fn defined_twice(&self, name: &[u8], range: Range<usize>, first: Span) -> Problem {
        let line = self.program.reporter.sources.line_number(first);
        Problem::new(range, format!("`{}` is defined twice", show(name)))
            .label(format!("the first is on line {line}"))
    }

    fn constant(&mut self, file: &mut File, public: bool) -> Result<(), Problem> {
        file.scanner.blanks();
        let name: Rc<[u8]> = file.scanner.name().unwrap_or_default().into();
        let range = file.scanner.at - name.len()..file.scanner.at;
        file.scanner.blanks();
        file.scanner.expect("=").map_err(|problem| problem.help("write `const NAME = VALUE`"))?;
        file.scanner.blanks();
        let constant = self.constant_value(file, public)?;

        let key = (file.scope.file, name.clone());
        if file.scope.constants.contains_key(&name) {
            let first = self.program.labels.constants.get(&key).copied();
            return Err(self.defined_twice(&name, range, first.unwrap_or(file.statement())));
        }
        if self.isa.spec().fields.entry(&name).is_some() {
            let message =
                format!("`{}` is a name in the ISA, so it cannot be a constant", show(&name));
            return Err(Problem::new(range, message));
        }
        if name.is_empty() {
            self.warn(file, Some(Problem::new(range.clone(), "this constant has no name")));
        } else if file.scope.has_defined_label(&name, &self.program.labels) {
            self.warn(file, Some(surprises::hidden_label(&name, range.clone())));
        }
        self.program.labels.constants.insert(key, file.span(range));
        file.scope.constants.insert(name, constant);
        Ok(())
    }

    fn constant_value(&mut self, file: &mut File, public: bool) -> Result<NamedConstant, Problem> {
        let start = file.scanner;
        let number = match start.clone().sign() {
            Some(_) => file.scanner.signed().map(Constant::Signed),
            None => file.scanner.unsigned().map(Constant::Unsigned),
        };
        match number {
            Ok(value) => return Ok(NamedConstant { value, public }),
            Err(NumberError::Malformed) => return Err(start.malformed_number()),
            Err(NumberError::Absent) => {}
        }
        file.scanner.sign();
        let name = file.scanner.name().unwrap_or_default();
        self.warn(file, surprises::dropped_sign(start.text, start.at..file.scanner.at));
        let earlier = file.scope.constants.get(name).copied();
        let entry = self.isa.spec().fields.entry(name).map(Constant::Entry);
        earlier.or(entry.map(|value| NamedConstant { value, public })).ok_or_else(|| {
            start
                .expected("a number, an earlier constant or a name from the ISA")
                .note("a constant cannot hold a label, a character or an expression")
        })
    }

    fn include(&mut self, file: &mut File) -> Result<(), Problem> {
        let include = Include::read(&mut file.scanner)?;
        let entered = self.nest.enter(&include);
        self.over_limit |= entered.is_err() && self.nest.is_exhausted();
        let (name, text) = entered?;
        let first = self.program.items.len();
        let prefix = [&file.scope.prefix, include.alias, b"."].concat();
        let included = self.file(&name, &text, prefix, Some(file.span(include.range)));
        self.program.labels.file_ends.insert(included.file, self.program.items.len());
        self.program.items[first..].iter_mut().for_each(|item| item.hidden |= file.after_padding);
        let imported = file.scope.import(include.alias, included, &mut self.program.labels);
        self.nest.leave(imported);
        Ok(())
    }

    fn instruction(&mut self, file: &mut File) -> Result<(), Problem> {
        let (spec, line) = (self.isa.spec(), file.scanner);
        let mut names = Visible { scope: &mut file.scope, labels: &mut self.program.labels };
        spec.index.candidates(line.rest(), &spec.settings.comments, &mut self.forms);
        self.matcher.start_line();
        self.matches.clear();
        let (mut failures, mut late) = (Vec::new(), false);
        for &form in &self.forms {
            let tried = self.matches.len();
            if let Err(limit) =
                self.matcher.form(&spec.forms[form], line, &mut names, &mut self.matches)
            {
                self.over_limit = true;
                return Err(limit.problem(line.next_item()));
            }
            for found in &self.matches[tried..] {
                late |= found.depends_on_address;
                if late {
                    break;
                }
                match self.emitter.any_branch(found, Addresses::NONE) {
                    Ok(branch) => {
                        let surprises =
                            surprises::in_instruction(line, found, branch, &self.emitter);
                        file.scanner.at = found.end as usize;
                        self.warn(file, surprises);
                        self.program.fixed_bytes.extend(self.emitter.bytes());
                        let length = self.emitter.bytes().len() as u32;
                        self.push(
                            file,
                            ItemKind::Fixed { length, kind: StatementKind::Instruction },
                        );
                        return Ok(());
                    }
                    Err(failure) if failure.is_final() => {
                        return Err(explain::failed_checks(
                            line.text,
                            line.at..found.end as usize,
                            &[(found.form, failure)],
                        ));
                    }
                    Err(failure) => failures.push((found.form, failure)),
                }
            }
        }
        let Some(end) = self.matches.first().map(|found| found.end as usize) else {
            return Err(explain::no_match(self.isa, line, &mut names));
        };
        if !late {
            return Err(explain::failed_checks(line.text, line.at..end, &failures));
        }
        file.scanner.at = end;
        let matches = self.matches.drain(..).collect();
        self.push(file, ItemKind::Late(matches));
        Ok(())
    }

    fn push(&mut self, file: &File, kind: ItemKind<'i>) {
        let (span, line, hidden) = (file.statement(), file.line, file.after_padding);
        self.program.items.push(Item { span, line, hidden, kind });
    }

    fn error(&mut self, file: &File, problem: Problem) {
        self.errors += 1;
        let error = self.program.reporter.error(file.statement(), problem);
        self.push(file, ItemKind::Error(error.into()));
    }

    fn warn(&mut self, file: &File, surprises: impl IntoIterator<Item = Problem>) {
        for surprise in surprises {
            self.program.reporter.warn(file.scope.file, surprise);
        }
    }
}
