//! Works out in which ticks a device's value, or one that rests on an open choice, is used.
//!
//! The clock has no enable, and an ALU computes every operation in every tick. Without this the
//! one would be read, and the other doubted, all the time.

use super::Tick;
use crate::engine::graph::Graph;
use crate::engine::node::{Id, Node, Operator};

/// Enables each device, and meets each doubt, only when an effect may depend on it.
pub(super) fn gate(tick: &mut Tick) {
    let Tick { graph, doubts, .. } = tick;
    let mut follows = vec![false; graph.nodes().len()];
    for doubt in &*doubts {
        follows[doubt.result.index()] = true;
    }
    for (index, node) in graph.nodes().iter().enumerate() {
        follows[index] |= matches!(node, Node::DeviceRead { .. })
            || node.operands().iter().any(|operand| follows[operand.index()]);
    }

    let ids = graph.ids();
    let mut needs = Needs { graph, when: vec![Id::ZERO; follows.len()], follows };
    needs.add(tick.rare, Id::ONE, Id::ONE);
    let updates = tick.updates.iter().map(|update| (update.enable, [update.value, Id::ZERO]));
    let stores = tick.stores.iter().map(|store| (store.enable, [store.address, store.value]));
    let device_writes =
        tick.device_writes.iter().map(|action| (action.enable, [action.a, action.b]));
    for (enable, values) in updates.chain(stores).chain(device_writes) {
        needs.add(enable, Id::ONE, Id::ONE);
        values.into_iter().for_each(|value| needs.add(value, Id::ONE, enable));
    }
    for id in ids.rev() {
        let when = needs.when[id.index()];
        match needs.graph.node(id) {
            Node::DeviceRead { device_read, tick, .. } => {
                needs.graph.replace(id, Node::DeviceRead { device_read, tick, enable: when });
            }
            _ if when == Id::ZERO => {}
            Node::Select { condition, yes, no } if !needs.follows[condition.index()] => {
                needs.add(yes, when, condition);
                if needs.follows[no.index()] {
                    let opposite = needs.graph.not(condition);
                    needs.add(no, when, opposite);
                }
            }
            Node::Binary { operator: operator @ (Operator::And | Operator::Or), a, b, .. }
                if needs.graph.ones(a) | needs.graph.ones(b) == 1
                    && needs.follows[a.index()] != needs.follows[b.index()] =>
            {
                let (used, gate) = if needs.follows[a.index()] { (a, b) } else { (b, a) };
                let gate = if operator == Operator::Or { needs.graph.not(gate) } else { gate };
                needs.add(used, when, gate);
            }
            node => node.operands().into_iter().for_each(|used| needs.add(used, when, Id::ONE)),
        }
    }
    for doubt in doubts {
        doubt.met = needs.graph.select(needs.when[doubt.result.index()], doubt.met, Id::ZERO);
    }
}

struct Needs<'a> {
    graph: &'a mut Graph,
    /// Whether each node follows from a device or a doubt.
    follows: Vec<bool>,
    /// For those that do, when they are used. This follows from neither.
    when: Vec<Id>,
}

impl Needs<'_> {
    fn add(&mut self, id: Id, when: Id, gate: Id) {
        if self.follows[id.index()] {
            let is_usable = self.follows.get(gate.index()) != Some(&true);
            let when = if is_usable { self.graph.and(when, gate) } else { when };
            self.when[id.index()] = self.graph.or(self.when[id.index()], when);
        }
    }
}
