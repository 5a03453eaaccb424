//! Where a fault lies in the circuit of a CPU with encodings of its own.

use symphony_instructions::{Encodings, Field, Instruction, Register};

/// A register's place among the sixteen codes: what the wires that select it carry.
pub(super) fn wired_number(encodings: &Encodings, register: Register) -> u8 {
    let codes = encodings.registers();
    codes.iter().filter(|&&other| other < codes[register.index()]).count() as u8
}

/// What `word` does if the wires that tell the stock instructions apart are changed by `damage`,
/// which is given them in the places that a stock word has them in.
pub(super) fn decode_damaged(
    encodings: &Encodings,
    word: u32,
    damage: impl Fn(u32) -> u32,
) -> Instruction {
    let stock = || encodings.forms().iter().filter(|it| !it.form.is_extra());
    let common = stock().fold(u32::MAX, |bits, it| bits & it.mask);
    let (some, all) = stock().fold((0, !0), |(some, all), it| (some | it.fixed, all & it.fixed));
    let opcode = common & some & !all;
    let wires = Field((0..32).filter(|bit| opcode >> bit & 1 == 1).take(7).collect());
    if wires.0.len() < 7 {
        return Instruction(damage(encodings.decode(word).0));
    }
    let damaged = damage(wires.read(word) << 24) >> 24;
    let changed = word & !wires.place(u32::MAX) | wires.place(damaged);
    if changed == word {
        return encodings.decode(word);
    }
    let mut alike = stock().filter(|it| (it.fixed ^ changed) & opcode == 0);
    alike.find_map(|it| encodings.read(it, changed)).unwrap_or(Encodings::UNKNOWN)
}
