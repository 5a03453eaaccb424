//! The grammar of a line, as chumsky parsers of tokens.
//!
//! Rules are boxed, and share one type of input, error and state, so that they compile quickly.

mod directive;
mod error;
mod expression;
mod statement;

pub(crate) use directive::DIRECTIVES;
pub(crate) use expression::expression;
pub(crate) use statement::operands;
pub(super) use statement::{Parsed, line};

use super::Expr;
use super::{Name, Token, TokenKind, Word, Words};
use chumsky::input::{InputRef, MapExtra};
use chumsky::prelude::*;
use chumsky::primitive::select_ref;
use symphony_files::diagnostic::{Diagnostic, Span};

type Tokens<'t> = &'t [Token<'t>];
type Extra = extra::Full<EmptyErr, State, ()>;
/// What a rule has just read, and the state.
type Matched<'t, 'm> = MapExtra<'t, 'm, Tokens<'t>, Extra>;
pub(crate) type Rule<'t, T> = Boxed<'t, 't, Tokens<'t>, T, Extra>;

/// What the lines of a block are.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Content {
    Code,
    Fields,
    Members,
}

/// What the rules must know besides the tokens.
pub(crate) struct State {
    words: Words,
    /// Of the block that the line is in.
    pub(super) content: Content,
    /// The macros so far whose names could be a directive's.
    pub(super) dotted_macros: Vec<Word>,
    /// What was wrong in the line.
    problems: Vec<Diagnostic>,
    /// The index of the furthest token that a rule has failed on, which may be the line's end.
    furthest: usize,
    /// Why an expression was not even tried.
    over_limit: Option<Box<Diagnostic>>,
}

impl State {
    pub(super) fn new(words: &Words) -> Self {
        let (dotted_macros, problems, furthest, over_limit) = Default::default();
        let (words, content) = (words.clone(), Content::Code);
        Self { words, content, dotted_macros, problems, furthest, over_limit }
    }
}

/// What `rule` makes of all of `tokens`, if there are any.
pub(crate) fn whole<'t, T>(
    rule: fn() -> Rule<'t, T>,
    tokens: Tokens<'t>,
    words: &Words,
) -> Option<T> {
    tokens.first()?;
    rule().parse_with_state(tokens, &mut State::new(words)).into_result().ok()
}

/// What `rule` makes of a line, with what was wrong in it added to `problems`.
pub(super) fn parse<'t, T>(
    rule: &Rule<'t, T>,
    line: Tokens<'t>,
    state: &mut State,
    problems: &mut Vec<Diagnostic>,
) -> T {
    state.furthest = 0;
    let output = rule.parse_with_state(line, state).into_output();
    problems.append(&mut state.problems);
    output.expect("the rules recover from any mistake")
}

/// A token of which `test` holds.
fn token<'t>(
    test: impl Fn(&Token) -> bool + Copy,
) -> impl Parser<'t, Tokens<'t>, &'t Token<'t>, Extra> + Copy {
    select_ref(move |token: &'t Token<'t>, _| test(token).then_some(token))
}

fn kind<'t>(kind: TokenKind) -> impl Parser<'t, Tokens<'t>, &'t Token<'t>, Extra> + Copy {
    token(move |token| token.kind == kind)
}

fn mark<'t>(mark: u8) -> impl Parser<'t, Tokens<'t>, &'t Token<'t>, Extra> + Copy {
    token(move |token| token.text == [mark])
}

/// In any letter case.
fn keyword<'t>(word: &'static str) -> impl Parser<'t, Tokens<'t>, &'t Token<'t>, Extra> + Copy {
    token(move |token| token.is(word))
}

fn name<'t>() -> impl Parser<'t, Tokens<'t>, Name, Extra> + Copy {
    kind(TokenKind::Name)
        .map_with(|token, matched: &mut Matched| token.name(&matched.state().words))
}

/// Reads nothing, and fails unless `test` holds of the next token.
fn before<'t>(
    test: impl Fn(&Token, &State) -> bool + Copy,
) -> impl Parser<'t, Tokens<'t>, (), Extra> + Copy {
    custom(move |input| match input.peek_ref() {
        Some(token) if test(token, input.state()) => Ok(()),
        _ => Err(EmptyErr::default()),
    })
}

fn rest_of_line<'t>() -> impl Parser<'t, Tokens<'t>, (), Extra> + Copy {
    any_ref().repeated()
}

/// Never fails: a mistake is reported with `help`, and the rest of the line is passed over.
fn recovering<'t, T: 't>(
    rule: impl Parser<'t, Tokens<'t>, T, Extra> + 't,
    help: &'static str,
) -> Rule<'t, Option<T>> {
    rule.map(Some).recover_with(via_parser(report_and_skip(help).map(|()| None))).boxed()
}

fn report_and_skip<'t>(help: &'static str) -> Rule<'t, ()> {
    let report = custom(move |input: &mut InputRef<'t, '_, Tokens<'t>, Extra>| {
        let line = input.full_slice();
        let mut error = input.state().mistake(line);
        error.help.get_or_insert_with(|| help.into());
        input.state().problems.push(error);
        Ok(())
    });
    report.then_ignore(rest_of_line()).boxed()
}

/// The same, for what takes up the rest of the line.
fn to_line_end<'t, T: 't>(
    rule: impl Parser<'t, Tokens<'t>, T, Extra> + 't,
    help: &'static str,
) -> Rule<'t, Option<T>> {
    recovering(rule.then_ignore(end()), help)
}

/// The value, or else `None` once the error is reported.
fn reported<T>(result: Result<T, Diagnostic>, matched: &mut Matched) -> Option<T> {
    result.map_err(|error| matched.state().problems.push(error)).ok()
}

/// `tokens` must not be empty.
#[inline]
fn span_of(tokens: Tokens) -> Span {
    tokens[0].span.to(tokens[tokens.len() - 1].span)
}

/// `NAME` or `NAME = 4`
fn setting<'t>(value: Rule<'t, Expr>) -> Rule<'t, (Name, Option<Expr>)> {
    name().then(mark(b'=').ignore_then(value).or_not()).boxed()
}

fn or_invalid(value: Option<Expr>, matched: &mut Matched) -> Expr {
    value.unwrap_or_else(|| Expr::invalid(span_of(matched.slice())))
}

/// `1, 2, 3`
fn list<'t>(value: Rule<'t, Expr>) -> Rule<'t, Vec<Expr>> {
    value.separated_by(mark(b',')).at_least(1).collect().boxed()
}
