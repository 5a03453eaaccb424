//! Exchanges of the wires of two pins.

use symphony_circuit::ComponentKind;

use super::edit::{Edit, Family, family};
use crate::locate::design::{ComponentId, Design};
use crate::locate::trace::Slice;

/// With how many of the nearest like pins a pin's wire is exchanged.
const NEIGHBOURS: usize = 10;

/// Among the pins of one component.
pub fn within(design: &Design, slice: &Slice, id: ComponentId) -> Family {
    let pins: Vec<usize> = design.schematics[id.schematic].pins_of(id.component).collect();
    let pairs = pins.iter().flat_map(|&a| pins.iter().map(move |&b| [a, b]));
    family(pairs.filter(|[a, b]| a < b).filter_map(|pins| swap(design, slice, id.schematic, pins)))
}

/// Of pin `a` with the like pins of other components, and with those of one that its own feeds.
pub fn across(design: &Design, slice: &Slice, schematic: usize, a: usize) -> Family {
    let it = &design.schematics[schematic];
    let (pin, kind) = (&it.pins[a], |pin: usize| it.components[it.pins[pin].component].kind);
    let is_alike = |&b: &usize| {
        (kind(a) == kind(b) || kind(a).is_port() && kind(b).is_port())
            && it.pins[b].role == pin.role
            && (it.pins[b].name == pin.name || kind(a) == ComponentKind::CUSTOM)
            && it.pins[b].component != pin.component
    };
    let mut others: Vec<usize> = (0..it.pins.len()).filter(is_alike).collect();
    others.sort_by_key(|&b| it.pins[b].distance(pin.point));
    let outputs =
        it.pins_of(pin.component).filter(|&own| it.pins[own].is_output() && !pin.is_output());
    let fed = outputs.flat_map(|own| it.pins_on(it.pins[own].net, false)).take(2);
    let beside =
        fed.flat_map(|b| it.pins_of(it.pins[b].component).filter(move |&other| other != b));
    let near =
        others.into_iter().take(NEIGHBOURS).chain(beside.filter(|&b| it.pins[b].role == pin.role));
    family(near.filter_map(|b| swap(design, slice, schematic, [a.min(b), a.max(b)])))
}

fn swap(design: &Design, slice: &Slice, schematic: usize, pins: [usize; 2]) -> Option<Edit> {
    let [a, b] = pins.map(|pin| &design.schematics[schematic].pins[pin]);
    let matters = [a, b].iter().any(|pin| slice.nets.contains(&(schematic, pin.net)));
    let is_small = design.schematics[schematic].pins_of(a.component).count() <= 4;
    (matters && a.net != b.net && (a.is_output() == b.is_output() || is_small))
        .then_some(Edit::Swap { schematic, pins })
}
