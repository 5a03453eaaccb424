//! Holds routines and macros to the `clobbers:` lines of their headers.
//!
//! `flow` works out which registers the built code changes, and `header` which it may. Only a
//! certain change is reported, so whatever cannot be followed counts as keeping its registers.

mod flow;
mod header;
mod state;
mod value;

use super::assemble::Assembled;
use super::extents;
use super::input::Input;
use super::item::{ItemKind, Unit};
use super::report::Reporter;
use super::scopes::{Context, ScopeId, ScopeKind};
use super::symbols::{SymbolKind, Symbols};
use super::value::Value;
use crate::index::{Correction, DefinitionId, DefinitionKind, Index};
use flow::{Code, REACH};
use header::Meaning;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeMap;
use std::ops::Range;
use symphony_files::diagnostic::{Diagnostic, Span};
use symphony_instructions::Register;

/// A routine, or one call of a macro, whose header has a list.
struct Subject {
    definition: DefinitionId,
    /// Where the names in the header are looked up.
    context: Context,
    start: u32,
    /// That of a macro's code.
    end: Option<u32>,
}

pub(super) fn check(
    input: &Input,
    unit: &mut Unit,
    assembled: &Assembled,
    index: &mut Index,
    reporter: &mut Reporter,
) {
    let lists = lists(index);
    let Some(Ok(encodings)) = (!lists.is_empty()).then(|| input.dialect.isa.as_symphony()) else {
        return;
    };
    let layout = &assembled.layout;
    let instructions: Vec<_> = (layout.order.iter())
        .map(|&item| (item, layout.addresses(item, &unit.symbols)))
        .take_while(|(_, addresses)| addresses.end <= REACH)
        .filter(|&(item, _)| unit.items[item].is_instruction())
        .collect();
    let addresses = instructions.iter().map(|(_, addresses)| addresses.clone());
    let mut code = Code::new(&assembled.assembly.bytes, addresses, encodings);

    let mut subjects = routines(unit, index, &lists);
    subjects.extend(macro_calls(unit, assembled, index, &lists));
    let arguments = register_arguments(&mut unit.symbols, &subjects);
    let (mut seen, mut omitted) = (FxHashSet::default(), BTreeMap::new());
    for subject in &subjects {
        let mut changes = match subject.end {
            Some(end) => code.follow(subject.start, subject.start..end).clobbered(),
            None => code.routine(subject.start).map(|it| it.clobbered()).unwrap_or_default(),
        };
        // Any `call` overwrites `flags`, and a macro is given registers to change.
        changes.retain(|&(register, _)| {
            ![Register::FLAGS, Register::SP].contains(&register)
                && !arguments.contains(&(subject.context.scope, register))
        });
        let registers: Vec<_> = changes.iter().map(|&(register, _)| register).collect();
        if registers.is_empty() || !seen.insert((subject.definition, registers)) {
            continue;
        }
        let mut meaning = |name: &str| meaning(name, subject.context, &mut unit.symbols);
        let Some(allowed) = header::allowed(&index.header(subject.definition), &mut meaning) else {
            continue;
        };
        for (register, address) in changes.into_iter().filter(|(it, _)| !allowed.contains(it)) {
            let item = instructions[instructions.partition_point(|(_, it)| it.end <= address)].0;
            let lines: &mut BTreeMap<_, _> = omitted.entry(subject.definition).or_default();
            lines.entry(register.index()).or_insert((register, line(item, subject, unit)));
        }
    }
    for (definition, changes) in omitted {
        let changes = Vec::from_iter(changes.into_values());
        let list = lists[&definition];
        let registers: Vec<_> = changes.iter().map(|&(register, _)| register).collect();
        let text =
            header::extended(&String::from_utf8_lossy(input.sources.slice(list)), &registers);
        let omitted = registers.iter().map(|it| it.name()).collect::<Vec<_>>().join(", ");
        let correction = Correction { list, text, omitted };
        reporter.add(warning(&index[definition].name, &correction, &changes));
        index.corrections.insert(definition, correction);
    }
}

/// The place of the list in the header of each routine and macro that has one.
fn lists(index: &Index) -> FxHashMap<DefinitionId, Span> {
    let list = |&line: &Span| {
        let list = header::find_list(str::from_utf8(index.sources.slice(line)).ok()?)?;
        let start = line.start as usize;
        Some(Span::new(line.file, start + list.start..start + list.end))
    };
    let headed = index.definitions().filter(|(_, it)| {
        matches!(it.kind, DefinitionKind::Label | DefinitionKind::Macro) && it.parent.is_none()
    });
    headed
        .filter_map(|(id, it)| Some((id, index.lines(&it.header).iter().find_map(list)?)))
        .collect()
}

fn routines(unit: &Unit, index: &Index, lists: &FxHashMap<DefinitionId, Span>) -> Vec<Subject> {
    let by_name: FxHashMap<_, _> = lists.keys().map(|&id| (index[id].span, id)).collect();
    let subjects = unit.items.iter().filter_map(|item| {
        let ItemKind::Label(id) = item.kind else { return None };
        let definition = *by_name.get(&unit.symbols.all[id].span)?;
        let start = unit.symbols.addresses[item.context.order as usize] as u32;
        Some(Subject { definition, context: item.context, start, end: None })
    });
    subjects.filter(|it| it.start < REACH).collect()
}

fn macro_calls(
    unit: &Unit,
    assembled: &Assembled,
    index: &Index,
    lists: &FxHashMap<DefinitionId, Span>,
) -> Vec<Subject> {
    let macros = lists.keys().map(|&id| &index[id]).filter(|it| it.kind == DefinitionKind::Macro);
    let names: FxHashSet<_> = macros.map(|it| &*it.name).collect();
    if names.is_empty() {
        return Vec::new();
    }
    let subject = |(scope, code): (ScopeId, Option<Range<u32>>)| {
        let ScopeKind::Macro { name, call, .. } = unit.symbols.scopes.get(scope).kind else {
            return None;
        };
        let code = code.filter(|code| code.end <= REACH && names.contains(name))?;
        let used = index.references.binary_search_by_key(&call, |it| it.span).ok()?;
        let definition = index.references[used].definition;
        let context = Context { scope, ..Context::default() };
        let subject = Subject { definition, context, start: code.start, end: Some(code.end) };
        lists.contains_key(&definition).then_some(subject)
    };
    (0..).zip(extents::of_scopes(unit, &assembled.layout)).filter_map(subject).collect()
}

/// The registers that the macros among the subjects are called with, each with the call's scope.
fn register_arguments(
    symbols: &mut Symbols,
    subjects: &[Subject],
) -> FxHashSet<(ScopeId, Register)> {
    let calls = subjects.iter().filter(|it| it.end.is_some());
    let scopes: FxHashSet<_> = calls.map(|it| it.context.scope).collect();
    let count = symbols.all.len();
    let argument = |id: usize| {
        let (kind, scope) = (symbols.all[id].kind, symbols.all[id].owner);
        (kind == SymbolKind::Argument && scopes.contains(&scope)).then_some(())?;
        Some((scope, register(id, symbols)?))
    };
    (0..count).filter_map(argument).collect()
}

fn register(id: usize, symbols: &mut Symbols) -> Option<Register> {
    let Value::Register(name) = symbols.value_of(id).ok()?.value else { return None };
    Register::from_name(name)
}

/// A header may leave out the dot of a local name.
fn meaning(name: &str, context: Context, symbols: &mut Symbols) -> Meaning {
    let local = || symbols.lookup_text(&format!(".{name}"), context);
    match symbols.lookup_text(name, context).or_else(local) {
        Some(id) if symbols.all[id].kind == SymbolKind::Variable => Meaning::Variable,
        Some(id) => register(id, symbols).map_or(Meaning::Unknown, Meaning::Register),
        None => Meaning::Unknown,
    }
}

/// The subject's own line that an instruction came from: the instruction, or the call of a macro.
fn line(item: usize, subject: &Subject, unit: &Unit) -> Option<Span> {
    let (item, scopes) = (&unit.items[item], &unit.symbols.scopes);
    let outer = scopes.calls(subject.context.scope).count();
    let calls: Vec<_> = scopes.calls(item.context.scope).map(|(_, call)| call).collect();
    calls.iter().rev().nth(outer).copied().or(item.span)
}

fn warning(
    name: &str,
    correction: &Correction,
    changes: &[(Register, Option<Span>)],
) -> Diagnostic {
    let Correction { list, text, omitted } = correction;
    let mut lines = BTreeMap::<_, Vec<_>>::new();
    for &(register, line) in changes {
        line.into_iter().for_each(|line| lines.entry(line).or_default().push(register.name()));
    }
    let warning = Diagnostic::warning(format!("the header of `{name}` leaves out {omitted}"))
        .label(*list, "a caller relies on every other register being kept")
        .help(format!(
            "write `{text}`, or name a result under `out:`; `push` and `pop` keep a register"
        ))
        .suggest(*list, text);
    let label = |it: Diagnostic, (line, names): (Span, Vec<_>)| {
        it.label(line, format!("this changes {}", names.join(", ")))
    };
    lines.into_iter().fold(warning, label)
}
