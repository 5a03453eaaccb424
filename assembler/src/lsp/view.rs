//! What a request sees: one open text, its tokens, and the analysis of its program.

use super::built::Built;
use super::client::Client;
use super::protocol::{FileRange, RequestError, parameter};
use super::text::Text;
use super::workspace::{Document, Language, Workspace};
use super::{library, uri};
use rustc_hash::FxHashMap;
use serde_json::Value;
use std::path::Path;
use std::rc::Rc;
use symphony_files::Location;
use symphony_files::diagnostic::{FileId, Sources, Span};
use symphony_language::editing::{Token, TokenKind, Word, WordKind, tokens};
use symphony_language::index::{Index, Reference};

pub struct View<'a> {
    pub workspace: &'a Workspace,
    pub document: &'a Document,
    pub params: &'a Value,
    pub built: Rc<Built>,
    /// `None` if the program's manifest or ISA cannot be read.
    pub file: Option<FileId>,
    /// Only a source has any.
    pub tokens: Vec<Token<'a>>,
}

impl<'a> View<'a> {
    pub fn new(workspace: &'a Workspace, document: &'a Document, params: &'a Value) -> Self {
        let built = workspace.built(&workspace.target(document));
        let text = &document.text.bytes;
        let file = built.file(&document.path);
        let file = file.filter(|&file| built.index().sources().bytes(file) == text);
        let is_source = document.language() == Language::Source;
        let tokens = if is_source { tokens(text, built.isa()) } else { Vec::new() };
        Self { workspace, document, params, built, file, tokens }
    }

    pub fn client(&self) -> &Client {
        &self.workspace.client
    }

    pub fn index(&self) -> &Index {
        self.built.index()
    }

    /// The offset of the request's position.
    pub fn cursor(&self) -> Result<usize, RequestError> {
        Ok(self.document.text.offset(parameter(self.params, "/position")?))
    }

    /// The name at the cursor, and what it means.
    pub fn name(&self) -> Result<Option<Reference>, RequestError> {
        let cursor = self.cursor()? as u32;
        Ok(self.file.and_then(|file| self.index().at(file, cursor)))
    }

    /// The file that a `.use` or an `include` at the cursor names.
    pub fn link(&self) -> Result<Option<(Span, FileId)>, RequestError> {
        let cursor = self.cursor()? as u32;
        let holds = |it: &Span| Some(it.file) == self.file && (it.start..=it.end).contains(&cursor);
        Ok(self.index().links.iter().copied().find(|(span, _)| holds(span)))
    }

    /// The tokens that start before an offset in its line, from the first after any labels.
    pub fn statement_before(&self, offset: usize) -> &[Token<'a>] {
        let before = &self.tokens[..self.tokens.partition_point(|it| it.start < offset)];
        let start = before.iter().rposition(|it| it.kind == TokenKind::LineEnd);
        after_labels(&before[start.map_or(0, |end| end + 1)..])
    }

    /// What a name that the program does not define means, at the start of a statement or later.
    pub fn word(&self, name: &str, is_head: bool, is_called: bool) -> Option<&Word> {
        use WordKind::*;
        let kinds: &[_] = match (is_head, is_called) {
            (true, _) => &[Instruction, Directive, Width, Register],
            (_, true) => &[Function, Register],
            _ => &[Register, Width],
        };
        kinds.iter().find_map(|&kind| self.built.vocabulary().find(kind, name))
    }
}

pub fn after_labels<'t, 'a>(mut line: &'t [Token<'a>]) -> &'t [Token<'a>] {
    loop {
        line = match line {
            [first, rest @ ..] if first.is("pub") && !rest.is_empty() => rest,
            [first, rest @ ..] if first.kind == TokenKind::Comment => rest,
            [name, colon, rest @ ..] if name.kind == TokenKind::Name && colon.is(":") => rest,
            _ => return line,
        }
    }
}

/// Turns the spans of one [`Sources`] into places that the editor can open.
pub struct Locator<'a> {
    workspace: &'a Workspace,
    sources: &'a Sources,
    files: FxHashMap<FileId, Option<(String, Text)>>,
}

impl<'a> Locator<'a> {
    pub fn new(workspace: &'a Workspace, sources: &'a Sources) -> Self {
        Self { workspace, sources, files: FxHashMap::default() }
    }

    pub fn locate(&mut self, span: Span) -> Option<FileRange> {
        let known = self.files.entry(span.file).or_insert_with(|| {
            let bytes = self.sources.bytes(span.file);
            let path = match self.sources.location(span.file)? {
                Location::Disk(path) => path.clone(),
                Location::Bundle(path) => library::copy(path, bytes).ok()?,
            };
            let has_bom = self.workspace.document(&path).is_some_and(|it| it.has_bom);
            Some((uri_of(self.workspace, &path), Text::new(bytes.clone(), has_bom)))
        });
        let (uri, text) = known.as_ref()?;
        Some(FileRange { uri: uri.clone(), range: text.range(span.range()) })
    }
}

/// An open file's is spelt as the editor spelt it.
pub fn uri_of(workspace: &Workspace, path: &Path) -> String {
    workspace.document(path).map_or_else(|| uri::of_path(path), |open| open.uri.clone())
}
