//! The names, numbers, strings and blanks that programs and `spec.isa` files share.
//!
//! The game reads both character by character, with no tokens, so this is a cursor and not a lexer.

use std::borrow::Cow;
use std::ops::{Deref, DerefMut, Range};
use std::sync::LazyLock;
use symphony_files::diagnostic::{Diagnostic, Span, did_you_mean};

/// A mistake in a text whose file is not known here. It is boxed, since parsers that recurse hold
/// several results on the stack at each level.
#[derive(Clone, Debug)]
pub struct Problem(Box<Details>);

#[derive(Clone, Debug, Default)]
pub struct Details {
    pub range: Range<usize>,
    pub message: String,
    /// What to write under the range.
    pub label: String,
    pub help: Option<String>,
    /// What to write in place of the range.
    pub replacement: Option<String>,
    pub notes: Vec<String>,
}

impl Deref for Problem {
    type Target = Details;

    fn deref(&self) -> &Details {
        &self.0
    }
}

impl DerefMut for Problem {
    fn deref_mut(&mut self) -> &mut Details {
        &mut self.0
    }
}

impl Problem {
    pub fn new(range: Range<usize>, message: impl Into<String>) -> Self {
        let (message, label) = (message.into(), "here".into());
        Self(Details { range, message, label, ..Details::default() }.into())
    }

    pub fn label(mut self, label: impl Into<String>) -> Self {
        self.0.label = label.into();
        self
    }

    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.0.help = Some(help.into());
        self
    }

    pub fn replace_with(mut self, replacement: impl Into<String>) -> Self {
        self.replacement = Some(replacement.into());
        self
    }

    pub fn did_you_mean(self, meant: &str) -> Self {
        self.help(did_you_mean(meant)).replace_with(meant)
    }

    pub fn note(mut self, note: impl Into<String>) -> Self {
        self.notes.push(note.into());
        self
    }

    /// An error at `span`, which stands for the range.
    pub fn into_diagnostic(self, span: Span) -> Diagnostic {
        let Details { message, label, help, replacement, notes, .. } = *self.0;
        let diagnostic =
            Diagnostic { notes, help, ..Diagnostic::error(message).label(span, label) };
        replacement.into_iter().fold(diagnostic, |it, text| it.suggest(span, text))
    }
}

/// Bytes as text for a message.
pub fn show(bytes: &[u8]) -> Cow<'_, str> {
    // The strict check is the quicker by far.
    str::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes), Cow::Borrowed)
}

/// The comment markers of a text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Comments {
    /// What starts a comment that runs to the end of its line.
    pub line: Vec<String>,
    /// What opens each other kind, and what closes it.
    pub block: Vec<(String, String)>,
    /// Which bytes begin a marker.
    first_bytes: [bool; 256],
}

impl Comments {
    /// No marker may be empty.
    pub(crate) fn new(line: Vec<String>, block: Vec<(String, String)>) -> Self {
        let mut first_bytes = [false; 256];
        for marker in line.iter().chain(block.iter().map(|(open, _)| open)) {
            first_bytes[usize::from(marker.as_bytes()[0])] = true;
        }
        Self { line, block, first_bytes }
    }

    /// `;`, `//` and `/* */`.
    pub fn standard() -> &'static Self {
        static STANDARD: LazyLock<Comments> = LazyLock::new(|| {
            Comments::new(vec![";".into(), "//".into()], vec![("/*".into(), "*/".into())])
        });
        &STANDARD
    }

    /// Whether some marker starts with this byte.
    pub fn may_start_with(&self, byte: u8) -> bool {
        self.first_bytes[usize::from(byte)]
    }

    /// The markers of the block comment that `text` starts with.
    pub fn block_at(&self, text: &[u8]) -> Option<&(String, String)> {
        self.block.iter().find(|(open, _)| text.starts_with(open.as_bytes()))
    }

    /// The length of the comment that `text` starts with.
    fn length_at(&self, text: &[u8]) -> Option<usize> {
        if !self.may_start_with(*text.first()?) {
            return None;
        }
        if let Some((open, close)) = self.block_at(text) {
            let inside = memchr::memmem::find(&text[open.len()..], close.as_bytes());
            return Some(inside.map_or(text.len(), |inside| open.len() + inside + close.len()));
        }
        let is_comment = self.line.iter().any(|marker| text.starts_with(marker.as_bytes()));
        is_comment.then(|| memchr::memchr(b'\n', text).unwrap_or(text.len()).max(1))
    }
}

/// Why there is no number to read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum NumberError {
    Absent,
    /// A prefix with no digits, or too large.
    Malformed,
}

/// A position in a text. A method that finds nothing leaves the position as it was.
#[derive(Clone, Copy)]
pub(crate) struct Scanner<'a> {
    pub text: &'a [u8],
    pub at: usize,
    comments: &'a Comments,
}

impl<'a> Scanner<'a> {
    pub fn new(text: &'a [u8], comments: &'a Comments) -> Self {
        Self { text, at: 0, comments }
    }

    pub fn moved_to(self, at: usize) -> Self {
        Self { at, ..self }
    }

    pub fn rest(&self) -> &'a [u8] {
        &self.text[self.at..]
    }

    pub fn peek(&self) -> Option<u8> {
        self.text.get(self.at).copied()
    }

    pub fn at_end(&self) -> bool {
        self.at == self.text.len()
    }

    pub fn at_line_end(&self) -> bool {
        matches!(self.peek(), None | Some(b'\n'))
    }

    pub fn at_quote(&self) -> bool {
        matches!(self.peek(), Some(b'"' | b'\'' | b'`'))
    }

    pub fn eat(&mut self, literal: impl AsRef<[u8]>) -> bool {
        let literal = literal.as_ref();
        let found = self.rest().starts_with(literal);
        self.at += if found { literal.len() } else { 0 };
        found
    }

    /// Reads `word` if it is the whole of the next name.
    pub fn eat_word(&mut self, word: &str) -> bool {
        self.clone().name() == Some(word.as_bytes()) && self.eat(word)
    }

    pub fn take_while(&mut self, wanted: impl Fn(u8) -> bool) -> &'a [u8] {
        let rest = self.rest();
        let length = rest.iter().position(|&byte| !wanted(byte)).unwrap_or(rest.len());
        self.at += length;
        &rest[..length]
    }

    /// Reads up to the next line feed, comments or not.
    pub fn take_line(&mut self) -> &'a [u8] {
        let rest = self.rest();
        let length = memchr::memchr(b'\n', rest).unwrap_or(rest.len());
        self.at += length;
        &rest[..length]
    }

    pub fn comment(&mut self) -> Option<&'a [u8]> {
        let comment = &self.rest()[..self.comments.length_at(self.rest())?];
        self.at += comment.len();
        Some(comment)
    }

    /// Skips spaces, tabs, carriage returns and comments, and tells whether there were any.
    pub fn blanks(&mut self) -> bool {
        let start = self.at;
        loop {
            self.take_while(is_space);
            if self.comment().is_none() {
                return self.at > start;
            }
        }
    }

    pub fn blanks_and_line_ends(&mut self) {
        while self.blanks() | self.eat("\n") {}
    }

    pub fn name(&mut self) -> Option<&'a [u8]> {
        let first = self.peek()?;
        (first.is_ascii_alphabetic() || first == b'_').then(|| self.take_while(is_name_byte))
    }

    /// Reads `+` or `-`.
    pub fn sign(&mut self) -> Option<u8> {
        let sign = self.peek().filter(|byte| matches!(byte, b'+' | b'-'))?;
        self.at += 1;
        Some(sign)
    }

    pub fn unsigned(&mut self) -> Result<u64, NumberError> {
        let (radix, prefix) =
            symphony_files::number::base(self.rest()).ok_or(NumberError::Absent)?;
        let mut after = self.moved_to(self.at + prefix);
        let digits = after.take_while(|byte| byte == b'_' || char::from(byte).is_digit(radix));
        let value = symphony_files::number::value(digits, radix).ok_or(NumberError::Malformed)?;
        *self = after;
        Ok(value)
    }

    /// Reads a number with an optional sign.
    pub fn signed(&mut self) -> Result<i64, NumberError> {
        let mut after = *self;
        let negative = after.sign() == Some(b'-');
        let magnitude = i128::from(after.unsigned()?);
        let value = if negative { -magnitude } else { magnitude };
        let value = i64::try_from(value).map_err(|_| NumberError::Malformed)?;
        *self = after;
        Ok(value)
    }

    /// Reads an unsigned number, which `what` describes if it is missing.
    pub fn expect_unsigned(&mut self, what: &str) -> Result<u64, Problem> {
        self.unsigned().map_err(|error| match error {
            NumberError::Absent => self.expected(what),
            NumberError::Malformed => self.malformed_number(),
        })
    }

    pub fn malformed_number(&self) -> Problem {
        let mut after = *self;
        after.sign();
        after.eat("#");
        after.take_while(is_name_byte);
        let number = show(&self.text[self.at..after.at]);
        Problem::new(self.at..after.at, format!("`{number}` is not a valid number"))
            .label("a number needs at least one digit, and must fit in 64 bits")
    }

    pub fn expect(&mut self, literal: &str) -> Result<(), Problem> {
        if self.eat(literal) { Ok(()) } else { Err(self.expected(&format!("`{literal}`"))) }
    }

    /// Skips blanks and the line end that must follow them.
    pub fn expect_line_end(&mut self) -> Result<(), Problem> {
        self.blanks();
        if self.eat("\n") || self.at_end() {
            Ok(())
        } else {
            Err(self.expected("the end of the line"))
        }
    }

    /// Reads a string in any of the three quotes.
    pub fn string(&mut self) -> Result<Vec<u8>, Problem> {
        let Some(quote) = self.peek().filter(|_| self.at_quote()) else {
            return Err(self.expected("a string in quotes"));
        };
        let mut inside = self.moved_to(self.at + 1);
        let mut bytes = Vec::new();
        loop {
            bytes.extend(inside.take_while(|byte| byte != quote && byte != b'\\'));
            if inside.eat([quote]) {
                *self = inside;
                return Ok(bytes);
            }
            if inside.rest().len() < 2 {
                return Err(Problem::new(self.at..self.at + 1, "this string is never closed")
                    .label(format!("no {} follows this one", char::from(quote))));
            }
            bytes.push(inside.escape()?);
        }
    }

    fn escape(&mut self) -> Result<u8, Problem> {
        let start = self.at;
        let after_backslash = &self.rest()[1..];
        let hex = |byte: u8| char::from(byte).to_digit(16);
        let (length, value) = match *after_backslash {
            [byte @ (b'\\' | b'"' | b'\'' | b'`'), ..] => (1, Some(byte.into())),
            [b'x', high, low, ..] => {
                (3, hex(high).zip(hex(low)).map(|(high, low)| high * 16 + low))
            }
            [b'0'..=b'9', ..] => {
                // The game counts 8 and 9 as octal digits.
                let digits = after_backslash.iter().take(3).take_while(|b| b.is_ascii_digit());
                let value = digits.clone().fold(0, |sum, digit| sum * 8 + u32::from(digit - b'0'));
                (digits.count(), Some(value))
            }
            _ => (1, b"abtnvfr".iter().zip(7..).find(|e| *e.0 == after_backslash[0]).map(|e| e.1)),
        };
        self.at += 1 + length;
        value.and_then(|value| u8::try_from(value).ok()).ok_or_else(|| {
            Problem::new(start..self.at, "this escape is not valid").help(
                r"the escapes are \a \b \t \n \v \f \r \\, a quote, \x with two hex digits, and octal up to \377",
            )
        })
    }

    /// The next word or character, for underlining.
    pub fn next_item(&self) -> Range<usize> {
        let word = self.clone().take_while(is_name_byte).len();
        let character = self.character().map_or(1, char::len_utf8);
        self.at..self.at + if self.at_line_end() { 0 } else { word.max(character) }
    }

    fn character(&self) -> Option<char> {
        let rest = self.rest();
        rest[..rest.len().min(4)].utf8_chunks().next()?.valid().chars().next()
    }

    /// The next word or character, for a message.
    pub fn found(&self) -> String {
        match self.peek() {
            None | Some(b'\n') => "the end of the line".into(),
            Some(byte) if is_space(byte) => "a blank".into(),
            Some(_) => format!("`{}`", show(&self.text[self.next_item()])),
        }
    }

    pub fn expected(&self, what: &str) -> Problem {
        self.foreign_character().unwrap_or_else(|| {
            Problem::new(self.next_item(), format!("expected {what}, found {}", self.found()))
        })
    }

    /// The error for the next character, if it is one that only comments and strings may hold.
    pub fn foreign_character(&self) -> Option<Problem> {
        let byte = self.peek().filter(|&b| !b.is_ascii_graphic() && !is_space(b) && b != b'\n')?;
        let name = match self.character() {
            Some('\0') => "a NUL byte".into(),
            Some('\u{A0}') => "a no-break space (U+00A0)".into(),
            Some('\u{FEFF}') => "a byte order mark (BOM)".into(),
            Some(other) if other.is_control() => format!("the control character {byte:#04X}"),
            Some(other) => format!("`{other}` (U+{:04X})", u32::from(other)),
            None => format!("the byte {byte:#04X}"),
        };
        let range = self.at..self.at + self.character().map_or(1, char::len_utf8);
        let problem =
            Problem::new(range, format!("{name} is allowed only in comments and strings"));
        Some(match byte {
            0 => problem.note("this is a defect of the game: its assembler hangs on a NUL byte"),
            _ => problem.help("retype it in plain ASCII"),
        })
    }
}

/// A carriage return with more text after it, in a line comment that starts at the offset `at`.
pub fn hidden_line(comment: &[u8], at: usize) -> Option<Problem> {
    let lone = at + memchr::memchr(b'\r', comment.trim_ascii_end())?;
    Some(
        Problem::new(lone..lone + 1, "a carriage return alone does not end a line")
            .label("the comment goes on after it")
            .help("save the file with LF or CRLF line ends"),
    )
}

pub(crate) fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'\r')
}

pub(crate) fn is_name_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.')
}

/// The error for a file that was saved in a way that the game cannot read at all.
pub(crate) fn encoding_problem(text: &[u8]) -> Option<Problem> {
    match text {
        [0xEF, 0xBB, 0xBF, ..] => Some(
            Problem::new(
                0..3,
                "the file starts with a byte order mark (BOM), which the game refuses",
            )
            .label("invisible in most editors")
            .help("save it as \"UTF-8\", not \"UTF-8 with BOM\""),
        ),
        [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..] | [1..=127, 0, 1..=127, 0, ..] => Some(
            Problem::new(0..2, "the file is UTF-16, which the game cannot read")
                .note("`>` writes UTF-16 in Windows PowerShell 5; use `-o FILE` there instead")
                .help("save it as UTF-8"),
        ),
        _ => None,
    }
}
