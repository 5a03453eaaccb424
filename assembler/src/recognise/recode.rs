//! From stock Symphony's words to another Symphony's.

use crate::Isa;
use crate::isa::symphony::{Encoding, Symphony};

/// The bits of a stock word that give its class and op.
const CLASS_AND_OP: u32 = 0x6F00_0000;

fn stock_form(word: u32) -> Option<&'static Encoding> {
    Symphony::stock().forms.iter().find(|form| word & form.mask() == form.fixed)
}

impl Symphony {
    pub(crate) fn stock() -> &'static Self {
        Isa::io_level().as_symphony().expect("stock Symphony is a Symphony")
    }

    fn counterpart(&self, form: &Encoding) -> Option<&Encoding> {
        self.form(form.mnemonic, form.immediate.is_some())
    }

    /// The form that does what a word of stock Symphony does, if there is one.
    pub(crate) fn form_like(&self, word: u32) -> Option<&Encoding> {
        self.counterpart(stock_form(word)?)
    }

    /// The word that does what a word of stock Symphony does, if there is one.
    pub(crate) fn recode(&self, word: u32) -> Option<u32> {
        let stock = stock_form(word)?;
        let [d, a, b, immediate] =
            stock.fields().map(|field| field.as_ref().map_or(0, |field| field.read(word)));
        let [d, a, b] = [d, a, b].map(|number| self.registers[number as usize]);
        Some(self.counterpart(stock)?.word([d, a, b, immediate]))
    }

    /// The bits in which an instruction's word can differ from its stock word, and those that the
    /// stock circuit ignores but an addition gives a meaning.
    pub(crate) fn changed_bits(&self) -> u32 {
        let mut changed = 0;
        for stock in &Self::stock().forms {
            let Some(own) = self.counterpart(stock) else { continue };
            let samples =
                (0..16).flat_map(|n| [[n, 0, 0, 0], [0, n, 0, 0], [0, 0, n, 0], [0, 0, 0, 1 << n]]);
            for word in samples.map(|operands| stock.word(operands)) {
                changed |= self.recode(word).map_or(0, |own| own ^ word);
            }
            let rivals = self.additions.iter().filter(|it| {
                it.form != own.form && (it.bits ^ own.fixed) & it.mask & CLASS_AND_OP == 0
            });
            for rival in rivals.filter(|_| own.fixed == stock.fixed) {
                changed |= own.mask() & (!rival.mask | (rival.bits ^ own.fixed));
            }
        }
        changed
    }
}
