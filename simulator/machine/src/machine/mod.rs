//! A board with a CPU on it, and what its owner can do with them.

pub(crate) mod engine;
mod observer;

pub use observer::Observer;

use std::collections::BTreeSet;
use std::sync::{Arc, LazyLock};

use crate::board::Input;
use crate::clock::Clock;
use crate::machine::engine::Cache;
use crate::memo::Memo;
use crate::peer::List;
use crate::{
    Board, Config, Core, Cpu, Encodings, Engine, Instruction, Key, KeyEvent, Memory, Peer,
    Persistent, Picture, Register, RegisterFile, Screen, Stop, Width,
};

/// A Symphony CPU with its memory and devices.
pub struct Machine {
    pub(crate) board: Board,
    pub(crate) core: Core,
    pub(crate) processor: Processor,
    /// `None` while the program's words are stock ones.
    pub(crate) memo: Option<Memo>,
    pub(crate) config: Config,
    pub(crate) program: Arc<[u8]>,
    /// The addresses at which undefined behaviour has been reported.
    pub(crate) reported: BTreeSet<u32>,
    pub(crate) stop_at_clock_reads: bool,
}

/// What runs the core.
pub(crate) enum Processor {
    /// The stepper and its engine, which is `None` only while it is running the machine.
    Ideal(Option<Box<Cache>>),
    Fitted(Box<dyn Cpu>),
}

impl Processor {
    fn ideal(engine: Engine) -> Processor {
        Processor::Ideal(Some(Box::new(Cache::new(engine))))
    }

    pub fn fitted(&mut self) -> Option<&mut dyn Cpu> {
        match self {
            Processor::Ideal(_) => None,
            Processor::Fitted(cpu) => Some(cpu.as_mut()),
        }
    }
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
        Machine::build(program, config, Memory::new(config.memory), Processor::ideal(config.engine))
    }

    /// The same with another CPU, whose main memory has `memory` bytes whatever `config` says.
    pub fn with_cpu(
        program: &[u8],
        config: Config,
        memory: u32,
        cpu: Box<dyn Cpu>,
    ) -> Result<Self, ProgramTooLarge> {
        if program.len() > memory as usize {
            return Err(ProgramTooLarge { program: program.len(), memory });
        }
        Machine::build(program, config, Memory::with_room(memory), Processor::Fitted(cpu))
    }

    fn build(
        program: &[u8],
        config: Config,
        memory: Memory,
        processor: Processor,
    ) -> Result<Self, ProgramTooLarge> {
        if program.len() > memory.size() as usize {
            return Err(ProgramTooLarge { program: program.len(), memory: memory.size() });
        }
        let mut machine = Machine {
            board: Board::new(&config),
            core: Core::new(memory, Persistent::default()),
            processor,
            memo: None,
            config,
            program: program.into(),
            reported: BTreeSet::new(),
            stop_at_clock_reads: false,
        };
        machine.power_on();
        Ok(machine)
    }

    fn power_on(&mut self) {
        self.core.memory.write(0, &self.program);
        match &mut self.processor {
            Processor::Ideal(_) => self.processor = Processor::ideal(self.config.engine),
            Processor::Fitted(cpu) => cpu.reset(&mut self.board, &mut self.core),
        }
    }

    /// Starts the program again from cycle 0, and [restarts](Peer::restart) the peer.
    /// Persistent memory stays, and the clock runs on.
    pub fn reset(&mut self) {
        self.config = Config { hz: self.hz(), start_time: self.time(), ..self.config };
        self.board = Board { input: self.board.input.restarted(), ..Board::new(&self.config) };
        let memory = Memory::with_room(self.core.memory.size());
        self.core = Core::new(memory, std::mem::take(&mut self.core.persistent));
        self.reported.clear();
        self.power_on();
    }

    /// Has the program's words decoded by a player's own encodings. Call it at power-on, before
    /// [`set_fault`](Self::set_fault). It replaces the configuration's extra ops.
    pub fn set_encodings(&mut self, encodings: Encodings) {
        let stock = encodings.as_stock();
        self.config.extra_ops = stock.unwrap_or_else(|| encodings.extra_ops());
        self.memo = stock.is_none().then(|| Memo::new(encodings));
    }

    /// Runs until something happens or [`cycles`](Self::cycles) reaches `cycle_limit`, which
    /// counts from power-on.
    pub fn run(&mut self, cycle_limit: u64) -> Stop {
        // Only its instructions tell when a fitted CPU reads the clock.
        let must_step = self.stop_at_clock_reads && self.knows_instructions();
        match &mut self.processor {
            Processor::Fitted(_) if must_step => self.observe_fitted(cycle_limit, &mut ()),
            Processor::Fitted(cpu) => cpu.run(&mut self.board, &mut self.core, cycle_limit),
            Processor::Ideal(cache) => {
                let mut cache = cache.take().expect("a run does not start another");
                let stop = cache.run(self, cycle_limit);
                self.processor = Processor::Ideal(Some(cache));
                stop
            }
        }
    }

    /// Like [`run`](Self::run), but one instruction at a time, with calls to `observer`.
    pub fn run_observed(&mut self, cycle_limit: u64, observer: &mut impl Observer) -> Stop {
        match self.processor {
            Processor::Ideal(_) => self.interpret(cycle_limit, observer),
            Processor::Fitted(_) => self.observe_fitted(cycle_limit, observer),
        }
    }

    /// Chooses whether runs return [`Stop::ClockRead`] after each `time_0`. At first they do not.
    pub fn set_stop_at_clock_reads(&mut self, stop: bool) {
        self.stop_at_clock_reads = stop;
    }

    /// Makes the engine translate code at first sight, so that short tests reach it.
    pub fn translate_eagerly(&mut self) {
        if let Processor::Ideal(Some(cache)) = &mut self.processor {
            cache.eager = true;
        }
    }

    /// The CPU, if it is a `T`.
    pub fn cpu<T: Cpu>(&self) -> Option<&T> {
        match &self.processor {
            Processor::Ideal(_) => None,
            Processor::Fitted(cpu) => (cpu.as_ref() as &dyn std::any::Any).downcast_ref(),
        }
    }

    /// All that the CPU remembers.
    pub fn core(&self) -> &Core {
        &self.core
    }

    /// The devices.
    pub fn board(&self) -> &Board {
        &self.board
    }

    /// Whether [`registers`](Self::registers) are really the CPU's. A circuit may not show any.
    pub fn has_registers(&self) -> bool {
        !matches!(&self.processor, Processor::Fitted(cpu) if !cpu.has_registers())
    }

    /// The names and the size of those registers.
    pub fn register_file(&self) -> RegisterFile {
        match &self.processor {
            Processor::Ideal(_) => RegisterFile::symphony(),
            Processor::Fitted(cpu) => cpu.register_file(),
        }
    }

    /// Whether it can tell what the program's words mean. A circuit runs them all the same.
    pub fn knows_instructions(&self) -> bool {
        self.memo.as_ref().is_none_or(|memo| !memo.encodings.forms().is_empty())
    }

    /// What the machine was built from.
    pub fn config(&self) -> &Config {
        &self.config
    }

    /// The engine that [`run`](Self::run) really uses.
    pub fn engine(&self) -> Engine {
        match &self.processor {
            Processor::Ideal(Some(cache)) => cache.engine(),
            Processor::Ideal(None) => self.config.engine,
            Processor::Fitted(cpu) => cpu.engine(),
        }
    }

    /// The number of instructions executed since power-on.
    #[inline]
    pub fn cycles(&self) -> u64 {
        self.board.cycles
    }

    /// The address of the next instruction.
    #[inline]
    pub fn pc(&self) -> u32 {
        self.core.pc
    }

    /// Makes the machine go on at `address`.
    pub fn set_pc(&mut self, address: u32) {
        self.core.pc = address;
    }

    /// The next instruction, as a stock word.
    #[inline]
    pub fn next_instruction(&self) -> Instruction {
        self.instruction_at(self.core.pc)
    }

    /// The instruction that memory now has at `address`, as a stock word.
    #[inline]
    pub fn instruction_at(&self, address: u32) -> Instruction {
        let word = self.core.memory.load(address, Width::Word);
        match &self.memo {
            None => Instruction(word),
            Some(_) if word == 0 && self.is_empty_memory(address) => Instruction(0),
            Some(memo) => memo.recall(address, word).unwrap_or_else(|| memo.encodings.decode(word)),
        }
    }

    /// The same for a word that has just been fetched from `address`.
    #[inline(always)]
    pub(crate) fn decode(&mut self, address: u32, word: u32) -> Instruction {
        match &self.memo {
            None => Instruction(word),
            Some(memo) => memo.recall(address, word).unwrap_or_else(|| self.learn(address, word)),
        }
    }

    #[cold]
    fn learn(&mut self, address: u32, word: u32) -> Instruction {
        let is_empty = word == 0 && self.is_empty_memory(address);
        let memo = self.memo.as_mut().filter(|_| !is_empty);
        memo.map_or(Instruction(word), |memo| memo.decode(address, word))
    }

    /// All the registers, from `zr` to `flags`.
    #[inline]
    pub fn registers(&self) -> &[u32; 16] {
        &self.core.registers
    }

    /// One register's value.
    #[inline(always)]
    pub fn register(&self, register: Register) -> u32 {
        self.core.registers[register.index()]
    }

    /// Writes a register. `zr` stays 0.
    #[inline(always)]
    pub fn set_register(&mut self, register: Register, value: u32) {
        self.core.registers[register.index()] = value;
        self.core.registers[0] = 0;
    }

    /// Main memory.
    #[inline]
    pub fn memory(&self) -> &Memory {
        &self.core.memory
    }

    /// Main memory, for writing.
    pub fn memory_mut(&mut self) -> &mut Memory {
        &mut self.core.memory
    }

    /// Persistent memory.
    pub fn persistent(&self) -> &Persistent {
        &self.core.persistent
    }

    /// Persistent memory, for writing or replacing.
    pub fn persistent_mut(&mut self) -> &mut Persistent {
        &mut self.core.persistent
    }

    /// The screen's settings.
    #[inline]
    pub fn screen(&self) -> &Screen {
        &self.board.screens[0]
    }

    /// Every screen's settings. There is at least one, and only a circuit has more.
    pub fn screens(&self) -> &[Screen] {
        &self.board.screens
    }

    /// The memory that one of its screens shows: zeros, if the screen is not linked.
    pub fn memory_shown(&self, screen: &Screen) -> &Memory {
        static NOTHING: LazyLock<Memory> = LazyLock::new(|| Memory::with_room(4096));
        screen.link().and_then(|number| self.core.memory_numbered(number)).unwrap_or(&NOTHING)
    }

    /// The screens that the program has used, or else the first.
    pub fn screens_in_use(&self) -> Vec<&Screen> {
        let used: Vec<_> = self.screens().iter().filter(|screen| screen.is_used()).collect();
        if used.is_empty() { vec![self.screen()] } else { used }
    }

    /// What the screen shows now. Several screens are side by side.
    pub fn picture(&self) -> Picture {
        let screens = self.screens_in_use().into_iter();
        Picture::side_by_side(screens.map(|it| it.picture(self.memory_shown(it))).collect())
    }

    /// Replaces all that is waiting for `in` by a list of values.
    pub fn set_input(&mut self, values: impl Into<Arc<[u32]>>) {
        self.set_peer(Box::new(List { values: values.into(), taken: 0 }));
    }

    /// Replaces all that is waiting for `in` by what `peer` gives.
    pub fn set_peer(&mut self, peer: Box<dyn Peer>) {
        self.board.input = Input::new(peer);
    }

    /// What is at the other end of `in` and `out`.
    pub fn peer(&self) -> &dyn Peer {
        self.board.input.peer.as_ref()
    }

    /// Passes the value of the [`Stop::Output`] that a run has just returned on to the peer.
    pub fn deliver(&mut self, value: u32) {
        self.board.input.peer.receive(self.board.cycles.saturating_sub(1), value);
    }

    /// Queues a value for `in`, ahead of what the peer gives.
    pub fn push_input(&mut self, value: u32) {
        self.board.input.pushed.push_back(value);
    }

    /// Queues a key event, coded for the keyboard's mode. It is dropped if it has no code in
    /// that mode, or if 512 are waiting.
    pub fn send_key(&mut self, event: KeyEvent) {
        if let Some(value) = event.value(self.config.keyboard) {
            self.board.push_key(value);
        }
    }

    /// Queues a key event as `keyboard` will read it: the code, plus 0x100 for a press.
    pub fn send_key_code(&mut self, code: u8, pressed: bool) {
        self.board.push_key(u16::from(pressed) << 8 | u16::from(code));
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
        self.board.time_at(self.board.cycles)
    }

    /// Makes the clock leap, either way, and run on from there.
    pub fn set_time(&mut self, nanoseconds: u64) {
        self.board.clock = Clock::new(self.hz(), self.board.cycles, nanoseconds);
    }

    /// Cycles in a second of emulated time.
    pub fn hz(&self) -> u64 {
        self.board.clock.hz
    }

    /// Changes the CPU's speed from now on, with no leap of the clock. The least is 1.
    pub fn set_hz(&mut self, hz: u64) {
        self.board.clock = Clock::new(hz, self.board.cycles, self.time());
    }
}

impl Clone for Machine {
    fn clone(&self) -> Self {
        Machine {
            board: self.board.clone(),
            core: self.core.clone(),
            processor: match &self.processor {
                Processor::Ideal(_) => Processor::ideal(self.config.engine),
                Processor::Fitted(cpu) => Processor::Fitted(cpu.duplicate()),
            },
            memo: self.memo.as_ref().map(|memo| Memo::new(memo.encodings.clone())),
            program: Arc::clone(&self.program),
            reported: self.reported.clone(),
            ..*self
        }
    }
}

impl std::fmt::Debug for Machine {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Machine")
            .field("pc", &self.core.pc)
            .field("cycles", &self.board.cycles)
            .field("registers", &self.core.registers)
            .finish_non_exhaustive()
    }
}
