//! The nodes that compute a group of gates, or an adder.

use super::adders::{Stage, sums};
use super::gates::{Gates, Literal};
use super::groups::{Group, Operation};
use super::homes::{Homes, Value};
use super::logic::Lanes;
use crate::engine::graph::Graph;
use crate::engine::node::{Id, Node, Operator};
use crate::mask;

/// The lanes that are not constant.
fn filled(lanes: &[Literal]) -> u64 {
    lanes.iter().rev().fold(0, |high, lane| high << 1 | u64::from(!lane.is_constant()))
}

/// The operands must have homes. The results get one.
pub(super) fn group(graph: &mut Graph, homes: &mut Homes, group: &Group) {
    let Group { operation, results, operands } = group;
    let values: Vec<Value> = operands.iter().map(|lanes| homes.gather(graph, lanes)).collect();
    let all = filled(results);
    let result = match (*operation, &values[..]) {
        (Operation::And, &[a, b]) => and(graph, all, a, b),
        (Operation::Xor, &[a, b]) => xor(graph, a, b),
        (Operation::Mux, &[select, yes, no]) => mux(graph, all, select, yes, no),
        (Operation::Majority, &[a, b, c]) => {
            let differ = xor(graph, a, b);
            mux(graph, all, differ, c, a)
        }
        (Operation::Select, &[yes, no, condition]) => select(graph, condition, yes, no),
        (Operation::Shift(operator, power), &[value, condition]) => {
            let (value, condition) = (value.settle(graph), condition.settle(graph));
            let count = graph.raise(condition, power.into(), 64);
            Value::of(shift(graph, operator, results.len() as u8, value, count))
        }
        (Operation::All, _) => {
            let is_full = |(lanes, value): (&Lanes, Value)| match lanes.len() {
                1 => value,
                _ => {
                    let wanted = value.inverted ^ filled(lanes);
                    Value::of(graph.with_constant(Operator::Equal, 64, value.node, wanted))
                }
            };
            let bits: Vec<Value> = operands.iter().zip(values).map(is_full).collect();
            bits[1..].iter().fold(bits[0], |both, &bit| and(graph, 1, both, bit))
        }
        (Operation::Parity, _) => parity(graph, &values),
        _ => unreachable!("each operation has its operands"),
    };
    for (lane, &literal) in results.iter().enumerate().filter(|(_, it)| !it.is_constant()) {
        homes.add(literal, result, lane);
    }
}

/// `all` are the lanes in use.
fn and(graph: &mut Graph, all: u64, a: Value, b: Value) -> Value {
    let settled = |inverted: u64| [a, b].iter().filter(|it| it.inverted == inverted).count();
    if settled(all) > settled(0) {
        let [a, b] = [a, b].map(|value| value.invert(all).settle(graph));
        return Value { node: graph.or(a, b), inverted: all };
    }
    let [a, b] = [a, b].map(|value| value.settle(graph));
    Value::of(graph.and(a, b))
}

fn xor(graph: &mut Graph, a: Value, b: Value) -> Value {
    Value { node: graph.xor(a.node, b.node), inverted: a.inverted ^ b.inverted }
}

fn mux(graph: &mut Graph, all: u64, select: Value, yes: Value, no: Value) -> Value {
    if select.inverted == all {
        return mux(graph, all, select.invert(all), no, yes);
    }
    let differ = xor(graph, yes, no);
    let change = and(graph, all, select, differ);
    xor(graph, no, change)
}

fn select(graph: &mut Graph, condition: Value, yes: Value, no: Value) -> Value {
    let (yes, no) = if condition.inverted == 1 { (no, yes) } else { (yes, no) };
    // Inverting a constant is free.
    let varying = [yes, no].into_iter().filter(|arm| arm.node != Id::ZERO);
    let inverted = varying.map(|arm| arm.inverted).min().unwrap_or(0);
    let [yes, no] = [yes, no].map(|arm| arm.invert(inverted).settle(graph));
    Value { node: graph.select(condition.node, yes, no), inverted }
}

/// Makes one shift of the stages of a barrel shifter.
fn shift(graph: &mut Graph, operator: Operator, width: u8, value: Id, count: Id) -> Id {
    match graph.node(value) {
        Node::Binary { operator: first, width: same, a, b }
            if (first, same) == (operator, width) && graph.ones(b) & graph.ones(count) == 0 =>
        {
            let count = graph.or(b, count);
            graph.binary(operator, width, a, count)
        }
        _ => graph.binary(operator, width, value, count),
    }
}

fn parity(graph: &mut Graph, values: &[Value]) -> Value {
    let (mut bits, mut words, mut inverted) = (Id::ZERO, Id::ZERO, 0);
    for value in values {
        let sum = if graph.ones(value.node) == 1 { &mut bits } else { &mut words };
        *sum = graph.xor(*sum, value.node);
        inverted ^= value.inverted;
    }
    for half in [32, 16, 8, 4, 2, 1] {
        let (low, high) = (graph.cut(words, half), graph.bits(words, half.into(), half));
        words = graph.xor(low, high);
    }
    Value { node: graph.xor(bits, words), inverted: u64::from(inverted.count_ones() % 2) }
}

/// An adder whose bits are sorted into two words.
pub(super) struct Addition {
    pub words: [Lanes; 2],
    /// The carry into each stage.
    pub carries: Lanes,
}

impl Addition {
    fn stage(&self, n: usize) -> Stage {
        [self.words[0][n], self.words[1][n], self.carries[n]]
    }
}

/// The words and the first carry must have homes. The sums and the carries get one.
pub(super) fn addition(
    graph: &mut Graph,
    homes: &mut Homes,
    gates: &Gates,
    mut addition: Addition,
) {
    let stages = addition.carries.len();
    let (width, top, all) = (stages as u8, stages - 1, mask(stages as u8));
    // Inverting the top bits spoils no carry, and a signed comparison has them inverted.
    let [a, b] = addition.words.each_mut().map(|lanes| {
        let value = homes.gather(graph, lanes);
        let differs = (value.inverted ^ value.inverted >> top) & 1 == 1
            && value.node != Id::ZERO
            && !lanes[top].is_constant();
        lanes[top] = lanes[top].inverted_if(differs);
        value.invert(u64::from(differs) << top)
    });
    let carry = homes.gather(graph, &addition.carries[..1]);

    let (mut carry_out, mut signed) = (None, None);
    let sum;
    if carry.node == Id::ZERO && [[0, all], [all, 0]].contains(&[a.inverted, b.inverted]) {
        // x + !y + 1 is x - y, and x + !y is the opposite of y - x.
        let is_plain = (a.inverted == 0) == (carry.inverted == 1);
        let (x, y) = if is_plain { (a.node, b.node) } else { (b.node, a.node) };
        let inverted = if carry.inverted == 1 { 0 } else { all };
        sum = Value { node: graph.binary(Operator::Subtract, width, x, y), inverted };
        carry_out = Some(Value { node: graph.binary(Operator::Less, 64, x, y), ..carry });
        signed = Some(Value { node: graph.binary(Operator::LessSigned, width, x, y), ..carry });
    } else {
        // With all that it takes inverted, an adder gives all inverted.
        let inverts = [a, b].iter().all(|it| it.inverted == all || it.node == Id::ZERO);
        let (inverted, one) = if inverts { (all, 1) } else { (0, 0) };
        let [x, y] = [a, b].map(|value| value.invert(inverted).settle(graph));
        let carry = carry.invert(one).settle(graph);
        let add = |graph: &mut Graph, width| {
            let both = graph.binary(Operator::Add, width, x, y);
            graph.binary(Operator::Add, width, both, carry)
        };
        sum = Value { node: add(graph, width), inverted };
        if width < 64 {
            let whole = add(graph, width + 1);
            carry_out = Some(Value { node: graph.bits(whole, width.into(), 1), inverted: one });
        }
    }

    let either = xor(graph, a, b);
    let carries = xor(graph, sum, either);
    for n in 0..stages {
        sums(gates, addition.stage(n)).for_each(|gate| homes.add(gate, sum, n));
        if n > 0 {
            homes.add(addition.carries[n], carries, n);
        }
    }
    let [x, y, carry] = addition.stage(top);
    for (stage, value) in [([x, y, carry], carry_out), ([!x, !y, carry], signed)] {
        if let Some((gate, value)) = gates.find_majority(stage).zip(value) {
            homes.add(gate, value, 0);
        }
    }
}
