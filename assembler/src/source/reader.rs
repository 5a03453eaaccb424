//! Reads source files and the files that they include.

use super::line::Parser;
use super::{Dialect, Kind, Module, Name, lexer};
use crate::diagnostic::{Diagnostic, FileId, Severity, Sources, Span};
use crate::files::{FileError, Files, Location};
use crate::isa::ADDRESS_SPACE;
use crate::scan::hidden_line;
use rustc_hash::FxHashMap;
use std::collections::VecDeque;
use std::rc::Rc;

/// The largest source file, in bytes.
const LARGEST_FILE: u64 = 64 << 20;
/// The most names, numbers, signs, comments and line ends in all the sources together.
const MOST_TOKENS: usize = 10_000_000;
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
    /// The macros so far whose names could be a directive's.
    pub(super) dotted_macros: Vec<Box<str>>,
    /// By their tidied names.
    included: FxHashMap<String, Rc<Module>>,
    /// The files of `.incbin` lines, likewise.
    binaries: FxHashMap<String, Rc<[u8]>>,
    /// The files being read, outermost first.
    reading: Vec<Location>,
}

impl<'a> Reader<'a> {
    /// `sources` may already hold other texts, such as the manifest.
    pub fn new(files: &'a dyn Files, dialect: Dialect<'a>, sources: Sources) -> Self {
        let (problems, wanted, titles, included, reading) = Default::default();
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
            dotted_macros: Vec::new(),
            included,
            binaries: FxHashMap::default(),
            reading,
        }
    }

    pub fn read(&mut self, location: &Location, name: &str) -> Result<Module, FileError> {
        self.wanted.push(location.clone());
        let bytes = location.read_from(self.files, LARGEST_FILE)?;
        Ok(self.parse_at(location, name, &bytes))
    }

    pub(super) fn parse_at(&mut self, location: &Location, name: &str, bytes: &[u8]) -> Module {
        self.reading.push(location.clone());
        let module = self.parse(name, bytes);
        self.reading.pop();
        module
    }

    pub fn parse(&mut self, name: &str, bytes: &[u8]) -> Module {
        let bytes = bytes.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(bytes);
        let file = self.sources.add_at(name, self.reading.last(), bytes);
        if bytes.starts_with(b"\xFF\xFE") || bytes.starts_with(b"\xFE\xFF") {
            let error =
                Diagnostic::error(format!("`{}` is saved as UTF-16", self.sources.name(file)))
                    .note(
                        "`>` in Windows PowerShell 5 writes UTF-16, as does Notepad's \"Unicode\"",
                    )
                    .help("save it as UTF-8");
            return self.give_up(file, error);
        }
        let whole = Span::new(file, 0..bytes.len());
        let (mut code, mut comments) = (Vec::new(), Vec::new());
        // Where each line ends, in those two lists.
        let mut ends = Vec::new();
        for token in lexer::lex(bytes, whole, self.dialect.isa) {
            self.tokens += 1;
            if self.tokens > MOST_TOKENS {
                let rule = format!("the limit is {MOST_TOKENS} names, numbers, signs and lines");
                let error = Diagnostic::error("the sources are too long").label(token.span, rule);
                return self.give_up(file, error);
            }
            match token.kind {
                Kind::LineEnd => ends.push((code.len(), comments.len())),
                Kind::Comment => comments.push(token.span),
                _ => code.push(token),
            }
        }
        ends.push((code.len(), comments.len()));
        if bytes.contains(&b'\r') && !bytes.contains(&b'\n') {
            self.problems.push(
                Diagnostic::warning("this file's lines end in CR alone, so it is all one line")
                    .at(whole)
                    .help("save it with LF or CRLF line ends"),
            );
        } else if bytes.contains(&b'\r') {
            // A block comment is followed by its closing marker.
            let ends_line =
                |span: &&Span| matches!(bytes.get(span.end as usize), None | Some(b'\n'));
            let hidden = |span: &Span| hidden_line(&bytes[span.range()], span.start as usize);
            self.problems.extend(comments.iter().filter(ends_line).filter_map(hidden).map(|it| {
                let span = Span::new(file, it.range.clone());
                Diagnostic { severity: Severity::Warning, ..it.into_diagnostic(span) }
            }));
        }

        let read = |reader: &mut Self, unended| {
            let mut parser = Parser::new(reader, whole, unended);
            let mut start = (0, 0);
            for &end in &ends {
                parser.line(&code[start.0..end.0], &comments[start.1..end.1]);
                start = end;
            }
            parser.finish()
        };
        let (mut body, unended) = read(self, Vec::new());
        if !unended.is_empty() {
            // Again, to end them where they were meant to end. That is for the index alone.
            let problems = self.problems.len();
            drop(body);
            body = read(self, unended).0;
            self.problems.truncate(problems);
            self.is_garbled = true;
        }
        Module { file, body }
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
        let bytes = location.read_from(self.files, ADDRESS_SPACE);
        let bytes: Rc<[u8]> = bytes.map_err(|error| Diagnostic::from(error).at(span))?.into();
        self.binaries.insert(name, bytes.clone());
        Ok(bytes)
    }

    fn give_up(&mut self, file: FileId, error: Diagnostic) -> Module {
        self.problems.push(error);
        self.is_garbled = true;
        Module { file, body: Vec::new() }
    }

    /// The file that `include PATH` means in the file being read.
    pub(super) fn include(&mut self, path: &str, span: Span) -> Result<Rc<Module>, Diagnostic> {
        let refusal = |message: String| Err(Diagnostic::error(message).at(span));
        let Some(includer) = self.reading.last() else {
            return refusal("only a source that is a file can include another".into());
        };
        let location = includer.included(path);
        let name = location.to_string();
        if let Some(module) = self.included.get(&name) {
            return Ok(module.clone());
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
        let module = self.read(&location, &name).map_err(|error| Diagnostic::from(error).at(span));
        let module = Rc::new(module?);
        self.titles.insert(module.file, format!("{path}.asm"));
        self.included.insert(name, module.clone());
        Ok(module)
    }
}
