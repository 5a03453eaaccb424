//! The bits of a graph's nodes. Only those that are needed are made.

use super::TooLarge;
use crate::bits::{Bit, Logic, Word, bit, constant, cut};
use crate::engine::graph::Graph;
use crate::engine::node::{Id, Node, Operator, bit_length};

/// The most gates that a [`Logic`] is filled with.
const MOST_GATES: usize = 1 << 20;

pub(super) struct Values<'a> {
    graph: &'a Graph,
    known: Vec<Option<Word>>,
}

pub(super) fn width(graph: &Graph, id: Id) -> usize {
    bit_length(graph.ones(id)).into()
}

impl<'a> Values<'a> {
    pub fn new(graph: &'a Graph) -> Values<'a> {
        Values { graph, known: vec![None; graph.nodes().len()] }
    }

    /// Whatever reads the state, a RAM or a device must be set before it is needed.
    pub fn set(&mut self, id: Id, mut value: Word) {
        value.truncate(width(self.graph, id));
        self.known[id.index()] = Some(value);
    }

    pub fn flag(&mut self, logic: &mut Logic, id: Id) -> Result<Bit, TooLarge> {
        Ok(bit(&self.of(logic, id)?, 0))
    }

    pub fn of(&mut self, logic: &mut Logic, root: Id) -> Result<Word, TooLarge> {
        let mut waiting = Vec::new();
        loop {
            if let Ok(value) = self.get(root) {
                return Ok(value.to_vec());
            } else if logic.gates().len() > MOST_GATES {
                return Err(TooLarge::Logic);
            }
            let id = waiting.pop().unwrap_or(root);
            match self.compute(logic, self.graph.node(id)) {
                Ok(value) => self.set(id, value),
                Err(operand) => waiting.extend([id, operand]),
            }
        }
    }

    fn get(&self, id: Id) -> Result<&[Bit], Id> {
        self.known[id.index()].as_deref().ok_or(id)
    }

    /// The error is an operand that must be worked out first.
    fn compute(&self, logic: &mut Logic, node: Node) -> Result<Word, Id> {
        Ok(match node {
            Node::Constant(value) => constant(value),
            Node::Opaque(of) => self.get(of)?.to_vec(),
            Node::Field { of, rotation, mask } => {
                let whole = self.get(of)?;
                let moved = |place: u8| match mask >> place & 1 {
                    1 => bit(whole, usize::from(place.wrapping_sub(rotation) % 64)),
                    _ => Bit::FALSE,
                };
                (0..bit_length(mask)).map(moved).collect()
            }
            Node::Select { condition, yes, no } => match bit(self.get(condition)?, 0) {
                Bit::TRUE => self.get(yes)?.to_vec(),
                Bit::FALSE => self.get(no)?.to_vec(),
                condition => logic.select(condition, self.get(yes)?, self.get(no)?),
            },
            Node::Binary { operator: Operator::And, a, .. }
                if self.get(a)?.iter().all(|&it| it == Bit::FALSE) =>
            {
                Word::new()
            }
            Node::Binary { operator: Operator::Add, width, a, b }
                if let Some([a, b, carry]) =
                    self.addends(width, a, b).or(self.addends(width, b, a)) =>
            {
                logic.add(width.into(), self.get(a)?, self.get(b)?, bit(self.get(carry)?, 0))
            }
            Node::Binary { operator, width, a, b } => {
                binary(logic, operator, width.into(), self.get(a)?, self.get(b)?)
            }
            _ => unreachable!("{node:?} has not been set"),
        })
    }

    /// A sum plus one bit is a single adder with a carry in, which has the carries that gates have.
    fn addends(&self, width: u8, sum: Id, carry: Id) -> Option<[Id; 3]> {
        let Node::Binary { operator: Operator::Add, width: wider, a, b } = self.graph.node(sum)
        else {
            return None;
        };
        (wider >= width && self.graph.ones(carry) == 1).then_some([a, b, carry])
    }
}

/// As [`Operator::apply`].
fn binary(logic: &mut Logic, operator: Operator, width: usize, a: &[Bit], b: &[Bit]) -> Word {
    let count = &b[..b.len().min(6)];
    match operator {
        Operator::And => logic.bitwise(a, b, Logic::and),
        Operator::Or => logic.bitwise(a, b, Logic::or),
        Operator::Xor => logic.bitwise(a, b, Logic::xor),
        Operator::Add => logic.add(width, a, b, Bit::FALSE),
        Operator::Subtract => logic.subtract(width, a, b),
        Operator::Multiply => logic.multiply(width, a, b),
        Operator::Divide | Operator::Modulo => {
            let [quotient, remainder] = logic.divide(a, b);
            if operator == Operator::Divide { quotient } else { remainder }
        }
        Operator::ShiftLeft => logic.shift_left(width, a, count),
        Operator::ShiftRight => logic.shift_right(a, count, Bit::FALSE),
        Operator::ShiftSigned => logic.shift_right(&cut(a, width), count, bit(a, width - 1)),
        Operator::Equal => vec![logic.equal(a, b)],
        Operator::Less => vec![logic.less(a, b)],
        Operator::LessSigned => vec![logic.less_signed(width, a, b)],
        Operator::Length => logic.length(a),
    }
}
