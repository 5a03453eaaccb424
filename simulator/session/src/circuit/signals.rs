//! The components that a player has labelled, and their values.

use std::collections::HashMap;

use symphony_circuit::{Evaluator, Netlist, Op, Part, Pin};
use symphony_files::printable;
use symphony_machine::Machine;

use super::Wired;

/// The value of one labelled component: what its first output drives, or, if it has none, what
/// its last input sees.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Signal {
    /// The custom components that it lies in, outermost first, and then its own label. No two
    /// signals have the same path, and each part is safe to print.
    pub path: Vec<String>,
    /// In bits.
    pub width: u8,
    pin: Pin,
    /// The word of the state that it is, which spares working out the tick.
    word: Option<usize>,
}

impl Signal {
    /// The path, with `/` between its parts.
    pub fn name(&self) -> String {
        self.path.join("/")
    }
}

/// Every labelled component that has a pin, and every output of a labelled custom component, by
/// path. A machine that is no circuit has none.
pub fn signals(machine: &Machine) -> Vec<Signal> {
    let Some(netlist) = super::wiring(machine).map(|it| &it.netlist) else { return Vec::new() };
    let scopes = scopes(netlist);
    let mut parts: Vec<&Part> = netlist.parts().iter().collect();
    parts.sort_by_key(|part| part.origin);
    let mut names = Names::default();
    let signal = |part: &Part| {
        let holder = netlist.enclosing(part.origin).next().map(|it| &netlist.component(it).label);
        let is_output = part.kind.is_level_output() && holder.is_some_and(|it| !it.is_empty());
        let label = Some(netlist.component(part.origin).label.trim()).filter(|it| !it.is_empty());
        let label = label.or(is_output.then_some("output"))?;
        let pin = *part.outputs.first().or(part.inputs.last()).filter(|pin| pin.width > 0)?;
        let word = match part.op {
            Op::Register(word) | Op::Counter(word) | Op::Delay(word) => Some(word as usize),
            _ => None,
        };
        let mut path = scopes[part.origin.instance].clone();
        path.push(names.unique(part.origin.instance, label));
        Some(Signal { path, width: pin.width, pin, word })
    };
    let mut signals: Vec<Signal> = parts.into_iter().filter_map(signal).collect();
    signals.sort_by(|a, b| a.path.cmp(&b.path));
    signals
}

/// What each signal is in the coming tick: `None` for Z, where nothing drives its net.
pub fn values<'a>(
    machine: &Machine,
    signals: impl IntoIterator<Item = &'a Signal>,
) -> Vec<Option<u64>> {
    Probe::new(machine, signals).values(machine).collect()
}

/// Reads some signals of one circuit again and again, working out no more than they need.
pub(crate) struct Probe {
    /// Each signal's pin, and its word of the state.
    taps: Vec<(Pin, Option<usize>)>,
    sources: Vec<usize>,
    evaluator: Evaluator,
}

impl Probe {
    pub fn new<'a>(machine: &Machine, signals: impl IntoIterator<Item = &'a Signal>) -> Probe {
        let taps: Vec<_> = signals.into_iter().map(|signal| (signal.pin, signal.word)).collect();
        let nets = taps.iter().filter(|(_, word)| word.is_none()).map(|(pin, _)| pin.net);
        let wiring = super::wiring(machine).filter(|_| nets.clone().next().is_some());
        let sources = wiring.map_or(Vec::new(), |wiring| wiring.netlist.sources(nets));
        Probe { taps, sources, evaluator: Evaluator::new() }
    }

    /// As [`values`] gives them.
    pub fn values(&mut self, machine: &Machine) -> impl Iterator<Item = Option<u64>> {
        if let Some(cpu) = machine.cpu::<Wired>().filter(|_| !self.sources.is_empty()) {
            cpu.preview(&self.sources, &mut self.evaluator, machine.board(), machine.core());
        }
        self.taps.iter().map(|&(pin, word)| match word {
            Some(word) => Some(machine.core().words[word]),
            None => self.evaluator.net(pin.net).map(|_| self.evaluator.pin(pin)),
        })
    }
}

/// The path of each instance: a custom component goes by its label, or else by its name.
fn scopes(netlist: &Netlist) -> Vec<Vec<String>> {
    let (mut scopes, mut names) = (Vec::<Vec<String>>::new(), Names::default());
    for instance in netlist.instances() {
        let mut path = Vec::new();
        if let (Some(origin), Some(name)) = (instance.parent, &instance.name) {
            let label = Some(netlist.component(origin).label.trim()).filter(|it| !it.is_empty());
            let name = label.or(name.rsplit('/').next()).unwrap_or(name);
            path.clone_from(&scopes[origin.instance]);
            path.push(names.unique(origin.instance, name));
        }
        scopes.push(path);
    }
    scopes
}

/// How often each name has been given in each instance.
#[derive(Default)]
struct Names(HashMap<(usize, String), u32>);

impl Names {
    /// The label as a part of a path: the second of its kind in an instance ends in `.2`.
    fn unique(&mut self, instance: usize, label: &str) -> String {
        const LONGEST: usize = 60;
        let label: String = label.chars().take(LONGEST).collect();
        let name = printable(&label).replace(['/', '"'], "_");
        let mut unique = name.clone();
        // A label may itself end in `.2`.
        while self.0.contains_key(&(instance, unique.to_lowercase())) {
            let count = self.0.entry((instance, name.to_lowercase())).or_default();
            *count += 1;
            unique = format!("{name}.{count}");
        }
        self.0.insert((instance, unique.to_lowercase()), 1);
        unique
    }
}
