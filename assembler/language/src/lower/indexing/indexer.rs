//! The index as it is being made, and how a definition gets into it.

use crate::index::{Definition, DefinitionId, DefinitionKind, Index, Value};
use crate::lower::input::Input;
use crate::lower::item::Unit;
use crate::lower::scopes::{Context, Key, LIBRARY, Macros, PROGRAM, ScopeId, Scopes};
use crate::lower::symbols::{SymbolId, SymbolKind, Symbols};
use crate::lower::value::{self, Evaluated};
use crate::source::Word;
use rustc_hash::{FxHashMap, FxHashSet};
use symphony_files::diagnostic::Span;

pub(super) struct Indexer<'a, 'r> {
    pub input: &'r Input<'a>,
    pub symbols: &'r mut Symbols<'a>,
    /// What the expansion made of each name in the text that it defined.
    pub expanded: FxHashMap<Span, Expanded>,
    /// The names of the macros that count, of those that branches define twice.
    pub expanded_macros: FxHashSet<Span>,
    pub index: Index,
    pub scopes: Scopes<'a, Option<Namesakes>>,
    pub macros: Macros<Namesakes>,
    /// The scope of the file that each prefix leads to.
    pub files: FxHashMap<String, ScopeId>,
}

#[derive(Clone, Copy)]
pub(super) struct Expanded {
    pub first: SymbolId,
    /// Whether every other symbol that it defined has the same value.
    pub all_agree: bool,
}

/// The definitions of one name in one scope.
#[derive(Clone, Copy)]
pub(super) struct Namesakes {
    first: DefinitionId,
    /// The one that its uses mean.
    pub meant: DefinitionId,
}

impl<'a, 'r> Indexer<'a, 'r> {
    pub fn new(input: &'r Input<'a>, unit: &'r mut Unit<'a>) -> Self {
        Self {
            input,
            expanded: expanded(&mut unit.symbols),
            expanded_macros: unit.macros.iter().map(|name| name.span).collect(),
            symbols: &mut unit.symbols,
            index: Index { sources: input.sources.clone(), ..Index::default() },
            scopes: Scopes::new(input.words),
            macros: Macros::new(),
            files: FxHashMap::from_iter([(String::new(), PROGRAM)]),
        }
    }

    /// What has exactly this name. A name that is not `pub` is found too.
    pub fn lookup(&self, name: &Word, context: Context) -> Option<DefinitionId> {
        self.scopes.lookup(name, context, |it, _| Some(it?.meant))
    }

    /// A macro's parameter or a repeat's index.
    pub fn parameter(&self, name: &Word, context: Context) -> Option<DefinitionId> {
        let found = (!self.scopes.is_file(context.scope)).then(|| self.lookup(name, context))?;
        found.filter(|&id| self.index[id].kind == DefinitionKind::Parameter)
    }

    /// Adds a definition. Uses of its name mean the first, unless a later one `is_meant`.
    pub fn add(
        &mut self,
        name: &str,
        key: &Key,
        kind: DefinitionKind,
        is_meant: bool,
    ) -> DefinitionId {
        let id = DefinitionId(self.index.definitions.len() as u32);
        let new = Namesakes { first: id, meant: id };
        let prefix = self.scopes.prefix(key.scope).filter(|_| kind != DefinitionKind::Macro);
        let full_name = [prefix.unwrap_or_default(), &key.name].concat().into();
        let namesakes = match kind {
            DefinitionKind::Macro => self.macros.define(&key.name, key.scope == LIBRARY, new),
            _ => self.scopes.entry(key).get_or_insert(new),
        };
        if is_meant {
            namesakes.meant = id;
        }
        self.index.definitions.push(Definition {
            name: name.into(),
            full_name,
            first: namesakes.first,
            kind,
            span: None,
            declaration: None,
            extent: None,
            value: None,
            size: None,
            record: None,
            parent: None,
            is_library: false,
            header: 0..0,
        });
        id
    }

    pub fn definition(&mut self, id: DefinitionId) -> &mut Definition {
        &mut self.index.definitions[id.0 as usize]
    }

    /// Gives a definition what the expansion made of it.
    pub fn fill(&mut self, id: DefinitionId, symbol: SymbolId) {
        let shape = self.symbols.shape(symbol);
        let size = shape.and_then(|shape| self.symbols.number_of(shape.size)?.try_into().ok());
        let value = value(symbol, self.symbols);
        let definition = self.definition(id);
        (definition.value, definition.size) = (value, size);
    }

    /// The kind of a symbol that no line of the text declares as what it is.
    pub fn kind_of(&self, id: SymbolId) -> DefinitionKind {
        match self.symbols.all[id].kind {
            SymbolKind::Label if self.symbols.assets.contains_key(&id) => DefinitionKind::Asset,
            SymbolKind::Label => DefinitionKind::Label,
            SymbolKind::Variable => DefinitionKind::Variable,
            SymbolKind::Record => DefinitionKind::Record,
            _ if self.symbols.is_field(id) => DefinitionKind::Field,
            _ => DefinitionKind::Constant,
        }
    }

    /// The names that the manifest and the assets give, and those that macros put together.
    pub fn add_unwritten(&mut self) {
        for id in 0..self.symbols.all.len() {
            let (symbol, scopes) = (&self.symbols.all[id], &self.symbols.scopes);
            let is_written = symbol.span.is_some() && scopes.is_file(symbol.context.scope);
            let scope = match symbol.owner {
                _ if is_written || symbol.kind == SymbolKind::Unnamed => None,
                LIBRARY => Some(LIBRARY),
                owner => scopes.prefix(owner).and_then(|prefix| self.files.get(prefix).copied()),
            };
            let Some(scope) = scope else { continue };
            let (key, span) = (Key { scope, name: symbol.name.clone() }, symbol.span);
            if span.is_some() && self.scopes.own(scope, key.name.id()).is_some() {
                continue;
            }
            let record = key.name.rsplit_once('.').and_then(|(record, field)| {
                let id = self.scopes.own(scope, self.input.words.find(record)?)?.meant;
                (self.index[id].kind == DefinitionKind::Record).then_some((id, field))
            });
            let name = record.map_or(&*key.name, |(_, field)| field);
            let added = self.add(name, &key, self.kind_of(id), true);
            self.fill(added, id);
            let given = self.input.recipe.declared.get(&*key.name).copied();
            let span = span.or(given).filter(|&it| self.input.sources.slice(it) == name.as_bytes());
            let definition = self.definition(added);
            (definition.span, definition.parent) = (span, record.map(|(id, _)| id));
            (definition.declaration, definition.extent) = (span, span);
        }
    }
}

fn expanded(symbols: &mut Symbols) -> FxHashMap<Span, Expanded> {
    let mut found = FxHashMap::default();
    for id in 0..symbols.all.len() {
        let symbol = &symbols.all[id];
        let Some(span) = symbol.span.filter(|_| symbol.kind != SymbolKind::Argument) else {
            continue;
        };
        let Expanded { first, all_agree } =
            found.entry(span).or_insert(Expanded { first: id, all_agree: true });
        // A record's size has the record's place.
        if *first != id && *all_agree && symbols.all[*first].kind != SymbolKind::Record {
            *all_agree = value(*first, symbols) == value(id, symbols);
        }
    }
    found
}

fn value(id: SymbolId, symbols: &mut Symbols) -> Option<Value> {
    let Evaluated { value, placed } = symbols.value_of(id).ok()?;
    let is_known =
        symbols.all[id].kind != SymbolKind::Record && !(placed && symbols.addresses.is_empty());
    is_known.then(|| match value {
        value::Value::Number(number) => Value::Number(number),
        value::Value::Register(name) => Value::Register(name.into()),
        string => Value::String(string.to_string().into()),
    })
}
