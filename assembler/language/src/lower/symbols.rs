//! Every name of the expanded program, and what defines it.

use super::scopes::{Context, Key, LIBRARY, PROGRAM, ScopeId, Scopes};
use super::target::Target;
use super::value::Memo;
use crate::assets::Asset;
use crate::source::{ByWord, Expr, Field, Word, Words};
use rustc_hash::{FxHashMap, FxHashSet};
use symphony_files::diagnostic::{Diagnostic, Span};
use symphony_isa::Isa;

pub(super) type SymbolId = usize;

/// The game lets a label and a constant share a name.
#[derive(Clone, Copy, Default)]
pub(super) struct Meanings {
    label: Option<SymbolId>,
    other: Option<SymbolId>,
}

impl Meanings {
    pub fn all(self) -> impl Iterator<Item = SymbolId> {
        [self.other, self.label].into_iter().flatten()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum SymbolKind {
    Label,
    Constant,
    Variable,
    Record,
    /// A macro's argument or a repeat's index.
    Argument,
    /// A step in working out another symbol.
    Unnamed,
}

#[derive(Clone)]
pub(super) enum Definition<'a> {
    Known(i64),
    Expression(&'a Expr),
    /// The address of the item at the symbol's `context.order`.
    Item,
    /// An address in RAM, set by the layout.
    Ram(u64),
    /// A label or a variable of the library that nothing reaches.
    LeftOut,
    Sum(SymbolId, SymbolId),
    /// The bytes of one element of a field or variable.
    ElementSize(&'a Field),
    /// The bytes of all of it, given those of one element.
    FieldSize(&'a Field, SymbolId),
}

/// What `sizeof` and the debugger know of a symbol.
#[derive(Clone, Copy)]
pub(super) struct Shape {
    pub size: SymbolId,
    pub element: SymbolId,
    pub signed: bool,
}

pub(super) struct Symbol<'a> {
    /// As its [`Key`] has it.
    pub name: Word,
    pub kind: SymbolKind,
    pub definition: Definition<'a>,
    /// `None` if it comes from the manifest or an asset.
    pub span: Option<Span>,
    pub context: Context,
    pub owner: ScopeId,
    pub local: bool,
    pub public: bool,
    /// Declared ahead of time, and its statement not yet reached.
    pub early: bool,
    pub shape: Option<Box<Shape>>,
    pub memo: Memo<'a>,
}

pub(super) struct Symbols<'a> {
    pub all: Vec<Symbol<'a>>,
    pub scopes: Scopes<'a, Meanings>,
    pub words: &'a Words,
    /// The ISA's field entries: registers, in Symphony.
    pub entries: FxHashSet<&'a str>,
    entry_words: ByWord<Option<&'a str>>,
    pub target: Target<'a>,
    pub assets: FxHashMap<SymbolId, &'a Asset>,
    /// The address of each item, once there is a layout.
    pub addresses: Vec<u64>,
    /// Counts changes of layout. A value that depends on addresses holds for one.
    pub generation: u32,
}

impl<'a> Symbol<'a> {
    pub fn new(name: Word, kind: SymbolKind, definition: Definition<'a>, context: Context) -> Self {
        Self {
            local: name.starts_with('.'),
            name,
            kind,
            definition,
            span: None,
            context,
            owner: context.scope,
            public: false,
            early: false,
            shape: None,
            memo: Memo::Unknown,
        }
    }
}

impl<'a> Symbols<'a> {
    pub fn new(isa: &'a Isa, words: &'a Words) -> Self {
        let mut entry_words = ByWord::default();
        isa.field_entries().for_each(|it| *entry_words.entry(words.get(it).id()) = Some(it));
        Self {
            all: Vec::new(),
            scopes: Scopes::new(words),
            words,
            entry_words,
            entries: isa.field_entries().collect(),
            target: Target::new(isa),
            assets: FxHashMap::default(),
            addresses: Vec::new(),
            generation: 0,
        }
    }

    /// The field entry that a word is.
    pub fn entry(&self, word: &Word) -> Option<&'a str> {
        self.entry_words.get(word.id())
    }

    pub fn shape(&self, id: SymbolId) -> Option<Shape> {
        self.all[id].shape.as_deref().copied()
    }

    /// A symbol's name as the top file would write it, if it can.
    pub fn full_name(&self, id: SymbolId) -> Option<Word> {
        let Symbol { name, owner, kind, .. } = &self.all[id];
        let prefix = self.scopes.prefix(*owner)?;
        let is_hidden = *owner == LIBRARY && self.scopes.own(PROGRAM, name.id()).all().count() > 0;
        (*kind != SymbolKind::Unnamed).then(|| match if is_hidden { "lib." } else { prefix } {
            "" => name.clone(),
            prefix => self.words.get(&format!("{prefix}{name}")),
        })
    }

    /// Whether it is the offset of a record's field.
    pub fn is_field(&self, id: SymbolId) -> bool {
        self.all[id].kind == SymbolKind::Constant && self.all[id].shape.is_some()
    }

    pub fn unnamed(&mut self, definition: Definition<'a>, context: Context) -> SymbolId {
        self.all.push(Symbol::new(
            self.scopes.routines[0].clone(),
            SymbolKind::Unnamed,
            definition,
            context,
        ));
        self.all.len() - 1
    }

    /// Enters a symbol in the scope that its name has `at` a statement.
    pub fn define(&mut self, mut new: Symbol<'a>, at: Context) -> Result<SymbolId, Diagnostic> {
        let key = self.scopes.key(&new.name, at, new.kind == SymbolKind::Argument);
        let meanings = self.scopes.entry(&key);
        Key { scope: new.owner, name: new.name } = key;
        let (slot, rival) = match new.kind {
            SymbolKind::Label => (&mut meanings.label, meanings.other),
            _ => (&mut meanings.other, meanings.label),
        };
        let may_share =
            |other: &Symbol| other.kind == SymbolKind::Constant || new.kind == SymbolKind::Constant;
        let Some(old) = slot.or(rival.filter(|&rival| !may_share(&self.all[rival]))) else {
            *slot = Some(self.all.len());
            self.all.push(new);
            return Ok(self.all.len() - 1);
        };
        if self.all[old].early && self.all[old].span == new.span {
            self.all[old] = new;
            return Ok(old);
        }
        Err(redefinition(&new, &self.all[old]))
    }

    /// The symbol of the other kind that has the same name as this label or constant.
    pub fn namesake(&self, id: SymbolId) -> Option<SymbolId> {
        self.scopes.own(self.all[id].owner, self.all[id].name.id()).all().find(|&it| it != id)
    }

    pub fn lookup(&self, name: &Word, context: Context) -> Option<SymbolId> {
        self.scopes.lookup(name, context, |it, is_included| self.pick(it, is_included, context))
    }

    /// The same for a name that is put together.
    pub fn lookup_text(&self, name: &str, context: Context) -> Option<SymbolId> {
        self.scopes
            .lookup_text(name, context, |it, is_included| self.pick(it, is_included, context))
    }

    /// An included file shows only what is `pub`. A constant hides its namesake from where it is defined.
    fn pick(&self, meanings: Meanings, is_included: bool, at: Context) -> Option<SymbolId> {
        match (meanings.label, meanings.other) {
            _ if is_included => meanings.all().find(|&id| self.all[id].public),
            (Some(label), Some(other)) if self.all[other].context.order > at.order => Some(label),
            (label, other) => other.or(label),
        }
    }

    /// What was written in the outermost call, if `value` is just a macro's parameter.
    pub fn origin<'e>(&self, value: &'e Expr, context: Context) -> (&'e Expr, Context)
    where
        'a: 'e,
    {
        value.name().and_then(|name| self.argument(name, context)).unwrap_or((value, context))
    }

    /// The same for a name, or `None` if it is no parameter.
    pub fn argument(&self, name: &Word, context: Context) -> Option<(&'a Expr, Context)> {
        let mut found = None;
        // Each step leads to an older symbol, so a default that names itself cannot loop.
        let mut newest = self.all.len();
        let parameter = |name, context: Context| {
            (!self.scopes.is_file(context.scope)).then(|| self.lookup(name, context))?
        };
        let mut next = parameter(name, context);
        while let Some(id) = next.filter(|&id| id < newest)
            && let Symbol { kind: SymbolKind::Argument, definition, context, .. } = &self.all[id]
            && let Definition::Expression(value) = definition
        {
            (found, newest) = (Some((*value, *context)), id);
            next = value.name().and_then(|name| parameter(name, *context));
        }
        found
    }

    /// The names that could be written at `context`, for suggesting one.
    pub fn visible(&self, context: Context) -> Vec<&str> {
        let routine = &*self.scopes.routines[context.routine as usize];
        let scopes: FxHashSet<_> = self.scopes.in_sight(context.scope).collect();
        let mut names: Vec<&str> = self.entries.iter().copied().collect();
        for symbol in self
            .all
            .iter()
            .filter(|it| it.kind != SymbolKind::Unnamed && scopes.contains(&it.owner))
        {
            names.push(&symbol.name);
            names.extend(symbol.name.strip_prefix(routine).filter(|rest| rest.starts_with('.')));
        }
        names
    }
}

fn redefinition(new: &Symbol, old: &Symbol) -> Diagnostic {
    let error = Diagnostic::error(format!("`{}` is defined twice", new.name));
    match (new.span, old.span) {
        (Some(new), Some(old)) if new == old => error
            .label(new, "this line is reached more than once")
            .help("start the name with a dot: each macro call or round then has its own"),
        (Some(new), Some(old)) => error.label(new, "here").label(old, "and here"),
        (Some(span), None) => error
            .label(span, "the manifest, an asset or `--define` gives this name too")
            .help(format!("for a default, put this inside `.if !defined({})`", new.name)),
        _ => error.note("the manifest's constants and assets must all have different names"),
    }
}
