//! Which kinds of edit are tried where, and in what order.

use super::edit::{Edit, Family, family};
use super::rewire::{self, Signature};
use super::{component, placement, swap};
use crate::locate::design::{ComponentId, Design};
use crate::locate::{schematic::Role, trace::Slice};

#[derive(Clone, Copy, PartialEq)]
pub enum Tier {
    /// Within one component, or one wire added or removed.
    Local,
    /// One wire moved, or a less common width or kind.
    Moves,
    /// Wires exchanged between components, or a NOT added.
    Rare,
}

pub fn families(
    design: &Design,
    slice: &Slice,
    signatures: Option<&[Vec<Signature>]>,
    tier: Tier,
) -> impl Iterator<Item = Family> {
    let schematics = (0..design.schematics.len()).filter(move |_| tier != Tier::Rare);
    let wires = schematics.flat_map(move |index| {
        let signatures = signatures.map(|it| &*it[index]);
        rewire::families(design, slice, index, signatures, tier == Tier::Moves)
    });
    // Wires come first: many a gate can be made to give the 1 that a missing wire would bring.
    wires.chain(design.ids().flat_map(move |id| match (tier, slice.components.contains(&id)) {
        (Tier::Local | Tier::Moves, true) => local(design, slice, id, tier),
        (Tier::Local, false) => vec![placement::moves(design, id), placement::kinds(design, id)],
        (Tier::Rare, true) => rare(design, slice, id),
        _ => Vec::new(),
    }))
}

fn local(design: &Design, slice: &Slice, id: ComponentId, tier: Tier) -> Vec<Family> {
    let old = design.component(id);
    let replacements = component::replacements(&design.schematics[id.schematic], id.component);
    let changes = [component::widths(old), component::settings(old), replacements].map(|changes| {
        let due = changes.into_iter().filter(|it| it.is_common(old) == (tier == Tier::Local));
        family(due.map(|change| Edit::Component(id, change)))
    });
    let others = [
        swap::within(design, slice, id),
        placement::moves(design, id),
        placement::kinds(design, id),
    ];
    changes.into_iter().chain(others).collect()
}

fn rare(design: &Design, slice: &Slice, id: ComponentId) -> Vec<Family> {
    let (schematic, it) = (id.schematic, &design.schematics[id.schematic]);
    let families = it.pins_of(id.component).flat_map(|pin| {
        let (role, net) = (it.pins[pin].role, it.pins[pin].net);
        let inverts = role == Role::BitInput && slice.nets.contains(&(schematic, net));
        let invert = inverts.then_some(Edit::Invert { schematic, pin });
        [swap::across(design, slice, schematic, pin), family(invert)]
    });
    families.collect()
}
