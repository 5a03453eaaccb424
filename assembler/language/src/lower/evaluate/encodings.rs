//! The functions that ask about the instruction set, for code that makes code.

use super::{Attempt, Stop};
use crate::lower::symphony::{self, IMMEDIATE_MAX};
use crate::lower::value::Value;
use crate::source::{Expr, Name};
use symphony_files::diagnostic::Diagnostic;
use symphony_files::printable;
use symphony_instructions::{Encodings, Field, Form, Instruction};
use symphony_isa::{Isa, LineEncoder, show};

/// A number as a word that stock Symphony can spell, if it is one.
fn stock_word(number: i64) -> Option<Instruction> {
    Encodings::stock().encode(Instruction(number.try_into().ok()?)).map(Instruction)
}

impl<'a> Attempt<'_, 'a> {
    /// `has_instruction(MNEMONIC)` or `has_instruction(MNEMONIC, PART)`
    pub(super) fn has_instruction(
        &mut self,
        name: &Expr,
        part: Option<&Expr>,
    ) -> Result<i64, Stop> {
        let name = show(&self.string(name)?).into_owned();
        let part = part.map(|part| self.string(part)).transpose()?;
        let target = &self.symbols.target;
        let is_there = target.has(&name);
        if let Some(part) = part.filter(|_| !is_there) {
            target.left_out.borrow_mut().insert((name, show(&part).into()));
        }
        Ok(is_there.into())
    }

    /// `encoding(MNEMONIC, OPERANDS)` or `encoding(LINE)`, in `isa`.
    pub(super) fn encoding(
        &mut self,
        isa: &Isa,
        name: &Expr,
        operands: &[Expr],
    ) -> Result<i64, Stop> {
        let text = show(&self.string(name)?).into_owned();
        let mut values = Vec::new();
        for operand in operands {
            values.push(match self.value(operand)? {
                Value::Number(number) if !(0..=IMMEDIATE_MAX).contains(&number) => {
                    let message = format!("immediate {number} is out of range");
                    return self.reject(operand, &message, "immediates are unsigned: 0 to 65535");
                }
                value => value.to_string(),
            });
        }
        let stock = symphony::find(&text).filter(|it| it.slots.len() == values.len());
        let lines = match stock.filter(|_| isa.as_symphony().is_ok()) {
            Some(mnemonic) => mnemonic.spelt_out(&values),
            None => vec![format!("{text} {}", values.join(", ")).trim_end().into()],
        };
        let mut encoder = LineEncoder::new(isa);
        let bytes = match &lines[..] {
            [line] => encoder.try_encode(line, 0, &|_| None).filter(|bytes| bytes.len() <= 4),
            _ => None,
        };
        let Some(bytes) = bytes else {
            let line = printable(format!("{text} {}", values.join(", ")).trim_end());
            let message = format!("`{line}` is not one word of this instruction set");
            return self.reject(name, &message, "`has_instruction` says whether it is there");
        };
        let append = |word: i64, byte: &u8| word << 8 | i64::from(*byte);
        Ok(match isa.is_big_endian() {
            true => bytes.iter().fold(0, append),
            false => bytes.iter().rev().fold(0, append),
        })
    }

    /// `recode(STOCK_WORD)`
    pub(super) fn recode(&mut self, function: &Name, word: &Expr) -> Result<i64, Stop> {
        let (symphony, word) = (self.symphony(function)?, self.number(word)?);
        Ok(stock_word(word).and_then(|word| symphony.encode(word)).map_or(-1, i64::from))
    }

    /// Where this ISA has an operand of the instruction whose stock word is `word`, if it has one.
    pub(super) fn field(
        &mut self,
        function: &Name,
        word: &Expr,
        operand: &Expr,
    ) -> Result<Option<&'a Field>, Stop> {
        let (symphony, number) = (self.symphony(function)?, self.number(word)?);
        let Some(form) = stock_word(number).and_then(|word| symphony.of(Form::of(word))) else {
            let message =
                format!("{number:#X} is the stock word of no instruction that this ISA has");
            return self.reject(word, &message, "`recode` gives -1 for it");
        };
        Ok(match &*self.string(operand)?.to_ascii_uppercase() {
            b"D" => form.d.as_ref(),
            b"A" => form.a.as_ref(),
            b"B" => form.b.as_ref().filter(|_| !form.form.is_immediate()),
            b"I" => form.b.as_ref().filter(|_| form.form.is_immediate()),
            _ => return self.reject(operand, "there is no such operand", "expected D, A, B or I"),
        })
    }

    /// `changed_bits()`
    pub(super) fn changed_bits(&self, function: &Name) -> Result<i64, Stop> {
        Ok(self.symphony(function)?.changed_bits().into())
    }

    fn symphony(&self, function: &Name) -> Result<&'a Encodings, Stop> {
        self.symbols.target.isa.as_symphony().or_else(|cause| {
            let label = format!("`{}` needs one", function.text);
            self.fail(Diagnostic::error(cause.to_string()).label(function.span, label))
        })
    }
}
