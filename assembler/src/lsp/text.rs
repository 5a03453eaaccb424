//! Between offsets in bytes, which the assembler counts, and the protocol's positions.

use super::protocol::{Position, Range};
use std::sync::Arc;
use symphony_files::BOM;

/// About how many bytes are counted for one position, however long its line is.
const STRIDE: usize = 128;

pub struct Text {
    pub bytes: Arc<[u8]>,
    /// Where each line starts. To an editor, a CR alone ends one too.
    starts: Vec<usize>,
    /// Offsets that are a [`STRIDE`] apart, each with the UTF-16 units before it.
    marks: Vec<(usize, u32)>,
    /// 1 if the editor counts a byte order mark, and else 0.
    first_column: u32,
}

impl Text {
    pub fn new(bytes: Arc<[u8]>, editor_has_bom: bool) -> Self {
        let first = if bytes.starts_with(BOM.as_bytes()) { BOM.len() } else { 0 };
        let ends = memchr::memchr2_iter(b'\n', b'\r', &bytes);
        let ends = ends.filter(|&at| !bytes[at..].starts_with(b"\r\n"));
        let starts = std::iter::once(first).chain(ends.map(|at| at + 1)).collect();
        let is_boundary = |at: &usize| bytes[*at] & 0xC0 != 0x80;
        let mut marks = vec![(0, 0)];
        for near in (STRIDE..bytes.len()).step_by(STRIDE) {
            let (last, before) = marks[marks.len() - 1];
            let at =
                (near..bytes.len()).take(char::MAX.len_utf8()).find(is_boundary).unwrap_or(near);
            marks.push((at, before + units(&bytes[last..at])));
        }
        Self { bytes, starts, marks, first_column: editor_has_bom.into() }
    }

    pub fn position(&self, offset: usize) -> Position {
        let offset = offset.clamp(self.starts[0], self.bytes.len());
        let line = self.starts.partition_point(|&start| start <= offset) - 1;
        let character =
            self.margin(line) + self.units_before(offset) - self.units_before(self.starts[line]);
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

    fn units_before(&self, offset: usize) -> u32 {
        let (mark, before) =
            self.marks[self.marks.partition_point(|&(mark, _)| mark <= offset) - 1];
        before + units(&self.bytes[mark..offset])
    }

    fn margin(&self, line: usize) -> u32 {
        if line == 0 { self.first_column } else { 0 }
    }
}

/// The UTF-16 units of some text.
pub fn units(text: &[u8]) -> u32 {
    String::from_utf8_lossy(text).encode_utf16().count() as u32
}
