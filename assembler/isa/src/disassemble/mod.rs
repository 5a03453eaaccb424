//! Bytes back to the game's language.

mod decode;

use crate::{Isa, assemble};
use decode::Decoder;
use std::collections::BTreeSet;
use std::fmt::Write;

/// A run of at least this many zeros is one line, rather than `nop`s.
const LONG_RUN_OF_ZEROS: usize = 16;
const DATA_PER_LINE: usize = 16;
const COMMENT_COLUMN: usize = 28;

/// One 32-bit instruction as text, or as `U32` data if no form of the ISA gives that word.
///
/// ```
/// use symphony_isa::{Isa, disassemble_word};
///
/// assert_eq!(disassemble_word(Isa::symphony(), 0x3412_0007), "add r1, r2, 7");
/// assert_eq!(disassemble_word(Isa::symphony(), 0xFFFF_FFFF), "U32 0xFFFFFFFF");
/// ```
pub fn disassemble_word(isa: &Isa, word: u32) -> String {
    let bytes = if isa.is_big_endian() { word.to_be_bytes() } else { word.to_le_bytes() };
    let instruction =
        Decoder::new(isa).decode(&bytes, 0).filter(|found| found.length == bytes.len());
    instruction.and_then(|found| found.text(None)).unwrap_or_else(|| format!("U32 {word:#010X}"))
}

/// The instruction with which `bytes` start, whatever its length, if a form of the ISA gives it.
pub fn disassemble_first(isa: &Isa, bytes: &[u8]) -> Option<String> {
    Decoder::new(isa).decode(bytes, 0)?.text(None)
}

/// A text that assembles back to `bytes`, with labels at the targets of jumps and calls.
/// Whatever no form of the ISA gives is written as data.
pub fn disassemble(isa: &Isa, bytes: &[u8]) -> String {
    let mut listing = Listing::new(isa, bytes);
    listing.find_targets();
    // Another ISA may pick a different form for a label, or hide a form behind other statements.
    let gives_bytes =
        |text: &str| assemble(isa, "", text.as_bytes()).is_ok_and(|again| again.bytes == bytes);
    let labelled = listing.write(true);
    if gives_bytes(&labelled) {
        return labelled;
    }
    listing.targets.clear();
    Some(listing.write(true))
        .filter(|text| gives_bytes(text))
        .unwrap_or_else(|| listing.write(false))
}

struct Listing<'a> {
    isa: &'a Isa,
    bytes: &'a [u8],
    decoder: Decoder<'a>,
    /// The size of the shortest instruction, by which data is stepped over.
    word: usize,
    targets: BTreeSet<usize>,
}

impl<'a> Listing<'a> {
    fn new(isa: &'a Isa, bytes: &'a [u8]) -> Self {
        let word = isa.templates().last().map_or(1, |shortest| shortest.bytes.len().min(8));
        Self { isa, bytes, decoder: Decoder::new(isa), word, targets: BTreeSet::new() }
    }

    fn find_targets(&mut self) {
        let mut address = 0;
        while address < self.bytes.len() {
            let rest = &self.bytes[address..];
            if let Some(zeros) = self.zeros(rest) {
                address += zeros;
            } else if let Some(instruction) = self.decoder.decode(rest, address) {
                let placeable = |&target: &usize| {
                    target <= self.bytes.len() && target.is_multiple_of(self.word)
                };
                self.targets.extend(instruction.target().filter(placeable));
                address += instruction.length;
            } else {
                address += self.word;
            }
        }
    }

    /// The length in whole words of the long run of zeros that `bytes` starts with.
    fn zeros(&self, bytes: &[u8]) -> Option<usize> {
        let zeros = bytes.iter().take_while(|&&byte| byte == 0).count();
        (zeros >= LONG_RUN_OF_ZEROS).then_some(zeros - zeros % self.word)
    }

    fn write(&mut self, instructions: bool) -> String {
        let mut out = String::new();
        let mut address = 0;
        loop {
            if self.targets.contains(&address) {
                let _ = writeln!(out, "{}:", label(address));
            }
            // No line may run over a label.
            let end = self.targets.range(address + 1..).next().copied().unwrap_or(self.bytes.len());
            if address == end {
                return out;
            }
            let (text, length) = self.line(&self.bytes[address..end], address, instructions);
            let _ = match self.isa.comments().line.first() {
                Some(marker) => writeln!(out, "    {text:COMMENT_COLUMN$} {marker} {address:#06X}"),
                None => writeln!(out, "    {text}"),
            };
            address += length;
        }
    }

    /// The text of the next line, and how many of `bytes` it gives.
    fn line(&mut self, bytes: &[u8], address: usize, instructions: bool) -> (String, usize) {
        if let Some(zeros) = self.zeros(bytes) {
            return (format!("U{} 0", zeros * 8), zeros);
        }
        let (mut items, mut length) = (Vec::new(), 0);
        while length < bytes.len().min(DATA_PER_LINE) && self.zeros(&bytes[length..]).is_none() {
            let rest = &bytes[length..];
            if let Some(found) =
                instructions.then(|| self.decoder.decode(rest, address + length)).flatten()
            {
                let label =
                    found.target().filter(|target| self.targets.contains(target)).map(label);
                match found.text(label.as_deref()) {
                    Some(text) if length == 0 => return (text, found.length),
                    Some(_) => break,
                    None => {}
                }
            }
            let word = &rest[..rest.len().min(self.word)];
            items.push(self.data(word));
            length += word.len();
        }
        (items.join(" "), length)
    }

    fn data(&self, word: &[u8]) -> String {
        let mut digits: Vec<_> = word.iter().map(|byte| format!("{byte:02X}")).collect();
        if !self.isa.is_big_endian() {
            digits.reverse();
        }
        format!("U{} 0x{}", word.len() * 8, digits.concat())
    }
}

fn label(address: usize) -> String {
    format!("l_{address:04x}")
}
