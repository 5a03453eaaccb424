//! Where each name for a register holds, for a debugger.

use super::item::{ItemKind, Unit};
use super::layout::Layout;
use super::scopes::{ScopeId, ScopeKind};
use super::symbols::SymbolKind;
use super::value::Value;
use crate::program::Alias;
use std::ops::Range;

pub(super) fn aliases(unit: &mut Unit, layout: &Layout) -> Vec<Alias> {
    let symbols = &mut unit.symbols;
    // The addresses of the code of each scope, and of each routine.
    let mut scopes = vec![None; symbols.scopes.count()];
    let mut routines = vec![None; symbols.scopes.routines.len()];
    for (index, item) in unit.items.iter().enumerate() {
        if matches!(item.kind, ItemKind::Stock(_) | ItemKind::Custom(_)) {
            let start = symbols.addresses[index] as u32;
            let code = start..start + layout.sizes[index] as u32;
            widen(&mut scopes[item.context.scope as usize], code.clone());
            widen(&mut routines[item.context.routine as usize], code);
        }
    }
    for scope in (0..scopes.len()).rev() {
        if let ScopeKind::Macro { caller: outer, .. } | ScopeKind::Round { parent: outer } =
            symbols.scopes.get(scope as ScopeId).kind
            && let Some(code) = scopes[scope].clone()
        {
            widen(&mut scopes[outer as usize], code);
        }
    }
    let count = symbols.all.len();
    let alias = |id: usize| {
        (symbols.all[id].kind == SymbolKind::Constant).then_some(())?;
        let Value::Register(register) = symbols.value_of(id).ok()?.value else { return None };
        let (symbol, context) = (&symbols.all[id], symbols.all[id].context);
        let routine = &*symbols.scopes.routines[context.routine as usize];
        let (name, addresses) = match (symbol.local, symbols.scopes.is_file(symbol.owner)) {
            (false, _) => (symbols.full_name(id)?.to_string(), Some(0..u32::MAX)),
            (true, true) => (
                symbol.name.strip_prefix(routine)?.into(),
                routines[context.routine as usize].clone(),
            ),
            (true, false) => (symbol.name.to_string(), scopes[symbol.owner as usize].clone()),
        };
        Some(Alias {
            name,
            register: register.into(),
            addresses: addresses?,
            defined_at: *symbols.addresses.get(context.order as usize)? as u32,
            depth: symbols.scopes.calls(symbol.owner).count(),
        })
    };
    (0..count).filter_map(alias).collect()
}

fn widen(range: &mut Option<Range<u32>>, more: Range<u32>) {
    let old = range.get_or_insert(more.clone());
    *old = old.start.min(more.start)..old.end.max(more.end);
}
