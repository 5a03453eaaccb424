//! The statements that give names: labels, constants, macros, records, enums and variables.
//!
//! Those outside any conditional are read twice: once ahead of the expansion, so that `.if` and
//! `.repeat` can use them in any order, and again in their place.

use super::Expander;
use crate::lower::item::{ItemKind, RamBlock, RamEntry};
use crate::lower::quirks;
use crate::lower::scopes::Context;
use crate::lower::symbols::{Definition, Shape, Symbol, SymbolId, SymbolKind};
use crate::source::*;
use symphony_files::diagnostic::{Diagnostic, Span};

impl<'a> Expander<'a, '_, '_> {
    /// The manifest's constants, and the assets with their labels and sizes.
    pub(super) fn declare_given(&mut self) {
        for (name, value) in &self.input.recipe.constants {
            self.give(name, SymbolKind::Constant, Definition::Known(*value));
        }
        self.section = Section::Assets;
        if !self.input.assets.is_empty() {
            self.push(ItemKind::Room, None);
        }
        for asset in self.input.assets {
            let (name, picture) = (&asset.name, &asset.picture);
            self.push(ItemKind::Align(None), None);
            self.push(ItemKind::Blank, None);
            if let Some(id) = self.give(name, SymbolKind::Label, Definition::Item) {
                let size = self.unnamed(Definition::Known(picture.values.len() as i64));
                let shape =
                    Shape { size, element: self.unnamed(Definition::Known(1)), signed: false };
                self.unit.symbols.all[id].shape = Some(shape.into());
                self.unit.symbols.assets.insert(id, asset);
            }
            self.push(ItemKind::Asset(picture), None);
            self.give(&format!("{name}_end"), SymbolKind::Label, Definition::Item);
            self.give(
                &format!("{name}_width"),
                SymbolKind::Constant,
                Definition::Known(picture.width as i64),
            );
            self.give(
                &format!("{name}_height"),
                SymbolKind::Constant,
                Definition::Known(picture.height as i64),
            );
        }
        self.section = Section::Code;
    }

    fn give(
        &mut self,
        name: &str,
        kind: SymbolKind,
        definition: Definition<'a>,
    ) -> Option<SymbolId> {
        let symbol = Symbol::new(self.input.words.get(name), kind, definition, self.context());
        let id = self.enter(symbol, self.context())?;
        if kind == SymbolKind::Label {
            self.push(ItemKind::Label(id), None);
        }
        Some(id)
    }

    pub(super) fn look_ahead(&mut self, module: &'a Module) {
        let was_early = std::mem::replace(&mut self.early, true);
        self.routine = 0;
        module.body.iter().for_each(|statement| self.declare(statement));
        self.early = was_early;
    }

    pub(super) fn declare(&mut self, statement: &'a Statement) {
        let span = statement.span;
        match &statement.kind {
            StatementKind::Label { name, public } => self.label(name, *public),
            StatementKind::Constant { name, value, public } => self.constant(name, value, *public),
            StatementKind::Macro(definition) => self.define_macro(definition),
            StatementKind::Record(name, body) => self.record(name, body),
            StatementKind::Enum(start, body) => self.enumeration(start.as_deref(), body),
            StatementKind::Ram(placement, body) => self.ram(placement, body, span),
            StatementKind::Use(names) => self.use_files(names, span),
            _ => {}
        }
    }

    fn unnamed(&mut self, definition: Definition<'a>) -> SymbolId {
        self.unit.symbols.unnamed(definition, self.context())
    }

    /// The name that is really being defined, and where: a parameter stands for its argument.
    fn defined_name(&mut self, name: &'a Name) -> Option<(&'a Word, Span, Context)> {
        let context = self.context();
        let Some((argument, caller)) = self.unit.symbols.argument(&name.text, context) else {
            return Some((&name.text, name.span, context));
        };
        if argument.name().is_none() {
            self.report(
                Diagnostic::error("this argument must be a name")
                    .label(argument.span, "not a name")
                    .label(name.span, "the macro defines it here"),
            );
        }
        Some((argument.name()?, argument.span, caller))
    }

    fn define(
        &mut self,
        name: &'a Name,
        kind: SymbolKind,
        value: Definition<'a>,
    ) -> Option<SymbolId> {
        let (text, span, at) = self.defined_name(name)?;
        self.define_as(text.clone(), span, at, kind, value)
    }

    fn define_as(
        &mut self,
        name: Word,
        span: Span,
        at: Context,
        kind: SymbolKind,
        definition: Definition<'a>,
    ) -> Option<SymbolId> {
        let symbol = Symbol::new(name, kind, definition, self.context());
        // Which routine a local belongs to is not known yet.
        if self.early && symbol.local {
            return None;
        }
        self.enter(Symbol { span: Some(span), early: self.early, ..symbol }, at)
    }

    fn enter(&mut self, symbol: Symbol<'a>, at: Context) -> Option<SymbolId> {
        let (name, span) = (symbol.name.clone(), symbol.span);
        let here = |problem: Diagnostic| span.into_iter().fold(problem, Diagnostic::at);
        if self.unit.symbols.entry(&name).is_some() {
            let clash = format!("`{name}` is the name of a register or another field entry");
            if symbol.kind != SymbolKind::Label {
                self.report(here(Diagnostic::error(clash).help("choose another name")));
                return None;
            }
            self.report(here(Diagnostic::warning(clash).note("nothing can refer to this label")));
        }
        let id = self.unit.symbols.define(symbol, at).map_err(|error| self.report(error)).ok()?;
        let symbols = &self.unit.symbols;
        if let Some(other) = symbols.namesake(id).filter(|&other| !symbols.all[other].early) {
            let warning = Diagnostic::warning(format!("`{name}` is both a label and a constant"))
                .note("from the constant's definition on, the name means the constant");
            let spans = span.into_iter().chain(symbols.all[other].span);
            self.report(spans.fold(warning, |warning, span| warning.label(span, "defined here")));
        }
        Some(id)
    }

    fn label(&mut self, name: &'a Name, public: bool) {
        let Some((text, span, at)) = self.defined_name(name) else { return };
        if !text.starts_with('.') && !self.early {
            self.routine = self.unit.symbols.scopes.start_routine(text);
        }
        if let Some(id) =
            self.define_as(text.clone(), span, at, SymbolKind::Label, Definition::Item)
        {
            self.unit.symbols.all[id].public = public;
            self.push(ItemKind::Label(id), name.span);
        }
    }

    fn constant(&mut self, name: &'a Name, mut value: &'a Expr, public: bool) {
        let unsigned = || quirks::without_sign(value, self.context(), &self.unit.symbols);
        if let Some((constant, warning)) = self.input.recipe.quirks.then(unsigned).flatten() {
            value = constant;
            self.report(warning);
        }
        if let Some(id) = self.define(name, SymbolKind::Constant, Definition::Expression(value)) {
            // In the game, a copy of a public constant is public.
            let context = self.context();
            let symbols = &mut self.unit.symbols;
            let copied = value.name().and_then(|name| symbols.lookup(name, context));
            symbols.all[id].public = public || copied.is_some_and(|id| symbols.all[id].public);
            self.push(ItemKind::Definition(id), name.span);
        }
    }

    fn define_macro(&mut self, definition: &'a Macro) {
        let name = &definition.name;
        let first = self.macros.define(&name.text, self.is_used(name.span), definition).name.span;
        if first != name.span && !name.text.is_empty() {
            let error = Diagnostic::error(format!("the macro `{}` is defined twice", name.text));
            self.report(error.label(name.span, "here").label(first, "and here"));
        }
        // The text has no macros, so it has no use for the comment that heads one.
        while self
            .unit
            .items
            .pop_if(|it| !self.early && matches!(it.kind, ItemKind::Comment))
            .is_some()
        {}
    }

    /// A statement in a record, an enum or a `.ram` that is not one of its entries.
    fn beside_entries(&mut self, statement: &'a Statement, rule: &str) {
        match &statement.kind {
            StatementKind::Constant { .. } => self.declare(statement),
            StatementKind::Assert(assertion) => {
                self.push(ItemKind::Assert(assertion), statement.span);
            }
            _ => self.report(
                Diagnostic::error("this cannot be in this block").label(statement.span, rule),
            ),
        }
    }

    fn shape(&mut self, field: &'a Field) -> Shape {
        let element = self.unnamed(Definition::ElementSize(field));
        let size = self.unnamed(Definition::FieldSize(field, element));
        let signed = matches!(field.element, Some(Element::Number(Width { signed: true, .. })));
        Shape { size, element, signed }
    }

    fn record(&mut self, name: &'a Name, body: &'a [Statement]) {
        let Some((record, span, at)) = self.defined_name(name) else { return };
        let mut offset = self.unnamed(Definition::Known(0));
        let zero = offset;
        let member = |this: &mut Self, name: &str, span, offset| {
            let (name, value) =
                (this.input.words.get(&format!("{record}.{name}")), Definition::Sum(offset, zero));
            this.define_as(name, span, at, SymbolKind::Constant, value)
        };
        self.block(body, |this, statement| {
            let StatementKind::Field(field) = &statement.kind else {
                return this.beside_entries(statement, "a record's lines are like `name: U32`");
            };
            if &*field.name.text == "size" {
                let error = Diagnostic::error("a field cannot be called `size`");
                return this.report(error.label(field.name.span, "that is the record's own size"));
            }
            let shape = this.shape(field);
            if let Some(id) = member(this, &field.name.text, field.name.span, offset) {
                this.unit.symbols.all[id].shape = Some(shape.into());
                this.push(ItemKind::Definition(id), statement.span);
            }
            offset = this.unnamed(Definition::Sum(offset, shape.size));
        });
        if self.early && body.iter().any(|line| matches!(line.kind, StatementKind::If(_))) {
            return;
        }
        if let Some(id) =
            self.define_as(record.clone(), span, at, SymbolKind::Record, Definition::Known(0))
            && let Some(size) = member(self, "size", span, offset)
        {
            self.unit.symbols.all[id].shape =
                Some(Shape { size, element: size, signed: false }.into());
            self.push(ItemKind::Definition(size), span);
        }
    }

    fn enumeration(&mut self, start: Option<&'a Expr>, body: &'a [Statement]) {
        let mut next = start.map_or(Definition::Known(0), Definition::Expression);
        let one = self.unnamed(Definition::Known(1));
        self.block(body, |this, statement| {
            let StatementKind::Member(name, value) = &statement.kind else {
                return this.beside_entries(statement, "an enum has a name on each line");
            };
            let value = value.as_deref().map_or(next.clone(), Definition::Expression);
            next = Definition::Sum(this.unnamed(value.clone()), one);
            if let Some(id) = this.define(name, SymbolKind::Constant, value) {
                this.push(ItemKind::Definition(id), name.span);
            }
        });
    }

    fn ram(&mut self, placement: &'a Placement, body: &'a [Statement], span: Span) {
        let (context, part) = (self.context(), self.part);
        let mut block = RamBlock { placement, span, context, part, entries: Vec::new() };
        self.block(body, |this, statement| match &statement.kind {
            StatementKind::Field(field) => {
                let shape = this.shape(field);
                if let Some(id) = this.define(&field.name, SymbolKind::Variable, Definition::Ram(0))
                {
                    this.unit.symbols.all[id].shape = Some(shape.into());
                    this.push(ItemKind::Definition(id), statement.span);
                    block.entries.push(RamEntry::Variable(id));
                }
            }
            StatementKind::Align(multiple) => block.entries.push(RamEntry::Align(multiple)),
            _ => this.beside_entries(statement, "a variable is like `name: U32`, and starts as 0"),
        });
        if !self.early {
            self.unit.ram.push(block);
        }
    }
}
