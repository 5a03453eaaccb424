//! What a repair would add to a drawing, and take from it.

use rustc_hash::FxHashMap;
use symphony_circuit::{Component, Point};

use super::rewiring::Rewiring;
use crate::locate::schematic::{Pin, Schematic};

/// The cells that an added component is given, across and down.
const ROOM: Point = Point::new(8, 5);
/// How many rows of them are looked at for a free place.
const ROWS: i16 = 40;

#[derive(Clone, Debug, Default)]
pub struct Proposal {
    pub schematic: usize,
    pub wires: Rewiring,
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
        let removed = after.removed[before.removed.len()..].to_vec();
        let nets =
            FxHashMap::from_iter(after.pins.iter().map(|it| ((it.component, it.point), it.net)));
        // A component that is moved or replaced is drawn as it was, and so are its wires.
        let mut pins = before.pins.clone();
        for pin in &mut pins {
            pin.net = match removed.contains(&pin.component) {
                true => after.new_net(),
                false => nets.get(&(pin.component, pin.point)).copied().unwrap_or(pin.net),
            };
        }
        pins.extend(after.pins.iter().filter(|pin| pin.component >= first_added).cloned());
        let added = (first_added..after.components.len()).map(|index| {
            (
                after.components[index].clone(),
                after.pins_of(index).map(|pin| after.pins[pin].clone()).collect(),
            )
        });
        let wires = Rewiring::new(&before.saved, &pins);
        Proposal { schematic, wires, added: added.collect(), removed }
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
