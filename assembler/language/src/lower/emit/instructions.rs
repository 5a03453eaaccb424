//! Writes a stock instruction: checks its operands, and spells each as the game takes it.

use super::{Emitter, checks};
use crate::lower::item::Item;
use crate::lower::scopes::Context;
use crate::lower::symbols::SymbolKind;
use crate::lower::symphony::{self, IMMEDIATE_MAX, Slot, Stock, WORD};
use crate::lower::value::{Failure, Value};
use crate::lower::{fixes, operand, quirks};
use crate::source::{Expr, ExprKind};
use compact_str::{CompactString, format_compact};
use symphony_files::diagnostic::Diagnostic;

/// The most operands of a stock instruction.
const MOST_OPERANDS: usize = 3;

impl<'a> Emitter<'a, '_, '_> {
    pub(super) fn stock(&mut self, stock: &Stock, size: u64, item: &Item) {
        let (mnemonic, context) = (stock.mnemonic(), item.context);
        let mut operands: [CompactString; MOST_OPERANDS] = Default::default();
        // Only one operand can be a number, so there is at most one note.
        let (mut number, mut note, mut is_valid) = (None, None, true);
        for (index, spelt) in operands.iter_mut().enumerate().take(mnemonic.slots.len()) {
            let value = self.operand(stock, index, context);
            let value = value.map_err(|failure| self.with_fix(failure, stock, index, item));
            match self.reporter.check(value, self.symbols) {
                Some(Value::Number(value)) => {
                    (*spelt, note) = self.number(stock, index, value, context);
                    number = Some(value);
                }
                Some(Value::Register(register)) => *spelt = register.into(),
                _ => is_valid = false,
            }
        }
        let head = || fixes::head(stock, item.span?, self.input.sources);
        if number.is_some()
            && let Some(warning) = checks::doubtful_address(stock, head, context, self.symbols)
        {
            self.reporter.add_in(warning, context.scope, self.symbols);
        }
        if is_valid {
            self.lines(stock, &operands[..mnemonic.slots.len()], number, note, size);
        }
    }

    fn with_fix(
        &mut self,
        mut failure: Failure,
        stock: &Stock,
        index: usize,
        item: &Item,
    ) -> Failure {
        if let (Failure::Other(error, _), Slot::Any) = (&mut failure, stock.mnemonic().slots[index])
            && let Ok(number) = self.symbols.number(&stock.operands()[index].value, item.context)
            && let Some(line) = item.span
            && let Some((span, text)) =
                fixes::immediate(stock, number.value, line, self.input.sources)
        {
            *error = Diagnostic::clone(error).suggest(span, text).into();
        }
        failure
    }

    fn lines(
        &mut self,
        stock: &Stock,
        operands: &[CompactString],
        number: Option<i64>,
        note: Option<&str>,
        size: u64,
    ) {
        let (mnemonic, writer) = (stock.mnemonic(), &mut self.writer);
        let is_large = number.is_some_and(|number| !(0..=IMMEDIATE_MAX).contains(&number));
        let is_li = mnemonic.name == "li";
        let by_name = || self.layout.names.label(&operands[0], self.symbols).is_some();
        if stock.native && !is_li && (mnemonic.name != "call" || by_name()) {
            mnemonic.write(operands, writer.indented());
            return note.into_iter().for_each(|note| writer.note(&[" ", note.trim()]));
        }
        let steps = number.filter(|_| is_li && is_large).map(|it| symphony::load_steps(it as u32));
        let mut steps = steps.into_iter().flatten();
        for index in 0..(size / WORD) as usize {
            let line = writer.indented();
            match (mnemonic.parts(), steps.next()) {
                (_, Some((op, immediate))) => {
                    let (to, immediate) = (&*operands[0], operand::number(immediate.into()));
                    let from = if index == 0 { "zr" } else { to };
                    line.extend([op, " ", to, ", ", from, ", ", &immediate]);
                }
                _ if is_li && index == 0 => {
                    line.extend(["or ", &operands[0], ", zr, ", &operands[1]])
                }
                // An `li` that has had to keep more room than it needs.
                _ if is_li => line.push_str("nop"),
                ([], _) => mnemonic.write(operands, line),
                (parts, _) => symphony::fill(parts[index], operands, line),
            }
            if index == 0 {
                let whole = (size > WORD || is_large).then(|| mnemonic.line(operands));
                match (whole.as_deref(), note) {
                    (Some(whole), Some(note)) => writer.note(&[" ", whole, ", ", note.trim_end()]),
                    (Some(one), None) | (None, Some(one)) => writer.note(&[" ", one.trim()]),
                    (None, None) => {}
                }
            }
        }
    }

    /// How an operand that is a number is spelt, and what that stands for.
    fn number(
        &mut self,
        stock: &Stock,
        index: usize,
        number: i64,
        at: Context,
    ) -> (CompactString, Option<&'a str>) {
        let (mnemonic, value) = (stock.mnemonic(), &stock.operands()[index].value);
        let slot = match mnemonic.slots[index] {
            Slot::Any | Slot::Target | Slot::Wide if self.refuses_labels[stock.row()] => {
                Slot::Number
            }
            slot => slot,
        };
        let (sources, names) = (self.input.sources, &self.layout.names);
        if let Some(literal) = operand::literal(value, at, self.symbols, sources) {
            return (literal, None);
        }
        if let Some(id) = operand::symbol(value, at, self.symbols)
            && let Some(name) = names.of(id).filter(|_| self.symbols.number_of(id) == Some(number))
        {
            let is_label = self.symbols.all[id].kind == SymbolKind::Label;
            if !is_label && (0..=IMMEDIATE_MAX).contains(&number) {
                self.first_uses.entry(id).or_insert_with(|| self.definitions.get(&id).copied());
            }
            if !is_label || !matches!(slot, Slot::Number | Slot::Address) {
                return (name.into(), None);
            }
        }
        let is_jump = slot == Slot::Target || matches!(mnemonic.name, "jmp" | "call");
        if !is_jump
            && (0..=IMMEDIATE_MAX).contains(&number)
            && let Some(name) =
                self.addresses.name(value, number, slot == Slot::Address, at, self.symbols, names)
        {
            return (name, None);
        }
        self.plain_number(number, value, slot, at)
    }

    fn plain_number(
        &self,
        number: i64,
        value: &Expr,
        slot: Slot,
        at: Context,
    ) -> (CompactString, Option<&'a str>) {
        if let (ExprKind::Here(offset), Slot::Any | Slot::Target) = (&value.kind, slot)
            && self.layout.sizes[at.order as usize] == WORD
        {
            return (format_compact!(".{offset}"), None);
        }
        (operand::number(number), operand::note(value, at, self.symbols, self.input.sources))
    }

    fn operand(&mut self, stock: &Stock, index: usize, at: Context) -> Result<Value<'a>, Failure> {
        let checked = checks::checked(stock, index, at, self.symbols);
        let (true, Err(Failure::Other(error, _))) = (self.input.recipe.quirks, &checked) else {
            return checked;
        };
        let written = &stock.operands()[index].value;
        let (warning, value) = match quirks::without_sign(written, at, self.symbols) {
            Some((constant, warning)) => (warning, self.symbols.number(constant, at)?.value),
            None if stock.mnemonic().name == "call" => {
                let kept = self.symbols.number(written, at)?.value & IMMEDIATE_MAX;
                (quirks::cut(Diagnostic::clone(error), kept), kept)
            }
            None => return checked,
        };
        if !(0..=IMMEDIATE_MAX).contains(&value) {
            return checked;
        }
        self.reporter.add_in(warning, at.scope, self.symbols);
        Ok(Value::Number(value))
    }
}
