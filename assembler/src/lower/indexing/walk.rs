//! Goes through the text, and notes each definition with its header and each use of a name.

use super::Indexer;
use super::scopes::{Kind as ScopeKind, Position, ScopeId, Use};
use crate::diagnostic::Span;
use crate::index::{DefinitionId, DefinitionKind, Value};
use crate::source::*;

/// The block that a line is directly in, conditionals aside.
#[derive(Clone, Copy)]
enum Within {
    Code,
    Ram,
    /// `None` if a macro's argument names it.
    Record(Option<DefinitionId>),
}

impl<'a> Indexer<'a, '_> {
    /// A file, and then those that it includes.
    pub(super) fn file(&mut self, module: &'a Module, scope: ScopeId) {
        self.waiting.push_back((module, scope));
        while let Some((module, scope)) = self.waiting.pop_front() {
            self.one_file(module, scope);
        }
    }

    fn one_file(&mut self, module: &'a Module, scope: ScopeId) {
        let outer =
            std::mem::replace(&mut self.position, Position { scope, ..Position::default() });
        let opening =
            module.body.iter().take_while(|it| matches!(it.kind, StatementKind::Comment { .. }));
        self.clear_header();
        let start = self.header.start;
        self.index.openings.push((module.file, start..start + opening.count() as u32));
        self.block(&module.body, Within::Code);
        self.position = outer;
    }

    fn clear_header(&mut self) {
        let end = self.index.comments.len() as u32;
        self.header = end..end;
    }

    fn block(&mut self, body: &'a [Statement], within: Within) {
        let mut lines = body.iter().peekable();
        while let Some(statement) = lines.next() {
            let is_remark =
                |it: &&Statement| matches!(it.kind, StatementKind::Comment { after_code: true });
            match &statement.kind {
                StatementKind::Comment { after_code: false } => self.comment(statement.span),
                StatementKind::Comment { .. } | StatementKind::Section(_) => {}
                StatementKind::Blank => self.clear_header(),
                kind => {
                    // The remark on a block's first line is the first thing in the block.
                    let remark = match kind.bodies().next() {
                        Some(body) => body.first().filter(is_remark),
                        None => lines.next_if(is_remark).filter(|_| kind.defines().is_some()),
                    };
                    remark.into_iter().for_each(|remark| self.comment(remark.span));
                    self.statement(statement, within);
                    self.clear_header();
                    self.extend_routine(statement);
                }
            }
        }
    }

    fn comment(&mut self, text: Span) {
        self.index.comments.push(text);
        self.header.end += 1;
    }

    fn extend_routine(&mut self, statement: &Statement) {
        use StatementKind::{Enum, Macro, Ram, Record};
        if let Some(routine) = self.position.routine
            && !matches!(statement.kind, Macro(_) | Record(..) | Enum(..) | Ram(..))
            && self.position.in_macro.is_none()
            && let Some(extent) = &mut self.definition(routine).extent
        {
            extent.end = extent.end.max(statement.end);
        }
    }

    fn statement(&mut self, statement: &'a Statement, within: Within) {
        match &statement.kind {
            StatementKind::Label { name, .. } => {
                _ = self.define(name, DefinitionKind::Label, statement)
            }
            StatementKind::Constant { name, value, .. } => {
                self.define(name, DefinitionKind::Constant, statement);
                self.value(value);
            }
            StatementKind::Member(name, value) => {
                self.define(name, DefinitionKind::Member, statement);
                self.values(value.as_deref());
            }
            StatementKind::Field(field) => self.field(field, statement, within),
            StatementKind::Operation(operation) => self.operation(operation, statement),
            StatementKind::Data(data) => self.values(&data.values),
            StatementKind::Fill(values) | StatementKind::Refuse(values) => self.values(values),
            StatementKind::Pad(value) | StatementKind::Align(value) => self.value(value),
            StatementKind::Assert(check) => {
                self.values(check.condition.iter().chain(&check.message))
            }
            StatementKind::Include(include) => self.include(include, statement.span),
            StatementKind::Use(names) => {
                let file = |name: &Name| self.input.used.files.get(&name.text.to_ascii_lowercase());
                self.index.links.extend(names.iter().filter_map(|it| Some((it.span, *file(it)?))));
            }
            StatementKind::Macro(definition) => self.define_macro(definition, statement),
            StatementKind::If(branches) => self.branches(branches, within),
            StatementKind::Repeat(repeat) => self.repeat(repeat),
            StatementKind::Record(name, body) => self.record(name, body, statement),
            StatementKind::Enum(start, body) => {
                self.values(start.as_deref());
                self.block(body, Within::Code);
            }
            StatementKind::Ram(placement, body) => {
                if let Placement::At(address) = &**placement {
                    self.value(address);
                }
                self.block(body, Within::Ram);
            }
            _ => {}
        }
    }

    fn values(&mut self, values: impl IntoIterator<Item = &'a Expr>) {
        values.into_iter().for_each(|value| self.value(value));
    }

    fn value(&mut self, value: &'a Expr) {
        value.each_name(|name, span| self.name(name, span, false));
    }

    fn name(&mut self, name: &'a str, span: Span, is_head: bool) {
        let position = self.position;
        // Only a parameter hides a register.
        if !self.symbols.entries.contains(name) || is_head || self.is_parameter(name) {
            self.uses.push(Use { name, span, position, is_head });
        }
    }

    fn is_parameter(&self, name: &str) -> bool {
        self.scopes.parameter(name, self.position.scope, &self.index).is_some()
    }

    /// A line that defines a macro's parameter defines its argument, and only uses the parameter.
    fn define(
        &mut self,
        name: &'a Name,
        kind: DefinitionKind,
        line: &Statement,
    ) -> Option<DefinitionId> {
        if self.is_parameter(&name.text) {
            self.name(&name.text, name.span, false);
            return None;
        }
        (!name.text.is_empty()).then(|| self.define_at(&name.text, name.span, kind, line))
    }

    fn define_at(
        &mut self,
        name: &str,
        span: Span,
        kind: DefinitionKind,
        line: &Statement,
    ) -> DefinitionId {
        let Position { scope, routine, in_macro } = self.position;
        let file = self.scopes.file_of(scope);
        let id = match name.starts_with('.') {
            false => self.enter(name, name, span, kind, file, line),
            true if scope != file => self.enter(name, name, span, kind, scope, line),
            true => {
                let key = [routine.map_or("", |it| &self.index[it].name), name].concat();
                self.enter(name, &key, span, kind, file, line)
            }
        };
        if name.starts_with('.') {
            self.definition(id).parent = in_macro.or(routine);
        } else if kind == DefinitionKind::Label {
            self.position.routine = Some(id);
        }
        id
    }

    fn enter(
        &mut self,
        name: &str,
        key: &str,
        span: Span,
        kind: DefinitionKind,
        scope: ScopeId,
        line: &Statement,
    ) -> DefinitionId {
        let id = self.add(name, key, kind, scope);
        if let Some(&(symbol, agree)) = self.expanded.get(&span) {
            self.scopes.prefer(scope, key, id);
            agree.then(|| self.fill(id, symbol));
        }
        let (header, is_library) = (self.header.clone(), self.input.library.contains(&span.file));
        self.clear_header();
        let definition = self.definition(id);
        (definition.span, definition.declaration) = (Some(span), Some(line.span));
        definition.extent = Some(Span { end: line.end, ..line.span });
        (definition.header, definition.is_library) = (header, is_library);
        id
    }

    /// A macro's parameter or a repeat's index, in the current scope.
    fn parameter(&mut self, name: &Name, last: Span) {
        let Position { scope, routine, in_macro } = self.position;
        let id = self.add(&name.text, &name.text, DefinitionKind::Parameter, scope);
        let is_library = self.input.library.contains(&name.span.file);
        let (definition, whole) = (self.definition(id), Some(name.span.to(last)));
        (definition.span, definition.declaration, definition.extent) =
            (Some(name.span), whole, whole);
        (definition.parent, definition.is_library) = (in_macro.or(routine), is_library);
    }

    fn operation(&mut self, operation: &'a Operation, line: &Statement) {
        operation
            .head
            .iter()
            .for_each(|head| self.name(head, operation.head_span(line.span), true));
        let Ok(operands) = &operation.operands else {
            let words = tokens(self.input.sources, line.span, self.input.dialect.isa);
            let words = words.into_iter().filter(|it| it.kind == Kind::Name);
            return words
                .skip(usize::from(operation.head.is_some()))
                .for_each(|word| self.name(word.as_str(), word.span, false));
        };
        for Operand { value, .. } in operands {
            let defined = value.name().filter(|it| self.symbols.entry(it).is_none());
            match defined.and_then(|name| Some((name, self.expanded.get(&value.span)?.0))) {
                Some((name, symbol)) => {
                    _ = self.define_at(name, value.span, self.kind_of(symbol), line)
                }
                None => self.value(value),
            }
        }
    }

    fn field(&mut self, field: &'a Field, line: &Statement, within: Within) {
        let id = match within {
            Within::Record(record) => record.map(|record| {
                let (key, scope) = self.member_of(record, &field.name.text);
                let Name { text, span } = &field.name;
                let id = self.enter(text, &key, *span, DefinitionKind::Field, scope, line);
                self.definition(id).parent = Some(record);
                id
            }),
            _ => self.define(&field.name, DefinitionKind::Variable, line),
        };
        if let Some(Element::Record(name)) = &field.element {
            self.typed.extend(id.map(|id| (id, self.uses.len())));
            let position = self.position;
            self.uses.push(Use { name: &name.text, span: name.span, position, is_head: false });
        }
        self.values(&field.count);
    }

    /// The key and the scope of a name in a record that is being defined.
    fn member_of(&self, record: DefinitionId, name: &str) -> (String, ScopeId) {
        let (record, scope) = (&self.index[record], self.position.scope);
        let file = self.scopes.file_of(scope);
        let routine = match (record.name.starts_with('.'), self.position.routine) {
            (true, _) if scope != file => return (format!("{}.{name}", record.name), scope),
            (true, Some(routine)) => &self.index[routine].name,
            _ => "",
        };
        (format!("{routine}{}.{name}", record.name), file)
    }

    fn record(&mut self, name: &'a Name, body: &'a [Statement], line: &Statement) {
        let record = self.define(name, DefinitionKind::Record, line);
        self.block(body, Within::Record(record));
        let Some(record) = record else { return };
        let (key, scope) = self.member_of(record, "size");
        let id = self.add("size", &key, DefinitionKind::Constant, scope);
        let (size, is_library) = (self.index[record].size, self.index[record].is_library);
        let definition = self.definition(id);
        definition.value = size.map(|size| Value::Number(size as i64));
        (definition.parent, definition.is_library) = (Some(record), is_library);
    }

    fn define_macro(&mut self, definition: &'a Macro, line: &Statement) {
        let (outer, Name { text, span }) = (self.position, &definition.name);
        let file = self.scopes.file_of(outer.scope);
        let id = self.enter(text, text, *span, DefinitionKind::Macro, file, line);
        self.definition(id).full_name = (**text).into();
        if self.macros.contains(span) {
            self.scopes.prefer_macro(file, text, id);
        }
        let scope = self.scopes.open(ScopeKind::Macro, Some(outer.scope));
        self.position = Position { scope, routine: None, in_macro: Some(id) };
        for (name, default) in definition.parameters.iter().flatten() {
            self.parameter(name, default.as_ref().map_or(name.span, |it| it.span));
            self.values(default);
        }
        self.block(&definition.body, Within::Code);
        self.position = outer;
    }

    /// A header above the `.if` is that of the first line of each branch.
    fn branches(&mut self, branches: &'a [Branch], within: Within) {
        let header = self.header.start as usize..self.header.end as usize;
        for (number, Branch { condition, body }) in branches.iter().enumerate() {
            if number > 0 {
                self.clear_header();
                header.clone().for_each(|line| self.comment(self.index.comments[line]));
            }
            self.values(condition);
            self.block(body, within);
        }
    }

    fn repeat(&mut self, repeat: &'a Repeat) {
        self.value(&repeat.count);
        self.clear_header();
        let outer = self.position.scope;
        self.position.scope = self.scopes.open(ScopeKind::Repeat, Some(outer));
        repeat.index.iter().for_each(|index| self.parameter(index, index.span));
        self.block(&repeat.body, Within::Code);
        self.position.scope = outer;
    }

    fn include(&mut self, include: &'a Include, span: Span) {
        let Ok(&place) = include.module.as_ref() else { return };
        let module = &self.input.included[place];
        let includer = self.scopes.file_of(self.position.scope);
        self.index.links.push((span, module.file));
        let known = self.included.get(&module.file).copied();
        let scope = known.unwrap_or_else(|| {
            let prefix = self.scopes.full_name(includer, &include.alias) + ".";
            self.scopes.open(ScopeKind::File(prefix), Some(includer))
        });
        self.scopes.include(includer, &include.alias, scope);
        if self.included.insert(module.file, scope).is_none() {
            self.waiting.push_back((module, scope));
        }
    }
}
