//! What a program's names stand for beyond their numbers: records, and registers.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use symphony_language::index::{Definition, DefinitionKind, Index, Value};
use symphony_language::{Alias, Program, Symbol};
use symphony_machine::{Register, RegisterFile};

use super::expression::Shape;

/// Where the program stands, for the sake of local names.
#[derive(Clone, Copy)]
pub(super) struct Scope {
    pub address: u32,
    /// How many of the macro calls there have been entered.
    pub level: usize,
}

pub(super) struct Field {
    pub name: String,
    pub offset: u32,
    pub shape: Shape,
}

pub(super) struct Names {
    /// Each record's fields, in order.
    records: Vec<Vec<Field>>,
    /// The record that a variable is made of, by the variable's address and size.
    types: HashMap<(i64, u64), usize>,
    /// Innermost first.
    aliases: Vec<(Alias, Register)>,
    /// For each file, the names of registers that it defines or uses.
    mentioned: Vec<HashSet<Box<str>>>,
}

impl Names {
    pub fn of(program: &Program, registers: &RegisterFile) -> Names {
        let index = program.index();
        let of_kind = |kind| index.definitions().filter(move |(_, it)| it.kind == kind);
        let numbers: HashMap<_, _> = of_kind(DefinitionKind::Record)
            .zip(0..)
            .map(|((id, _), number)| (id, number))
            .collect();
        let record_of = |it: &Definition| numbers.get(&it.record?).copied();

        let mut records: Vec<_> = numbers.iter().map(|_| Vec::new()).collect();
        for (_, field) in of_kind(DefinitionKind::Field) {
            // A field in a branch that was not taken has no extent.
            if let Some(&record) = field.parent.and_then(|parent| numbers.get(&parent))
                && let Some(symbol) = program.symbol(&field.full_name)
                && extent(field) == Some((symbol.value, symbol.size))
                && let Some(shape) = layout(symbol, record_of(field))
            {
                let (name, offset) = (field.name.to_string(), symbol.value as u32);
                records[record].push(Field { name, offset, shape });
            }
        }
        let types = of_kind(DefinitionKind::Variable)
            .filter_map(|(_, variable)| extent(variable).zip(record_of(variable)));

        let aliases = program.aliases().iter();
        let mut aliases: Vec<_> = aliases
            .filter_map(|alias| Some((alias.clone(), registers.find(&alias.register)?)))
            .collect();
        aliases.sort_by_key(|(alias, _)| (Reverse(alias.depth), alias.addresses.len()));
        Names { records, types: types.collect(), aliases, mentioned: mentioned_registers(index) }
    }

    /// Whether a file defines or uses this name for a register.
    pub fn mentions(&self, file: usize, name: &str) -> bool {
        self.mentioned.get(file).is_some_and(|names| names.contains(name))
    }

    /// The layout of what a symbol names, if that is known.
    pub fn shape(&self, symbol: &Symbol) -> Option<Shape> {
        layout(symbol, self.types.get(&(symbol.value, symbol.size)).copied())
    }

    /// The fields of an element: none, unless it is a record.
    pub fn fields(&self, shape: Shape) -> &[Field] {
        shape.record.map_or(&[], |record| &self.records[record])
    }

    /// The registers' names in a scope and in those round it, but for any that an inner one hides.
    pub fn aliases(&self, scope: Scope) -> Vec<(&str, Register)> {
        let holds = |it: &Alias| it.depth <= scope.level && it.addresses.contains(&scope.address);
        let found = self.aliases.iter().filter(|(alias, _)| holds(alias));
        let mut found: Vec<_> = found.map(|(alias, register)| (&*alias.name, *register)).collect();
        found.sort_by_key(|&(name, _)| name);
        found.dedup_by_key(|&mut (name, _)| name);
        found
    }

    pub fn register(&self, name: &str, scope: Scope) -> Option<Register> {
        self.aliases(scope).into_iter().find(|it| it.0 == name).map(|(_, register)| register)
    }
}

fn mentioned_registers(index: &Index) -> Vec<HashSet<Box<str>>> {
    let defined = index.definitions().filter_map(|(_, it)| Some((it.span?, it)));
    let used = index.references().iter().map(|it| (it.span, &index[it.definition]));
    let mut files = HashMap::<_, HashSet<_>>::new();
    for (span, definition) in defined.chain(used) {
        if let Some(Value::Register(_)) = definition.value {
            files.entry(span.file).or_default().insert(definition.full_name.clone());
        }
    }
    index.sources().ids().map(|file| files.remove(&file).unwrap_or_default()).collect()
}

/// A variable's address or a field's offset, and its size.
fn extent(definition: &Definition) -> Option<(i64, u64)> {
    let Some(Value::Number(start)) = definition.value else { return None };
    Some((start, definition.size?))
}

fn layout(symbol: &Symbol, record: Option<usize>) -> Option<Shape> {
    let (size, element) = (symbol.size as u32, symbol.element as u32);
    (element > 0).then_some(Shape { size, element, signed: symbol.signed, record })
}
