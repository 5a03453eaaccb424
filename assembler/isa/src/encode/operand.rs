//! Reads the text of one operand as a field entry, an immediate or a label.

use super::matched::Value;
use super::names::{Constant, Names};
use crate::scan::{NumberError, Scanner};
use crate::spec::fields::Fields;
use crate::spec::form::syntax::{Size, Type};

/// Reads with the first of `types` that can.
pub(super) fn read<'i>(
    scanner: &mut Scanner,
    types: &[Type],
    fields: &Fields,
    names: &mut dyn Names,
) -> Option<Value<'i>> {
    for kind in types {
        let mut after = *scanner;
        let value = match *kind {
            Type::Field(field) => entry(&mut after, field, fields, names).map(Value::Number),
            Type::Immediate(size) => immediate(&mut after, size, names).ok()?.map(Value::Number),
            Type::Label => label(&mut after, fields, names),
        };
        if value.is_some() {
            *scanner = after;
            return value;
        }
    }
    None
}

fn entry(scanner: &mut Scanner, field: usize, fields: &Fields, names: &dyn Names) -> Option<u64> {
    let mut after = *scanner;
    if let Some(Constant::Entry(entry)) = names.constant(after.name().unwrap_or_default())
        && entry.field == field
    {
        *scanner = after;
        return Some(entry.value);
    }
    let (length, value) = fields.types[field].longest_entry(scanner.rest())?;
    scanner.at += length;
    Some(value)
}

/// A malformed number is an error, so that no later type is tried.
fn immediate(
    scanner: &mut Scanner,
    size: Size,
    names: &dyn Names,
) -> Result<Option<u64>, NumberError> {
    let signed = size.signed && size.bits > 0;
    let in_range = |value: i128| size.range().contains(&value).then_some(value as u64);
    let number =
        if signed { scanner.signed().map(i128::from) } else { scanner.unsigned().map(i128::from) };
    match number {
        Err(NumberError::Absent) => {}
        number => return number.map(in_range),
    }
    // The game reads these signs, then forgets them.
    scanner.sign();
    if signed {
        scanner.sign();
    }
    Ok(match scanner.name().and_then(|name| names.constant(name)) {
        Some(Constant::Unsigned(value)) => in_range(value.into()),
        Some(Constant::Signed(value @ 0..)) if signed => Some(value as u64),
        Some(Constant::Signed(value)) if signed => in_range(value.into()),
        _ => None,
    })
}

fn label<'i>(scanner: &mut Scanner, fields: &Fields, names: &mut dyn Names) -> Option<Value<'i>> {
    if scanner.eat(".") {
        return scanner.signed().ok().map(Value::Relative);
    }
    let name = scanner.name()?;
    let free = names.constant(name).is_none() && fields.entry(name).is_none();
    free.then(|| Value::Label(names.label(name)))
}
