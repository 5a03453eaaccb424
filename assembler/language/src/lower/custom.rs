//! Instructions of any ISA. Its syntax may use any sign for its own ends, so a line has several
//! readings, from the game's own (no expressions) to the longest expressions that can be found.
//! The first that the ISA accepts is the one meant.

use super::input::Input;
use super::scopes::Context;
use super::signatures::is_function;
use super::symbols::{SymbolKind, Symbols};
use super::value::Value;
use crate::source::{Expr, Token, TokenKind, Words, grammar, tokens};
use symphony_files::diagnostic::{Diagnostic, Span};

/// The most tokens in an instruction of a player's own.
const MOST_TOKENS: usize = 100;

pub(super) struct Custom {
    pub readings: Vec<Vec<Piece>>,
    /// The reading whose failure is reported, if all fail.
    pub likeliest: usize,
}

#[derive(Clone)]
pub(super) struct Piece {
    pub after_blank: bool,
    pub span: Span,
    pub content: Content,
}

#[derive(Clone)]
pub(super) enum Content {
    Text(String),
    Value(Expr),
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Grouping {
    None,
    /// Brackets around a whole operand are the ISA's, as in `lda (table + 1)`.
    WithinBrackets,
    Longest,
}

impl Custom {
    /// Reads the line at `span`, whose first word stands for `head`.
    pub fn read(
        input: &Input,
        span: Span,
        head: &str,
        context: Context,
        symbols: &mut Symbols,
    ) -> Result<Self, Box<Diagnostic>> {
        let isa = input.dialect.isa;
        let tokens = tokens(input.sources, span, isa);
        if tokens.len() > MOST_TOKENS {
            let rule = format!("the limit is {MOST_TOKENS} names, numbers and signs");
            return Err(Diagnostic::error("this instruction is too long").label(span, rule).into());
        }
        let mut words: Vec<_> = tokens.iter().map(|it| word(it, context, symbols)).collect();
        if !head.is_empty() && (isa.has_mnemonic(head) || words[0].is_none()) {
            words[0] = Some(head.into());
        }
        let mut readings = Vec::from(
            [Grouping::None, Grouping::WithinBrackets, Grouping::Longest]
                .map(|grouping| group(&tokens, &words, grouping, input.words)),
        );
        readings.dedup_by(|a, b| a.iter().map(|it| it.span).eq(b.iter().map(|it| it.span)));
        let likeliest = readings.len() - 1;
        let tidied: Vec<_> = readings.iter().filter_map(|reading| tidy(reading)).collect();
        readings.extend(tidied);
        // A syntax may end in a sign that also starts comments, as `r0 = 1;` does.
        let after = &input.sources.bytes(span.file)[span.end as usize..];
        if let Some(marker) = isa.comments().line.iter().find(|it| after.starts_with(it.as_bytes()))
        {
            let last = Piece { after_blank: false, span, content: Content::Text(marker.clone()) };
            let ended = readings.iter().map(|it| it.iter().chain([&last]).cloned().collect());
            readings.extend(ended.collect::<Vec<_>>());
        }
        Ok(Self { readings, likeliest })
    }
}

/// The text of a token that is part of the ISA's syntax and cannot be in an expression.
fn word(token: &Token, context: Context, symbols: &mut Symbols) -> Option<String> {
    if token.kind != TokenKind::Name {
        return None;
    }
    let name = token.as_str();
    let Some(id) = symbols.lookup_text(name, context) else {
        return symbols.member(name, context).is_none().then(|| name.into());
    };
    if symbols.entries.contains(name) && symbols.all[id].kind != SymbolKind::Argument {
        return Some(name.into());
    }
    match symbols.value_of(id).ok()?.value {
        Value::Register(entry) => Some(entry.into()),
        _ => None,
    }
}

fn group<'t>(
    tokens: &'t [Token<'t>],
    words: &[Option<String>],
    grouping: Grouping,
    spellings: &Words,
) -> Vec<Piece> {
    let expression = |tokens| grammar::whole(grammar::expression, tokens, spellings);
    let mut pieces = Vec::new();
    let mut start = 0;
    while let Some(token) = tokens.get(start) {
        let run = match grouping {
            Grouping::None => usize::from(words[start].is_none()),
            // A plus after a register is the ISA's: `[r1 + 4]`.
            _ if token.is("+") => 0,
            _ => expression_run(&tokens[start..], &words[start..]),
        };
        let longest = (1..=run)
            .rev()
            .find_map(|length| Some((length, expression(&tokens[start..start + length])?)));
        let is_bracketed = |length: usize| {
            let inside = tokens.get(start + 1..start + length - 1).unwrap_or_default();
            token.is("(") && expression(inside).is_some()
        };
        let (length, span, content) = match longest {
            Some((length, value)) if grouping == Grouping::Longest || !is_bracketed(length) => {
                (length, value.span, Content::Value(value))
            }
            _ => {
                let text = words[start].clone().unwrap_or_else(|| token.as_str().into());
                (1, token.span, Content::Text(text))
            }
        };
        let after_blank = start > 0 && !tokens[start - 1].touches(token);
        pieces.push(Piece { after_blank, span, content });
        start += length;
    }
    pieces
}

/// How many tokens might make an expression: up to a word of the ISA or a comma between operands.
fn expression_run(tokens: &[Token], words: &[Option<String>]) -> usize {
    let mut depth = 0;
    let ends_run = |(index, token): (usize, &Token)| {
        depth += i32::from(token.is("(")) - i32::from(token.is(")"));
        let is_call = tokens.get(index + 1).is_some_and(|next| next.is("(") && token.touches(next));
        let calls_function = is_call && is_function(token.as_str());
        (words[index].is_some() && !calls_function) || depth < 0 || (depth == 0 && token.is(","))
    };
    tokens.iter().enumerate().position(ends_run).unwrap_or(tokens.len())
}

/// The reading in lower case and with no blanks inside brackets or before commas, if that differs.
fn tidy(reading: &[Piece]) -> Option<Vec<Piece>> {
    let (mut pieces, mut changed, mut opened) = (reading.to_vec(), false, false);
    for piece in &mut pieces {
        let text = match &mut piece.content {
            Content::Text(text) => {
                changed |= text.bytes().any(|byte| byte.is_ascii_uppercase());
                text.make_ascii_lowercase();
                text.as_str()
            }
            Content::Value(_) => "",
        };
        if opened || matches!(text, "," | "]" | ")") {
            changed |= std::mem::take(&mut piece.after_blank);
        }
        opened = matches!(text, "[" | "(");
    }
    changed.then_some(pieces)
}
