//! Expressions, with C's operators.

use super::*;
use crate::source::{Binary, Expr, ExprKind, Unary, literal};

/// The most tokens in one expression, which bounds the depth of its tree.
const MOST_TOKENS: usize = 1000;
/// How deep brackets may nest, with what stands between a `?` and its `:` as one more level.
/// Only these recurse, so this bounds the call stack.
const DEEPEST: usize = 32;

pub(crate) fn expression<'t>() -> Rule<'t, Expr> {
    let within_limits = custom(|input: &mut InputRef<'t, '_, Tokens<'t>, Extra>| {
        let start = input.cursor();
        let Err(error) = check_limits(input.slice_from(&start..)) else { return Ok(()) };
        input.state().over_limit = Some(error);
        Err(EmptyErr::default())
    });
    let expression = recursive(|expression: Recursive<_>| {
        let expression = expression.boxed();
        let test = operations(signed(atom(expression.clone())));
        let arms = expression.delimited_by(mark(b'?'), mark(b':')).then(test.clone());
        test.then(arms.repeated().collect()).map(choices)
    });
    within_limits.ignore_then(expression).boxed()
}

fn atom<'t>(expression: Rule<'t, Expr>) -> impl Parser<'t, Tokens<'t>, Expr, Extra> {
    let arguments = expression.clone().separated_by(mark(b',')).collect();
    let arguments = arguments.delimited_by(mark(b'('), mark(b')'));
    let name_or_call = name().then(arguments.or_not()).map(|(name, arguments)| match arguments {
        Some(arguments) => ExprKind::Call(Box::new((name, arguments))),
        None => ExprKind::Name(name.text),
    });
    let literal = select_ref(|token, _| literal::value(token)?.ok());
    let here = mark(b'$').map(|_| ExprKind::Here(0));
    let bracketed = expression.delimited_by(mark(b'('), mark(b')'));
    let bracketed = bracketed.map(|inner| ExprKind::Unary(Unary::Plus, inner.into()));
    choice((name_or_call, literal, here, bracketed))
        .map_with(|kind, matched| Expr { kind, span: span_of(matched.slice()) })
}

fn signed<'t>(atom: impl Parser<'t, Tokens<'t>, Expr, Extra> + 't) -> Rule<'t, Expr> {
    let sign = chumsky::select_ref! {
        Token { text: b"+", span, .. } => (Unary::Plus, *span),
        Token { text: b"-", span, .. } => (Unary::Negate, *span),
        Token { text: b"~", span, .. } => (Unary::Complement, *span),
        Token { text: b"!", span, .. } => (Unary::Not, *span),
    };
    let apply = |(sign, span): (Unary, Span), value: Expr| Expr {
        span: span.to(value.span),
        kind: ExprKind::Unary(sign, value.into()),
    };
    sign.repeated().foldr(atom, apply).boxed()
}

/// An operator, and how tightly it binds.
fn operator<'t>() -> impl Parser<'t, Tokens<'t>, (Binary, u8), Extra> + Clone {
    chumsky::select_ref! {
        Token { text: b"*", .. } => (Binary::Multiply, 10),
        Token { text: b"/", .. } => (Binary::Divide, 10),
        Token { text: b"%", .. } => (Binary::Remainder, 10),
        Token { text: b"+", .. } => (Binary::Add, 9),
        Token { text: b"-", .. } => (Binary::Subtract, 9),
        Token { text: b"<<", .. } => (Binary::ShiftLeft, 8),
        Token { text: b">>", .. } => (Binary::ShiftRight, 8),
        Token { text: b"<", .. } => (Binary::Less, 7),
        Token { text: b"<=", .. } => (Binary::AtMost, 7),
        Token { text: b">", .. } => (Binary::Greater, 7),
        Token { text: b">=", .. } => (Binary::AtLeast, 7),
        Token { text: b"==", .. } => (Binary::Equal, 6),
        Token { text: b"!=", .. } => (Binary::Unequal, 6),
        Token { text: b"&", .. } => (Binary::BitAnd, 5),
        Token { text: b"^", .. } => (Binary::BitXor, 4),
        Token { text: b"|", .. } => (Binary::BitOr, 3),
        Token { text: b"&&", .. } => (Binary::And, 2),
        Token { text: b"||", .. } => (Binary::Or, 1),
    }
}

/// A fold, since chumsky's `pratt` recurses for each operator that binds more tightly than the last,
/// and reads a wrong operand again for each of them, which in brackets takes exponential time.
fn operations<'t>(operand: Rule<'t, Expr>) -> impl Parser<'t, Tokens<'t>, Expr, Extra> + Clone {
    let extend = |(mut waiting, last), ((operator, power), next)| {
        let left = group(&mut waiting, last, power);
        waiting.push((left, operator, power));
        (waiting, next)
    };
    (operand.clone().map(|first| (Vec::new(), first)))
        .foldl(operator().then(operand).repeated(), extend)
        .map(|(mut waiting, last)| group(&mut waiting, last, 0))
}

/// Gives `right` to those of the operators that bind at least as tightly as `power`. Each waits with
/// its left side, and binds more tightly than the one before it.
fn group(waiting: &mut Vec<(Expr, Binary, u8)>, mut right: Expr, power: u8) -> Expr {
    while let Some((left, operator, _)) = waiting.pop_if(|(_, _, own)| *own >= power) {
        let span = left.span.to(right.span);
        right = Expr { kind: ExprKind::Binary(operator, Box::new([left, right])), span };
    }
    right
}

/// `a ? b : c ? d : e`, from `a` and the pairs after it. It groups to the right.
fn choices((first, mut arms): (Expr, Vec<(Expr, Expr)>)) -> Expr {
    let choose = |test: Expr, yes, no: Expr| Expr {
        span: test.span.to(no.span),
        kind: ExprKind::Choice(Box::new([test, yes, no])),
    };
    let Some((mut yes, mut no)) = arms.pop() else { return first };
    while let Some((earlier, test)) = arms.pop() {
        (yes, no) = (earlier, choose(test, yes, no));
    }
    choose(first, yes, no)
}

/// Whether `next` begins a statement although `last` could end a value: as in the game, another
/// statement may follow a value with no separator.
pub(super) fn is_between_statements(last: &Token, next: &Token) -> bool {
    (last.is_value() || matches!(last.text, b")" | b"$")) && (next.is_value() || next.is("@"))
}

/// Checks the expression that `tokens` start with, before any rule recurses into it.
fn check_limits(tokens: Tokens) -> Result<(), Box<Diagnostic>> {
    if tokens.len() <= DEEPEST {
        return Ok(());
    }
    let mut depth = 0;
    for (index, token) in tokens.iter().enumerate() {
        match token.text {
            b"," | b")" | b":" | b"]" if depth == 0 => break,
            _ if index > 0 && is_between_statements(&tokens[index - 1], token) => break,
            b"(" | b"?" => depth += 1,
            b")" | b":" => depth -= 1,
            _ => {}
        }
        let (fault, limit) = if depth > DEEPEST {
            ("nested too deeply", format!("{DEEPEST} levels"))
        } else if index == MOST_TOKENS {
            ("too long", format!("{MOST_TOKENS} names, numbers and signs"))
        } else {
            continue;
        };
        return Err(Diagnostic::error(format!("this expression is {fault}"))
            .label(token.span, format!("the limit is {limit}"))
            .help("give parts of it names with `const`")
            .into());
    }
    Ok(())
}
