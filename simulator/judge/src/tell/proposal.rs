//! What a repair would add to a drawing, and take from it.

use rustc_hash::{FxHashMap, FxHashSet};
use symphony_circuit::{Component, Point};

use crate::locate::schematic::{Pin, Schematic};

/// The cells that an added component is given, across and down.
const ROOM: Point = Point::new(8, 5);
/// How many rows of them are looked at for a free place.
const ROWS: i16 = 40;

#[derive(Clone, Debug, Default)]
pub struct Proposal {
    pub schematic: usize,
    pub wires: Vec<[Point; 2]>,
    /// Each with its pins, at a free place near the input that it feeds.
    pub added: Vec<(Component, Vec<Pin>)>,
    pub removed: Vec<usize>,
}

impl Proposal {
    /// The differences between a schematic and the same with a repair.
    pub fn new(schematic: usize, before: &Schematic, after: &Schematic) -> Proposal {
        let (first_added, mut after) = (before.components.len(), after.clone());
        // A component is added after those that feed it.
        for index in (first_added..after.components.len()).rev() {
            let output = after.pins_of(index).find(|&pin| after.pins[pin].is_output());
            let fed = output.and_then(|pin| after.peer(after.pins[pin].net, &[pin]));
            let near = fed.map_or(Point::default(), |pin| after.pins[pin].point);
            after.drag(index, free_place(&after, near));
        }
        let nets =
            FxHashMap::from_iter(before.pins.iter().map(|it| ((it.component, it.point), it.net)));
        let is_new = |pin: &Pin| match nets.get(&(pin.component, pin.point)) {
            Some(&net) => net != pin.net,
            None => pin.component >= first_added,
        };
        let mut seen = FxHashSet::default();
        let wire = |pin: usize| {
            let end = after.peer(after.pins[pin].net, &[pin])?;
            seen.insert([pin.min(end), pin.max(end)])
                .then(|| [pin, end].map(|it| after.pins[it].point))
        };
        let added = (first_added..after.components.len()).map(|index| {
            (
                after.components[index].clone(),
                after.pins_of(index).map(|pin| after.pins[pin].clone()).collect(),
            )
        });
        Proposal {
            schematic,
            wires: (0..after.pins.len())
                .filter(|&pin| is_new(&after.pins[pin]))
                .filter_map(wire)
                .collect(),
            added: added.collect(),
            removed: after.removed[before.removed.len()..].to_vec(),
        }
    }
}

/// To the left of a point, and as little above or below it as can be.
fn free_place(schematic: &Schematic, near: Point) -> Point {
    let rows = (1..ROWS).flat_map(|row| [-row, row]);
    let mut places = rows.map(|row| near.plus(Point::new(-ROOM.x, row * ROOM.y)));
    let is_free = |place: &Point| {
        let is_apart = |it: Point| {
            it.x.abs_diff(place.x) >= ROOM.x as u16 - 2
                || it.y.abs_diff(place.y) >= ROOM.y as u16 - 2
        };
        schematic.pins.iter().all(|pin| is_apart(pin.point))
    };
    places.find(is_free).unwrap_or(near)
}
