//! A player's saved circuit as the CPU on the board.

mod cpu;
mod devices;
mod signals;
mod storage;

use std::sync::Arc;

use symphony_circuit::{CpuParts, Netlist, Op, Ram};
use symphony_language::Program;
use symphony_machine::{Config, Encodings, KeyboardMode, Machine, Persistent, ProgramTooLarge};

pub use self::cpu::Trouble;
pub(crate) use self::cpu::Wired;
pub(crate) use self::signals::Probe;
pub use self::signals::{Signal, signals, values};
pub use self::storage::Storage;

/// The label by which the level knows the RAM that has register n at address 4n.
const REGISTER_FILE: &str = "Register File";
/// The bytes of the machine's main memory if the circuit has none. Nothing reaches them.
const NO_MEMORY: u32 = 8;

/// A netlist, and how it is put on the board.
#[derive(Clone, Debug)]
pub struct Wiring {
    /// The circuit.
    pub netlist: Arc<Netlist>,
    /// Which of its RAMs is which; `None` if it has none for a program, and so runs without one.
    pub cpu_parts: Option<CpuParts>,
    /// The bytes with which other RAMs than the program's start, each by its index.
    pub contents: Vec<(usize, Arc<[u8]>)>,
    /// The one screen to show, by its index, in place of them all.
    pub screen: Option<usize>,
    /// Whether the program's ISA describes this circuit. It does not if a `.bin` came without one.
    pub has_isa: bool,
    /// Whether to go component by component, in place of the engine that the machine is given.
    pub is_plain: bool,
}

/// Where the machine keeps one of the circuit's RAMs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Slot {
    /// As [`Core::memory_numbered`](symphony_machine::Core::memory_numbered) counts.
    Memory(usize),
    Persistent,
}

impl Wiring {
    /// Shows every screen, and starts the other RAMs empty.
    pub fn new(netlist: Arc<Netlist>, cpu_parts: Option<CpuParts>) -> Wiring {
        let contents = Vec::new();
        Wiring { netlist, cpu_parts, contents, screen: None, has_isa: true, is_plain: false }
    }

    /// The mode that the circuit's keyboard is set to, if it has one.
    pub fn keyboard(&self) -> Option<KeyboardMode> {
        self.netlist.keyboards().next().map(|(_, mode)| match mode {
            symphony_circuit::KeyboardMode::Localized => KeyboardMode::Localized,
            symphony_circuit::KeyboardMode::Positional => KeyboardMode::Positional,
        })
    }

    /// What a run cannot be sure of or cannot show, one message for each kind of doubt.
    pub fn doubts(&self) -> Vec<String> {
        let (netlist, mut doubts) = (&self.netlist, Vec::new());
        let mut guesses = netlist.guesses().to_vec();
        guesses.sort_by_key(|guess| guess.choice);
        for alike in guesses.chunk_by(|a, b| a.choice == b.choice) {
            let others = match alike.len() - 1 {
                0 => String::new(),
                count => format!(" (and likewise {count} more)"),
            };
            let (place, choice) = (netlist.place(alike[0].origin), alike[0].choice);
            doubts.push(format!("{place} {choice}{others}; the game may differ"));
        }
        let wide = netlist.parts().iter().find(|part| part.op == Op::Output && part.width > 32);
        doubts.extend(wide.map(|part| {
            format!("only the low 32 bits are shown of what {} sends", netlist.place(part.origin))
        }));
        let level_input = netlist.level_inputs().first().filter(|_| self.cpu_parts.is_none());
        doubts.extend(level_input.map(|input| {
            let place = netlist.place(netlist.parts()[input.part].origin);
            format!("{place} is always 0: only switched inputs get values")
        }));
        doubts
    }

    pub(crate) fn machine(
        self: &Arc<Self>,
        program: &Program,
        config: Config,
    ) -> Result<Machine, ProgramTooLarge> {
        let symphony = program.isa().as_half_built_symphony().ok().filter(|_| self.has_isa);
        let cpu = Wired::new(self, config.engine, program, symphony.clone());
        let size = self.program_ram().map_or(NO_MEMORY, |ram| self.ram(ram).size as u32);
        let mut machine = Machine::with_cpu(&program.bytes, config, size, Box::new(cpu))?;
        machine.set_encodings(symphony.unwrap_or_else(Encodings::unknown));
        Ok(machine)
    }

    fn ram(&self, index: usize) -> &Ram {
        &self.netlist.rams()[index]
    }

    fn program_ram(&self) -> Option<usize> {
        Some(self.cpu_parts?.program)
    }

    fn fetch_port(&self) -> Option<usize> {
        self.cpu_parts?.fetch
    }

    /// The RAM that has the registers where the level puts them.
    pub(crate) fn register_file(&self) -> Option<usize> {
        self.cpu_parts?.registers.filter(|&ram| {
            let origin = self.netlist.parts()[self.ram(ram).part].origin;
            self.netlist.component(origin).label.trim().eq_ignore_ascii_case(REGISTER_FILE)
        })
    }

    /// Each RAM's slot. The other memories are numbered in the netlist's order.
    fn slots(&self) -> Vec<Slot> {
        let is_shown = |ram| self.netlist.screens().iter().any(|screen| screen.ram == Some(ram));
        let fits = |ram| self.ram(ram).size <= Persistent::SIZE as usize;
        // One that has data starts with that in every run.
        let has_data = |ram| self.contents.iter().any(|&(filled, _)| filled == ram);
        let persistent = self.cpu_parts.and_then(|cpu_parts| cpu_parts.persistent);
        let persistent = persistent.filter(|&ram| fits(ram) && !is_shown(ram) && !has_data(ram));
        let mut others = 0;
        let slot = |ram| match ram {
            _ if Some(ram) == self.program_ram() => Slot::Memory(0),
            _ if Some(ram) == persistent => Slot::Persistent,
            _ => {
                others += 1;
                Slot::Memory(others)
            }
        };
        (0..self.netlist.rams().len()).map(slot).collect()
    }
}

/// The wiring of a machine whose CPU is a circuit.
pub fn wiring(machine: &Machine) -> Option<&Wiring> {
    machine.cpu::<Wired>().map(Wired::wiring)
}

/// Why a circuit last returned [`Stop::Halted`](symphony_machine::Stop::Halted), unless it was
/// for a jump to itself.
pub fn trouble(machine: &Machine) -> Option<&Trouble> {
    machine.cpu::<Wired>()?.trouble()
}

/// The guess at the game's rules that a circuit's run has had to make at one of its parts.
pub fn guess(machine: &Machine, part: u32) -> Option<String> {
    machine.cpu::<Wired>()?.guess(part)
}
