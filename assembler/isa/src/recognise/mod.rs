//! Recognises a Symphony in an ISA, whatever encoding its player chose.
//!
//! `probe` finds each encoding by assembling lines, so it does not matter how the `spec.isa` is
//! written. `additions` describes the forms that are left over, and `clashes` finds mistakes.

mod additions;
mod clashes;
mod overture;
mod probe;

pub use overture::{NotAnOverture, backward_move};
pub use probe::{OPTIONAL, list};

use self::probe::Extent;

use crate::spec::{Isa, NotASymphony};
use symphony_instructions::Encodings;

impl Isa {
    /// How this ISA encodes Symphony's instructions. It may lack `in`, `out`, `pload` and
    /// `pstore`, but needs all the other forms of the level "IO Devices", each as one 32-bit word.
    ///
    /// ```
    /// use symphony_isa::Isa;
    /// use symphony_instructions::Form;
    ///
    /// let encodings = Isa::symphony().as_symphony().unwrap();
    /// assert_eq!(encodings.forms().len(), 60);
    /// assert_eq!(encodings.of(Form::ADD.immediate()).unwrap().fixed, 0x3400_0000);
    /// ```
    pub fn as_symphony(&self) -> Result<&Encodings, NotASymphony> {
        let found = self.spec().symphony.get_or_init(|| self.recognise(Extent::Whole));
        found.as_ref().map_err(Clone::clone)
    }

    /// The same for a Symphony that is being built, which needs only one op of the ALU.
    pub fn as_half_built_symphony(&self) -> Result<Encodings, NotASymphony> {
        self.as_symphony().cloned().or_else(|_| self.recognise(Extent::Begun))
    }

    fn recognise(&self, extent: Extent) -> Result<Encodings, NotASymphony> {
        let found = probe::all(self, extent);
        let (forms, registers) = found.map_err(|reason| NotASymphony { reason })?;
        let additions = additions::all(self, &forms);
        Ok(Encodings::new(forms, registers, additions))
    }

    /// What its words mean: nothing, unless it is a Symphony.
    pub fn encodings(&self) -> Encodings {
        self.as_symphony().map_or_else(|_| Encodings::unknown(), Clone::clone)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_table_of_instructions_agrees_with_the_levels_isa() {
        let found = Isa::io_level().as_symphony().unwrap();
        assert!(found.is_stock_layout() && found.additions().is_empty());
        assert_eq!(found.forms().len(), Isa::io_level().spec().forms.len());
        for stock in Encodings::stock().forms() {
            let instruction = stock.form.with(1, 2, 3);
            let assembly = crate::assemble(Isa::io_level(), "", instruction.to_string().as_bytes());
            assert_eq!(assembly.unwrap().bytes, instruction.0.to_be_bytes(), "{instruction}");
        }
    }
}
