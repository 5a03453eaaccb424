//! Where each name for a register holds, for a debugger.

use super::extents;
use super::item::Unit;
use super::layout::Layout;
use super::symbols::SymbolKind;
use super::value::Value;
use crate::program::Alias;

pub(super) fn aliases(unit: &mut Unit, layout: &Layout) -> Vec<Alias> {
    let (scopes, routines) = (extents::of_scopes(unit, layout), extents::of_routines(unit, layout));
    let symbols = &mut unit.symbols;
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
