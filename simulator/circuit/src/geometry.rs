//! From the points of one circuit's pins and wires to its nets.

use rustc_hash::FxHashMap;

use crate::sets::Sets;
use crate::{Point, Wire};

/// The nets of one circuit, numbered from 0.
pub(crate) struct Nets {
    pub count: usize,
    pub of_pins: Vec<usize>,
    pub of_wires: Vec<usize>,
}

/// Only the ends of wires connect, so pins that touch where no wire ends stay apart.
pub(crate) fn connect(pins: &[Point], wires: &[Wire]) -> Nets {
    let mut sets = Sets::default();
    let mut ends = FxHashMap::default();
    ends.reserve(pins.len() + wires.len());
    let mut of_wires = Vec::with_capacity(wires.len());
    for wire in wires {
        let [start, end] = match wire.ends() {
            Some(points) => points.map(|point| *ends.entry(point).or_insert_with(|| sets.add(1))),
            None => [sets.add(1); 2],
        };
        sets.merge(start, end);
        of_wires.push(start);
    }
    let of_pin = |pin| ends.get(pin).copied().unwrap_or_else(|| sets.add(1));
    let mut of_pins: Vec<usize> = pins.iter().map(of_pin).collect();
    let (numbers, count) = sets.numbered();
    of_pins.iter_mut().chain(&mut of_wires).for_each(|net| *net = numbers[*net]);
    Nets { count, of_pins, of_wires }
}
