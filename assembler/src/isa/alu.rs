//! Finds the ALU ops that a player has added to Symphony.

use super::Isa;
use super::stock::EXTRAS;

/// The first ALU op that stock Symphony leaves free.
const FIRST_FREE_OP: u8 = 11;

/// Which of the free ALU ops, 11 to 15, an ISA gives to which instruction.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct ExtraAluOps {
    /// The op of `mul`.
    pub mul: Option<u8>,
    /// The op of `div`.
    pub div: Option<u8>,
    /// The op of `mod`.
    pub modulo: Option<u8>,
}

impl Isa {
    /// Where this ISA has `mul`, `div` and `mod`, in any letter case. `rem` counts as `mod`, and a
    /// `u` may come before or after each.
    pub fn extra_alu_ops(&self) -> ExtraAluOps {
        let [mul, div, modulo] = EXTRAS.map(|(_, spellings)| self.alu_op(spellings));
        ExtraAluOps { mul, div, modulo }
    }

    /// The op of the first of these mnemonics that is one word of Symphony's ALU class.
    fn alu_op(&self, mnemonics: &[&str]) -> Option<u8> {
        const CLASS_AND_OP: u8 = 0b0110_1111;
        const ALU_CLASS: u8 = 1;
        mnemonics.iter().find_map(|wanted| {
            self.templates().iter().find_map(|template| {
                let [(fixed, top), _, _, _] = template.bytes[..] else { return None };
                let mnemonic = self.spec().forms[template.form].syntax.mnemonic()?;
                let (class, op) = (top >> 5 & 3, top & 15);
                let is_extra = fixed & CLASS_AND_OP == CLASS_AND_OP
                    && class == ALU_CLASS
                    && op >= FIRST_FREE_OP;
                (is_extra && mnemonic.eq_ignore_ascii_case(wanted)).then_some(op)
            })
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ops_are_found_wherever_the_player_put_them() {
        let cases = [
            ("", [None, None, None]),
            ("mul 00101011, div 00101100, mod 00101101", [Some(11), Some(12), Some(13)]),
            ("MUL 00111100, div 00111101, rem 00111110", [Some(12), Some(13), Some(14)]),
            ("div 00101011, divu 00101111", [None, Some(15), None]),
            // An alias of `lsl`, and a device.
            ("mul 00100111, div 00001100", [None, None, None]),
        ];
        for (forms, expected) in cases {
            let mut text = symphony_bundle::SYMPHONY_ISA.to_owned();
            for (mnemonic, top) in forms.split(", ").filter_map(|form| form.split_once(' ')) {
                text += &format!("\n{mnemonic} %a(register)\n{top} aaaaaaaa 00000000 00000000\n");
            }
            let ops = Isa::parse("spec.isa", text.as_bytes()).unwrap().extra_alu_ops();
            assert_eq!([ops.mul, ops.div, ops.modulo], expected, "{forms}");
        }
    }
}
