//! Finds the words among a tick's single bits, whatever gates they are made with.
//!
//! The `logic` is read into `gates` of a normal form, in which `adders` and `rows` of flip-flops are
//! found. Then the `packer` builds the graph again. For each word of gates that it meets it chooses
//! `groups` of like gates, and `emit`s one operation for each, on words gathered from `homes`.

mod adders;
mod emit;
mod gates;
mod groups;
mod homes;
mod logic;
mod origins;
mod packer;
mod rows;

use std::cmp::Reverse;

use self::adders::Adders;
use self::gates::Literal;
use self::groups::count;
use self::logic::{FlipFlop, Lanes, Logic};
use self::origins::{Origins, Row};
use self::packer::{Packer, Width};
use super::{Bank, Tick, Update, cost};
use crate::engine::graph::Graph;
use crate::engine::node::Id;

/// With fewer gates and flip-flops than this there is nothing to gain.
const FEW_GATES: usize = 8;
/// With this many gates it is worth a second try to do them one by one.
const MANY_GATES: usize = 256;

/// Rebuilds the tick, if that leaves it with clearly fewer operations.
pub(super) fn pack(tick: &mut Tick) {
    let (before, all_updates) = (tick.cost(), tick.updates.clone());
    let is_bit = |update: &mut Update| tick.graph.ones(update.current) == 1;
    let bits: Vec<Update> = tick.updates.extract_if(.., is_bit).collect();
    match rebuild(tick, &bits).filter(|new| new.cost < before - before / 16) {
        Some(Rebuilt { graph, copies, banks, updates, .. }) => {
            tick.rename(|id| copies[id.index()].expect("each root was copied"));
            tick.updates.extend(updates);
            (tick.graph, tick.banks) = (graph, banks);
        }
        None => tick.updates = all_updates,
    }
}

struct Rebuilt {
    graph: Graph,
    /// For each old node.
    copies: Vec<Option<Id>>,
    banks: Vec<Bank>,
    /// Those of the banks and of the other flip-flops.
    updates: Vec<Update>,
    cost: usize,
}

/// `bits` are the updates of the flip-flops, which the tick is without.
fn rebuild(tick: &Tick, bits: &[Update]) -> Option<Rebuilt> {
    let old = &tick.graph;
    let logic = Logic::read(old, bits, &tick.roots());
    let gates = logic.gates.iter().filter(|&(gate, _)| logic.uses(gate) > 0).count();
    if gates < FEW_GATES {
        return None;
    }
    let adders = Adders::find(&logic);
    let unplaced = Origins::new(old, &logic, &adders, &[]);
    let rows = rows::find(&logic, &unplaced);
    let origins = Origins::new(old, &logic, &adders, &rows);
    let packer = |origins, width| Packer::new(old, &logic, &adders, origins, width);
    let packed = build(tick, &logic, &rows, packer(&origins, Width::Words));
    if gates < MANY_GATES || packed.cost < gates {
        return Some(packed);
    }
    // In logic that has no order, gathering the operands costs more than words save.
    let single = build(tick, &logic, &[], packer(&unplaced, Width::Bits));
    Some(if single.cost < packed.cost { single } else { packed })
}

fn build(tick: &Tick, logic: &Logic, rows: &[Row], mut packer: Packer) -> Rebuilt {
    // Each word of flip-flops: its place in the state, its node and its next bits.
    let (mut banks, mut stored) = (Vec::new(), Vec::<(u32, Id, Lanes)>::new());
    for row in rows {
        let bank = Bank::new(row.iter().map(|lane| lane.map(|it| it.update.word)));
        let next = row.iter().map(|lane| lane.map_or(Literal::FALSE, |it| it.next));
        stored.push((bank.word(), packer.store_in(bank.word(), row), next.collect()));
        banks.push(bank);
    }
    for FlipFlop { update, next, .. } in &logic.flip_flops {
        if !packer.has_copied(update.current) {
            stored.push((update.word, packer.copy(update.current), vec![*next]));
        }
    }
    // The narrow words are often parts of the wide ones.
    let mut words: Vec<&Lanes> =
        logic.used.values().chain(stored.iter().map(|(.., next)| next)).collect();
    words.sort_by_cached_key(|lanes| Reverse(count(lanes)));
    words.into_iter().for_each(|lanes| packer.prepare(lanes));

    let update = |(word, current, next): (u32, Id, Lanes)| Update {
        word,
        current,
        enable: Id::ONE,
        value: packer.gather(&next),
    };
    let updates: Vec<Update> = stored.into_iter().map(update).collect();
    let mut roots: Vec<Id> = tick.roots().into_iter().map(|root| packer.copy(root)).collect();
    roots.extend(updates.iter().flat_map(|update| [update.current, update.value]));
    let (graph, copies) = packer.finish();
    let cost = cost(&graph, roots, tick.updates.len() + updates.len());
    Rebuilt { graph, copies, banks, updates, cost }
}
