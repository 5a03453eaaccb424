//! From the points of one circuit's pins and wires to its nets.

use rustc_hash::FxHashMap;

use crate::sets::Sets;
use crate::{Point, Wire};

/// The nets of one circuit, numbered from 0.
#[derive(Debug)]
pub(crate) struct Nets {
    pub count: usize,
    /// Where the pins lie.
    pub pins: Vec<Point>,
    pub of_pins: Vec<usize>,
    pub of_wires: Vec<usize>,
}

/// Only the ends of wires connect, so pins that touch where no wire ends stay apart.
pub(crate) fn connect(pins: Vec<Point>, wires: &[Wire]) -> Nets {
    let mut sets = Sets::default();
    // Small entries that hash in one step, as a large circuit has very many.
    let key = |it: Point| u32::from(it.x.cast_unsigned()) << 16 | u32::from(it.y.cast_unsigned());
    let mut ends = FxHashMap::<u32, u32>::default();
    ends.reserve(2 * wires.len());
    let mut of_wires = Vec::with_capacity(wires.len());
    for wire in wires {
        let mut item = |end| *ends.entry(key(end)).or_insert_with(|| sets.add(1) as u32) as usize;
        let [start, end] = match wire.ends() {
            Some(points) => points.map(&mut item),
            None => [sets.add(1); 2],
        };
        sets.merge(start, end);
        of_wires.push(start);
    }
    let of_pin = |&pin| ends.get(&key(pin)).map_or_else(|| sets.add(1), |&end| end as usize);
    let mut of_pins: Vec<usize> = pins.iter().map(of_pin).collect();
    let (numbers, count) = sets.numbered();
    of_pins.iter_mut().chain(&mut of_wires).for_each(|net| *net = numbers[*net]);
    Nets { count, pins, of_pins, of_wires }
}
