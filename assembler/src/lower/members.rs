//! `ball.y`: a field of a variable whose type is a record.

use super::symbols::{Context, Definition, Kind, SymbolId, Symbols};
use crate::source::{Element, Field};

/// A variable, and the fields that lead into it.
pub(super) struct Member {
    pub variable: SymbolId,
    /// Outermost first, and never empty. The value of each is its offset.
    pub fields: Vec<SymbolId>,
}

impl Member {
    /// The field that the name ends in.
    pub fn field(&self) -> SymbolId {
        self.fields[self.fields.len() - 1]
    }
}

impl<'a> Symbols<'a> {
    /// What a name with dots means, if nothing has that very name.
    pub fn member(&self, name: &str, context: Context) -> Option<Member> {
        name.as_bytes().contains(&b'.').then_some(())?;
        let (variable, path) = self.variable_in(name, context)?;
        let mut fields: Vec<SymbolId> = Vec::new();
        for part in path.split('.') {
            let record = &self.all[self.record_of(*fields.last().unwrap_or(&variable))?];
            let inside = Context { frame: record.owner, ..record.context };
            let field = self.lookup_text(&format!("{}.{part}", record.name), inside)?;
            // `Actor.size` has no shape, and is no field.
            fields.push(self.shape(field).and(Some(field))?);
        }
        Some(Member { variable, fields })
    }

    /// The variable whose name starts `name`, and what follows it and a dot.
    pub fn variable_in<'n>(&self, name: &'n str, context: Context) -> Option<(SymbolId, &'n str)> {
        /// The most dots in a variable's own name, so that a long name costs few lookups.
        const MOST_DOTS: usize = 64;
        name.match_indices('.').take(MOST_DOTS).find_map(|(dot, _)| {
            let id = self.lookup_text(&name[..dot], context)?;
            (self.all[id].kind == Kind::Variable).then_some((id, &name[dot + 1..]))
        })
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
        self.lookup(name, context).filter(|&record| self.all[record].kind == Kind::Record)
    }

    /// The names of a record's fields, in their order.
    pub fn fields_of(&self, record: SymbolId) -> impl Iterator<Item = &str> {
        let record = &self.all[record];
        let fields = self.all.iter().filter(|it| it.owner == record.owner && it.shape.is_some());
        fields.filter_map(|field| field.name.strip_prefix(&*record.name)?.strip_prefix('.'))
    }
}
