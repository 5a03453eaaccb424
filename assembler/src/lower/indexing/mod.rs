//! Makes the [`Index`]. The expansion skips branches and uncalled macros, and may be cut short, so
//! the names come from a walk of the text; the expansion adds their values, and the names that
//! macros define. `walk` finds definitions and uses, and `scopes` says what each use means.

mod scopes;
mod walk;

use super::evaluate::{self, Evaluated};
use super::input::Input;
use super::item::Unit;
use super::symbols::{FrameKind, Kind, LIBRARY, SymbolId, Symbols};
use crate::diagnostic::{FileId, Span};
use crate::index::{Definition, DefinitionId, DefinitionKind, Index, Value};
use crate::source::Module;
use rustc_hash::{FxHashMap, FxHashSet};
use scopes::{Position, ScopeId, Scopes, Use};
use std::collections::VecDeque;
use std::ops::Range;

struct Indexer<'a, 'r> {
    input: &'r Input<'a>,
    symbols: &'r mut Symbols<'a>,
    /// The symbols that each name in the text has defined: the first, and whether all agree.
    expanded: FxHashMap<Span, (SymbolId, bool)>,
    /// The names of the macros that count, of those that branches define twice.
    macros: FxHashSet<Span>,
    index: Index,
    scopes: Scopes<'a>,
    uses: Vec<Use<'a>>,
    /// Each variable or field whose type is a record, and the use of that record's name.
    typed: Vec<(DefinitionId, usize)>,
    /// The scope of each included file.
    included: FxHashMap<FileId, ScopeId>,
    /// Those that are still to be gone through.
    waiting: VecDeque<(&'a Module, ScopeId)>,
    position: Position,
    /// The comment lines since the last statement or blank line.
    header: Range<u32>,
}

pub(super) fn index<'a>(input: &Input<'a>, unit: &mut Unit<'a>) -> Index {
    let mut indexer = Indexer {
        input,
        expanded: expanded(&mut unit.symbols),
        macros: unit.macros.iter().map(|name| name.span).collect(),
        symbols: &mut unit.symbols,
        index: Index { sources: input.sources.clone(), ..Index::default() },
        scopes: Scopes::new(),
        uses: Vec::new(),
        typed: Vec::new(),
        included: FxHashMap::default(),
        waiting: VecDeque::new(),
        position: Position::default(),
        header: 0..0,
    };
    input.modules.iter().for_each(|module| indexer.file(module, scopes::PROGRAM));
    let mut usable = Vec::from_iter(input.used.usable.values());
    usable.sort_by_key(|module| module.file);
    usable.into_iter().for_each(|module| indexer.file(module, scopes::LIBRARY));
    indexer.add_unwritten();
    indexer.resolve()
}

fn expanded(symbols: &mut Symbols) -> FxHashMap<Span, (SymbolId, bool)> {
    let mut found = FxHashMap::default();
    found.reserve(
        symbols.all.iter().filter(|it| it.span.is_some() && it.kind != Kind::Argument).count(),
    );
    for id in 0..symbols.all.len() {
        let symbol = &symbols.all[id];
        let Some(span) = symbol.span.filter(|_| symbol.kind != Kind::Argument) else { continue };
        let (first, agree) = found.entry(span).or_insert((id, true));
        // A record's size has the record's place.
        if *first != id && *agree && symbols.all[*first].kind != Kind::Record {
            *agree = value(*first, symbols) == value(id, symbols);
        }
    }
    found
}

fn value(id: SymbolId, symbols: &mut Symbols) -> Option<Value> {
    let Evaluated { value, placed } = symbols.value_of(id).ok()?;
    let is_known =
        symbols.all[id].kind != Kind::Record && !(placed && symbols.addresses.is_empty());
    is_known.then(|| match value {
        evaluate::Value::Number(number) => Value::Number(number),
        evaluate::Value::Register(name) => Value::Register(name.into()),
        string => Value::String(string.to_string().into()),
    })
}

impl Indexer<'_, '_> {
    /// Adds a definition to a scope, under `key`.
    fn add(&mut self, name: &str, key: &str, kind: DefinitionKind, scope: ScopeId) -> DefinitionId {
        let id = DefinitionId(self.index.definitions.len() as u32);
        self.index.definitions.push(Definition {
            name: name.into(),
            full_name: self.scopes.full_name(scope, key).into(),
            kind,
            span: None,
            declaration: None,
            extent: None,
            value: None,
            size: None,
            record: None,
            parent: None,
            first: self.scopes.define(scope, key, kind, id),
            is_library: false,
            header: 0..0,
        });
        id
    }

    fn definition(&mut self, id: DefinitionId) -> &mut Definition {
        &mut self.index.definitions[id.0 as usize]
    }

    /// Gives a definition what the expansion made of it.
    fn fill(&mut self, id: DefinitionId, symbol: SymbolId) {
        let shape = self.symbols.shape(symbol);
        let size = shape.and_then(|shape| self.symbols.number_of(shape.size)?.try_into().ok());
        let value = value(symbol, self.symbols);
        let definition = self.definition(id);
        (definition.value, definition.size) = (value, size);
    }

    /// The kind of a symbol that no line of the text declares as what it is.
    fn kind_of(&self, id: SymbolId) -> DefinitionKind {
        match self.symbols.all[id].kind {
            Kind::Label if self.symbols.assets.contains_key(&id) => DefinitionKind::Asset,
            Kind::Label => DefinitionKind::Label,
            Kind::Variable => DefinitionKind::Variable,
            Kind::Record => DefinitionKind::Record,
            _ if self.symbols.is_field(id) => DefinitionKind::Field,
            _ => DefinitionKind::Constant,
        }
    }

    /// The names that the manifest and the assets give, and those that macros put together.
    fn add_unwritten(&mut self) {
        for id in 0..self.symbols.all.len() {
            let symbol = &self.symbols.all[id];
            let is_written = symbol.span.is_some() && self.symbols.is_file(symbol.context.frame);
            let scope = match &self.symbols.frame(symbol.owner).kind {
                _ if is_written || symbol.kind == Kind::Unnamed => continue,
                _ if symbol.owner == LIBRARY => Some(scopes::LIBRARY),
                FrameKind::File(file) => self.scopes.of_file(&file.prefix),
                _ => None,
            };
            let (key, span) = (symbol.name.clone(), symbol.span);
            let Some(scope) = scope.filter(|&it| span.is_none() || !self.scopes.has(it, &key))
            else {
                continue;
            };
            let record = key.rsplit_once('.').and_then(|(record, field)| {
                let id = self.scopes.own(scope, record)?;
                (self.index[id].kind == DefinitionKind::Record).then_some((id, field))
            });
            let name = record.map_or(&*key, |(_, field)| field);
            let added = self.add(name, &key, self.kind_of(id), scope);
            self.fill(added, id);
            self.scopes.prefer(scope, &key, added);
            let given = self.input.recipe.declared.get(&*key).copied();
            let span = span.or(given).filter(|&it| self.input.sources.slice(it) == name.as_bytes());
            let definition = self.definition(added);
            (definition.span, definition.parent) = (span, record.map(|(id, _)| id));
            (definition.declaration, definition.extent) = (span, span);
        }
    }

    fn resolve(mut self) -> Index {
        for &(id, type_use) in &self.typed {
            let record = self.scopes.meaning(&self.uses[type_use], &self.index);
            let record = record.filter(|&it| self.index[it].kind == DefinitionKind::Record);
            self.index.definitions[id.0 as usize].record = record;
        }
        let mut references = Vec::with_capacity(self.uses.len());
        for used in &self.uses {
            if !self.scopes.resolve(used, &self.index, &mut references) && !used.is_head {
                self.index.unknown.push(used.span);
            }
        }
        references.sort_by_key(|reference| reference.span);
        Index { references, ..self.index }
    }
}
