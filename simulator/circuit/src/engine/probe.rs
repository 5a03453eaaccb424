//! Works out the fetch address between ticks.

use super::node::{Id, Node};
use super::tick::{Bank, Tick};
use crate::{Netlist, State};

/// The most nodes that are worked out without allocating.
const FEW: usize = 16;

pub(super) enum FetchProbe {
    /// Bits of a register, as in most CPUs.
    Word { word: u32, rotation: u8, mask: u64 },
    /// The nodes that make the address, which is the last, and where each one's operands are. The banks
    /// are those that they read.
    Nodes(Vec<(Node, [usize; 3])>, Vec<Bank>),
}

impl FetchProbe {
    /// Gives `None` if the address depends on more than the state and the RAMs as they are.
    pub fn new(tick: &Tick, address: Id) -> Option<FetchProbe> {
        let graph = &tick.graph;
        let (of, rotation, mask) = match graph.node(address) {
            Node::Field { of, rotation, mask } => (of, rotation, mask),
            _ => (address, 0, u64::MAX),
        };
        let bank = |id: Id| tick.banks.iter().find(|it| graph.node(id) == Node::Word(it.word()));
        if let (Node::Word(word), None) = (graph.node(of), bank(of)) {
            return Some(FetchProbe::Word { word, rotation, mask });
        }
        let inside = graph.cone([address]);
        let ids: Vec<Id> = graph.ids().filter(|id| inside[id.index()]).collect();
        let place = |operand: Id| ids.partition_point(|&id| id < operand);
        let step = |&id: &Id| match graph.node(id) {
            Node::DeviceRead { .. } | Node::Opaque(_) => None,
            node => Some((node, node.operands().map(place))),
        };
        let words = ids.iter().copied().filter(|&id| matches!(graph.node(id), Node::Word(_)));
        let banks = words.filter_map(bank).cloned().collect();
        Some(FetchProbe::Nodes(ids.iter().map(step).collect::<Option<_>>()?, banks))
    }

    #[inline]
    pub fn read(&self, netlist: &Netlist, state: &State, rams: &[impl AsRef<[u8]>]) -> u64 {
        let (nodes, banks) = match *self {
            FetchProbe::Word { word, rotation, mask } => {
                return state.words[word as usize].rotate_left(rotation.into()) & mask;
            }
            FetchProbe::Nodes(ref nodes, ref banks) => (nodes, banks),
        };
        let (mut few, mut many) = ([0; FEW], Vec::new());
        let values = few.get_mut(..nodes.len()).unwrap_or_else(|| {
            many.resize(nodes.len(), 0);
            &mut many
        });
        for (index, &(node, operands)) in nodes.iter().enumerate() {
            let [a, b, c] = operands.map(|place| values[place]);
            values[index] = match node {
                Node::Word(word) => (banks.iter().find(|bank| bank.word() == word))
                    .map_or(state.words[word as usize], |bank| bank.read(&state.words)),
                Node::Load { access, .. } => {
                    let ram = access.ram as usize;
                    netlist.rams[ram].load(rams[ram].as_ref(), a, access.width())
                }
                _ => node.apply([a, b, c]).expect("a probe holds nothing else"),
            };
        }
        values[nodes.len() - 1]
    }
}
