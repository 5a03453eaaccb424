//! Sources, manifests and pictures to the text that Turing Complete accepts. [`analyze`] does it all.

pub mod assets;
pub mod checksum;
pub mod editing;
pub mod index;
mod load;
mod lower;
mod manifest;
mod program;
mod source;

pub use load::{
    Analysis, BuildOptions, DEFAULT_PROGRAM, ListedSource, Outline, Variant, analyze, analyze_text,
    bundled_games, library_reference, outline, variants,
};
pub use manifest::{
    Attachment, Check, FILE_NAME as MANIFEST_FILE, Moment, Setting, Settings, Test, TestValue,
};
pub use program::{
    Alias, Line, MacroCall, PlaceKind, PlacedStatement, Program, SourceFile, Symbol, SymbolKind,
};
