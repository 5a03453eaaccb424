//! Where each name for a register holds, for a debugger.

use super::evaluate::Value;
use super::item::{ItemKind, Unit};
use super::layout::Layout;
use super::symbols::{FrameKind, Kind};
use crate::program::Alias;
use std::ops::Range;

pub(super) fn aliases(unit: &mut Unit, layout: &Layout) -> Vec<Alias> {
    let symbols = &mut unit.symbols;
    // The addresses of the code of each frame, and of each routine.
    let mut frames = vec![None; symbols.frames.len()];
    let mut routines = vec![None; symbols.routines.len()];
    for (index, item) in unit.items.iter().enumerate() {
        if matches!(item.kind, ItemKind::Stock(_) | ItemKind::Custom(_)) {
            let start = symbols.addresses[index] as u32;
            let code = start..start + layout.sizes[index] as u32;
            widen(&mut frames[item.context.frame as usize], code.clone());
            widen(&mut routines[item.context.routine as usize], code);
        }
    }
    for frame in (0..frames.len()).rev() {
        if let FrameKind::Macro { caller: outer, .. } | FrameKind::Round { parent: outer } =
            symbols.frames[frame].kind
            && let Some(code) = frames[frame].clone()
        {
            widen(&mut frames[outer as usize], code);
        }
    }
    let count = symbols.all.len();
    let alias = |id: usize| {
        (symbols.all[id].kind == Kind::Constant).then_some(())?;
        let Value::Register(register) = symbols.value_of(id).ok()?.value else { return None };
        let (symbol, context) = (&symbols.all[id], symbols.all[id].context);
        let routine = &*symbols.routines[context.routine as usize];
        let (name, addresses) = match (symbol.local, symbols.is_file(symbol.owner)) {
            (false, _) => (symbols.full_name(id)?.to_string(), Some(0..u32::MAX)),
            (true, true) => (
                symbol.name.strip_prefix(routine)?.into(),
                routines[context.routine as usize].clone(),
            ),
            (true, false) => (symbol.name.to_string(), frames[symbol.owner as usize].clone()),
        };
        Some(Alias {
            name,
            register: register.into(),
            addresses: addresses?,
            defined_at: *symbols.addresses.get(context.order as usize)? as u32,
            depth: symbols.calls(symbol.owner).count(),
        })
    };
    (0..count).filter_map(alias).collect()
}

fn widen(range: &mut Option<Range<u32>>, more: Range<u32>) {
    let old = range.get_or_insert(more.clone());
    *old = old.start.min(more.start)..old.end.max(more.end);
}
