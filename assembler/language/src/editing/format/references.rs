//! The files that a source names, found without building it.

use crate::editing::{Token, TokenKind, tokens};
use symphony_files::Location;
use symphony_isa::Isa;

/// The files that a source reads, under any condition.
#[derive(Default)]
pub struct References {
    /// Those of its `include` lines.
    pub sources: Vec<Location>,
    /// Those of its `.incbin` lines.
    pub data: Vec<Location>,
}

/// What the source `text`, which is the file `file`, reads.
pub fn references(file: &Location, text: &[u8], isa: &Isa) -> References {
    let mut all = tokens(text, isa);
    all.retain(|token| token.kind != TokenKind::Comment);
    let mut found = References::default();
    for (index, token) in all.iter().enumerate() {
        let rest = &all[index + 1..];
        if token.is("include") {
            let touch = |a: &Token, b: &Token| a.end() == b.start && b.kind != TokenKind::LineEnd;
            let path = rest.chunk_by(touch).next().unwrap_or_default();
            found.sources.push(file.included(&path.iter().map(Token::as_str).collect::<String>()));
        } else if token.is(".incbin")
            && let [Token { kind: TokenKind::String, text: [_, path @ .., _], .. }, ..] = rest
        {
            found.data.push(file.parent().join(&String::from_utf8_lossy(path)).without_dots());
        }
    }
    found
}
