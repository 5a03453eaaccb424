//! Three things that the game accepts in silence and gets wrong: data that does not fit, a `call`
//! above 0xFFFF, and a minus before a constant. Normally the first two are errors and a minus is
//! a minus. A build that asks for the quirks gets the game's bytes instead, with a warning.

use super::scopes::Context;
use super::symbols::{SymbolKind, Symbols};
use crate::source::{Expr, ExprKind, Unary};
use symphony_files::diagnostic::{Diagnostic, Severity};

/// How to get the game's bytes, for the note on an error.
pub(super) const HOW: &str = "silently; `--quirks` does the same, with a warning";

/// If `value` is just a minus and a constant: the constant, and the warning to give.
pub(super) fn without_sign<'e>(
    value: &'e Expr,
    context: Context,
    symbols: &Symbols,
) -> Option<(&'e Expr, Diagnostic)> {
    let ExprKind::Unary(Unary::Negate, inner) = &value.kind else { return None };
    let name = inner.name()?;
    let is_constant = |id: usize| symbols.all[id].kind == SymbolKind::Constant;
    if symbols.entry(name).is_none() && !symbols.lookup(name, context).is_some_and(is_constant) {
        return None;
    }
    let warning = Diagnostic::warning("the minus before a constant is dropped, as in the game")
        .label(value.span, format!("this is just `{name}`"))
        .help(format!("to negate it, write `0 - {name}`"));
    Some((inner, warning))
}

/// The warning that stands for an error about a value that the game cuts to `kept`.
pub(super) fn cut(mut error: Diagnostic, kept: i64) -> Diagnostic {
    error.severity = Severity::Warning;
    error.notes = vec![format!("it is cut to {kept}, as in the game")];
    error
}
