//! Turns a match into bytes, if its checks pass.

use super::bit_buffer::BitBuffer;
use super::matched::{Match, Value};
use super::names::LabelId;
use crate::spec::expression::{Expression, Scope};
use crate::spec::form::bits::{MOST_BITS, Run};
use crate::spec::form::syntax::Size;
use std::ops::Range;

/// Why a match gives no bytes.
#[derive(Clone)]
pub(super) enum Failure<'i> {
    /// The operand with this text fails its size check.
    Size {
        text: Range<usize>,
        value: u64,
        size: Size,
    },
    Assert(&'i str),
    Condition,
    /// The condition of an earlier branch holds as well.
    EarlierBranch,
    /// The bits are no whole number of bytes, or too many.
    Length(u32),
    /// The game would crash or emit junk, for this reason. No other match is tried.
    Defect(&'static str),
}

const OVERFLOW: Failure =
    Failure::Defect("the ISA divides -2^63 by -1 here, which crashes the game");
const OVERRUN: Failure =
    Failure::Defect("the ISA takes bits above bit 63 of a value, for which the game emits junk");

impl Failure<'_> {
    pub fn is_final(&self) -> bool {
        matches!(self, Self::Defect(_))
    }
}

/// Where an instruction is, and where its labels are.
#[derive(Clone, Copy)]
pub(super) struct Addresses<'a> {
    pub start: u64,
    /// A label's address, given the length in bytes of the branch being tried.
    pub label: &'a dyn Fn(LabelId, u64) -> u64,
}

impl Addresses<'_> {
    /// For a match that depends on no address.
    pub const NONE: Addresses<'static> = Addresses { start: 0, label: &|_, _| 0 };
}

/// Scratch space for encoding, kept from line to line.
pub(super) struct Emitter {
    big_endian: bool,
    /// The bits of each pattern, and last those of the instruction.
    bits: BitBuffer,
    /// The values of every form being encoded, and where the bits of each pattern operand are.
    values: Vec<u64>,
    strings: Vec<Range<usize>>,
    bytes: Vec<u8>,
}

impl Emitter {
    pub fn new(big_endian: bool) -> Self {
        let (values, strings, bytes) = Default::default();
        Self { big_endian, bits: BitBuffer::default(), values, strings, bytes }
    }

    /// The bytes of the last instruction encoded.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The values of its operands.
    pub fn values(&self) -> &[u64] {
        &self.values
    }

    /// Encodes with the first branch that passes, and gives its number.
    pub fn any_branch<'i>(
        &mut self,
        found: &Match<'i>,
        at: Addresses,
    ) -> Result<usize, Failure<'i>> {
        let mut failure = Failure::Condition;
        for branch in 0..found.form.branches.len() {
            match self.branch(found, branch, at) {
                Ok(()) => return Ok(branch),
                Err(Failure::Condition) => {}
                Err(defect) if defect.is_final() => return Err(defect),
                Err(other) => failure = other,
            }
        }
        Err(failure)
    }

    pub fn branch<'i>(
        &mut self,
        found: &Match<'i>,
        branch: usize,
        at: Addresses,
    ) -> Result<(), Failure<'i>> {
        let length = found.bit_length(branch);
        if length == 0 || !length.is_multiple_of(8) {
            return Err(Failure::Length(length));
        }
        self.bits.clear();
        self.values.clear();
        self.strings.clear();
        let string = self.form(found, branch, at, u64::from(length / 8))?;
        self.bytes.clear();
        self.bytes.extend(string.step_by(8).map(|bit| self.bits.get(bit, 8) as u8));
        if !self.big_endian {
            self.bytes.reverse();
        }
        Ok(())
    }

    /// Appends the bits of an instruction or a pattern, and tells where they are.
    fn form<'i>(
        &mut self,
        found: &Match<'i>,
        branch: usize,
        at: Addresses,
        byte_length: u64,
    ) -> Result<Range<usize>, Failure<'i>> {
        if self.bits.len() + found.bit_length(branch) as usize > 16 * MOST_BITS as usize {
            return Err(Failure::Length(found.bit_length(branch)));
        }
        let base = self.values.len();
        for (index, argument) in found.arguments.iter().enumerate() {
            let mut string = 0..0;
            let value = match &argument.value {
                Value::Number(value) => *value,
                Value::Relative(offset) => at.start.wrapping_add_signed(*offset),
                Value::Label(label) => (at.label)(*label, byte_length),
                Value::Pattern(None) => 0,
                Value::Pattern(Some(inner)) => {
                    string = self.form(inner, 0, at, byte_length)?;
                    let value = match string.len().min(64) {
                        // The game gives a pattern with no bits the value of its last operand.
                        0 => self.values[base + index..].last().copied().unwrap_or(0),
                        count => self.bits.get(string.end - count, count),
                    };
                    self.values.truncate(base + index);
                    self.strings.truncate(base + index);
                    value
                }
            };
            self.values.push(value);
            self.strings.push(string);
        }
        let (start, end) = (at.start, at.start.wrapping_add(byte_length));
        for expression in &found.form.virtuals {
            let value = expression.evaluate(Scope { values: &self.values[base..], start, end });
            self.values.push(value.ok_or(OVERFLOW)?);
        }
        check(found, branch, Scope { values: &self.values[base..], start, end })?;

        if found.form.branches[branch].bits.overruns_a_value() {
            return Err(OVERRUN);
        }
        let first = self.bits.len();
        for &run in &found.form.branches[branch].bits.runs {
            self.run(run, base);
        }
        Ok(first..self.bits.len())
    }

    fn run(&mut self, run: Run, base: usize) {
        match run {
            Run::Fixed { bits, length } => self.bits.push(bits, length as usize),
            Run::Value { operand, low, length } => {
                self.bits.push(self.values[base + operand] >> low, length as usize);
            }
            Run::Pattern { operand, low, length } => {
                let string = &self.strings[base + operand];
                let available = string.len().saturating_sub(low as usize);
                let length = length.map_or(available, |length| length as usize);
                let copied = length.min(available);
                self.bits.push_zeros(length - copied);
                self.bits.repeat(string.start + available - copied, copied);
            }
        }
    }
}

fn check<'i>(found: &Match<'i>, branch: usize, scope: Scope) -> Result<(), Failure<'i>> {
    let form = found.form;
    let operands = form.syntax.operands.iter().zip(&found.arguments).zip(scope.values);
    for ((operand, argument), &value) in operands {
        if let Some(size) = operand.size.filter(|size| !size.admits(value)) {
            return Err(Failure::Size { text: argument.range(), value, size });
        }
    }
    let is_true = |test: &Expression| test.evaluate(scope).map(|value| value != 0).ok_or(OVERFLOW);
    for assert in &form.asserts {
        if !is_true(&assert.condition)? {
            return Err(Failure::Assert(&assert.message));
        }
    }
    let holds = |branch: usize| form.branches[branch].condition.as_ref().map_or(Ok(true), is_true);
    if !holds(branch)? {
        return Err(Failure::Condition);
    }
    for earlier in (0..branch).filter(|_| !form.virtuals_use_address) {
        if holds(earlier)? {
            return Err(Failure::EarlierBranch);
        }
    }
    Ok(())
}
