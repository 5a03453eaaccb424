//! The functions that expressions can call.

use super::{Attempt, Stop};
use crate::assets::Asset;
use crate::lower::signatures::FUNCTIONS;
use crate::lower::value::Value;
use crate::source::{Expr, ExprKind, Name};
use std::rc::Rc;
use symphony_files::diagnostic::{Diagnostic, closest};
use symphony_isa::Isa;

/// Up to this scale, a sine is right to the last digit.
const LARGEST_SCALE: u64 = 1 << 32;

impl<'a> Attempt<'_, 'a> {
    pub(super) fn call(&mut self, function: &Name, arguments: &[Expr]) -> Result<i64, Stop> {
        let name = compact_str::CompactString::new(&*function.text).to_ascii_lowercase();
        match (&*name, arguments) {
            ("min" | "max", [first, rest @ ..]) => {
                let pick = if name == "min" { i64::min } else { i64::max };
                let first = self.number(first)?;
                rest.iter().try_fold(first, |best, next| Ok(pick(best, self.number(next)?)))
            }
            ("abs", [value]) => Ok(self.number(value)?.wrapping_abs()),
            ("sin" | "cos", [angle, turn, scale]) => {
                let (angle, size) = (self.number(angle)?, self.number(scale)?);
                match self.number(turn)? {
                    _ if size.unsigned_abs() > LARGEST_SCALE => {
                        self.reject(scale, "this scale is too large", "it must fit in 32 bits")
                    }
                    turn @ 1.. => Ok(wave(angle, turn, size, name == "cos")),
                    _ => self.reject(turn, "a turn has 1 step or more", "this is the whole circle"),
                }
            }
            ("defined", [name]) if name.name().is_some() => {
                let (origin, context) = self.symbols.origin(name, self.context);
                let known = |name: &crate::source::Word| {
                    self.symbols.resolve(name, context).is_some()
                        || self.symbols.entry(name).is_some()
                };
                Ok(origin.name().is_none_or(known).into())
            }
            ("sizeof", [name]) => match self.symbols.shape(self.named(name)?) {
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
            ("widthof", [asset]) => Ok(self.asset(asset)?.picture.width as i64),
            ("heightof", [asset]) => Ok(self.asset(asset)?.picture.height as i64),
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
                let place = field.and_then(|it| it.0.get(usize::try_from(bit).ok()?));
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

/// A sine, or a cosine, rounded to the nearest. It is worked out in the first quarter of the
/// circle and in software, so that a table is symmetric and the same on every computer.
fn wave(angle: i64, turn: i64, scale: i64, is_cosine: bool) -> i64 {
    let quarter = i128::from(turn);
    let angle = 4 * i128::from(angle) + if is_cosine { quarter } else { 0 };
    let in_half = angle.rem_euclid(2 * quarter);
    let folded = in_half.min(2 * quarter - in_half);
    // Thirty degrees gives exactly a half, where rounding must not depend on the last bit.
    let sine = match 3 * folded == quarter {
        true => 0.5,
        false => libm::sin(std::f64::consts::FRAC_PI_2 * folded as f64 / quarter as f64),
    };
    let sign = if angle.rem_euclid(4 * quarter) < 2 * quarter { 1 } else { -1 };
    sign * (sine * scale as f64).round() as i64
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
