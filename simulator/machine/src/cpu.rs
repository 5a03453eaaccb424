//! The seam between the board and a CPU other than the ideal one: a miswired one, or a circuit.

use std::any::Any;

use crate::{Board, Engine, Memory, Persistent, Register, Stop, Store};

/// All that a CPU remembers. The machine keeps it, and so can show, change and snapshot any CPU.
#[derive(Clone)]
pub struct Core {
    /// The registers, from `zr` to `flags`.
    pub registers: [u32; 16],
    /// The address of the next instruction. All 32 bits are kept, as `counter` shows.
    pub pc: u32,
    /// What `time_1` reads.
    pub latch: u32,
    /// The memory that holds the program.
    pub memory: Memory,
    /// Persistent memory.
    pub persistent: Persistent,
    /// A circuit's other memories.
    pub other_memories: Vec<Memory>,
    /// A circuit's registers, counters and delay lines.
    pub words: Vec<u64>,
}

impl Core {
    pub(crate) fn new(memory: Memory, persistent: Persistent) -> Core {
        Core {
            registers: [0; 16],
            pc: 0,
            latch: 0,
            memory,
            persistent,
            other_memories: Vec::new(),
            words: Vec::new(),
        }
    }

    /// Main memory for 0, and the others from 1.
    pub fn memory_numbered(&self, number: usize) -> Option<&Memory> {
        number.checked_sub(1).map_or(Some(&self.memory), |other| self.other_memories.get(other))
    }

    pub(crate) fn memories(&self) -> impl Iterator<Item = &Memory> {
        std::iter::once(&self.memory).chain(&self.other_memories)
    }

    pub(crate) fn memories_mut(&mut self) -> impl Iterator<Item = &mut Memory> {
        std::iter::once(&mut self.memory).chain(&mut self.other_memories)
    }
}

/// Which of a [`Core`]'s registers a CPU has, and what it calls them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RegisterFile {
    /// In the order in which they are shown.
    pub named: Vec<(&'static str, Register)>,
    /// The size of each.
    pub bytes: u32,
}

impl RegisterFile {
    /// Symphony's, from `zr` to `flags`.
    pub fn symphony() -> RegisterFile {
        RegisterFile { named: Register::all().map(|it| (it.name(), it)).collect(), bytes: 4 }
    }

    /// The register with this name, in either letter case.
    pub fn find(&self, name: &str) -> Option<Register> {
        self.named.iter().find(|(it, _)| it.eq_ignore_ascii_case(name)).map(|&(_, it)| it)
    }

    /// What it calls a register.
    pub fn name(&self, register: Register) -> &'static str {
        self.named.iter().find(|&&(_, it)| it == register).map_or(register.name(), |&(it, _)| it)
    }

    /// Those that can change.
    pub fn writable(&self) -> impl Iterator<Item = (&'static str, Register)> {
        self.named.iter().copied().filter(|&(_, it)| it != Register::ZR)
    }
}

/// A store that has been made in main memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Overwrite {
    /// The store.
    pub store: Store,
    /// What a load of its width read there before.
    pub old: u32,
}

/// What turns a [`Core`] into the next, cycle by cycle. It keeps no state of its own that a
/// program could see, and reaches the devices only through the [`Board`].
pub trait Cpu: Any + Send + Sync {
    /// Prepares a board and a core at power-on. Main memory holds the program already.
    fn reset(&mut self, board: &mut Board, core: &mut Core);

    /// Runs until something happens or the board's cycle count reaches `limit`.
    fn run(&mut self, board: &mut Board, core: &mut Core, limit: u64) -> Stop;

    /// Runs one cycle, and adds its stores into main memory to `stores`.
    fn step(&mut self, board: &mut Board, core: &mut Core, stores: &mut Vec<Overwrite>) -> Stop;

    /// The same CPU, for a clone of the machine.
    fn duplicate(&self) -> Box<dyn Cpu>;

    /// Whether [`Core::registers`] are really its registers.
    fn has_registers(&self) -> bool {
        true
    }

    /// The names and the size of those registers.
    fn register_file(&self) -> RegisterFile {
        RegisterFile::symphony()
    }

    /// The engine that really runs it.
    fn engine(&self) -> Engine {
        Engine::Interpreter
    }
}
