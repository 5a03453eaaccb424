//! A source's tokens as an editor sees them: a comment has its markers.

pub use crate::source::TokenKind;
use crate::source::{Lexeme, lexemes};
use std::ops::Range;
use symphony_isa::Isa;

/// A piece of a source that is not blank.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Token<'t> {
    /// What it is.
    pub kind: TokenKind,
    /// As it is written, but for the blanks at a comment's end.
    pub text: &'t [u8],
    /// The offset of its first byte.
    pub start: usize,
}

impl Token<'_> {
    /// The offset just past its last byte.
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }

    /// Its bytes in the source.
    pub fn range(&self) -> Range<usize> {
        self.start..self.end()
    }

    /// Whether this is the given sign, or the given word in any letter case.
    pub fn is(&self, text: &str) -> bool {
        self.text.eq_ignore_ascii_case(text.as_bytes())
    }

    /// The text of a name, a number or a sign.
    pub fn as_str(&self) -> &str {
        str::from_utf8(self.text).unwrap_or_default()
    }
}

/// The tokens of a source, with the comment markers of `isa`.
pub fn tokens<'t>(text: &'t [u8], isa: &Isa) -> Vec<Token<'t>> {
    let token = |Lexeme { kind, mut whole, inside }| {
        if kind == TokenKind::Comment && inside.end == whole.end {
            whole.end = inside.start + text[inside].trim_ascii_end().len();
        }
        Token { kind, start: whole.start, text: &text[whole] }
    };
    lexemes(text, isa).map(token).collect()
}
