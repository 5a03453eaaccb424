//! Words what the rules fail on.
//!
//! Each alternative that is not taken makes an error, dozens in a right line. So chumsky's errors
//! are empty, which halves a parse's time, and the state keeps how far the rules came.

use super::*;
use crate::source::literal;
use chumsky::input::{Checkpoint, Cursor};
use chumsky::inspector::Inspector;

impl<'t> Inspector<'t, Tokens<'t>> for State {
    type Checkpoint = ();

    #[inline]
    fn on_token(&mut self, _: &Token) {}

    #[inline]
    fn on_save<'p>(&self, _: &Cursor<'t, 'p, Tokens<'t>>) {}

    /// A token that does not match is put back.
    #[inline]
    fn on_rewind<'p>(&mut self, to: &Checkpoint<'t, 'p, Tokens<'t>, ()>) {
        self.furthest = self.furthest.max(*to.cursor().inner());
    }
}

impl State {
    /// Why the last rule failed in `line`.
    pub(super) fn mistake(&mut self, line: Tokens) -> Diagnostic {
        match (self.over_limit.take(), line.get(self.furthest)) {
            (Some(error), _) => *error,
            (None, Some(token)) => malformed(token).unwrap_or_else(|| unexpected(token)),
            (None, None) => Diagnostic::error("this statement ends too soon")
                .label(line[line.len() - 1].span, "more must follow this"),
        }
    }
}

pub(super) fn unexpected(token: &Token) -> Diagnostic {
    Diagnostic::error(format!("unexpected `{}`", String::from_utf8_lossy(token.text)))
        .label(token.span, "this cannot come here")
}

/// Why a token is wrong wherever it stands, in any ISA's syntax, if it is.
pub(super) fn malformed(token: &Token) -> Option<Diagnostic> {
    if token.kind != TokenKind::Sign || token.text[0].is_ascii_punctuation() {
        return literal::value(token)?.err();
    }
    let error = Diagnostic::error("this character can only be in a comment or a string")
        .label(token.span, "not printable ASCII");
    Some(error.note("text copied from a web page often has curly quotes or long dashes"))
}
