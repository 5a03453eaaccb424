//! Unfolds macros, conditionals, repeats and includes into a flat list of items. The blocks that are
//! open are kept on a stack of their own, so deep macros cost no call stack.

mod declare;
mod library;

use super::input::Input;
use super::item::{Item, ItemKind, Unit};
use super::report::Reporter;
use super::scopes::{Context, Macros, PROGRAM, ScopeId, ScopeKind};
use super::symbols::{Definition, Symbol, SymbolKind, Symbols};
use super::symphony;
use super::value::{Evaluated, Failure};
use crate::source::*;
use rustc_hash::FxHashSet;
use std::ops::Range;
use symphony_files::diagnostic::{Diagnostic, FileId, Span};

/// How deep macro calls, includes and the blocks in them may nest.
const DEEPEST: usize = 1000;
/// How many statements macros, repeats and includes may add to those of the sources.
const MOST_STATEMENTS: u64 = 2_000_000;
/// A long statement counts as one more for each of these bytes.
const BYTES_PER_STATEMENT: usize = 64;

struct Expander<'a, 'r, 's> {
    input: &'r Input<'a>,
    unit: Unit<'a>,
    reporter: &'r mut Reporter<'s>,
    macros: Macros<&'a Macro>,
    /// The files that came by `.use`, once their names are declared.
    declared: FxHashSet<FileId>,
    /// Whether the program itself has a `.use`.
    uses_library: bool,
    /// Whether this is the look ahead at a file's declarations, which writes and reports nothing.
    early: bool,
    scope: ScopeId,
    routine: u32,
    section: Section,
    part: u16,
    /// The comments and macro calls that the text already shows.
    shown: FxHashSet<Span>,
    /// The comment on the current line, until an item takes it.
    remark: Option<Span>,
    budget: u64,
    /// Outermost first.
    open: Vec<Block<'a>>,
}

struct Block<'a> {
    rest: &'a [Statement],
    end: End<'a>,
}

/// What is left to do at the end of a block.
enum End<'a> {
    Nothing,
    Call {
        caller: ScopeId,
        section: Section,
    },
    Round {
        repeat: &'a Repeat,
        later: Range<i64>,
        parent: ScopeId,
    },
    /// With the `include` that led to it, and where that stands.
    File {
        section: Section,
        include: Option<(Span, Context)>,
    },
}

pub(super) fn expand<'a>(input: &Input<'a>, reporter: &mut Reporter) -> Unit<'a> {
    let symbols = Symbols::new(input.dialect.isa, input.words);
    let (items, ram, used, macros) = Default::default();
    let bytes: usize = input.sources.ids().map(|file| input.sources.bytes(file).len()).sum();
    // At least what the sources cost as they stand.
    let written = (input.tokens + bytes / BYTES_PER_STATEMENT) as u64;
    let mut expander = Expander {
        input,
        unit: Unit { symbols, items, ram, used, macros, abandoned: false },
        reporter,
        macros: Macros::new(),
        declared: FxHashSet::default(),
        uses_library: false,
        early: false,
        scope: PROGRAM,
        routine: 0,
        section: Section::Code,
        part: 0,
        shown: FxHashSet::default(),
        remark: None,
        budget: MOST_STATEMENTS + written,
        open: Vec::new(),
    };
    expander.declare_given();
    input.modules.iter().for_each(|module| expander.look_ahead(module));
    for module in input.modules {
        expander.file(module);
    }
    let macros = expander.macros.own.into_values().chain(expander.macros.library.into_values());
    expander.unit.macros = macros.map(|definition| &definition.name).collect();
    expander.unit
}

impl<'a> Expander<'a, '_, '_> {
    fn context(&self) -> Context {
        let order = if self.early { u32::MAX } else { self.unit.items.len() as u32 };
        Context { scope: self.scope, routine: self.routine, order }
    }

    fn push(&mut self, kind: ItemKind<'a>, span: impl Into<Option<Span>>) {
        if !self.early {
            let (context, section, remark) = (self.context(), self.section, self.remark.take());
            let (span, part) = (span.into(), self.part);
            self.unit.items.push(Item { kind, span, context, section, part, remark });
        }
    }

    fn report(&mut self, problem: Diagnostic) {
        if !self.early {
            self.reporter.add_in(problem, self.scope, &self.unit.symbols);
        }
    }

    fn file(&mut self, module: &'a Module) {
        self.open_file(module, None);
        self.finish_block(&mut Self::statement);
    }

    fn open_file(&mut self, module: &'a Module, include: Option<(Span, Context)>) {
        self.routine = 0;
        self.push(ItemKind::Banner(module.file), None);
        self.open
            .push(Block { rest: &module.body, end: End::File { section: self.section, include } });
    }

    /// Runs `each` on the statements of a block, and deals with its comments and conditionals.
    fn block(&mut self, body: &'a [Statement], mut each: impl FnMut(&mut Self, &'a Statement)) {
        self.open.push(Block { rest: body, end: End::Nothing });
        self.finish_block(&mut each);
    }

    /// Goes through the innermost block, and through all that its statements open.
    fn finish_block(&mut self, each: &mut dyn FnMut(&mut Self, &'a Statement)) {
        let depth = self.open.len();
        while self.open.len() >= depth {
            let Some(statement) = self.next_if(|_| true).filter(|it| self.spend(1, it.span)) else {
                self.close();
                continue;
            };
            match &statement.kind {
                StatementKind::Blank if self.unit.symbols.scopes.is_file(self.scope) => {
                    self.push(ItemKind::Blank, None);
                }
                StatementKind::Comment { .. } if self.is_new(statement.span) => {
                    self.push(ItemKind::Comment, statement.span);
                }
                StatementKind::Blank | StatementKind::Comment { .. } => {}
                StatementKind::If(_) if self.early => self.close(),
                StatementKind::If(branches) => {
                    let rest = self.choose(statement, branches);
                    self.open.push(Block { rest, end: End::Nothing });
                }
                kind => {
                    let remark = self.next_if(|next| {
                        matches!(next.kind, StatementKind::Comment { after_code: true })
                            && kind.bodies().next().is_none()
                    });
                    self.remark = remark.map(|it| it.span).filter(|&span| self.is_new(span));
                    each(self, statement);
                    self.remark = None;
                }
            }
        }
    }

    fn next_if(&mut self, wanted: impl FnOnce(&Statement) -> bool) -> Option<&'a Statement> {
        let rest = &mut self.open.last_mut()?.rest;
        wanted(rest.first()?).then(|| rest.split_off_first())?
    }

    fn close(&mut self) {
        match self.open.pop().map_or(End::Nothing, |block| block.end) {
            End::Nothing => {}
            End::Call { caller, section } => {
                self.scope = caller;
                if self.section != section {
                    self.push(ItemKind::Mark, None);
                    self.section = section;
                }
            }
            End::Round { repeat, later, parent } => {
                self.scope = parent;
                self.open_round(repeat, later);
            }
            End::File { section, include } => {
                self.push(ItemKind::Mark, None);
                self.section = section;
                if let Some((span, outer)) = include {
                    (self.scope, self.routine) = (outer.scope, outer.routine);
                    self.push(ItemKind::Banner(span.file), None);
                }
            }
        }
    }

    fn is_new(&mut self, span: Span) -> bool {
        !self.early && (self.scope == PROGRAM || self.shown.insert(span))
    }

    /// Takes `count` statements from the budget, and says whether expansion may go on.
    fn spend(&mut self, count: u64, span: Span) -> bool {
        let routine = &self.unit.symbols.scopes.routines[self.routine as usize];
        let cost = count + ((span.range().len() + routine.len()) / BYTES_PER_STATEMENT) as u64;
        if self.early || self.unit.abandoned {
            return !self.unit.abandoned;
        }
        let error = if self.open.len() > DEEPEST {
            Diagnostic::error("macros are nested too deeply")
                .label(span, format!("the limit is {DEEPEST} calls and blocks"))
                .help("a macro that calls itself needs an `.if` that stops it")
        } else if cost > self.budget {
            Diagnostic::error("the program expands to too much")
                .label(span, format!("macros and repeats may add {MOST_STATEMENTS} statements"))
        } else {
            self.budget -= cost;
            return true;
        };
        self.report(error);
        self.unit.abandoned = true;
        false
    }

    /// A number that decides what is expanded, and so must be known before any address is.
    fn decide(&mut self, value: &Expr) -> Option<i64> {
        let context = self.context();
        let symbols = &mut self.unit.symbols;
        let result = symbols.number(value, context).and_then(|Evaluated { value: n, placed }| {
            let message = "this must be known before addresses are";
            let error = || symbols.blame(value, context, message, "it depends on an address");
            if placed { Err(Failure::new(error(), context)) } else { Ok(n) }
        });
        self.reporter.check(result, symbols)
    }

    fn choose(&mut self, statement: &Statement, branches: &'a [Branch]) -> &'a [Statement] {
        for Branch { condition, body } in branches {
            let holds = match condition {
                Some(condition) if self.spend(1, condition.span) => self.decide(condition),
                _ => Some(1),
            };
            match holds {
                Some(0) => {}
                Some(_) => return body,
                None => {
                    self.reporter.hide(statement);
                    break;
                }
            }
        }
        &[]
    }

    fn statement(&mut self, statement: &'a Statement) {
        let span = statement.span;
        match &statement.kind {
            StatementKind::Operation(operation) => self.operation(operation, span),
            StatementKind::Data(data) => self.push(ItemKind::Data(data), span),
            StatementKind::String(bytes) => self.push(ItemKind::String(bytes), span),
            StatementKind::Binary(Ok(bytes)) => self.push(ItemKind::Binary(bytes), span),
            StatementKind::Binary(Err(error)) => self.report(Diagnostic::clone(error)),
            StatementKind::Refuse(sentence) => self.refuse(sentence),
            StatementKind::Pad(address) => self.push(ItemKind::Pad(address), span),
            StatementKind::Align(multiple) => self.push(ItemKind::Align(Some(multiple)), span),
            StatementKind::Fill(values) => self.push(ItemKind::Fill(values), span),
            StatementKind::Assert(assertion) => self.push(ItemKind::Assert(assertion), span),
            StatementKind::Section(section) => self.switch(*section, span),
            StatementKind::Include(include) => self.include(include, span),
            StatementKind::Repeat(repeat) => self.repeat(repeat, statement),
            _ => self.declare(statement),
        }
    }

    fn refuse(&mut self, sentence: &[Expr]) {
        let context = self.context();
        let sentence = self.unit.symbols.sentence(sentence, context);
        if let Some(sentence) = self.reporter.check(sentence, &self.unit.symbols) {
            self.reporter.refuse(Diagnostic::error(sentence));
        }
        self.unit.abandoned = true;
    }

    fn switch(&mut self, section: Section, span: Span) {
        self.push(ItemKind::Mark, None);
        self.section = section;
        if section == Section::Data {
            if self.unit.symbols.scopes.is_file(self.scope) {
                self.push(ItemKind::Banner(span.file), None);
            }
            self.push(ItemKind::Align(None), span);
        }
    }

    fn include(&mut self, include: &'a Include, span: Span) {
        let module = match &include.module {
            Ok(module) => &self.input.included[*module],
            Err(error) => {
                self.unit.abandoned = true;
                return self.report(Diagnostic::clone(error));
            }
        };
        let outer = self.context();
        let scopes = &mut self.unit.symbols.scopes;
        self.scope = scopes.open_file(outer.scope, &include.alias);
        scopes.include(outer, &include.alias, self.scope);
        let cost = module.body.len() + scopes.prefix(self.scope).map_or(0, str::len);
        if self.spend(cost as u64, span) {
            self.look_ahead(module);
            self.open_file(module, Some((span, outer)));
        }
    }

    fn repeat(&mut self, repeat: &'a Repeat, statement: &Statement) {
        let count = self.decide(&repeat.count);
        if let Some(count @ ..0) = count {
            let error = Diagnostic::error(format!("cannot repeat {count} times"));
            self.report(error.label(repeat.count.span, "a count is 0 or more"));
        }
        let Some(count @ 0..) = count else { return self.reporter.hide(statement) };
        self.spend(count as u64, statement.span);
        self.open_round(repeat, 0..count);
    }

    /// Starts the first of some rounds, if there are any.
    fn open_round(&mut self, repeat: &'a Repeat, mut rounds: Range<i64>) {
        let Some(round) = rounds.next().filter(|_| !self.unit.abandoned) else { return };
        let parent = self.scope;
        self.scope = self.unit.symbols.scopes.open(ScopeKind::Round { parent });
        if let Some(index) = &repeat.index {
            self.bind(index, Definition::Known(round), self.context());
        }
        self.open
            .push(Block { rest: &repeat.body, end: End::Round { repeat, later: rounds, parent } });
    }

    fn bind(&mut self, name: &'a Name, definition: Definition<'a>, context: Context) {
        let symbol = Symbol::new(name.text.clone(), SymbolKind::Argument, definition, context);
        let symbol = Symbol { span: Some(name.span), ..symbol };
        if let Err(error) = self.unit.symbols.define(symbol, self.context()) {
            self.report(error);
        }
    }

    fn operation(&mut self, operation: &'a Operation, span: Span) {
        let Some(head) = &operation.head else {
            return self.push(ItemKind::Operation(operation, None), span);
        };
        let call = operation.head_span(span);
        let (mut word, mut written) = (head, call);
        // A parameter may stand for an instruction or a macro, unless it is named like one.
        if let Some((argument, _)) = self.unit.symbols.argument(word, self.context())
            && self.find_macro(word, span).is_none()
            && !symphony::is_mnemonic(word, self.input.dialect)
        {
            (word, written) = (argument.name().unwrap_or(word), argument.span);
        }
        match (self.find_macro(word, written), &operation.operands) {
            (None, _) => self.push(ItemKind::Operation(operation, Some(word)), span),
            (Some(definition), Ok(arguments)) => self.call(definition, arguments, call, span),
            (Some(_), Err(error)) => self.report(Diagnostic::clone(error)),
        }
    }

    fn call(&mut self, definition: &'a Macro, arguments: &'a [Operand], call: Span, span: Span) {
        let Some(parameters) = &definition.parameters else { return };
        if let Some(error) = mismatch(definition, parameters, arguments, span) {
            return self.report(error);
        }
        let caller = self.context();
        let noted =
            self.unit.symbols.scopes.calls(self.scope).next().is_none() && self.is_new(span);
        self.push(ItemKind::Call { noted }, span);
        let (name, is_used) = (&*definition.name.text, self.is_used(definition.name.span));
        let kind = ScopeKind::Macro { name, call, caller: caller.scope, is_used };
        self.scope = self.unit.symbols.scopes.open(kind);
        for (index, (name, default)) in parameters.iter().enumerate() {
            let given = arguments.get(index).map(|argument| (&argument.value, caller));
            let inside = Context { scope: self.scope, ..caller };
            if let Some((value, context)) = given.or(default.as_ref().map(|it| (it, inside))) {
                self.bind(name, Definition::Expression(value), context);
                self.spend(1, value.span);
            }
        }
        let section = self.section;
        self.open.push(Block {
            rest: &definition.body,
            end: End::Call { caller: caller.scope, section },
        });
    }
}

/// What is wrong with a call's arguments, if anything.
fn mismatch(
    definition: &Macro,
    parameters: &[(Name, Option<Expr>)],
    arguments: &[Operand],
    span: Span,
) -> Option<Diagnostic> {
    let name = &definition.name.text;
    let missing = parameters.iter().skip(arguments.len()).find(|(_, default)| default.is_none());
    let error = if let Some(extra) = arguments.get(parameters.len()) {
        Diagnostic::error(format!("`{name}` is given too many arguments"))
            .label(extra.value.span, format!("it takes {}", parameters.len()))
    } else if let Some((parameter, _)) = missing {
        Diagnostic::error(format!("`{name}` is given too few arguments"))
            .label(span, format!("`{}` is missing", parameter.text))
    } else {
        let bracketed = arguments.iter().find(|argument| argument.indirect)?;
        Diagnostic::error("a macro's argument cannot be in `[ ]`")
            .label(bracketed.value.span, "pass this alone, and let the macro add the brackets")
    };
    Some(error.label(definition.name.span, "the macro is defined here"))
}
