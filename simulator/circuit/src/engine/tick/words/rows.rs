//! Chooses the flip-flops that are kept in one word, and their order.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::gates::{Gate, Gates, Literal};
use super::logic::{FlipFlop, Logic};
use super::origins::{Origins, Row, Source};

/// Fewer may be flags or phases, which code is folded for one by one.
const FEWEST_IN_A_ROW: usize = 8;
/// The same for those that nothing shows to belong together.
const FEWEST_LOOSE: usize = 32;
/// How far before a flip-flop the gate that makes it keep its value is looked for.
const SEARCH_DEPTH: u8 = 3;

/// What flip-flops have in common.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Bond {
    Hold(Literal),
    Source(Source),
    None,
}

/// First those that the circuit joins into a word, then those that are saved together or take the
/// bits of one word, and then the rest in the order of the files.
pub(super) fn find(logic: &Logic, origins: &Origins) -> Vec<Row> {
    let mut loose: FxHashMap<Literal, FlipFlop> =
        logic.flip_flops.iter().map(|&flip_flop| (flip_flop.current, flip_flop)).collect();
    let mut rows = Vec::new();

    let count = |loose: &FxHashMap<_, _>, lanes: &[Literal]| {
        lanes.iter().filter(|lane| loose.contains_key(&lane.positive())).count()
    };
    let mut joins: Vec<_> = logic.used.values().chain(&logic.unused).collect();
    joins.sort_by_cached_key(|lanes| Reverse(count(&loose, lanes)));
    for lanes in joins {
        if count(&loose, lanes) >= FEWEST_IN_A_ROW {
            rows.push(lanes.iter().map(|lane| loose.remove(&lane.positive())).collect());
        }
    }

    let mut rest: Vec<FlipFlop> = loose.into_values().collect();
    rest.sort_by_key(|flip_flop| flip_flop.update.word);
    let mut groups: BTreeMap<Bond, Vec<FlipFlop>> = BTreeMap::new();
    let mut holding: FxHashMap<Literal, usize> = FxHashMap::default();
    let hold = |it: &FlipFlop| hold(&logic.gates, it.current, it.next, SEARCH_DEPTH);
    rest.iter().filter_map(hold).for_each(|gate| *holding.entry(gate).or_default() += 1);
    for flip_flop in rest {
        let bond = match (hold(&flip_flop), origins.get(flip_flop.next)) {
            (Some(gate), _) if holding[&gate] >= FEWEST_IN_A_ROW => Bond::Hold(gate),
            (_, Some(origin)) => Bond::Source(origin.source),
            _ => Bond::None,
        };
        groups.entry(bond).or_default().push(flip_flop);
    }
    let mut rest = Vec::new();
    for (bond, group) in groups {
        match (bond, by_place(origins, &group)) {
            (_, Some(row)) if group.len() >= FEWEST_IN_A_ROW => rows.push(row),
            (Bond::Hold(_), _) => rows.extend(in_order(&group)),
            _ => rest.extend(group),
        }
    }
    if rest.len() >= FEWEST_LOOSE {
        rest.sort_by_key(|flip_flop| flip_flop.update.word);
        rows.extend(in_order(&rest));
    }
    rows
}

/// The gate that decides whether the current value gets through.
fn hold(gates: &Gates, current: Literal, gate: Literal, depth: u8) -> Option<Literal> {
    let is_current = |literal: Literal| literal.positive() == current;
    match *gates.get(gate) {
        Gate::Mux([select, yes, no]) if is_current(yes) || is_current(no) => Some(select),
        Gate::And([a, b]) if is_current(a) => Some(b.positive()),
        Gate::And([a, b]) if is_current(b) => Some(a.positive()),
        _ if depth == 0 => None,
        gate => gate.operands().iter().find_map(|&below| hold(gates, current, below, depth - 1)),
    }
}

/// Each at the place of the bit that it saves, if those are known and differ.
fn by_place(origins: &Origins, group: &[FlipFlop]) -> Option<Row> {
    let mut row = Row::new();
    for &flip_flop in group {
        let place = usize::from(origins.get(flip_flop.next)?.place);
        row.resize(row.len().max(place + 1), None);
        if row[place].replace(flip_flop).is_some() {
            return None;
        }
    }
    Some(row)
}

fn in_order(group: &[FlipFlop]) -> impl Iterator<Item = Row> {
    group.chunks(64).map(|row| row.iter().copied().map(Some).collect())
}
