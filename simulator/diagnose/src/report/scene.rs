//! What the report draws: the sheets as they were saved, and one tick's values on them.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use symphony_circuit::{Netlist, Origin, Point};

use crate::checks::language::text;
use crate::checks::rig::Rig;
use crate::explain::Case;
use crate::mend::design::Design;
use crate::mend::edit::{Edit, peer};
use crate::mend::search::Lead;
use crate::mend::sheet::Sheet;
use crate::mend::trace::{Reach, Tracer};

#[derive(Clone, Debug)]
pub struct Scene {
    pub design: Design,
    /// The main circuit first.
    pub uses: Vec<Use>,
    /// The instruction whose values are shown.
    pub instruction: Option<String>,
    /// Whether the path is that of values that a repair changes, or of all that had a say.
    pub has_repair: bool,
    /// The wires that the repair would draw, each with its sheet.
    pub proposals: Vec<(usize, [Point; 2])>,
}

/// One use of a sheet.
#[derive(Clone, Debug)]
pub struct Use {
    pub sheet: usize,
    /// The use that it lies in, and the component that stands for it there.
    pub parent: Option<Origin>,
    /// By the sheet's nets.
    pub signals: FxHashMap<usize, Signal>,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Signal {
    /// `None` for Z.
    pub value: Option<u64>,
    /// What its readers get with the repair, if that differs.
    pub mended: Option<u64>,
    pub is_on_path: bool,
}

impl Use {
    pub fn is_on_path(&self) -> bool {
        self.signals.values().any(|signal| signal.is_on_path)
    }
}

impl Scene {
    /// Each sheet once, with no values.
    pub fn new(design: &Design) -> Scene {
        let blank = |sheet| Use { sheet, parent: None, signals: FxHashMap::default() };
        let uses = (0..design.sheets.len()).rev().map(blank).collect();
        let (design, proposals) = (design.clone(), Vec::new());
        Scene { design, uses, instruction: None, has_repair: false, proposals }
    }

    pub fn sheet(&self, used: &Use) -> &Arc<Sheet> {
        &self.design.sheets[used.sheet]
    }

    pub fn propose(&mut self, design: &Design, repair: Option<&Edit>) {
        let mut wire = |index: usize, pin: usize, net: usize, others: &[usize]| {
            let sheet = &design.sheets[index];
            let end = peer(sheet, net, others).map(|end| [pin, end].map(|it| sheet.pins[it].point));
            self.proposals.extend(end.map(|points| (index, points)));
        };
        match repair {
            Some(&Edit::Rewire { sheet, ref pins, to: Some(net) }) => {
                wire(sheet, pins[0], net, pins)
            }
            Some(&Edit::Swap { sheet, pins: [a, b] }) => {
                let net = |pin: usize| design.sheets[sheet].pins[pin].net;
                wire(sheet, a, net(b), &[a, b]);
                wire(sheet, b, net(a), &[b, a]);
            }
            _ => {}
        }
    }

    /// Takes the values of the tick in which a case goes wrong.
    pub fn show(&mut self, rig: &mut Rig, lead: &Lead, case: &Case) {
        let Case { cpu, program, recording, tick, .. } = case;
        let (design, repair) = (&lead.design, lead.repairs.first());
        self.propose(design, repair);
        let mended = repair.map(|edit| edit.apply(design)).and_then(|design| {
            let cpu = design.cpu(&rig.layout)?;
            let values = rig.record(&cpu, program).nets.into_iter().nth(*tick)?;
            Some((design, cpu, values))
        });
        self.has_repair = mended.is_some();
        self.instruction = Some(text(program.ticks[*tick].step.instruction));
        let reach = if self.has_repair { Reach::Possible } else { Reach::Active };
        let trace = Tracer { cpu, layout: &rig.layout, recording, reach }.trace(program);

        self.uses.clear();
        for (index, sheet) in design.instances(&cpu.netlist).into_iter().enumerate() {
            let mut right = FxHashMap::default();
            if let Some((design, cpu, values)) = &mended {
                let pins = flat_pins(&design.sheets[sheet], &cpu.netlist, index);
                let readers = pins.filter(|it| !it.0.is_output());
                right.extend(readers.map(|(pin, net)| (pin.point, values[net].unwrap_or(0))));
            }
            let mut signals: FxHashMap<usize, Signal> = FxHashMap::default();
            for (pin, net) in flat_pins(&design.sheets[sheet], &cpu.netlist, index) {
                let signal = signals.entry(pin.net).or_default();
                signal.value = recording.nets[*tick][net];
                let differs = |&right: &u64| right != signal.value.unwrap_or(0);
                signal.mended = right.get(&pin.point).copied().filter(differs).or(signal.mended);
                signal.is_on_path =
                    trace.nets[*tick][net] && (signal.mended.is_some() || !self.has_repair);
            }
            self.uses.push(Use { sheet, parent: cpu.netlist.instances()[index].parent, signals });
        }
    }
}

/// A sheet's pins, each with its net in one instance.
fn flat_pins<'a>(
    sheet: &'a Sheet,
    netlist: &'a Netlist,
    instance: usize,
) -> impl Iterator<Item = (&'a crate::mend::sheet::Pin, usize)> {
    sheet.pins.iter().zip(netlist.instances()[instance].wire_nets.iter().copied())
}
