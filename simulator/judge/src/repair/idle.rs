//! Wires up a component that was placed and forgotten, where a patch would add another like it.

use super::edit::{Edit, Pattern};
use super::patch::Patch;
use super::term::Term;
use crate::locate::design::Design;

/// The same repair, made with a component that is on the patch's net and has no input wired.
pub fn wired_up(design: &Design, edit: &Edit) -> Option<Edit> {
    let Edit::Patches(patches) = edit else { return None };
    let &[Patch { schematic, ref inputs, term: Term::Added(ref added), .. }] = &patches[..] else {
        return None;
    };
    let it = &design.schematics[schematic];
    let inputs_of = |output: usize| {
        it.pins_of(it.pins[output].component).filter(|&pin| !it.pins[pin].is_output())
    };
    let is_idle = |&output: &usize| {
        it.owner(output).kind == added.kind
            && inputs_of(output).all(|pin| it.pins_on(it.pins[pin].net, true).is_empty())
    };
    let idle = it.pins_on(it.pins[inputs[0]].net, true).into_iter().find(is_idle)?;
    let rewire = |(pin, source): (usize, &Term)| match *source {
        Term::Net(net) => Some(Edit::Rewire { schematic, pins: vec![pin], to: Some(net) }),
        _ => None,
    };
    let edits: Vec<Edit> = inputs_of(idle).zip(&added.inputs).map(rewire).collect::<Option<_>>()?;
    (edits.len() > 1).then_some(Edit::Group { pattern: Pattern::Miswired, edits })
}
