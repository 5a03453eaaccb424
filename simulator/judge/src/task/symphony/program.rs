//! A test program, and what a right CPU does in each of its ticks.
//!
//! A program is written as the steps that are executed, and each is laid down where the program
//! counter then points. So any step can be taken out, jumps too, and a program remains.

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

/// What programs are written for.
#[derive(Clone, Debug)]
pub struct Spec {
    pub language: Language,
    pub main: AddressSpace,
    pub persistent: AddressSpace,
}

/// The addresses of a memory.
#[derive(Clone, Copy, Debug)]
pub struct AddressSpace {
    /// A power of two.
    pub size: u32,
    /// Whether larger addresses are known to wrap at that size.
    wraps: bool,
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
    /// What it reads from a device, or from main memory that nothing has touched yet.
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

#[derive(Clone, Debug, Default)]
pub struct Program {
    pub ticks: Vec<Tick>,
    /// The bytes that main memory starts with, besides the instructions.
    pub data: Vec<(u32, u8)>,
    keys: Vec<u16>,
    inputs: Vec<u32>,
}

impl Program {
    /// Leaves out the steps that the language lacks, or whose outcome is left open.
    pub fn new(steps: impl IntoIterator<Item = Step>, spec: &Spec) -> Program {
        let mut cpu = ReferenceCpu::default();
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
        cpu.program
    }

    /// Whether a CPU that only counts through its memory would fail it.
    pub fn is_telling(&self) -> bool {
        // A store of 0 changes nothing, and the last jump's target is never fetched.
        let is_seen = |it: Effect| !matches!(it, Effect::Store { value: 0, .. });
        self.ticks.iter().any(|tick| tick.effect.is_some_and(is_seen))
            || self.ticks.windows(2).any(|it| it[1].address != it[0].address.wrapping_add(4))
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

    /// Both of the clock's halves change in every tick.
    fn time(&self, tick: usize) -> u64 {
        match self.ticks.get(tick) {
            Some(tick) if tick.form() == Form::TIME_0 => tick.step.given,
            _ => (tick as u64).wrapping_mul(0x1_0000_0001).wrapping_add(0x1886_7251_EDFA_0000),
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
    /// `None` for the bytes of instructions, which no step may touch.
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
            Operation::Time0 => (result, self.latch) = (Some(given as u32), (given >> 32) as u32),
            Operation::Time1 => result = Some(self.latch),
            Operation::Counter => result = Some(address),
            Operation::Alu(AluOp::Lsl | AluOp::Lsr | AluOp::Asr) if b >= 32 => return None,
            Operation::Alu(AluOp::Extra(ExtraOp::Div | ExtraOp::Mod)) if b == 0 => return None,
            Operation::Alu(op) => result = Some(op.apply(a, b)),
            Operation::Jump(condition) if condition.holds(a) => {
                // With less memory, a narrower program counter is as good.
                if b >= spec.main.size && spec.main.size < FULL_MEMORY {
                    return None;
                }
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
                let range = self.data(spec, b, width.bytes())?;
                let value = a & u32::MAX >> (32 - 8 * width.bytes());
                effect = Some(Effect::Store { address: range.start, width, value });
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

    /// The bytes of an access to main memory, if they hold no instruction.
    fn data(&self, spec: &Spec, address: u32, bytes: u32) -> Option<Range<u32>> {
        let is_code = |at| self.main.get(&at) == Some(&None);
        spec.main.range(address, bytes).filter(|range| !range.clone().any(is_code))
    }
}
