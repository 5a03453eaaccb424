//! Reads source files and the files that they include.

mod file;

use super::grammar::State;
use super::{Dialect, Module, Name, TokenKind, Words, lexer};
use file::{MOST_TOKENS, TooLong};
use rustc_hash::FxHashMap;
use std::collections::VecDeque;
use std::rc::Rc;
use std::sync::Arc;
use symphony_files::diagnostic::{Diagnostic, FileId, Severity, Sources, Span};
use symphony_files::{BOM, FileError, Files, Location};
use symphony_isa::{ADDRESS_SPACE, hidden_line};

/// The largest source file, in bytes.
const LARGEST_FILE: u64 = 64 << 20;
/// A generous guess at how much text goes with each new name.
const BYTES_PER_WORD: usize = 32;
/// How deep includes may nest.
const DEEPEST_INCLUDE: usize = 64;
/// The most files that may be included.
const MOST_INCLUDES: usize = 4096;

pub(crate) struct Reader<'a> {
    pub(super) files: &'a dyn Files,
    pub dialect: Dialect<'a>,
    pub sources: Sources,
    pub problems: Vec<Diagnostic>,
    /// Whether a wrong encoding or something left open has hidden much of a file.
    pub is_garbled: bool,
    /// How many tokens have been read.
    pub tokens: usize,
    /// Every file asked for, found or not.
    pub wanted: Vec<Location>,
    /// What the text calls each file: unlike its name, the same wherever it is built from.
    pub titles: FxHashMap<FileId, String>,
    /// The names on `.use` lines whose files are still to be read.
    pub(super) asked: VecDeque<Name>,
    pub(super) state: State,
    pub words: Words,
    /// The files of `include` lines.
    pub included: Vec<Module>,
    /// Their places in that list, by their tidied names.
    included_by_name: FxHashMap<String, usize>,
    /// The files of `.incbin` lines, likewise.
    binaries: FxHashMap<String, Rc<[u8]>>,
    /// The files being read, outermost first.
    reading: Vec<Location>,
}

impl<'a> Reader<'a> {
    /// `sources` may already hold other texts, such as the manifest.
    pub fn new(files: &'a dyn Files, dialect: Dialect<'a>, sources: Sources) -> Self {
        let (problems, wanted, titles, included, reading) = Default::default();
        // The ISA's own words get the lowest numbers, which keeps tables of them short.
        let words = Words::default();
        dialect.isa.field_entries().for_each(|entry| drop(words.get(entry)));
        Self {
            files,
            dialect,
            sources,
            problems,
            is_garbled: false,
            tokens: 0,
            wanted,
            titles,
            asked: VecDeque::new(),
            state: State::new(&words),
            words,
            included,
            included_by_name: FxHashMap::default(),
            binaries: FxHashMap::default(),
            reading,
        }
    }

    pub fn read(&mut self, location: &Location, name: &str) -> Result<Module, FileError> {
        self.wanted.push(location.clone());
        let bytes = location.read(self.files, LARGEST_FILE)?.into();
        Ok(self.parse_at(location, name, bytes))
    }

    pub(super) fn parse_at(&mut self, location: &Location, name: &str, bytes: Arc<[u8]>) -> Module {
        self.reading.push(location.clone());
        let module = self.parse(name, bytes);
        self.reading.pop();
        module
    }

    pub fn parse(&mut self, name: &str, bytes: Arc<[u8]>) -> Module {
        let bytes = &bytes.strip_prefix(BOM.as_bytes()).map(Arc::from).unwrap_or(bytes);
        let file = self.sources.add_at(name, self.reading.last(), bytes.clone());
        if bytes.starts_with(b"\xFF\xFE") || bytes.starts_with(b"\xFE\xFF") {
            return self.refuse_utf_16(file);
        }
        self.words.reserve(bytes.len().min(MOST_TOKENS * 2) / BYTES_PER_WORD);
        let (whole, problems) = (Span::new(file, 0..bytes.len()), self.problems.len());
        match file::parse(self, bytes, whole) {
            Ok(module) => {
                self.warn_of_carriage_returns(bytes, whole);
                module
            }
            Err(TooLong(last)) => {
                self.problems.truncate(problems);
                self.refuse_length(last)
            }
        }
    }

    fn refuse_utf_16(&mut self, file: FileId) -> Module {
        let error = Diagnostic::error(format!("`{}` is saved as UTF-16", self.sources.name(file)))
            .note("`>` in Windows PowerShell 5 writes UTF-16, as does Notepad's \"Unicode\"")
            .help("save it as UTF-8");
        self.give_up(file, error)
    }

    fn refuse_length(&mut self, last: Span) -> Module {
        let rule = format!("the limit is {MOST_TOKENS} names, numbers, signs and lines");
        self.give_up(last.file, Diagnostic::error("the sources are too long").label(last, rule))
    }

    /// A CR that is not before an LF ends no line, whatever an editor shows.
    fn warn_of_carriage_returns(&mut self, bytes: &[u8], whole: Span) {
        let mut after_each = bytes.split(|&byte| byte == b'\r').skip(1);
        if !bytes.contains(&b'\r') || after_each.all(|after| after.starts_with(b"\n")) {
            return;
        }
        if !bytes.contains(&b'\n') {
            let warning =
                Diagnostic::warning("this file's lines end in CR alone, so it is all one line");
            return self.problems.push(warning.at(whole).help("save it with LF or CRLF line ends"));
        }
        let tokens = lexer::lex(bytes, whole, self.dialect.isa);
        let comments =
            tokens.filter(|token| token.kind == TokenKind::Comment).map(|token| token.span);
        // A block comment is followed by its closing marker.
        let ends_line = |span: &Span| matches!(bytes.get(span.end as usize), None | Some(b'\n'));
        let hidden = |span: Span| hidden_line(&bytes[span.range()], span.start as usize);
        self.problems.extend(comments.filter(ends_line).filter_map(hidden).map(|it| {
            let span = Span::new(whole.file, it.range.clone());
            Diagnostic { severity: Severity::Warning, ..it.into_diagnostic(span) }
        }));
    }

    /// The bytes that `.incbin "PATH"` means in the file being read.
    pub(super) fn binary(&mut self, path: &str, span: Span) -> Result<Rc<[u8]>, Diagnostic> {
        let refusal = |message: &str| Diagnostic::error(message).at(span);
        let includer = self.reading.last();
        let includer =
            includer.ok_or_else(|| refusal("only a source that is a file can include another"))?;
        let location = includer.parent().join(path).without_dots();
        let name = location.to_string();
        if let Some(bytes) = self.binaries.get(&name) {
            return Ok(bytes.clone());
        }
        let so_far: usize = self.binaries.values().map(|bytes| bytes.len()).sum();
        if so_far as u64 > LARGEST_FILE || self.wanted.len() > MOST_INCLUDES {
            return Err(refusal(&format!(
                "more than {MOST_INCLUDES} files or 64 MiB are included"
            )));
        }
        self.wanted.push(location.clone());
        let bytes = location.read(self.files, ADDRESS_SPACE);
        let bytes: Rc<[u8]> = bytes.map_err(|error| Diagnostic::from(error).at(span))?.into();
        self.binaries.insert(name, bytes.clone());
        Ok(bytes)
    }

    fn give_up(&mut self, file: FileId, error: Diagnostic) -> Module {
        self.problems.push(error);
        self.is_garbled = true;
        Module { file, body: Vec::new(), doubtful: Vec::new() }
    }

    /// The file that `include PATH` means in the file being read.
    pub(super) fn include(&mut self, path: &str, span: Span) -> Result<usize, Box<Diagnostic>> {
        let refusal = |message: String| Err(Diagnostic::error(message).at(span).into());
        let Some(includer) = self.reading.last() else {
            return refusal("only a source that is a file can include another".into());
        };
        let location = includer.included(path);
        let name = location.to_string();
        if let Some(&place) = self.included_by_name.get(&name) {
            return Ok(place);
        }
        if self.reading.iter().any(|open| open.to_string() == name) {
            return refusal(format!("`{name}` includes itself"));
        }
        if self.reading.len() > DEEPEST_INCLUDE {
            return refusal(format!("includes are nested more than {DEEPEST_INCLUDE} deep"));
        }
        if self.wanted.len() > MOST_INCLUDES {
            return refusal(format!("more than {MOST_INCLUDES} files are included"));
        }
        let module = self
            .read(&location, &name)
            .map_err(|error| Box::new(Diagnostic::from(error).at(span)))?;
        self.titles.insert(module.file, format!("{path}.asm"));
        self.included_by_name.insert(name, self.included.len());
        self.included.push(module);
        Ok(self.included.len() - 1)
    }
}
