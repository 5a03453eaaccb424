//! The scopes of a program, and the rules for where a name goes and what it means where.
//!
//! The expansion has a scope for each call of a macro and each round of a repeat. The index has one
//! for each as it is written. Each keeps its own kind of entry under a name.

use crate::source::{ByWord, Word, WordId, Words};
use rustc_hash::FxHashMap;
use symphony_files::diagnostic::Span;

pub(super) type ScopeId = u32;

/// The scope of the manifest's sources.
pub(super) const PROGRAM: ScopeId = 0;
/// The scope of the files that came by `.use`. Each of the two sees the other's names after its own.
pub(super) const LIBRARY: ScopeId = 1;

/// Where a statement stands.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Context {
    pub scope: ScopeId,
    /// The last plain label, as an index into `Scopes::routines`.
    pub routine: u32,
    /// The index of the statement's item, or of the next one.
    pub order: u32,
}

/// A name as its scope knows it: `routine.local` in a file, `.local` in a macro.
pub(super) struct Key {
    pub scope: ScopeId,
    pub name: Word,
}

pub(super) struct Scope<'a> {
    pub kind: ScopeKind<'a>,
    /// The scope of the file, where names without a leading dot go.
    pub file: ScopeId,
    /// Where a name is looked for next.
    outer: Option<ScopeId>,
    /// A Bloom filter of its names, so that most searches of it end here.
    filter: u32,
}

pub(super) enum ScopeKind<'a> {
    /// [`PROGRAM`], [`LIBRARY`] or one included file.
    File(Box<File<'a>>),
    /// `call` is the macro's name in the call. One that `is_used` came by `.use`.
    Macro { name: &'a str, call: Span, caller: ScopeId, is_used: bool },
    /// One round of a `.repeat`.
    Round { parent: ScopeId },
}

#[derive(Default)]
pub(super) struct File<'a> {
    /// The aliases that lead here, as in `outer.inner.`.
    prefix: String,
    includer: Option<ScopeId>,
    /// For each alias, the files included under it and the order of each `include`.
    includes: FxHashMap<&'a str, Vec<(u32, ScopeId)>>,
}

pub(super) struct Scopes<'a, T> {
    all: Vec<Scope<'a>>,
    words: &'a Words,
    /// The names of [`PROGRAM`], and those of every other scope.
    globals: ByWord<T>,
    others: FxHashMap<(ScopeId, WordId), T>,
    /// The first is the empty word.
    pub routines: Vec<Word>,
}

impl<'a, T: Copy + Default> Scopes<'a, T> {
    pub fn new(words: &'a Words) -> Self {
        let (all, globals, others) = Default::default();
        let mut scopes = Self { all, words, globals, others, routines: vec![words.get("")] };
        scopes.open(ScopeKind::File(Box::default()));
        scopes.open(ScopeKind::File(File { includer: Some(PROGRAM), ..File::default() }.into()));
        scopes
    }

    pub fn get(&self, scope: ScopeId) -> &Scope<'a> {
        &self.all[scope as usize]
    }

    pub fn count(&self) -> usize {
        self.all.len()
    }

    /// Whether a scope is a file's, rather than a macro's or a repeat's.
    pub fn is_file(&self, scope: ScopeId) -> bool {
        self.get(scope).file == scope
    }

    /// What the top file writes before the names of a scope, if that is a file's.
    pub fn prefix(&self, scope: ScopeId) -> Option<&str> {
        let ScopeKind::File(file) = &self.get(scope).kind else { return None };
        Some(&file.prefix)
    }

    pub fn open(&mut self, kind: ScopeKind<'a>) -> ScopeId {
        let id = self.all.len() as ScopeId;
        let (file, outer) = match kind {
            ScopeKind::File(ref file) => (id, file.includer),
            ScopeKind::Macro { caller, is_used, .. } => {
                let file = self.get(caller).file;
                (file, Some(if is_used { LIBRARY } else { file }))
            }
            ScopeKind::Round { parent } => (self.get(parent).file, Some(parent)),
        };
        self.all.push(Scope { kind, file, outer, filter: 0 });
        id
    }

    /// Opens the scope of a file that a statement in `scope` includes.
    pub fn open_file(&mut self, scope: ScopeId, alias: &str) -> ScopeId {
        let includer = self.get(scope).file;
        let prefix = format!("{}{alias}.", self.prefix(includer).unwrap_or_default());
        let file = File { prefix, includer: Some(includer), ..File::default() };
        self.open(ScopeKind::File(file.into()))
    }

    /// Makes `alias.name` lead to the names of a file, for the `include` at `context`.
    pub fn include(&mut self, context: Context, alias: &'a str, included: ScopeId) {
        let includer = self.get(context.scope).file;
        if let ScopeKind::File(file) = &mut self.all[includer as usize].kind {
            file.includes.entry(alias).or_default().push((context.order, included));
        }
    }

    /// Gives the [`Context::routine`] of what follows a plain label.
    pub fn start_routine(&mut self, label: &Word) -> u32 {
        self.routines.push(label.clone());
        self.routines.len() as u32 - 1
    }

    /// The macro calls that led to a scope, innermost first.
    pub fn calls(&self, mut scope: ScopeId) -> impl Iterator<Item = (&'a str, Span)> {
        std::iter::from_fn(move || {
            loop {
                match self.get(scope).kind {
                    ScopeKind::File(_) => return None,
                    ScopeKind::Round { parent } => scope = parent,
                    ScopeKind::Macro { name, call, caller, .. } => {
                        scope = caller;
                        return Some((name, call));
                    }
                }
            }
        })
    }

    /// The scopes whose plain names can be written in `scope`, nearest first.
    pub fn in_sight(&self, scope: ScopeId) -> impl Iterator<Item = ScopeId> {
        std::iter::successors(Some(scope), |&scope| self.get(scope).outer).chain([LIBRARY])
    }

    /// Where a name that is defined at `context` goes.
    pub fn key(&self, name: &Word, context: Context, is_parameter: bool) -> Key {
        let is_local = name.starts_with('.');
        let scope =
            if is_local || is_parameter { context.scope } else { self.get(context.scope).file };
        let name = match is_local && self.is_file(scope) {
            true => self.words.join(&self.routines[context.routine as usize], name),
            false => name.clone(),
        };
        Key { scope, name }
    }

    pub fn entry(&mut self, key: &Key) -> &mut T {
        if key.scope == PROGRAM {
            return self.globals.entry(key.name.id());
        }
        self.all[key.scope as usize].filter |= filter_bit(key.name.id());
        self.others.entry((key.scope, key.name.id())).or_default()
    }

    /// What one scope has under a name.
    pub fn own(&self, scope: ScopeId, name: WordId) -> T {
        match scope {
            PROGRAM => self.globals.get(name),
            _ if self.get(scope).filter & filter_bit(name) == 0 => T::default(),
            _ => self.others.get(&(scope, name)).copied().unwrap_or_default(),
        }
    }

    /// What a name means at `context`: the first that `pick` makes of an entry in sight. It is told
    /// whether the entry is in an included file.
    pub fn lookup<R>(
        &self,
        name: &Word,
        context: Context,
        pick: impl Fn(T, bool) -> Option<R>,
    ) -> Option<R> {
        let qualified = |routine: &Word| self.words.find_joined(routine, name);
        self.search(name, Some(name.id()), qualified, context, pick)
    }

    /// The same for a name that is put together.
    pub fn lookup_text<R>(
        &self,
        name: &str,
        context: Context,
        pick: impl Fn(T, bool) -> Option<R>,
    ) -> Option<R> {
        let qualified = |routine: &Word| self.words.find(&format!("{routine}{name}"));
        self.search(name, self.words.find(name), qualified, context, pick)
    }

    /// `qualified` gives the word that a local makes with its routine's name.
    fn search<R>(
        &self,
        name: &str,
        word: Option<WordId>,
        qualified: impl FnOnce(&Word) -> Option<WordId>,
        context: Context,
        pick: impl Fn(T, bool) -> Option<R>,
    ) -> Option<R> {
        let own = |scope| pick(self.own(scope, word?), false);
        if !name.starts_with('.') {
            let included = |scope| self.included(scope, name, context, |it| pick(it, true));
            return self.in_sight(context.scope).find_map(|it| own(it).or_else(|| included(it)));
        }
        let mut scope = context.scope;
        loop {
            match self.get(scope).kind {
                ScopeKind::File(_) => {
                    let word = qualified(&self.routines[context.routine as usize])?;
                    return pick(self.own(scope, word), false);
                }
                // A macro cannot see its caller's locals.
                ScopeKind::Macro { .. } => return own(scope),
                ScopeKind::Round { .. } if let Some(found) = own(scope) => return Some(found),
                ScopeKind::Round { parent } => scope = parent,
            }
        }
    }

    /// `alias.name` in a file that `scope` includes: the last copy so far, or else the first.
    pub fn included<R>(
        &self,
        mut scope: ScopeId,
        mut name: &str,
        context: Context,
        pick: impl Fn(T) -> Option<R>,
    ) -> Option<R> {
        loop {
            let ScopeKind::File(file) = &self.get(scope).kind else { return None };
            (!file.includes.is_empty()).then_some(())?;
            let (alias, rest) = name.split_once('.')?;
            let copies = file.includes.get(alias)?;
            let earlier = copies.partition_point(|&(order, _)| order <= context.order);
            ((_, scope), name) = (copies[earlier.saturating_sub(1)], rest);
            if let Some(found) = self.words.find(name).and_then(|it| pick(self.own(scope, it))) {
                return Some(found);
            }
        }
    }
}

fn filter_bit(word: WordId) -> u32 {
    1 << (word % u32::BITS)
}

/// Macros have names of their own, in two scopes: the program's and the library's.
pub(super) struct Macros<T> {
    pub own: FxHashMap<WordId, T>,
    pub library: FxHashMap<WordId, T>,
}

impl<T: Copy> Macros<T> {
    pub fn new() -> Self {
        Self { own: FxHashMap::default(), library: FxHashMap::default() }
    }

    /// Gives the first macro of this name.
    pub fn define(&mut self, name: &Word, in_library: bool, new: T) -> &mut T {
        let macros = if in_library { &mut self.library } else { &mut self.own };
        macros.entry(name.id()).or_insert(new)
    }

    /// The program and the library each mean their own first. The program gets the library's only
    /// if it `is_wanted`.
    pub fn find(
        &self,
        name: &Word,
        in_library: impl FnOnce() -> bool,
        is_wanted: impl FnOnce() -> bool,
    ) -> Option<T> {
        let own = self.own.get(&name.id()).copied();
        match self.library.get(&name.id()) {
            Some(&found) if in_library() || (own.is_none() && is_wanted()) => Some(found),
            _ => own,
        }
    }
}
