//! Every name of a program: where it is defined, what it came to, and where it is used.

use std::collections::BTreeMap;
use std::ops::Range;
use symphony_files::diagnostic::{FileId, Sources, Span};

/// The names of a program, whether or not it builds.
///
/// It follows the text. A name in a branch that was not taken, or in a macro that is never called,
/// is in it too, though without a value.
#[derive(Clone, Debug, Default)]
pub struct Index {
    pub(crate) sources: Sources,
    pub(crate) definitions: Vec<Definition>,
    /// Sorted by place.
    pub(crate) references: Vec<Reference>,
    /// The uses of names that nothing defines, as in `defined(DEBUG)`.
    pub unknown: Vec<Span>,
    /// The files that `.use` and `include` name, with the places of those names.
    pub links: Vec<(Span, FileId)>,
    /// The text of each line of the headers.
    pub(crate) comments: Vec<Span>,
    /// For each file, its opening comment.
    pub(crate) openings: Vec<(FileId, Range<u32>)>,
    /// For the routines and macros whose headers are known to be false.
    pub(crate) corrections: BTreeMap<DefinitionId, Correction>,
}

/// What a header's list of clobbered registers should be.
#[derive(Clone, Debug)]
pub(crate) struct Correction {
    /// The list as it is written.
    pub list: Span,
    pub text: String,
    /// The registers that it leaves out.
    pub omitted: String,
}

/// One [`Definition`] of an [`Index`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct DefinitionId(pub(crate) u32);

/// A place that gives a name its meaning. There is one, however often a macro expands it.
#[derive(Clone, Debug)]
pub struct Definition {
    /// As written: `score`, `.loop`, or the `x` of a record.
    pub name: Box<str>,
    /// As the top file would write it: `routine.loop`, `Actor.x`. In a macro or a repeat, a local
    /// has only its own name.
    pub full_name: Box<str>,
    /// What sort of thing it is.
    pub kind: DefinitionKind,
    /// The name. `None` for what no text spells: an asset's names, a `-D`, a record's `size`.
    pub span: Option<Span>,
    /// The line that declares it, without its comment.
    pub declaration: Option<Span>,
    /// All of it: a routine up to the next, a macro or a record to its end.
    pub extent: Option<Span>,
    /// A label's or a variable's address, a field's offset. `None` if it was never worked out, or
    /// if the calls of its macro give it several.
    pub value: Option<Value>,
    /// The bytes of a variable, a field, a record or an asset.
    pub size: Option<u64>,
    /// The record that is the type of a variable's or a field's elements.
    pub record: Option<DefinitionId>,
    /// The routine, macro or record that it belongs to.
    pub parent: Option<DefinitionId>,
    /// The first definition of this name in this scope. Branches of an `.if` may each have one.
    pub first: DefinitionId,
    /// Whether it is in a file of the library.
    pub is_library: bool,
    /// Its lines in `Index::comments`.
    pub(crate) header: Range<u32>,
}

/// What a [`Definition`] defines.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DefinitionKind {
    /// `name:`
    Label,
    /// `const`, a record's `size`, or a constant of the manifest or of an asset.
    Constant,
    /// A line of an `.enum`.
    Member,
    /// A line of a `.ram` block.
    Variable,
    /// `.record`
    Record,
    /// A line of a `.record`.
    Field,
    /// `.macro`
    Macro,
    /// A macro's parameter, or the index of a `.repeat`.
    Parameter,
    /// A picture or a map.
    Asset,
}

/// What a name came to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Value {
    /// A number or an address.
    Number(i64),
    /// An entry of one of the ISA's fields.
    Register(Box<str>),
    /// With anything that is not UTF-8 replaced.
    String(Box<str>),
}

/// A use of a name. Each part of `ball.y`, `routine.loop` or `alias.name` is one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reference {
    /// The text, which is its definition's [`name`](Definition::name).
    pub span: Span,
    /// Of several in the branches of an `.if`, the one that was taken.
    pub definition: DefinitionId,
}

impl Index {
    /// The texts that its spans point into. Their order is that of `Program::files`.
    pub fn sources(&self) -> &Sources {
        &self.sources
    }

    /// Every definition. Those of one file are in its order.
    pub fn definitions(&self) -> impl Iterator<Item = (DefinitionId, &Definition)> {
        (0..).map(DefinitionId).zip(&self.definitions)
    }

    /// Every use of a name that has a definition, sorted by place.
    pub fn references(&self) -> &[Reference] {
        &self.references
    }

    /// What the top file means by a name that is not a macro's.
    pub fn find(&self, full_name: &str) -> Option<DefinitionId> {
        use DefinitionKind::{Macro, Parameter};
        let named = self.definitions().filter(|(_, it)| *it.full_name == *full_name);
        let named = named.filter(|(_, it)| !matches!(it.kind, Macro | Parameter));
        named.min_by_key(|(_, it)| (it.value.is_none(), it.is_library)).map(|(id, _)| id)
    }

    /// The definition whose name, or a use of it, has the byte at `offset` or ends just before it.
    pub fn at(&self, file: FileId, offset: u32) -> Option<Reference> {
        let after =
            self.references.partition_point(|it| (it.span.file, it.span.start) <= (file, offset));
        let used = self.references[..after].last().copied();
        let defined = self
            .definitions()
            .filter_map(|(id, it)| Some(Reference { span: it.span?, definition: id }));
        used.into_iter().chain(defined).find(|it| holds(it.span, file, offset))
    }

    /// The uses of a definition and of its namesakes in other branches.
    pub fn uses(&self, id: DefinitionId) -> impl Iterator<Item = Span> {
        let first = self[id].first;
        self.references
            .iter()
            .filter(move |it| self[it.definition].first == first)
            .map(|it| it.span)
    }

    /// A record's fields and size, a macro's parameters and locals, or a routine's locals.
    pub fn children(&self, id: DefinitionId) -> impl Iterator<Item = (DefinitionId, &Definition)> {
        self.definitions().filter(move |(_, it)| it.parent == Some(id))
    }

    /// The macro or else the routine that a place is in, whose locals can be named there.
    pub fn enclosing(&self, file: FileId, offset: u32) -> Option<DefinitionId> {
        let around = self.definitions().filter(|(_, it)| {
            let is_routine = it.kind == DefinitionKind::Label && !it.name.starts_with('.');
            (is_routine || it.kind == DefinitionKind::Macro)
                && it.extent.is_some_and(|extent| holds(extent, file, offset))
        });
        around.max_by_key(|(_, it)| (it.kind == DefinitionKind::Macro, it.extent)).map(|(id, _)| id)
    }

    /// The comment just above a definition and the one that ends its line, without their markers.
    /// A list of clobbered registers that leaves some out is corrected.
    pub fn header(&self, id: DefinitionId) -> String {
        let correction = self.corrections.get(&id);
        let note = correction.map(|it| format!("\n(The source leaves out {}.)", it.omitted));
        self.comment(&self[id].header, correction) + &note.unwrap_or_default()
    }

    /// The same two, apart.
    pub(crate) fn header_parts(&self, id: DefinitionId) -> (String, String) {
        let Definition { header, span, .. } = &self[id];
        let is_above = |&line: &u32| Some(self.comments[line as usize]) < *span;
        let middle = header.start + header.clone().take_while(is_above).count() as u32;
        (self.comment(&(header.start..middle), None), self.comment(&(middle..header.end), None))
    }

    /// The comment that a file opens with.
    pub fn opening(&self, file: FileId) -> String {
        let lines = self.openings.iter().find(|(it, _)| *it == file);
        lines.map(|(_, lines)| self.comment(lines, None)).unwrap_or_default()
    }

    /// The text of each of some lines of the headers.
    pub(crate) fn lines(&self, lines: &Range<u32>) -> &[Span] {
        &self.comments[lines.start as usize..lines.end as usize]
    }

    fn comment(&self, lines: &Range<u32>, correction: Option<&Correction>) -> String {
        let line = |&span: &Span| {
            let mut text = String::from_utf8_lossy(self.sources.slice(span));
            if let Some(Correction { list, text: new, .. }) = correction
                && holds(span, list.file, list.start)
            {
                let start = (list.start - span.start) as usize;
                text.to_mut().replace_range(start..start + list.range().len(), new);
            }
            text.strip_prefix(' ').unwrap_or(&text).trim_end().to_owned()
        };
        self.lines(lines).iter().map(line).collect::<Vec<_>>().join("\n")
    }
}

impl std::ops::Index<DefinitionId> for Index {
    type Output = Definition;

    fn index(&self, id: DefinitionId) -> &Definition {
        &self.definitions[id.0 as usize]
    }
}

fn holds(span: Span, file: FileId, offset: u32) -> bool {
    span.file == file && (span.start..=span.end).contains(&offset)
}
