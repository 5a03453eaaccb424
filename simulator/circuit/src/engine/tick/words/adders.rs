//! Finds the carries that ripple through adders, subtractors, counters and comparators.
//!
//! A carry is the majority of two bits and the carry before it. A miswired stage is no majority,
//! and just splits the adder in two.

use super::gates::{Gate, Gates, Literal};
use super::logic::Logic;

const FEWEST_STAGES: usize = 4;
pub(super) const MOST_STAGES: usize = 64;
/// How far back a stage's bits are searched for results of the same adder.
const SEARCH_DEPTH: u8 = 3;

/// The two bits that are added, and then the carry. In a first stage they are in any order.
pub(super) type Stage = [Literal; 3];

/// The adder of which a gate is a sum or a carry out.
#[derive(Clone, Copy)]
pub(super) struct Member {
    pub adder: u32,
    pub stage: u8,
}

pub(super) struct Adders {
    pub list: Vec<Vec<Stage>>,
    /// For each gate.
    members: Vec<Option<Member>>,
}

/// The gates that give the stage's sum.
pub(super) fn sums(gates: &Gates, [a, b, c]: Stage) -> impl Iterator<Item = Literal> {
    let orders = [[a, b, c], [a, c, b], [b, c, a]].into_iter();
    orders.filter_map(|[x, y, z]| gates.find_xor(gates.find_xor(x, y)?, z))
}

impl Adders {
    pub fn find(logic: &Logic) -> Adders {
        let gates = &logic.gates;
        let mut adders = Adders { list: Vec::new(), members: vec![None; gates.len()] };
        let links = Links::new(logic);
        for (first, _) in gates.iter().filter(|&(gate, _)| links.starts(gate)) {
            let mut next = Some(first);
            while let Some(first) = next {
                next = adders.follow(logic, &links, first);
            }
        }
        adders
    }

    pub fn member(&self, gate: Literal) -> Option<Member> {
        self.members[gate.index()]
    }

    /// Adds the adder that starts with this carry out. Gives the carry with which another goes on.
    fn follow(&mut self, logic: &Logic, links: &Links, first: Literal) -> Option<Literal> {
        let (gates, adder) = (&logic.gates, self.list.len() as u32);
        let (mut stages, mut claimed) = (Vec::new(), Vec::new());
        let (mut stage, mut rest, mut is_last) = (operands(gates, first), None, false);
        loop {
            let carry = gates.find_majority(stage);
            for gate in sums(gates, stage).chain(carry) {
                if self.member(gate).is_none() {
                    self.members[gate.index()] = Some(Member { adder, stage: stages.len() as u8 });
                    claimed.push(gate);
                }
            }
            stages.push(stage);
            let Some(carry) = carry.filter(|_| !is_last) else { break };
            let next = links.next[carry.index()];
            let following = match next {
                Some(next) => Some(stage_after(gates, carry, next)),
                None => links.last_stage(logic, stage, carry),
            };
            let Some(following) = following else { break };
            let is_own = |&bit: &Literal| self.follows_from(gates, adder, bit, SEARCH_DEPTH);
            if stages.len() == MOST_STAGES || following[..2].iter().any(is_own) {
                rest = next;
                break;
            }
            (stage, is_last) = (following, next.is_none());
        }
        if stages.len() < FEWEST_STAGES {
            claimed.iter().for_each(|gate| self.members[gate.index()] = None);
        } else {
            self.list.push(stages);
        }
        rest
    }

    fn follows_from(&self, gates: &Gates, adder: u32, gate: Literal, depth: u8) -> bool {
        let below = |&operand: &Literal| self.follows_from(gates, adder, operand, depth - 1);
        self.member(gate).is_some_and(|member| member.adder == adder && member.stage > 0)
            || depth > 0 && gates.get(gate).operands().iter().any(below)
    }
}

/// Those of which a carry is the majority.
fn operands(gates: &Gates, carry: Literal) -> Stage {
    match *gates.get(carry) {
        Gate::And([a, b]) => [a, b, Literal::FALSE],
        Gate::Majority(operands) => operands,
        gate => unreachable!("{gate:?} is no carry"),
    }
}

/// The stage that takes this carry as it is, and gives the next or the opposite of it.
fn stage_after(gates: &Gates, carry: Literal, next: Literal) -> Stage {
    let mut stage = operands(gates, next);
    stage.sort_by_key(|operand| operand.positive() == carry.positive());
    stage.map(|operand| operand.inverted_if(stage[2] != carry))
}

/// How the carries follow each other. Each list is by gate.
struct Links {
    is_carry: Vec<bool>,
    previous: Vec<Option<Literal>>,
    /// Of the carries that follow it, the one with the longest way ahead.
    next: Vec<Option<Literal>>,
    /// An XOR that uses it.
    xors: Vec<Option<Literal>>,
}

impl Links {
    fn new(logic: &Logic) -> Links {
        let (gates, none) = (&logic.gates, vec![None; logic.gates.len()]);
        let mut links = Links {
            is_carry: vec![false; gates.len()],
            previous: none.clone(),
            next: none.clone(),
            xors: none,
        };
        for (literal, gate) in gates.iter().filter(|&(literal, _)| logic.uses(literal) > 0) {
            let is_adder = match *gate {
                Gate::Majority(_) => true,
                Gate::And([a, b]) => gates.find_xor(a, b).is_some_and(|sum| logic.uses(sum) > 0),
                Gate::Xor(operands) => {
                    operands.iter().for_each(|operand| links.xors[operand.index()] = Some(literal));
                    continue;
                }
                _ => continue,
            };
            // A comparator starts with an AND that has no sum beside it.
            links.is_carry[literal.index()] = is_adder || logic.uses(literal) == 1;
            let carries =
                gate.operands().iter().filter(|it| is_adder && links.is_carry[it.index()]);
            links.previous[literal.index()] =
                carries.map(|carry| carry.positive()).max_by_key(|&carry| logic.height(carry));
        }
        let mut ahead = vec![0u32; gates.len()];
        for (literal, _) in gates.iter().rev() {
            if let Some(previous) = links.previous[literal.index()]
                && ahead[literal.index()] + 1 >= ahead[previous.index()]
            {
                ahead[previous.index()] = ahead[literal.index()] + 1;
                links.next[previous.index()] = Some(literal);
            }
        }
        links
    }

    fn starts(&self, gate: Literal) -> bool {
        let is_next = |previous: Literal| self.next[previous.index()] == Some(gate);
        self.next[gate.index()].is_some() && !self.previous[gate.index()].is_some_and(is_next)
    }

    /// A stage that has a sum and no carry out. Which of its bits are inverted is left open.
    fn last_stage(&self, logic: &Logic, before: Stage, carry: Literal) -> Option<Stage> {
        let partner = |gate: Literal| {
            let xor = self.xors[gate.index()]?;
            let operands = logic.gates.get(xor).operands();
            Some((xor, *operands.iter().find(|&&operand| operand != gate.positive())?))
        };
        let (xor, bit) = partner(carry)?;
        let constant = before.into_iter().find(|bit| bit.is_constant());
        Some(match (constant, *logic.gates.get(bit), partner(xor)) {
            (None, Gate::Xor([a, b]), _) => [a, b, carry],
            (None, _, Some((_, other))) if logic.uses(xor) == 1 => [bit, other, carry],
            _ => [bit, constant.unwrap_or(Literal::FALSE), carry],
        })
    }
}
