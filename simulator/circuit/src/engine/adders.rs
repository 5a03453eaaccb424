//! Recognises ripple-carry adders among gates, and puts one addition of words in their place.
//!
//! Each gate's output is kept as a truth table of up to three bits. One that is the sum or the
//! carry of a bit from each of two words and a third bit is a bit of those words' sum, whatever
//! gates made it. A miswired stage has another table, and just splits the adder in two.

use rustc_hash::FxHashMap;

use super::graph::Graph;
use super::node::{Id, Node, Operator};

/// The truth tables of the three leaves themselves.
const LEAVES: [u8; 3] = [0b1010_1010, 0b1100_1100, 0b1111_0000];

/// A bit as a function of others.
#[derive(Clone, Copy)]
struct Function {
    /// Those that are not used are [`Id::ZERO`], and come last.
    leaves: [Id; 3],
    table: u8,
    /// The highest place of a word's bit among the leaves: the adder's stage.
    stage: u8,
}

impl Function {
    fn leaf(id: Id, stage: u8) -> Function {
        Function { leaves: [id, Id::ZERO, Id::ZERO], table: LEAVES[0], stage }
    }

    /// Its table, given that of each leaf.
    fn given(self, table_of: impl Fn(Id) -> u8) -> u8 {
        let inputs = self.leaves.map(table_of);
        let row = |row: usize| {
            (0..3).fold(u8::MAX, |all, n| all & inverted(inputs[n], row >> n & 1 == 0))
        };
        (0..8).filter(|&n| self.table >> n & 1 == 1).fold(0, |any, n| any | row(n))
    }
}

fn inverted(table: u8, is_inverted: bool) -> u8 {
    if is_inverted { !table } else { table }
}

fn table_among(leaves: [Id; 3], id: Id) -> u8 {
    leaves.iter().position(|&leaf| leaf == id).map_or(0, |place| LEAVES[place])
}

/// A word, and the place of one of its bits.
type Bit = (Id, u8);

fn as_bit(graph: &Graph, id: Id) -> Option<Bit> {
    match graph.node(id) {
        Node::Field { of, rotation, mask: 1 } => Some((of, rotation.wrapping_neg() % 64)),
        _ => None,
    }
}

/// An adder, as far as it has been followed.
#[derive(Clone, Copy)]
struct Chain {
    /// The bits that its first stage adds, and whether each word is inverted.
    first: [Bit; 2],
    inverts: [bool; 2],
    carry_in: Id,
    stages: u8,
}

impl Chain {
    fn next_bits(self) -> [Bit; 2] {
        self.first.map(|(word, place)| (word, place + self.stages))
    }

    /// The next stage's sum, or the carry out of it.
    fn result(self, graph: &mut Graph, is_carry: bool) -> Id {
        let [a, b] = [0, 1].map(|n| {
            let word = graph.bits(self.first[n].0, self.first[n].1.into(), 64);
            graph.with_constant(Operator::Xor, 64, word, if self.inverts[n] { u64::MAX } else { 0 })
        });
        let both = graph.binary(Operator::Add, 64, a, b);
        let sum = graph.binary(Operator::Add, 64, both, self.carry_in);
        if !is_carry {
            return graph.bits(sum, self.stages.into(), 1);
        }
        let either = graph.xor(a, b);
        let carries = graph.xor(sum, either);
        graph.bits(carries, u32::from(self.stages) + 1, 1)
    }
}

#[derive(Default)]
pub(super) struct Adders {
    /// For each node so far.
    functions: Vec<Function>,
    /// By the carry out of their last stage.
    chains: FxHashMap<Id, Chain>,
}

impl Adders {
    /// A value equal to the given one, which is cheaper if that is an adder's.
    pub fn simplify(&mut self, graph: &mut Graph, id: Id) -> Id {
        if graph.ones(id) != 1 {
            return id;
        }
        for next in (self.functions.len() as u32..=id.0).map(Id) {
            let stage = as_bit(graph, next).map_or(0, |(_, place)| place);
            self.functions.push(self.combine(graph, next).unwrap_or(Function::leaf(next, stage)));
        }
        let Function { leaves, table, .. } = self.functions[id.index()];
        let either = LEAVES[0] ^ LEAVES[1];
        if leaves[2] == Id::ZERO && (table == either || table == !either) {
            let differ = graph.xor(leaves[0], leaves[1]);
            return graph.xor(differ, Id((table != either).into()));
        } else if leaves[2] == Id::ZERO {
            return id;
        }
        // Going on with an adder is better than starting one.
        let orders = [[0, 1, 2], [1, 0, 2], [0, 2, 1], [2, 0, 1], [1, 2, 0], [2, 1, 0]];
        let mut tries =
            [true, false].into_iter().flat_map(|goes_on| orders.map(|it| (goes_on, it)));
        tries.find_map(|(goes_on, order)| self.stage(graph, id, order, goes_on)).unwrap_or(id)
    }

    fn combine(&self, graph: &Graph, id: Id) -> Option<Function> {
        let operands = graph.node(id).operands();
        if id <= Id::ONE {
            return Some(Function {
                leaves: [Id::ZERO; 3],
                table: inverted(0, id == Id::ONE),
                stage: 0,
            });
        } else if !matches!(graph.node(id), Node::Binary { .. } | Node::Select { .. })
            || operands.iter().any(|&operand| graph.ones(operand) > 1)
        {
            return None;
        }
        // What comes from an earlier stage is a carry, and is not looked into.
        let stage = operands.iter().map(|operand| self.functions[operand.index()].stage).max()?;
        let inputs = operands.map(|operand| match self.functions[operand.index()] {
            known if known.stage == stage || known.leaves[1] == Id::ZERO => known,
            _ => Function::leaf(operand, 0),
        });
        let mut leaves = [Id::ZERO; 3];
        for leaf in inputs.iter().flat_map(|input| input.leaves).filter(|&leaf| leaf != Id::ZERO) {
            *leaves.iter_mut().find(|known| [leaf, Id::ZERO].contains(known))? = leaf;
        }
        let [a, b, c] = inputs.map(|input| input.given(|leaf| table_among(leaves, leaf)));
        let table = match graph.node(id) {
            Node::Binary { operator: Operator::And, .. } => a & b,
            Node::Binary { operator: Operator::Or, .. } => a | b,
            Node::Binary { operator: Operator::Xor, .. } => a ^ b,
            Node::Select { .. } => a & b | !a & c,
            _ => return None,
        };
        Some(Function { leaves, table, stage })
    }

    /// The node as a result of an adder's stage, whose carry in is the last leaf in this order.
    fn stage(&mut self, graph: &mut Graph, id: Id, order: [usize; 3], goes_on: bool) -> Option<Id> {
        let Function { leaves, table, .. } = self.functions[id.index()];
        let (bits, carry) = (
            [as_bit(graph, leaves[order[0]])?, as_bit(graph, leaves[order[1]])?],
            leaves[order[2]],
        );
        let known = self.chains.get(&carry).copied().filter(|chain| chain.next_bits() == bits);
        if known.is_some() != goes_on || !goes_on && bits[0].1 != bits[1].1 {
            return None;
        }
        for inverts in [[false, false], [false, true], [true, false], [true, true]] {
            let [a, b] = [0, 1].map(|n| inverted(LEAVES[order[n]], inverts[n]));
            let c = LEAVES[order[2]];
            for (is_carry, wanted) in [(false, a ^ b ^ c), (true, a & b | c & (a | b))] {
                if table != wanted && table != !wanted {
                    continue;
                }
                let chain = known.unwrap_or_else(|| self.start(graph, bits, inverts, carry));
                if chain.inverts != inverts || chain.stages >= 63 {
                    continue;
                }
                let result = chain.result(graph, is_carry);
                if is_carry {
                    self.chains.insert(result, Chain { stages: chain.stages + 1, ..chain });
                }
                return Some(graph.xor(result, Id((table != wanted).into())));
            }
        }
        None
    }

    /// An adder from these bits on, or from those below if the carry is that of a half adder there.
    fn start(&self, graph: &Graph, bits: [Bit; 2], inverts: [bool; 2], carry: Id) -> Chain {
        let first = bits.map(|(word, place)| (word, place.wrapping_sub(1)));
        let function = self.functions[carry.index()];
        let places = function.leaves.map(|leaf| {
            as_bit(graph, leaf).and_then(|bit| first.iter().position(|&below| below == bit))
        });
        if let [Some(x), Some(y), _] = places
            && x != y
            && function.leaves[2] == Id::ZERO
        {
            let (a, b) = (inverted(LEAVES[0], inverts[x]), inverted(LEAVES[1], inverts[y]));
            for (carry_in, table) in [(Id::ZERO, a & b), (Id::ONE, a | b)] {
                if function.table == table {
                    return Chain { first, inverts, carry_in, stages: 1 };
                }
            }
        }
        Chain { first: bits, inverts, carry_in: carry, stages: 0 }
    }
}
