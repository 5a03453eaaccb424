//! A list of nodes that simplifies each as it is added, and holds no pure node twice.

use rustc_hash::FxHashMap;

use super::node::{Id, Node, Operator, bit_length};
use crate::mask;

/// How far a choice of bits is followed through the nodes that merely gather bits.
const LONGEST_SEARCH: usize = 80;

pub(super) struct Graph {
    nodes: Vec<Node>,
    /// For each node, the bits that can be 1.
    ones: Vec<u64>,
    /// The pure nodes, each packed into two words, which hash quickly.
    known: FxHashMap<(u64, u64), Id>,
}

impl Graph {
    pub fn with_capacity(capacity: usize) -> Graph {
        let mut graph = Graph {
            nodes: Vec::with_capacity(capacity),
            ones: Vec::with_capacity(capacity),
            known: FxHashMap::with_capacity_and_hasher(capacity, Default::default()),
        };
        graph.push(Node::Constant(0), 0);
        graph.push(Node::Constant(1), 1);
        graph
    }

    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    pub fn ids(&self) -> impl DoubleEndedIterator<Item = Id> + use<> {
        (0..self.nodes.len() as u32).map(Id)
    }

    #[inline]
    pub fn node(&self, id: Id) -> Node {
        self.nodes[id.index()]
    }

    /// The bits of a value that can be 1.
    #[inline]
    pub fn ones(&self, id: Id) -> u64 {
        self.ones[id.index()]
    }

    #[inline]
    pub fn as_constant(&self, id: Id) -> Option<u64> {
        match self.nodes[id.index()] {
            Node::Constant(value) => Some(value),
            _ => None,
        }
    }

    /// Adds a node as it is.
    pub fn push(&mut self, node: Node, ones: u64) -> Id {
        self.nodes.push(node);
        self.ones.push(ones);
        Id(self.nodes.len() as u32 - 1)
    }

    /// Changes a node that was pushed.
    pub fn replace(&mut self, id: Id, node: Node) {
        self.nodes[id.index()] = node;
    }

    /// Marks the nodes that the roots are made from, and the roots.
    pub fn cone(&self, roots: impl IntoIterator<Item = Id>) -> Vec<bool> {
        let mut inside = vec![false; self.nodes.len()];
        let mut waiting: Vec<Id> = roots.into_iter().collect();
        while let Some(id) = waiting.pop() {
            if !std::mem::replace(&mut inside[id.index()], true) {
                let operands = self.node(id).operands();
                waiting.extend(operands.into_iter().filter(|operand| !inside[operand.index()]));
            }
        }
        inside
    }

    #[inline]
    fn share(&mut self, node: Node, ones: u64) -> Id {
        let pair = |a: Id, b: Id| u64::from(a.0) << 32 | u64::from(b.0);
        let key = match node {
            _ if ones == 0 => return Id::ZERO,
            Node::Constant(value) => (0, value),
            Node::Field { of, rotation, mask } => {
                (pair(of, Id(1 | u32::from(rotation) << 8)), mask)
            }
            Node::Binary { operator, width, a, b } => {
                (2 | (operator as u64) << 8 | u64::from(width) << 16, pair(a, b))
            }
            Node::Select { condition, yes, no } => (pair(condition, Id(3)), pair(yes, no)),
            _ => unreachable!("only pure nodes are shared"),
        };
        let next = Id(self.nodes.len() as u32);
        let id = *self.known.entry(key).or_insert(next);
        if id == next { self.push(node, ones) } else { id }
    }

    #[inline]
    pub fn constant(&mut self, value: u64) -> Id {
        if value < 2 { Id(value as u32) } else { self.share(Node::Constant(value), value) }
    }

    pub fn cut(&mut self, of: Id, width: u8) -> Id {
        self.field(of, 0, mask(width))
    }

    /// `width` bits from bit `from` on.
    pub fn bits(&mut self, of: Id, from: u32, width: u8) -> Id {
        let kept = mask(width) & u64::MAX.unbounded_shr(from);
        self.field(of, (from.wrapping_neg() % 64) as u8, kept)
    }

    /// The value shifted to the left, then cut.
    pub fn raise(&mut self, of: Id, by: u32, width: u8) -> Id {
        self.field(of, (by % 64) as u8, mask(width) & u64::MAX.unbounded_shl(by))
    }

    pub fn field(&mut self, mut of: Id, mut rotation: u8, mut kept: u64) -> Id {
        for _ in 0..LONGEST_SEARCH {
            kept &= self.ones(of).rotate_left(rotation.into());
            let wanted = kept.rotate_right(rotation.into());
            if kept == 0 {
                return Id::ZERO;
            } else if rotation == 0 && kept == self.ones(of) {
                return of;
            }
            match self.node(of) {
                Node::Constant(_) => return self.constant(kept),
                Node::Field { of: inner, rotation: first, .. } => {
                    (of, rotation) = (inner, (rotation + first) % 64);
                }
                Node::Binary { operator: Operator::Or | Operator::Xor, a, b, .. }
                    if self.ones(a) & wanted == 0 || self.ones(b) & wanted == 0 =>
                {
                    of = if self.ones(a) & wanted == 0 { b } else { a };
                }
                Node::Select { condition, yes, no } if self.are_constant(yes, no) => {
                    let [yes, no] = [yes, no].map(|arm| self.field(arm, rotation, kept));
                    return self.select(condition, yes, no);
                }
                _ => break,
            }
        }
        self.share(Node::Field { of, rotation, mask: kept }, kept)
    }

    fn are_constant(&self, a: Id, b: Id) -> bool {
        self.as_constant(a).is_some() && self.as_constant(b).is_some()
    }

    pub fn and(&mut self, a: Id, b: Id) -> Id {
        self.binary(Operator::And, 64, a, b)
    }

    pub fn or(&mut self, a: Id, b: Id) -> Id {
        self.binary(Operator::Or, 64, a, b)
    }

    pub fn xor(&mut self, a: Id, b: Id) -> Id {
        self.binary(Operator::Xor, 64, a, b)
    }

    pub fn equal(&mut self, a: Id, b: Id) -> Id {
        self.binary(Operator::Equal, 64, a, b)
    }

    pub fn not(&mut self, bit: Id) -> Id {
        self.xor(bit, Id::ONE)
    }

    pub fn with_constant(&mut self, operator: Operator, width: u8, a: Id, b: u64) -> Id {
        let b = self.constant(b);
        self.binary(operator, width, a, b)
    }

    /// The bit of which this one is the opposite.
    pub fn negated(&self, bit: Id) -> Option<Id> {
        match self.node(bit) {
            Node::Binary { operator: Operator::Xor, a, b: Id::ONE, .. } if self.ones(a) == 1 => {
                Some(a)
            }
            _ => None,
        }
    }

    pub fn select(&mut self, condition: Id, yes: Id, no: Id) -> Id {
        match (condition, yes, no) {
            (Id::ZERO, ..) => no,
            (Id::ONE, ..) => yes,
            _ if yes == no => yes,
            (_, Id::ONE, Id::ZERO) => condition,
            (_, Id::ZERO, Id::ONE) => self.not(condition),
            _ => {
                let (condition, yes, no) = match self.negated(condition) {
                    Some(opposite) => (opposite, no, yes),
                    None => (condition, yes, no),
                };
                self.share(Node::Select { condition, yes, no }, self.ones(yes) | self.ones(no))
            }
        }
    }

    pub fn binary(&mut self, operator: Operator, width: u8, a: Id, b: Id) -> Id {
        let (a, b) = match (self.as_constant(a), self.as_constant(b)) {
            (Some(a), Some(b)) => return self.constant(operator.apply(width, a, b)),
            (Some(_), None) if operator.commutes() => (b, a),
            (None, None) if operator.commutes() => (a.min(b), a.max(b)),
            _ => (a, b),
        };
        let simpler = match self.as_constant(b) {
            Some(constant) => self.simplify_with_constant(operator, width, a, constant),
            None => self.simplify(operator, width, a, b),
        };
        simpler.unwrap_or_else(|| {
            let (left, right) = (self.ones(a), self.ones(b));
            let ones = match operator {
                Operator::And => left & right,
                Operator::Or | Operator::Xor => left | right,
                Operator::Add => mask(width.min(bit_length(left | right) + 1)),
                Operator::Subtract | Operator::Multiply => mask(width),
                Operator::ShiftLeft | Operator::ShiftSigned => mask(width),
                Operator::Divide | Operator::Modulo | Operator::ShiftRight => {
                    mask(bit_length(left))
                }
                Operator::Equal | Operator::Less | Operator::LessSigned => 1,
                Operator::Length => mask(7),
            };
            self.share(Node::Binary { operator, width, a, b }, ones)
        })
    }

    fn simplify_with_constant(
        &mut self,
        operator: Operator,
        width: u8,
        a: Id,
        b: u64,
    ) -> Option<Id> {
        use Operator::*;
        let ones = self.ones(a);
        Some(match (operator, self.node(a)) {
            (And, _) => self.field(a, 0, b),
            (Or | Xor, _) | (Modulo, _) if b == 0 => a,
            (Multiply | Divide | Less, _) if b == 0 => Id::ZERO,
            (Add, _) if b & mask(width) == 0 => self.cut(a, width),
            (Or, _) if ones & !b == 0 => self.constant(b),
            (Subtract, _) => self.with_constant(Add, width, a, b.wrapping_neg() & mask(width)),
            (Multiply, _) if b.is_power_of_two() => self.raise(a, b.ilog2(), width),
            (Divide, _) if b.is_power_of_two() => self.bits(a, b.ilog2(), 64),
            (Modulo, _) if b.is_power_of_two() => self.field(a, 0, b - 1),
            (ShiftLeft, _) => self.raise(a, b as u32 % 64, width),
            (ShiftRight, _) => self.bits(a, b as u32 % 64, 64),
            (Equal, _) if b & !ones != 0 => Id::ZERO,
            (Equal, _) if ones == 1 => self.with_constant(Xor, 64, a, b ^ 1),
            (Equal, Node::Binary { operator: Xor, a, b: other, .. }) if b == 0 => {
                self.equal(a, other)
            }
            (Less, _) if b > ones => Id::ONE,
            (_, Node::Select { condition, yes, no }) if self.are_constant(yes, no) => {
                let [yes, no] = [yes, no].map(|arm| self.with_constant(operator, width, arm, b));
                self.select(condition, yes, no)
            }
            (Xor | Add, Node::Binary { operator: first, width: wider, a, b: earlier })
                if first == operator && wider >= width =>
            {
                let both = operator.apply(width, self.as_constant(earlier)?, b);
                self.with_constant(operator, width, a, both)
            }
            _ => return None,
        })
    }

    fn simplify(&mut self, operator: Operator, width: u8, a: Id, b: Id) -> Option<Id> {
        use Operator::*;
        let are_opposite = self.negated(b) == Some(a);
        Some(match (operator, self.node(a), self.node(b)) {
            (And | Or, ..) if a == b => a,
            (Xor | Subtract | Less | LessSigned, ..) if a == b => Id::ZERO,
            (Equal, ..) if a == b => Id::ONE,
            (And | Equal, ..) if are_opposite => Id::ZERO,
            (Or | Xor, ..) if are_opposite => Id::ONE,
            (Divide | Modulo | ShiftLeft | ShiftRight | ShiftSigned, ..) if a == Id::ZERO => a,
            (Equal, _, Node::Binary { operator: Add, width, a: from, b: step })
                if from == a && self.as_constant(step)? & mask(width) != 0 =>
            {
                Id::ZERO
            }
            (Add, _, Node::Binary { operator: Subtract, width: wider, a: Id::ZERO, b })
                if wider >= width =>
            {
                self.binary(Subtract, width, a, b)
            }
            (
                Or,
                Node::Select { condition, yes, no },
                Node::Select { condition: same, yes: other_yes, no: other_no },
            ) if condition == same => match [yes, no, other_yes, other_no] {
                [yes, Id::ZERO, Id::ZERO, no] | [Id::ZERO, no, yes, Id::ZERO] => {
                    self.select(condition, yes, no)
                }
                _ => return None,
            },
            (Or, ..) => return self.gather(a, b).or_else(|| self.gather(b, a)),
            _ => return None,
        })
    }

    /// The OR of two values as fewer nodes, if it puts bits back beside their neighbours.
    fn gather(&mut self, a: Id, b: Id) -> Option<Id> {
        if let Some(whole) = self.rejoin(a, b) {
            return Some(whole);
        }
        let Node::Binary { operator: Operator::Or, a: first, b: second, .. } = self.node(a) else {
            return None;
        };
        let (rest, whole) = match self.rejoin(second, b) {
            Some(whole) => (first, whole),
            None => (second, self.rejoin(first, b)?),
        };
        let (a, b) = if self.as_constant(rest).is_some() { (whole, rest) } else { (rest, whole) };
        let node = Node::Binary { operator: Operator::Or, width: 64, a, b };
        Some(self.share(node, self.ones(a) | self.ones(b)))
    }

    fn rejoin(&mut self, a: Id, b: Id) -> Option<Id> {
        match (self.node(a), self.node(b)) {
            (
                Node::Field { of, rotation, mask },
                Node::Field { of: same, rotation: equal, mask: more },
            ) if (of, rotation) == (same, equal) => Some(self.field(of, rotation, mask | more)),
            _ => None,
        }
    }
}
