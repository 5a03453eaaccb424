//! The wires to take out and to draw, so that a saved circuit's pins lie on other nets.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};
use symphony_circuit::Point;

use crate::locate::schematic::{Pin, Saved};

#[derive(Clone, Debug, Default)]
pub struct Rewiring {
    /// Indices of saved wires.
    pub cut: Vec<usize>,
    pub drawn: Vec<[Point; 2]>,
}

impl Rewiring {
    /// Each pin has the net that it is to be on.
    pub fn new(saved: &Saved, pins: &[Pin]) -> Rewiring {
        let wired = pins.iter().filter(|pin| saved.has_wire(pin.point));
        let old_nets = grouped(wired, |pin| saved.nets[&pin.point]);
        let cut =
            Vec::from_iter(old_nets.iter().flat_map(|(&net, pins)| parting(saved, net, pins)));
        let new_nets = grouped(pins.iter(), |pin| pin.net);
        let drawn = new_nets.into_values().flat_map(|pins| joining(saved, &cut, pins)).collect();
        Rewiring { cut, drawn }
    }
}

fn grouped<'a>(
    pins: impl Iterator<Item = &'a Pin>,
    key: impl Fn(&Pin) -> usize,
) -> BTreeMap<usize, Vec<&'a Pin>> {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    pins.for_each(|pin| groups.entry(key(pin)).or_default().push(pin));
    groups
}

/// The wires of a saved net that must go. Those between the most pins that stay together are kept.
fn parting(saved: &Saved, net: usize, pins: &[&Pin]) -> Vec<usize> {
    let mut groups = Vec::from_iter(grouped(pins.iter().copied(), |pin| pin.net).into_values());
    groups.sort_by_key(|group| Reverse(group.len()));
    let [staying, _, ..] = &groups[..] else { return Vec::new() };
    let leaving = FxHashSet::from_iter(groups[1..].iter().flatten().map(|pin| pin.point));
    let wires = saved.circuit.wires.iter().enumerate();
    let wires = wires.filter_map(|(index, wire)| Some((index, wire.ends()?)));
    let wires = wires.filter(|(_, ends)| saved.nets[&ends[0]] == net);
    let mut kept = FxHashMap::from_iter(wires.clone());
    kept.retain(|_, ends| !ends.iter().any(|end| leaving.contains(end)));
    prune(&mut kept, &staying.iter().map(|pin| pin.point).collect());
    wires.map(|(index, _)| index).filter(|index| !kept.contains_key(index)).collect()
}

/// The wires that a net's pins lack. Each runs from an output to an input if it can, and is short.
fn joining(saved: &Saved, cut: &[usize], mut pins: Vec<&Pin>) -> Vec<[Point; 2]> {
    pins.sort_by_key(|pin| !pin.is_output());
    let mut islands = std::iter::from_fn(|| {
        let reached = FxHashSet::from_iter(saved.reach(pins.first()?.point, cut));
        Some(Vec::from_iter(pins.extract_if(.., |pin| reached.contains(&pin.point))))
    });
    let first = islands.next().unwrap_or_default();
    let wire = |island: Vec<&Pin>| {
        let pairs = first.iter().flat_map(|a| island.iter().map(move |b| (a, b)));
        let best = pairs.min_by_key(|(a, b)| (a.is_output() == b.is_output(), a.distance(b.point)));
        best.map(|(a, b)| [a.point, b.point])
    };
    islands.filter_map(wire).collect()
}

/// Takes away the branches that lead to none of the `kept` points. A wire is its index and its ends.
pub fn prune(wires: &mut FxHashMap<usize, [Point; 2]>, kept: &FxHashSet<Point>) {
    let mut meeting: FxHashMap<Point, FxHashSet<usize>> = FxHashMap::default();
    for (&wire, ends) in &*wires {
        meeting.entry(ends[0]).or_default().insert(wire);
        meeting.entry(ends[1]).or_default().insert(wire);
    }
    let mut pending: Vec<Point> = meeting.keys().copied().collect();
    while let Some(point) = pending.pop() {
        let loose = Some(&meeting[&point]).filter(|it| it.len() == 1 && !kept.contains(&point));
        let Some(&wire) = loose.and_then(|it| it.iter().next()) else { continue };
        for end in wires.remove(&wire).into_iter().flatten() {
            meeting.entry(end).or_default().remove(&wire);
            pending.push(end);
        }
    }
}

#[cfg(test)]
mod tests {
    use symphony_circuit::{Circuit, Component, ComponentKind, Wire};

    use super::*;
    use crate::campaign::Random;
    use crate::locate::schematic::Schematic;

    #[test]
    fn the_cuts_and_the_new_wires_give_the_wanted_nets() {
        for seed in 1..500 {
            let mut random = Random::new(seed);
            let mut below = |end: usize| random.below(end as u64) as usize;
            let gate = |n: i16| Component {
                position: Point::new(0, 4 * n),
                ..Component::new(ComponentKind::AND, 1)
            };
            let mut circuit = Circuit { components: (0..4).map(gate).collect(), ..<_>::default() };
            let pins = Schematic::new(None, &circuit, &[]).pins.into_iter().map(|pin| pin.point);
            let points = Vec::from_iter(pins.chain((0..4).map(|n| Point::new(9, n))));
            let mut point = || points[below(points.len())];
            circuit.wires = (0..10).map(|_| Wire::between(point(), point())).collect();

            let Schematic { mut pins, net_count, saved, .. } = Schematic::new(None, &circuit, &[]);
            let Rewiring { cut, drawn } = Rewiring::new(&saved, &pins);
            assert!(cut.is_empty() && drawn.is_empty(), "seed {seed}");

            (0..3).for_each(|_| pins[below(12)].net = below(net_count + 1));
            let Rewiring { cut, drawn } = Rewiring::new(&saved, &pins);
            cut.iter().for_each(|&index| circuit.wires[index] = Wire::default());
            circuit.wires.extend(drawn.iter().map(|&[a, b]| Wire::between(a, b)));
            let firsts = |pins: &[Pin]| {
                Vec::from_iter(pins.iter().map(|pin| pins.iter().position(|it| it.net == pin.net)))
            };
            let rewired = Schematic::new(None, &circuit, &[]);
            assert_eq!(firsts(&rewired.pins), firsts(&pins), "seed {seed}");
        }
    }
}
