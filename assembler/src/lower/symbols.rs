//! Every name of a program, and the scopes that decide what a name means where.

use super::encodings::Target;
use super::evaluate::{Memo, Value};
use crate::Isa;
use crate::assets::Asset;
use crate::diagnostic::{Diagnostic, Span};
use crate::source::{Expr, Field};
use rustc_hash::{FxHashMap, FxHashSet};
use std::borrow::Cow;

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
    names: FxHashMap<Cow<'a, str>, Meanings>,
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
    label: Option<SymbolId>,
    other: Option<SymbolId>,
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
    Known(Value<'a>),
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
    pub name: Cow<'a, str>,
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
    pub shape: Option<Shape>,
    pub memo: Memo<'a>,
}

pub(super) struct Symbols<'a> {
    pub all: Vec<Symbol<'a>>,
    pub frames: Vec<Frame<'a>>,
    pub routines: Vec<&'a str>,
    /// The ISA's field entries: registers, in Symphony.
    pub entries: FxHashSet<&'a str>,
    pub target: Target<'a>,
    pub assets: FxHashMap<SymbolId, &'a Asset>,
    /// The address of each item, once there is a layout.
    pub addresses: Vec<u64>,
    /// Counts changes of layout. A value that depends on addresses holds for one.
    pub generation: u32,
}

impl<'a> Symbol<'a> {
    pub fn new(
        name: impl Into<Cow<'a, str>>,
        kind: Kind,
        definition: Definition<'a>,
        context: Context,
    ) -> Self {
        let name = name.into();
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
    pub fn new(isa: &'a Isa) -> Self {
        let mut symbols = Self {
            all: Vec::new(),
            frames: Vec::new(),
            routines: vec![""],
            entries: isa.field_entries().collect(),
            target: Target::new(isa),
            assets: FxHashMap::default(),
            addresses: Vec::new(),
            generation: 0,
        };
        symbols.open(FrameKind::File(Box::default()));
        symbols.open(FrameKind::File(File { includer: Some(PROGRAM), ..File::default() }.into()));
        symbols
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
        self.frames.push(Frame { kind, file, names: FxHashMap::default() });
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
    pub fn full_name(&self, id: SymbolId) -> Option<String> {
        let symbol = &self.all[id];
        let is_hidden = || self.frame(PROGRAM).names.contains_key(&symbol.name);
        match &self.frame(symbol.owner).kind {
            _ if symbol.owner == LIBRARY && is_hidden() => Some(format!("lib.{}", symbol.name)),
            FrameKind::File(file) if symbol.kind != Kind::Unnamed => {
                Some(format!("{}{}", file.prefix, symbol.name))
            }
            _ => None,
        }
    }

    /// Whether it is the offset of a record's field.
    pub fn is_field(&self, id: SymbolId) -> bool {
        self.all[id].kind == Kind::Constant && self.all[id].shape.is_some()
    }

    pub fn unnamed(&mut self, definition: Definition<'a>, context: Context) -> SymbolId {
        self.all.push(Symbol::new("", Kind::Unnamed, definition, context));
        self.all.len() - 1
    }

    /// Enters a symbol in the scope that its name and `scope` call for.
    pub fn define(&mut self, mut new: Symbol<'a>, scope: Context) -> Result<SymbolId, Diagnostic> {
        let file = self.frame(scope.frame).file;
        new.owner = if new.local || new.kind == Kind::Argument { scope.frame } else { file };
        if new.local && new.owner == file {
            new.name = self.qualified(&new.name, scope).into();
        }
        let names = &mut self.frames[new.owner as usize].names;
        let meanings = names.entry(new.name.clone()).or_default();
        let (slot, rival) = match new.kind {
            Kind::Label => (&mut meanings.label, meanings.other),
            _ => (&mut meanings.other, meanings.label),
        };
        let may_share = |other: &Symbol| other.kind == Kind::Constant || new.kind == Kind::Constant;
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
        let meanings = self.frame(self.all[id].owner).names.get(&self.all[id].name)?;
        [meanings.label, meanings.other].into_iter().flatten().find(|&other| other != id)
    }

    fn qualified(&self, local: &str, context: Context) -> String {
        format!("{}{local}", self.routines[context.routine as usize])
    }

    pub fn lookup(&self, name: &str, context: Context) -> Option<SymbolId> {
        let local = name.starts_with('.');
        let mut frame = context.frame;
        loop {
            let next = match &self.frame(frame).kind {
                FrameKind::File(_) if local => {
                    return self.own(frame, &self.qualified(name, context), context);
                }
                FrameKind::File(file) => file.includer,
                FrameKind::Macro { .. } if local => None,
                FrameKind::Macro { is_used: true, .. } => Some(LIBRARY),
                FrameKind::Macro { .. } => Some(self.frame(frame).file),
                FrameKind::Round { parent } => Some(*parent),
            };
            let included = || self.included(frame, name, context, |symbol| symbol.public);
            if let Some(found) = self.own(frame, name, context).or_else(included) {
                return Some(found);
            }
            let Some(outer) = next else {
                return self.own(LIBRARY, name, context).filter(|_| !local);
            };
            frame = outer;
        }
    }

    /// A constant hides its namesake from where it is defined.
    fn own(&self, frame: FrameId, name: &str, context: Context) -> Option<SymbolId> {
        let meanings = self.frame(frame).names.get(name)?;
        let defined = meanings.other.filter(|&id| self.all[id].context.order <= context.order);
        defined.or(meanings.label).or(meanings.other)
    }

    /// `alias.name` in a file that `frame` includes: the last copy so far, or else the first.
    pub fn included(
        &self,
        frame: FrameId,
        name: &str,
        context: Context,
        visible: fn(&Symbol) -> bool,
    ) -> Option<SymbolId> {
        let FrameKind::File(file) = &self.frame(frame).kind else { return None };
        let (alias, rest) = name.split_once('.')?;
        let copies = file.includes.get(alias)?;
        let earlier = copies.partition_point(|&(order, _)| order <= context.order);
        let (_, inner) = copies[earlier.saturating_sub(1)];
        let meanings = self.frame(inner).names.get(rest).copied().unwrap_or_default();
        let mut candidates = [meanings.other, meanings.label].into_iter().flatten();
        (candidates.find(|&id| visible(&self.all[id])))
            .or_else(|| self.included(inner, rest, context, visible))
    }

    /// What was written in the outermost call, if `value` is just a macro's parameter.
    pub fn origin<'e>(&self, value: &'e Expr, context: Context) -> (&'e Expr, Context)
    where
        'a: 'e,
    {
        value.name().and_then(|name| self.argument(name, context)).unwrap_or((value, context))
    }

    /// The same for a name, or `None` if it is no parameter.
    pub fn argument(&self, name: &str, context: Context) -> Option<(&'a Expr, Context)> {
        let mut found = None;
        // Each step leads to an older symbol, so a default that names itself cannot loop.
        let mut newest = self.all.len();
        let mut next = (!self.is_file(context.frame)).then(|| self.lookup(name, context))?;
        while let Some(id) = next.filter(|&id| id < newest)
            && let Symbol { kind: Kind::Argument, definition, context, .. } = &self.all[id]
            && let Definition::Expression(value) = definition
        {
            (found, newest) = (Some((*value, *context)), id);
            next = value.name().and_then(|name| self.lookup(name, *context));
        }
        found
    }

    /// The names that could be written at `context`, for suggesting one.
    pub fn visible(&self, context: Context) -> Vec<&str> {
        let routine = self.routines[context.routine as usize];
        let mut names: Vec<&str> = self.entries.iter().copied().collect();
        names.extend(self.frame(LIBRARY).names.keys().map(|name| &**name));
        let mut next = Some(context.frame);
        while let Some(frame) = next.map(|frame| self.frame(frame)) {
            for name in frame.names.keys() {
                names.push(name);
                names.extend(name.strip_prefix(routine).filter(|rest| rest.starts_with('.')));
            }
            next = match &frame.kind {
                FrameKind::File(file) => file.includer,
                FrameKind::Macro { .. } => Some(frame.file),
                FrameKind::Round { parent } => Some(*parent),
            };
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
