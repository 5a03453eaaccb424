//! Wires added, removed and moved.

use std::collections::BTreeMap;
use std::hash::{Hash, Hasher};

use rustc_hash::{FxHashMap, FxHashSet, FxHasher};
use symphony_circuit::Point;

use super::edit::{Candidate, Edit, Family, family};
use crate::locate::design::{ComponentId, Design};
use crate::locate::schematic::{Role, Schematic};
use crate::locate::trace::Slice;
use crate::task::{Run, Task};

/// Hashes of what a net carried in a run: its lowest bit, and all its bits.
#[derive(Clone, Default)]
pub struct Signature {
    bit: FxHasher,
    word: FxHasher,
}

/// For each schematic and net.
pub fn signatures(design: &Design, run: &Run<impl Task>) -> Vec<Vec<Signature>> {
    let (schematics, netlist) = (design.schematics.iter(), &run.subject.netlist);
    let mut all: Vec<_> = schematics.map(|it| vec![Signature::default(); it.net_count]).collect();
    for (instance, schematic) in netlist.instances().iter().zip(design.instances(netlist)) {
        let mut seen = FxHashSet::default();
        let pins = design.flat_pins(schematic, instance);
        for (pin, net) in pins.filter(|(pin, _)| seen.insert(pin.net)) {
            let Signature { bit, word } = &mut all[schematic][pin.net];
            for nets in &run.nets {
                (1 + (nets[net].unwrap_or(0) & 1)).hash(bit);
                (nets[net], netlist.nets()[net].width).hash(word);
            }
        }
    }
    all
}

/// Takes whole nets, single pins, and the pins at either end of a wire, to other nets: by moving a
/// wire, or else by adding or removing one.
pub fn families(
    design: &Design,
    slice: &Slice,
    index: usize,
    signatures: Option<&[Signature]>,
    is_move: bool,
) -> impl Iterator<Item = Family> {
    let schematic = &design.schematics[index];
    let nets = schematic.nets();
    let has = move |pins: &[usize], role| pins.iter().any(|&pin| schematic.pins[pin].role == role);
    let in_slice = move |net| slice.nets.contains(&(index, net));
    let suspects = Vec::from_iter((0..nets.len()).filter(|&net| in_slice(net)));
    groups(schematic, &nets).into_iter().map(move |pins| {
        let (first, drives) = (&schematic.pins[pins[0]], schematic.has_output(&pins));
        let (from, id) = (first.net, ComponentId { schematic: index, component: first.component });
        let is_whole = pins.len() == nets[from].len();
        let is_suspect = in_slice(from) && (pins.len() > 1 || slice.components.contains(&id));
        let edit = |to| Edit::Rewire { schematic: index, pins: pins.clone(), to };
        if !is_suspect && !drives {
            return Family::new();
        }
        if is_whole == is_move {
            return family((!is_move && is_suspect).then(|| edit(None)));
        }
        let suits = |&to: &usize| match &nets[to][..] {
            [] => false,
            _ if to == from => false,
            there if !drives => schematic.has_output(there),
            // To join a net that nothing drives is that net's repair.
            there if !schematic.has_output(there) => !is_whole,
            there => !has(&pins, Role::Output) && !has(there, Role::Output),
        };
        let mut targets: Vec<usize> = match is_suspect {
            true => (0..nets.len()).filter(suits).collect(),
            false => suspects.iter().copied().filter(suits).collect(),
        };
        targets.sort_by_cached_key(|&to| {
            let there = nets[to].iter().map(|&pin| &schematic.pins[pin]);
            let is_read = there.clone().any(|pin| !pin.is_output());
            (is_read, there.map(|pin| pin.distance(first.point)).min())
        });
        let reads_word = has(&pins, Role::WordInput);
        let hash = |it: &Signature| if reads_word { it.word.finish() } else { it.bit.finish() };
        let class = |net: usize| signatures.filter(|_| !drives).map(|it| hash(&it[net]));
        let changes = |&to: &usize| class(to).is_none() || class(to) != class(from);
        let candidate = |to| Candidate { edit: edit(Some(to)), class: class(to) };
        targets.into_iter().filter(changes).map(candidate).collect()
    })
}

/// The sets of pins that one wire, or the lack of one, sets apart, and the like inputs on each net.
fn groups(schematic: &Schematic, nets: &[Vec<usize>]) -> Vec<Vec<usize>> {
    let mut pins_at: FxHashMap<Point, Vec<usize>> = FxHashMap::default();
    for (index, pin) in schematic.pins.iter().enumerate() {
        if schematic.saved.nets.get(&pin.point) == Some(&pin.net) {
            pins_at.entry(pin.point).or_default().push(index);
        }
    }
    let wires = schematic.saved.circuit.wires.iter().enumerate();
    let ends = wires.filter_map(|(wire, it)| Some(it.ends()?.map(|end| (wire, end)))).flatten();
    let sides = ends.map(|(wire, end)| {
        let points = schematic.saved.reach(end, &[wire]);
        points.iter().filter_map(|point| pins_at.get(point)).flatten().copied().collect()
    });
    let singles = (0..schematic.pins.len()).map(|pin| vec![pin]);
    let mut alike: BTreeMap<_, Vec<usize>> = BTreeMap::new();
    for (index, pin) in schematic.pins.iter().enumerate().filter(|(_, pin)| !pin.is_output()) {
        alike
            .entry((pin.net, Some(schematic.owner(index).kind), &pin.name))
            .or_default()
            .push(index);
        alike.entry((pin.net, None, &pin.name)).or_default().push(index);
    }
    let mut seen = FxHashSet::default();
    let is_new = |pins: &Vec<usize>| {
        let mut sorted = pins.clone();
        sorted.sort_unstable();
        !pins.is_empty() && seen.insert(sorted)
    };
    singles
        .chain(nets.iter().cloned())
        .chain(sides)
        .chain(alike.into_values())
        .filter(is_new)
        .collect()
}
