//! The machine's state, and what its owner can do with it.

use std::collections::{BTreeSet, VecDeque};

use crate::clock::Clock;
use crate::engine::Cache;
use crate::fault::Miswiring;
use crate::keyboard::QUEUE_LENGTH;
use crate::{
    Config, Engine, Instruction, Key, KeyEvent, Memory, Observer, Persistent, Picture, Register,
    Screen, Stop, Width,
};

/// A Symphony CPU with its memory and devices.
pub struct Machine {
    pub(crate) state: State,
    pub(crate) memory: Memory,
    pub(crate) config: Config,
    pub(crate) program_length: u32,
    pub(crate) stop_at_clock_reads: bool,
    /// `None` only while it is running the machine.
    cache: Option<Box<Cache>>,
    pub(crate) miswiring: Option<Miswiring>,
}

/// Everything that a program can change, apart from main memory.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct State {
    pub registers: [u32; 16],
    /// All 32 bits are kept, as `counter` shows; only the fetch wraps.
    pub pc: u32,
    pub cycles: u64,
    pub clock: Clock,
    /// What `time_1` reads.
    pub latch: u32,
    pub screen: Screen,
    pub keys: VecDeque<u16>,
    pub input: VecDeque<u32>,
    pub persistent: Persistent,
    /// The addresses at which undefined behaviour has been reported.
    pub reported: BTreeSet<u32>,
}

/// A program that does not fit in main memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the program has {program} bytes, but memory holds only {memory}")]
pub struct ProgramTooLarge {
    program: usize,
    memory: u32,
}

impl Machine {
    /// A machine at power-on, with `program` at address 0 and empty persistent memory.
    pub fn new(program: &[u8], config: Config) -> Result<Self, ProgramTooLarge> {
        if program.len() > config.memory.bytes() as usize {
            return Err(ProgramTooLarge { program: program.len(), memory: config.memory.bytes() });
        }
        let mut memory = Memory::new(config.memory);
        memory.write(0, program);
        let state = State {
            registers: [0; 16],
            pc: 0,
            cycles: 0,
            clock: Clock::new(config.hz, 0, config.start_time),
            latch: 0,
            screen: Screen::new(config.resolutions),
            keys: VecDeque::new(),
            input: VecDeque::new(),
            persistent: Persistent::default(),
            reported: BTreeSet::new(),
        };
        Ok(Machine {
            state,
            memory,
            config,
            program_length: program.len() as u32,
            stop_at_clock_reads: false,
            cache: Some(Box::new(Cache::new(config.engine))),
            miswiring: None,
        })
    }

    /// Runs until something happens or [`cycles`](Self::cycles) reaches `cycle_limit`, which
    /// counts from power-on.
    pub fn run(&mut self, cycle_limit: u64) -> Stop {
        if self.miswiring.is_some() {
            return self.run_observed(cycle_limit, &mut ());
        }
        self.with_cache(|cache, machine| cache.run(machine, cycle_limit))
    }

    /// Like [`run`](Self::run), but one instruction at a time, with calls to `observer`.
    pub fn run_observed(&mut self, cycle_limit: u64, observer: &mut impl Observer) -> Stop {
        match self.miswiring.clone() {
            Some(miswiring) => miswiring.run(self, cycle_limit, observer),
            None => self.interpret(cycle_limit, observer),
        }
    }

    /// Chooses whether runs return [`Stop::ClockRead`] after each `time_0`. At first they do not.
    pub fn set_stop_at_clock_reads(&mut self, stop: bool) {
        self.stop_at_clock_reads = stop;
    }

    /// Makes the engine translate code at first sight, so that short tests reach it.
    #[doc(hidden)]
    pub fn translate_eagerly(&mut self) {
        self.with_cache(|cache, _| cache.eager = true);
    }

    #[inline]
    fn with_cache<T>(&mut self, work: impl FnOnce(&mut Cache, &mut Machine) -> T) -> T {
        let mut cache = self.cache.take().expect("a run does not start another");
        let result = work(&mut cache, self);
        self.cache = Some(cache);
        result
    }

    /// What the machine was built from.
    pub fn config(&self) -> &Config {
        &self.config
    }

    /// The engine that [`run`](Self::run) really uses.
    pub fn engine(&self) -> Engine {
        self.cache.as_ref().map_or(self.config.engine, |cache| cache.engine())
    }

    /// The number of instructions executed since power-on.
    #[inline]
    pub fn cycles(&self) -> u64 {
        self.state.cycles
    }

    /// The address of the next instruction.
    #[inline]
    pub fn pc(&self) -> u32 {
        self.state.pc
    }

    /// Makes the machine go on at `address`.
    pub fn set_pc(&mut self, address: u32) {
        self.state.pc = address;
    }

    /// The next instruction.
    #[inline]
    pub fn next_instruction(&self) -> Instruction {
        Instruction(self.memory.load(self.state.pc, Width::Word))
    }

    /// All the registers, from `zr` to `flags`.
    #[inline]
    pub fn registers(&self) -> &[u32; 16] {
        &self.state.registers
    }

    /// One register's value.
    #[inline(always)]
    pub fn register(&self, register: Register) -> u32 {
        self.state.registers[register.index()]
    }

    /// Writes a register. `zr` stays 0.
    #[inline(always)]
    pub fn set_register(&mut self, register: Register, value: u32) {
        self.state.registers[register.index()] = value;
        self.state.registers[0] = 0;
    }

    /// Main memory.
    #[inline]
    pub fn memory(&self) -> &Memory {
        &self.memory
    }

    /// Main memory, for writing.
    pub fn memory_mut(&mut self) -> &mut Memory {
        &mut self.memory
    }

    /// Persistent memory.
    pub fn persistent(&self) -> &Persistent {
        &self.state.persistent
    }

    /// Persistent memory, for writing or replacing.
    pub fn persistent_mut(&mut self) -> &mut Persistent {
        &mut self.state.persistent
    }

    /// The screen's settings.
    #[inline]
    pub fn screen(&self) -> &Screen {
        &self.state.screen
    }

    /// What the screen shows now.
    pub fn picture(&self) -> Picture {
        self.state.screen.picture(&self.memory)
    }

    /// Queues a value for `in`.
    pub fn push_input(&mut self, value: u32) {
        self.state.input.push_back(value);
    }

    /// Queues a key event, coded for the keyboard's mode. It is dropped if 512 are waiting.
    pub fn send_key(&mut self, event: KeyEvent) {
        if self.state.keys.len() < QUEUE_LENGTH {
            self.state.keys.push_back(event.value(self.config.keyboard));
        }
    }

    /// Queues a key press.
    pub fn press(&mut self, key: Key) {
        self.send_key(KeyEvent { key, pressed: true });
    }

    /// Queues a key release.
    pub fn release(&mut self, key: Key) {
        self.send_key(KeyEvent { key, pressed: false });
    }

    /// What the clock reads now, in nanoseconds.
    #[inline]
    pub fn time(&self) -> u64 {
        self.state.clock.time_at(self.state.cycles)
    }

    /// Makes the clock leap, either way, and run on from there.
    pub fn set_time(&mut self, nanoseconds: u64) {
        self.state.clock = Clock::new(self.hz(), self.state.cycles, nanoseconds);
    }

    /// Cycles in a second of emulated time.
    pub fn hz(&self) -> u64 {
        self.state.clock.hz
    }

    /// Changes the CPU's speed from now on, with no leap of the clock. The least is 1.
    pub fn set_hz(&mut self, hz: u64) {
        self.state.clock = Clock::new(hz, self.state.cycles, self.time());
    }
}

impl Clone for Machine {
    fn clone(&self) -> Self {
        let mut memory = Memory::new(self.config.memory);
        for (page, bytes) in self.memory.used_pages() {
            memory.write((page * crate::memory::PAGE) as u32, bytes);
        }
        let cache = Some(Box::new(Cache::new(self.config.engine)));
        Machine {
            state: self.state.clone(),
            memory,
            cache,
            miswiring: self.miswiring.clone(),
            ..*self
        }
    }
}

impl std::fmt::Debug for Machine {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Machine")
            .field("pc", &self.state.pc)
            .field("cycles", &self.state.cycles)
            .field("registers", &self.state.registers)
            .finish_non_exhaustive()
    }
}
