//! `include PATH as ALIAS`: finds and reads the file, within limits.

use crate::scan::{Problem, Scanner, is_name_byte, show};
use std::ops::Range;
use symphony_files::{Files, Location, MAX_TEXT_BYTES};

const LONGEST_ALIAS: usize = 255;
const DEEPEST: usize = 64;
const MOST_INCLUDES: usize = 10_000;

pub(super) struct Include<'t> {
    path: &'t [u8],
    pub alias: &'t [u8],
    pub range: Range<usize>,
}

impl<'t> Include<'t> {
    /// Reads what follows the word `include`.
    pub fn read(scanner: &mut Scanner<'t>) -> Result<Self, Problem> {
        scanner.blanks();
        let start = scanner.at;
        let path = scanner.take_while(|byte| is_name_byte(byte) || matches!(byte, b'/' | b'\\'));
        let range = start..scanner.at;
        if matches!(path.last(), None | Some(b'/' | b'\\')) {
            return Err(scanner
                .expected("a file's name")
                .help("write it with no quotes and no `.asm`"));
        }
        scanner.blanks();
        let mut alias = path.rsplit(|byte| matches!(byte, b'/' | b'\\')).next().unwrap_or(path);
        if scanner.eat_word("as") {
            scanner.blanks();
            alias = scanner.take_while(|byte| is_name_byte(byte) && byte != b'.');
            if alias.is_empty() {
                return Err(scanner.expected("an alias"));
            }
            scanner.blanks();
        } else if alias.contains(&b'.') {
            return Err(Problem::new(range, "a file name with a dot needs `as ALIAS`")
                .help("leave out `.asm`, which the game adds"));
        }
        if alias.len() > LONGEST_ALIAS {
            return Err(Problem::new(
                range,
                format!("an alias may have at most {LONGEST_ALIAS} characters"),
            ));
        }
        if !scanner.at_line_end() {
            let rule = "a path has only letters, digits and `_ . / \\`, and an alias has no dot";
            return Err(scanner.expected("the end of the line").note(rule));
        }
        Ok(Self { path, alias, range })
    }
}

/// The files being read, outermost first, and what has been spent on includes.
#[derive(Default)]
pub(super) struct Nest<'f> {
    files: Option<&'f dyn Files>,
    open: Vec<Location>,
    /// Every file that has been included.
    pub read: Vec<Location>,
    count: usize,
    bytes: u64,
}

impl<'f> Nest<'f> {
    /// A text that is in no file cannot include anything.
    pub fn new(top: Option<(&'f dyn Files, &Location)>) -> Self {
        let (files, top) = top.unzip();
        Self { files, open: top.into_iter().cloned().collect(), ..Self::default() }
    }

    /// The file that is being read.
    pub fn current(&self) -> Option<&Location> {
        self.open.last()
    }

    /// Gives the file's name and text. Call [`Self::leave`] at its end.
    pub fn enter(&mut self, include: &Include) -> Result<(String, Vec<u8>), Problem> {
        let problem = |message: String| Problem::new(include.range.clone(), message);
        let Some((files, includer)) = self.files.zip(self.open.last()) else {
            return Err(problem(
                "`include` works only in a program that is read from a file".into(),
            ));
        };
        let file = includer.included(&show(include.path));
        let name = file.to_string();
        if self.open.iter().any(|open| open.to_string() == name) {
            return Err(problem(format!("`{name}` includes itself")));
        }
        self.count += 1;
        if self.open.len() > DEEPEST || self.is_exhausted() {
            return Err(problem("too much is included".into()).note(format!(
                "the limits are {DEEPEST} levels, {MOST_INCLUDES} includes and {} MiB of text",
                MAX_TEXT_BYTES >> 20
            )));
        }
        let text = file.read(files, MAX_TEXT_BYTES).map_err(|error| problem(error.to_string()))?;
        self.bytes += text.len() as u64;
        self.read.push(file.clone());
        self.open.push(file);
        Ok((name, text))
    }

    /// `imported` is the size of the names that the file passes up.
    pub fn leave(&mut self, imported: usize) {
        self.bytes += imported as u64;
        self.open.pop();
    }

    pub fn is_exhausted(&self) -> bool {
        self.count > MOST_INCLUDES || self.bytes > MAX_TEXT_BYTES
    }
}
