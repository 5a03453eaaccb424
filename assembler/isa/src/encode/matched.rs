//! One way in which a line fits a form's syntax.

use super::names::LabelId;
use crate::spec::form::Form;
use crate::spec::form::bits::Run;
use std::ops::Range;
use std::rc::Rc;

/// A form, with what the text gave each of its operands.
pub(super) struct Match<'i> {
    pub form: &'i Form,
    pub arguments: Box<[Argument<'i>]>,
    /// Where its text ends.
    pub end: u32,
    /// It, or a pattern in it, has a label or `.N`.
    pub has_address_operand: bool,
    /// That, or an expression in it mentions `$start` or `$end`.
    pub depends_on_address: bool,
    /// How many matches it is made of, itself included.
    pub parts: u32,
    /// The length of its first branch, which for a pattern is the only one.
    pub bits: u32,
}

#[derive(Clone)]
pub(super) struct Argument<'i> {
    pub value: Value<'i>,
    pub text: Range<u32>,
}

#[derive(Clone)]
pub(super) enum Value<'i> {
    Number(u64),
    /// `.N`
    Relative(i64),
    Label(LabelId),
    /// `None` for an empty alternative.
    Pattern(Option<Rc<Match<'i>>>),
}

impl Argument<'_> {
    pub fn range(&self) -> Range<usize> {
        self.text.start as usize..self.text.end as usize
    }

    pub fn pattern(&self) -> Option<&Match<'_>> {
        if let Value::Pattern(pattern) = &self.value { pattern.as_deref() } else { None }
    }
}

impl<'i> Match<'i> {
    pub fn new(form: &'i Form, arguments: &[Argument<'i>], end: usize) -> Self {
        let patterns = || arguments.iter().filter_map(Argument::pattern);
        let has_address_operand = patterns().any(|pattern| pattern.has_address_operand)
            || arguments.iter().any(|a| matches!(a.value, Value::Label(_) | Value::Relative(_)));
        let mut found = Self {
            form,
            arguments: arguments.into(),
            end: end as u32,
            has_address_operand,
            depends_on_address: has_address_operand
                || form.uses_address
                || patterns().any(|pattern| pattern.depends_on_address),
            parts: patterns().fold(1, |parts, pattern| parts.saturating_add(pattern.parts)),
            bits: 0,
        };
        found.bits = found.bit_length(0);
        found
    }

    /// The number of bits that a branch gives.
    pub fn bit_length(&self, branch: usize) -> u32 {
        let lengths = self.form.branches[branch].bits.runs.iter().map(|run| match *run {
            Run::Fixed { length, .. } | Run::Value { length, .. } => length,
            Run::Pattern { operand, low, length } => length.unwrap_or_else(|| {
                self.arguments[operand].pattern().map_or(0, |inner| inner.bits.saturating_sub(low))
            }),
        });
        lengths.fold(0, u32::saturating_add)
    }

    /// Visits every argument but the patterns, inside those too, from left to right.
    pub fn for_each_argument<'a>(&'a self, visit: &mut impl FnMut(&'a Argument<'i>)) {
        for argument in &self.arguments {
            match &argument.value {
                Value::Pattern(Some(inner)) => inner.for_each_argument(visit),
                Value::Pattern(None) => {}
                _ => visit(argument),
            }
        }
    }
}
