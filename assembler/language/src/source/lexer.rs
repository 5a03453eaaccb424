//! Bytes to tokens. Comment markers come from the ISA, so they are looked for between tokens.

use super::{Name, Words};
use logos::Logos;
use std::ops::Range;
use symphony_files::diagnostic::{Sources, Span};
use symphony_isa::Isa;

/// What a token is.
#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
#[logos(utf8 = false)]
#[logos(subpattern number = r"[0-9][0-9_]*|(0[xX]|#x)[0-9a-fA-F_]+|(0[oO]|#o)[0-7_]+|(0[bB]|#b)[01_]+")]
pub enum TokenKind {
    /// Also what editors and web pages leave behind: a form feed, Ctrl-Z, a no-break space, a BOM.
    /// It is never handed on.
    #[regex(r"[ \t\r\x0C\x1A\u{A0}\u{FEFF}]+")]
    Blank,
    /// An LF.
    #[token("\n")]
    LineEnd,
    /// Also a mnemonic, a register or a directive.
    #[regex(r"\.?[A-Za-z_][A-Za-z0-9_.]*")]
    #[regex(r"U#[xob][0-9a-fA-F_]+")]
    Name,
    /// Also a distance, as in `.8` and `.-4`.
    #[regex(r"(\.[+-]?)?(?&number)")]
    Number,
    /// With its quotes; the closing one is missing if the file ends first. It may span lines.
    #[regex("[\"'`]", rest_of_string)]
    String,
    /// Punctuation, or a byte that belongs only in comments and strings.
    #[regex(r"<<|>>|<=|>=|==|!=|&&|\|\|")]
    #[regex(r"[!#$%&()*+,\-./:;<=>?@\[\\\]^{|}~]")]
    Sign,
    /// It may span lines.
    Comment,
}

fn rest_of_string(lexer: &mut logos::Lexer<TokenKind>) {
    let (quote, rest) = (lexer.slice()[0], lexer.remainder());
    let mut length = 0;
    while let Some(&byte) = rest.get(length) {
        length += if byte == b'\\' { 2 } else { 1 };
        if byte == quote {
            break;
        }
    }
    lexer.bump(length.min(rest.len()));
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Token<'s> {
    pub kind: TokenKind,
    pub text: &'s [u8],
    pub span: Span,
}

impl<'s> Token<'s> {
    /// The text of a name, a number or a punctuation mark.
    #[inline]
    pub fn as_str(&self) -> &'s str {
        str::from_utf8(self.text).unwrap_or_default()
    }

    #[inline]
    pub fn name(&self, words: &Words) -> Name {
        Name { text: words.get(self.as_str()), span: self.span }
    }

    /// Whether this is the given punctuation mark, or the given word in any letter case.
    #[inline]
    pub fn is(&self, text: &str) -> bool {
        self.text.eq_ignore_ascii_case(text.as_bytes())
    }

    /// Whether this is a name or a literal.
    pub fn is_value(&self) -> bool {
        matches!(self.kind, TokenKind::Name | TokenKind::Number | TokenKind::String)
    }

    pub fn touches(&self, next: &Token) -> bool {
        self.span.end == next.span.start
    }
}

/// The tokens of a stretch of text, without blanks or comments.
pub(crate) fn tokens<'s>(sources: &'s Sources, span: Span, isa: &Isa) -> Vec<Token<'s>> {
    lex(sources.slice(span), span, isa).filter(|token| token.kind != TokenKind::Comment).collect()
}

/// The tokens of `text`, which lies at `span`. A comment is what lies between its markers.
pub(crate) fn lex<'s>(text: &'s [u8], span: Span, isa: &Isa) -> impl Iterator<Item = Token<'s>> {
    let offset = span.start as usize;
    lexemes(text, isa).map(move |Lexeme { kind, inside, .. }| {
        let span = Span::new(span.file, offset + inside.start..offset + inside.end);
        Token { kind, text: &text[inside], span }
    })
}

/// Where a token is in a text.
pub(crate) struct Lexeme {
    pub kind: TokenKind,
    pub whole: Range<usize>,
    /// Without a comment's markers.
    pub inside: Range<usize>,
}

pub(crate) fn lexemes(text: &[u8], isa: &Isa) -> impl Iterator<Item = Lexeme> {
    let (mut lexer, markers) = (TokenKind::lexer(text), isa.comments());
    std::iter::from_fn(move || {
        loop {
            let (start, first) = (lexer.span().end, *lexer.remainder().first()?);
            if (first == b';' || markers.may_start_with(first))
                && let Some((inside, length)) = comment(&text[start..], isa)
            {
                lexer.bump(length);
                let inside = start + inside.start..start + inside.end;
                return Some(Lexeme {
                    kind: TokenKind::Comment,
                    whole: start..start + length,
                    inside,
                });
            }
            let kind = lexer.next()?.unwrap_or(TokenKind::Sign);
            if kind != TokenKind::Blank {
                return Some(Lexeme { kind, whole: lexer.span(), inside: lexer.span() });
            }
        }
    })
}

/// If a comment starts `text`: what is between its markers, and its whole length.
fn comment(text: &[u8], isa: &Isa) -> Option<(Range<usize>, usize)> {
    if let Some((open, close)) =
        isa.comments().block.iter().find(|(open, _)| text.starts_with(open.as_bytes()))
    {
        let end = memchr::memmem::find(&text[open.len()..], close.as_bytes());
        let end = end.map_or(text.len(), |at| open.len() + at);
        return Some((open.len()..end, text.len().min(end + close.len())));
    }
    let own = isa.comments().line.iter().find(|marker| text.starts_with(marker.as_bytes()));
    // The games and the library must read the same for any Symphony, whatever its markers.
    let stock = || (text.starts_with(b";") && isa.as_symphony().is_ok()).then_some(";");
    let marker = own.map(String::as_str).or_else(stock)?;
    let end = text[marker.len()..].iter().position(|&byte| byte == b'\n');
    let end = end.map_or(text.len(), |at| marker.len() + at);
    Some((marker.len()..end, end))
}
