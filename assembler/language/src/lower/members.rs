//! `ball.y`: a field of a variable whose type is a record.

use super::scopes::Context;
use super::symbols::{Definition, SymbolId, SymbolKind, Symbols};
use crate::source::{Element, Field, Word};

/// The most dots in a variable's own name, so that a long name costs few lookups.
const MOST_DOTS: usize = 64;

/// What a name means, and the fields that lead into that.
pub(super) struct Path<Id = SymbolId> {
    pub root: Id,
    /// Outermost first. The value of each is its offset.
    pub fields: Vec<Id>,
}

impl<Id: Copy> Path<Id> {
    /// Follows a dotted name from the variable that it starts with, as far as it is right. Gives
    /// that much of the name too.
    pub fn follow(
        name: &str,
        variable: impl Fn(&str) -> Option<Id>,
        field: impl Fn(Id, &str) -> Option<Id>,
    ) -> Option<(Self, &str)> {
        let mut dots = name.match_indices('.').take(MOST_DOTS);
        let (root, mut end) = dots.find_map(|(dot, _)| Some((variable(&name[..dot])?, dot)))?;
        let mut path = Self { root, fields: Vec::new() };
        for part in name[end + 1..].split('.') {
            let Some(next) = field(path.last(), part) else { break };
            path.fields.push(next);
            end += 1 + part.len();
        }
        Some((path, &name[..end]))
    }

    /// What the name ends in.
    pub fn last(&self) -> Id {
        *self.fields.last().unwrap_or(&self.root)
    }
}

impl<'a> Symbols<'a> {
    /// The symbol that has a name, or else the field of a variable that it spells.
    pub fn resolve(&self, name: &Word, context: Context) -> Option<Path> {
        let own = self.lookup(name, context).map(|root| Path { root, fields: Vec::new() });
        own.or_else(|| self.member(name, context))
    }

    /// What a name with dots means, if nothing has that very name.
    pub fn member(&self, name: &str, context: Context) -> Option<Path> {
        let (path, known) = self.follow(name, context)?;
        (known == name).then_some(path)
    }

    /// [`Path::follow`] among the symbols.
    pub fn follow<'n>(&self, name: &'n str, context: Context) -> Option<(Path, &'n str)> {
        let is_variable = |&id: &SymbolId| self.all[id].kind == SymbolKind::Variable;
        let field = |owner, name: &str| {
            let record = &self.all[self.record_of(owner)?];
            let inside = Context { scope: record.owner, ..record.context };
            // `Actor.size` has no shape, and is no field.
            let field = self.lookup_text(&format!("{}.{name}", record.name), inside);
            field.filter(|&id| self.shape(id).is_some())
        };
        Path::follow(name, |name| self.lookup_text(name, context).filter(is_variable), field)
    }

    /// The line that declares a variable or a field.
    pub fn declaration(&self, id: SymbolId) -> Option<&'a Field> {
        match self.all[self.shape(id)?.element].definition {
            Definition::ElementSize(field) => Some(field),
            _ => None,
        }
    }

    /// The record that is the type of a variable's or a field's elements.
    pub fn record_of(&self, id: SymbolId) -> Option<SymbolId> {
        let Some(Element::Record(name)) = &self.declaration(id)?.element else { return None };
        let context = self.all[id].context;
        let (name, context) = match self.argument(&name.text, context) {
            Some((argument, caller)) => (argument.name()?, caller),
            None => (&name.text, context),
        };
        self.lookup(name, context).filter(|&record| self.all[record].kind == SymbolKind::Record)
    }

    /// The names of a record's fields, in their order.
    pub fn fields_of(&self, record: SymbolId) -> impl Iterator<Item = &str> {
        let record = &self.all[record];
        let fields = self.all.iter().filter(|it| it.owner == record.owner && it.shape.is_some());
        fields.filter_map(|field| field.name.strip_prefix(&*record.name)?.strip_prefix('.'))
    }
}
