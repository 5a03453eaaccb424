//! The instruction set that a build is for.

use std::cell::RefCell;
use std::collections::BTreeSet;
use symphony_files::diagnostic::Diagnostic;
use symphony_files::printable;
use symphony_instructions::Encodings;
use symphony_isa::{Isa, LineEncoder, list};

/// The ISA of a build, and what the program has asked of it.
pub(super) struct Target<'a> {
    pub isa: &'a Isa,
    /// Each missing instruction, with a part that the program leaves out for want of it.
    pub left_out: RefCell<BTreeSet<(String, String)>>,
}

impl<'a> Target<'a> {
    pub fn new(isa: &'a Isa) -> Self {
        Self { isa, left_out: RefCell::default() }
    }

    /// The one warning about all that is left out.
    pub fn warning(&self) -> Option<Diagnostic> {
        let left_out = self.left_out.borrow();
        let missing: BTreeSet<_> = left_out.iter().map(|(mnemonic, _)| &**mnemonic).collect();
        let parts: BTreeSet<_> = left_out.iter().map(|(_, part)| printable(part)).collect();
        let missing = list(&Vec::from_iter(missing));
        let message = format!("this instruction set lacks {missing}, so parts are left out");
        let warning = (!parts.is_empty()).then(|| Diagnostic::warning(message))?;
        Some(parts.iter().fold(warning, |it, part| it.note(format!("left out: {part}"))))
    }

    /// Whether it has a mnemonic (in a Symphony, a stock one in all its forms), or takes a line.
    pub fn has(&self, mnemonic: &str) -> bool {
        if mnemonic.contains(' ') {
            return LineEncoder::new(self.isa).try_encode(mnemonic, 0, &|_| None).is_some();
        }
        let forms =
            |it: &Encodings| it.forms().iter().filter(|it| it.form.mnemonic() == mnemonic).count();
        match (self.isa.as_symphony().map(forms), forms(Encodings::stock())) {
            (Ok(own), stock @ 1..) => own == stock,
            (own, _) => own.is_ok_and(|own| own > 0) || self.isa.has_mnemonic(mnemonic),
        }
    }
}
