//! Runs a netlist on a machine's core and board.

use std::collections::VecDeque;
use std::sync::Arc;

use symphony_circuit::engine::{self, End, Runner};
use symphony_circuit::{self as circuit, Evaluator, Quoted, State};
use symphony_language::Program;
use symphony_machine::{
    Board, Core, Cpu, Encodings, Engine, Memory, Operation, Overwrite, Register, Stop, Store,
    Undefined, Width,
};

use super::devices::{Acting, Looking};
use super::{Slot, Wiring};

/// How often a run looks whether the program has lost its way, in ticks.
const LOOK_EVERY: u64 = 1 << 16;
/// The ticks for which a jump must be fetched again and again to count as a jump to itself. A
/// pipeline is empty by then. A CPU in which nothing else moves ends at once, as idle.
const SELF_JUMP_TICKS: u64 = 64;
/// The most instructions that a pipeline is taken to hold.
const PIPELINE_WORDS: u32 = 8;
/// The most RAMs that are lent to a run without allocating.
const FEW_RAMS: usize = 4;

/// Why a circuit has stopped.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Trouble {
    /// Nothing can change any more.
    Idle,
    /// A halt component was set off. This says which, when, and its text.
    Halt(String),
    /// Two outputs drive different values onto one net. This says which, and when.
    ShortCircuit(String),
}

/// A circuit as a [`Cpu`].
#[derive(Clone)]
pub(crate) struct Wired {
    wiring: Arc<Wiring>,
    runner: Runner,
    /// Its words are the core's, except during a run.
    state: State,
    slots: Vec<Slot>,
    /// The register file's memory, and each register's address in it.
    registers: Option<(usize, [u32; 16])>,
    /// The registers as they were last shown, to notice when the machine's owner sets one.
    shown: [u32; 16],
    /// For a Symphony.
    encodings: Option<Encodings>,
    program_length: u32,
    /// The stops of the last tick that have not been returned yet.
    stops: VecDeque<Stop>,
    trouble: Option<Trouble>,
    /// The first and the last of the latest ticks that left the fetch address as it was.
    stalled: (u64, u64),
    log: Vec<circuit::Store>,
}

impl Wired {
    /// `encodings` are those of the program's ISA, if that is a Symphony or the start of one.
    pub fn new(
        wiring: &Arc<Wiring>,
        engine: Engine,
        program: &Program,
        encodings: Option<Encodings>,
    ) -> Wired {
        let codes = encodings.as_ref().map(Encodings::registers);
        let engine = match engine {
            _ if wiring.is_plain => engine::Engine::Plain,
            Engine::Native => engine::Engine::Native,
            Engine::Interpreter => engine::Engine::Interpreter,
        };
        let mut runner = Runner::new(Arc::clone(&wiring.netlist), engine, wiring.fetch_port());
        runner.end_at_self_jumps(codes.is_some());
        let slots = wiring.slots();
        let registers = match (wiring.register_file().map(|ram| slots[ram]), codes) {
            (Some(Slot::Memory(number @ 1..)), Some(codes)) => {
                Some((number - 1, codes.map(|code| 4 * code)))
            }
            _ => None,
        };
        Wired {
            wiring: Arc::clone(wiring),
            runner,
            state: State::new(&wiring.netlist),
            slots,
            registers,
            shown: [0; 16],
            encodings,
            program_length: program.bytes.len() as u32,
            stops: VecDeque::new(),
            trouble: None,
            stalled: (0, 0),
            log: Vec::new(),
        }
    }

    pub fn wiring(&self) -> &Wiring {
        &self.wiring
    }

    pub fn trouble(&self) -> Option<&Trouble> {
        self.trouble.as_ref()
    }

    /// What [`Undefined::Circuit`] with this number is about.
    pub fn guess(&self, part: u32) -> Option<String> {
        let netlist = &self.wiring.netlist;
        let part = netlist.parts().get(part as usize)?;
        Some(format!("{} {}", netlist.place(part.origin), part.op.choice(part.width)?))
    }

    /// Works out the nets of the coming tick that have these sources.
    pub fn preview(
        &self,
        sources: &[usize],
        evaluator: &mut Evaluator,
        board: &Board,
        core: &Core,
    ) {
        let state = State { tick: board.cycles(), words: core.words.clone(), reported: Vec::new() };
        let rams = self.wiring.netlist.rams().iter().zip(&self.slots);
        let rams = rams.map(|(ram, slot)| match *slot {
            Slot::Memory(0) => &core.memory.bytes()[..ram.size],
            Slot::Memory(number) => &core.other_memories[number - 1].bytes()[..ram.size],
            Slot::Persistent => &core.persistent.bytes()[..ram.size],
        });
        let (netlist, rams) = (&self.wiring.netlist, rams.collect::<Vec<_>>());
        evaluator.preview_sources(netlist, sources, &state, &rams, &Looking(board));
    }

    /// Runs to `limit` or the runner's next end, and queues the stops that this leads to.
    fn advance(&mut self, board: &mut Board, core: &mut Core, limit: u64, logs: bool) {
        self.take_registers(core);
        let mut end = self.turn(board, core, limit, logs, None);
        if end == End::Stop(circuit::Stop::NeedsInput) && self.is_discarding_input(core) {
            end = self.turn(board, core, board.cycles() + 1, logs, Some(0));
        }
        self.show_registers(core);
        let stop = self.stop_for(end, board.cycles(), core);
        self.stops.extend(stop);
    }

    /// `spare_input` is what an input gets if none is waiting.
    fn turn(
        &mut self,
        board: &mut Board,
        core: &mut Core,
        limit: u64,
        logs: bool,
        spare_input: Option<u32>,
    ) -> End {
        let Wired { wiring, runner, state, slots, stops, log, .. } = self;
        state.tick = board.cycles();
        std::mem::swap(&mut state.words, &mut core.words);
        let mut devices = Acting { board, stops, spare_input, screen: wiring.screen };
        let (end, pc) = lend(wiring, slots, core, |rams| {
            let end = match logs {
                true => runner.step(state, rams, &mut devices, Some(log)),
                false => runner.run(state, rams, &mut devices, limit),
            };
            (end, runner.fetch_address(state, rams))
        });
        std::mem::swap(&mut state.words, &mut core.words);
        board.advance(state.tick - board.cycles());
        core.pc = pc.unwrap_or(0) as u32;
        end
    }

    fn stop_for(&mut self, end: End, ticks: u64, core: &Core) -> Option<Stop> {
        let netlist = &self.wiring.netlist;
        let is_at_jump = || matches!(self.operation(core, core.pc), Some((Operation::Jump(_), _)));
        self.trouble = match end {
            End::Stop(circuit::Stop::Limit | circuit::Stop::Output) => {
                return self.is_lost(ticks, core).then_some(Stop::EmptyMemory { address: core.pc });
            }
            End::Stop(circuit::Stop::NeedsInput) => return Some(Stop::NeedsInput),
            End::Stop(circuit::Stop::Choice { part, .. }) => {
                let what = Undefined::Circuit(part as u32);
                return Some(Stop::Undefined { address: core.pc, what });
            }
            End::Stop(circuit::Stop::Halt { part, text }) => {
                let place = netlist.place(netlist.parts()[part].origin);
                let text = if text.is_empty() { text } else { format!(": {}", Quoted(&text)) };
                Some(Trouble::Halt(format!("{place} stopped the run in tick {}{text}", ticks - 1)))
            }
            End::Stop(circuit::Stop::ShortCircuit(short)) => {
                Some(Trouble::ShortCircuit(short.describe(netlist)))
            }
            End::Idle => (!is_at_jump()).then_some(Trouble::Idle),
            End::SelfJump if is_at_jump() => {
                let first = if self.stalled.1 + 1 == ticks { self.stalled.0 } else { ticks };
                self.stalled = (first, ticks);
                if ticks - first < SELF_JUMP_TICKS {
                    return None;
                }
                None
            }
            End::SelfJump => {
                // It takes several ticks for some instructions, so its fetch address tells nothing.
                self.runner.end_at_self_jumps(false);
                return None;
            }
        };
        Some(Stop::Halted)
    }

    /// What a Symphony's instruction at an address does, and its D.
    fn operation(&self, core: &Core, address: u32) -> Option<(Operation, Register)> {
        let encodings = self.encodings.as_ref().filter(|_| self.wiring.fetch_port().is_some())?;
        let instruction = encodings.decode(core.memory.load(address, Width::Word));
        Some((instruction.operation(&encodings.extra_ops()), instruction.d()))
    }

    /// `in zr` wants no value, so it does not wait for one. A pipeline has fetched further by the
    /// time that it reads, so this goes by the last `in` up to the fetch address.
    fn is_discarding_input(&self, core: &Core) -> bool {
        let addresses = (0..PIPELINE_WORDS).map(|back| core.pc.wrapping_sub(4 * back));
        let mut fetched = addresses.filter_map(|address| self.operation(core, address));
        fetched.find(|(operation, _)| *operation == Operation::In)
            == Some((Operation::In, Register::ZR))
    }

    fn is_lost(&self, ticks: u64, core: &Core) -> bool {
        ticks.is_multiple_of(LOOK_EVERY)
            && self.encodings.is_some()
            && core.memory.wrap(core.pc) >= self.program_length
            && core.memory.is_blank_from(core.pc)
    }

    fn take_registers(&mut self, core: &mut Core) {
        if let Some((memory, addresses)) = self.registers.filter(|_| core.registers != self.shown) {
            for (address, value) in addresses.into_iter().zip(core.registers) {
                let value = self.in_order(value);
                core.other_memories[memory].store(address, Width::Word, value);
            }
        }
    }

    #[inline]
    fn show_registers(&mut self, core: &mut Core) {
        if let Some((memory, addresses)) = &self.registers {
            let file = &core.other_memories[*memory];
            core.registers = addresses.map(|address| file.load(address, Width::Word));
            if self.in_order(1) != 1 {
                core.registers = core.registers.map(u32::swap_bytes);
            }
            self.shown = core.registers;
        }
    }

    /// A value as a big-endian word of the register file.
    #[inline]
    fn in_order(&self, value: u32) -> u32 {
        let is_little = |ram| self.wiring.ram(ram).little_endian;
        if self.wiring.cpu_parts.and_then(|cpu_parts| cpu_parts.registers).is_some_and(is_little) {
            value.swap_bytes()
        } else {
            value
        }
    }
}

impl Cpu for Wired {
    fn reset(&mut self, board: &mut Board, core: &mut Core) {
        let (wiring, slots) = (&self.wiring, &self.slots);
        let rams = wiring.netlist.rams().iter().zip(slots);
        let others = rams.filter(|(_, slot)| matches!(slot, Slot::Memory(1..)));
        core.other_memories = others.map(|(ram, _)| Memory::with_room(ram.size as u32)).collect();
        for (ram, bytes) in &wiring.contents {
            if let Slot::Memory(number @ 1..) = slots[*ram] {
                let fitting = &bytes[..bytes.len().min(wiring.ram(*ram).size)];
                core.other_memories[number - 1].write(0, fitting);
            }
        }
        let screens = wiring.netlist.screens().iter().enumerate();
        let shown = screens.filter(|(index, _)| wiring.screen.is_none_or(|only| only == *index));
        board.fit_screens(shown.map(|(_, screen)| match slots[screen.ram?] {
            Slot::Memory(number) => Some(number),
            Slot::Persistent => None,
        }));
        core.words = State::new(&wiring.netlist).words;
        (self.stops, self.trouble, self.shown) = (VecDeque::new(), None, core.registers);
        // No tick: this only finds the first fetch address and the registers.
        self.turn(board, core, 0, false, None);
        self.show_registers(core);
    }

    fn run(&mut self, board: &mut Board, core: &mut Core, limit: u64) -> Stop {
        while self.stops.is_empty() && board.cycles() < limit {
            let next_look = (board.cycles() / LOOK_EVERY + 1) * LOOK_EVERY;
            self.advance(board, core, limit.min(next_look), false);
        }
        self.stops.pop_front().unwrap_or(Stop::Limit)
    }

    fn step(&mut self, board: &mut Board, core: &mut Core, stores: &mut Vec<Overwrite>) -> Stop {
        if self.stops.is_empty() {
            self.advance(board, core, board.cycles() + 1, true);
            let main = self.log.iter().filter(|store| Some(store.ram) == self.wiring.program_ram());
            main.for_each(|store| overwrites(store, stores));
        }
        self.stops.pop_front().unwrap_or(Stop::Limit)
    }

    fn duplicate(&self) -> Box<dyn Cpu> {
        Box::new(self.clone())
    }

    fn has_registers(&self) -> bool {
        self.registers.is_some()
    }

    fn engine(&self) -> Engine {
        match self.runner.engine() {
            engine::Engine::Native => Engine::Native,
            engine::Engine::Interpreter | engine::Engine::Plain => Engine::Interpreter,
        }
    }
}

/// Gives `run` the bytes of each of the netlist's RAMs, in its order.
#[inline]
fn lend<T>(
    wiring: &Wiring,
    slots: &[Slot],
    core: &mut Core,
    run: impl FnOnce(&mut [&mut [u8]]) -> T,
) -> T {
    let (mut main, mut persistent) = (Some(&mut core.memory), Some(&mut core.persistent));
    let mut others = core.other_memories.iter_mut();
    let mut rams = wiring.netlist.rams().iter().zip(slots).map(|(ram, slot)| {
        let bytes = match slot {
            Slot::Memory(0) => main.take().map(Memory::bytes_mut),
            Slot::Memory(_) => others.next().map(Memory::bytes_mut),
            Slot::Persistent => persistent.take().map(|memory| memory.bytes_mut()),
        };
        &mut bytes.expect("each slot has one RAM")[..ram.size]
    });
    if slots.len() > FEW_RAMS {
        return run(&mut rams.collect::<Vec<_>>());
    }
    let mut few: [_; FEW_RAMS] = std::array::from_fn(|_| rams.next().unwrap_or_default());
    run(&mut few[..slots.len()])
}

/// A port's store as the machine's own kinds: whole if it is one of them, else byte by byte.
fn overwrites(store: &circuit::Store, stores: &mut Vec<Overwrite>) {
    let (old, new) = (store.old_bytes(), store.new_bytes());
    let width = match new.len() {
        4 | 8 => Width::Word,
        2 => Width::Half,
        _ => Width::Byte,
    };
    let value = |bytes: &[u8]| bytes.iter().fold(0, |value, &byte| value << 8 | u32::from(byte));
    let size = width.bytes() as usize;
    for (address, (old, new)) in
        (store.address..).step_by(size).zip(old.chunks(size).zip(new.chunks(size)))
    {
        let store = Store { address: address as u32, width, value: value(new) };
        stores.push(Overwrite { store, old: value(old) });
    }
}
