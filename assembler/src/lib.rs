//! Sources and pictures to the text that Turing Complete accepts, and that text to bytes.

pub mod assets;
pub mod diagnostic;
mod disassemble;
mod encode;
pub mod files;
mod isa;
mod load;
mod lower;
mod manifest;
mod number;
mod program;
#[doc(hidden)]
pub mod saves;
mod scan;
mod source;

pub use disassemble::{disassemble, disassemble_first, disassemble_word};
pub use encode::{Assembly, Statement, StatementKind, assemble, assemble_file};
pub use isa::{Addition, Encoding, ExtraAluOps, Field, Isa, NotASymphony, Symphony};
pub use load::{
    DEFAULT_PROGRAM, Options, build_source, bundled_games, load, load_tracked, variants,
};
pub use manifest::{Attachment, Check, Settings, Test};
pub use number::parse_number;
pub use program::{Line, MacroCall, Place, PlaceKind, Program, SourceFile, Symbol, SymbolKind};
