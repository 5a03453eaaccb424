//! The addresses that the code of each scope and of each routine spans.

use super::item::{Item, Unit};
use super::layout::Layout;
use super::scopes::{ScopeId, ScopeKind};
use std::ops::Range;

/// `None` for one that has no code.
type Extents = Vec<Option<Range<u32>>>;

/// With the code of the macro calls and repeats within each.
pub(super) fn of_scopes(unit: &Unit, layout: &Layout) -> Extents {
    let scopes = &unit.symbols.scopes;
    let mut extents = grouped(unit, layout, scopes.count(), |item| item.context.scope);
    for scope in (0..extents.len()).rev() {
        if let ScopeKind::Macro { caller: outer, .. } | ScopeKind::Round { parent: outer } =
            scopes.get(scope as ScopeId).kind
            && let Some(code) = extents[scope].clone()
        {
            widen(&mut extents[outer as usize], code);
        }
    }
    extents
}

pub(super) fn of_routines(unit: &Unit, layout: &Layout) -> Extents {
    grouped(unit, layout, unit.symbols.scopes.routines.len(), |item| item.context.routine)
}

fn grouped(unit: &Unit, layout: &Layout, count: usize, group: fn(&Item) -> u32) -> Extents {
    let mut extents = vec![None; count];
    for (index, item) in unit.items.iter().enumerate().filter(|(_, it)| it.is_instruction()) {
        widen(&mut extents[group(item) as usize], layout.addresses(index, &unit.symbols));
    }
    extents
}

fn widen(range: &mut Option<Range<u32>>, more: Range<u32>) {
    let old = range.get_or_insert(more.clone());
    *old = old.start.min(more.start)..old.end.max(more.end);
}
