//! Builds the new graph from its roots down, so that a word's gates are asked for together.

use super::adders::{Adders, MOST_STAGES};
use super::emit::{self, Addition};
use super::gates::{Gate, Literal};
use super::groups::{Group, Grouper};
use super::homes::{FEWEST_SPREAD, Homes, Value, repeats};
use super::logic::{Lanes, Logic};
use super::origins::{Origins, Row};
use crate::engine::graph::Graph;
use crate::engine::node::{Id, Node};

/// Logic can be deeper than the stack, so work waits in a list. Each task comes before those that it
/// has to wait for.
enum Task {
    /// Gives a node of the old graph its copy.
    Copy(Id),
    FinishCopy(Id),
    /// Gives each of the gates a home.
    Place(Lanes),
    Input(Literal),
    /// With the number of its gates that had no home when it was chosen.
    Group(Group, usize),
    Adder(u32),
    Addition(Addition),
}

/// How many gates, apart from an adder's, are computed at once.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Width {
    Words,
    Bits,
}

pub(super) struct Packer<'a> {
    old: &'a Graph,
    logic: &'a Logic,
    adders: &'a Adders,
    origins: &'a Origins,
    width: Width,
    graph: Graph,
    copies: Vec<Option<Id>>,
    homes: Homes,
    /// For each gate, whether a group that is waiting will compute it.
    is_awaited: Vec<bool>,
    /// For each adder, whether it was begun or given up. From then on its gates are like any others.
    is_spent: Vec<bool>,
    tasks: Vec<Task>,
}

impl<'a> Packer<'a> {
    pub fn new(
        old: &'a Graph,
        logic: &'a Logic,
        adders: &'a Adders,
        origins: &'a Origins,
        width: Width,
    ) -> Self {
        Packer {
            old,
            logic,
            adders,
            origins,
            width,
            graph: Graph::with_capacity(256),
            copies: vec![None; old.nodes().len()],
            homes: Homes::new(logic.gates.len()),
            is_awaited: vec![false; logic.gates.len()],
            is_spent: vec![false; adders.list.len()],
            tasks: Vec::new(),
        }
    }

    /// Makes this word of the state stand for the flip-flops, and gives its node.
    pub fn store_in(&mut self, word: u32, row: &Row) -> Id {
        let ones = row.iter().rev().fold(0, |high, lane| high << 1 | u64::from(lane.is_some()));
        let node = self.graph.push(Node::Word(word), ones);
        for (lane, flip_flop) in row.iter().enumerate().filter_map(|(n, it)| Some((n, (*it)?))) {
            self.homes.add(flip_flop.current, Value::of(node), lane);
            let bit = self.graph.bits(node, lane as u32, 1);
            self.copies[flip_flop.update.current.index()] = Some(bit);
        }
        node
    }

    /// The new node for an old one.
    pub fn copy(&mut self, id: Id) -> Id {
        self.run(Task::Copy(id));
        self.copied(id)
    }

    pub fn has_copied(&self, id: Id) -> bool {
        self.copies[id.index()].is_some()
    }

    /// Computes these bits.
    pub fn prepare(&mut self, lanes: &[Literal]) {
        self.run(Task::Place(lanes.to_vec()));
    }

    /// The new graph, and for each old node its copy, if it has one.
    pub fn finish(self) -> (Graph, Vec<Option<Id>>) {
        (self.graph, self.copies)
    }

    fn copied(&self, id: Id) -> Id {
        self.copies[id.index()].expect("it was copied first")
    }

    /// The new node that has these bits, which must be computed.
    pub fn gather(&mut self, lanes: &[Literal]) -> Id {
        self.homes.gather(&mut self.graph, lanes).settle(&mut self.graph)
    }

    fn run(&mut self, first: Task) {
        self.tasks.push(first);
        while let Some(task) = self.tasks.pop() {
            match task {
                Task::Copy(id) | Task::FinishCopy(id) if self.has_copied(id) => {}
                Task::Copy(id) => self.begin_copy(id),
                Task::FinishCopy(id) => self.copies[id.index()] = Some(self.finish_copy(id)),
                Task::Place(lanes) => self.place(lanes),
                Task::Input(gate) => {
                    if let Gate::Input { word, place } = *self.logic.gates.get(gate) {
                        self.homes.add(gate, Value::of(self.copied(word)), place.into());
                    }
                }
                Task::Group(group, lacking) => {
                    group.results.iter().for_each(|gate| self.is_awaited[gate.index()] = false);
                    // Its operands may have needed most of it.
                    if 2 * self.lacking(&group.results).count() > lacking {
                        emit::group(&mut self.graph, &mut self.homes, &group);
                    }
                }
                Task::Adder(adder) => self.begin_adder(adder),
                Task::Addition(addition) => {
                    emit::addition(&mut self.graph, &mut self.homes, &self.logic.gates, addition);
                }
            }
        }
    }

    fn begin_copy(&mut self, id: Id) {
        self.tasks.push(Task::FinishCopy(id));
        match self.logic.used.get(&id) {
            Some(lanes) => self.tasks.push(Task::Place(lanes.clone())),
            None if id == Id::ZERO => {}
            None => {
                self.tasks.extend(self.old.node(id).operands().into_iter().rev().map(Task::Copy))
            }
        }
    }

    fn finish_copy(&mut self, id: Id) -> Id {
        if let Some(lanes) = self.logic.used.get(&id) {
            return self.gather(lanes);
        } else if let Some(value) = self.old.as_constant(id) {
            return self.graph.constant(value);
        }
        let [a, b, c] = self.old.node(id).operands().map(|operand| self.copied(operand));
        let (graph, ones) = (&mut self.graph, self.old.ones(id));
        match self.old.node(id) {
            Node::Field { rotation, mask, .. } => graph.field(a, rotation, mask),
            Node::Binary { operator, width, .. } => graph.binary(operator, width, a, b),
            Node::Select { .. } => graph.select(a, b, c),
            Node::Opaque(_) => graph.push(Node::Opaque(a), ones),
            Node::Load { access, .. } => graph.push(Node::Load { access, address: a }, ones),
            source => graph.push(source, ones),
        }
    }

    fn lacking(&self, lanes: &[Literal]) -> impl DoubleEndedIterator<Item = Literal> {
        lanes.iter().copied().filter(|&lane| self.homes.lacks(lane))
    }

    /// The adder that has yet to compute a gate. Other operations on the same words have the gates
    /// of its first stage too, so those do not call for it.
    fn adder_of(&self, gate: Literal) -> Option<u32> {
        let member = self.adders.member(gate)?;
        (member.stage > 0 && !self.is_spent[member.adder as usize]).then_some(member.adder)
    }

    /// Sees to some of the gates that have no home, and then comes back for the rest.
    fn place(&mut self, lanes: Lanes) {
        let lacking: Lanes = self.lacking(&lanes).map(Literal::positive).collect();
        let Some(&leader) = lacking.iter().max_by_key(|&&gate| self.logic.height(gate)) else {
            return;
        };
        self.tasks.push(Task::Place(lanes.clone()));
        let waiting = self.tasks.len();
        for &gate in lacking.iter().rev() {
            if let Gate::Input { word, .. } = *self.logic.gates.get(gate) {
                self.tasks.extend([Task::Input(gate), Task::Copy(word)]);
            } else if let Some(adder) = self.adder_of(gate) {
                self.tasks.push(Task::Adder(adder));
            } else if lanes.len() > 1
                && (self.width == Width::Bits
                    || self.is_awaited[gate.index()]
                    || repeats(&lacking, gate) >= FEWEST_SPREAD)
            {
                self.tasks.push(Task::Place(vec![gate]));
            }
        }
        if self.tasks.len() > waiting {
            return self.give_up_short_adders(&lacking);
        }

        // To compute a gate again beside its neighbours is cheaper than to fetch it from its home.
        let is_at_hand = |gate: Literal| {
            let operands = self.logic.gates.get(gate).operands();
            self.homes.lacks(gate) || self.lacking(operands).next().is_none()
        };
        let grouper = Grouper { logic: self.logic, origins: self.origins };
        let beside =
            (lanes.len() > 1).then(|| grouper.beside(leader, &lanes, is_at_hand)).flatten();
        let is_open = |gate| self.homes.lacks(gate) && self.adder_of(gate).is_none();
        match beside {
            Some(group) => self.begin_group(group, &lanes),
            None => self.begin_group(grouper.alone(leader, is_open), &[]),
        }
    }

    /// Many short adders side by side are quicker stage by stage, with a lane for each.
    fn give_up_short_adders(&mut self, gates: &[Literal]) {
        let mut adders: Vec<_> = gates.iter().filter_map(|&gate| self.adder_of(gate)).collect();
        let length = |adder: &u32| self.adders.list[*adder as usize].len();
        adders.sort_by_key(|adder| (length(adder), *adder));
        adders.dedup();
        for alike in adders.chunk_by(|a, b| length(a) == length(b)) {
            if alike.len() > 2 * length(&alike[0]) {
                alike.iter().for_each(|&adder| self.is_spent[adder as usize] = true);
            }
        }
    }

    /// The other lanes go along with the group's largest operand, since they may be like its bits.
    fn begin_group(&mut self, group: Group, lanes: &[Literal]) {
        let mut operands = group.operands.clone();
        operands.reverse();
        operands.sort_by_cached_key(|operand| {
            let mut lacking: Lanes = self.lacking(operand).map(Literal::positive).collect();
            lacking.sort_unstable();
            lacking.dedup();
            lacking.len()
        });
        let largest = operands.last_mut().expect("a gate has operands");
        for ((operand, &lane), result) in largest.iter_mut().zip(lanes).zip(&group.results) {
            if result.is_constant() && operand.is_constant() && self.homes.lacks(lane) {
                *operand = lane;
            }
        }
        let lacking = self.lacking(&group.results).count();
        for (lane, gate) in group.results.iter().enumerate() {
            let passes = group.operands[0].get(lane) == Some(gate);
            self.is_awaited[gate.index()] = !passes;
        }
        self.tasks.push(Task::Group(group, lacking));
        self.tasks.extend(operands.into_iter().map(Task::Place));
    }

    fn begin_adder(&mut self, adder: u32) {
        if std::mem::replace(&mut self.is_spent[adder as usize], true) {
            return;
        }
        let (origins, mut stages) = (self.origins, self.adders.list[adder as usize].clone());
        let follows = |low: Literal, high: &[Literal]| {
            high[..2].iter().any(|&high| origins.are_neighbours(low, high))
        };
        // Of the first stage's bits, the carry is the one that the words do not go on from.
        let second = stages[1];
        stages[0].sort_by_key(|&bit| (!follows(bit, &second), bit.is_constant()));
        // A counter's lowest bit has no gates of its own.
        let [_, _, lowest] = stages[0];
        if origins.get(lowest).is_some()
            && follows(lowest, &stages[0])
            && stages.len() < MOST_STAGES
        {
            stages.insert(0, [lowest, Literal::TRUE, Literal::FALSE]);
        }
        // A carry out may be in an XOR for other reasons than a sum.
        if let [.., before, last] = stages[..]
            && !before[..2].iter().any(|&bit| !bit.is_constant() && follows(bit, &last))
        {
            stages.pop();
        }

        let rows: Vec<&[Literal]> = stages.iter().map(|stage| &stage[..2]).collect();
        let words: [Lanes; 2] =
            origins.arrange(self.logic, &rows).try_into().expect("a stage adds two bits");
        let carries: Lanes = stages.iter().map(|stage| stage[2]).collect();
        let operands = [vec![carries[0]], words[1].clone(), words[0].clone()];
        self.tasks.push(Task::Addition(Addition { words, carries }));
        self.tasks.extend(operands.map(Task::Place));
    }
}
