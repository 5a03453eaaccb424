//! A source's tokens as an editor sees them: a comment has its markers.

use crate::Isa;
use crate::diagnostic::{Sources, Span};
use crate::source::{TokenKind as Lexed, lex};
use std::ops::Range;

/// What a [`Token`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    /// Also a mnemonic, a register or a directive.
    Name,
    /// Also a distance, as in `.-4`.
    Number,
    /// With its quotes. It may span lines.
    String,
    /// Punctuation, or a byte that cannot be in code.
    Sign,
    /// With its markers, and without the blanks at its end. It may span lines.
    Comment,
    /// An LF.
    LineEnd,
}

/// A piece of a source that is not blank.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Token<'t> {
    /// What it is.
    pub kind: TokenKind,
    /// As it is written.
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
    let whole = Span::new(Sources::default().add("", ""), 0..text.len());
    let mut end = 0;
    let tokens = lex(text, whole, isa).map(|token| {
        let mut range = token.span.range();
        let kind = match token.kind {
            Lexed::Name => TokenKind::Name,
            Lexed::Number | Lexed::Relative => TokenKind::Number,
            Lexed::String => TokenKind::String,
            Lexed::LineEnd => TokenKind::LineEnd,
            Lexed::Comment => {
                range = with_markers(text, end, range, isa);
                TokenKind::Comment
            }
            _ => TokenKind::Sign,
        };
        end = range.end;
        Token { kind, start: range.start, text: &text[range] }
    });
    tokens.collect()
}

/// The comment whose text is at `inside`, and that is the first token from the offset `from`.
fn with_markers(text: &[u8], from: usize, inside: Range<usize>, isa: &Isa) -> Range<usize> {
    let blocks = isa.block_comments().iter().map(|(open, close)| (open.as_str(), close.as_str()));
    let lines = isa.line_comments().iter().map(String::as_str).chain([";"]).map(|open| (open, ""));
    let fits = |(open, _): &(&str, &str)| text[from..inside.start].ends_with(open.as_bytes());
    // Of equally long markers the first counts, and `max_by_key` takes the last.
    let markers = blocks.chain(lines).filter(fits).rev().max_by_key(|(open, _)| open.len());
    let (open, close) = markers.unwrap_or_default();
    let end = match !close.is_empty() && inside.end < text.len() {
        true => inside.end + close.len(),
        false => inside.start + text[inside.clone()].trim_ascii_end().len(),
    };
    inside.start - open.len()..end.min(text.len())
}
