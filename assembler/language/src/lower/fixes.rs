//! The suggestions that are more than another spelling of the guilty word.

use super::symphony::{IMMEDIATE_MAX, Stock};
use crate::source::{ExprKind, Unary};
use symphony_files::diagnostic::{Diagnostic, Sources, Span};

/// Suggests a `.use` line, below the comment and the empty lines that the file opens with.
pub(super) fn use_library(error: Diagnostic, name: &str, sources: &Sources) -> Diagnostic {
    let error = error.help(format!("the library has it: add the line `.use {name}`"));
    let Some(Span { file, .. }) = error.span else { return error };
    let (text, mut at, mut end) = (sources.bytes(file), 0, 0);
    for line in text.split_inclusive(|&byte| byte == b'\n') {
        end += line.len();
        match line.trim_ascii() {
            [] => at = end,
            // One with no empty line below it is the header of what follows.
            [b';', ..] => {}
            _ => break,
        }
    }
    let ending = if memchr::memmem::find(text, b"\r\n").is_some() { "\r\n" } else { "\n" };
    error.suggest(Span::new(file, at..at), format!(".use {name}{ending}"))
}

/// The mnemonic of the statement at `line`, unless a macro's argument stands for it.
pub(super) fn head(stock: &Stock, line: Span, sources: &Sources) -> Option<Span> {
    let name = stock.mnemonic().name;
    let (written, rest) = sources.slice(line).split_at_checked(name.len())?;
    let is_own =
        written.eq_ignore_ascii_case(name.as_bytes()) && rest.first()?.is_ascii_whitespace();
    is_own.then_some(Span { end: line.start + name.len() as u32, ..line })
}

/// For a last operand `number` that is no immediate: `li` for `mov`, or `sub` for adding `-N`.
pub(super) fn immediate(
    stock: &Stock,
    number: i64,
    line: Span,
    sources: &Sources,
) -> Option<(Span, String)> {
    let (head, value) = (head(stock, line, sources)?, &stock.operands().last()?.value);
    let (opposite, amount) = match (stock.mnemonic().name, &value.kind) {
        ("mov", _) if (-(1 << 31)..1 << 32).contains(&number) => return Some((head, "li".into())),
        ("add", ExprKind::Unary(Unary::Negate, amount)) => ("sub", amount.span),
        ("sub", ExprKind::Unary(Unary::Negate, amount)) => ("add", amount.span),
        _ => return None,
    };
    let text = |span| String::from_utf8_lossy(sources.slice(span));
    let registers = text(Span { start: head.end, end: value.span.start, ..line });
    let mended = format!("{opposite}{registers}{}", text(amount));
    (-IMMEDIATE_MAX..0).contains(&number).then(|| (head.to(value.span), mended))
}
