//! The scopes of the text, as `symbols` has those of the expansion, and what a name means in them.

use crate::diagnostic::Span;
use crate::index::{DefinitionId, DefinitionKind, Index, Reference};
use compact_str::CompactString;
use rustc_hash::FxHashMap;

pub(super) type ScopeId = u32;

pub(super) const PROGRAM: ScopeId = 0;
pub(super) const LIBRARY: ScopeId = 1;
/// A name is split at no more than this many of its dots.
const MOST_PARTS: usize = 64;

/// Where the walk has got to.
#[derive(Clone, Copy, Default)]
pub(super) struct Position {
    pub scope: ScopeId,
    /// The last plain label.
    pub routine: Option<DefinitionId>,
    /// The macro whose body this is.
    pub in_macro: Option<DefinitionId>,
}

/// A name where it is used.
#[derive(Clone, Copy)]
pub(super) struct Use<'a> {
    pub name: &'a str,
    pub span: Span,
    pub position: Position,
    /// Whether it starts its line, and so is an instruction unless it is a macro.
    pub is_head: bool,
}

pub(super) enum Kind {
    /// With the aliases that lead to it.
    File(String),
    Macro,
    Repeat,
}

struct Scope<'a> {
    kind: Kind,
    outer: Option<ScopeId>,
    file: ScopeId,
    /// The first definition of each name, and the one that its uses mean.
    names: FxHashMap<CompactString, [DefinitionId; 2]>,
    includes: FxHashMap<&'a str, ScopeId>,
}

pub(super) struct Scopes<'a> {
    all: Vec<Scope<'a>>,
    files: FxHashMap<String, ScopeId>,
    /// The program's macros and the library's.
    macros: [FxHashMap<CompactString, [DefinitionId; 2]>; 2],
}

impl<'a> Scopes<'a> {
    pub fn new() -> Self {
        let mut scopes =
            Self { all: Vec::new(), files: Default::default(), macros: Default::default() };
        scopes.open(Kind::File(String::new()), None);
        scopes.open(Kind::File(String::new()), Some(PROGRAM));
        scopes
    }

    fn scope(&self, id: ScopeId) -> &Scope<'a> {
        &self.all[id as usize]
    }

    pub fn open(&mut self, kind: Kind, outer: Option<ScopeId>) -> ScopeId {
        let id = self.all.len() as ScopeId;
        let file = match &kind {
            Kind::File(prefix) => {
                self.files.entry(prefix.clone()).or_insert(id);
                id
            }
            _ => outer.map_or(id, |outer| self.file_of(outer)),
        };
        let (names, includes) = Default::default();
        self.all.push(Scope { kind, outer, file, names, includes });
        id
    }

    pub fn file_of(&self, scope: ScopeId) -> ScopeId {
        self.scope(scope).file
    }

    /// The scope of the file that some aliases lead to.
    pub fn of_file(&self, prefix: &str) -> Option<ScopeId> {
        self.files.get(prefix).copied()
    }

    pub fn include(&mut self, includer: ScopeId, alias: &'a str, included: ScopeId) {
        self.all[includer as usize].includes.entry(alias).or_insert(included);
    }

    pub fn full_name(&self, scope: ScopeId, key: &str) -> String {
        match &self.scope(scope).kind {
            Kind::File(prefix) => [prefix, key].concat(),
            _ => key.into(),
        }
    }

    /// Gives the first definition of the name.
    pub fn define(
        &mut self,
        scope: ScopeId,
        key: &str,
        kind: DefinitionKind,
        id: DefinitionId,
    ) -> DefinitionId {
        let names = match kind {
            DefinitionKind::Macro => &mut self.macros[usize::from(scope == LIBRARY)],
            _ => &mut self.all[scope as usize].names,
        };
        names.entry(key.into()).or_insert([id; 2])[0]
    }

    /// Makes the uses of a name mean this one of its definitions.
    pub fn prefer(&mut self, scope: ScopeId, key: &str, id: DefinitionId) {
        self.all[scope as usize].names.get_mut(key).into_iter().for_each(|it| it[1] = id);
    }

    /// The same for a macro.
    pub fn prefer_macro(&mut self, scope: ScopeId, name: &str, id: DefinitionId) {
        self.macros[usize::from(scope == LIBRARY)]
            .get_mut(name)
            .into_iter()
            .for_each(|it| it[1] = id);
    }

    pub fn has(&self, scope: ScopeId, key: &str) -> bool {
        self.own(scope, key).is_some()
    }

    pub fn own(&self, scope: ScopeId, key: &str) -> Option<DefinitionId> {
        Some(self.scope(scope).names.get(key)?[1])
    }

    /// A parameter or an index that is in sight.
    pub fn parameter(&self, name: &str, mut scope: ScopeId, index: &Index) -> Option<DefinitionId> {
        while scope != self.file_of(scope) {
            if let Some(id) = self.own(scope, name) {
                return (index[id].kind == DefinitionKind::Parameter).then_some(id);
            }
            scope = self
                .scope(scope)
                .outer
                .filter(|_| matches!(self.scope(scope).kind, Kind::Repeat))?;
        }
        None
    }

    /// What has exactly this name.
    pub fn meaning(&self, used: &Use, index: &Index) -> Option<DefinitionId> {
        let Use { name, position, .. } = *used;
        let is_local = name.starts_with('.');
        let mut next = Some(position.scope);
        while let Some(id) = next {
            let scope = self.scope(id);
            next = match scope.kind {
                Kind::File(_) if is_local => {
                    let routine = position.routine.map_or("", |it| &index[it].name);
                    return self.own(id, &(CompactString::new(routine) + name));
                }
                Kind::Macro => (!is_local).then_some(scope.file),
                _ => scope.outer,
            };
            if let Some(found) = self.own(id, name).or_else(|| self.included(id, name)) {
                return Some(found);
            }
        }
        self.own(LIBRARY, name).filter(|_| !is_local)
    }

    fn included(&self, mut scope: ScopeId, mut name: &str) -> Option<DefinitionId> {
        loop {
            let includes = Some(&self.scope(scope).includes).filter(|it| !it.is_empty())?;
            let (alias, rest) = name.split_once('.')?;
            (scope, name) = (*includes.get(alias)?, rest);
            if let Some(found) = self.own(scope, name) {
                return Some(found);
            }
        }
    }

    fn called(&self, used: &Use) -> Option<DefinitionId> {
        let first = usize::from(self.file_of(used.position.scope) == LIBRARY);
        [first, 1 - first].into_iter().find_map(|side| Some(self.macros[side].get(used.name)?[1]))
    }

    /// Adds a reference for each part of a name, and says whether it means anything.
    pub fn resolve(&self, used: &Use, index: &Index, references: &mut Vec<Reference>) -> bool {
        let parameter = || self.parameter(used.name, used.position.scope, index);
        let whole = match used.is_head {
            true => self.called(used).or_else(parameter),
            // A macro's argument may be another macro.
            false => self.meaning(used, index).or_else(|| self.called(used)),
        };
        match whole {
            Some(id) => refer(used.name, used.span, id, index, references),
            None => return !used.is_head && self.member(used, index, references),
        }
        true
    }

    /// `ball.y`, as far as it is right.
    fn member(&self, used: &Use, index: &Index, references: &mut Vec<Reference>) -> bool {
        let part = |start: usize, end: usize| {
            Span::new(
                used.span.file,
                used.span.start as usize + start..used.span.start as usize + end,
            )
        };
        let variable = used.name.match_indices('.').take(MOST_PARTS).find_map(|(dot, _)| {
            let id = self.meaning(&Use { name: &used.name[..dot], ..*used }, index)?;
            (index[id].kind == DefinitionKind::Variable).then_some((id, dot))
        });
        let Some((mut owner, mut end)) = variable else { return false };
        refer(&used.name[..end], part(0, end), owner, index, references);
        for name in used.name[end + 1..].split('.') {
            let field = index[owner].record.and_then(|record| {
                let key = format!("{}.{name}", index[record].full_name);
                self.meaning(&Use { name: &key, ..*used }, index)
            });
            let Some(definition) = field else { return false };
            references.push(Reference { span: part(end + 1, end + 1 + name.len()), definition });
            (owner, end) = (definition, end + 1 + name.len());
        }
        true
    }
}

/// Refers to a definition from the end of `text`, and to its routine or record from before that.
fn refer(text: &str, span: Span, id: DefinitionId, index: &Index, references: &mut Vec<Reference>) {
    let Some(before) = text.strip_suffix(&*index[id].name) else { return };
    let start = span.start + before.len() as u32;
    references.push(Reference { span: Span { start, ..span }, definition: id });
    let before = before.strip_suffix('.').unwrap_or(before);
    if let Some(parent) = index[id].parent.filter(|_| !before.is_empty()) {
        let span = Span { end: span.start + before.len() as u32, ..span };
        refer(before, span, parent, index, references);
    }
}
