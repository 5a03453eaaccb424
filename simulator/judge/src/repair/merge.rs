//! Makes one group of two repairs that undo the same mistake in several places.

use super::edit::{Edit, Pattern};
use super::patch::{self, Patch};
use super::term::Term;
use crate::locate::design::Design;

/// `second` is for the design with `first` made.
pub fn merged(design: &Design, first: &Edit, second: &Edit) -> Option<Edit> {
    let schematic = first.schematic().filter(|&it| second.schematic() == Some(it))?;
    // A wire that was moved only to be replaced need not be moved.
    if let (Edit::Rewire { pins, to: Some(_), .. }, Edit::Patches(patches)) = (first, second)
        && let [Patch { inputs, term, joins: false, .. }] = &patches[..]
        && pins.iter().all(|it| inputs.contains(it))
        && pins.len() == inputs.len()
        && !term.contains(&Term::Present)
    {
        let present = Term::Net(design.schematics[schematic].pins[pins[0]].net);
        return Some(
            Patch::new(schematic, inputs.clone(), term.replaced(&present, &Term::Present)).into(),
        );
    }
    if let (Edit::Patches(first), Edit::Patches(second)) = (first, second) {
        let (it, all) = (&design.schematics[schematic], [&first[..], second].concat());
        // Then the pins and nets that the second names are the same before the first.
        let is_apart = patch::removed(first, design).is_empty()
            && second.iter().all(|patch| {
                let is_new = |&pin: &usize| {
                    pin >= it.pins.len() || first.iter().any(|it| it.inputs.contains(&pin))
                };
                let is_old = |part: &Term| !matches!(*part, Term::Net(net) if net >= it.net_count);
                !patch.inputs.iter().any(is_new) && patch.term.parts().into_iter().all(is_old)
            });
        let is_alike = is_apart && all.iter().all(|it| it.term.kind() == all[0].term.kind());
        return is_alike.then_some(Edit::Patches(all));
    }
    let (it, edits) = (&design.schematics[schematic], [members(first), members(second)].concat());
    if let Edit::Component(id, change) = edits[0] {
        let is_alike = |edit: &Edit| {
            matches!(*edit, Edit::Component(other, same)
                if same == change && design.component(other).kind == design.component(id).kind)
        };
        return edits
            .iter()
            .all(is_alike)
            .then_some(Edit::Group { pattern: Pattern::Alike, edits });
    }
    if !edits.iter().all(|it| matches!(it, Edit::Swap { .. } | Edit::Rewire { .. })) {
        return None;
    }
    let after = second.apply(&first.apply(design));
    let net = |pin: usize| after.schematics[schematic].pins[pin].net;
    let moved = Vec::from_iter((0..it.pins.len()).filter(|&pin| net(pin) != it.pins[pin].net));
    let role = |pin: usize| (it.owner(pin).kind, it.owner(pin).custom_id, it.pins[pin].is_output());
    let is_sibling = |a: usize, b: usize| {
        role(a) == role(b)
            && (it.pins[a].component == it.pins[b].component || it.pins[a].name == it.pins[b].name)
    };
    let (&one, is_new) = (moved.first()?, |pin: usize| net(pin) >= it.net_count);
    // Pins that go to a new net together cannot be moved one by one.
    let shares_new_net =
        |&a: &usize| is_new(a) && moved.iter().any(|&b| a != b && net(a) == net(b));
    let has_sibling =
        |&a: &usize| role(a) == role(one) && moved.iter().any(|&b| a != b && is_sibling(a, b));
    if !moved.iter().all(has_sibling) || moved.iter().any(shares_new_net) {
        return None;
    }
    let rewire = |&pin: &usize| Edit::Rewire {
        schematic,
        pins: vec![pin],
        to: (!is_new(pin)).then(|| net(pin)),
    };
    Some(Edit::Group { pattern: Pattern::Miswired, edits: moved.iter().map(rewire).collect() })
}

fn members(edit: &Edit) -> &[Edit] {
    if let Edit::Group { edits, .. } = edit { edits } else { std::slice::from_ref(edit) }
}
