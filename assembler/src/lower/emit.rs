//! Writes the laid-out items in the game's language, checking each value as it goes.

use super::Input;
use super::addresses::Addresses;
use super::evaluate::{Failure, Value};
use super::fixes;
use super::item::{Item, ItemKind, Unit};
use super::layout::Layout;
use super::operand;
use super::quirks;
use super::report::Reporter;
use super::symbols::{Context, Kind, SymbolId, Symbols};
use super::symphony::{self, IMMEDIATE_MAX, Slot, Stock, WORD};
use super::writer::{Line, SHORTEST_SKIP, Text, Writer};
use crate::diagnostic::{Diagnostic, Span};
use crate::source::{Assertion, Data, Expr, ExprKind, Section, Width};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeMap;

struct Emitter<'a, 'r, 's> {
    input: &'r Input<'a>,
    symbols: &'r mut Symbols<'a>,
    layout: &'r mut Layout<'a>,
    reporter: &'r mut Reporter<'s>,
    writer: Writer,
    /// The line on which each constant and variable is first used by name.
    first_uses: BTreeMap<SymbolId, usize>,
    /// The line that shows each one's definition.
    definitions: FxHashMap<SymbolId, usize>,
    addresses: Addresses,
    /// Failed assertions about addresses, which another error may have upset.
    doubts: Vec<Failure>,
    /// The instructions that the ISA has refused.
    refused: FxHashSet<Span>,
    /// Whether sizes are certain, so that zeros can be skipped with `@`.
    may_skip: bool,
    banner: String,
    /// The line that shows the macro call being expanded, unless the user commented on it.
    caption: Option<usize>,
}

pub(super) fn emit<'a>(
    input: &Input<'a>,
    unit: &mut Unit<'a>,
    layout: &mut Layout<'a>,
    reporter: &mut Reporter,
) -> Text {
    let Unit { symbols, items, .. } = unit;
    let (writer, first_uses, definitions, doubts, refused, banner) = Default::default();
    let may_skip = !items.iter().any(|item| matches!(item.kind, ItemKind::Custom(_)));
    let mut emitter = Emitter {
        input,
        symbols,
        layout,
        reporter,
        writer,
        first_uses,
        definitions,
        addresses: Addresses::default(),
        doubts,
        refused,
        may_skip,
        banner,
        caption: None,
    };
    for position in 0..items.len() {
        if emitter.reporter.is_full() {
            break;
        }
        emitter.item(&items[emitter.layout.order[position]]);
    }
    emitter.close_caption();
    emitter.finish()
}

impl<'a> Emitter<'a, '_, '_> {
    fn text_at(&self, span: Span) -> String {
        String::from_utf8_lossy(self.input.sources.slice(span)).into()
    }

    fn item(&mut self, item: &Item) {
        let context = item.context;
        self.writer.item = Some(context.order);
        if self.symbols.calls(context.frame).next().is_none() {
            self.close_caption();
        }
        // Data from a macro or a repeat runs on; the user's own lines stay lines.
        let is_data = matches!(item.kind, ItemKind::Data(_) | ItemKind::String(_));
        if item.remark.is_some() || (is_data && self.symbols.is_file(context.frame)) {
            self.writer.in_data = false;
        }
        let first_line = self.writer.lines.len();
        if let Err(failure) = self.write(item) {
            self.reporter.fail(failure, self.symbols);
        }
        if let Some(remark) = item.remark.filter(|_| first_line < self.writer.lines.len()) {
            self.writer.remark(first_line, &self.text_at(remark));
        }
    }

    fn close_caption(&mut self) {
        if let Some(line) = self.caption.take() {
            self.writer.close_caption(line);
        }
    }

    fn write(&mut self, item: &Item) -> Result<(), Failure> {
        let context = item.context;
        let size = self.layout.sizes[context.order as usize];
        let end = self.symbols.addresses[context.order as usize].saturating_add(size);
        // That has been reported, and the bytes would take long to write.
        if size > 0 && end > self.input.memory {
            return Ok(());
        }
        match (&item.kind, item.span) {
            (ItemKind::Banner(file), _) => {
                let part = if item.section == Section::Data { ": data" } else { "" };
                let title = self.input.titles.get(file).map_or("", String::as_str);
                self.banner(format!("{}{part}", crate::files::printable(title)));
            }
            (ItemKind::Blank, _) if item.section == Section::Assets => {
                self.banner("Assets: a byte a pixel, row by row".into());
                self.writer.blank();
            }
            (ItemKind::Blank, _) => self.writer.blank(),
            (ItemKind::Comment, Some(span)) => self.comment(span),
            (ItemKind::Call { noted: true }, Some(span)) => {
                let call = self.text_at(span).split_whitespace().collect::<Vec<_>>().join(" ");
                self.caption = item.remark.is_none().then_some(self.writer.lines.len());
                self.writer.comment(true, &format!(" {call}"));
            }
            (ItemKind::Label(id), _) => {
                self.writer.flush_left(format!("{}:", self.layout.names.of(*id).unwrap_or("_")));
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
                self.lines(vec![encoded.line], &encoded.notes);
            }
            (ItemKind::Data(data), _) => self.data(data, context),
            (ItemKind::String(bytes), _) => self.writer.string(bytes),
            (ItemKind::Binary(bytes), _) => self.writer.bytes(bytes, self.input.dialect.isa),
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
            (ItemKind::Asset(index), _) => {
                let picture = &self.input.assets[*index].picture;
                self.writer.comment(true, &format!(" {} x {}", picture.width, picture.height));
                self.writer.bytes(&picture.values, self.input.dialect.isa);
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
        if self.symbols.is_file(item.context.frame) {
            let name = match symbol.span {
                Some(span) if symbol.local => self.text_at(span),
                _ => symbol.name.to_string(),
            };
            self.definitions.insert(id, self.writer.lines.len());
            self.writer.comment(symbol.local, &format!(" {name} = {value}"));
        }
        Ok(())
    }

    fn lines(&mut self, lines: Vec<String>, notes: &[String]) {
        let first = self.writer.lines.len();
        lines.into_iter().for_each(|line| self.writer.indented(line));
        if !notes.is_empty() {
            self.writer.remark(first, &notes.join(", "));
        }
    }

    fn stock(&mut self, stock: &Stock, size: u64, item: &Item) {
        let (mnemonic, context) = (stock.mnemonic, item.context);
        let (mut operands, mut notes, mut last) = (Vec::new(), Vec::new(), None);
        for (index, &slot) in mnemonic.slots.iter().enumerate() {
            let mut value = self.operand(stock, index, context);
            if let (Err(Failure::Other(error, _)), Slot::Any) = (&mut value, slot)
                && let Ok(number) = self.symbols.number(&stock.operands[index].value, context)
                && let Some(line) = item.span
                && let Some((span, text)) =
                    fixes::immediate(stock, number.value, line, self.input.sources)
            {
                *error = Diagnostic::clone(error).suggest(span, text).into();
            }
            match self.reporter.check(value, self.symbols) {
                Some(Value::Number(number)) => {
                    let value = &stock.operands[index].value;
                    last = Some(number);
                    let is_numeric = matches!(slot, Slot::Any | Slot::Target | Slot::Wide)
                        && self.takes_label(mnemonic.name) == Some(false);
                    let slot = if is_numeric { Slot::Number } else { slot };
                    let is_jump = slot == Slot::Target || matches!(mnemonic.name, "jmp" | "call");
                    let name = self.own_name(number, value, slot, context).or_else(|| {
                        let is_address = !is_jump && (0..=IMMEDIATE_MAX).contains(&number);
                        is_address.then(|| self.made_name(number, value, slot, context))?
                    });
                    let plain = || self.spelling(number, value, slot, context, &mut notes);
                    operands.push(name.unwrap_or_else(plain));
                }
                other => operands.extend(other.map(|register| register.to_string())),
            }
        }
        let head = || fixes::head(stock, item.span?, self.input.sources);
        if let Some(warning) = operand::doubtful_address(stock, head, context, self.symbols) {
            self.reporter.add_in(warning, context.frame, self.symbols);
        }
        let by_name = operands.last().is_some_and(|it| self.layout.names.label(it).is_some());
        let lines = match (mnemonic.name, &*operands, last) {
            _ if operands.len() < mnemonic.slots.len() => return,
            ("li", [to, small], Some(0..=IMMEDIATE_MAX)) => vec![format!("or {to}, zr, {small}")],
            ("li", [to, _], Some(number)) => {
                let steps = symphony::load_steps(number as u32).into_iter();
                let from = std::iter::once("zr").chain(std::iter::repeat(&**to));
                let line = |((op, n), from)| {
                    format!("{op} {to}, {from}, {}", operand::number(i64::from(n)))
                };
                steps.zip(from).map(line).collect()
            }
            (name, ..) if stock.native && (name != "call" || by_name) => {
                return self.lines(vec![mnemonic.line(&operands)], &notes);
            }
            _ => mnemonic.spelt_out(&operands),
        };
        if size > WORD || last.is_some_and(|number| !(0..=IMMEDIATE_MAX).contains(&number)) {
            notes.insert(0, mnemonic.line(&operands));
        }
        // An `li` that has had to keep more room than it needs.
        let spare = std::iter::repeat("nop".to_string());
        self.lines(lines.into_iter().chain(spare).take((size / WORD) as usize).collect(), &notes);
    }

    /// Whether a Symphony lets a label stand for the immediate that `mnemonic` ends in.
    fn takes_label(&self, mnemonic: &str) -> Option<bool> {
        let last = symphony::last_instruction(mnemonic);
        Some(self.input.dialect.isa.as_symphony().ok()?.form(last, true)?.takes_label)
    }

    fn operand(&mut self, stock: &Stock, index: usize, at: Context) -> Result<Value<'a>, Failure> {
        let checked = operand::checked(stock, index, at, self.symbols);
        let (true, Err(Failure::Other(error, _))) = (self.input.quirks, &checked) else {
            return checked;
        };
        let written = &stock.operands[index].value;
        let (warning, value) = match quirks::without_sign(written, at, self.symbols) {
            Some((constant, warning)) => (warning, self.symbols.number(constant, at)?.value),
            None if stock.mnemonic.name == "call" => {
                let kept = self.symbols.number(written, at)?.value & IMMEDIATE_MAX;
                (quirks::cut(Diagnostic::clone(error), kept), kept)
            }
            None => return checked,
        };
        if !(0..=IMMEDIATE_MAX).contains(&value) {
            return checked;
        }
        self.reporter.add_in(warning, at.frame, self.symbols);
        Ok(Value::Number(value))
    }

    /// The name of the symbol that `value` is, where the game takes it.
    fn own_name(&mut self, number: i64, value: &Expr, slot: Slot, at: Context) -> Option<String> {
        let id = operand::symbol(value, at, self.symbols)?;
        let name =
            self.layout.names.of(id).filter(|_| self.symbols.number_of(id) == Some(number))?;
        if self.symbols.all[id].kind == Kind::Label {
            return (!matches!(slot, Slot::Number | Slot::Address)).then(|| name.into());
        }
        if (0..=IMMEDIATE_MAX).contains(&number) {
            self.first_uses.entry(id).or_insert(self.writer.lines.len());
        }
        Some(name.into())
    }

    fn made_name(&mut self, number: i64, value: &Expr, slot: Slot, at: Context) -> Option<String> {
        let names = &self.layout.names;
        self.addresses.name((value, number), slot == Slot::Address, at, self.symbols, names)
    }

    /// A number, with what it stands for in `notes`.
    fn spelling(
        &mut self,
        number: i64,
        value: &Expr,
        slot: Slot,
        context: Context,
        notes: &mut Vec<String>,
    ) -> String {
        let sources = self.input.sources;
        if let (ExprKind::Here(offset), Slot::Any | Slot::Target) = (&value.kind, slot)
            && self.layout.sizes[context.order as usize] == WORD
        {
            return format!(".{offset}");
        }
        notes.extend(operand::note(value, context, self.symbols, sources));
        operand::literal(value, context, self.symbols, sources)
            .unwrap_or_else(|| operand::number(number))
    }

    fn data(&mut self, data: &Data, context: Context) {
        for value in &data.values {
            let written = self.datum(data.width, value, context);
            self.reporter.check(written, self.symbols);
        }
    }

    fn datum(&mut self, width: Width, value: &Expr, context: Context) -> Result<(), Failure> {
        if let (8, Value::String(bytes)) =
            (width.bits, self.symbols.evaluate(value, context)?.value)
        {
            self.writer.string(&bytes);
            return Ok(());
        }
        let number = self.symbols.number(value, context)?.value;
        let bits = self.fitted(number, width, value, context)?;
        let text = operand::literal(value, context, self.symbols, self.input.sources)
            .filter(|_| bits == number as u64)
            .unwrap_or_else(|| i64::try_from(bits).map_or(format!("0x{bits:X}"), operand::number));
        self.writer.datum(&format!("U{} {text}", width.bits));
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
        if !self.input.quirks || signed {
            return Err(Failure::new(error, at));
        }
        self.reporter.add_in(quirks::cut(error, number & most), at.frame, self.symbols);
        Ok((number & most) as u64)
    }

    fn fill(&mut self, byte: u8, size: u64, end: u64) {
        if byte == 0 && size >= SHORTEST_SKIP && self.may_skip {
            self.writer.skip_to(end);
        } else {
            self.writer.bytes(&vec![byte; size as usize], self.input.dialect.isa);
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
        self.doubts.push(Failure::new(error, at));
        Ok(())
    }

    /// Defines the names that the code uses: in their place if that comes first, else at the top.
    fn finish(mut self) -> Text {
        if !self.reporter.has_errors() {
            self.doubts.into_iter().for_each(|doubt| self.reporter.fail(doubt, self.symbols));
        }
        let mut top = Writer::default();
        top.banner("Constants and addresses");
        let heading = top.lines.len();
        for (id, first_use) in self.first_uses {
            let (name, value) = (self.layout.names.of(id), self.symbols.number_of(id));
            let Some((name, value)) = name.zip(value) else { continue };
            let code = format!("const {name} = {}", operand::number(value));
            match self.definitions.get(&id).filter(|&&line| line < first_use) {
                Some(&line) => {
                    let Line { comment, item, .. } = std::mem::take(&mut self.writer.lines[line]);
                    let comment = comment.and_then(|it| Some(it.split_once(':')?.1.into()));
                    self.writer.lines[line] = Line { code, comment, item, ..Line::default() };
                }
                None => top.flush_left(code),
            }
        }
        for (name, address) in self.addresses.into_sorted() {
            top.flush_left(format!("const {name} = {}", operand::number(address)));
        }
        if top.lines.len() == heading {
            top.lines.clear();
        }
        top.lines.append(&mut self.writer.lines);
        top.finish_with_contents(self.input.title, self.input.dialect.isa)
    }
}
