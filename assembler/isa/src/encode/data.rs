//! Sized data, such as `U16 0x1234`.

use super::MAX_OUTPUT_BYTES;
use crate::scan::{Problem, Scanner, show};
use crate::spec::expression::low_bits;
use std::ops::Range;

pub(super) struct Sized {
    bits: u64,
    value: u64,
    value_text: Range<usize>,
}

/// Whether the text starts with `U` or `S` touching a number.
pub(super) fn is_next(mut scanner: Scanner) -> bool {
    (scanner.eat("U") || scanner.eat("S")) && scanner.unsigned().is_ok()
}

impl Sized {
    pub fn read(scanner: &mut Scanner) -> Result<Self, Problem> {
        let start = *scanner;
        let word = start.next_item();
        if start.moved_to(word.end).eat(":") {
            return Err(Problem::new(word, "a label cannot start with `U` or `S` and a digit")
                .label("the game reads this as data")
                .help("start it with a lower-case letter"));
        }
        if !scanner.eat("U") {
            return Err(Problem::new(word, "the game has no signed data")
                .help("write the two's complement: -1 in 8 bits is `U8 0xFF`"));
        }
        let bits = scanner.expect_unsigned("a size")?;
        if bits == 0 || !bits.is_multiple_of(8) {
            return Err(Problem::new(word, format!("data cannot have {bits} bits"))
                .label("the size is a positive multiple of 8"));
        }
        if !scanner.blanks() {
            return Err(scanner.expected("a blank and a number"));
        }
        let value_start = scanner.at;
        let value = scanner.expect_unsigned("a number").map_err(|problem| {
            let mut ahead = *scanner;
            match (ahead.signed(), ahead.name()) {
                (Ok(value), _) => problem.help(format!(
                    "data has no sign: write `U{bits} {:#X}`",
                    low_bits(value as u64, bits.min(64) as u32)
                )),
                (_, Some(_)) => problem.help("data cannot hold a label or a constant"),
                _ if ahead.at_quote() => problem.help("write the string alone, with no size"),
                _ => problem,
            }
        })?;
        Ok(Self { bits, value, value_text: value_start..scanner.at })
    }

    pub fn length(&self) -> u64 {
        self.bits / 8
    }

    /// Above 64 bits, the game still keeps only `bits mod 64` of them.
    fn kept(&self) -> u64 {
        low_bits(self.value, ((self.bits - 1) % 64 + 1) as u32)
    }

    pub fn write(&self, big_endian: bool, out: &mut Vec<u8>) {
        let (bytes, length) = (self.kept().to_le_bytes(), self.length() as usize);
        if big_endian {
            out.extend((0..length).rev().map(|from_end| bytes[from_end % 8]));
        } else {
            out.extend(bytes.into_iter().chain(std::iter::repeat(0)).take(length));
        }
    }

    pub fn surprise(&self, text: &[u8], big_endian: bool) -> Option<Problem> {
        let (bits, kept, range) = (self.bits, self.kept(), self.value_text.clone());
        if kept != self.value {
            let message = format!("{} is cut to fit `U{bits}`", show(&text[range.clone()]));
            return Some(Problem::new(range, message).label(format!("the game keeps {kept:#X}")));
        }
        (bits > 64 && big_endian && kept != 0).then(|| {
            Problem::new(range, format!("`U{bits}` repeats its value every 8 bytes"))
                .label("the game does not pad this with zeros")
                .help("use sizes up to `U64`")
        })
    }
}

/// The error for a statement that takes the output past its limit.
pub(super) fn too_large(range: Range<usize>) -> Problem {
    Problem::new(
        range,
        format!("the output would be over the limit of {} MiB", MAX_OUTPUT_BYTES >> 20),
    )
}
