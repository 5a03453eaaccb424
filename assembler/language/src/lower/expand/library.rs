//! `.use`: brings a file of the library into a scope of its own, behind the program's names.

use super::Expander;
use crate::lower::item::ItemKind;
use crate::lower::scopes::LIBRARY;
use crate::source::{Macro, Name, Section, Word};
use symphony_files::diagnostic::{Diagnostic, Span};

impl<'a> Expander<'a, '_, '_> {
    /// Expands the files that have not been yet. Looking ahead, it only declares their names.
    pub(super) fn use_files(&mut self, names: &'a [Name], span: Span) {
        if !self.input.library.contains(&span.file) {
            self.uses_library = true;
            if !(self.input.dialect.symphony && self.input.dialect.isa.is_big_endian()) {
                self.unit.abandoned |= !self.early;
                let cause = self.input.dialect.isa.as_symphony().err();
                let error = Diagnostic::error("the library needs a Symphony").at(span);
                return self
                    .report(cause.iter().map(|it| it.to_string()).fold(error, Diagnostic::note));
            }
        }
        for name in names {
            // A file that the manifest lists is not among these.
            let Some(module) = self.input.used.usable.get(&*name.text.to_ascii_lowercase()) else {
                continue;
            };
            let outer = (self.scope, self.routine, self.section, self.part);
            // What stands before a `.use` may be `const HERE = $`.
            self.push(ItemKind::Mark, None);
            (self.scope, self.section) = (LIBRARY, Section::Code);
            if self.declared.insert(module.file) {
                self.look_ahead(module);
            }
            if !self.early && !self.unit.used.contains(&module.file) {
                self.unit.used.push(module.file);
                self.part = self.unit.used.len() as u16;
                self.file(module);
            }
            (self.scope, self.routine, self.section, self.part) = outer;
        }
    }

    /// The macro that `word` calls at `span`. The program's own comes first, but not in a used file.
    pub(super) fn find_macro(&self, word: &Word, span: Span) -> Option<&'a Macro> {
        // A macro that only a listed file asked for must not replace an instruction unasked.
        let is_wanted = || {
            self.uses_library
                || self.input.library.contains(&span.file)
                || !self.input.dialect.isa.has_mnemonic(word)
        };
        self.macros.find(word, || self.is_used(span), is_wanted)
    }

    /// Whether `span` is in a file that came by `.use`.
    pub(super) fn is_used(&self, span: Span) -> bool {
        self.declared.contains(&span.file)
    }
}
