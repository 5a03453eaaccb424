//! What each use of a name refers to, once every definition is known.

use super::indexer::Indexer;
use crate::index::{DefinitionId, DefinitionKind, Index, Reference};
use crate::lower::members::Path;
use crate::lower::scopes::{Context, LIBRARY};
use crate::source::Word;
use symphony_files::diagnostic::Span;

/// A name where it is used.
pub(super) struct Use {
    pub name: Word,
    pub span: Span,
    pub context: Context,
    pub role: Role,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    /// It starts its line, and so is an instruction unless it is a macro.
    Head,
    Value,
    /// It is the type of a variable or a field.
    TypeOf(DefinitionId),
}

impl Indexer<'_, '_> {
    pub fn resolve(mut self, uses: &[Use]) -> Index {
        for used in uses {
            if let Role::TypeOf(id) = used.role {
                let is_record = |&it: &DefinitionId| self.index[it].kind == DefinitionKind::Record;
                self.definition(id).record =
                    self.lookup(&used.name, used.context).filter(is_record);
            }
        }
        for used @ &Use { ref name, span, context, role } in uses {
            let in_library = || self.scopes.get(context.scope).file == LIBRARY;
            let called = || Some(self.macros.find(name, in_library, || true)?.meant);
            let whole = match role {
                Role::Head => called().or_else(|| self.parameter(name, context)),
                // A macro's argument may be another macro.
                _ => self.lookup(name, context).or_else(called),
            };
            match whole {
                Some(id) => self.refer(name, span, id),
                None if role == Role::Head || self.refer_to_member(used) => {}
                None => self.index.unknown.push(span),
            }
        }
        self.index.references.sort_by_key(|reference| reference.span);
        self.index
    }

    /// Adds references for `ball.y` as far as it is right, and says whether all of it is.
    fn refer_to_member(&mut self, &Use { ref name, span, context, .. }: &Use) -> bool {
        let is_variable = |&id: &DefinitionId| self.index[id].kind == DefinitionKind::Variable;
        let lookup = |name: &str| self.scopes.lookup_text(name, context, |it, _| Some(it?.meant));
        let variable = |name: &str| lookup(name).filter(is_variable);
        let field = |owner: DefinitionId, name: &str| {
            let record = &self.index[self.index[owner].record?];
            lookup(&format!("{}.{name}", record.full_name))
        };
        let Some((path, known)) = Path::follow(name, variable, field) else { return false };
        let mut end = known.len();
        for (definition, field) in path.fields.into_iter().rev().zip(known.rsplit('.')) {
            let range = span.start as usize + end - field.len()..span.start as usize + end;
            self.index.references.push(Reference { span: Span::new(span.file, range), definition });
            end -= field.len() + 1;
        }
        self.refer(&name[..end], span, path.root);
        known.len() == name.len()
    }

    /// Refers to a definition from the end of `text`, which starts where `span` does, and to its
    /// routine or record from before that.
    fn refer(&mut self, text: &str, span: Span, id: DefinitionId) {
        let Some(before) = text.strip_suffix(&*self.index[id].name) else { return };
        let (start, end) = (span.start + before.len() as u32, span.start + text.len() as u32);
        self.index.references.push(Reference { span: Span { start, end, ..span }, definition: id });
        let before = before.strip_suffix('.').unwrap_or(before);
        if let Some(parent) = self.index[id].parent.filter(|_| !before.is_empty()) {
            self.refer(before, span, parent);
        }
    }
}
