//! Components taken out of a value's way.

use super::edit::{Edit, Family, family};
use super::patch::{Patch, is_constant};
use super::term::Term;
use crate::locate::design::{ComponentId, Design};
use crate::locate::schematic::Schematic;

/// The most components in a row.
const IN_A_ROW: usize = 3;

/// What reads a component's first output gets one of its inputs, or one from further up.
pub fn bypasses(design: &Design, id: ComponentId) -> Family {
    let it = &design.schematics[id.schematic];
    let output = it.pins_of(id.component).find(|&pin| it.pins[pin].is_output());
    let readers = output.map_or(Vec::new(), |pin| it.pins_on(it.pins[pin].net, false));
    let (mut nets, mut row) = (Vec::new(), Some(id.component).filter(|_| !readers.is_empty()));
    for _ in 0..IN_A_ROW {
        let inputs = row.map_or(Vec::new(), |component| varying_inputs(it, component));
        nets.extend(inputs.iter().map(|&(net, _)| net));
        row = match inputs[..] {
            [(net, driver)] if it.pins_on(net, false).len() == 1 => Some(driver),
            _ => None,
        };
    }
    let patch = |net| Edit::from(Patch::new(id.schematic, readers.clone(), Term::Net(net)));
    family(nets.into_iter().map(patch))
}

/// The nets on a component's inputs that no constant drives, each with the component that does.
fn varying_inputs(it: &Schematic, component: usize) -> Vec<(usize, usize)> {
    let inputs = it.pins_of(component).filter(|&pin| !it.pins[pin].is_output());
    let driven = inputs.filter_map(|pin| {
        let (net, driver) = (it.pins[pin].net, *it.pins_on(it.pins[pin].net, true).first()?);
        (!it.owner(driver).kind.op().is_some_and(is_constant))
            .then_some((net, it.pins[driver].component))
    });
    driven.collect()
}
