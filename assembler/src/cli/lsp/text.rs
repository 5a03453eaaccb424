//! Between offsets in bytes, which the assembler counts, and the protocol's positions.

use super::protocol::{Position, Range};
use std::sync::Arc;

pub const BOM: &str = "\u{FEFF}";

pub struct Text {
    pub bytes: Arc<[u8]>,
    /// Where each line starts. To an editor, a CR alone ends one too.
    starts: Vec<usize>,
    /// 1 if the editor counts a byte order mark, and else 0.
    first_column: u32,
}

impl Text {
    pub fn new(bytes: Arc<[u8]>, editor_has_bom: bool) -> Self {
        let first = if bytes.starts_with(BOM.as_bytes()) { BOM.len() } else { 0 };
        let ends = memchr::memchr2_iter(b'\n', b'\r', &bytes);
        let ends = ends.filter(|&at| !bytes[at..].starts_with(b"\r\n"));
        let starts = std::iter::once(first).chain(ends.map(|at| at + 1)).collect();
        Self { bytes, starts, first_column: editor_has_bom.into() }
    }

    pub fn position(&self, offset: usize) -> Position {
        let offset = offset.clamp(self.starts[0], self.bytes.len());
        let line = self.starts.partition_point(|&start| start <= offset) - 1;
        let character = self.margin(line) + units(&self.bytes[self.starts[line]..offset]);
        Position { line: line as u32, character }
    }

    pub fn range(&self, bytes: std::ops::Range<usize>) -> Range {
        Range { start: self.position(bytes.start), end: self.position(bytes.end) }
    }

    /// A position past the end of its line is that end, and so for the text.
    pub fn offset(&self, position: Position) -> usize {
        let number = position.line as usize;
        let Some(&start) = self.starts.get(number) else { return self.bytes.len() };
        let rest = &self.bytes[start..];
        let line = &rest[..memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len())];
        let valid = line.utf8_chunks().next().map_or("", |chunk| chunk.valid());
        let mut column = self.margin(number);
        let beyond = valid.find(|character: char| {
            column += character.len_utf16() as u32;
            column > position.character
        });
        start + beyond.unwrap_or(valid.len())
    }

    fn margin(&self, line: usize) -> u32 {
        if line == 0 { self.first_column } else { 0 }
    }
}

/// The UTF-16 units of some text.
pub fn units(text: &[u8]) -> u32 {
    String::from_utf8_lossy(text).encode_utf16().count() as u32
}
