//! A `spec.isa`, and the game's own assembly language to bytes and back, exactly as the game does it.
//!
//! It matches character by character, as the game does, so it has no lexer. [`Isa::as_symphony`]
//! finds how an instruction set encodes Symphony; nothing else knows how a player wrote that down.

mod disassemble;
mod encode;
mod recognise;
mod scan;
mod spec;

pub use disassemble::{disassemble, disassemble_first, disassemble_word};
pub use encode::{Assembly, LineEncoder, Statement, StatementKind, assemble, assemble_file};
pub use recognise::{NotAnOverture, OPTIONAL, backward_move, list};
pub use scan::{Comments, hidden_line, show};
pub use spec::form::syntax::{OperandKind, Piece, Syntax};
pub use spec::{ADDRESS_SPACE, Isa, MAX_ISA_BYTES, NotASymphony, upgrade_isa};
