//! From stock Symphony's words to another Symphony's.

use crate::Isa;
use crate::isa::symphony::{Encoding, Symphony};

/// The bits of a stock word that give its class and op.
const CLASS_AND_OP: u32 = 0x6F00_0000;

fn stock_form(word: u32) -> Option<&'static Encoding> {
    Symphony::stock()
        .forms
        .iter()
        .find(|form| (word ^ form.fixed) & CLASS_AND_OP == 0 && word & form.mask() == form.fixed)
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
        Some(self.recode_as(self.counterpart(stock)?, stock, word))
    }

    /// `word` has the form `stock`, whose counterpart is `own`.
    fn recode_as(&self, own: &Encoding, stock: &Encoding, word: u32) -> u32 {
        let [d, a, b, immediate] =
            stock.fields().map(|field| field.as_ref().map_or(0, |field| field.read(word)));
        let [d, a, b] = [d, a, b].map(|number| self.registers[number as usize]);
        own.word([d, a, b, immediate])
    }

    /// The bits in which an instruction's word can differ from its stock word, and those that the
    /// stock circuit ignores but an addition gives a meaning.
    pub(crate) fn changed_bits(&self) -> u32 {
        *self.changed_bits.get_or_init(|| self.compare_with_stock())
    }

    fn compare_with_stock(&self) -> u32 {
        let mut changed = 0;
        for stock in &Self::stock().forms {
            let Some(own) = self.counterpart(stock) else { continue };
            let samples =
                (0..16).flat_map(|n| [[n, 0, 0, 0], [0, n, 0, 0], [0, 0, n, 0], [0, 0, 0, 1 << n]]);
            for word in samples.map(|operands| stock.word(operands)) {
                changed |= self.recode_as(own, stock, word) ^ word;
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
