//! Writes the laid-out items in the game's language, checking each value as it goes.

mod addresses;
mod checks;
mod instructions;

use super::input::Input;
use super::item::{Item, ItemKind, Unit};
use super::layout::Layout;
use super::report::Reporter;
use super::scopes::Context;
use super::symbols::{SymbolId, Symbols};
use super::symphony::{self, MNEMONICS};
use super::value::{Failure, Value};
use super::writer::{SHORTEST_SKIP, Text, Writer};
use super::{operand, quirks};
use crate::source::{Assertion, Data, Expr, Section, Width};
use addresses::Addresses;
use compact_str::{ToCompactString, format_compact};
use rustc_hash::{FxHashMap, FxHashSet};
use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt::Write;
use symphony_files::diagnostic::{Diagnostic, Span};
use symphony_files::printable;
use symphony_isa::show;

struct Emitter<'a, 'r, 's> {
    input: &'r Input<'a>,
    symbols: &'r mut Symbols<'a>,
    layout: &'r mut Layout<'a>,
    reporter: &'r mut Reporter<'s>,
    writer: Writer<'a>,
    /// The constants and variables that are used by name, and where the comment that shows each
    /// one's definition starts, if that comes first.
    first_uses: BTreeMap<SymbolId, Option<usize>>,
    /// Where those comments start, so far.
    definitions: FxHashMap<SymbolId, usize>,
    /// For each stock mnemonic, whether the ISA is a Symphony that takes no label for its immediate.
    refuses_labels: Vec<bool>,
    addresses: Addresses,
    /// Failed assertions about addresses, which another error may have upset.
    failed_assertions: Vec<Failure>,
    /// The instructions that the ISA has refused.
    refused: FxHashSet<Span>,
    /// Whether sizes are certain, so that zeros can be skipped with `@`.
    may_skip: bool,
    banner: String,
}

pub(super) fn emit<'a>(
    input: &Input<'a>,
    unit: &mut Unit<'a>,
    layout: &mut Layout<'a>,
    reporter: &mut Reporter,
) -> Text {
    let (isa, may_skip) = (input.dialect.isa, !unit.has_custom());
    let takes_label = |name| {
        let row = symphony_instructions::Mnemonic::named(symphony::last_instruction(name))?;
        Some(isa.as_symphony().ok()?.of(row.forms().last()?)?.takes_label)
    };
    let Unit { symbols, items, .. } = unit;
    let (first_uses, definitions, failed_assertions, refused, banner) = Default::default();
    let mut emitter = Emitter {
        input,
        symbols,
        layout,
        reporter,
        writer: Writer::new(isa),
        refuses_labels: MNEMONICS.iter().map(|it| takes_label(it.name) == Some(false)).collect(),
        first_uses,
        definitions,
        addresses: Addresses::default(),
        failed_assertions,
        refused,
        may_skip,
        banner,
    };
    for position in 0..items.len() {
        if emitter.reporter.is_full() {
            break;
        }
        emitter.item(&items[emitter.layout.order[position]]);
    }
    emitter.writer.close_caption();
    emitter.finish(items)
}

impl<'a> Emitter<'a, '_, '_> {
    fn text_at(&self, span: Span) -> Cow<'a, str> {
        show(self.input.sources.slice(span))
    }

    fn item(&mut self, item: &Item) {
        let context = item.context;
        self.writer.item = context.order;
        if self.symbols.scopes.calls(context.scope).next().is_none() {
            self.writer.close_caption();
        }
        // Data from a macro or a repeat runs on; the user's own lines stay lines.
        let is_data = matches!(item.kind, ItemKind::Data(_) | ItemKind::String(_));
        if is_data && self.symbols.scopes.is_file(context.scope) {
            self.writer.in_data = false;
        }
        if let Some(remark) = item.remark {
            self.writer.begin_remark(&self.text_at(remark));
        }
        if let Err(failure) = self.write(item) {
            self.reporter.fail(failure, self.symbols);
        }
        if item.remark.is_some() {
            self.writer.end_remark();
        }
    }

    fn write(&mut self, item: &Item) -> Result<(), Failure> {
        let context = item.context;
        let size = self.layout.sizes[context.order as usize];
        let end = self.symbols.addresses[context.order as usize].saturating_add(size);
        // That has been reported, and the bytes would take long to write.
        if size > 0 && end > self.input.memory() {
            return Ok(());
        }
        match (&item.kind, item.span) {
            (ItemKind::Banner(file), _) => {
                let part = if item.section == Section::Data { ": data" } else { "" };
                let title = self.input.titles.get(file).map_or("", String::as_str);
                self.banner(format!("{}{part}", printable(title)));
            }
            (ItemKind::Blank, _) if item.section == Section::Assets => {
                self.banner("Assets: a byte a pixel, row by row".into());
                self.writer.blank();
            }
            (ItemKind::Blank, _) => self.writer.blank(),
            (ItemKind::Comment, Some(span)) => self.comment(span),
            (ItemKind::Call { noted: true }, Some(span)) => {
                let mut call = String::with_capacity(span.range().len() + 1);
                self.text_at(span).split_whitespace().for_each(|word| call.extend([" ", word]));
                // A call that the user commented on is always shown.
                match item.remark.is_some() {
                    true => self.writer.comment(true, &call),
                    false => self.writer.caption(&call),
                }
            }
            (ItemKind::Label(id), _) => {
                self.writer.flush_left().extend([self.layout.names.of(*id).unwrap_or("_"), ":"]);
            }
            (ItemKind::Definition(id), _) => self.definition(*id, item)?,
            (ItemKind::Stock(stock), _) => self.stock(stock, size, item),
            // One explanation of a line is enough, however often it is expanded.
            (ItemKind::Custom(_), Some(span)) if self.refused.contains(&span) => {}
            (ItemKind::Custom(custom), Some(span)) => {
                let Layout { encoder, names, .. } = &mut *self.layout;
                let Some(encoded) = encoder.encode(custom, context, self.symbols, names) else {
                    self.refused.insert(span);
                    return Err(encoder.explain(custom, context, self.symbols, names));
                };
                self.writer.indented().push_str(&encoded.line);
                if !encoded.notes.is_empty() {
                    self.writer.note(&[" ", encoded.notes.join(", ").trim()]);
                }
            }
            (ItemKind::Data(data), _) => self.data(data, context),
            (ItemKind::String(bytes), _) => self.writer.string(bytes),
            (ItemKind::Binary(bytes), _) => self.writer.bytes(bytes),
            (ItemKind::Pad(_), _) => self.writer.skip_to(end),
            (ItemKind::Align(_) | ItemKind::Fill([_]), _) => self.fill(0, size, end),
            (ItemKind::Room, _) if size > 0 => {
                self.banner("Variables".into());
                self.fill(0, size, end);
            }
            (ItemKind::Fill([_, value]), _) => {
                let byte = self.symbols.number(value, context)?.value;
                let byte = self.fitted(byte, Width { signed: false, bits: 8 }, value, context)?;
                self.fill(byte as u8, size, end);
            }
            (ItemKind::Assert(assertion), Some(span)) => self.assert(assertion, span, context)?,
            (ItemKind::Asset(picture), _) => {
                self.writer.comment(true, &format!(" {} x {}", picture.width, picture.height));
                self.writer.bytes(&picture.values);
            }
            _ => {}
        }
        Ok(())
    }

    fn banner(&mut self, title: String) {
        if title != self.banner {
            self.writer.banner(&title);
            self.banner = title;
        }
    }

    fn comment(&mut self, span: Span) {
        let sources = self.input.sources;
        let line = sources.line(span.file, sources.line_number(span));
        let indented = line.is_some_and(|line| matches!(sources.slice(line), [b' ' | b'\t', ..]));
        self.writer.comment(indented, &self.text_at(span));
    }

    /// Shows a definition as a comment. `finish` makes it a `const` if the code uses its name.
    fn definition(&mut self, id: SymbolId, item: &Item) -> Result<(), Failure> {
        let value = match self.symbols.value_of(id)?.value {
            Value::Number(number) => operand::number(number),
            Value::Register(register) => register.into(),
            Value::String(_) => return Ok(()),
        };
        let symbol = &self.symbols.all[id];
        if self.symbols.scopes.is_file(item.context.scope) {
            let name = match symbol.span {
                Some(span) if symbol.local => self.text_at(span),
                _ => Cow::from(&*symbol.name),
            };
            let start = self.writer.placeholder(symbol.local, &[" ", &name, " = ", &value]);
            self.definitions.extend(start.filter(|_| !symbol.local).map(|start| (id, start)));
        }
        Ok(())
    }

    fn data(&mut self, data: &Data, context: Context) {
        for value in &data.values {
            let written = self.datum(data.width, value, context);
            self.reporter.check(written, self.symbols);
        }
    }

    fn datum(&mut self, width: Width, value: &Expr, context: Context) -> Result<(), Failure> {
        let number = match self.symbols.evaluate(value, context)?.value {
            Value::Number(number) => number,
            Value::String(bytes) if width.bits == 8 => {
                self.writer.string(&bytes);
                return Ok(());
            }
            _ => self.symbols.number(value, context)?.value,
        };
        let bits = self.fitted(number, width, value, context)?;
        let text = operand::literal(value, context, self.symbols, self.input.sources)
            .filter(|_| bits == number as u64)
            .unwrap_or_else(|| {
                i64::try_from(bits).map_or_else(|_| format_compact!("0x{bits:X}"), operand::number)
            });
        self.writer.datum().extend(["U", &width.bits.to_compact_string(), " ", &text]);
        Ok(())
    }

    /// The bits of a number that must fit a width.
    fn fitted(
        &mut self,
        number: i64,
        width: Width,
        value: &Expr,
        at: Context,
    ) -> Result<u64, Failure> {
        let Width { signed, bits: bits @ ..64 } = width else { return Ok(number as u64) };
        let (letter, least) = if signed { ('S', -(1 << (bits - 1))) } else { ('U', 0) };
        let most = least + (1 << bits) - 1;
        if (least..=most).contains(&number) {
            return Ok(number as u64 & ((1 << bits) - 1));
        }
        let message = format!("{number} does not fit in {letter}{bits}");
        let error = self.symbols.blame(value, at, &message, &format!("it holds {least} to {most}"));
        let mask = format!("`& 0x{:X}`", (1u64 << bits) - 1);
        let error = match (signed, number < 0) {
            (true, _) => error,
            (_, true) => error.help(format!("write S{bits} for a signed value, or add {mask}")),
            _ => (error.note(format!("the game would cut it, {}", quirks::HOW)))
                .help(format!("use a wider type, or keep the low bits with {mask}")),
        };
        if !self.input.recipe.quirks || signed {
            return Err(Failure::new(error, at));
        }
        self.reporter.add_in(quirks::cut(error, number & most), at.scope, self.symbols);
        Ok((number & most) as u64)
    }

    fn fill(&mut self, byte: u8, size: u64, end: u64) {
        if byte == 0 && size >= SHORTEST_SKIP && self.may_skip {
            self.writer.skip_to(end);
        } else {
            self.writer.bytes(&vec![byte; size as usize]);
        }
    }

    fn assert(&mut self, assertion: &Assertion, span: Span, at: Context) -> Result<(), Failure> {
        let condition = assertion.condition.as_ref();
        let result = condition.map(|condition| self.symbols.number(condition, at)).transpose()?;
        if result.is_some_and(|result| result.value != 0) {
            return Ok(());
        }
        let message = self.symbols.sentence(&assertion.message, at)?;
        let error =
            Diagnostic::error(if message.is_empty() { "an assertion failed" } else { &message });
        let error = match condition {
            Some(condition) => error.label(condition.span, "this is false"),
            None => error.label(span, "this line was reached"),
        };
        if !result.is_some_and(|result| result.placed) {
            return Err(Failure::new(error, at));
        }
        self.failed_assertions.push(Failure::new(error, at));
        Ok(())
    }

    /// Defines the names that the code uses: in their place if that comes first, else at the top.
    fn finish(self, items: &[Item]) -> Text {
        if !self.reporter.has_errors() {
            self.failed_assertions.into_iter().for_each(|it| self.reporter.fail(it, self.symbols));
        }
        let (isa, sources) = (self.input.dialect.isa, self.input.sources);
        let (mut at_top, mut definitions) = (Vec::new(), Vec::new());
        for (id, comment) in self.first_uses {
            let (name, value) = (self.layout.names.of(id), self.symbols.number_of(id));
            let Some((name, value)) = name.zip(value) else { continue };
            let Some(start) = comment else {
                at_top.push((name.into(), value));
                continue;
            };
            let mut line = Writer::new(isa);
            if let Some(remark) = items[self.symbols.all[id].context.order as usize].remark {
                line.begin_remark(&show(sources.slice(remark)));
            }
            constant(&mut line, name, value);
            definitions.push((start, line.finish().string));
        }
        definitions.sort_unstable();
        at_top.extend(self.addresses.into_sorted());
        let mut top = Writer::new(isa);
        if !at_top.is_empty() {
            top.banner("Constants and addresses");
        }
        at_top.iter().for_each(|(name, value)| constant(&mut top, name, *value));
        self.writer.finish_with_contents(self.input.title, top, &definitions)
    }
}

fn constant(writer: &mut Writer, name: &str, value: i64) {
    let _ = write!(writer.flush_left(), "const {name} = {}", operand::number(value));
}
