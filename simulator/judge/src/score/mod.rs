//! The game's gate score and delay score, and the path that sets the delay.

mod cost;
mod results;

use symphony_circuit::{ComponentKind, Netlist, Part};

use self::cost::Costs;
pub use self::results::LevelResults;

/// The two scores of a circuit, or what one component adds to them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cost {
    /// The gate score.
    pub gates: u64,
    /// The delay score.
    pub delay: u64,
}

/// What a circuit scores by the game's rules, as far as those are known.
#[derive(Clone, Debug)]
pub struct Scores {
    /// The sum of the components' gates, and the delay of the slowest path.
    pub total: Cost,
    /// How much of the gate score is that of RAMs and their ports.
    pub ram_gates: u64,
    /// In the signal's order; empty if nothing has a delay.
    pub slowest_path: Vec<PathStep>,
    /// Whether any component's cost is one of the player's own results.
    pub uses_results: bool,
}

/// A part on the slowest path.
#[derive(Clone, Copy, Debug)]
pub struct PathStep {
    /// Its index in the netlist.
    pub part: usize,
    /// The net by which the path comes to it; `None` for the first.
    pub net: Option<usize>,
    /// What it adds.
    pub delay: u64,
    /// When its outputs arrive.
    pub arrival: u64,
}

impl Scores {
    /// Scores a circuit, in time that grows with its flat size.
    pub fn new(netlist: &Netlist, results: &LevelResults) -> Scores {
        let mut costs = Costs::new(netlist, results);
        let (mut gates, mut ram_gates, mut steps) = (0, 0, Vec::<PathStep>::new());
        // The latest driver of each net.
        let mut drivers: Vec<Option<usize>> = vec![None; netlist.nets().len()];
        for (index, part) in netlist.parts().iter().enumerate() {
            let Cost { gates: own, delay } = costs.of(part);
            gates += own;
            ram_gates += if costs.is_of_a_ram(part) { own } else { 0 };
            // A memory's output is that of an earlier tick, so a path begins there.
            let inputs = part.inputs.iter().filter(|_| !part.op.is_memory());
            let arrivals =
                inputs.filter_map(|pin| Some((steps[drivers[pin.net]?].arrival, pin.net)));
            let (start, net) = arrivals.rev().max_by_key(|&(arrival, _)| arrival).unzip();
            let arrival = start.unwrap_or(0) + delay;
            steps.push(PathStep { part: index, net, delay, arrival });
            for pin in &part.outputs {
                if drivers[pin.net].is_none_or(|other| steps[other].arrival < arrival) {
                    drivers[pin.net] = Some(index);
                }
            }
        }

        // A custom component's output only joins two nets, so the path goes on from there if it can.
        let is_joint = |part: &Part| part.kind == ComponentKind::OUTPUT && part.origin.instance > 0;
        let ends = steps.iter().copied().zip(netlist.parts());
        let ends = ends.filter(|(step, part)| step.arrival > 0 && is_connected(netlist, part));
        let last = ends.max_by_key(|(step, part)| (step.arrival, !is_joint(part))).map(|it| it.0);
        let before = |step: &PathStep| Some(steps[drivers[step.net?]?]);
        let mut slowest_path: Vec<PathStep> = std::iter::successors(last, before).collect();
        slowest_path.reverse();
        slowest_path.extend(last.and_then(|last| storing(netlist, last)));
        let total = Cost { gates, delay: last.map_or(0, |it| it.arrival) };
        Scores { total, ram_gates, slowest_path, uses_results: costs.has_used_results }
    }
}

/// A component that lies alone on the board has gates, but no delay.
fn is_connected(netlist: &Netlist, part: &Part) -> bool {
    let nets = netlist.nets();
    part.inputs.iter().any(|pin| !nets[pin.net].drivers.is_empty())
        || part.outputs.iter().any(|pin| !netlist.readers(pin.net).is_empty())
}

/// The memory that takes in what the last step of a path gives.
fn storing(netlist: &Netlist, last: PathStep) -> Option<PathStep> {
    netlist.parts()[last.part].outputs.iter().find_map(|pin| {
        let mut readers = netlist.readers(pin.net).iter();
        let part = readers.find(|it| netlist.parts()[it.part].op.is_memory())?.part;
        Some(PathStep { part, net: Some(pin.net), delay: 0, arrival: last.arrival })
    })
}
