//! Finds the instruction that some bytes start with.

use crate::Isa;
use crate::encode::LineEncoder;
use crate::scan::show;
use crate::spec::form::Form;
use crate::spec::form::bits::Run;
use crate::spec::form::syntax::{Operand, Piece, Type};
use crate::spec::template::Template;

/// Smaller numbers read best in decimal.
const FIRST_HEX: u64 = 256;

pub(super) struct Instruction<'a> {
    isa: &'a Isa,
    form: &'a Form,
    values: Vec<u64>,
    address: usize,
    pub length: usize,
}

impl Instruction<'_> {
    /// Where it goes, if it is a jump or a call: a form whose only operand may be a label.
    pub fn target(&self) -> Option<usize> {
        match (&self.form.syntax.operands[..], &self.values[..]) {
            ([operand], &[value]) if operand.types().contains(&Type::Label) => {
                value.try_into().ok()
            }
            _ => None,
        }
    }

    /// Its text, with `label` for its target if there is one.
    pub fn text(&self, label: Option<&str>) -> Option<String> {
        let mut text = String::new();
        for piece in &self.form.syntax.pieces {
            match (piece, label) {
                (Piece::Literal(literal), _) => text += &show(literal),
                (Piece::Blanks { .. }, _) => text.push(' '),
                (Piece::Operand(_), Some(label)) => text += label,
                (&Piece::Operand(operand), None) => {
                    text +=
                        &self.operand(&self.form.syntax.operands[operand], self.values[operand])?;
                }
            }
        }
        Some(text)
    }

    fn operand(&self, operand: &Operand, value: u64) -> Option<String> {
        operand.types().iter().find_map(|kind| match *kind {
            Type::Field(field) => {
                let mut entries = self.isa.spec().fields.types[field].entries.iter();
                entries.find(|entry| entry.1 == value).map(|entry| entry.0.clone())
            }
            Type::Immediate(size) if size.signed => {
                let unused = 64 - size.bits.max(1);
                Some(((value << unused) as i64 >> unused).to_string())
            }
            Type::Immediate(_) if value < FIRST_HEX => Some(value.to_string()),
            Type::Immediate(_) => Some(format!("{value:#X}")),
            Type::Label => Some(format!(".{:+}", value.wrapping_sub(self.address as u64) as i64)),
        })
    }
}

pub(super) struct Decoder<'a> {
    isa: &'a Isa,
    encoder: LineEncoder<'a>,
}

impl<'a> Decoder<'a> {
    pub fn new(isa: &'a Isa) -> Self {
        Self { isa, encoder: LineEncoder::new(isa) }
    }

    /// The best instruction at the start of `bytes` whose text assembles to the very same bytes.
    pub fn decode(&mut self, bytes: &[u8], address: usize) -> Option<Instruction<'a>> {
        self.isa.templates().iter().find_map(|template| {
            let bytes = bytes.get(..template.bytes.len())?;
            let instruction = self.read(template, bytes, address)?;
            let again = self.encoder.encode(&instruction.text(None)?, address as u64, &|_| None);
            (again.ok()? == bytes).then_some(instruction)
        })
    }

    fn read(&self, template: &Template, bytes: &[u8], address: usize) -> Option<Instruction<'a>> {
        let big_endian = self.isa.is_big_endian();
        let byte = |index: usize| bytes[if big_endian { index } else { bytes.len() - 1 - index }];
        if template
            .bytes
            .iter()
            .enumerate()
            .any(|(index, &(mask, bits))| byte(index) & mask != bits)
        {
            return None;
        }
        let form = &self.isa.spec().forms[template.form];
        let mut values = vec![0; form.syntax.operands.len()];
        let mut bits =
            (0..bytes.len() * 8).map(|bit| u64::from(byte(bit / 8) >> (7 - bit % 8) & 1));
        let mut take =
            |count: u32| bits.by_ref().take(count as usize).fold(0, |all, bit| all << 1 | bit);
        for run in &form.branches[template.branch].bits.runs {
            match *run {
                Run::Value { operand, low, length } if operand < values.len() => {
                    values[operand] |= take(length) << low
                }
                Run::Value { length, .. } | Run::Fixed { length, .. } => _ = take(length),
                Run::Pattern { .. } => return None,
            }
        }
        Some(Instruction { isa: self.isa, form, values, address, length: bytes.len() })
    }
}
