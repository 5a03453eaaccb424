//! The instructions that a player's ISA has, as stock words.

use symphony_instructions::{Encodings, Form};

use super::stage::Scope;
use crate::task::Amendment;

/// The forms that are checked, and how the player spells them.
#[derive(Clone, Debug)]
pub struct Language {
    pub encodings: Encodings,
    pub forms: Vec<Form>,
}

impl Language {
    pub fn new(encodings: &Encodings, scope: &Scope) -> Language {
        let mut forms: Vec<_> = encodings.forms().iter().map(|it| it.form).collect();
        forms.retain(|&form| scope.has(form));
        forms.sort();
        Language { encodings: encodings.clone(), forms }
    }

    pub fn has(&self, form: Form) -> bool {
        self.forms.binary_search(&form).is_ok()
    }

    /// A form's word with its operands 0.
    pub fn bare_word(&self, form: Form) -> u32 {
        self.encodings.encode(form.with(0, 0, 0)).unwrap_or(0)
    }

    /// The bits of the player's words that tell the forms apart, and hold no operand in any.
    fn opcode_bits(&self) -> u32 {
        let (mut some, mut all, mut operands) = (0, u32::MAX, 0);
        for form in self.encodings.forms().iter().map(|it| it.form) {
            let bare = self.bare_word(form);
            let words = (1..16).filter_map(|n| self.encodings.encode(form.with(n, n, n * 0x1111)));
            operands = words.fold(operands, |bits, word| bits | word ^ bare);
            (some, all) = (some | bare, all & bare);
        }
        some & !all & !operands
    }

    /// Other opcodes for a form, and for it and its twin together.
    pub fn other_opcodes(&self, form: Form) -> Vec<Vec<Amendment>> {
        let opcode = self.opcode_bits();
        if opcode.count_ones() > 8 || form == Form::NOP {
            return Vec::new();
        }
        let next = |&bits: &u32| Some(bits.wrapping_sub(opcode) & opcode).filter(|&it| it != 0);
        let flips = || std::iter::successors(Some(0), next).skip(1);
        let both = vec![form.min(form.twin()), form.immediate()];
        let sets = [vec![form]].into_iter().chain(self.has(form.twin()).then_some(both));
        sets.map(|forms| {
            flips().map(|flipped| Amendment { forms: forms.clone(), flipped }).collect()
        })
        .collect()
    }
}
