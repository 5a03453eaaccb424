//! The form of the text: ASCII lines with their comments in a column, and data as the game reads
//! it fastest.

use crate::Isa;
use crate::program::Program;
use std::fmt::Write;

/// Where a comment after code starts.
const COMMENT_COLUMN: usize = 24;
/// Data items are added to a line until it is this long.
const DATA_COLUMNS: usize = 72;
/// A run of this many zeros is skipped with `@`.
pub(super) const SHORTEST_SKIP: u64 = 64;
/// The game is slow to load a long text, so the layout is a lean one.
const INDENT: &str = "  ";
const RULE: &str = "=====";
/// A macro's call is shown above this many lines of its code. Fewer speak for themselves.
const SHORTEST_CAPTIONED: usize = 4;

/// The finished text, and the item behind each of its lines.
pub(super) struct Text {
    pub string: String,
    items: Vec<Option<u32>>,
    /// The title of each banner, and its line.
    headings: Vec<(String, usize)>,
}

impl Text {
    /// `line` counts from 1.
    pub fn item_on(&self, line: u32) -> Option<usize> {
        Some((*self.items.get(line as usize - 1)?)? as usize)
    }
}

#[derive(Default)]
pub(super) struct Line {
    pub indented: bool,
    pub code: String,
    pub comment: Option<String>,
    pub item: Option<u32>,
    pub omitted: bool,
    /// Whether it is the title of a banner.
    pub heading: Option<String>,
}

#[derive(Default)]
pub(super) struct Writer {
    pub lines: Vec<Line>,
    /// The item being written.
    pub item: Option<u32>,
    /// Whether the last line is data with room for more.
    pub in_data: bool,
}

impl Writer {
    fn push(&mut self, indented: bool, code: String, comment: Option<String>) {
        self.lines.push(Line { indented, code, comment, item: self.item, ..Line::default() });
        self.in_data = false;
    }

    pub fn blank(&mut self) {
        self.push(false, String::new(), None);
    }

    pub fn flush_left(&mut self, code: String) {
        self.push(false, code, None);
    }

    pub fn indented(&mut self, code: String) {
        self.push(true, code, None);
    }

    /// `text` follows the marker directly, so it usually starts with a blank.
    pub fn comment(&mut self, indented: bool, text: &str) {
        for line in text.lines().chain(text.is_empty().then_some("")) {
            self.push(indented, String::new(), Some(line.into()));
        }
    }

    /// Adds to the comment on a line.
    pub fn remark(&mut self, line: usize, text: &str) {
        let comment = self.lines[line].comment.get_or_insert_default();
        let separator = if comment.is_empty() { " " } else { ": " };
        comment.extend([separator, text.trim()]);
        self.in_data = false;
    }

    /// Leaves out the comment on `line` if too little code has followed it.
    pub fn close_caption(&mut self, line: usize) {
        let code = self.lines[line..].iter().filter(|line| line.indented && !line.code.is_empty());
        self.lines[line].omitted = code.count() < SHORTEST_CAPTIONED;
    }

    pub fn banner(&mut self, title: &str) {
        self.blank();
        self.push(false, String::new(), Some(format!(" {RULE} {title} {RULE}")));
        let line = self.lines.len() - 1;
        self.lines[line].heading = Some(format!(" {title}"));
    }

    pub fn datum(&mut self, item: &str) {
        match self.lines.last_mut() {
            Some(last) if self.in_data && last.code.len() < DATA_COLUMNS => {
                last.code.extend([" ", item]);
            }
            _ => self.indented(item.into()),
        }
        self.in_data = true;
    }

    pub fn bytes(&mut self, bytes: &[u8], isa: &Isa) {
        let (words, rest) = bytes.as_chunks();
        for &word in words {
            let read = if isa.is_big_endian() { u64::from_be_bytes } else { u64::from_le_bytes };
            match read(word) {
                0 => self.datum("U64 0"),
                value => self.datum(&format!("U64 {value:#x}")),
            }
        }
        rest.iter().for_each(|byte| self.datum(&format!("U8 {byte}")));
    }

    pub fn string(&mut self, bytes: &[u8]) {
        for part in bytes.chunks(DATA_COLUMNS) {
            self.datum(&format!("\"{}\"", part.escape_ascii()));
        }
    }

    /// Zeros up to an address.
    pub fn skip_to(&mut self, address: u64) {
        self.flush_left(format!("@0x{address:X}"));
    }

    /// The text, under its title and a list of its banners.
    pub fn finish_with_contents(self, title: &str, isa: &Isa) -> Text {
        let mut text = self.finish(isa);
        let mut top = Writer::default();
        top.comment(false, &format!(" {title}, for Turing Complete."));
        top.comment(false, " Written by `assembler build`. Its addresses are fixed numbers,");
        top.comment(false, " so make changes in the sources and build again.");
        top.comment(false, "");
        top.comment(false, "   Line  Contents");
        let before = top.lines.len() + text.headings.len() + 1;
        for (heading, line) in &text.headings {
            top.comment(false, &format!(" {:6} {heading}", before + line));
        }
        top.blank();
        let top = top.finish(isa);
        text.string.insert_str(0, &top.string);
        text.items.splice(0..0, top.items);
        text
    }

    /// Comments take the ISA's own markers, and are left out if it has none.
    fn finish(self, isa: &Isa) -> Text {
        let markers = (isa.line_comments().first().map(|open| (&**open, "")))
            .or(isa.block_comments().first().map(|(open, close)| (&**open, &**close)));
        let (mut string, mut items, mut headings) = (String::new(), Vec::new(), Vec::new());
        let mut after_blank = true;
        for line in self.lines.into_iter().filter(|line| !line.omitted) {
            let comment = line.comment.zip(markers);
            let blank = line.code.is_empty() && comment.is_none();
            if std::mem::replace(&mut after_blank, blank) && blank {
                continue;
            }
            let start = string.len();
            string.extend([if line.indented && !blank { INDENT } else { "" }, &line.code]);
            if let Some((text, (open, close))) = comment {
                let gap = COMMENT_COLUMN.saturating_sub(string.len() - start).max(2);
                let gap = if line.code.is_empty() { 0 } else { gap };
                let _ = write!(string, "{:gap$}{open}{}", "", comment_text(&text, close));
                headings.extend(line.heading.clone().map(|title| (title, items.len() + 1)));
            }
            string.push('\n');
            items.push(line.item);
        }
        Text { string, items, headings }
    }
}

/// What follows a comment's opening marker: ASCII, on one line, and unable to end the comment.
fn comment_text(text: &str, close: &str) -> String {
    let plain = |character: char| match character {
        ' '..='~' => character,
        _ if character.is_whitespace() => ' ',
        _ => '?',
    };
    // A blank first, so that the marker cannot join the text to make another.
    let blank = if text.starts_with(char::is_whitespace) { "" } else { " " };
    let text: String = blank.chars().chain(text.chars().map(plain)).collect();
    match close {
        "" => text.trim_end().into(),
        _ => format!("{} {close}", text.trim_end().replace(close, " ")),
    }
}

impl Program {
    /// A text with the same bytes that is all data words, which the game loads at once.
    pub fn packed(&self) -> String {
        packed(&self.name, &self.bytes, self.isa())
    }
}

fn packed(title: &str, bytes: &[u8], isa: &Isa) -> String {
    let mut writer = Writer::default();
    writer.comment(false, &format!(" {title}, packed: the same bytes as its text, as data."));
    let mut address = 0;
    let is_zero = |word: &[u8]| word.iter().all(|&byte| byte == 0);
    let words: Vec<_> = bytes.chunks(size_of::<u64>()).collect();
    for run in words.chunk_by(|a, b| is_zero(a) == is_zero(b)) {
        let end = address + run.iter().map(|word| word.len()).sum::<usize>();
        if is_zero(run[0]) && (end - address) as u64 >= SHORTEST_SKIP {
            writer.skip_to(end as u64);
        } else {
            writer.bytes(&bytes[address..end], isa);
        }
        address = end;
    }
    writer.finish(isa).string
}
