//! Goes through the text, and notes each definition with its header and each use of a name.

use super::indexer::Indexer;
use super::references::{Role, Use};
use crate::index::{DefinitionId, DefinitionKind, Value};
use crate::lower::scopes::{Context, Key, LIBRARY, PROGRAM, ScopeId, ScopeKind};
use crate::source::*;
use rustc_hash::FxHashMap;
use std::collections::VecDeque;
use std::ops::Range;
use symphony_files::diagnostic::{FileId, Span};

struct Walker<'a, 'r, 'i> {
    indexer: &'i mut Indexer<'a, 'r>,
    uses: Vec<Use>,
    /// The scope of each included file.
    included: FxHashMap<FileId, ScopeId>,
    /// The files that are still to be gone through.
    waiting: VecDeque<(&'a Module, ScopeId)>,
    position: Position,
    /// The comment lines since the last statement or blank line.
    header: Range<u32>,
}

#[derive(Clone, Copy, Default)]
struct Position {
    context: Context,
    /// The last plain label.
    routine: Option<DefinitionId>,
    /// The macro whose body this is.
    in_macro: Option<DefinitionId>,
}

/// The block that a line is directly in, conditionals aside.
#[derive(Clone, Copy)]
enum Within {
    Code,
    Ram,
    /// `None` if a macro's argument names it.
    Record(Option<DefinitionId>),
}

/// Adds the definitions of every file, and gives the uses.
pub(super) fn walk(indexer: &mut Indexer) -> Vec<Use> {
    let mut used = Vec::from_iter(indexer.input.used.usable.values());
    used.sort_by_key(|module| module.file);
    let own = indexer.input.modules.iter().map(|module| (module, PROGRAM));
    let (uses, included, waiting, position, header) = Default::default();
    let mut walker = Walker { indexer, uses, included, waiting, position, header };
    for file in own.chain(used.into_iter().map(|module| (module, LIBRARY))) {
        walker.waiting.push_back(file);
        while let Some((module, scope)) = walker.waiting.pop_front() {
            walker.file(module, scope);
        }
    }
    walker.uses
}

impl<'a> Walker<'a, '_, '_> {
    fn file(&mut self, module: &'a Module, scope: ScopeId) {
        self.position = Position::default();
        self.position.context.scope = scope;
        let opening =
            module.body.iter().take_while(|it| matches!(it.kind, StatementKind::Comment { .. }));
        self.clear_header();
        let start = self.header.start;
        self.indexer.index.openings.push((module.file, start..start + opening.count() as u32));
        self.block(&module.body, Within::Code);
    }

    fn clear_header(&mut self) {
        let end = self.indexer.index.comments.len() as u32;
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
        self.indexer.index.comments.push(text);
        self.header.end += 1;
    }

    fn extend_routine(&mut self, statement: &Statement) {
        use StatementKind::{Enum, Macro, Ram, Record};
        if let Some(routine) = self.position.routine
            && !matches!(statement.kind, Macro(_) | Record(..) | Enum(..) | Ram(..))
            && self.position.in_macro.is_none()
            && let Some(extent) = &mut self.indexer.definition(routine).extent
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
                let file = |name: &Name| {
                    self.indexer.input.used.files.get(&name.text.to_ascii_lowercase())
                };
                self.indexer
                    .index
                    .links
                    .extend(names.iter().filter_map(|it| Some((it.span, *file(it)?))));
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

    fn value(&mut self, value: &Expr) {
        value.each_name(|name, span| self.name(name, span, Role::Value));
    }

    fn name(&mut self, name: &Word, span: Span, role: Role) {
        // Only a parameter hides a register.
        if role != Role::Value
            || self.indexer.symbols.entry(name).is_none()
            || self.is_parameter(name)
        {
            self.uses.push(Use { name: name.clone(), span, context: self.position.context, role });
        }
    }

    fn is_parameter(&self, name: &Word) -> bool {
        self.indexer.parameter(name, self.position.context).is_some()
    }

    fn key(&self, name: &Word) -> Key {
        self.indexer.scopes.key(name, self.position.context, false)
    }

    /// A line that defines a macro's parameter defines its argument, and only uses the parameter.
    fn define(
        &mut self,
        name: &Name,
        kind: DefinitionKind,
        line: &Statement,
    ) -> Option<DefinitionId> {
        if self.is_parameter(&name.text) {
            self.name(&name.text, name.span, Role::Value);
            return None;
        }
        (!name.text.is_empty()).then(|| self.define_as_written(name, kind, line))
    }

    fn define_as_written(
        &mut self,
        name: &Name,
        kind: DefinitionKind,
        line: &Statement,
    ) -> DefinitionId {
        let id = self.enter(name, &self.key(&name.text), kind, line);
        if name.text.starts_with('.') {
            self.indexer.definition(id).parent = self.position.in_macro.or(self.position.routine);
        } else if kind == DefinitionKind::Label {
            self.position.routine = Some(id);
            self.position.context.routine = self.indexer.scopes.start_routine(&name.text);
        }
        id
    }

    fn enter(
        &mut self,
        name: &Name,
        key: &Key,
        kind: DefinitionKind,
        line: &Statement,
    ) -> DefinitionId {
        let expanded = self.indexer.expanded.get(&name.span).copied();
        let is_meant = expanded.is_some() || self.indexer.expanded_macros.contains(&name.span);
        let id = self.indexer.add(&name.text, key, kind, is_meant);
        if let Some(expanded) = expanded.filter(|it| it.all_agree) {
            self.indexer.fill(id, expanded.first);
        }
        let is_library = self.indexer.input.library.contains(&name.span.file);
        let definition = self.indexer.definition(id);
        (definition.span, definition.declaration) = (Some(name.span), Some(line.span));
        definition.extent = Some(Span { end: line.end, ..line.span });
        (definition.header, definition.is_library) = (self.header.clone(), is_library);
        self.clear_header();
        id
    }

    /// A macro's parameter or a repeat's index, in the current scope.
    fn parameter(&mut self, name: &Name, last: Span) {
        let Position { context, routine, in_macro } = self.position;
        let key = self.indexer.scopes.key(&name.text, context, true);
        let id = self.indexer.add(&name.text, &key, DefinitionKind::Parameter, false);
        let is_library = self.indexer.input.library.contains(&name.span.file);
        let (definition, whole) = (self.indexer.definition(id), Some(name.span.to(last)));
        (definition.span, definition.declaration, definition.extent) =
            (Some(name.span), whole, whole);
        (definition.parent, definition.is_library) = (in_macro.or(routine), is_library);
    }

    fn operation(&mut self, operation: &Operation, line: &Statement) {
        if let Some(head) = &operation.head {
            self.name(head, operation.head_span(line.span), Role::Head);
        }
        let Ok(operands) = &operation.operands else {
            let names =
                self.indexer.input.names_in(line.span).skip(usize::from(operation.head.is_some()));
            return names.for_each(|name| self.name(&name.text, name.span, Role::Value));
        };
        for Operand { value, .. } in operands {
            // A macro may define its argument.
            if let Some(text) = value.name().filter(|it| self.indexer.symbols.entry(it).is_none())
                && let Some(expanded) = self.indexer.expanded.get(&value.span)
            {
                let name = Name { text: text.clone(), span: value.span };
                self.define_as_written(&name, self.indexer.kind_of(expanded.first), line);
            } else {
                self.value(value);
            }
        }
    }

    fn field(&mut self, field: &'a Field, line: &Statement, within: Within) {
        let id = match within {
            Within::Record(record) => record.map(|record| {
                let key = self.member_of(record, &field.name.text);
                let id = self.enter(&field.name, &key, DefinitionKind::Field, line);
                self.indexer.definition(id).parent = Some(record);
                id
            }),
            _ => self.define(&field.name, DefinitionKind::Variable, line),
        };
        if let Some(Element::Record(name)) = &field.element {
            self.name(&name.text, name.span, id.map_or(Role::Value, Role::TypeOf));
        }
        self.values(&field.count);
    }

    /// The key of a name in a record that is being defined.
    fn member_of(&self, record: DefinitionId, name: &str) -> Key {
        self.key(
            &self.indexer.input.words.get(&format!("{}.{name}", self.indexer.index[record].name)),
        )
    }

    fn record(&mut self, name: &'a Name, body: &'a [Statement], line: &Statement) {
        let record = self.define(name, DefinitionKind::Record, line);
        self.block(body, Within::Record(record));
        let Some(record) = record else { return };
        let key = self.member_of(record, "size");
        let id = self.indexer.add("size", &key, DefinitionKind::Constant, false);
        let (size, is_library) =
            (self.indexer.index[record].size, self.indexer.index[record].is_library);
        let definition = self.indexer.definition(id);
        definition.value = size.map(|size| Value::Number(size as i64));
        (definition.parent, definition.is_library) = (Some(record), is_library);
    }

    fn define_macro(&mut self, definition: &'a Macro, line: &Statement) {
        let (outer, name) = (self.position, &definition.name);
        let file = self.indexer.scopes.get(outer.context.scope).file;
        let id = self.enter(
            name,
            &Key { scope: file, name: name.text.clone() },
            DefinitionKind::Macro,
            line,
        );
        // The body stands for every call, as if there were one where it is defined.
        let call =
            ScopeKind::Macro { name: &name.text, call: name.span, caller: file, is_used: false };
        self.position = Position { in_macro: Some(id), ..Position::default() };
        self.position.context.scope = self.indexer.scopes.open(call);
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
                header.clone().for_each(|line| self.comment(self.indexer.index.comments[line]));
            }
            self.values(condition);
            self.block(body, within);
        }
    }

    fn repeat(&mut self, repeat: &'a Repeat) {
        self.value(&repeat.count);
        self.clear_header();
        let outer = self.position.context.scope;
        self.position.context.scope = self.indexer.scopes.open(ScopeKind::Round { parent: outer });
        repeat.index.iter().for_each(|index| self.parameter(index, index.span));
        self.block(&repeat.body, Within::Code);
        self.position.context.scope = outer;
    }

    fn include(&mut self, include: &'a Include, span: Span) {
        let Ok(&place) = include.module.as_ref() else { return };
        let module = &self.indexer.input.included[place];
        self.indexer.index.links.push((span, module.file));
        let (context, Indexer { scopes, files, .. }) = (self.position.context, &mut *self.indexer);
        let scope = *self.included.entry(module.file).or_insert_with(|| {
            let scope = scopes.open_file(context.scope, &include.alias);
            files.entry(scopes.prefix(scope).unwrap_or_default().into()).or_insert(scope);
            self.waiting.push_back((module, scope));
            scope
        });
        // The text has no order of items, so an alias means the first file that has it.
        scopes.include(Context { order: u32::MAX, ..context }, &include.alias, scope);
    }
}
