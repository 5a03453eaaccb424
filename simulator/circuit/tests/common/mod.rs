//! A computer round the plain evaluator, and the players' saves.

use std::collections::VecDeque;
use std::fs;
use std::path::{Path, PathBuf};

use symphony_circuit::{
    Circuit, CpuParts, Devices, Evaluator, Foundry, KeyboardMode, Netlist, State, Stop,
};
use symphony_machine::{Config, Machine, Observer, Register};

/// Devices that give what they were told to, and record what they get.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Desk {
    pub time: u64,
    pub keys: VecDeque<u16>,
    pub inputs: VecDeque<u64>,
    pub pins: Vec<u64>,
    pub outputs: Vec<u64>,
    pub settings: Vec<(usize, u8, u64)>,
}

impl Devices for Desk {
    fn time(&self, _: u64) -> u64 {
        self.time
    }
    fn key(&self, _: u64, _: KeyboardMode) -> Option<u16> {
        self.keys.front().copied()
    }
    fn take_key(&mut self, _: u64) {
        self.keys.pop_front().unwrap();
    }
    fn input(&self, _: u64) -> Option<u64> {
        self.inputs.front().copied()
    }
    fn take_input(&mut self, _: u64) {
        self.inputs.pop_front().unwrap();
    }
    fn output(&mut self, _: u64, value: u64) {
        self.outputs.push(value);
    }
    fn screen(&mut self, _: u64, screen: usize, number: u8, value: u64) {
        self.settings.push((screen, number, value));
    }
    fn level_input(&self, _: u64, index: usize) -> u64 {
        self.pins.get(index).copied().unwrap_or(0)
    }
}

pub struct Computer {
    pub netlist: Netlist,
    pub state: State,
    pub rams: Vec<Vec<u8>>,
    pub desk: Desk,
    pub evaluator: Evaluator,
}

impl Computer {
    pub fn new((circuit, foundry): &(Circuit, Foundry)) -> Computer {
        Computer::of(Netlist::new(circuit, foundry).unwrap_or_else(|error| panic!("{error}")))
    }

    pub fn of(netlist: Netlist) -> Computer {
        let (state, rams) = (State::new(&netlist), netlist.empty_rams());
        Computer { netlist, state, rams, desk: Desk::default(), evaluator: Evaluator::new() }
    }

    pub fn load(&mut self, program: &[u8]) -> CpuParts {
        let cpu_parts = CpuParts::find(&self.netlist).unwrap();
        self.rams[cpu_parts.program][..program.len()].copy_from_slice(program);
        cpu_parts
    }

    pub fn step(&mut self) -> Option<Stop> {
        self.evaluator.step(&self.netlist, &mut self.state, &mut self.rams, &mut self.desk)
    }

    /// Runs a Symphony beside the ideal CPU, with the same keys and time, and compares them after
    /// each tick. `before` may change both, or end the run. Gives the ideal CPU.
    pub fn follow(
        &mut self,
        program: &[u8],
        mut before: impl FnMut(&mut Machine, &mut Computer) -> bool,
    ) -> Machine {
        struct Stepped;
        impl Observer for Stepped {}

        let cpu_parts = self.load(program);
        let config = Config { start_time: 0x1234_5678_FFFF_0000, ..Config::default() };
        let mut ideal = Machine::new(program, config).unwrap();
        while before(&mut ideal, self) {
            let (pc, instruction) = (ideal.pc(), ideal.next_instruction());
            let at = || format!("{:#010x} at {pc:#x}", instruction.0);
            self.desk.time = ideal.time();
            let stop = self.step();
            assert!(matches!(stop, None | Some(Stop::Output)), "{stop:?}: {}", at());
            let expected = match ideal.run_observed(self.state.tick, &mut Stepped) {
                symphony_machine::Stop::Output(value) => Some(value.into()),
                _ => None,
            };
            assert_eq!(stop.and(self.desk.outputs.last().copied()), expected, "{}", at());
            let fetched = self.evaluator.pin(cpu_parts.program_counter(&self.netlist).unwrap());
            assert_eq!(fetched, pc.into(), "{}", at());
            let (registers, _) = self.rams[cpu_parts.registers.unwrap()].as_chunks();
            for register in Register::all().skip(1) {
                let value = u32::from_be_bytes(registers[register.index()]);
                assert_eq!(value, ideal.register(register), "{register} after {}", at());
            }
            for (_, number, value) in self.desk.settings.drain(..) {
                assert_eq!(ideal.screen().setting(number.into()), Some(value as u32), "{}", at());
            }
        }
        assert!(self.rams[cpu_parts.program] == ideal.memory().bytes(), "main memory differs");
        ideal
    }
}

pub fn saves() -> PathBuf {
    let shared = std::env::var_os("SYMPHONY_SHARED").expect("SYMPHONY_SHARED is set");
    Path::new(&shared).join("circuits")
}

/// Every `circuit.data` under a folder.
pub fn circuit_files(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path());
    let files = |path: PathBuf| match path.ends_with("circuit.data") {
        true => vec![path],
        false => circuit_files(&path),
    };
    entries.flat_map(files).collect()
}

/// A player's circuit, by its path under the saves, with the custom components that go with it.
pub fn saved(path: impl AsRef<Path>) -> (Circuit, Foundry) {
    let path = saves().join(path);
    let mut folders = path.ancestors().flat_map(|up| [up.join("foundry"), up.join("dependencies")]);
    let mut foundry = Foundry::new();
    for file in folders.find(|folder| folder.is_dir()).iter().flat_map(|it| circuit_files(it)) {
        let name = file.parent().unwrap().file_name().unwrap().to_string_lossy();
        foundry.add_file(&name, fs::read(&file).unwrap());
    }
    let circuit = Circuit::from_bytes(&fs::read(&path).unwrap());
    (circuit.unwrap_or_else(|error| panic!("{}: {error}", path.display())), foundry)
}

pub const STOCK: &str = "asymphony-stock/schematics/architecture/Stock/circuit.data";
