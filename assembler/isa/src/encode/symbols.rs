//! The labels and constants of a program, a scope for each file.

use super::names::{Constant, LabelId, Names};
use rustc_hash::{FxHashMap, FxHashSet};
use std::ops::{Index, IndexMut};
use std::rc::Rc;
use symphony_files::diagnostic::{FileId, Span};

/// A name that one file uses or defines as a label.
pub(super) struct Label {
    pub name: Rc<[u8]>,
    pub file: FileId,
    pub definition: Option<Definition>,
    /// When it was first used, an earlier `include` had this name as its alias.
    pub named_like_alias: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Definition {
    /// The label that is placed: itself, or the included file's label that it stands for.
    pub label: LabelId,
    /// The number of the item that places it.
    pub item: usize,
    pub span: Span,
    pub public: bool,
    /// The item of the same label in an earlier include under the same alias.
    pub twin: Option<usize>,
}

#[derive(Default)]
pub(super) struct Labels {
    all: Vec<Label>,
    /// The latest item of each included label, by its name as the top file would write it.
    latest: FxHashMap<Vec<u8>, usize>,
    /// For each included file, the number of the first item after it.
    pub file_ends: FxHashMap<FileId, usize>,
    /// The constants of every file, only to explain an undefined label.
    pub constants: FxHashMap<(FileId, Rc<[u8]>), Span>,
}

impl Labels {
    pub fn len(&self) -> usize {
        self.all.len()
    }

    pub fn iter(&self) -> impl Iterator<Item = &Label> {
        self.all.iter()
    }
}

impl Index<LabelId> for Labels {
    type Output = Label;

    fn index(&self, id: LabelId) -> &Label {
        &self.all[id.0 as usize]
    }
}

impl IndexMut<LabelId> for Labels {
    fn index_mut(&mut self, id: LabelId) -> &mut Label {
        &mut self.all[id.0 as usize]
    }
}

#[derive(Clone, Copy)]
pub(super) struct NamedConstant {
    pub value: Constant,
    pub public: bool,
}

/// The names that one file can see so far.
pub(super) struct Scope {
    pub file: FileId,
    /// The aliases that lead here, as in `a.b.`.
    pub prefix: Vec<u8>,
    pub constants: FxHashMap<Rc<[u8]>, NamedConstant>,
    labels: FxHashMap<Rc<[u8]>, LabelId>,
    aliases: FxHashSet<Vec<u8>>,
}

impl Scope {
    pub fn new(file: FileId, prefix: Vec<u8>) -> Self {
        let (constants, labels, aliases) = Default::default();
        Self { file, prefix, constants, labels, aliases }
    }

    pub fn label(&mut self, name: &[u8], labels: &mut Labels) -> LabelId {
        self.labels.get(name).copied().unwrap_or_else(|| self.new_label(name.into(), labels))
    }

    pub fn define(
        &self,
        label: LabelId,
        item: usize,
        span: Span,
        public: bool,
        labels: &mut Labels,
    ) {
        let full_name =
            (!self.prefix.is_empty()).then(|| [&self.prefix, &*labels[label].name].concat());
        let twin = full_name.and_then(|name| labels.latest.insert(name, item));
        labels[label].definition = Some(Definition { label, item, span, public, twin });
    }

    pub fn has_defined_label(&self, name: &[u8], labels: &Labels) -> bool {
        self.labels.get(name).is_some_and(|&id| labels[id].definition.is_some())
    }

    fn new_label(&mut self, name: Rc<[u8]>, labels: &mut Labels) -> LabelId {
        let id = LabelId(labels.all.len() as u32);
        let named_like_alias = self.aliases.contains(&*name);
        self.labels.insert(name.clone(), id);
        labels.all.push(Label { name, file: self.file, definition: None, named_like_alias });
        id
    }

    /// Makes the `pub` names of an included file visible as `alias.name`, and counts their bytes.
    pub fn import(&mut self, alias: &[u8], included: Scope, labels: &mut Labels) -> usize {
        let mut size = 0;
        let mut qualified = |name: &[u8]| {
            size += alias.len() + name.len();
            Rc::<[u8]>::from([alias, b".", name].concat())
        };
        for (name, constant) in included.constants.iter().filter(|(_, constant)| constant.public) {
            self.constants.insert(qualified(name), *constant);
        }
        for (name, &id) in &included.labels {
            if let Some(definition) = labels[id].definition.filter(|definition| definition.public) {
                // After a second include under one alias, the name means the later copy.
                let name = qualified(name);
                let mut id = self.label(&name, labels);
                if labels[id].definition.is_some() {
                    id = self.new_label(name, labels);
                }
                labels[id].definition = Some(definition);
            }
        }
        self.aliases.insert(alias.to_vec());
        size
    }
}

/// A scope as an instruction sees it.
pub(super) struct Visible<'a> {
    pub scope: &'a mut Scope,
    pub labels: &'a mut Labels,
}

impl Names for Visible<'_> {
    fn constant(&self, name: &[u8]) -> Option<Constant> {
        self.scope.constants.get(name).map(|constant| constant.value)
    }

    fn label(&mut self, name: &[u8]) -> LabelId {
        self.scope.label(name, self.labels)
    }
}
