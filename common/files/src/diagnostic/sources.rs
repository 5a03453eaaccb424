//! The texts of a run, and places in them.

use crate::location::Location;
use std::fmt;
use std::num::NonZeroU32;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

/// One file of a [`Sources`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FileId(NonZeroU32);

impl FileId {
    /// Never 0, so that an optional span is no larger than a span.
    fn new(index: usize) -> Self {
        Self(NonZeroU32::MIN.saturating_add(index as u32))
    }

    /// Its place among [`Sources::ids`].
    pub fn index(self) -> usize {
        self.0.get() as usize - 1
    }
}

/// A range of bytes in one file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Span {
    /// The file.
    pub file: FileId,
    /// The offset of the first byte.
    pub start: u32,
    /// The offset just past the last byte.
    pub end: u32,
}

impl Span {
    /// The bytes `range` of `file`. No file that we read reaches 4 GiB.
    pub fn new(file: FileId, range: Range<usize>) -> Self {
        Self { file, start: range.start as u32, end: range.end as u32 }
    }

    /// The offsets, for slicing.
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    /// From the start of this span to the end of a later one in the same file.
    pub fn to(self, last: Span) -> Self {
        Self { end: last.end.max(self.end), ..self }
    }
}

/// Where a span starts, as people count. Displays as `file:line:column`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position<'a> {
    /// The file's name.
    pub file: &'a str,
    /// The line, from 1. Only LF ends a line.
    pub line: u32,
    /// The character in that line, from 1.
    pub column: u32,
}

impl fmt::Display for Position<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}:{}:{}", self.file, self.line, self.column)
    }
}

/// Named texts, as bytes: the game checks no encoding. Clones share the texts.
#[derive(Clone, Debug, Default)]
pub struct Sources {
    files: Vec<Arc<File>>,
}

#[derive(Debug)]
struct File {
    name: String,
    location: Option<Location>,
    bytes: Arc<[u8]>,
    line_starts: OnceLock<Vec<u32>>,
}

impl Sources {
    /// Adds a file. Its name is made safe to print.
    pub fn add(&mut self, name: &str, bytes: impl AsRef<[u8]>) -> FileId {
        self.add_at(name, None, bytes.as_ref())
    }

    /// The same, with the place that it was read from.
    pub fn add_at(
        &mut self,
        name: &str,
        location: Option<&Location>,
        bytes: impl Into<Arc<[u8]>>,
    ) -> FileId {
        let name = crate::printable(name);
        let location = location.cloned().map(Location::without_dots);
        let file = File { name, location, bytes: bytes.into(), line_starts: OnceLock::new() };
        self.files.push(Arc::new(file));
        FileId::new(self.files.len() - 1)
    }

    /// Every file, in the order added.
    pub fn ids(&self) -> impl Iterator<Item = FileId> + use<> {
        (0..self.files.len()).map(FileId::new)
    }

    /// A file's name.
    pub fn name(&self, file: FileId) -> &str {
        &self.file(file).name
    }

    /// Where an analysis read a file, with `.` and `name/..` taken out.
    pub fn location(&self, file: FileId) -> Option<&Location> {
        self.file(file).location.as_ref()
    }

    /// A file's contents. Those of a source or a manifest lack the byte order mark.
    pub fn bytes(&self, file: FileId) -> &Arc<[u8]> {
        &self.file(file).bytes
    }

    /// The text of a span.
    pub fn slice(&self, span: Span) -> &[u8] {
        &self.bytes(span.file)[span.range()]
    }

    /// One line (from 1) without its line end, or `None` past the end of the file.
    pub fn line(&self, file: FileId, line: u32) -> Option<Span> {
        let (starts, bytes) = (self.line_starts(file), self.bytes(file));
        let start = *starts.get((line as usize).checked_sub(1)?)? as usize;
        let end = starts.get(line as usize).map_or(bytes.len(), |&next| next as usize - 1);
        let carriage_return = bytes[start..end].ends_with(b"\r");
        Some(Span::new(file, start..end - usize::from(carriage_return)))
    }

    /// The line (from 1) on which a span starts.
    pub fn line_number(&self, span: Span) -> u32 {
        self.line_starts(span.file).partition_point(|&start| start <= span.start) as u32
    }

    /// The same, quickly if it is the line `guess` or one of the next few.
    pub fn line_number_near(&self, span: Span, guess: u32) -> u32 {
        const FEW: usize = 8;
        let near = &self.line_starts(span.file)[guess as usize - 1..];
        match near.iter().take(FEW).position(|&start| start > span.start) {
            Some(after @ 1..) => guess + after as u32 - 1,
            _ => self.line_number(span),
        }
    }

    /// Where a span starts.
    pub fn place(&self, span: Span) -> Position<'_> {
        let line = self.line_number(span);
        let bytes = self.bytes(span.file);
        let line_start = self.line_starts(span.file)[line as usize - 1] as usize;
        let before = &bytes[line_start..bytes.len().min(span.start as usize)];
        let column = String::from_utf8_lossy(before).chars().count() as u32 + 1;
        Position { file: self.name(span.file), line, column }
    }

    fn file(&self, file: FileId) -> &File {
        &self.files[file.index()]
    }

    fn line_starts(&self, file: FileId) -> &[u32] {
        let file = self.file(file);
        file.line_starts.get_or_init(|| {
            let ends = memchr::memchr_iter(b'\n', &file.bytes);
            std::iter::once(0).chain(ends.map(|end| end as u32 + 1)).collect()
        })
    }
}
