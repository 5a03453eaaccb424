//! Decides what each operation is, now that all names are known: a stock Symphony instruction, or
//! a line for the ISA to judge.

use super::custom::Custom;
use super::input::Input;
use super::item::{ItemKind, Unit};
use super::report::Reporter;
use super::scopes::Context;
use super::symbols::Symbols;
use super::symphony::{self, MNEMONICS, Mnemonic, Operands, Presence, Slot, Stock};
use super::unknown;
use crate::source::{ExprKind, Operand, Operation, grammar, tokens};
use rustc_hash::{FxHashMap, FxHashSet};
use symphony_files::diagnostic::{Diagnostic, Span};
use symphony_files::number::counted;

struct Selector<'a, 'r> {
    input: &'r Input<'a>,
    /// How the ISA has each stock mnemonic, and whether that is a shorthand. Empty unless it is Symphony.
    stock: Vec<(Presence, bool)>,
    /// Whether the ISA has nothing else, so that an unknown word is certainly a mistake.
    only_stock: bool,
}

pub(super) fn select<'a>(input: &Input<'a>, unit: &mut Unit<'a>, reporter: &mut Reporter) {
    if unit.abandoned {
        return;
    }
    let isa = input.dialect.isa;
    let stock: Vec<_> = (MNEMONICS.iter().filter(|_| input.dialect.symphony))
        .map(|mnemonic| (mnemonic.presence_in(isa), mnemonic.is_shorthand()))
        .collect();
    let is_stock = |word| {
        MNEMONICS
            .iter()
            .zip(&stock)
            .any(|(it, &(presence, _))| it.name == word && presence != Presence::Own)
    };
    let only_stock = !stock.is_empty() && isa.mnemonics().all(is_stock);
    let selector = Selector { input, stock, only_stock };
    let mut refused = FxHashSet::default();
    let mut rows = FxHashMap::default();
    for index in 0..unit.items.len() {
        let item = &unit.items[index];
        let (&ItemKind::Operation(operation, word), Some(span)) = (&item.kind, item.span) else {
            continue;
        };
        let context = item.context;
        let row = word.and_then(|it| *rows.entry(it.id()).or_insert_with(|| symphony::row_of(it)));
        let word = word.map_or("", |word| word);
        let selected = selector.select(operation, (word, row), span, context, &mut unit.symbols);
        unit.items[index].kind = selected.unwrap_or_else(|error| {
            if !reporter.is_full() && !reporter.is_hidden(word) && refused.insert((span, word)) {
                let error = error
                    .unwrap_or_else(|| unknown::instruction(operation, word, span, input, unit));
                reporter.add_in(*error, context.scope, &unit.symbols);
            }
            ItemKind::Mark
        });
    }
}

impl<'a> Selector<'a, '_> {
    /// The error is `None` if the word is unknown.
    fn select(
        &self,
        operation: &'a Operation,
        (word, row): (&str, Option<usize>),
        span: Span,
        context: Context,
        symbols: &mut Symbols<'a>,
    ) -> Result<ItemKind<'a>, Option<Box<Diagnostic>>> {
        let exact = row.and_then(|row| Some((row, self.is_native(row, span)?)));
        let mut error = None;
        if let Some((row, native)) = exact {
            let mnemonic = &MNEMONICS[row];
            error = match &operation.operands {
                Ok(operands) => mismatch(mnemonic, operands, span).map(Box::new),
                Err(error) => {
                    let error = with_number_advice(Diagnostic::clone(error), span, self.input);
                    Some(with_usage(error, mnemonic).into())
                }
            };
            if error.is_none() {
                return Ok(ItemKind::Stock(Stock::new(row, Operands::AsRead(operation), native)));
            }
        }
        let isa = self.input.dialect.isa;
        if (exact.is_some() || !isa.has_mnemonic(word))
            && let Some(stock) = self.unspaced(span, context, symbols)
        {
            return Ok(ItemKind::Stock(stock));
        }
        let like_directive = word.starts_with('.') && symbols.lookup_text(word, context).is_none();
        if exact.is_some() || self.only_stock || like_directive {
            return Err(error);
        }
        let custom = Custom::read(self.input, span, word, context, symbols)?;
        Ok(ItemKind::Custom(custom.into()))
    }

    /// Whether the ISA has a mnemonic that has its stock meaning at `span`. `None` if the line is
    /// for the ISA to judge.
    fn is_native(&self, row: usize, span: Span) -> Option<bool> {
        let Input { recipe, library, dialect, .. } = self.input;
        // The library's routines must be called and left in the way that they were written for.
        let &(presence, is_shorthand) = self.stock.get(row)?;
        let keeps_meaning = || {
            recipe.portable || library.contains(&span.file) || (is_shorthand && !library.is_empty())
        };
        match presence {
            Presence::Stock => Some(true),
            Presence::Lacking => Some(false),
            Presence::Own => {
                (keeps_meaning() && dialect.isa.as_symphony().is_ok()).then_some(false)
            }
        }
    }

    /// The game needs no blank after a mnemonic: `movr1,r2`, `out5`.
    fn unspaced(&self, span: Span, context: Context, symbols: &Symbols) -> Option<Stock<'a>> {
        let (sources, isa) = (self.input.sources, self.input.dialect.isa);
        let is_known = |operand: &Operand| match &operand.value.kind {
            ExprKind::Name(name) => {
                symbols.entry(name).is_some() || symbols.lookup(name, context).is_some()
            }
            other => matches!(other, ExprKind::Number(_) | ExprKind::Here(_)),
        };
        MNEMONICS.iter().enumerate().find_map(|(row, mnemonic)| {
            sources.slice(span).strip_prefix(mnemonic.name.as_bytes())?;
            let native = self.is_native(row, span)?;
            let rest = Span { start: span.start + mnemonic.name.len() as u32, ..span };
            let tokens = tokens(sources, rest, isa);
            let operands = grammar::whole(grammar::operands, &tokens, self.input.words)?;
            (mismatch(mnemonic, &operands, span).is_none() && operands.iter().all(is_known)).then(
                || {
                    let operation = Operation { head: None, operands: Ok(operands.into()) };
                    Stock::new(row, Operands::ReadAgain(operation.into()), native)
                },
            )
        })
    }
}

fn with_usage(error: Diagnostic, mnemonic: &Mnemonic) -> Diagnostic {
    if error.help.is_some() { error } else { error.help(format!("write `{}`", mnemonic.usage())) }
}

/// For a number in another assembler's spelling: `#5`, `$FF` or `0FFh`.
fn with_number_advice(error: Diagnostic, line: Span, input: &Input) -> Diagnostic {
    let is_foreign = |word: &[u8]| match word {
        [b'#' | b'$', digits @ ..] => digits.first().is_some_and(u8::is_ascii_hexdigit),
        [b'0'..=b'9', .., b'h' | b'H'] => true,
        _ => false,
    };
    let mut words = input.sources.slice(line).split(|byte| b" \t,[]".contains(byte));
    if error.help.is_some() || !words.any(is_foreign) {
        return error;
    }
    error.help("a number is written `255`, `0xFF` or `0b11111111`")
}

/// What is wrong with the number of operands or their brackets, if anything.
fn mismatch(mnemonic: &Mnemonic, operands: &[Operand], span: Span) -> Option<Diagnostic> {
    let (name, slots) = (mnemonic.name, mnemonic.slots);
    let error = if operands.len() != slots.len() {
        let wanted = counted(slots.len() as u64, "operand");
        let error = Diagnostic::error(format!("`{name}` takes {wanted}"))
            .label(span, format!("this has {}", operands.len()));
        match slots {
            [Slot::Target] if operands.len() > 1 => {
                error.note("a jump tests the result of the last `cmp`")
            }
            _ => error,
        }
    } else {
        let mut pairs = operands.iter().zip(slots);
        let (wrong, _) =
            pairs.find(|(operand, slot)| operand.indirect != (**slot == Slot::Address))?;
        if wrong.indirect {
            let error = Diagnostic::error(format!("`{name}` takes no address here"))
                .label(wrong.value.span, "this is in `[ ]`")
                .note("only loads and stores reach memory");
            match name {
                "mov" if operands[0].indirect => error.help("write `store_32 [ADDRESS], REGISTER`"),
                "mov" => error.help("write `load_32 REGISTER, [ADDRESS]`"),
                _ => error,
            }
        } else {
            Diagnostic::error(format!("`{name}` takes an address here"))
                .label(wrong.value.span, "this needs `[ ]` around it")
        }
    };
    Some(with_usage(error, mnemonic))
}
