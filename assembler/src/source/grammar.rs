//! Reads expressions, and the lists that statements make of them. What is open is kept on a stack
//! of its own, so deep brackets cost no call stack.

use super::{Binary, Expr, ExprKind, Kind, Name, Operand, Token, Unary, Words, literal};
use crate::diagnostic::{Diagnostic, Span};

/// The most tokens in one expression, which also bounds its nesting.
const MOST_TOKENS: usize = 1000;

type Tokens<'t> = &'t [Token<'t>];

/// Reads something. If it cannot, the cursor stays at the token that is wrong.
pub(crate) type Rule<T> = fn(&mut Cursor) -> Option<T>;

pub(crate) struct Cursor<'t> {
    tokens: Tokens<'t>,
    at: usize,
    words: &'t Words,
}

/// What `rule` makes of all of `tokens`.
pub(crate) fn whole<T>(rule: Rule<T>, tokens: Tokens, words: &Words) -> Option<T> {
    tokens.first().and(check_length(tokens).ok())?;
    let mut cursor = Cursor { tokens, at: 0, words };
    rule(&mut cursor).filter(|_| cursor.at == tokens.len())
}

/// The same, or else why not. `tokens` follow the text at `before`.
pub(super) fn parse<T>(
    rule: Rule<T>,
    tokens: Tokens,
    before: Span,
    words: &Words,
) -> Result<T, Diagnostic> {
    check_length(tokens)?;
    let mut cursor = Cursor { tokens, at: 0, words };
    rule(&mut cursor).filter(|_| cursor.at == tokens.len()).ok_or_else(|| match cursor.peek() {
        Some(token) => {
            literal::value(token).and_then(Result::err).unwrap_or_else(|| unexpected(token))
        }
        None => Diagnostic::error("this statement ends too soon")
            .label(tokens.last().map_or(before, |last| last.span), "more must follow this"),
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
    if tokens.len() <= MOST_TOKENS {
        return Ok(());
    }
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

/// `1, 2, 3`
pub(super) fn list(cursor: &mut Cursor) -> Option<Vec<Expr>> {
    cursor.one_or_more(expression)
}

/// `keys, sound`
pub(super) fn names(cursor: &mut Cursor) -> Option<Vec<Name>> {
    cursor.one_or_more(name)
}

/// `r1, [r2]`, or nothing
pub(crate) fn operands(cursor: &mut Cursor) -> Option<Vec<Operand>> {
    cursor.any_number(|cursor| {
        let indirect = cursor.eat(b'[');
        let value = expression(cursor)?;
        (!indirect || cursor.eat(b']')).then_some(Operand { value, indirect })
    })
}

/// `to, from, step = 4`, or nothing
pub(super) fn parameters(cursor: &mut Cursor) -> Option<Vec<(Name, Option<Expr>)>> {
    cursor.any_number(setting)
}

/// `NAME` or `NAME = 4`
pub(super) fn setting(cursor: &mut Cursor) -> Option<(Name, Option<Expr>)> {
    Some((name(cursor)?, cursor.after(b'=', expression)?))
}

/// `8` or `8, index`
pub(super) fn repeat(cursor: &mut Cursor) -> Option<(Expr, Option<Name>)> {
    Some((expression(cursor)?, cursor.after(b',', name)?))
}

/// `U8` or `U8[12]`
pub(super) fn element(cursor: &mut Cursor) -> Option<(Name, Option<Expr>)> {
    let count = |cursor: &mut Cursor| expression(cursor).filter(|_| cursor.eat(b']'));
    Some((name(cursor)?, cursor.after(b'[', count)?))
}

fn name(cursor: &mut Cursor) -> Option<Name> {
    let token = cursor.peek().filter(|token| token.kind == Kind::Name)?;
    cursor.at += 1;
    Some(token.name(cursor.words))
}

/// The start of an expression that waits for a value.
enum Open {
    Sign(Unary, Span),
    /// With its left side, and how tightly it binds.
    Operator(Expr, Binary, u16),
    Bracket(Span),
    /// With the arguments so far.
    Call(Box<(Name, Vec<Expr>)>),
    /// `test ?`
    Yes(Expr),
    /// `test ? yes :`
    No(Expr, Expr),
}

pub(crate) fn expression(cursor: &mut Cursor) -> Option<Expr> {
    let mut open = Vec::new();
    let mut value = cursor.atom(&mut open)?;
    loop {
        let next = cursor.peek().and_then(|token| binary(token.text));
        value = bind(value, &mut open, next.map_or(0, |(_, power)| power));
        let waiting = if let Some((operator, power)) = next {
            cursor.at += 1;
            Open::Operator(value, operator, power)
        } else if cursor.eat(b'?') {
            Open::Yes(value)
        } else {
            match open.pop() {
                None => return Some(value),
                Some(Open::Yes(test)) if cursor.eat(b':') => Open::No(test, value),
                Some(Open::Call(mut call)) if cursor.eat(b',') => {
                    call.1.push(value);
                    Open::Call(call)
                }
                Some(start) => {
                    value = cursor.close(start, value)?;
                    continue;
                }
            }
        };
        open.push(waiting);
        value = cursor.atom(&mut open)?;
    }
}

/// Gives `value` to the signs and operators before it that bind at least as tightly as `power`.
fn bind(mut value: Expr, open: &mut Vec<Open>, power: u16) -> Expr {
    let binds = |start: &mut Open| match *start {
        Open::Operator(_, _, own) => own >= power,
        _ => matches!(start, Open::Sign(..)),
    };
    loop {
        let last = value.span;
        let (first, kind) = match open.pop_if(binds) {
            Some(Open::Sign(sign, span)) => (span, ExprKind::Unary(sign, value.into())),
            Some(Open::Operator(left, operator, _)) => {
                (left.span, ExprKind::Binary(operator, Box::new([left, value])))
            }
            _ => return value,
        };
        value = Expr { kind, span: first.to(last) };
    }
}

impl<'t> Cursor<'t> {
    fn peek(&self) -> Option<&'t Token<'t>> {
        self.tokens.get(self.at)
    }

    fn eat(&mut self, mark: u8) -> bool {
        let found = matches!(self.peek(), Some(Token { text: [byte], .. }) if *byte == mark);
        self.at += usize::from(found);
        found
    }

    /// From `first` to the last token read.
    fn since(&self, first: Span) -> Span {
        first.to(self.tokens[self.at - 1].span)
    }

    /// What `rule` reads after `mark`, if that is next.
    fn after<T>(&mut self, mark: u8, rule: Rule<T>) -> Option<Option<T>> {
        if self.eat(mark) { rule(self).map(Some) } else { Some(None) }
    }

    /// With commas between.
    fn one_or_more<T>(&mut self, rule: impl Fn(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        let commas = self.tokens.iter().filter(|token| matches!(token.text, b","));
        let mut all = Vec::with_capacity(1 + commas.count());
        while all.is_empty() || self.eat(b',') {
            all.push(rule(self)?);
        }
        Some(all)
    }

    fn any_number<T>(&mut self, rule: impl Fn(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        if self.tokens.is_empty() { Some(Vec::new()) } else { self.one_or_more(rule) }
    }

    /// The next name or literal. The signs, brackets and calls before it go to `open`.
    fn atom(&mut self, open: &mut Vec<Open>) -> Option<Expr> {
        loop {
            let token = self.peek()?;
            let span = token.span;
            if let Some(name) = name(self) {
                if !self.eat(b'(') {
                    return Some(Expr { kind: ExprKind::Name(name.text), span });
                }
                let call = Box::new((name, Vec::new()));
                if self.eat(b')') {
                    return Some(Expr { kind: ExprKind::Call(call), span: self.since(span) });
                }
                open.push(Open::Call(call));
                continue;
            }
            open.push(match token.text {
                b"+" => Open::Sign(Unary::Plus, span),
                b"-" => Open::Sign(Unary::Negate, span),
                b"~" => Open::Sign(Unary::Complement, span),
                b"!" => Open::Sign(Unary::Not, span),
                b"(" => Open::Bracket(span),
                text => {
                    let is_here = matches!(text, b"$");
                    let kind =
                        if is_here { ExprKind::Here(0) } else { literal::value(token)?.ok()? };
                    self.at += 1;
                    return Some(Expr { kind, span });
                }
            });
            self.at += 1;
        }
    }

    /// Ends a bracket, a call or a choice with its last value.
    fn close(&mut self, start: Open, last: Expr) -> Option<Expr> {
        let (first, kind) = match start {
            Open::No(test, yes) => (test.span, ExprKind::Choice(Box::new([test, yes, last]))),
            Open::Bracket(span) if self.eat(b')') => {
                (span, ExprKind::Unary(Unary::Plus, last.into()))
            }
            Open::Call(mut call) if self.eat(b')') => {
                call.1.push(last);
                (call.0.span, ExprKind::Call(call))
            }
            _ => return None,
        };
        Some(Expr { kind, span: self.since(first) })
    }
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
