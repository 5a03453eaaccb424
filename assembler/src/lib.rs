//! Sources and pictures to the text that Turing Complete accepts, and that text to bytes.

pub mod assets;
pub mod checksum;
pub mod diagnostic;
mod disassemble;
#[doc(hidden)]
pub mod editing;
mod encode;
pub mod file_types;
pub mod files;
pub mod index;
mod isa;
mod load;
mod lower;
mod manifest;
mod number;
mod on_disk;
pub mod output;
mod program;
mod recognise;
#[doc(hidden)]
pub mod saves;
mod scan;
mod source;

pub use disassemble::{disassemble, disassemble_first, disassemble_word};
pub use encode::{Assembly, Statement, StatementKind, assemble, assemble_file, assemble_file_in};
pub use isa::{Isa, MAX_ISA_BYTES, NotASymphony, upgrade_isa};
#[doc(hidden)]
pub use load::library_reference;
pub use load::{
    Analysis, BuildOptions, ListedSource, Options, Outline, Variant, analyze, bundled_games,
    outline,
};
#[doc(hidden)]
pub use manifest::FILE_NAME as MANIFEST_FILE;
pub use manifest::{Attachment, Check, Setting, Settings, Test};
#[doc(hidden)]
pub use number::parse_number;
#[doc(hidden)]
pub use on_disk::DEFAULT_PROGRAM;
pub use on_disk::{build_source, load, load_tracked, variants};
pub use program::{
    Alias, Line, MacroCall, PlaceKind, PlacedStatement, Program, SourceFile, Symbol, SymbolKind,
};
