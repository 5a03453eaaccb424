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
use super::{Bank, Tick, Update, cost};
use crate::engine::node::Id;

/// Rebuilds the tick, if that leaves it with clearly fewer operations.
pub(super) fn pack(tick: &mut Tick) {
    let (before, all_updates) = (tick.cost(), tick.updates.clone());
    let is_bit = |update: &mut Update| tick.graph.ones(update.current) == 1;
    let bits: Vec<Update> = tick.updates.extract_if(.., is_bit).collect();
    let (old, roots) = (&tick.graph, tick.roots());

    let logic = Logic::read(old, &bits, &roots);
    let adders = Adders::find(&logic);
    let rows = rows::find(&logic, &Origins::new(old, &logic, &adders, &[]));
    let origins = Origins::new(old, &logic, &adders, &rows);
    let mut packer = Packer::new(old, &logic, &adders, &origins);
    let (banks, mut updates) = pack_rows(&mut packer, &logic, &rows);
    for flip_flop in logic.flip_flops.iter().filter(|it| origins.get(it.current).is_none()) {
        let Update { word, current, .. } = flip_flop.update;
        let (current, value) = (packer.copy(current), packer.word(&[flip_flop.next]));
        updates.push(Update { word, current, enable: Id::ONE, value });
    }
    let mut roots: Vec<Id> = roots.into_iter().map(|root| packer.copy(root)).collect();
    roots.extend(updates.iter().flat_map(|update| [update.current, update.value]));
    let (graph, copies) = packer.finish();

    if cost(&graph, roots, tick.updates.len() + updates.len()) < before - before / 16 {
        tick.rename(|id| copies[id.index()].expect("each root was copied"));
        tick.updates.extend(updates);
        (tick.graph, tick.banks) = (graph, banks);
    } else {
        tick.updates = all_updates;
    }
}

/// Gives each row a bank and an update. The other words of gates are computed on the way.
fn pack_rows(packer: &mut Packer, logic: &Logic, rows: &[Row]) -> (Vec<Bank>, Vec<Update>) {
    let (mut banks, mut updates, mut nexts) = (Vec::new(), Vec::new(), Vec::<Lanes>::new());
    for row in rows {
        let bank = Bank::new(row.iter().map(|lane| lane.map(|it| it.update.word)));
        let (word, current) = (bank.word(), packer.store_in(bank.word(), row));
        banks.push(bank);
        updates.push(Update { word, current, enable: Id::ONE, value: current });
        nexts.push(row.iter().map(|lane| lane.map_or(Literal::FALSE, |it| it.next)).collect());
    }
    // The narrow words are often parts of the wide ones.
    let mut words: Vec<&Lanes> = logic.used.values().chain(&nexts).collect();
    words.sort_by_cached_key(|lanes| Reverse(count(lanes)));
    words.into_iter().for_each(|lanes| packer.prepare(lanes));
    updates.iter_mut().zip(&nexts).for_each(|(update, next)| update.value = packer.word(next));
    (banks, updates)
}
