//! The components' arithmetic, in the engines' operators.

use super::graph::Graph;
use super::node::{Access, Id, Operator};
use crate::{Binary, Ram, Unary, mask};

/// Whether all the bytes at a wrapped address are inside the RAM.
pub(super) fn fits(graph: &mut Graph, ram: &Ram, access: Access, start: Id) -> Id {
    let starts = (ram.size + 1).saturating_sub(access.bytes.into());
    graph.with_constant(Operator::Less, 64, start, starts as u64)
}

pub(super) fn unary(graph: &mut Graph, op: Unary, width: u8, a: Id) -> Id {
    match op {
        Unary::Not => graph.with_constant(Operator::Xor, 64, a, mask(width)),
        Unary::Negate => graph.binary(Operator::Subtract, width, Id::ZERO, a),
        Unary::Increment => graph.binary(Operator::Add, width, a, Id::ONE),
        Unary::LeadingZeros => {
            let length = graph.binary(Operator::Length, 64, a, Id::ZERO);
            let all = graph.constant(width.into());
            graph.binary(Operator::Subtract, 8, all, length)
        }
        Unary::TrailingZeros => {
            let less = graph.binary(Operator::Subtract, width, a, Id::ONE);
            let zeros = unary(graph, Unary::Not, width, a);
            let trailing = graph.and(less, zeros);
            graph.binary(Operator::Length, 64, trailing, Id::ZERO)
        }
    }
}

pub(super) fn binary(graph: &mut Graph, op: Binary, width: u8, a: Id, b: Id) -> Id {
    let mut inverted = |op| {
        let result = binary(graph, op, width, a, b);
        unary(graph, Unary::Not, width, result)
    };
    match op {
        Binary::Nand => inverted(Binary::And),
        Binary::Nor => inverted(Binary::Or),
        Binary::Xnor => inverted(Binary::Xor),
        Binary::And => graph.and(a, b),
        Binary::Or => graph.or(a, b),
        Binary::Xor => graph.xor(a, b),
        Binary::Equal => graph.equal(a, b),
        Binary::LessUnsigned => graph.binary(Operator::Less, 64, a, b),
        Binary::LessSigned => graph.binary(Operator::LessSigned, width, a, b),
        Binary::Multiply => graph.binary(Operator::Multiply, width, a, b),
        Binary::Divide => graph.binary(Operator::Divide, 64, a, b),
        Binary::Modulo => graph.binary(Operator::Modulo, 64, a, b),
        Binary::ShiftLeft | Binary::ShiftRight | Binary::ShiftRightSigned => {
            let count = graph.field(b, 0, Binary::count_mask(width));
            let operator = match op {
                Binary::ShiftLeft => Operator::ShiftLeft,
                Binary::ShiftRight => Operator::ShiftRight,
                _ => Operator::ShiftSigned,
            };
            graph.binary(operator, width, a, count)
        }
        Binary::RotateLeft | Binary::RotateRight => {
            // At 64 bits a count of 0 leaves a rest of 64, which shifts by 0 and does no harm.
            let all = graph.constant(width.into());
            let count = graph.binary(Operator::Modulo, 64, b, all);
            let rest = graph.binary(Operator::Subtract, 8, all, count);
            let (left, right) =
                if op == Binary::RotateLeft { (count, rest) } else { (rest, count) };
            let high = graph.binary(Operator::ShiftLeft, width, a, left);
            let low = graph.binary(Operator::ShiftRight, width, a, right);
            graph.or(high, low)
        }
    }
}

/// The sum and the carry.
pub(super) fn add(graph: &mut Graph, width: u8, a: Id, b: Id, carry: Id) -> (Id, Id) {
    if width == 1 {
        // As gates, so that full adders are packed into words.
        let (either, both) = (graph.xor(a, b), graph.and(a, b));
        let passed = graph.and(either, carry);
        return (graph.xor(either, carry), graph.or(both, passed));
    }
    let both = graph.binary(Operator::Add, width, a, b);
    let sum = graph.binary(Operator::Add, width, both, carry);
    if width < 64 {
        let whole = graph.binary(Operator::Add, 64, a, b);
        let whole = graph.binary(Operator::Add, 64, whole, carry);
        return (sum, graph.bits(whole, width.into(), 1));
    }
    let first = graph.binary(Operator::Less, 64, both, a);
    let second = graph.binary(Operator::Less, 64, sum, both);
    (sum, graph.or(first, second))
}
