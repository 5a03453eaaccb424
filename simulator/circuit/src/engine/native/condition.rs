//! Conditions go straight into the host's flags, and take a register only if they are values too.

use crate::engine::graph::Graph;
use crate::engine::node::{Id, Node, Operator};

/// What the host's flags say.
#[derive(Clone, Copy)]
pub(super) enum Flag {
    Equal,
    NotEqual,
    Below,
    NotBelow,
    Less,
    NotLess,
}

impl Flag {
    pub fn inverted_if(self, inverts: bool) -> Flag {
        match self {
            _ if !inverts => self,
            Flag::Equal => Flag::NotEqual,
            Flag::NotEqual => Flag::Equal,
            Flag::Below => Flag::NotBelow,
            Flag::NotBelow => Flag::Below,
            Flag::Less => Flag::NotLess,
            Flag::NotLess => Flag::Less,
        }
    }
}

pub(super) enum Test {
    AnyOf { value: Id, bits: u64 },
    Compare { operator: Operator, width: u8, a: Id, b: Id },
}

pub(super) struct Condition {
    pub test: Test,
    pub is_inverted: bool,
}

impl Condition {
    pub fn of(graph: &Graph, bit: Id) -> Condition {
        use Operator::*;
        let (bit, is_inverted) = graph.negated(bit).map_or((bit, false), |bit| (bit, true));
        let any_of = |value: Id| match graph.node(value) {
            Node::Field { of, rotation, mask } => {
                Test::AnyOf { value: of, bits: mask.rotate_right(rotation.into()) }
            }
            _ => Test::AnyOf { value, bits: u64::MAX },
        };
        match graph.node(bit) {
            Node::Binary { operator: Equal, a, b: Id::ZERO, .. } => {
                Condition { test: any_of(a), is_inverted: !is_inverted }
            }
            Node::Binary { operator: operator @ (Equal | Less | LessSigned), width, a, b } => {
                Condition { test: Test::Compare { operator, width, a, b }, is_inverted }
            }
            _ => Condition { test: any_of(bit), is_inverted },
        }
    }
}

/// The values that a node's code reads, made up to four with [`Id::ZERO`].
pub(super) fn operands(graph: &Graph, id: Id) -> [Id; 4] {
    let [first, second, third] = graph.node(id).operands();
    let is_conditional = matches!(
        graph.node(id),
        Node::Select { .. }
            | Node::DeviceRead { .. }
            | Node::Store { .. }
            | Node::DeviceWrite { .. }
            | Node::Leave { .. }
            | Node::Chain { .. }
    );
    match is_conditional.then(|| Condition::of(graph, first).test) {
        Some(Test::AnyOf { value, .. }) => [value, second, third, Id::ZERO],
        Some(Test::Compare { a, b, .. }) => [a, b, second, third],
        None => [first, second, third, Id::ZERO],
    }
}
