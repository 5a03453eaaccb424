//! Sources and pictures to the text that Turing Complete accepts, and that text to bytes.

pub mod diagnostic;
mod encode;
pub mod files;
mod isa;
mod scan;

pub use encode::{Assembly, Statement, StatementKind, assemble, assemble_file};
pub use isa::Isa;
