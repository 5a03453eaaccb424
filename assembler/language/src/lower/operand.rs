//! How the text spells an operand.

use super::scopes::Context;
use super::symbols::{SymbolId, Symbols};
use super::value::{Failure, Value};
use crate::source::{Expr, ExprKind};
use compact_str::{CompactString, ToCompactString, format_compact};
use symphony_files::diagnostic::Sources;

/// A longer expression is not quoted in a comment.
const LONGEST_NOTE: usize = 48;

/// The symbol whose name is all that the user wrote for `value`.
pub(super) fn symbol(value: &Expr, context: Context, symbols: &Symbols) -> Option<SymbolId> {
    let (origin, context) = symbols.origin(value, context);
    symbols.lookup(origin.name()?, context)
}

/// The number as the user spelt it, if that is all they wrote.
pub(super) fn literal(
    value: &Expr,
    context: Context,
    symbols: &Symbols,
    sources: &Sources,
) -> Option<CompactString> {
    let (origin, _) = symbols.origin(value, context);
    let ExprKind::Number(number) = origin.kind else { return None };
    Some(match str::from_utf8(sources.slice(origin.span)) {
        Ok(text) if text.len() <= LONGEST_NOTE => {
            let mut text = CompactString::new(text);
            text.get_mut(..2).into_iter().for_each(str::make_ascii_lowercase);
            text
        }
        _ => (number as u64).to_compact_string(),
    })
}

/// What the user wrote for a value that the text shows as a number, if it would help a reader.
pub(super) fn note<'s>(
    value: &Expr,
    context: Context,
    symbols: &Symbols,
    sources: &'s Sources,
) -> Option<&'s str> {
    let plain = matches!(value.kind, ExprKind::Number(_) | ExprKind::Here(_));
    let text = sources.slice(value.span);
    (!plain && symbols.scopes.is_file(context.scope) && text.len() <= LONGEST_NOTE)
        .then(|| str::from_utf8(text).ok())?
}

pub(super) fn number(number: i64) -> CompactString {
    if number < 0x1000 { number.to_compact_string() } else { format_compact!("0x{number:X}") }
}

pub(super) fn register<'a>(
    value: &Expr,
    context: Context,
    symbols: &mut Symbols<'a>,
) -> Result<&'a str, Failure> {
    match symbols.evaluate(value, context)?.value {
        Value::Register(name) => Ok(name),
        other => {
            let rule = format!("this is {}", other.what());
            let error = symbols.blame(value, context, "a register is needed here", &rule);
            Err(Failure::new(error, context))
        }
    }
}
