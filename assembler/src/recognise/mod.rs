//! Recognises a Symphony in an ISA, whatever encoding its player chose.
//!
//! `probe` finds each encoding by assembling lines, so it does not matter how the `spec.isa` is
//! written. `additions` describes the forms that are left over, and `clashes` finds mistakes.

mod additions;
mod clashes;
mod probe;
mod recode;

pub(crate) use probe::list;

use crate::isa::{Isa, NotASymphony, Symphony};

impl Isa {
    /// How this ISA encodes Symphony's instructions. It may lack `in`, `out`, `pload` and
    /// `pstore`, but needs all the other forms of the level "IO Devices", each as one 32-bit word.
    ///
    /// ```
    /// use symphony_assembler::Isa;
    ///
    /// let symphony = Isa::symphony().as_symphony().unwrap();
    /// assert_eq!(symphony.forms().len(), 60);
    /// assert_eq!(symphony.form("add", true).unwrap().fixed, 0x3400_0000);
    /// ```
    pub fn as_symphony(&self) -> Result<&Symphony, NotASymphony> {
        let found = self.spec().symphony.get_or_init(|| {
            let (forms, registers) = probe::all(self).map_err(|reason| NotASymphony { reason })?;
            Ok(Symphony {
                additions: additions::all(self, &forms),
                forms,
                registers,
                changed_bits: Default::default(),
            })
        });
        found.as_ref().map_err(Clone::clone)
    }
}
