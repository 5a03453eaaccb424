//! Every name of a program, and the scopes that decide what a name means where.

use super::encodings::Target;
use super::evaluate::Memo;
use crate::Isa;
use crate::assets::Asset;
use crate::diagnostic::{Diagnostic, Span};
use crate::source::{ByWord, Expr, Field, Word, WordId, Words};
use rustc_hash::{FxHashMap, FxHashSet};
use std::num::NonZeroU32;

pub(super) type SymbolId = usize;
pub(super) type FrameId = u32;

/// The frame of the manifest's sources.
pub(super) const PROGRAM: FrameId = 0;
/// The frame of the files that came by `.use`. Each of the two sees the other's names after its own.
pub(super) const LIBRARY: FrameId = 1;

/// Where a statement stands.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Context {
    pub frame: FrameId,
    /// The last plain label, as an index into `Symbols::routines`.
    pub routine: u32,
    /// The index of the statement's item, or of the next one.
    pub order: u32,
}

pub(super) struct Frame<'a> {
    pub kind: FrameKind<'a>,
    /// The frame of the file, where names without a leading dot go.
    pub file: FrameId,
    /// The [`mark`] of each of its names, so that most searches of it end here.
    marks: u32,
}

pub(super) enum FrameKind<'a> {
    /// [`PROGRAM`], [`LIBRARY`] or one included file.
    File(Box<File<'a>>),
    /// One expansion of a macro. `call` is its name in the call. One that `is_used` came by `.use`.
    Macro { name: &'a str, call: Span, caller: FrameId, is_used: bool },
    /// One round of a `.repeat`.
    Round { parent: FrameId },
}

#[derive(Default)]
pub(super) struct File<'a> {
    /// The aliases that lead here, as in `outer.inner.`.
    pub prefix: String,
    pub includer: Option<FrameId>,
    /// For each alias, the files included under it and the order of each `include`.
    pub includes: FxHashMap<&'a str, Vec<(u32, FrameId)>>,
}

/// The game lets a label and a constant share a name.
#[derive(Clone, Copy, Default)]
struct Meanings {
    label: Slot,
    other: Slot,
}

/// A symbol or none, in four bytes.
#[derive(Clone, Copy, Default)]
pub(super) struct Slot(Option<NonZeroU32>);

impl Slot {
    pub fn of(id: SymbolId) -> Self {
        Self(NonZeroU32::new(id as u32 + 1))
    }

    pub fn get(self) -> Option<SymbolId> {
        self.0.map(|it| it.get() as usize - 1)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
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
    /// As its frame knows it: `routine.local` in a file, `.local` in a macro.
    pub name: Word,
    pub kind: Kind,
    pub definition: Definition<'a>,
    /// `None` if it comes from the manifest or an asset.
    pub span: Option<Span>,
    pub context: Context,
    pub owner: FrameId,
    pub local: bool,
    pub public: bool,
    /// Declared ahead of time, and its statement not yet reached.
    pub early: bool,
    pub shape: Option<Box<Shape>>,
    pub memo: Memo<'a>,
}

pub(super) struct Symbols<'a> {
    pub all: Vec<Symbol<'a>>,
    pub frames: Vec<Frame<'a>>,
    pub words: &'a Words,
    /// The names of [`PROGRAM`], and those of every other frame.
    globals: ByWord<Meanings>,
    others: FxHashMap<(FrameId, WordId), Meanings>,
    /// The first is the empty word.
    pub routines: Vec<Word>,
    /// The ISA's field entries: registers, in Symphony.
    pub entries: FxHashSet<&'a str>,
    entry_words: ByWord<Option<&'a str>>,
    pub target: Target<'a>,
    pub assets: FxHashMap<SymbolId, &'a Asset>,
    /// The address of each item, once there is a layout.
    pub addresses: Vec<u64>,
    /// Counts changes of layout. A value that depends on addresses holds for one.
    pub generation: u32,
    /// Room for the symbols that are being worked out.
    pub pending: Vec<SymbolId>,
}

impl<'a> Symbol<'a> {
    pub fn new(name: Word, kind: Kind, definition: Definition<'a>, context: Context) -> Self {
        Self {
            local: name.starts_with('.'),
            name,
            kind,
            definition,
            span: None,
            context,
            owner: context.frame,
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
        let mut symbols = Self {
            all: Vec::new(),
            frames: Vec::new(),
            words,
            globals: ByWord::default(),
            others: FxHashMap::default(),
            routines: vec![words.get("")],
            entry_words,
            entries: isa.field_entries().collect(),
            target: Target::new(isa),
            assets: FxHashMap::default(),
            addresses: Vec::new(),
            generation: 0,
            pending: Vec::new(),
        };
        symbols.open(FrameKind::File(Box::default()));
        symbols.open(FrameKind::File(File { includer: Some(PROGRAM), ..File::default() }.into()));
        symbols
    }

    /// The field entry that a word is.
    pub fn entry(&self, word: &Word) -> Option<&'a str> {
        self.entry_words.get(word.id())
    }

    pub fn shape(&self, id: SymbolId) -> Option<Shape> {
        self.all[id].shape.as_deref().copied()
    }

    fn meanings(&self, frame: FrameId, word: WordId) -> Meanings {
        match frame {
            PROGRAM => self.globals.get(word),
            _ if self.frame(frame).marks & mark(word) == 0 => Meanings::default(),
            _ => self.others.get(&(frame, word)).copied().unwrap_or_default(),
        }
    }

    pub fn frame(&self, frame: FrameId) -> &Frame<'a> {
        &self.frames[frame as usize]
    }

    pub fn open(&mut self, kind: FrameKind<'a>) -> FrameId {
        let id = self.frames.len() as FrameId;
        let file = match kind {
            FrameKind::File(_) => id,
            FrameKind::Macro { caller: outer, .. } | FrameKind::Round { parent: outer } => {
                self.frame(outer).file
            }
        };
        self.frames.push(Frame { kind, file, marks: 0 });
        id
    }

    /// The macro calls that led to a frame, innermost first.
    pub fn calls(&self, mut frame: FrameId) -> impl Iterator<Item = (&'a str, Span)> {
        std::iter::from_fn(move || {
            loop {
                match self.frame(frame).kind {
                    FrameKind::File(_) => return None,
                    FrameKind::Round { parent } => frame = parent,
                    FrameKind::Macro { name, call, caller, .. } => {
                        frame = caller;
                        return Some((name, call));
                    }
                }
            }
        })
    }

    /// Whether a frame is a file's, rather than a macro's or a repeat's.
    pub fn is_file(&self, frame: FrameId) -> bool {
        self.frame(frame).file == frame
    }

    /// A symbol's name as the top file would write it, if it can.
    pub fn full_name(&self, id: SymbolId) -> Option<Word> {
        let Symbol { name, owner, kind, .. } = &self.all[id];
        let FrameKind::File(file) = &self.frame(*owner).kind else { return None };
        let is_hidden = *owner == LIBRARY && self.own(PROGRAM, name.id(), 0).is_some();
        (*kind != Kind::Unnamed).then(|| match if is_hidden { "lib." } else { &file.prefix } {
            "" => name.clone(),
            prefix => self.words.get(&format!("{prefix}{name}")),
        })
    }

    /// Whether it is the offset of a record's field.
    pub fn is_field(&self, id: SymbolId) -> bool {
        self.all[id].kind == Kind::Constant && self.all[id].shape.is_some()
    }

    pub fn unnamed(&mut self, definition: Definition<'a>, context: Context) -> SymbolId {
        self.all.push(Symbol::new(self.routines[0].clone(), Kind::Unnamed, definition, context));
        self.all.len() - 1
    }

    /// Enters a symbol in the scope that its name and `scope` call for.
    pub fn define(&mut self, mut new: Symbol<'a>, scope: Context) -> Result<SymbolId, Diagnostic> {
        let file = self.frame(scope.frame).file;
        new.owner = if new.local || new.kind == Kind::Argument { scope.frame } else { file };
        if new.local && new.owner == file {
            new.name = self.words.join(&self.routines[scope.routine as usize], &new.name);
        }
        let meanings = match new.owner {
            PROGRAM => self.globals.entry(new.name.id()),
            owner => {
                self.frames[owner as usize].marks |= mark(new.name.id());
                self.others.entry((owner, new.name.id())).or_default()
            }
        };
        let (slot, rival) = match new.kind {
            Kind::Label => (&mut meanings.label, meanings.other.get()),
            _ => (&mut meanings.other, meanings.label.get()),
        };
        let may_share = |other: &Symbol| other.kind == Kind::Constant || new.kind == Kind::Constant;
        let Some(old) = slot.get().or(rival.filter(|&rival| !may_share(&self.all[rival]))) else {
            *slot = Slot::of(self.all.len());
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
        let meanings = self.meanings(self.all[id].owner, self.all[id].name.id());
        [meanings.label, meanings.other].into_iter().filter_map(Slot::get).find(|&it| it != id)
    }

    pub fn lookup(&self, name: &Word, context: Context) -> Option<SymbolId> {
        self.search(name, Some(name.id()), |routine| self.words.find_joined(routine, name), context)
    }

    /// The same for a name that is put together.
    pub fn lookup_text(&self, name: &str, context: Context) -> Option<SymbolId> {
        let qualified = |routine: &Word| self.words.find(&format!("{routine}{name}"));
        self.search(name, self.words.find(name), qualified, context)
    }

    /// `qualified` gives the word that a local makes with its routine's name.
    fn search(
        &self,
        name: &str,
        word: Option<WordId>,
        qualified: impl FnOnce(&Word) -> Option<WordId>,
        context: Context,
    ) -> Option<SymbolId> {
        let local = name.starts_with('.');
        let own = |frame| self.own(frame, word?, context.order);
        let mut frame = context.frame;
        loop {
            let (next, has_includes) = match &self.frame(frame).kind {
                FrameKind::File(_) if local => {
                    let word = qualified(&self.routines[context.routine as usize])?;
                    return self.own(frame, word, context.order);
                }
                FrameKind::File(file) => (file.includer, !file.includes.is_empty()),
                FrameKind::Macro { .. } if local => (None, false),
                FrameKind::Macro { is_used: true, .. } => (Some(LIBRARY), false),
                FrameKind::Macro { .. } => (Some(self.frame(frame).file), false),
                FrameKind::Round { parent } => (Some(*parent), false),
            };
            let included =
                || has_includes.then(|| self.included(frame, name, context, |it| it.public))?;
            if let Some(found) = own(frame).or_else(included) {
                return Some(found);
            }
            let Some(outer) = next else { return own(LIBRARY).filter(|_| !local) };
            frame = outer;
        }
    }

    /// A constant hides its namesake from where it is defined.
    fn own(&self, frame: FrameId, word: WordId, order: u32) -> Option<SymbolId> {
        let Meanings { label, other } = self.meanings(frame, word);
        match (label.get(), other.get()) {
            (Some(label), Some(other)) if self.all[other].context.order > order => Some(label),
            (label, other) => other.or(label),
        }
    }

    /// `alias.name` in a file that `frame` includes: the last copy so far, or else the first.
    pub fn included(
        &self,
        mut frame: FrameId,
        mut name: &str,
        context: Context,
        visible: fn(&Symbol) -> bool,
    ) -> Option<SymbolId> {
        loop {
            let FrameKind::File(file) = &self.frame(frame).kind else { return None };
            let (alias, rest) = name.split_once('.')?;
            let copies = file.includes.get(alias)?;
            let earlier = copies.partition_point(|&(order, _)| order <= context.order);
            (frame, name) = (copies[earlier.saturating_sub(1)].1, rest);
            let meanings = self.words.find(name).map(|word| self.meanings(frame, word));
            let candidates = meanings.into_iter().flat_map(|it| [it.other, it.label]);
            if let Some(id) = candidates.filter_map(Slot::get).find(|&id| visible(&self.all[id])) {
                return Some(id);
            }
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
            (!self.is_file(context.frame)).then(|| self.lookup(name, context))?
        };
        let mut next = parameter(name, context);
        while let Some(id) = next.filter(|&id| id < newest)
            && let Symbol { kind: Kind::Argument, definition, context, .. } = &self.all[id]
            && let Definition::Expression(value) = definition
        {
            (found, newest) = (Some((*value, *context)), id);
            next = value.name().and_then(|name| parameter(name, *context));
        }
        found
    }

    /// The names that could be written at `context`, for suggesting one.
    pub fn visible(&self, context: Context) -> Vec<&str> {
        let routine = &*self.routines[context.routine as usize];
        let outer = |&frame: &FrameId| match &self.frame(frame).kind {
            FrameKind::File(file) => file.includer,
            FrameKind::Macro { .. } => Some(self.frame(frame).file),
            FrameKind::Round { parent } => Some(*parent),
        };
        let frames: FxHashSet<_> =
            std::iter::successors(Some(context.frame), outer).chain([LIBRARY]).collect();
        let mut names: Vec<&str> = self.entries.iter().copied().collect();
        for symbol in
            self.all.iter().filter(|it| it.kind != Kind::Unnamed && frames.contains(&it.owner))
        {
            names.push(&symbol.name);
            names.extend(symbol.name.strip_prefix(routine).filter(|rest| rest.starts_with('.')));
        }
        names
    }
}

fn mark(word: WordId) -> u32 {
    1 << (word % u32::BITS)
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
