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

use super::{Name, Token, TokenKind, Word, Words};
use crate::diagnostic::{Diagnostic, Span};
use chumsky::extra::SimpleState;
use chumsky::input::MapExtra;
use chumsky::prelude::*;
use chumsky::primitive::select_ref;
use error::SyntaxError;

type Tokens<'t> = &'t [Token<'t>];
type Extra = extra::Full<SyntaxError, SimpleState<State>, ()>;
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
}

impl State {
    pub(super) fn new(words: &Words) -> SimpleState<Self> {
        let (words, dotted_macros) = (words.clone(), Vec::new());
        Self { words, content: Content::Code, dotted_macros }.into()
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
pub(super) fn parse<'t, T: Default>(
    rule: &Rule<'t, T>,
    line: Tokens<'t>,
    state: &mut SimpleState<State>,
    problems: &mut Vec<Diagnostic>,
) -> T {
    let (output, errors) = rule.parse_with_state(line, state).into_output_errors();
    problems.extend(errors.into_iter().map(|error| error.into_diagnostic(line)));
    output.unwrap_or_default()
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
    select_ref(move |token, matched: &mut Matched| test(token, matched.state()).then_some(()))
        .rewind()
}

fn rest_of_line<'t>() -> impl Parser<'t, Tokens<'t>, (), Extra> + Copy {
    any_ref().repeated()
}

/// Never fails: a mistake is reported with `help`, and the rest of the line is passed over.
fn recovering<'t, T: 't>(
    rule: impl Parser<'t, Tokens<'t>, T, Extra> + 't,
    help: &'static str,
) -> Rule<'t, Option<T>> {
    let rule = rule.map(Some).map_err(move |error: SyntaxError| error.with_help(help));
    rule.recover_with(via_parser(rest_of_line().map(|()| None))).boxed()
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
    result.map_err(|error| matched.emit(error.into())).ok()
}

/// `tokens` must not be empty.
fn span_of(tokens: Tokens) -> Span {
    tokens[0].span.to(tokens[tokens.len() - 1].span)
}
