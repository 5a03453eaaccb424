//! Our source language to the game's.
//!
//! The passes, in order: `expand` unfolds macros, conditionals and repeats into a flat list of
//! items and a table of symbols; `prune` drops the library's unused ones; `select` decides what
//! each instruction is; `layout` gives out addresses until they settle; `emit` writes the text;
//! `assemble` makes the bytes; `clobbers` holds them to the headers; and `describe` records what
//! came from where. `indexing` lists the names, errors or not. Values are worked out on demand, by
//! `evaluate`.

mod aliases;
mod assemble;
mod clobbers;
mod custom;
mod describe;
mod emit;
mod encoder;
mod evaluate;
mod expand;
mod extents;
mod fixes;
mod indexing;
mod input;
mod item;
mod layout;
mod members;
mod names;
mod operand;
mod packed;
mod prune;
mod quirks;
mod report;
mod scopes;
mod select;
mod signatures;
mod symbols;
mod symphony;
mod target;
mod unknown;
mod value;
mod writer;

pub(crate) use input::Input;
pub(crate) use signatures::FUNCTIONS;
pub(crate) use symphony::{MNEMONICS, Presence, is_symphony};

use crate::index::Index;
use crate::program::Program;
use report::Reporter;
use std::sync::Arc;
use symphony_files::diagnostic::{Diagnostic, Diagnostics};

/// Builds a program, and its index even if that fails. `problems` are those found in reading it.
pub(crate) fn lower(
    input: &Input,
    problems: Vec<Diagnostic>,
) -> (Result<Program, Diagnostics>, Arc<Index>) {
    let mut reporter = Reporter::new(input, problems);
    let mut unit = expand::expand(input, &mut reporter);
    prune::prune(input, &mut unit, &mut reporter);
    select::select(input, &mut unit, &mut reporter);
    let assembled = assemble::assemble(input, &mut unit, &mut reporter);
    let mut index = indexing::index(input, &mut unit);
    let Some(assembled) = assembled else { return (Err(reporter.finish()), index.into()) };
    clobbers::check(input, &mut unit, &assembled, &mut index, &mut reporter);
    let index = Arc::new(index);
    unit.symbols.target.warning().into_iter().for_each(|warning| reporter.add(warning));
    let program = describe::describe(input, unit, assembled);
    let warnings = reporter.finish();
    (Ok(Program { warnings, index: index.clone(), ..program }), index)
}
