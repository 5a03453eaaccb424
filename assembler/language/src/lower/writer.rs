//! The form of the text: ASCII lines with their comments in a column, and data as the game reads
//! it fastest.

use crate::checksum;
use std::fmt::Write;
use std::ops::Range;
use symphony_isa::Isa;

/// Where a comment after code starts.
const COMMENT_COLUMN: usize = 24;
/// Data items are added to a line until it is this long.
const DATA_COLUMNS: usize = 72;
/// Words of zeros are one item, up to the `U8000` that the game is known to take.
const MOST_ZERO_WORDS: usize = 125;
/// A run of this many zeros is skipped with `@`.
pub(super) const SHORTEST_SKIP: u64 = 64;
/// The game is slow to load a long text, so the layout is a lean one.
const INDENT: &str = "  ";
const RULE: &str = "=====";
/// A macro's call is shown above this many lines of its code. Fewer speak for themselves.
const SHORTEST_CAPTIONED: usize = 4;
/// For a line that no item wrote.
const NO_ITEM: u32 = u32::MAX;

/// The finished text, and the item behind each of its lines.
pub(super) struct Text {
    pub string: String,
    items: Vec<u32>,
}

impl Text {
    /// `line` counts from 1.
    pub fn item_on(&self, line: u32) -> Option<usize> {
        self.items.get(line as usize - 1).filter(|&&it| it != NO_ITEM).map(|&it| it as usize)
    }
}

/// Writes lines straight into the text. Each stays open until the next, for its comment to follow.
pub(super) struct Writer<'a> {
    isa: &'a Isa,
    /// Comments take the ISA's own markers, and are left out if it has none.
    markers: Option<(&'a str, &'a str)>,
    text: Text,
    /// The title of each banner, and its line.
    headings: Vec<(String, usize)>,
    line: Option<OpenLine>,
    /// That line's comment, and what the user wrote after its statement.
    comment: String,
    remark: String,
    /// Whether the next line takes that remark.
    has_remark: bool,
    after_blank: bool,
    caption: Option<Caption>,
    /// How many indented lines of code there are.
    code_lines: usize,
    /// The item being written.
    pub item: u32,
    /// Whether the last line is data with room for more.
    pub in_data: bool,
}

struct OpenLine {
    start: usize,
    /// Just past the indentation.
    code: usize,
    item: u32,
    has_comment: bool,
    has_remark: bool,
}

/// A comment that is taken out again if too little code follows it.
struct Caption {
    bytes: Range<usize>,
    lines: Range<usize>,
    code_lines: usize,
    after_blank: bool,
}

impl<'a> Writer<'a> {
    pub fn new(isa: &'a Isa) -> Self {
        let markers = (isa.comments().line.first().map(|open| (&**open, ""))).or(isa
            .comments()
            .block
            .first()
            .map(|(open, close)| (&**open, &**close)));
        Self {
            isa,
            markers,
            text: Text { string: String::new(), items: Vec::new() },
            headings: Vec::new(),
            line: None,
            comment: String::new(),
            remark: String::new(),
            has_remark: false,
            after_blank: true,
            caption: None,
            code_lines: 0,
            item: NO_ITEM,
            in_data: false,
        }
    }

    /// Starts a line, and gives the text to add its code to.
    fn open(&mut self, indented: bool) -> &mut String {
        self.close();
        let (string, has_remark) = (&mut self.text.string, std::mem::take(&mut self.has_remark));
        let start = string.len();
        string.push_str(if indented { INDENT } else { "" });
        let (code, item) = (string.len(), self.item);
        self.line = Some(OpenLine { start, code, item, has_comment: false, has_remark });
        string
    }

    fn close(&mut self) {
        self.in_data = false;
        let Some(mut line) = self.line.take() else { return };
        if line.has_remark {
            let separator = if self.comment.is_empty() { " " } else { ": " };
            self.comment.extend([separator, &self.remark]);
            line.has_comment = true;
        }
        let string = &mut self.text.string;
        let (has_code, markers) =
            (string.len() > line.code, self.markers.filter(|_| line.has_comment));
        if let Some((open, close)) = markers {
            let gap = COMMENT_COLUMN.saturating_sub(string.len() - line.start).max(2);
            string.extend(std::iter::repeat_n(' ', if has_code { gap } else { 0 }));
            string.push_str(open);
            push_comment(string, &self.comment, close);
        }
        self.comment.clear();
        let is_blank = !has_code && markers.is_none();
        if is_blank {
            string.truncate(line.start);
        }
        if !(std::mem::replace(&mut self.after_blank, is_blank) && is_blank) {
            string.push('\n');
            self.text.items.push(line.item);
        }
    }

    pub fn blank(&mut self) {
        self.open(false);
    }

    /// Starts a line at the margin, and gives the text to add its code to.
    pub fn flush_left(&mut self) -> &mut String {
        self.open(false)
    }

    /// The same for an instruction or data.
    pub fn indented(&mut self) -> &mut String {
        self.code_lines += 1;
        self.open(true)
    }

    /// Gives the line a comment. It follows the marker directly, so it usually starts with a blank.
    pub fn note(&mut self, parts: &[&str]) {
        parts.iter().for_each(|part| self.comment.push_str(part));
        self.line.iter_mut().for_each(|line| line.has_comment = true);
    }

    /// Lines that are only comments.
    pub fn comment(&mut self, indented: bool, text: &str) {
        for line in text.lines().chain(text.is_empty().then_some("")) {
            self.open(indented);
            self.note(&[line]);
        }
    }

    /// A comment of one line that [`Self::finish_with_contents`] can replace. Gives where it starts.
    pub fn placeholder(&mut self, indented: bool, parts: &[&str]) -> Option<usize> {
        self.open(indented);
        self.note(parts);
        self.markers.and(self.line.as_ref()).map(|line| line.start)
    }

    /// Adds to the comment of the next line, if there is one before [`Self::end_remark`].
    pub fn begin_remark(&mut self, text: &str) {
        self.close();
        self.remark.clear();
        self.remark.push_str(text.trim());
        self.has_remark = true;
    }

    pub fn end_remark(&mut self) {
        (self.has_remark, self.in_data) = (false, false);
    }

    /// A comment that is left out if too little code follows before [`Self::close_caption`].
    pub fn caption(&mut self, text: &str) {
        self.close();
        let (start, first) = (self.text.string.len(), self.text.items.len());
        let (code_lines, after_blank) = (self.code_lines, self.after_blank);
        self.comment(true, text);
        self.close();
        let (bytes, lines) = (start..self.text.string.len(), first..self.text.items.len());
        self.caption = Some(Caption { bytes, lines, code_lines, after_blank });
    }

    pub fn close_caption(&mut self) {
        let Some(Caption { bytes, lines, code_lines, after_blank }) = self.caption.take() else {
            return;
        };
        if self.code_lines - code_lines >= SHORTEST_CAPTIONED {
            return;
        }
        if lines.end == self.text.items.len() {
            self.after_blank = after_blank;
        }
        if let Some(line) = &mut self.line {
            (line.start, line.code) = (line.start - bytes.len(), line.code - bytes.len());
        }
        self.text.string.drain(bytes);
        self.text.items.drain(lines);
    }

    pub fn banner(&mut self, title: &str) {
        self.blank();
        self.placeholder(false, &[" ", RULE, " ", title, " ", RULE]);
        let line = self.text.items.len() + 1;
        self.headings.extend(self.markers.map(|_| (format!(" {title}"), line)));
    }

    /// Gives the text to add one item of data to.
    pub fn datum(&mut self) -> &mut String {
        let length = self.text.string.len();
        match &self.line {
            Some(line) if self.in_data && length - line.code < DATA_COLUMNS => {
                self.text.string.push(' ');
            }
            _ => _ = self.indented(),
        }
        self.in_data = true;
        &mut self.text.string
    }

    pub fn bytes(&mut self, bytes: &[u8]) {
        let (words, rest) = bytes.as_chunks();
        let read = if self.isa.is_big_endian() { u64::from_be_bytes } else { u64::from_le_bytes };
        let runs = words.chunk_by(|one, next| *one == [0; 8] && one == next);
        for run in runs.flat_map(|run| run.chunks(MOST_ZERO_WORDS)) {
            let _ = match read(run[0]) {
                0 => write!(self.datum(), "U{} 0", 64 * run.len()),
                value => write!(self.datum(), "U64 {value:#x}"),
            };
        }
        rest.iter().for_each(|byte| _ = write!(self.datum(), "U8 {byte}"));
    }

    pub fn string(&mut self, bytes: &[u8]) {
        for part in bytes.chunks(DATA_COLUMNS) {
            let _ = write!(self.datum(), "\"{}\"", part.escape_ascii());
        }
    }

    /// Zeros up to an address.
    pub fn skip_to(&mut self, address: u64) {
        let _ = write!(self.flush_left(), "@0x{address:X}");
    }

    pub fn finish(mut self) -> Text {
        self.close();
        self.text
    }

    /// The text after `top`, under its title and a list of their banners. `replacements` are lines
    /// for placeholders, sorted by where those start.
    pub fn finish_with_contents(
        mut self,
        title: &str,
        mut top: Self,
        replacements: &[(usize, String)],
    ) -> Text {
        top.blank();
        top.close();
        self.close();
        let later = self.headings.into_iter().map(|(it, line)| (it, line + top.text.items.len()));
        top.headings.extend(later);
        let mut head = Self::new(self.isa);
        head.comment(false, &format!(" {title}, for Turing Complete."));
        head.comment(false, " Written by `assembler build`. Its addresses are fixed numbers,");
        head.comment(false, " so make changes in the sources and build again.");
        head.comment(false, "");
        head.comment(false, "   Line  Contents");
        head.close();
        let before = head.text.items.len() + top.headings.len() + 1;
        for (heading, line) in &top.headings {
            head.comment(false, &format!(" {:6} {heading}", before + line));
        }
        head.blank();

        let (mut text, body, mut done) = (head.finish(), &self.text.string, 0);
        text.string += &top.text.string;
        for (start, line) in replacements {
            text.string.extend([&body[done..*start], line]);
            done = body[*start..].find('\n').map_or(body.len(), |end| start + end + 1);
        }
        text.string += &body[done..];
        text.items.extend(top.text.items.into_iter().chain(self.text.items));
        checksum::add(&mut text.string, self.isa);
        text
    }
}

/// Adds what follows a comment's opening marker: ASCII, on one line, and unable to end the comment.
fn push_comment(string: &mut String, text: &str, close: &str) {
    let plain = |character: char| match character {
        ' '..='~' => character,
        _ if character.is_whitespace() => ' ',
        _ => '?',
    };
    let start = string.len();
    // A blank first, so that the marker cannot join the text to make another.
    string.push_str(if text.starts_with(char::is_whitespace) { "" } else { " " });
    match text.bytes().all(|byte| matches!(byte, b' '..=b'~')) {
        true => string.push_str(text),
        false => string.extend(text.chars().map(plain)),
    }
    string.truncate(start + string[start..].trim_end().len());
    if !close.is_empty() {
        let text = string.split_off(start);
        string.extend([&text.replace(close, " "), " ", close]);
    }
}
