//! The functions that expressions can call.

use super::evaluate::{Attempt, Stop, Value};
use crate::Isa;
use crate::assets::Asset;
use crate::diagnostic::{Diagnostic, closest};
use crate::source::{Expr, ExprKind, Name};
use std::rc::Rc;

const FUNCTIONS: &[(&str, &str)] = &[
    ("min", "min(A, B, ...)"),
    ("max", "max(A, B, ...)"),
    ("abs", "abs(VALUE)"),
    ("defined", "defined(NAME)"),
    ("sizeof", "sizeof(NAME)"),
    ("len", "len(STRING)"),
    ("char", "char(STRING, INDEX)"),
    ("pixel", "pixel(ASSET, X, Y)"),
    ("count", "count(ASSET, VALUE)"),
    ("has_instruction", "has_instruction(\"MNEMONIC\")"),
    ("encoding", "encoding(\"MNEMONIC\", OPERAND, ...)"),
    ("stock_encoding", "stock_encoding(\"MNEMONIC\", OPERAND, ...)"),
    ("recode", "recode(STOCK_WORD)"),
    ("operand_bit", "operand_bit(STOCK_WORD, \"OPERAND\", BIT)"),
    ("operand_mask", "operand_mask(STOCK_WORD, \"OPERAND\")"),
    ("changed_bits", "changed_bits()"),
];

impl<'a> Attempt<'_, 'a> {
    pub(super) fn call(&mut self, function: &Name, arguments: &[Expr]) -> Result<i64, Stop> {
        let name = function.text.to_ascii_lowercase();
        match (&*name, arguments) {
            ("min" | "max", [first, rest @ ..]) => {
                let pick = if name == "min" { i64::min } else { i64::max };
                let first = self.number(first)?;
                rest.iter().try_fold(first, |best, next| Ok(pick(best, self.number(next)?)))
            }
            ("abs", [value]) => Ok(self.number(value)?.wrapping_abs()),
            ("defined", [name]) if name.name().is_some() => {
                let (origin, context) = self.symbols.origin(name, self.context);
                let known = |name| {
                    self.symbols.lookup(name, context).is_some()
                        || self.symbols.entries.contains(name)
                };
                Ok(origin.name().is_none_or(known).into())
            }
            ("sizeof", [name]) => match self.symbols.all[self.named(name)?].shape {
                Some(shape) => self.quantity(shape.size),
                None => self.reject(
                    name,
                    "this has no size",
                    "`sizeof` takes a variable, a record, a field or an asset",
                ),
            },
            ("len", [string]) => Ok(self.string(string)?.len() as i64),
            ("char", [string, index]) => {
                let string = self.string(string)?;
                Ok(string[self.index(index, string.len())?].into())
            }
            ("pixel", [asset, x, y]) => {
                let picture = &self.asset(asset)?.picture;
                let (x, y) = (self.index(x, picture.width)?, self.index(y, picture.height)?);
                Ok(picture.values[y * picture.width + x].into())
            }
            ("count", [asset, value]) => {
                let counts = &self.asset(asset)?.counts;
                Ok(counts[self.index(value, counts.len())?].into())
            }
            ("has_instruction", [name]) => self.has_instruction(name, None),
            ("has_instruction", [name, part]) => self.has_instruction(name, Some(part)),
            ("encoding", [name, operands @ ..]) => {
                self.encoding(self.symbols.target.isa, name, operands)
            }
            ("stock_encoding", [name, operands @ ..]) => {
                self.encoding(Isa::io_level(), name, operands)
            }
            ("recode", [word]) => self.recode(function, word),
            ("operand_bit", [word, operand, bit]) => {
                let (field, bit) = (self.field(function, word, operand)?, self.number(bit)?);
                let place = field.and_then(|it| it.bits().get(usize::try_from(bit).ok()?));
                Ok(place.map_or(-1, |&place| place.into()))
            }
            ("operand_mask", [word, operand]) => {
                Ok(self.field(function, word, operand)?.map_or(0, |it| it.place(u32::MAX).into()))
            }
            ("changed_bits", []) => self.changed_bits(function),
            _ => self.fail(misuse(function, &name)),
        }
    }

    pub(super) fn string(&mut self, value: &Expr) -> Result<Rc<[u8]>, Stop> {
        if let ExprKind::Character(byte) = self.symbols.origin(value, self.context).0.kind {
            return Ok([byte].into());
        }
        match self.value(value)? {
            Value::String(bytes) => Ok(bytes),
            other => {
                self.reject(value, "a string is needed here", &format!("this is {}", other.what()))
            }
        }
    }

    fn index(&mut self, value: &Expr, length: usize) -> Result<usize, Stop> {
        let number = self.number(value)?;
        match usize::try_from(number) {
            Ok(index) if index < length => Ok(index),
            _ => self.reject(
                value,
                &format!("{number} is out of range"),
                &format!("there are {length}, counted from 0"),
            ),
        }
    }

    fn asset(&self, name: &Expr) -> Result<&'a Asset, Stop> {
        match self.symbols.assets.get(&self.named(name)?) {
            Some(asset) => Ok(asset),
            None => self.reject(name, "this is not an asset", "expected `map` or `sprite_NAME`"),
        }
    }
}

fn misuse(function: &Name, name: &str) -> Diagnostic {
    if let Some((_, usage)) = FUNCTIONS.iter().find(|(known, _)| *known == name) {
        return Diagnostic::error(format!("`{name}` is given the wrong arguments"))
            .at(function.span)
            .help(format!("write `{usage}`"));
    }
    let names: Vec<_> = FUNCTIONS.iter().map(|&(name, _)| name).collect();
    let error =
        Diagnostic::error(format!("there is no function `{}`", function.text)).at(function.span);
    match closest(name, names.iter().copied()) {
        Some(meant) => error.did_you_mean(function.span, meant),
        None => error.help(format!("the functions are {}", names.join(", "))),
    }
}

pub(super) fn exists(name: &str) -> bool {
    FUNCTIONS.iter().any(|(known, _)| known.eq_ignore_ascii_case(name))
}
