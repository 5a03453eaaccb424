//! What the rules fail with.

use super::Tokens;
use crate::diagnostic::Diagnostic;
use crate::source::{Token, TokenKind, literal};
use chumsky::error::{Error, LabelError};
use chumsky::span::SimpleSpan;
use chumsky::util::MaybeRef;

/// Each alternative that is not taken makes one, so it is worded only once it is reported.
pub(crate) enum SyntaxError {
    /// At this index in the line, which may be its end.
    Unexpected {
        at: usize,
        help: Option<&'static str>,
    },
    Worded(Box<Diagnostic>),
}

impl SyntaxError {
    pub(super) fn with_help(self, help: &'static str) -> Self {
        match self {
            Self::Unexpected { at, .. } => Self::Unexpected { at, help: Some(help) },
            worded => worded,
        }
    }

    pub(super) fn into_diagnostic(self, line: Tokens) -> Diagnostic {
        let (at, help) = match self {
            Self::Unexpected { at, help } => (at, help),
            Self::Worded(error) => return *error,
        };
        let mut error = match line.get(at) {
            Some(token) => malformed(token).unwrap_or_else(|| unexpected(token)),
            None => Diagnostic::error("this statement ends too soon")
                .label(line[at - 1].span, "more must follow this"),
        };
        error.help = error.help.or(help.map(String::from));
        error
    }
}

impl From<Diagnostic> for SyntaxError {
    fn from(error: Diagnostic) -> Self {
        Self::Worded(error.into())
    }
}

impl<'t> Error<'t, Tokens<'t>> for SyntaxError {
    /// Of two at one token, the one that says more.
    fn merge(self, later: Self) -> Self {
        match self {
            Self::Unexpected { help: None, .. } => later,
            _ => self,
        }
    }
}

impl<'t, L> LabelError<'t, Tokens<'t>, L> for SyntaxError {
    fn expected_found<E>(_: E, _: Option<MaybeRef<'t, Token<'t>>>, span: SimpleSpan) -> Self {
        Self::Unexpected { at: span.start, help: None }
    }
}

pub(super) fn unexpected(token: &Token) -> Diagnostic {
    Diagnostic::error(format!("unexpected `{}`", String::from_utf8_lossy(token.text)))
        .label(token.span, "this cannot come here")
}

/// Why a token is wrong wherever it stands, in any ISA's syntax, if it is.
pub(super) fn malformed(token: &Token) -> Option<Diagnostic> {
    if token.kind != TokenKind::Stray {
        return literal::value(token)?.err();
    }
    let error = Diagnostic::error("this character can only be in a comment or a string")
        .label(token.span, "not printable ASCII");
    Some(error.note("text copied from a web page often has curly quotes or long dashes"))
}
