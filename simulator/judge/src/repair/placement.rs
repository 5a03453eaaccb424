//! Turns, moves by a few cells, and other kinds, that bring more of a component's pins onto wires.

use std::cmp::Reverse;

use symphony_circuit::{Component, Point};

use super::component::{Change, meets_more_wires, replacements};
use super::edit::{Edit, Family, family};
use crate::locate::design::{ComponentId, Design};
use crate::locate::schematic::pins_of;

/// How many cells a component may lie from its wires.
const CELLS: i16 = 6;

pub fn moves(design: &Design, id: ComponentId) -> Family {
    let (schematic, component) = (&design.schematics[id.schematic], design.component(id));
    let upright = Component { position: Point::default(), rotation: 0, ..component.clone() };
    let pins = pins_of(0, &upright, &design.schematics);
    let (at, rotation) = (component.position, component.rotation);
    if pins.iter().all(|it| schematic.saved.has_wire(component.pin_position(it.point))) {
        return Family::new();
    }
    // The wires that a component has left behind end in nothing.
    let loose_ends = schematic.loose_ends();
    let fit = |&(at, rotation): &(Point, u8)| {
        let points = pins.iter().map(|it| at.plus(it.point.turned(rotation)));
        let wired = points.filter(|&point| schematic.saved.has_wire(point));
        (wired.clone().count(), wired.filter(|point| loose_ends.contains(point)).count())
    };
    let steps = (-CELLS..=CELLS).flat_map(|x| (-CELLS..=CELLS).map(move |y| Point::new(x, y)));
    let all = steps.map(|step| (at.plus(step), rotation)).chain((0..4).map(|turn| (at, turn)));
    let now = fit(&(at, rotation));
    let mut better: Vec<_> = all.filter(|it| fit(it) > now).collect();
    better.sort_by_key(|it| Reverse(fit(it)));
    let best = better.into_iter().take(3);
    family(best.map(|(to, rotation)| Edit::Component(id, Change::Move { to, rotation })))
}

/// Kinds that also have a pin where a wire now ends in nothing, as an adder has for its carries.
pub fn kinds(design: &Design, id: ComponentId) -> Family {
    let (schematic, component) = (&design.schematics[id.schematic], design.component(id));
    let is_better = |change: &Change| matches!(*change, Change::Replace { kind, .. } if meets_more_wires(schematic, component, kind));
    let better = replacements(schematic, id.component).into_iter().filter(is_better);
    family(better.map(|change| Edit::Component(id, change)))
}
