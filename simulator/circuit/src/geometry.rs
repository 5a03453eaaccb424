//! From the points of one circuit's pins and wires to its nets.

use rustc_hash::FxHashMap;

use crate::sets::Sets;
use crate::{Choice, Point, Wire};

/// The nets of one circuit, numbered from 0.
pub(crate) struct Nets {
    pub count: usize,
    pub of_pins: Vec<usize>,
    pub of_wires: Vec<usize>,
    /// Pins whose connection rests on a choice.
    pub doubts: Vec<(Choice, usize)>,
}

/// A point where a pin lies or a wire ends.
struct Joint {
    number: usize,
    /// How many pins and ends of wires meet here.
    ends: usize,
    has_wire: bool,
}

pub(crate) fn connect(pins: &[Point], wires: &[Wire]) -> Nets {
    let mut sets = Sets::default();
    let mut joints = FxHashMap::default();
    joints.reserve(pins.len() + wires.len());
    let mut meet = |sets: &mut Sets, point: Point, is_wire: bool| {
        let new = || Joint { number: sets.add(1), ends: 0, has_wire: false };
        let joint = joints.entry(point).or_insert_with(new);
        joint.ends += 1;
        joint.has_wire |= is_wire;
        joint.number
    };
    let mut of_pins: Vec<usize> = pins.iter().map(|&pin| meet(&mut sets, pin, false)).collect();
    let mut of_wires = Vec::with_capacity(wires.len());
    for wire in wires {
        let [start, end] = match wire.ends() {
            Some(ends) => ends.map(|point| meet(&mut sets, point, true)),
            None => [sets.add(1); 2],
        };
        sets.merge(start, end);
        of_wires.push(start);
    }
    let (numbers, count) = sets.numbered();
    of_pins.iter_mut().chain(&mut of_wires).for_each(|net| *net = numbers[*net]);

    let mut nets = Nets { count, of_pins, of_wires, doubts: Vec::new() };
    for (pin, point) in pins.iter().enumerate() {
        if joints[point].ends > 1 && !joints[point].has_wire {
            nets.doubts.push((Choice::TouchingPins, pin));
        }
    }
    let loose = joints.iter().filter(|(_, joint)| joint.has_wire && joint.ends == 1);
    doubt_loose_ends(&mut nets, wires, loose.map(|(&point, joint)| (point, numbers[joint.number])));
    nets
}

/// The four lines through a point, each as its slope, which line of that slope, and how far along.
fn lines(point: Point) -> [(u8, i32, i16); 4] {
    let (x, y) = (i32::from(point.x), i32::from(point.y));
    [(0, y, point.x), (1, x, point.y), (2, x - y, point.x), (3, x + y, point.x)]
}

/// Finds wires that lead from a pin to the middle of another net's wire.
fn doubt_loose_ends(nets: &mut Nets, wires: &[Wire], loose: impl Iterator<Item = (Point, usize)>) {
    let mut pin_of = vec![None; nets.count];
    nets.of_pins.iter().enumerate().for_each(|(pin, &net)| pin_of[net] = Some(pin));
    let mut ends: Vec<_> = loose
        .filter_map(|(point, net)| Some((point, pin_of[net]?)))
        .flat_map(|(point, pin)| lines(point).map(|line| (line, pin)))
        .collect();
    if ends.is_empty() {
        return;
    }
    ends.sort_unstable();
    for (wire, &net) in wires.iter().zip(&nets.of_wires).filter(|&(_, &net)| pin_of[net].is_some())
    {
        for pair in wire.points.windows(2) {
            let mut both = lines(pair[0]).into_iter().zip(lines(pair[1]));
            let Some((a, b)) = both.find(|(a, b)| a.1 == b.1) else { continue };
            let first = ends.partition_point(|&(line, _)| line < a.min(b));
            // Two of the ends on a stretch may be its own.
            let mut on_it = ends[first..].iter().take(3).filter(|&&(line, _)| line <= a.max(b));
            if let Some(&(_, pin)) = on_it.find(|&&(_, pin)| nets.of_pins[pin] != net) {
                nets.doubts.push((Choice::WireEndsOnWire, pin));
            }
        }
    }
}
