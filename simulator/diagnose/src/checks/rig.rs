//! Runs a program on a circuit, and compares each tick with what a right CPU does.

use std::ops::ControlFlow;
use std::sync::Arc;

use symphony_circuit::{
    Choice, Devices, Evaluator, Netlist, Origin, Pin, ShortCircuit, State, Stop, Store, mask,
};
use symphony_machine::{KeyboardMode, Operation};

use super::language::Form;
use super::program::{Effect, Program, Tick};

/// The choices that a run would stop for. A circuit is judged as they were made.
const CHOICES: [Choice; 3] =
    [Choice::TrailingZerosOfZero, Choice::LongSignedShift, Choice::LongRotation];

/// Where a CPU's parts are. No repair changes that.
#[derive(Clone, Debug)]
pub struct Layout {
    pub program: usize,
    pub fetch: Origin,
    pub registers: Option<usize>,
    pub persistent: Option<usize>,
    /// The screens that are judged.
    pub screens: Vec<usize>,
}

/// A circuit that is ready to run.
#[derive(Clone)]
pub struct Cpu {
    pub netlist: Arc<Netlist>,
    /// The fetch port's part.
    pub fetch: usize,
    /// Bits to flip in the words of some forms.
    pub respelt: Vec<(Form, u32)>,
}

impl Cpu {
    pub fn program_counter(&self) -> Pin {
        self.netlist.parts()[self.fetch].inputs[1]
    }
}

/// The first thing that a circuit did wrong.
#[derive(Clone, Debug)]
pub struct Failure {
    pub tick: usize,
    pub symptom: Symptom,
}

/// What was found.
#[derive(Clone, Debug)]
pub enum Symptom {
    Fetch(u64),
    Short(ShortCircuit),
    Output(Option<u64>),
    Setting(Option<(u8, u64)>),
    Store(Option<Store>),
    PersistentStore,
}

/// Every net and store of a run, up to its failure.
#[derive(Default)]
pub struct Recording {
    pub nets: Vec<Vec<Option<u64>>>,
    pub stores: Vec<Vec<Store>>,
    pub failure: Option<Failure>,
}

impl Recording {
    pub fn pin(&self, tick: usize, pin: Pin) -> u64 {
        self.nets[tick][pin.net].unwrap_or(0) & mask(pin.width)
    }
}

/// The devices, with what they were sent in this tick.
struct Bench<'a> {
    program: &'a Program,
    keys_taken: usize,
    inputs_taken: usize,
    outputs: Vec<u64>,
    settings: Vec<(usize, u8, u64)>,
}

impl Devices for Bench<'_> {
    fn time(&self, tick: u64) -> u64 {
        self.program.time(tick as usize)
    }

    fn key(&self, _: u64, _: KeyboardMode) -> Option<u16> {
        self.program.keys.get(self.keys_taken).copied()
    }

    fn take_key(&mut self, _: u64) {
        self.keys_taken += 1;
    }

    fn input(&self, _: u64) -> Option<u64> {
        Some(self.program.inputs.get(self.inputs_taken).copied().unwrap_or(0).into())
    }

    fn take_input(&mut self, _: u64) {
        self.inputs_taken += 1;
    }

    fn output(&mut self, _: u64, value: u64) {
        self.outputs.push(value);
    }

    fn screen(&mut self, _: u64, screen: usize, number: u8, value: u64) {
        self.settings.push((screen, number, value));
    }
}

/// A tick that has just been done.
pub struct Done<'a> {
    pub tick: usize,
    layout: &'a Layout,
    evaluator: &'a Evaluator,
    bench: &'a Bench<'a>,
    memory: &'a [u8],
    pub short: Option<ShortCircuit>,
}

impl Done<'_> {
    /// How the tick differs from one that has this effect and no other.
    pub fn difference(&self, effect: Option<Effect>) -> Option<Symptom> {
        let outputs = &self.bench.outputs;
        let wanted = if let Some(Effect::Output(value)) = effect { Some(value) } else { None };
        let wrong = outputs.iter().copied().find(|&value| Some(value) != wanted);
        if wrong.is_some() || wanted.is_some() && outputs.is_empty() {
            return Some(Symptom::Output(wrong));
        }

        let setting = |&screen: &usize| {
            let found = self.bench.settings.iter().find(|it| it.0 == screen);
            found.map(|&(_, number, value)| (number, value))
        };
        let wanted = match effect {
            Some(Effect::Setting { number, value }) => Some((number, value)),
            _ => None,
        };
        let screens = &self.layout.screens;
        if !screens.is_empty() && screens.iter().all(|screen| setting(screen) != wanted) {
            return Some(Symptom::Setting(setting(&screens[0])));
        }

        // Only the bytes count, however many ports wrote them.
        let (reach, value) = match effect {
            Some(Effect::Store { address, width, value }) => {
                (address as usize..(address + width.bytes()) as usize, value)
            }
            _ => (0..0, 0),
        };
        let mut stores = self.stores(Some(self.layout.program));
        let stray = stores.clone().find(|store| changes(store).any(|at| !reach.contains(&at)));
        let stored = self.memory[reach].iter().fold(0, |all, &byte| all << 8 | u32::from(byte));
        (stray.is_some() || stored != value)
            .then(|| Symptom::Store(stray.or(stores.next()).copied()))
    }

    fn stores(&self, ram: Option<usize>) -> impl Iterator<Item = &Store> + Clone {
        self.evaluator.stores().iter().filter(move |store| Some(store.ram) == ram)
    }

    fn judge(&self, cpu: &Cpu, tick: &Tick) -> Option<Symptom> {
        let address = self.evaluator.pin(cpu.program_counter());
        let wired = cpu.netlist.rams()[self.layout.program].address_mask();
        if (address ^ u64::from(tick.address)) & wired != 0 {
            return Some(Symptom::Fetch(address));
        }
        let persists = self.stores(self.layout.persistent).any(|it| changes(it).next().is_some());
        let is_stray = persists && tick.form().operation() != Operation::PersistentStore;
        (self.short.clone().map(Symptom::Short))
            .or_else(|| self.difference(tick.effect))
            .or(is_stray.then_some(Symptom::PersistentStore))
    }

    /// The address that was fetched from.
    pub fn fetched(&self, cpu: &Cpu) -> u64 {
        self.evaluator.pin(cpu.program_counter())
    }
}

/// The addresses whose bytes a store changes.
pub fn changes(store: &Store) -> impl Iterator<Item = usize> {
    let bytes = (store.address..).zip(store.old_bytes().iter().zip(store.new_bytes()));
    bytes.filter(|(_, (old, new))| old != new).map(|(address, _)| address)
}

/// Keeps RAMs that are all zeros between runs, since making them would take longer than a run.
pub struct Rig {
    pub layout: Layout,
    rams: Vec<Vec<u8>>,
    evaluator: Evaluator,
    /// How many parts have been evaluated: a measure of time that is the same on every host.
    pub work: u64,
}

impl Rig {
    pub fn new(layout: Layout) -> Rig {
        Rig { layout, rams: Vec::new(), evaluator: Evaluator::new(), work: 0 }
    }

    pub fn check(&mut self, cpu: &Cpu, program: &Program) -> Option<Failure> {
        self.watch(cpu, program, |_| {})
    }

    pub fn passes(&mut self, cpu: &Cpu, program: &Program) -> bool {
        self.check(cpu, program).is_none()
    }

    pub fn record(&mut self, cpu: &Cpu, program: &Program) -> Recording {
        let mut recording = Recording::default();
        recording.failure = self.watch(cpu, program, |evaluator| {
            let nets = (0..cpu.netlist.nets().len()).map(|net| evaluator.net(net));
            recording.nets.push(nets.collect());
            recording.stores.push(evaluator.stores().to_vec());
        });
        recording
    }

    fn watch(
        &mut self,
        cpu: &Cpu,
        program: &Program,
        mut look: impl FnMut(&Evaluator),
    ) -> Option<Failure> {
        self.run(cpu, program, program.ticks.len(), |done| {
            look(done.evaluator);
            match done.judge(cpu, &program.ticks[done.tick]) {
                Some(symptom) => ControlFlow::Break(Failure { tick: done.tick, symptom }),
                None => ControlFlow::Continue(()),
            }
        })
    }

    /// Runs so many ticks from a reset, unless `after_tick` breaks off.
    pub fn run<T>(
        &mut self,
        cpu: &Cpu,
        program: &Program,
        ticks: usize,
        mut after_tick: impl FnMut(&Done) -> ControlFlow<T>,
    ) -> Option<T> {
        let Rig { layout, rams, evaluator, work } = self;
        let netlist = &*cpu.netlist;
        rams.resize(netlist.rams().len(), Vec::new());
        for (bytes, ram) in rams.iter_mut().zip(netlist.rams()).filter(|it| it.0.len() < it.1.size)
        {
            *bytes = vec![0; ram.size];
        }
        let wired = netlist.rams()[layout.program].address_mask();
        let code = program.ticks.iter().flat_map(|tick| {
            let flips = cpu.respelt.iter().filter(|it| it.0 == tick.form());
            let word = flips.fold(tick.word, |word, it| word ^ it.1);
            (tick.address & wired as u32..).zip(word.to_be_bytes())
        });
        let mut written = Vec::with_capacity(8 * program.ticks.len());
        for (address, byte) in code.chain(program.data.iter().copied()) {
            rams[layout.program][address as usize] = byte;
            written.push((layout.program, address as usize));
        }

        let mut state = State { reported: CHOICES.into(), ..State::new(netlist) };
        let (outputs, settings) = (Vec::new(), Vec::new());
        let mut bench = Bench { program, keys_taken: 0, inputs_taken: 0, outputs, settings };
        let end = (0..ticks).try_for_each(|tick| {
            *work += netlist.parts().len() as u64;
            bench.outputs.clear();
            bench.settings.clear();
            let short = match evaluator.step(netlist, &mut state, rams, &mut bench) {
                Some(Stop::ShortCircuit(short)) => Some(short),
                _ => None,
            };
            for store in evaluator.stores() {
                written.extend(changes(store).map(|address| (store.ram, address)));
            }
            let memory = &rams[layout.program];
            after_tick(&Done { tick, layout, evaluator, bench: &bench, memory, short })
        });
        written.into_iter().for_each(|(ram, address)| rams[ram][address] = 0);
        end.break_value()
    }
}
