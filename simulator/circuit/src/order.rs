//! Sorts the parts so that each follows what it depends on, or finds a loop.

use rustc_hash::FxHashMap;

use crate::topological::ranks;
use crate::{Error, Netlist, Op, Problem};

/// Sorts the parts, and each net's drivers.
pub(crate) fn order(netlist: &mut Netlist) -> Result<(), Error> {
    let graph = Graph::new(netlist);
    let ranks = ranks(netlist.parts.len(), netlist.nets.len(), |node, n| graph.dependency(node, n));
    let ranks = ranks.map_err(|parts| Error {
        problem: Problem::Loop,
        places: parts.iter().map(|&part| netlist.place(netlist.parts[part].origin)).collect(),
    })?;
    renumber(netlist, ranks);
    Ok(())
}

/// Its nodes are the parts and then the nets, so that a bus costs its drivers plus its readers.
struct Graph<'a> {
    netlist: &'a Netlist,
    /// The ports that each port waits for.
    ports_above: FxHashMap<usize, &'a [usize]>,
}

impl<'a> Graph<'a> {
    fn new(netlist: &'a Netlist) -> Self {
        let mut ports_above = FxHashMap::default();
        for ports in netlist.rams.iter().map(|ram| &ram.ports) {
            let mut last_store = None;
            for (row, &port) in ports.iter().enumerate() {
                if let Op::Store(_) = netlist.parts[port].op {
                    ports_above.insert(port, &ports[last_store.unwrap_or(0)..row]);
                    last_store = Some(row);
                } else if let Some(store) = last_store {
                    ports_above.insert(port, &ports[store..=store]);
                }
            }
        }
        Graph { netlist, ports_above }
    }

    /// The `n`th node that this one depends on.
    fn dependency(&self, node: usize, n: usize) -> Option<usize> {
        let Netlist { parts, nets, .. } = self.netlist;
        match parts.get(node) {
            None => nets[node - parts.len()].drivers.get(n).map(|driver| driver.part),
            Some(part) if part.op.is_memory() => None,
            Some(part) => match part.inputs.get(n) {
                Some(input) => Some(parts.len() + input.net),
                None if !part.kind.is_port() => None,
                None => self.ports_above.get(&node)?.get(n - part.inputs.len()).copied(),
            },
        }
    }
}

fn renumber(netlist: &mut Netlist, mut ranks: Vec<usize>) {
    let Netlist { parts, nets, rams, screens, level_inputs, .. } = netlist;
    for drivers in nets.iter_mut().map(|net| net.drivers.as_mut_slice()) {
        drivers.iter_mut().for_each(|driver| driver.part = ranks[driver.part]);
        drivers.sort_by_key(|driver| driver.part);
    }
    (level_inputs.iter_mut().map(|terminal| &mut terminal.part))
        .chain(rams.iter_mut().flat_map(|ram| ram.ports.iter_mut().chain([&mut ram.part])))
        .chain(screens.iter_mut().map(|screen| &mut screen.part))
        .for_each(|part| *part = ranks[*part]);
    for index in 0..parts.len() {
        while ranks[index] != index {
            let rank = ranks[index];
            parts.swap(index, rank);
            ranks.swap(index, rank);
        }
    }
}
