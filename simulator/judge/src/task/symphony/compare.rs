//! Compares what a circuit did in a tick with what a right CPU does.

use rustc_hash::FxHashMap;
use symphony_circuit::{Netlist, Op, Origin, Part, ShortCircuit, Store};
use symphony_machine::{Operation, Register};

use super::program::{Effect, Program, Tick, Timing};
use crate::task::{Mismatch, Observation, Observed, Run, Setting, Task, changes};

/// So many Register components with one source are taken for the CPU's registers.
const BANK: usize = 15;

/// A CPU's fetch port, its RAMs, and the screens that are judged. No repair changes these.
#[derive(Clone)]
pub struct Layout {
    pub fetch: Origin,
    pub main: usize,
    pub registers: Option<usize>,
    pub persistent: Option<usize>,
    pub screens: Vec<usize>,
    /// `None` if the registers are judged only by what programs show of them.
    pub register_file: Option<RegisterFile>,
}

/// A RAM that has the registers, and is compared after each tick, as the levels do.
#[derive(Clone, Copy)]
pub struct RegisterFile {
    pub ram: usize,
    /// Each register is the word at four times its code.
    pub codes: [u32; 16],
}

impl RegisterFile {
    fn difference(&self, seen: &Observation, right: &[u32; 16]) -> Option<Symptom> {
        let ram = &seen.subject.netlist.rams()[self.ram];
        let bytes = &seen.rams[self.ram][..ram.size];
        let read = if ram.little_endian { u32::from_le_bytes } else { u32::from_be_bytes };
        Register::all().find_map(|register| {
            let word = bytes.get(4 * self.codes[register.index()] as usize..);
            let found = word.and_then(|it| it.first_chunk()).map_or(0, |&it| read(it));
            (found != right[register.index()]).then_some(Symptom::Register { register, found })
        })
    }
}

/// What was found in place of the right thing.
pub enum Symptom {
    Fetch(u64),
    Short(ShortCircuit),
    Output(Option<u64>),
    Setting(Option<Setting>),
    Store(Option<Store>),
    PersistentStore,
    Register { register: Register, found: u32 },
}

impl Symptom {
    pub fn mismatch(&self, tick: &Tick) -> Option<Mismatch> {
        let (after, found, right) = match (self, tick.effect) {
            (&Symptom::Fetch(found), _) => (0, found, tick.address.into()),
            (Symptom::Output(found), Some(Effect::Output(right))) => (1, found.unwrap_or(0), right),
            (&Symptom::Setting(Some(found)), Some(Effect::Setting(right))) => {
                match found.number == right.number {
                    false => (2, found.number.into(), right.number.into()),
                    true => (3, found.value, right.value),
                }
            }
            (&Symptom::Store(Some(found)), Some(Effect::Store { address, value, .. })) => {
                match found.address == address as usize {
                    false => (4, found.address as u64, address.into()),
                    true => (5, found.value, value.into()),
                }
            }
            (&Symptom::Register { register, found }, _) => {
                (6 + register.index(), found.into(), tick.registers[register.index()].into())
            }
            _ => return None,
        };
        Some(Mismatch { after, found, right })
    }
}

/// What went wrong in the registers.
pub enum WrongWrite {
    Value { found: u64, right: u32 },
    Missing { right: u32 },
    Stray { found: u64 },
}

/// The address that a tick fetched from.
pub fn fetched(seen: &Observation) -> u64 {
    let probe = seen.subject.probes[0];
    seen.evaluator.seen_by(probe.part, seen.subject.input(probe)).unwrap_or(0)
}

impl Layout {
    pub fn judge(&self, tick: &Tick, seen: &Observation) -> Option<Symptom> {
        let main = &seen.subject.netlist.rams()[self.main];
        let address = fetched(seen);
        if (address ^ u64::from(tick.address)) & main.address_mask() != 0 {
            return Some(Symptom::Fetch(address));
        }
        let is_stray =
            self.changes_persistent(seen) && tick.form().operation() != Operation::PersistentStore;
        (seen.short.clone().map(Symptom::Short))
            .or_else(|| self.difference(seen, tick.effect))
            .or(is_stray.then_some(Symptom::PersistentStore))
            .or_else(|| self.register_file.as_ref()?.difference(seen, &tick.registers))
    }

    pub fn changes_persistent(&self, seen: &Observation) -> bool {
        let persists = |it: &Store| Some(it.ram) == self.persistent && changes(it).next().is_some();
        seen.evaluator.stores().iter().any(persists)
    }

    /// How a tick differs from one that has this effect and no other.
    fn difference(&self, seen: &Observation, effect: Option<Effect>) -> Option<Symptom> {
        let wanted = if let Some(Effect::Output(value)) = effect { Some(value) } else { None };
        let wrong = seen.outputs.iter().copied().find(|&value| Some(value) != wanted);
        if wrong.is_some() || wanted.is_some() && seen.outputs.is_empty() {
            return Some(Symptom::Output(wrong));
        }

        let sent = |screen| seen.settings.iter().find_map(|&(to, it)| (to == screen).then_some(it));
        let wanted = if let Some(Effect::Setting(setting)) = effect { Some(setting) } else { None };
        if !self.screens.is_empty() && self.screens.iter().all(|&screen| sent(screen) != wanted) {
            return Some(Symptom::Setting(sent(self.screens[0])));
        }

        // Only the bytes count, however many ports wrote them.
        let (bytes, value) = match effect {
            Some(Effect::Store { address, width, value }) => {
                (address as usize..(address + width.bytes()) as usize, value)
            }
            _ => (0..0, 0),
        };
        let mut stores = seen.evaluator.stores().iter().filter(|store| store.ram == self.main);
        let stray = stores.clone().find(|store| changes(store).any(|at| !bytes.contains(&at)));
        let stored =
            seen.rams[self.main][bytes].iter().fold(0, |all, &it| all << 8 | u32::from(it));
        (stray.is_some() || stored != value)
            .then(|| Symptom::Store(stray.or(stores.next()).copied()))
    }

    /// Where a symptom showed, or with none, where this effect did.
    pub fn observed(
        &self,
        netlist: &Netlist,
        effect: Option<Effect>,
        symptom: Option<&Symptom>,
    ) -> Observed {
        let effect = match effect {
            None if self.register_file.is_some() => {
                Symptom::Register { register: Register::ZR, found: 0 }
            }
            Some(Effect::Output(_)) => Symptom::Output(None),
            Some(Effect::Setting(_)) => Symptom::Setting(None),
            _ => Symptom::Store(None),
        };
        let shows = |&part: &usize| match (symptom.unwrap_or(&effect), netlist.parts()[part].op) {
            (Symptom::Output(_), Op::Output) | (Symptom::Setting(_), Op::Screen(_)) => true,
            (Symptom::Store(_), Op::Store(ram)) => ram as usize == self.main,
            (Symptom::PersistentStore, Op::Store(ram)) => Some(ram as usize) == self.persistent,
            (Symptom::Register { .. }, Op::Store(ram)) => Some(ram as usize) == self.registers,
            _ => false,
        };
        Observed {
            parts: (0..netlist.parts().len()).filter(shows).collect(),
            has_probes: matches!(symptom, None | Some(Symptom::Fetch(_))),
            nets: if let Some(Symptom::Short(short)) = symptom {
                vec![short.net]
            } else {
                Vec::new()
            },
            judged_ram: Some(self.main),
        }
    }

    /// The first tick before the failure in which the registers took a wrong value, if they can be
    /// seen. That may be long before the value shows.
    pub fn wrong_write(&self, run: &Run<impl Task<Case = Program>>) -> Option<(usize, WrongWrite)> {
        if run.case.timing != Timing::InStep {
            return None;
        }
        let (netlist, ticks) =
            (&run.subject.netlist, &run.case.ticks[..run.failure.as_ref()?.tick]);
        let bank = register_bank(netlist);
        let is_wide = |ram: usize| {
            netlist.rams()[ram].ports.iter().any(|&it| netlist.parts()[it].width >= 32)
        };
        if self.register_file.is_some() || bank.is_empty() && !self.registers.is_some_and(is_wide) {
            return None;
        }
        ticks.iter().enumerate().find_map(|(index, tick)| {
            let store = run.stores[index].iter().find(|it| Some(it.ram) == self.registers);
            let saving = bank.iter().find(|part| run.pin(index, part.inputs[0]) == 1);
            let saved = saving.map(|part| run.pin(index, part.inputs[1]));
            let is_change = store.map_or(saved != Some(0), |it| changes(it).next().is_some());
            let right = tick.result.filter(|_| tick.step.instruction.d().index() != 0);
            let wrong = match (right, store.map(|it| it.value).or(saved)) {
                (Some(right), Some(found)) if found != u64::from(right) => {
                    WrongWrite::Value { found, right }
                }
                (Some(right), None) => WrongWrite::Missing { right },
                (None, Some(found)) if is_change => WrongWrite::Stray { found },
                _ => return None,
            };
            Some((index, wrong))
        })
    }
}

/// The Register components that share one source, if there are enough to be the CPU's registers.
fn register_bank(netlist: &Netlist) -> Vec<&Part> {
    let source = |mut net: usize| {
        while let [driver] = netlist.nets()[net].drivers[..]
            && netlist.parts()[driver.part].op == Op::Buffer
        {
            net = netlist.parts()[driver.part].inputs[0].net;
        }
        net
    };
    let mut banks: FxHashMap<usize, Vec<&Part>> = FxHashMap::default();
    for part in netlist.parts().iter().filter(|part| matches!(part.op, Op::Register(_))) {
        banks.entry(source(part.inputs[1].net)).or_default().push(part);
    }
    banks.into_values().find(|bank| bank.len() >= BANK).unwrap_or_default()
}
