//! The game's check of Symphony's stages, of which "IO Devices" is the fullest: a program runs on
//! the CPU that is being tested and on an ideal one beside it, and the first difference fails the
//! level.

pub(crate) mod aliases;
mod failure;
mod generate;
mod hazard;
mod stage;

use std::ops::Range;

use symphony_files::diagnostic::{Diagnostic, Diagnostics};
use symphony_isa::Isa;
use symphony_language::Program;
use symphony_machine::{
    Config, Engine, Instruction, Key, Machine, Operation, Picture, ProgramTooLarge, Register,
    Snapshot, Stop, Undefined, Width,
};

use symphony_session::circuit::{self, Trouble};
use symphony_session::{Hardware, Hz, StartError};

use crate::attempt::Options;
use crate::campaign::Random;

pub use crate::task::symphony::stage::Stage;
pub use failure::{Cause, Difference, Failure};
pub use hazard::{Hazard, PERSISTENT_END};
pub(crate) use stage::verdict;

/// "IO Devices" is won after this many ticks with no difference.
pub const TICKS: u64 = Stage::DEVICES.ticks();

/// The variant of the default program that is made for the check.
pub const VARIANT: &str = "level";

/// The keys that "IO Devices" presses and releases, all before the first tick.
pub const KEYS: [Key; 12] = {
    use Key::{Down, Right, Up};
    [Down, Right, Down, Right, Right, Up, Right, Right, Up, Right, Right, Down]
};

const MEMORY_COMPARED: Range<usize> = 10_000..11_000;
/// All that the ideal CPU has, and all that is compared.
const PERSISTENT_BYTES: usize = 1000;
/// Before this tick, the input is below this value.
const SMALL_INPUT: u64 = 255;

/// Why the check cannot start.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Unfit {
    /// The CPU cannot run the program.
    #[error(transparent)]
    Start(#[from] StartError),
    /// The program does not fit in the level's memory.
    #[error(transparent)]
    TooLarge(#[from] ProgramTooLarge),
    /// The program's ISA is not stock Symphony's.
    #[error(
        "the game's check of this level knows only stock Symphony's encodings, and this \
         instruction set has others. That says nothing about the CPU"
    )]
    OtherEncodings,
    /// The circuit was built for the opcodes of an older game.
    #[error(
        "its spec.isa is from an older game, in which some of this level's instructions had other \
         opcodes. That says nothing about the CPU"
    )]
    OlderGame,
    /// The CPU shows no registers.
    #[error(
        "the game's check of this level reads the registers from the RAM labelled \
         `Register File`, and this CPU has none"
    )]
    NoRegisters,
}

/// How the check ended.
#[derive(Debug)]
pub struct Outcome {
    /// The level.
    pub stage: Stage,
    /// `None` if the level is won.
    pub failure: Option<Failure>,
    /// Where a circuit's run has rested on a guess at the game's rules.
    pub warnings: Diagnostics,
    /// The screen at the end.
    pub picture: Picture,
}

impl Outcome {
    /// What a player is told if the level is won.
    pub fn victory(&self) -> Option<String> {
        let how =
            if self.stage == Stage::FUNCTIONS { "without a stop" } else { "with no difference" };
        let sentence = || format!("The level is won: {} ticks {how}.", self.stage.ticks());
        self.failure.is_none().then(sentence)
    }
}

/// Runs the whole check of `program` on `hardware`. Now and then `progress` is told the tick.
pub fn run(
    stage: Stage,
    program: &Program,
    hardware: &Hardware,
    Options { hz, engine, seed, .. }: Options,
    mut progress: impl FnMut(u64),
) -> Result<Outcome, Unfit> {
    const STRIDE: u64 = 1000;
    let config = Config { hz: hz.unwrap_or(Hz::DEFAULT).get(), engine, ..Config::default() };
    let mut check = Check::new(stage, program, hardware.machine(program, config)?, seed)?;
    let result = (0..stage.ticks()).step_by(STRIDE as usize).try_for_each(|tick| {
        progress(tick);
        check.run_to(tick + STRIDE)
    });
    let warning = |doubt| Diagnostic::warning(format!("{doubt}; the game may differ"));
    Ok(Outcome {
        stage,
        failure: result.err(),
        warnings: Diagnostics::new(Default::default(), check.doubts.iter().map(warning).collect()),
        picture: check.tested.picture(),
    })
}

/// The check, under way.
#[derive(Debug)]
pub struct Check {
    stage: Stage,
    /// How many are done.
    ticks: u64,
    tested: Machine,
    ideal: Machine,
    /// The two before the first tick.
    start: [Snapshot; 2],
    /// A copy of the ideal persistent memory, which is quicker to compare.
    persistent: Vec<u8>,
    seed: u64,
    random: Random,
    /// The address and word of the last instruction.
    last: (u32, u32),
    /// The components at which the run of a circuit has rested on a guess at the game's rules.
    doubts: Vec<String>,
}

impl Check {
    /// Fails unless the check can run the programs of an ISA.
    pub fn accepts(stage: Stage, isa: &Isa) -> Result<(), Unfit> {
        let is_stock = || isa.as_half_built_symphony().is_ok_and(|it| stage.is_stock_in(&it));
        (!stage.is_in_step() || is_stock()).then_some(()).ok_or(Unfit::OtherEncodings)
    }

    /// `tested` is at power-on, with `program` in its memory. The level's machine is the default
    /// [`Config`], at any speed and date. `seed` chooses the random input, which is the game's for 0.
    pub fn new(
        stage: Stage,
        program: &Program,
        mut tested: Machine,
        seed: u64,
    ) -> Result<Check, Unfit> {
        Check::accepts(stage, program.isa())?;
        if !tested.has_registers() && stage != Stage::FUNCTIONS {
            return Err(Unfit::NoRegisters);
        }
        let config = Config { engine: Engine::Interpreter, ..Config::default() };
        let mut ideal = Machine::new(&program.bytes, config)?;
        for machine in [&mut tested, &mut ideal] {
            if stage != Stage::DEVICES {
                machine.send_key_code(u8::MAX, true);
                continue;
            }
            for key in KEYS {
                machine.press(key);
                machine.release(key);
            }
        }
        let last = (0, ideal.next_instruction().0);
        let (start, persistent) =
            ([tested.snapshot(), ideal.snapshot()], vec![0; PERSISTENT_BYTES]);
        let random = Random::new(seed);
        Ok(Check {
            stage,
            ticks: 0,
            tested,
            ideal,
            start,
            persistent,
            seed,
            random,
            last,
            doubts: Vec::new(),
        })
    }

    /// Goes back to before the first tick, which is far quicker than making another.
    pub fn restart(&mut self) {
        self.tested.restore(&self.start[0]);
        self.ideal.restore(&self.start[1]);
        self.ticks = 0;
        self.persistent.fill(0);
        self.random = Random::new(self.seed);
        self.last = (0, self.ideal.next_instruction().0);
        self.doubts.clear();
    }

    /// The machine that is being tested.
    pub fn machine(&self) -> &Machine {
        &self.tested
    }

    /// The same, to make its clock leap, say.
    pub fn machine_mut(&mut self) -> &mut Machine {
        &mut self.tested
    }

    /// Runs to the end of the level, or to the failure that ends it early.
    pub fn run(&mut self) -> Result<(), Failure> {
        self.run_to(u64::MAX)
    }

    /// The same, but no further than the start of a tick.
    pub fn run_to(&mut self, end: u64) -> Result<(), Failure> {
        let stage = self.stage;
        (self.ticks..end.min(stage.ticks())).try_for_each(|tick| {
            self.ticks = tick + 1;
            let result = if stage.is_in_step() { self.tick(tick) } else { self.tick_alone(tick) };
            result.map_err(|cause| {
                let (address, word) = self.last;
                Failure { stage, tick, address, word, cause }
            })
        })
    }

    /// A tick of a stage that has no ideal CPU.
    fn tick_alone(&mut self, tick: u64) -> Result<(), Cause> {
        let address = self.tested.pc();
        self.last = (address, self.tested.memory().load(address, Width::Word));
        if self.stage == Stage::FUNCTIONS {
            self.run_tested(tick, [2, 5, 1][tick.min(2) as usize])?;
            return Ok(());
        }
        self.run_tested(tick, 10)?;
        let (number, expected) = aliases::WANTED[tick as usize];
        let register = Register::new(number);
        match self.tested.register(register) {
            found if found == expected => Ok(()),
            found => Err(Difference::Register { register, expected, found }.into()),
        }
    }

    fn tick(&mut self, tick: u64) -> Result<(), Cause> {
        if self.stage == Stage::DEVICES && self.tested.screen().link() != Some(0) {
            return Err(Difference::ScreenLink.into());
        }
        // A wrong address is found in the tick that fetches from it, and is the last one's doing.
        // The circuit's has wrapped round by then, and the ideal one never does.
        let (expected, found) = (self.ideal.pc(), self.ideal.memory().wrap(self.tested.pc()));
        if expected >= self.ideal.memory().size() {
            return Err(Cause::Program(Hazard::FarFetch(expected)));
        } else if expected != found {
            return Err(Difference::ProgramCounter { expected, found }.into());
        }
        let instruction = self.ideal.next_instruction();
        self.last = (expected, instruction.0);
        if let Some(hazard) = Hazard::of(&self.ideal, instruction) {
            return Err(Cause::Program(hazard));
        }
        let (time, input) = (self.tested.time(), self.draw_input(tick));
        let found = self.run_tested(tick, input)?;
        if let Some(expected) = self.run_ideal(tick, input, time)?.filter(|&it| found != Some(it)) {
            return Err(Difference::Output { expected, found }.into());
        }
        self.difference().map_or(Ok(()), |difference| Err(difference.into()))
    }

    /// Gives the value that came from `out`, if any did.
    fn run_tested(&mut self, tick: u64, input: u32) -> Result<Option<u32>, Difference> {
        self.tested.set_input([input]);
        let mut output = None;
        loop {
            match self.tested.run(tick + 1) {
                Stop::Limit | Stop::UnknownOp { .. } => return Ok(output),
                Stop::Output(value) => output = Some(value),
                Stop::Undefined { what: Undefined::Circuit(part), .. } => {
                    self.doubts.extend(circuit::guess(&self.tested, part));
                }
                Stop::Halted => match circuit::trouble(&self.tested) {
                    Some(Trouble::Halt(why) | Trouble::ShortCircuit(why)) => {
                        return Err(Difference::Stopped(why.clone()));
                    }
                    _ if self.tested.cycles() <= tick => return Ok(output),
                    _ => {}
                },
                _ => {}
            }
        }
    }

    /// Gives the output. As in the game, the instruction comes from the tested CPU's memory, so a
    /// wrong store into code leads both astray alike.
    fn run_ideal(&mut self, tick: u64, input: u32, time: u64) -> Result<Option<u32>, Difference> {
        let (address, own) = self.last;
        let fetched = Instruction(self.tested.memory().load(address, Width::Word));
        if fetched.0 != own {
            if Hazard::of(&self.ideal, fetched).is_some() {
                return Err(Difference::Code { expected: own, found: fetched.0 });
            }
            self.ideal.memory_mut().store(address, Width::Word, fetched.0);
        }
        let operation = operation(fetched);
        match operation {
            Operation::In => self.ideal.push_input(input),
            Operation::Time0 => self.ideal.set_time(time),
            _ => {}
        }
        let stop = self.ideal.run_observed(tick + 1, &mut ());
        if fetched.0 != own {
            self.ideal.memory_mut().store(address, Width::Word, own);
        }
        if operation == Operation::PersistentStore {
            self.persistent = self.ideal.persistent().read(0, PERSISTENT_BYTES);
        }
        Ok(if let Stop::Output(value) = stop { Some(value) } else { None })
    }

    /// The first difference in what the two remember.
    fn difference(&self) -> Option<Difference> {
        let (ideal, tested) = (&self.ideal, &self.tested);
        if let Some((index, expected, found)) = first(ideal.registers(), tested.registers()) {
            return Some(Difference::Register { register: Register::new(index), expected, found });
        }
        let (start, bytes) =
            (MEMORY_COMPARED.start as u32, &ideal.memory().bytes()[MEMORY_COMPARED]);
        // A memory that is smaller than that wraps round, which is slower to read.
        if tested.memory().bytes().get(MEMORY_COMPARED) != Some(bytes)
            && let Some((index, expected, found)) =
                first(bytes, &tested.memory().read(start, bytes.len()))
        {
            return Some(Difference::Memory { address: start + index, expected, found });
        }
        let bytes = tested.persistent().read(0, PERSISTENT_BYTES);
        if let Some((address, expected, found)) = first(&self.persistent, &bytes) {
            return Some(Difference::Persistent { address, expected, found });
        }
        let compared = match self.stage {
            Stage::DEVICES if ideal.screen() != tested.screen() => 0..8,
            Stage::NAND => 3..4,
            _ => return None,
        };
        let [ideal, tested] = [ideal, tested].map(|it| it.screen().settings());
        let (index, expected, found) = first(&ideal[compared.clone()], &tested[compared.clone()])?;
        Some(Difference::ScreenSetting { number: compared.start as u32 + index, expected, found })
    }

    /// What `in` reads in a tick. Each tick draws a value, whether or not it is read.
    fn draw_input(&mut self, tick: u64) -> u32 {
        self.random.below(if tick < SMALL_INPUT { SMALL_INPUT } else { u32::MAX.into() }) as u32
    }
}

/// What an instruction does on stock Symphony.
#[inline]
fn operation(instruction: Instruction) -> Operation {
    instruction.operation(&Default::default())
}

/// Where two lists first differ, and what each has there.
#[inline]
fn first<T: Copy + PartialEq>(ideal: &[T], tested: &[T]) -> Option<(u32, T, T)> {
    if ideal == tested {
        return None;
    }
    let mut pairs = (0..).zip(ideal.iter().zip(tested));
    pairs.find(|(_, (a, b))| a != b).map(|(index, (&a, &b))| (index, a, b))
}
