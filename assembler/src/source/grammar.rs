//! The chumsky parsers for expressions and for the lists that statements make of them.

use super::{Binary, Expr, ExprKind, Kind, Name, Operand, Token, Unary, literal};
use crate::diagnostic::{Diagnostic, Span};
use chumsky::input::MapExtra;
use chumsky::pratt::{infix, left, prefix};
use chumsky::prelude::*;

/// The most tokens in one expression, which also bounds its nesting.
const MOST_TOKENS: usize = 1000;

type Tokens<'t> = &'t [Token<'t>];
type Extra = extra::Err<Cheap>;
pub(super) type Rule<'t, T> = Boxed<'t, 't, Tokens<'t>, T, Extra>;

/// Built once, and used for every line.
pub(crate) struct Grammar<'t> {
    pub(super) expression: Rule<'t, Expr>,
    /// `1, 2, 3`
    pub(super) list: Rule<'t, Vec<Expr>>,
    /// `keys, sound`
    pub(super) names: Rule<'t, Vec<Name>>,
    /// `r1, [r2]`
    pub(super) operands: Rule<'t, Vec<Operand>>,
    /// `to, from, step = 4`
    pub(super) parameters: Rule<'t, Vec<(Name, Option<Expr>)>>,
    /// `NAME` or `NAME = 4`
    pub(super) setting: Rule<'t, (Name, Option<Expr>)>,
    /// `8` or `8, index`
    pub(super) repeat: Rule<'t, (Expr, Option<Name>)>,
    /// `U8` or `U8[12]`
    pub(super) element: Rule<'t, (Name, Option<Expr>)>,
}

impl<'t> Grammar<'t> {
    pub fn new() -> Self {
        let value = expression();
        let operand = choice((
            (value.clone().delimited_by(mark("["), mark("]")))
                .map(|value| Operand { value, indirect: true }),
            value.clone().map(|value| Operand { value, indirect: false }),
        ));
        let setting = name().then(mark("=").ignore_then(value.clone()).or_not());
        Self {
            list: value.clone().separated_by(mark(",")).at_least(1).collect().boxed(),
            names: name().separated_by(mark(",")).at_least(1).collect().boxed(),
            operands: operand.separated_by(mark(",")).collect().boxed(),
            parameters: setting.clone().separated_by(mark(",")).collect().boxed(),
            setting: setting.boxed(),
            repeat: value.clone().then(mark(",").ignore_then(name()).or_not()).boxed(),
            element: name().then(value.clone().delimited_by(mark("["), mark("]")).or_not()).boxed(),
            expression: value,
        }
    }

    /// The expression that is all of `tokens`.
    pub fn expression(&self, tokens: Tokens<'t>) -> Option<Expr> {
        parse(&self.expression, tokens, tokens.first()?.span).ok()
    }

    /// The operands that are all of `tokens`.
    pub fn operands(&self, tokens: Tokens<'t>) -> Option<Vec<Operand>> {
        parse(&self.operands, tokens, tokens.first()?.span).ok()
    }
}

/// Reads all of `tokens`, which follow the text at `before`.
pub(super) fn parse<'t, T>(
    rule: &Rule<'t, T>,
    tokens: Tokens<'t>,
    before: Span,
) -> Result<T, Diagnostic> {
    check_length(tokens)?;
    rule.parse(tokens).into_result().map_err(|errors| {
        let at = errors.first().map_or(0, |error| error.span().start);
        // A literal is taken before it is judged, so the parser may have stopped just after it.
        let mut read = tokens.iter().take(at + 1);
        read.find_map(|token| literal::value(token)?.err()).unwrap_or_else(|| {
            tokens.get(at).map(unexpected).unwrap_or_else(|| {
                Diagnostic::error("this statement ends too soon")
                    .label(tokens.last().map_or(before, |last| last.span), "more must follow this")
            })
        })
    })
}

pub(super) fn unexpected(token: &Token) -> Diagnostic {
    match token.kind {
        Kind::Stray => Diagnostic::error("this character can only be in a comment or a string")
            .label(token.span, "not printable ASCII")
            .note("text copied from a web page often has curly quotes or long dashes"),
        _ => Diagnostic::error(format!("unexpected `{}`", String::from_utf8_lossy(token.text)))
            .label(token.span, "this cannot come here"),
    }
}

fn check_length(tokens: Tokens) -> Result<(), Diagnostic> {
    let (mut depth, mut length) = (0, 0);
    for token in tokens {
        depth += i32::from(token.is("(")) - i32::from(token.is(")"));
        length = if depth == 0 && token.is(",") { 0 } else { length + 1 };
        if length > MOST_TOKENS {
            return Err(Diagnostic::error("this expression is too long")
                .label(token.span, format!("the limit is {MOST_TOKENS} names, numbers and signs"))
                .help("give parts of it names with `const`"));
        }
    }
    Ok(())
}

fn mark<'t>(text: &'static str) -> impl Parser<'t, Tokens<'t>, (), Extra> + Clone {
    select! { Token { text: found, .. } if found == text.as_bytes() => () }
}

fn name<'t>() -> impl Parser<'t, Tokens<'t>, Name, Extra> + Clone {
    select! { token @ Token { kind: Kind::Name, .. } => token.name() }
}

fn spanned<'t>(kind: ExprKind, extra: &mut MapExtra<'t, '_, Tokens<'t>, Extra>) -> Expr {
    let tokens = extra.slice();
    Expr { kind, span: tokens[0].span.to(tokens[tokens.len() - 1].span) }
}

/// A binary operator, and how tightly it binds: as in C.
fn binary(text: &[u8]) -> Option<(Binary, u16)> {
    Some(match text {
        b"*" => (Binary::Multiply, 10),
        b"/" => (Binary::Divide, 10),
        b"%" => (Binary::Remainder, 10),
        b"+" => (Binary::Add, 9),
        b"-" => (Binary::Subtract, 9),
        b"<<" => (Binary::ShiftLeft, 8),
        b">>" => (Binary::ShiftRight, 8),
        b"<" => (Binary::Less, 7),
        b"<=" => (Binary::AtMost, 7),
        b">" => (Binary::Greater, 7),
        b">=" => (Binary::AtLeast, 7),
        b"==" => (Binary::Equal, 6),
        b"!=" => (Binary::Unequal, 6),
        b"&" => (Binary::BitAnd, 5),
        b"^" => (Binary::BitXor, 4),
        b"|" => (Binary::BitOr, 3),
        b"&&" => (Binary::And, 2),
        b"||" => (Binary::Or, 1),
        _ => return None,
    })
}

fn expression<'t>() -> Rule<'t, Expr> {
    recursive(|expression| {
        let literal = any().try_map(|token: Token, span| {
            literal::value(&token).and_then(Result::ok).ok_or(Cheap::new(span))
        });
        let arguments =
            expression.clone().separated_by(mark(",")).collect().delimited_by(mark("("), mark(")"));
        let name_or_call =
            name().then(arguments.or_not()).map(|(name, arguments)| match arguments {
                Some(arguments) => ExprKind::Call(Box::new((name, arguments))),
                None => ExprKind::Name(name.text),
            });
        let bracketed = expression.clone().delimited_by(mark("("), mark(")"));
        let atom = choice((
            name_or_call,
            mark("$").to(ExprKind::Here(0)),
            bracketed.map(|inner: Expr| ExprKind::Unary(Unary::Plus, inner.into())),
            literal,
        ));
        let sign = select! {
            Token { text: b"+", .. } => Unary::Plus,
            Token { text: b"-", .. } => Unary::Negate,
            Token { text: b"~", .. } => Unary::Complement,
            Token { text: b"!", .. } => Unary::Not,
        };
        let level = |power: u16| {
            let operator = chumsky::primitive::select(move |token: Token, _| {
                binary(token.text).filter(|found| found.1 == power).map(|found| found.0)
            });
            infix(left(power), operator, |a, operator, b, extra| {
                spanned(ExprKind::Binary(operator, Box::new([a, b])), extra)
            })
        };
        let operations = atom.map_with(spanned).pratt((
            prefix(11, sign, |sign, value: Expr, extra| {
                spanned(ExprKind::Unary(sign, value.into()), extra)
            }),
            (1..=10).map(level).collect::<Vec<_>>(),
        ));
        let choices = mark("?").ignore_then(expression.clone()).then_ignore(mark(":"));
        operations.then(choices.then(expression).or_not()).map(|(test, choices)| match choices {
            None => test,
            Some((yes, no)) => Expr {
                span: test.span.to(no.span),
                kind: ExprKind::Choice(Box::new([test, yes, no])),
            },
        })
    })
    .boxed()
}
