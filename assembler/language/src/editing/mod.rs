//! What `assembler fmt` and `assembler lsp` need to know of the language. It is the commands'
//! plumbing, and no part of the library's promise.

mod format;
mod tokens;
mod vocabulary;

pub use format::{References, format, references};
pub use tokens::{Token, TokenKind, tokens};
pub use vocabulary::{Usage, Vocabulary, Word, WordKind};

use std::path::{Path, PathBuf};
use symphony_files::comparable;

/// The same for all spellings of a path, as far as its text can tell.
pub fn path_key(path: &Path) -> PathBuf {
    comparable(path)
}
