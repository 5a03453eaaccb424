//! Which kinds of edit are tried where, and in what order.

use symphony_circuit::ComponentKind;

use super::edit::{Edit, Family, family};
use super::group::Groups;
use super::patch::Patch;
use super::rewire::{self, Signature};
use super::term::Term;
use super::{component, placement, removal, swap};
use crate::locate::design::{ComponentId, Design};
use crate::locate::schematic::{Pin, Role};
use crate::locate::trace::Slice;

#[derive(Clone, Copy, PartialEq)]
pub enum Tier {
    /// Within one component, one taken out, or one wire added or removed.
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
    let changes = move || {
        design.ids().flat_map(move |id| match (tier, slice.components.contains(&id)) {
            (Tier::Local | Tier::Moves, true) => local(design, slice, id, tier),
            (Tier::Local, false) => {
                vec![placement::moves(design, id), placement::kinds(design, id)]
            }
            (Tier::Rare, true) => rare(design, slice, id),
            _ => Vec::new(),
        })
    };
    // Many a gate can be made to give the 1 that a missing wire would bring, so that wire comes
    // first. But the ways to move one are so many that they could use up the work.
    let (before, after) =
        if tier == Tier::Local { (None, Some(changes())) } else { (Some(changes()), None) };
    before.into_iter().flatten().chain(wires).chain(after.into_iter().flatten())
}

/// Changes to several siblings or wires at once, the commonest first.
pub fn groups<'a>(design: &'a Design, slice: &'a Slice) -> impl Iterator<Item = Family> {
    let mut schematics = Vec::from_iter(slice.nets.iter().map(|&(schematic, _)| schematic));
    schematics.sort_unstable();
    schematics.dedup();
    let all = Vec::from_iter(schematics.into_iter().map(|it| Groups::new(design, slice, it)));
    let kinds = [
        Groups::columns,
        Groups::changes,
        Groups::patches,
        Groups::connections,
        Groups::rows,
        Groups::selections,
    ];
    kinds.into_iter().flat_map(move |kind| Vec::from_iter(all.iter().flat_map(kind)))
}

/// A RAM's ports in another order.
pub fn stacks(design: &Design) -> impl Iterator<Item = Family> {
    let rams = design.ids().filter(|&id| design.component(id).kind == ComponentKind::RAM);
    rams.map(|ram| family([true, false].map(|loads_above| Edit::Restack { ram, loads_above })))
}

/// A delay line on a net of a loop.
pub fn delays(design: &Design, slice: &Slice) -> impl Iterator<Item = Family> {
    let mut nets = Vec::from_iter(slice.nets.iter().copied());
    nets.sort_unstable();
    nets.into_iter().map(|(schematic, net)| {
        let inputs = design.schematics[schematic].pins_on(net, false);
        let kinds =
            [(ComponentKind::BIT_DELAY, 1), (ComponentKind::DELAY, 8), (ComponentKind::DELAY, 32)];
        let terms = kinds.map(|(kind, bits)| Term::add(kind, bits, [Term::Present]));
        let patches = terms.map(|term| Edit::from(Patch::new(schematic, inputs.clone(), term)));
        family(patches.into_iter().filter(|_| !inputs.is_empty()))
    })
}

pub fn local(design: &Design, slice: &Slice, id: ComponentId, tier: Tier) -> Vec<Family> {
    let old = design.component(id);
    let replacements = component::replacements(&design.schematics[id.schematic], id.component);
    let changes = [component::widths(old), component::settings(old), replacements].map(|changes| {
        let due = changes.into_iter().filter(|it| it.is_common(old) || tier == Tier::Moves);
        family(due.map(|change| Edit::Component(id, change)))
    });
    let others = [
        swap::within(design, slice, id),
        placement::moves(design, id),
        placement::kinds(design, id),
    ];
    let it = &design.schematics[id.schematic];
    let is_bare = |&pin: &usize| {
        let Pin { role, net, .. } = it.pins[pin];
        role == Role::BitInput
            && slice.nets.contains(&(id.schematic, net))
            && it.pins_on(net, true).is_empty()
    };
    let on = |pin| Patch::new(id.schematic, vec![pin], Term::add(ComponentKind::ON, 1, [])).into();
    let patches =
        [removal::bypasses(design, id), family(it.pins_of(id.component).filter(is_bare).map(on))];
    patches.into_iter().chain(changes).chain(others).collect()
}

fn rare(design: &Design, slice: &Slice, id: ComponentId) -> Vec<Family> {
    let (schematic, it) = (id.schematic, &design.schematics[id.schematic]);
    let families = it.pins_of(id.component).flat_map(|pin| {
        let (role, net) = (it.pins[pin].role, it.pins[pin].net);
        let inverts = role == Role::BitInput && slice.nets.contains(&(schematic, net));
        let invert =
            inverts.then(|| Edit::from(Patch::new(schematic, vec![pin], Term::Present.opposite())));
        // A register's number is often taken for its address.
        let is_address = role == Role::WordInput && it.owner(pin).kind == ComponentKind::OUTPUT;
        let shift =
            is_address.then(|| Patch::new(schematic, vec![pin], Term::Present.field(-2, 8)).into());
        [swap::across(design, slice, schematic, pin), family(invert.or(shift))]
    });
    families.collect()
}
