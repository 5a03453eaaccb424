//! Chooses what code is folded for: the program counter, and whatever else steers the CPU.
//!
//! A poor choice costs speed and nothing else, since folded code checks all that it assumes.

use std::borrow::Borrow;

use rustc_hash::FxHashSet;

use super::context::Context;
use super::node::{Access, Cell, Id, Node, Operator, bit_length};
use super::tick::Tick;
use crate::{Netlist, Op};

/// Beside the pieces of the program counter.
const MOST_KEYS: usize = 24;
const MOST_PIECES: usize = 64;
/// A register this narrow is taken for a flag or a phase, whatever it is computed from.
const NARROW_BITS: u8 = 4;
/// A register is taken to hold an instruction if this many choices follow from it alone.
const DECODED_CHOICES: u32 = 6;
/// How many load ports are weighed when none is known to fetch.
const MOST_CANDIDATES: usize = 16;

#[derive(Clone, Copy)]
pub(super) struct Key {
    pub cell: Cell,
    /// The node that reads it.
    pub id: Id,
    /// Its weight in the hash.
    pub factor: u64,
    /// Whether it holds an instruction. A block lasts only as long as those are constant.
    pub is_decoded: bool,
}

#[derive(Default)]
pub(super) struct Keys {
    /// The program counter first.
    pub list: Vec<Key>,
    /// How many of them make the program counter.
    counter: usize,
    /// The address of the next instruction. A block lasts as long as it is constant.
    pub address: Option<Id>,
    /// The load of that instruction.
    pub fetch: Option<Id>,
    /// For each node, whether it loads instructions, or bytes that the circuit cannot change.
    pub is_code: Vec<bool>,
}

impl Keys {
    pub fn new(netlist: &Netlist, tick: &Tick) -> Keys {
        let (graph, decoded, counters) = (&tick.graph, decoded(tick), counters(tick));
        let mut keys = Keys { is_code: vec![false; graph.nodes().len()], ..Keys::default() };
        let fetch = tick.fetch.or_else(|| likeliest_fetch(netlist, tick));
        let mut address = fetch.map(|(address, _)| address);
        if tick.fetch.is_none() {
            // A program made of constants and muxes has no fetch, and its counter is decoded.
            let addressing = graph.cone(address);
            if !counters.iter().any(|id| addressing[id.index()]) {
                address = decoded.iter().copied().find(|id| counters.contains(id)).or(address);
            }
        }
        let Some(address) = address else { return keys };
        let fetch = fetch.filter(|&(fetched_at, _)| fetched_at == address).map(|(_, load)| load);
        let addressing = graph.cone([address]);
        keys.is_code = code(netlist, tick, fetch, &addressing);

        let mut chosen: Vec<Id> = graph.ids().filter(|id| addressing[id.index()]).collect();
        chosen.retain(|&id| cell(netlist, tick, id).is_some());
        // An address may be chosen from several, of which one is the program counter.
        let (guards, is_narrow) =
            (guards(tick, address), |id| bit_length(graph.ones(id)) <= NARROW_BITS);
        chosen.sort_by_key(|&id| (!counters.contains(&id), is_narrow(id)));
        let guard = chosen.first().map(|first| guards[first.index()]);
        let is_piece = |id: &Id| Some(guards[id.index()]) == guard;
        chosen.sort_by_key(|id| !is_piece(id));
        let pieces = chosen.partition_point(is_piece);
        if pieces > MOST_PIECES || chosen.len() > pieces + MOST_KEYS {
            return keys;
        }
        (keys.address, keys.fetch, keys.counter) = (Some(address), fetch, pieces);
        if pieces == 0 {
            return keys;
        }
        chosen.extend(decoded.iter().filter(|id| !addressing[id.index()]));
        let is_data = data(tick, &chosen, &keys.is_code);
        let mut steering: Vec<Id> = tick.updates.iter().map(|update| update.current).collect();
        steering.retain(|id| !is_data[id.index()] && !chosen.contains(id));
        steering.sort_by_key(|&id| graph.ones(id).leading_zeros());
        chosen.extend(steering);

        const GOLDEN_RATIO: u64 = 0x9E37_79B9_7F4A_7C15;
        let key = |(power, id)| {
            let factor = GOLDEN_RATIO.wrapping_pow(power);
            Some(Key {
                cell: cell(netlist, tick, id)?,
                id,
                factor,
                is_decoded: decoded.contains(&id),
            })
        };
        keys.list = (1..).zip(chosen).filter_map(key).take(pieces + MOST_KEYS).collect();
        keys
    }

    /// The keys that make the program counter.
    pub fn counter(&self) -> &[Key] {
        &self.list[..self.counter]
    }

    #[inline]
    pub fn values(&self, context: &Context) -> impl Iterator<Item = u64> {
        self.list.iter().map(|key| context.read(key.cell))
    }

    #[inline]
    pub fn hash(&self, values: impl IntoIterator<Item = impl Borrow<u64>>) -> u64 {
        let weigh = |(key, value): (&Key, u64)| value.wrapping_mul(key.factor);
        let values = values.into_iter().map(|value| *value.borrow());
        self.list.iter().zip(values).map(weigh).fold(0, u64::wrapping_add)
    }

    /// The hash of the program counter alone.
    pub fn place(&self, values: &[u64]) -> u64 {
        self.hash(&values[..self.counter])
    }
}

/// For each node that an address is made from, the last choice on the way to it: a condition, and the
/// value of it that lets the node through.
fn guards(tick: &Tick, address: Id) -> Vec<Option<(Id, bool)>> {
    let graph = &tick.graph;
    let (mut guards, inside) = (vec![None; graph.nodes().len()], graph.cone([address]));
    for id in graph.ids().rev().filter(|id| inside[id.index()]) {
        let (node, own) = (graph.node(id), guards[id.index()]);
        let of_operands = match node {
            Node::Select { condition, .. } => {
                [own, Some((condition, true)), Some((condition, false))]
            }
            _ => [own; 3],
        };
        node.operands()
            .into_iter()
            .zip(of_operands)
            .for_each(|(it, guard)| guards[it.index()] = guard);
    }
    guards
}

/// Marks the loads of instructions: the fetch, others that follow the program counter in its RAM,
/// and those from a RAM that has no store port.
fn code(netlist: &Netlist, tick: &Tick, fetch: Option<Id>, addressing: &[bool]) -> Vec<bool> {
    let stores = |&port: &usize| matches!(netlist.parts[port].op, Op::Store(_));
    let roms: Vec<bool> = netlist.rams.iter().map(|ram| !ram.ports.iter().any(stores)).collect();
    let port = |load: Id| match tick.graph.node(load) {
        Node::Load { access, address } => (access.ram as usize, address),
        node => unreachable!("{node:?} is no load"),
    };
    let program = fetch.map(|load| port(load).0);
    let counted = follow_only(netlist, tick, addressing);
    let mut is_code = vec![false; addressing.len()];
    for &load in tick.loads.iter().filter(|load| !addressing[load.index()]) {
        let (ram, address) = port(load);
        let is_fetch = Some(load) == fetch || Some(ram) == program && counted[address.index()];
        is_code[load.index()] = is_fetch || roms[ram];
    }
    is_code
}

/// The cell that a node reads, if it always reads the same.
fn cell(netlist: &Netlist, tick: &Tick, id: Id) -> Option<Cell> {
    match tick.graph.node(id) {
        Node::Word(word) => Some(Cell::Word(word)),
        Node::Load { access, address } => {
            cell_at(netlist, access, tick.graph.as_constant(address)?)
        }
        _ => None,
    }
}

/// The cell at an address, unless it reaches past the RAM's end.
pub(super) fn cell_at(netlist: &Netlist, access: Access, address: u64) -> Option<Cell> {
    let reach = netlist.rams[access.ram as usize].reach(address, access.width());
    (reach.len() == access.bytes.into()).then_some(Cell::Bytes(access, reach.start as u32))
}

/// The values, wider than a phase, to which a constant is added, and what they are cut or joined from.
fn counters(tick: &Tick) -> FxHashSet<Id> {
    let graph = &tick.graph;
    let counter = |node: &Node| match *node {
        Node::Binary { operator: Operator::Add, a, b, .. } => graph.as_constant(b).map(|_| a),
        _ => None,
    };
    let is_wide = |&id: &Id| bit_length(graph.ones(id)) > NARROW_BITS;
    let mut waiting: Vec<Id> = graph.nodes().iter().filter_map(counter).filter(is_wide).collect();
    let mut counters = FxHashSet::default();
    while let Some(id) = waiting.pop() {
        match graph.node(id) {
            Node::Constant(_) => {}
            _ if !counters.insert(id) => {}
            Node::Field { of, .. } => waiting.push(of),
            Node::Binary { operator: Operator::Or, a, b, .. } => waiting.extend([a, b]),
            _ => {}
        }
    }
    counters
}

/// The registers that are decoded as instructions are, as in a pipeline.
fn decoded(tick: &Tick) -> Vec<Id> {
    const SEVERAL: Id = Id::ONE;
    let graph = &tick.graph;
    // For each node the one register that it follows from, if any, and for each register how many
    // choices do.
    let mut sources = Vec::with_capacity(graph.nodes().len());
    let mut choices = vec![0; graph.nodes().len()];
    for id in graph.ids() {
        let merge = |a: Id, b: Id| if a == b || a.min(b) == Id::ZERO { a.max(b) } else { SEVERAL };
        let source = match graph.node(id) {
            Node::Constant(_) => Id::ZERO,
            Node::Word(_) => id,
            Node::Load { .. } | Node::DeviceRead { .. } => SEVERAL,
            node => node.operands().map(|it| sources[it.index()]).into_iter().fold(Id::ZERO, merge),
        };
        sources.push(source);
        if let Node::Select { condition, .. } = graph.node(id) {
            choices[sources[condition.index()].index()] += 1;
        }
    }
    let is_decoded = |id: &Id| {
        choices[id.index()] >= DECODED_CHOICES && bit_length(graph.ones(*id)) > NARROW_BITS
    };
    tick.updates.iter().map(|update| update.current).filter(is_decoded).take(MOST_KEYS).collect()
}

/// Marks the nodes that vary, but only with the allowed cells.
fn follow_only(netlist: &Netlist, tick: &Tick, allowed: &[bool]) -> Vec<bool> {
    let graph = &tick.graph;
    let mut follows = vec![false; allowed.len()];
    for id in graph.ids() {
        let is_fine = |id: &Id| follows[id.index()] || graph.as_constant(*id).is_some();
        follows[id.index()] = match graph.node(id) {
            _ if cell(netlist, tick, id).is_some() => allowed[id.index()],
            Node::Constant(_) | Node::Load { .. } | Node::DeviceRead { .. } => false,
            node => node.operands().iter().all(is_fine),
        };
    }
    follows
}

/// Of the loads whose address comes from registers, the one that most single bits depend on.
fn likeliest_fetch(netlist: &Netlist, tick: &Tick) -> Option<(Id, Id)> {
    let graph = &tick.graph;
    let counted = follow_only(netlist, tick, &vec![true; graph.nodes().len()]);
    let users = users(tick);
    let influence = |&(_, load): &(Id, Id)| {
        let reached =
            spread(&users, vec![load], |_, user| !matches!(graph.node(user), Node::Load { .. }));
        graph.ids().filter(|&id| reached[id.index()] && graph.ones(id) == 1).count()
    };
    let loads = tick.loads.iter().map(|&load| (graph.node(load).operands()[0], load));
    let candidates: Vec<_> =
        loads.filter(|(address, _)| counted[address.index()]).take(MOST_CANDIDATES).collect();
    candidates.into_iter().rev().max_by_key(influence)
}

/// Marks the nodes that carry data, as opposed to pieces of instructions and of their addresses.
fn data(tick: &Tick, counters: &[Id], is_code: &[bool]) -> Vec<bool> {
    let graph = &tick.graph;
    let is_wide = |id: Id| bit_length(graph.ones(id)) > NARROW_BITS && !counters.contains(&id);
    let is_source = |&id: &Id| match graph.node(id) {
        Node::Load { .. } => !is_code[id.index()],
        Node::DeviceRead { .. } => true,
        Node::Binary { operator, .. } => {
            !matches!(operator, Operator::And | Operator::Or | Operator::Xor)
        }
        _ => false,
    };
    let sources = graph.ids().filter(|&id| is_wide(id)).filter(is_source).collect();
    spread(&users(tick), sources, |used, user| match graph.node(user) {
        Node::Word(_) => is_wide(user),
        Node::Load { .. } | Node::DeviceRead { .. } => false,
        Node::Select { yes, no, .. } => used == yes || used == no,
        Node::Binary { operator, .. } => {
            !matches!(operator, Operator::Equal | Operator::Less | Operator::LessSigned)
        }
        _ => true,
    })
}

/// Pairs of a node and one that uses it, in this tick or through a register in the next; sorted.
struct Users {
    nodes: usize,
    pairs: Vec<(Id, Id)>,
}

fn users(tick: &Tick) -> Users {
    let graph = &tick.graph;
    let direct = graph.ids().flat_map(|id| graph.node(id).operands().map(|used| (used, id)));
    let stored = tick.updates.iter().map(|update| (update.value, update.current));
    let mut pairs: Vec<_> = direct.chain(stored).filter(|&(used, _)| used > Id::ONE).collect();
    pairs.sort_unstable();
    Users { nodes: graph.nodes().len(), pairs }
}

/// Marks the sources, and all that they reach by the uses that pass.
fn spread(users: &Users, mut waiting: Vec<Id>, passes: impl Fn(Id, Id) -> bool) -> Vec<bool> {
    let mut reached = vec![false; users.nodes];
    while let Some(id) = waiting.pop() {
        if !std::mem::replace(&mut reached[id.index()], true) {
            let from = &users.pairs[users.pairs.partition_point(|&(used, _)| used < id)..];
            let uses = from.iter().take_while(|&&(used, _)| used == id);
            waiting.extend(uses.map(|&(_, user)| user).filter(|&user| passes(id, user)));
        }
    }
    reached
}
