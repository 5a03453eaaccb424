//! Reads the one-bit logic out of a tick's graph.

use std::collections::BTreeMap;

use super::gates::{Gates, Literal};
use crate::engine::graph::Graph;
use crate::engine::node::{Id, Node, Operator};
use crate::engine::tick::Update;

/// How many nodes of a word are looked into for its bits.
const LONGEST_SEARCH: usize = 256;

/// The bits of a word, lowest first.
pub(super) type Lanes = Vec<Literal>;

/// A register of one bit.
#[derive(Clone, Copy)]
pub(super) struct FlipFlop {
    pub update: Update,
    pub current: Literal,
    pub next: Literal,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Gate,
    FlipFlop,
    /// It only puts bits side by side, among them a gate's or a flip-flop's.
    Join,
    Other,
}

pub(super) struct Logic {
    pub gates: Gates,
    pub flip_flops: Vec<FlipFlop>,
    /// The bits of the gates and joins that other nodes use.
    pub used: BTreeMap<Id, Lanes>,
    /// Those of the joins that are only split again, or not used at all.
    pub unused: Vec<Lanes>,
    /// For each gate, how often it is used, leaving out what has no effect.
    uses: Vec<u32>,
    /// For each gate, the most gates on a way to it.
    heights: Vec<u32>,
}

impl Logic {
    /// `roots` are the values that the tick uses, apart from its flip-flops' updates.
    pub fn read(graph: &Graph, flip_flops: &[Update], roots: &[Id]) -> Logic {
        let mut reader =
            Reader { graph, gates: Gates::new(), roles: Vec::new(), literals: Vec::new() };
        graph.ids().for_each(|id| reader.node(id));
        let stored = flip_flops.iter().flat_map(|update| [update.enable, update.value]);
        let is_live = graph.cone(roots.iter().copied().chain(stored));
        let flip_flops: Vec<FlipFlop> =
            flip_flops.iter().map(|&update| reader.flip_flop(update)).collect();

        let (mut is_used, mut is_part) = (vec![false; is_live.len()], vec![false; is_live.len()]);
        roots.iter().for_each(|root| is_used[root.index()] = true);
        for id in graph.ids() {
            for operand in graph.node(id).operands() {
                is_part[operand.index()] |= reader.roles[id.index()] == Role::Join;
                is_used[operand.index()] |=
                    reader.roles[id.index()] == Role::Other && is_live[id.index()];
            }
        }
        let (mut used, mut unused) = (BTreeMap::new(), Vec::new());
        for id in graph.ids() {
            match (reader.roles[id.index()], is_used[id.index()]) {
                (Role::Gate, true) => _ = used.insert(id, vec![reader.literal(id)]),
                (Role::Join, true) => _ = used.insert(id, reader.join(id)),
                (Role::Join, false) if !is_part[id.index()] => unused.push(reader.join(id)),
                _ => {}
            }
        }

        let gates = reader.gates;
        let (mut uses, mut heights) = (vec![0; gates.len()], Vec::with_capacity(gates.len()));
        let stored = flip_flops.iter().map(|flip_flop| &flip_flop.next);
        used.values().flatten().chain(stored).for_each(|literal| uses[literal.index()] += 1);
        for (literal, gate) in gates.iter().rev() {
            let is_live = uses[literal.index()] > 0;
            gate.operands().iter().for_each(|operand| uses[operand.index()] += u32::from(is_live));
        }
        for (_, gate) in gates.iter() {
            let below = gate.operands().iter().map(|operand| heights[operand.index()] + 1);
            heights.push(below.max().unwrap_or(0));
        }
        Logic { gates, flip_flops, used, unused, uses, heights }
    }

    pub fn uses(&self, literal: Literal) -> u32 {
        self.uses[literal.index()]
    }

    pub fn height(&self, literal: Literal) -> u32 {
        self.heights[literal.index()]
    }
}

struct Reader<'a> {
    graph: &'a Graph,
    gates: Gates,
    /// For each node so far.
    roles: Vec<Role>,
    /// For those that are gates.
    literals: Vec<Literal>,
}

impl Reader<'_> {
    fn node(&mut self, id: Id) {
        let (graph, node) = (self.graph, self.graph.node(id));
        let has_bits = |id: Id| self.roles[id.index()] != Role::Other;
        let mut literal = Literal::FALSE;
        let role = match node {
            Node::Word(_) if graph.ones(id) == 1 => Role::FlipFlop,
            _ if graph.ones(id) == 1 => self.gate(node).map_or(Role::Other, |gate| {
                literal = gate;
                Role::Gate
            }),
            Node::Field { of, .. } if has_bits(of) => Role::Join,
            Node::Binary { operator: Operator::Or, a, b, .. }
                if graph.ones(a) & graph.ones(b) == 0 && (has_bits(a) || has_bits(b)) =>
            {
                Role::Join
            }
            _ => Role::Other,
        };
        self.roles.push(role);
        self.literals.push(literal);
    }

    fn gate(&mut self, node: Node) -> Option<Literal> {
        use Operator::*;
        let is_logic = matches!(
            node,
            Node::Select { .. } | Node::Binary { operator: And | Or | Xor | Equal, .. }
        );
        if !is_logic || node.operands().iter().any(|&operand| self.graph.ones(operand) > 1) {
            return None;
        }
        let [a, b, c] = node.operands().map(|operand| self.literal(operand));
        Some(match node {
            Node::Binary { operator: Xor, .. } if b == Literal::TRUE => !a,
            Node::Binary { operator: Xor, .. } => self.gates.xor(a, b),
            Node::Binary { operator: And, .. } => self.gates.and(a, b),
            Node::Binary { operator: Or, .. } => self.gates.or(a, b),
            Node::Binary { .. } => !self.gates.xor(a, b),
            _ => self.gates.mux(a, b, c),
        })
    }

    /// For a node of one bit.
    fn literal(&mut self, id: Id) -> Literal {
        match self.graph.node(id) {
            _ if self.roles[id.index()] == Role::Gate => self.literals[id.index()],
            Node::Field { of, rotation, .. } => self.gates.input(of, rotation.wrapping_neg() % 64),
            _ => self.bit(id, 0),
        }
    }

    fn bit(&mut self, word: Id, place: u8) -> Literal {
        match self.graph.as_constant(word) {
            Some(value) => Literal::FALSE.inverted_if(value >> place & 1 == 1),
            None => self.gates.input(word, place),
        }
    }

    fn flip_flop(&mut self, update: Update) -> FlipFlop {
        let [enable, value, current] =
            [update.enable, update.value, update.current].map(|id| self.literal(id));
        FlipFlop { update, current, next: self.gates.mux(enable, value, current) }
    }

    fn join(&mut self, whole: Id) -> Lanes {
        let mut lanes = vec![Literal::FALSE; self.graph.ones(whole).ilog2() as usize + 1];
        // Each piece with its rotation, and the lanes that it may fill.
        let (mut pieces, mut searched) = (vec![(whole, 0u8, u64::MAX)], 0);
        while let Some((id, turn, kept)) = pieces.pop() {
            let kept = kept & self.graph.ones(id).rotate_left(turn.into());
            let is_open = self.roles[id.index()] == Role::Join && searched < LONGEST_SEARCH;
            searched += 1;
            match self.graph.node(id) {
                _ if kept == 0 => {}
                _ if self.graph.ones(id) == 1 => lanes[usize::from(turn)] = self.literal(id),
                Node::Field { of, rotation, .. }
                    if is_open || self.roles[id.index()] == Role::Other =>
                {
                    pieces.push((of, (turn + rotation) % 64, kept));
                }
                Node::Binary { a, b, .. } if is_open => {
                    pieces.extend([(a, turn, kept), (b, turn, kept)]);
                }
                _ => {
                    for lane in (0..64u8).filter(|lane| kept >> lane & 1 == 1) {
                        lanes[usize::from(lane)] = self.bit(id, lane.wrapping_sub(turn) % 64);
                    }
                }
            }
        }
        lanes
    }
}
