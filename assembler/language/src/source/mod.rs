//! Our source language, from bytes to a tree: logos makes tokens, chumsky's `grammar` makes
//! statements of each line, and `blocks` nests them.

mod blocks;
pub(crate) mod grammar;
mod lexer;
mod library;
mod literal;
mod reader;
mod tree;
mod unended;
mod word;

pub(crate) use grammar::DIRECTIVES;
pub use lexer::TokenKind;
pub(crate) use lexer::{Lexeme, Token, lex, lexemes, tokens};
pub(crate) use library::{Library, library_names};
pub(crate) use reader::Reader;
pub(crate) use tree::*;
pub(crate) use word::{ByWord, Word, WordId, Words};

use symphony_isa::Isa;

/// What reading a source must know about the instruction set.
#[derive(Clone, Copy)]
pub(crate) struct Dialect<'a> {
    /// Gives the comment markers.
    pub isa: &'a Isa,
    /// Whether the ISA is Symphony, extended or not. Only then is it certain that `name :` and
    /// `u8 1` are slips rather than instructions.
    pub symphony: bool,
}
