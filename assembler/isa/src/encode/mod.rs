//! The game's own language to bytes, exactly as the game does it, for any ISA.
//!
//! `parse` reads every statement once and encodes whatever does not depend on an address.
//! `layout` then gives out addresses and encodes the rest, guessing forward labels as the game does.
//! Both leave one instruction to `matcher` (text to operands) and `emit` (operands to bits).

mod bit_buffer;
mod data;
mod emit;
mod explain;
mod forward;
mod hints;
mod include;
mod layout;
mod line;
mod look_ahead;
mod matched;
mod matcher;
mod names;
mod operand;
mod parse;
mod program;
mod surprises;
mod symbols;
mod waiting;

pub use line::LineEncoder;

use crate::Isa;
use std::ops::Range;
use symphony_files::diagnostic::{Diagnostics, Span};
use symphony_files::{Files, Location, MAX_TEXT_BYTES};

/// The largest output, in bytes: 16 times Symphony's memory.
const MAX_OUTPUT_BYTES: u64 = 256 << 20;

/// What a program assembles to.
#[derive(Clone, Debug)]
pub struct Assembly {
    /// The output, from address 0.
    pub bytes: Vec<u8>,
    /// Where the game accepts the text but does something surprising with it.
    pub warnings: Diagnostics,
    /// Every statement that emits bytes, in address order.
    pub statements: Vec<Statement>,
    /// The files that it includes, directly or not.
    pub includes: Vec<Location>,
}

/// Where some of the output came from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Statement {
    /// Its text, in the sources of [`Assembly::warnings`].
    pub span: Span,
    /// The line on which it starts, from 1.
    pub line: u32,
    /// The bytes that it emits.
    pub addresses: Range<u32>,
    /// What they are.
    pub kind: StatementKind,
}

/// What a [`Statement`] emits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StatementKind {
    /// One form of the ISA.
    Instruction,
    /// Sized data or a string.
    Data,
    /// The zeros of an `@`.
    Padding,
}

/// Assembles a text that has no `include`. `name` is for messages.
///
/// ```
/// use symphony_isa::{Isa, assemble};
///
/// let assembly = assemble(Isa::symphony(), "main.asm", b"loop: jmp loop").unwrap();
/// assert_eq!(assembly.bytes, [0x58, 0x0F, 0x00, 0x00]);
/// ```
pub fn assemble(isa: &Isa, name: &str, text: &[u8]) -> Result<Assembly, Diagnostics> {
    layout::place(isa, parse::program(isa, name, text, None)?)
}

/// Assembles a file and those that it includes.
pub fn assemble_file(
    files: &dyn Files,
    isa: &Isa,
    path: &Location,
) -> Result<Assembly, Diagnostics> {
    let text = path.read(files, MAX_TEXT_BYTES)?;
    layout::place(isa, parse::program(isa, &path.to_string(), &text, Some((files, path)))?)
}
