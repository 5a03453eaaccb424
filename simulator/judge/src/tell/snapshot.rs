//! What the report draws: the schematics as they were saved, and one tick's values on them.

use rustc_hash::FxHashMap;
use symphony_circuit::Origin;

use super::proposal::Proposal;
use crate::locate::trace::{Paths, Trace};
use crate::locate::{design::Design, schematic::Schematic};
use crate::repair::{edit::Edit, example::Example};
use crate::task::{Run, Task};

#[derive(Clone, Debug)]
pub struct Snapshot {
    pub design: Design,
    /// The main circuit first.
    pub instances: Vec<Instance>,
    /// The instruction whose values are shown.
    pub instruction: Option<String>,
    /// Whether the path is that of values that a repair changes, or of all that were traced.
    pub has_repair: bool,
    pub proposal: Proposal,
}

/// One instance of a schematic.
#[derive(Clone, Debug)]
pub struct Instance {
    pub schematic: usize,
    /// The instance that it lies in, and the component that stands for it there.
    pub parent: Option<Origin>,
    /// By the schematic's nets.
    pub signals: FxHashMap<usize, Signal>,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Signal {
    /// `None` for Z.
    pub value: Option<u64>,
    /// What its readers get with the repair, if that differs.
    pub repaired: Option<u64>,
    pub is_on_path: bool,
}

impl Instance {
    pub fn is_on_path(&self) -> bool {
        self.signals.values().any(|signal| signal.is_on_path)
    }
}

impl Snapshot {
    /// Each schematic once, with no values.
    pub fn new(design: &Design) -> Snapshot {
        let blank = |schematic| Instance { schematic, parent: None, signals: FxHashMap::default() };
        let instances = (0..design.schematics.len()).rev().map(blank).collect();
        let (design, proposal) = (design.clone(), Proposal::default());
        Snapshot { design, instances, instruction: None, has_repair: false, proposal }
    }

    pub fn schematic(&self, instance: usize) -> &Schematic {
        &self.design.schematics[self.instances[instance].schematic]
    }

    pub fn propose(&mut self, design: &Design, repair: Option<&Edit>) {
        if let Some((repair, index)) = repair.and_then(|it| Some((it, it.schematic()?))) {
            let after = repair.apply(design);
            self.proposal =
                Proposal::new(index, &design.schematics[index], &after.schematics[index]);
        }
    }

    /// Takes the values of the tick in which an example goes wrong on a design.
    pub fn take_values<T: Task>(
        &mut self,
        task: &T,
        design: &Design,
        example: &Example<T>,
        tick: usize,
    ) {
        let Run { subject, nets, .. } = &example.failing;
        let repaired = example.repaired.as_ref().filter(|(_, run)| tick < run.nets.len());
        self.has_repair = repaired.is_some();
        let paths = if self.has_repair { Paths::All } else { Paths::Active };
        let trace = Trace::new(task, &example.failing, paths);

        self.instances.clear();
        for (index, schematic) in design.instances(&subject.netlist).into_iter().enumerate() {
            let mut right = FxHashMap::default();
            if let Some((design, Run { subject, nets, .. })) = repaired {
                let pins = design.flat_pins(schematic, &subject.netlist.instances()[index]);
                for (pin, net) in pins.filter(|(pin, _)| !pin.is_output()) {
                    right.insert(pin.point, nets[tick][net].unwrap_or(0));
                }
            }
            let instance = &subject.netlist.instances()[index];
            let mut signals: FxHashMap<usize, Signal> = FxHashMap::default();
            for (pin, net) in design.flat_pins(schematic, instance) {
                let it = signals.entry(pin.net).or_default();
                it.value = nets[tick][net];
                let differs = |&right: &u64| right != it.value.unwrap_or(0);
                it.repaired = right.get(&pin.point).copied().filter(differs).or(it.repaired);
                it.is_on_path =
                    trace.nets[tick][net] && (it.repaired.is_some() || !self.has_repair);
            }
            self.instances.push(Instance { schematic, parent: instance.parent, signals });
        }
    }
}
