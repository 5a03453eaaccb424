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
use self::logic::{Lanes, Logic};
use self::origins::{Origins, Row};
use self::packer::Packer;
use super::{Bank, Tick, Update};
use crate::engine::graph::Graph;
use crate::engine::node::Id;

/// Rebuilds the tick, if that leaves it with fewer operations.
pub(super) fn pack(tick: &mut Tick) {
    let (old_updates, before) = (
        tick.updates.clone(),
        cost(&tick.roots().map(|it| *it).collect::<Vec<_>>(), &tick.graph) + tick.updates.len(),
    );
    let is_bit = |update: &mut Update| tick.graph.ones(update.current) == 1;
    let bits: Vec<Update> = tick.updates.extract_if(.., is_bit).collect();
    let roots: Vec<Id> = tick.roots().map(|root| *root).collect();

    let logic = Logic::read(&tick.graph, &bits, &roots);
    let adders = Adders::find(&logic);
    let rows = rows::find(&logic, &Origins::new(&tick.graph, &logic, &adders, &[]));
    let origins = Origins::new(&tick.graph, &logic, &adders, &rows);

    let mut packer = Packer::new(&tick.graph, &logic, &adders, &origins);
    let bank = |row: &Row| Bank::new(row.iter().map(|lane| lane.map(|it| it.update.word)));
    let banks: Vec<Bank> = rows.iter().map(bank).collect();
    let store = |(bank, row): (&Bank, &Row)| packer.store_in(bank.word(), row);
    let currents: Vec<Id> = banks.iter().zip(&rows).map(store).collect();
    let next = |row: &Row| row.iter().map(|it| it.map_or(Literal::FALSE, |it| it.next)).collect();
    let nexts: Vec<Lanes> = rows.iter().map(next).collect();
    // The narrow words are often parts of the wide ones.
    let mut words: Vec<&Lanes> = logic.used.values().chain(&nexts).collect();
    words.sort_by_cached_key(|lanes| Reverse(count(lanes)));
    words.into_iter().for_each(|lanes| packer.prepare(lanes));

    let mut updates = Vec::new();
    for ((bank, next), current) in banks.iter().zip(&nexts).zip(currents) {
        let value = packer.word(next);
        updates.push(Update { word: bank.word(), current, enable: Id::ONE, value });
    }
    let copies: Vec<Id> = roots.iter().map(|&root| packer.copy(root)).collect();
    for flip_flop in logic.flip_flops.iter().filter(|it| origins.get(it.current).is_none()) {
        let Update { word, current, .. } = flip_flop.update;
        let (current, value) = (packer.copy(current), packer.word(&[flip_flop.next]));
        updates.push(Update { word, current, enable: Id::ONE, value });
    }

    let graph = packer.graph;
    let stored = updates.iter().flat_map(|update| [update.current, update.value]);
    let all: Vec<Id> = stored.chain(copies.iter().copied()).collect();
    let after = cost(&all, &graph) + tick.updates.len() + updates.len();
    if after < before - before / 16 {
        tick.roots().zip(copies).for_each(|(root, copy)| *root = copy);
        tick.updates.extend(updates);
        (tick.graph, tick.banks) = (graph, banks);
    } else {
        tick.updates = old_updates;
    }
}

/// The operations that the roots take.
fn cost(roots: &[Id], graph: &Graph) -> usize {
    let is_live = graph.cone(roots.iter().copied());
    graph.ids().filter(|&id| is_live[id.index()] && graph.as_constant(id).is_none()).count()
}
