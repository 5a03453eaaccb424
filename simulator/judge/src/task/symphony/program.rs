//! A test program, and what a right CPU does in each of its ticks.
//!
//! A program is written as the steps that are executed, and each is laid down where the program
//! counter then points. So any step can be taken out, jumps too, and a program remains.

use std::iter::{once, repeat_n};
use std::ops::Range;

use rustc_hash::FxHashMap;
use symphony_machine::{AluOp, ExtraOp, Instruction, Operand, Operation, Width};

use super::language::Language;
use crate::task::{Case, Setting};
use symphony_instructions::Form;

/// The campaign's size of both memories.
pub const FULL_MEMORY: u32 = 1 << 24;

/// A program with more steps is a run of idle ones, for the program counter. It is not shortened.
pub const LONG: usize = 200;

/// The instructions that a pipeline is taken to fetch ahead, at most.
pub const DEPTH: usize = 6;

/// As a store's [`Step::given`], lets it overwrite instructions that have been executed.
pub const OVER_CODE: u64 = u64::MAX;

/// The clock's value in the first tick.
const EPOCH: u64 = 0x1886_7251_EDFA_0000;

/// When a CPU must do what it does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Timing {
    /// An instruction in each tick.
    #[default]
    InStep,
    /// In any tick, but in the program's order.
    InOrder,
}

/// What programs are written for.
#[derive(Clone, Debug)]
pub struct Spec {
    pub language: Language,
    pub main: AddressSpace,
    pub persistent: AddressSpace,
    pub timing: Timing,
    /// Whether `counter` is checked above the top of memory too. A right CPU need not keep those bits.
    pub has_whole_counter: bool,
}

impl Spec {
    pub fn in_order(&self) -> Spec {
        Spec { timing: Timing::InOrder, ..self.clone() }
    }

    /// An instruction that does nothing.
    fn idle(&self) -> Instruction {
        let form = [Form::NOP, Form::OR, Form::ADD].into_iter().find(|&it| self.language.has(it));
        form.unwrap_or(Form::NAND).with(0, 0, 0)
    }
}

/// The addresses of a memory.
#[derive(Clone, Copy, Debug)]
pub struct AddressSpace {
    /// A power of two.
    pub size: u32,
    /// Whether larger addresses are known to wrap at that size.
    pub wraps: bool,
}

impl AddressSpace {
    pub fn new(bytes: usize) -> AddressSpace {
        let size = 1 << bytes.clamp(1, FULL_MEMORY as usize).ilog2();
        AddressSpace { size, wraps: size as usize == bytes }
    }

    /// The first bytes of a memory whose size is not known.
    pub fn part_of_unknown(bytes: usize) -> AddressSpace {
        AddressSpace { wraps: false, ..AddressSpace::new(bytes) }
    }

    /// The bytes of an access, unless it is open what a right CPU does with it.
    fn range(self, address: u32, bytes: u32) -> Option<Range<u32>> {
        let start = address % self.size;
        ((self.wraps || start == address) && start + bytes <= self.size)
            .then_some(start..start + bytes)
    }
}

/// An instruction to execute.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Step {
    pub instruction: Instruction,
    /// What it reads from a device, or from main memory that nothing has touched yet. For a jump
    /// it chooses the [`Decoy`].
    pub given: u64,
}

/// What can be seen of a tick from outside the CPU.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    Output(u64),
    Setting(Setting),
    Store { address: u32, width: Width, value: u32 },
}

/// A step as a right CPU does it.
#[derive(Clone, Copy, Debug)]
pub struct Tick {
    pub step: Step,
    pub address: u32,
    /// In the player's encoding.
    pub word: u32,
    pub a: u32,
    pub b: u32,
    pub result: Option<u32>,
    pub effect: Option<Effect>,
    /// After the step.
    pub registers: [u32; 16],
    pub next: u32,
}

impl Tick {
    pub fn form(&self) -> Form {
        Form::of(self.step.instruction)
    }
}

/// An instruction behind a taken jump, which a pipeline fetches and must not execute.
#[derive(Clone, Copy, Debug)]
pub struct Decoy {
    pub instruction: Instruction,
    pub address: u32,
    pub word: u32,
}

impl Decoy {
    /// One for each thing that a flush must prevent: an output, a store, a result and a jump.
    pub fn instructions() -> [Instruction; 4] {
        [
            Form::OUT.immediate().with(0, 0, 0xBAD),
            Form::STORE_32.immediate().with(0, 3, 0xBAD0),
            Form::NAND.with(1, 0, 0),
            Form::JMP.immediate().with(0, 0, 0xBAD0),
        ]
    }
}

#[derive(Clone, Debug, Default)]
pub struct Program {
    pub timing: Timing,
    pub decoys: Vec<Decoy>,
    pub ticks: Vec<Tick>,
    /// The bytes that main memory starts with, besides the instructions.
    pub data: Vec<(u32, u8)>,
    keys: Vec<u16>,
    inputs: Vec<u32>,
    /// Where the clock stands still, for a CPU that may read it in any tick.
    stopped_clock: Option<u64>,
}

impl Program {
    /// Leaves out the steps that the language lacks, or whose outcome is left open.
    pub fn new(steps: impl IntoIterator<Item = Step>, spec: &Spec) -> Program {
        let mut cpu = ReferenceCpu::default();
        cpu.program.timing = spec.timing;
        for step in steps {
            let code = spec.main.range(cpu.pc, 4);
            let Some(code) = code.filter(|it| !it.clone().any(|at| cpu.main.contains_key(&at)))
            else {
                break;
            };
            cpu.main.extend(code.clone().map(|at| (at, None)));
            match cpu.execute(step, spec) {
                Some(tick) => cpu.program.ticks.push(tick),
                None => code.for_each(|at| _ = cpu.main.remove(&at)),
            }
        }
        if spec.timing == Timing::InOrder && !cpu.lay_out_for_prefetch(spec) {
            let mut steps = cpu.program.steps();
            if steps.pop().is_some() {
                return Program::new(steps, spec);
            }
        }
        cpu.program
    }

    /// Whether a CPU that only counts through its memory would fail it.
    pub fn is_telling(&self) -> bool {
        // A store of 0 changes nothing, and the last jump's target is never fetched.
        let is_seen = |it: Effect| !matches!(it, Effect::Store { value: 0, .. });
        self.ticks.iter().any(|tick| tick.effect.is_some_and(is_seen))
            || self.ticks.windows(2).any(|it| it[1].address != it[0].address.wrapping_add(4))
    }

    /// The same with so many idle instructions after each one.
    pub fn spaced(&self, gap: usize, spec: &Spec) -> Program {
        let idle = Step { instruction: spec.idle(), given: 0 };
        let followed = |tick: &Tick| once(tick.step).chain(repeat_n(idle, gap));
        Program::new(self.ticks.iter().flat_map(followed), spec)
    }

    pub fn steps(&self) -> Vec<Step> {
        self.ticks.iter().map(|tick| tick.step).collect()
    }
}

impl Case for Program {
    fn ticks(&self) -> usize {
        self.ticks.len()
    }

    fn input(&self, _: usize, taken: usize) -> u64 {
        self.inputs.get(taken).copied().unwrap_or(0).into()
    }

    fn keys(&self) -> &[u16] {
        &self.keys
    }

    /// Both of the clock's halves change in every tick, for a CPU that is in step.
    fn time(&self, tick: usize) -> u64 {
        match self.ticks.get(tick) {
            _ if self.timing == Timing::InOrder => self.stopped_clock.unwrap_or(EPOCH),
            Some(tick) if tick.form() == Form::TIME_0 => tick.step.given,
            _ => (tick as u64).wrapping_mul(0x1_0000_0001).wrapping_add(EPOCH),
        }
    }
}

/// A right CPU that fills its memory as it goes.
#[derive(Default)]
struct ReferenceCpu {
    program: Program,
    pc: u32,
    registers: [u32; 16],
    latch: u32,
    /// `None` for the bytes of instructions, which hardly a step may touch.
    main: FxHashMap<u32, Option<u8>>,
    persistent: FxHashMap<u32, u8>,
    keys_ran_out: bool,
}

fn bytes(value: u32, range: Range<u32>) -> impl Iterator<Item = (u32, u8)> {
    range.rev().zip(value.to_le_bytes())
}

impl ReferenceCpu {
    /// Changes nothing if it gives `None`.
    fn execute(&mut self, step: Step, spec: &Spec) -> Option<Tick> {
        let Step { instruction, given } = step;
        if !spec.language.has(Form::of(instruction)) {
            return None;
        }
        let (word, address) = (spec.language.encodings.encode(instruction)?, self.pc);
        let a = self.registers[instruction.a().index()];
        let b = match instruction.b() {
            Operand::Register(register) => self.registers[register.index()],
            Operand::Immediate(value) => value.into(),
        };
        let (mut result, mut effect, mut next) = (None, None, address.wrapping_add(4));
        match Form::of(instruction).operation() {
            Operation::Nop => {}
            Operation::In => {
                self.program.inputs.push(given as u32);
                result = Some(given as u32);
            }
            Operation::Out => effect = Some(Effect::Output(b.into())),
            Operation::Keyboard => {
                let event = given as u16 & 0x1FF;
                self.keys_ran_out |= event == 0;
                self.program.keys.extend((!self.keys_ran_out).then_some(event));
                result = Some(if self.keys_ran_out { 0 } else { event.into() });
            }
            Operation::Screen if a < 8 => {
                effect = Some(Effect::Setting(Setting { number: a as u8, value: b.into() }));
            }
            Operation::Time0 => {
                let time = match spec.timing {
                    Timing::InStep => given,
                    Timing::InOrder => *self.program.stopped_clock.get_or_insert(given),
                };
                (result, self.latch) = (Some(time as u32), (time >> 32) as u32);
            }
            Operation::Time1 => result = Some(self.latch),
            Operation::Counter if address < spec.main.size || spec.has_whole_counter => {
                result = Some(address)
            }
            Operation::Alu(AluOp::Lsl | AluOp::Lsr | AluOp::Asr) if b >= 32 => return None,
            Operation::Alu(AluOp::Extra(ExtraOp::Div | ExtraOp::Mod)) if b == 0 => return None,
            Operation::Alu(op) => result = Some(op.apply(a, b)),
            Operation::Jump(condition) if condition.holds(a) => {
                self.data(spec, b, 4)?;
                next = b;
            }
            Operation::Jump(_) => {}
            Operation::Load(width) => {
                let range = self.data(spec, b, width.bytes())?;
                for (at, byte) in bytes(given as u32, range.clone()) {
                    self.main.entry(at).or_insert_with(|| {
                        self.program.data.push((at, byte));
                        Some(byte)
                    });
                }
                let byte = |at| u32::from(self.main[&at].unwrap_or(0));
                result = Some(range.fold(0, |value, at| value << 8 | byte(at)));
            }
            Operation::Store(width) => {
                let range = match given {
                    OVER_CODE => spec.main.range(b, width.bytes())?,
                    _ => self.data(spec, b, width.bytes())?,
                };
                let value = a & u32::MAX >> (32 - 8 * width.bytes());
                effect = Some(Effect::Store { address: range.start, width, value });
                if spec.timing == Timing::InOrder {
                    // Only a change shows when the store is done.
                    let fresh = bytes(a ^ 0xA5A5_A5A5, range.clone())
                        .filter(|it| !self.main.contains_key(&it.0));
                    self.program.data.extend(fresh);
                }
                self.main.extend(bytes(a, range).map(|(at, byte)| (at, Some(byte))));
            }
            Operation::PersistentLoad => {
                let byte = |at| u32::from(self.persistent.get(&at).copied().unwrap_or(0));
                let range = spec.persistent.range(b, 4)?;
                result = Some(range.fold(0, |value, at| value << 8 | byte(at)));
            }
            Operation::PersistentStore => {
                self.persistent.extend(bytes(a, spec.persistent.range(b, 4)?));
            }
            _ => return None,
        }
        if let Some(value) = result {
            self.registers[instruction.d().index()] = value;
            self.registers[0] = 0;
        }
        self.pc = next;
        Some(Tick { step, address, word, a, b, result, effect, registers: self.registers, next })
    }

    /// Puts idle instructions after the last step, and decoys behind each taken jump. Gives whether
    /// there is room for the former.
    fn lay_out_for_prefetch(&mut self, spec: &Spec) -> bool {
        let encode = |it| spec.language.encodings.encode(it);
        let idle = encode(spec.idle()).unwrap_or(0);
        let tail = self.claim(spec, self.pc);
        self.program.data.extend(tail.iter().flat_map(|&at| bytes(idle, at..at + 4)));
        for index in 0..self.program.ticks.len() {
            let Tick { step, address, next, .. } = self.program.ticks[index];
            let (behind, all) = (address.wrapping_add(4), Decoy::instructions());
            let instruction = all[(step.given % all.len() as u64) as usize];
            if next != behind
                && spec.language.has(Form::of(instruction))
                && let Some(word) = encode(instruction)
            {
                let places = self.claim(spec, behind).into_iter();
                self.program.decoys.extend(places.map(|address| Decoy {
                    instruction,
                    address,
                    word,
                }));
            }
        }
        tail.len() == DEPTH
    }

    /// Takes up to [`DEPTH`] words from an address on, as far as nothing has touched them.
    fn claim(&mut self, spec: &Spec, from: u32) -> Vec<u32> {
        let take = |n| {
            let word = spec.main.range(from.wrapping_add(4 * n), 4)?;
            word.clone().all(|at| !self.main.contains_key(&at)).then(|| {
                self.main.extend(word.clone().map(|at| (at, None)));
                word.start
            })
        };
        (0..DEPTH as u32).map_while(take).collect()
    }

    /// The bytes of an access to main memory, if they hold no instruction.
    fn data(&self, spec: &Spec, address: u32, bytes: u32) -> Option<Range<u32>> {
        let is_code = |at| self.main.get(&at) == Some(&None);
        spec.main.range(address, bytes).filter(|range| !range.clone().any(is_code))
    }
}
