//! The forms that a player has added, seen from their bits.

use crate::spec::form::Form;
use crate::spec::form::bits::Run;
use crate::spec::form::syntax::{Operand, Type};
use crate::spec::template::Template;
use crate::spec::{Isa, Spec};
use symphony_instructions::{Addition, Encoding};

/// What is known of an operand's value: a mask, and the bits under it.
type Known = (u64, u64);

pub(super) fn all(isa: &Isa, known: &[Encoding]) -> Vec<Addition> {
    let known: Vec<_> = known.iter().map(|form| (form.mask, form.fixed)).collect();
    let is_alias = |addition: &Addition| {
        known
            .iter()
            .any(|&(mask, bits)| addition.mask & mask == mask && addition.bits & mask == bits)
    };
    let words = isa.templates().iter().filter(|template| template.bytes.len() == 4);
    let mut additions: Vec<_> = words.flat_map(|it| instructions(isa.spec(), it)).collect();
    additions.retain(|addition| !is_alias(addition));
    let others = isa.templates().iter().filter(|template| template.bytes.len() != 4);
    // One that may start with a known word is taken for a sequence of such, as `call` is.
    let is_new =
        |it: &Addition| known.iter().all(|&(mask, bits)| (it.bits ^ bits) & it.mask & mask != 0);
    additions.extend(others.map(|it| first_word(isa.spec(), it)).filter(is_new));
    additions
}

/// A form that is longer or shorter than a word, by the word that it starts.
fn first_word(spec: &Spec, template: &Template) -> Addition {
    let bytes: [_; 4] =
        std::array::from_fn(|at| template.bytes.get(at).copied().unwrap_or_default());
    let [mask, bits] = [bytes.map(|it| it.0), bytes.map(|it| it.1)].map(u32::from_be_bytes);
    let syntax = &spec.forms[template.form].syntax;
    let mnemonic = syntax.mnemonic().unwrap_or(&syntax.text).into();
    Addition { mnemonic, mask, bits, definition: template.form }
}

/// A form is one instruction, or one for each entry of a type such as `operation` or `condition`.
fn instructions(spec: &Spec, template: &Template) -> Vec<Addition> {
    let form = &spec.forms[template.form];
    let mut values: Vec<_> =
        form.syntax.operands.iter().map(|it| constant_bits(spec, it)).collect();
    let addition = |mnemonic: String, values: &[Known]| {
        let (mask, bits) = word(form, template.branch, values);
        Addition { mnemonic, mask, bits, definition: template.form }
    };
    let Some((operand, entries)) = selector(spec, form) else {
        return vec![addition(form.syntax.mnemonic().unwrap_or(&form.syntax.text).into(), &values)];
    };
    let each = entries.iter().map(|(entry, value)| {
        values[operand] = (u64::MAX, *value);
        addition(format!("{}{entry}", form.syntax.mnemonic().unwrap_or_default()), &values)
    });
    each.collect()
}

/// The first operand, with its entries, if it is a name but no register.
fn selector<'a>(spec: &'a Spec, form: &Form) -> Option<(usize, &'a [(String, u64)])> {
    const MOST_ENTRIES: usize = 64;
    let &[Type::Field(field)] = form.syntax.operands.first()?.types() else { return None };
    let entries = &spec.fields.types[field].entries;
    let is_register = entries.iter().any(|(name, _)| name == "r1");
    (!is_register && entries.len() <= MOST_ENTRIES).then_some((0, entries))
}

/// The bits that are the same in every value of an operand.
fn constant_bits(spec: &Spec, operand: &Operand) -> Known {
    let (mut ones, mut zeros) = (0, 0);
    for kind in operand.types() {
        match (kind, operand.size) {
            (&Type::Field(field), _) => {
                for (_, value) in &spec.fields.types[field].entries {
                    (ones, zeros) = (ones | value, zeros | !value);
                }
            }
            (_, Some(size)) if !size.signed => {
                (ones, zeros) = (ones | *size.range().end() as u64, u64::MAX);
            }
            _ => return (0, 0),
        }
    }
    (ones ^ zeros, ones & !zeros)
}

/// The mask and bits of a 32-bit branch.
fn word(form: &Form, branch: usize, values: &[Known]) -> (u32, u32) {
    let (mut mask, mut bits) = (0, 0);
    for run in &form.branches[branch].bits.runs {
        let ((known, value), length) = match *run {
            Run::Fixed { bits, length } => ((u64::MAX, bits), length),
            Run::Value { operand, low, length } => {
                let (known, value) = values.get(operand).copied().unwrap_or_default();
                ((known >> low, value >> low), length)
            }
            Run::Pattern { .. } => unreachable!("a template has no patterns"),
        };
        let all = (1 << length) - 1;
        (mask, bits) = (mask << length | known & all, bits << length | value & all);
    }
    (mask as u32, bits as u32)
}
