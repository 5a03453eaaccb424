//! Our source language to the game's.
//!
//! The passes, in order: `expand` unfolds macros, conditionals and repeats into a flat list of
//! items and a table of symbols; `prune` drops the library's unused ones; `select` decides what
//! each instruction is; `layout` gives out addresses until they settle; `emit` writes the text; the
//! game's assembler makes the bytes; and `describe` records what came from where. `indexing` lists
//! the names, errors or not. Values are worked out on demand, by `evaluate`.

mod addresses;
mod aliases;
mod custom;
mod declare;
mod describe;
mod emit;
mod encodings;
mod evaluate;
mod expand;
mod fixes;
mod functions;
mod indexing;
mod instructions;
mod item;
mod layout;
mod library;
mod members;
mod names;
mod operand;
mod prune;
mod quirks;
mod report;
mod select;
mod symbols;
mod symphony;
mod writer;

pub(crate) use functions::FUNCTIONS;
pub(crate) use symphony::{MNEMONICS, Presence, is_symphony};

use crate::assets::Asset;
use crate::diagnostic::{Diagnostic, Diagnostics, FileId, Sources, Span};
use crate::index::Index;
use crate::isa::ADDRESS_SPACE;
use crate::program::Program;
use crate::source::{Dialect, Library, Module, Reader, Words};
use crate::{Assembly, StatementKind};
use item::{ItemKind, Unit};
use layout::Layout;
use report::Reporter;
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;
use writer::Text;

/// How often the layout is redone with the sizes that the game's assembler chose.
const MOST_ATTEMPTS: usize = 8;

/// The file of the library that has a name which the program lacks.
pub(crate) type Advice<'a> = &'a dyn Fn(&str) -> Option<&'static str>;

/// Everything that a build is made from.
pub(crate) struct Input<'a> {
    /// For the top of the text.
    pub title: &'a str,
    pub dialect: Dialect<'a>,
    pub sources: &'a Sources,
    pub words: &'a Words,
    pub modules: &'a [Module],
    /// The files that `include` lines name.
    pub included: &'a [Module],
    /// The files that `.use` lines name.
    pub used: &'a Library,
    pub advice: Advice<'a>,
    /// Whether all could be read. If not, errors would be noise, and only the index is wanted.
    pub is_whole: bool,
    /// How many tokens the sources have.
    pub tokens: usize,
    /// For each file's banner.
    pub titles: &'a FxHashMap<FileId, String>,
    /// The files that are ours rather than the user's.
    pub library: Vec<FileId>,
    /// Whether all the sources are written for stock Symphony, whatever the ISA adds to it.
    pub portable: bool,
    pub constants: &'a [(String, i64)],
    /// Where the manifest names each of those.
    pub constant_places: &'a BTreeMap<String, Span>,
    pub assets: &'a [Asset],
    /// The bytes of memory that the program must fit in.
    pub memory: u64,
    /// Whether to give the game's bytes where it silently gets them wrong.
    pub quirks: bool,
}

impl<'a> Input<'a> {
    /// Sources with nothing else, of which only the index is wanted.
    pub fn for_index(reader: &'a Reader, modules: &'a [Module], used: &'a Library) -> Self {
        static NO_PLACES: BTreeMap<String, Span> = BTreeMap::new();
        Self {
            title: "",
            dialect: reader.dialect,
            sources: &reader.sources,
            words: &reader.words,
            modules,
            included: &reader.included,
            used,
            advice: &|_| None,
            is_whole: false,
            tokens: reader.tokens,
            titles: &reader.titles,
            library: used.usable.values().map(|module| module.file).collect(),
            portable: false,
            constants: &[],
            constant_places: &NO_PLACES,
            assets: &[],
            memory: ADDRESS_SPACE,
            quirks: false,
        }
    }
}

/// Which parts of a build are wanted at once.
#[derive(Clone, Copy)]
pub(crate) struct Wanted {
    pub index: bool,
    /// If not, a program whose sizes are all certain comes without them, for [`complete`].
    pub bytes: bool,
}

/// Builds a program, and its index even if that fails. `problems` are those found in reading it.
pub(crate) fn lower(
    input: &Input,
    problems: Vec<Diagnostic>,
    wanted: Wanted,
) -> (Result<Program, Diagnostics>, Index) {
    let mut job = Job::new(input, problems);
    let Job { unit, reporter, .. } = &mut job;
    let index =
        |unit: &mut _| if wanted.index { indexing::index(input, unit) } else { Index::default() };
    if wanted.bytes || unit.abandoned || !input.is_whole || unit.needs_assembling() {
        let (built, index) = (assemble(input, unit, reporter), index(unit));
        let Some((text, assembly, layout)) = built else {
            return (Err(job.reporter.finish()), index);
        };
        return (Ok(job.describe(input, layout, || text).with_bytes(assembly)), index);
    }
    let mut layout = Layout::new(input, unit);
    layout.settle(unit, reporter);
    let (draft, index) = (emit::emit(input, unit, &mut layout, reporter), index(unit));
    if job.reporter.has_errors() {
        return (Err(job.reporter.finish()), index);
    }
    let mut program = job.describe(input, layout, || draft.finish(input.title));
    program.lacks_bytes = true;
    (Ok(program), index)
}

/// The program with its bytes, unless the game's assembler has anything to say of its text. Only a
/// build that wants the bytes at once can trace that to the sources.
pub(crate) fn complete(program: Program) -> Option<Program> {
    if !program.lacks_bytes {
        return Some(program);
    }
    let assembly = crate::assemble(program.isa(), "", program.text.as_bytes()).ok()?;
    assembly.warnings.is_empty().then(|| program.with_bytes(assembly))
}

/// A program that is expanded, and whose instructions are known.
struct Job<'a> {
    unit: Unit<'a>,
    reporter: Reporter<'a>,
    redefines_stock: bool,
}

impl<'a> Job<'a> {
    fn new(input: &'a Input<'a>, problems: Vec<Diagnostic>) -> Self {
        let mut reporter = Reporter::new(input, problems);
        let mut unit = expand::expand(input, &mut reporter);
        prune::prune(input, &mut unit, &mut reporter);
        let redefines_stock = select::select(input, &mut unit, &mut reporter);
        Self { unit, reporter, redefines_stock }
    }

    /// The program, without its bytes.
    fn describe(self, input: &Input, layout: Layout, text: impl FnOnce() -> Text) -> Program {
        let Self { unit, mut reporter, redefines_stock } = self;
        unit.symbols.target.warning().into_iter().for_each(|warning| reporter.add(warning));
        let (isa, tables) = (input.dialect.isa.clone(), describe::describe(input, unit, layout));
        let mut program = Program::new(isa, text().string, Vec::new(), reporter.finish(), tables);
        program.redefines_stock = redefines_stock;
        program
    }
}

/// Lays out, writes and assembles, until the assembler agrees with the layout. Only an ISA whose
/// instructions vary in size needs a second attempt.
fn assemble<'a>(
    input: &Input<'a>,
    unit: &mut Unit<'a>,
    reporter: &mut Reporter,
) -> Option<(Text, Assembly, Layout<'a>)> {
    if unit.abandoned {
        return None;
    }
    let mut layout = Layout::new(input, unit);
    let mut refusal = None;
    for _ in 0..MOST_ATTEMPTS {
        layout.settle(unit, reporter);
        if !input.is_whole {
            return None;
        }
        let draft = emit::emit(input, unit, &mut layout, reporter);
        if reporter.has_errors() {
            return None;
        }
        let text = draft.finish(input.title);
        match crate::assemble(input.dialect.isa, input.title, text.string.as_bytes()) {
            Ok(assembly) if adopt_sizes(&assembly, &text, unit, &mut layout) => {}
            Ok(assembly) => {
                reporter.forward(&assembly.warnings, &text, unit);
                return Some((text, assembly, layout));
            }
            // The game commits to the first form for a label that lies ahead, even if it does not
            // fit. Written as a distance, the label is known in time.
            Err(errors) if refusal.is_none() && layout.encoder.avoid_forward_labels(unit) => {
                refusal = Some((errors, text));
            }
            Err(errors) => {
                let (errors, text) = refusal.unwrap_or((errors, text));
                reporter.forward(&errors, &text, unit);
                return None;
            }
        }
    }
    reporter.add(Diagnostic::error("the sizes of the instructions never settle"));
    None
}

/// Holds each instruction to the size that it was assembled to, and says whether any changed.
fn adopt_sizes(assembly: &Assembly, text: &Text, unit: &Unit, layout: &mut Layout) -> bool {
    let mut changed = false;
    for statement in assembly.statements.iter().filter(|s| s.kind == StatementKind::Instruction) {
        if let Some(index) = text.item_on(statement.line)
            && matches!(unit.items[index].kind, ItemKind::Custom(_))
        {
            changed |= layout.pin(index, statement.addresses.len() as u64);
        }
    }
    changed
}
