//! Spells an instruction of a player's own in the first of its readings that the ISA accepts.

use super::custom::{Content, Custom, Piece};
use super::input::Input;
use super::names::Names;
use super::operand;
use super::scopes::Context;
use super::symbols::{SymbolKind, Symbols};
use super::value::{Failure, Value};
use symphony_files::diagnostic::Sources;
use symphony_isa::LineEncoder;

/// Only this many values of a line are tried in their second spelling.
const MOST_RESPELT: usize = 3;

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
                Failure::Undefined { name: name.as_str().into(), span: first.span, context }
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
