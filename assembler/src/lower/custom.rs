//! Instructions of any ISA. Its syntax may use any sign for its own ends, so a line has several
//! readings, from the game's own (no expressions) to the longest expressions that can be found.
//! The first that the ISA accepts is the one meant.

use super::evaluate::{Failure, Value};
use super::input::Input;
use super::names::Names;
use super::operand;
use super::symbols::{Context, Kind as SymbolKind, Symbols};
use crate::diagnostic::{Diagnostic, Sources, Span};
use crate::encode::LineEncoder;
use crate::source::{Expr, Kind, Token, Words, grammar, tokens};

/// The most tokens in an instruction of a player's own.
const MOST_TOKENS: usize = 100;
/// Only this many values of a line are tried in their second spelling.
const MOST_RESPELT: usize = 3;

pub(super) struct Custom {
    readings: Vec<Vec<Piece>>,
    /// The reading whose failure is reported, if all fail.
    likeliest: usize,
}

#[derive(Clone)]
struct Piece {
    after_blank: bool,
    span: Span,
    content: Content,
}

#[derive(Clone)]
enum Content {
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
        if let Some(marker) = isa.line_comments().iter().find(|it| after.starts_with(it.as_bytes()))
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
    if token.kind != Kind::Name {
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
        let is_function = is_call && super::functions::exists(token.as_str());
        (words[index].is_some() && !is_function) || depth < 0 || (depth == 0 && token.is(","))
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

pub(super) struct Encoder<'a> {
    lines: LineEncoder<'a>,
    sources: &'a Sources,
    /// Whether labels are written as distances.
    pub relative: bool,
}

/// An instruction in the game's language.
pub(super) struct Encoded {
    pub line: String,
    pub size: u64,
    /// The expressions that became numbers.
    pub notes: Vec<String>,
}

impl<'a> Encoder<'a> {
    pub fn new(input: &Input<'a>) -> Self {
        Self { lines: LineEncoder::new(input.dialect.isa), sources: input.sources, relative: false }
    }

    pub fn encode(
        &mut self,
        custom: &Custom,
        context: Context,
        symbols: &mut Symbols,
        names: &Names,
    ) -> Option<Encoded> {
        let address = symbols.addresses[context.order as usize];
        custom.readings.iter().find_map(|reading| {
            let spellings = self.spellings(reading, context, symbols, names).ok()?;
            let choices = spellings.iter().filter(|ways| ways.len() > 1).count().min(MOST_RESPELT);
            (0..1 << choices).find_map(|choice| {
                let (line, _) = render(reading, &spellings, choice);
                let lookup = |name: &str| label(name, symbols, names);
                let size = self.lines.size(&line, address, &lookup)? as u64;
                let notes = reading.iter().filter_map(|piece| match &piece.content {
                    Content::Value(value) => operand::note(value, context, symbols, self.sources),
                    Content::Text(_) => None,
                });
                Some(Encoded {
                    notes: notes.filter(|it| !line.contains(it)).map(Into::into).collect(),
                    line,
                    size,
                })
            })
        })
    }

    /// Why `encode` gives nothing.
    pub fn explain(
        &mut self,
        custom: &Custom,
        context: Context,
        symbols: &mut Symbols,
        names: &Names,
    ) -> Failure {
        let reading = &custom.readings[custom.likeliest];
        let spellings = match self.spellings(reading, context, symbols, names) {
            Ok(spellings) => spellings,
            Err(failure) => return failure,
        };
        let (line, ends) = render(reading, &spellings, 0);
        let address = symbols.addresses[context.order as usize];
        let piece_at =
            |offset| &reading[ends.partition_point(|&end| end <= offset).min(ends.len() - 1)];
        // A line that any label would mend has a misspelt one.
        let any_label = |_: &str| Some(address);
        let lacks_a_label = self.lines.size(&line, address, &any_label).is_some();
        let Err(mut error) = self.lines.encode(&line, address, &|name| label(name, symbols, names))
        else {
            return Failure::Reported;
        };
        let first = piece_at(error.range.start);
        match &first.content {
            Content::Text(name) if lacks_a_label && line.get(error.range.clone()) == Some(name) => {
                Failure::Undefined((name.as_str().into(), first.span, context).into())
            }
            _ => {
                let span = first.span.to(piece_at(error.range.end.saturating_sub(1)).span);
                let is_as_written =
                    line.as_bytes().get(error.range.clone()) == Some(self.sources.slice(span));
                error.replacement.take_if(|_| !is_as_written);
                Failure::new(error.into_diagnostic(span), context)
            }
        }
    }

    /// The ways to write each piece, best first.
    fn spellings(
        &self,
        reading: &[Piece],
        context: Context,
        symbols: &mut Symbols,
        names: &Names,
    ) -> Result<Vec<Vec<String>>, Failure> {
        let address = symbols.addresses[context.order as usize] as i64;
        let spell = |piece: &Piece| {
            let value = match &piece.content {
                Content::Text(text) => return Ok(vec![text.clone()]),
                Content::Value(value) => value,
            };
            let evaluated = symbols.evaluate(value, context)?;
            let Value::Number(number) = evaluated.value else {
                return Ok(vec![operand::register(value, context, symbols)?.into()]);
            };
            let plain = operand::literal(value, context, symbols, self.sources)
                .map_or_else(|| number.to_string(), Into::into);
            let named = operand::symbol(value, context, symbols)
                .filter(|&id| symbols.all[id].kind == SymbolKind::Label && !self.relative);
            Ok(match named.and_then(|id| names.of(id)) {
                Some(name) => vec![name.into(), plain],
                None if evaluated.placed => {
                    vec![format!(".{:+}", number.wrapping_sub(address)), plain]
                }
                None => vec![plain],
            })
        };
        reading.iter().map(spell).collect()
    }
}

fn label(name: &str, symbols: &Symbols, names: &Names) -> Option<u64> {
    let order = symbols.all[names.label(name, symbols)?].context.order;
    symbols.addresses.get(order as usize).copied()
}

/// The line, and where each piece ends in it. Each bit of `choice` picks a second spelling.
fn render(reading: &[Piece], spellings: &[Vec<String>], mut choice: u32) -> (String, Vec<usize>) {
    let (mut line, mut ends) = (String::new(), Vec::new());
    for (piece, ways) in reading.iter().zip(spellings) {
        line += if piece.after_blank { " " } else { "" };
        line += &ways[choice as usize % ways.len()];
        choice /= ways.len() as u32;
        ends.push(line.len());
    }
    (line, ends)
}
