//! Forms seen from their bits, for reading bytes back.

use super::form::Form;
use super::form::bits::Run;
use std::cmp::Reverse;

/// One branch of a form that has a fixed length. Bytes are most significant first.
pub(crate) struct Template {
    pub form: usize,
    pub branch: usize,
    /// For each byte, which of its bits are fixed, and their values.
    pub bytes: Vec<(u8, u8)>,
}

impl Template {
    /// The longest first, then those that fix the most bits, so that an alias such as `mov`
    /// comes before the `or` that it stands for.
    pub(super) fn all(forms: &[Form]) -> Vec<Self> {
        let branches = forms.iter().enumerate().flat_map(|(number, form)| {
            (0..form.branches.len()).filter_map(move |branch| Self::new(form, number, branch))
        });
        let mut templates: Vec<_> = branches.collect();
        templates.sort_by_cached_key(|template| {
            let fixed: u32 = template.bytes.iter().map(|(mask, _)| mask.count_ones()).sum();
            Reverse((template.bytes.len(), fixed))
        });
        templates
    }

    fn new(form: &Form, number: usize, branch: usize) -> Option<Self> {
        let has_patterns = form.syntax.operands.iter().any(|operand| operand.types().is_empty());
        if has_patterns || form.branches[branch].bits.overruns_a_value() {
            return None;
        }
        let mut bits = Vec::new();
        for run in &form.branches[branch].bits.runs {
            match *run {
                Run::Fixed { bits: value, length } => {
                    bits.extend((0..length).rev().map(|bit| (1, (value >> bit) as u8 & 1)));
                }
                Run::Value { length, .. } => bits.extend((0..length).map(|_| (0, 0))),
                Run::Pattern { .. } => return None,
            }
        }
        let byte = |bits: &[(u8, u8)]| {
            bits.iter().fold((0, 0), |all, bit| (all.0 << 1 | bit.0, all.1 << 1 | bit.1))
        };
        Some(Self { form: number, branch, bytes: bits.chunks(8).map(byte).collect() })
    }
}
