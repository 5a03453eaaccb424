//! A program on a machine, playing a script and recording one.

mod rewind;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::time::Duration;

use symphony_isa::{disassemble_first, disassemble_word};
use symphony_language::Program;
use symphony_machine::{
    Config, Engine, KeyEvent, Machine, MemorySize, Observer, Standing, Stop, Width,
};

pub(crate) use self::rewind::Mark;
use crate::circuit::{self, Trouble};
use crate::rate::Pace;
use crate::script::{Action, When, fingerprint};
use crate::{Ending, Hardware, Hz, Script, StartError, Warning};

/// No more warnings than this come from one session.
const MAX_WARNINGS: usize = 100;

/// How far to run, counted from the start of the session. The nearer bound holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limit {
    /// In cycles.
    pub cycles: u64,
    /// In emulated time.
    pub time: Duration,
}

impl Limit {
    /// No bound.
    pub const NONE: Limit = Limit { cycles: u64::MAX, time: Duration::MAX };

    /// This limit, but no further than `cycles`.
    #[must_use]
    pub fn or_cycles(self, cycles: u64) -> Limit {
        Limit { cycles: self.cycles.min(cycles), ..self }
    }

    /// This limit, but no further than `time`.
    #[must_use]
    pub fn or_time(self, time: Duration) -> Limit {
        Limit { time: self.time.min(time), ..self }
    }
}

/// Why a [`Session`] stopped running. Running again carries on from there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    /// The limit has been reached.
    Limit,
    /// The program sent a value to `out`.
    Output(u32),
    /// The program did something that the game leaves open, for the first time on that line.
    Warning(Warning),
    /// The script reset the machine, or a level did for its next test. The machine's own cycle count
    /// starts again.
    Reset,
    /// An observer asked to stop, or the machine was asked to stop at clock reads.
    Interrupted,
    /// The run is over.
    Ended(Ending),
}

/// A program on a machine. Whatever is [applied](Session::apply) to it is recorded.
#[derive(Clone, Debug)]
pub struct Session {
    program: Arc<Program>,
    machine: Machine,
    /// Steps to come, by cycle and then by rank.
    pending: BTreeMap<(u64, i64), Action>,
    planned: i64,
    recording: Script,
    cycles_before_reset: u64,
    pace: Pace,
    /// Source lines as file and number, or addresses that have no line.
    warned: BTreeSet<(Option<usize>, u32)>,
}

impl Session {
    /// A machine at power-on, built for the program's ISA and manifest and set up by `script`. It
    /// refuses an ISA that the CPU cannot run.
    pub fn start(
        program: Arc<Program>,
        script: &Script,
        engine: Engine,
        hardware: &Hardware,
    ) -> Result<Session, StartError> {
        let mut config = Config { engine, ..Session::config(&program, script) };
        if let Hardware::Circuit(wiring) = hardware {
            config.keyboard = script.keyboard.or(wiring.keyboard()).unwrap_or_default();
        }
        for (_, action) in &script.steps {
            if let Action::Key(KeyEvent { key, .. }) | Action::Hold(key, _) = action {
                key.check(config.keyboard)?;
            }
        }
        let machine = hardware.machine(&program, config)?;
        Ok(Session::with_machine(machine, program, script))
    }

    /// `machine` is at power-on, with `program` in its memory.
    pub fn with_machine(mut machine: Machine, program: Arc<Program>, script: &Script) -> Session {
        let config = *machine.config();
        *machine.persistent_mut() = script.persistent.clone();
        machine.set_input(script.input.as_slice());
        let hz = Hz::clamped(config.hz);
        let recording = Script {
            program: Some(fingerprint(&program.bytes)),
            keyboard: Some(config.keyboard),
            hz: Some(hz),
            clock: Some(config.start_time),
            memory: Some(config.memory),
            resolutions: Some(config.resolutions),
            persistent: script.persistent.clone(),
            input: script.input.clone(),
            steps: Vec::new(),
        };
        let steps = (0..).zip(script.schedule());
        Session {
            program,
            machine,
            pending: steps.map(|(rank, (cycle, action))| ((cycle, rank), action)).collect(),
            planned: 0,
            recording,
            cycles_before_reset: 0,
            pace: Pace::new(hz),
            warned: BTreeSet::new(),
        }
    }

    /// The machine that a program and a script ask for.
    pub fn config(program: &Program, script: &Script) -> Config {
        let default = Config::default();
        let fitting = |bytes: u32| MemorySize::new(u64::from(bytes).next_power_of_two()).ok();
        let memory = script.memory.or(program.settings.memory.and_then(fitting));
        Config {
            memory: memory.unwrap_or(default.memory),
            resolutions: script.resolutions.unwrap_or(default.resolutions),
            keyboard: script.keyboard.unwrap_or(default.keyboard),
            hz: script.hz.unwrap_or(Hz::DEFAULT).get(),
            start_time: script.clock.unwrap_or(default.start_time),
            ..default
        }
    }

    /// The program.
    pub fn program(&self) -> &Arc<Program> {
        &self.program
    }

    /// The machine.
    pub fn machine(&self) -> &Machine {
        &self.machine
    }

    /// The machine, for changes that the recording will not have.
    pub fn machine_mut(&mut self) -> &mut Machine {
        &mut self.machine
    }

    /// What memory now has at `address`, as assembly.
    pub fn disassemble(&self, address: u32) -> String {
        const LONGEST: usize = 16;
        let (isa, memory) = (self.program.isa(), self.machine.memory());
        if self.machine.knows_instructions() {
            return disassemble_word(isa, memory.load(address, Width::Word));
        }
        let bytes = memory.read(address, LONGEST);
        let has_isa = circuit::wiring(&self.machine).is_none_or(|wiring| wiring.has_isa);
        let text = has_isa.then(|| disassemble_first(isa, &bytes)).flatten();
        text.unwrap_or_else(|| format!("bytes {:08x}", memory.load(address, Width::Word)))
    }

    /// The cycles run, across resets.
    pub fn cycles(&self) -> u64 {
        self.cycles_before_reset + self.machine.cycles()
    }

    /// How long those cycles took. Leaps of the clock do not count.
    pub fn elapsed(&self) -> Duration {
        self.pace.time_at(self.cycles())
    }

    /// The speed.
    pub fn hz(&self) -> Hz {
        self.pace.hz
    }

    /// How the level stands, if the machine's [peer](Machine::set_peer) is one.
    pub fn standing(&self) -> Option<Standing> {
        self.machine.peer().standing(self.machine.cycles())
    }

    /// The same for a player: a clause, and then any lines that show the level's state.
    pub fn describe_level(&self) -> Vec<String> {
        self.machine.peer().describe(self.machine.cycles())
    }

    /// Counts the cycles from the last reset, as if a level's earlier tests had not been run.
    pub fn forget_earlier_tests(&mut self) {
        self.cycles_before_reset = 0;
    }

    /// Whether the run has got as far as `limit`.
    pub fn has_reached(&self, limit: Limit) -> bool {
        self.cycles() >= self.cycle_of(limit)
    }

    /// Whether the script has steps to come.
    pub fn is_scripted(&self) -> bool {
        !self.pending.is_empty()
    }

    /// A script that gives this run again, up to now.
    pub fn recording(&self) -> Script {
        let mut recording = self.recording.clone();
        recording.steps.push((When::Cycle(self.cycles()), Action::End));
        recording
    }

    /// Does something to the machine now. [`Action::End`] takes effect at the next run.
    pub fn apply(&mut self, action: Action) {
        match action {
            Action::Key(event) => self.machine.send_key(event),
            Action::Hold(key, time) => {
                self.plan(time, Action::Key(KeyEvent { key, pressed: false }));
                return self.apply(Action::Key(KeyEvent { key, pressed: true }));
            }
            Action::Code(code, pressed) => self.machine.send_key_code(code, pressed),
            Action::HoldCode(code, time) => {
                self.plan(time, Action::Code(code, false));
                return self.apply(Action::Code(code, true));
            }
            Action::Leap(nanos) => {
                self.machine.set_time(self.machine.time().wrapping_add_signed(nanos));
            }
            Action::Hz(hz) => {
                self.machine.set_hz(hz.get());
                self.pace = self.pace.changed(self.cycles(), hz);
            }
            Action::Reset => self.reset(),
            Action::End => return self.plan(Duration::ZERO, action),
        }
        self.recording.steps.push((When::Cycle(self.cycles()), action));
    }

    /// Runs until `limit` or an event.
    pub fn run(&mut self, limit: Limit) -> Event {
        self.play(limit, Machine::run)
    }

    /// Like [`run`](Self::run), with calls to `observer`.
    pub fn run_observed(&mut self, limit: Limit, observer: &mut impl Observer) -> Event {
        self.play(limit, |machine, cycles| machine.run_observed(cycles, observer))
    }

    pub(crate) fn stopping_at_clock_reads<T>(&mut self, run: impl FnOnce(&mut Self) -> T) -> T {
        self.machine.set_stop_at_clock_reads(true);
        let result = run(self);
        self.machine.set_stop_at_clock_reads(false);
        result
    }

    fn play(&mut self, limit: Limit, mut run: impl FnMut(&mut Machine, u64) -> Stop) -> Event {
        loop {
            let now = self.cycles();
            while let Some(step) = self.pending.first_entry().filter(|step| step.key().0 <= now) {
                match step.remove() {
                    Action::End => return Event::Ended(Ending::Script),
                    Action::Reset => {
                        self.apply(Action::Reset);
                        return Event::Reset;
                    }
                    action => self.apply(action),
                }
            }
            let deadline = match self.standing() {
                None => u64::MAX,
                Some(Standing::Open { deadline }) => deadline,
                Some(Standing::Passed) => {
                    self.reset();
                    return Event::Reset;
                }
                Some(Standing::Won) => return Event::Ended(Ending::LevelWon),
                Some(Standing::Lost { cycle }) => {
                    let cycle = self.cycles_before_reset + cycle;
                    return Event::Ended(Ending::LevelLost { cycle });
                }
            };
            if self.has_reached(limit) {
                return Event::Limit;
            }
            let next_step = self.pending.first_key_value().map_or(u64::MAX, |(key, _)| key.0);
            let until = self.cycle_of(limit).min(next_step) - self.cycles_before_reset;
            let stop = run(&mut self.machine, until.min(deadline));
            // An `in` may have lost the level on the way, and then nothing after it counts.
            let is_void = matches!(self.standing(),
                Some(Standing::Lost { cycle }) if cycle < self.machine.cycles());
            if !is_void && let Some(event) = self.handle(stop) {
                return event;
            }
        }
    }

    fn handle(&mut self, stop: Stop) -> Option<Event> {
        let address = self.machine.memory().wrap(self.machine.pc());
        let ending = match stop {
            Stop::Limit => return None,
            Stop::Output(value) => {
                self.machine.deliver(value);
                return Some(Event::Output(value));
            }
            Stop::ClockRead | Stop::Observer => return Some(Event::Interrupted),
            Stop::Undefined { address, what } => {
                let line = self.program.place(address).map(|place| place.line);
                let key = line.map_or((None, address), |line| (Some(line.file), line.number));
                let is_new = self.warned.len() < MAX_WARNINGS && self.warned.insert(key);
                return is_new.then_some(Event::Warning(Warning { address, what }));
            }
            Stop::NeedsInput if self.recording.input.is_empty() => Ending::NoInput { address },
            Stop::NeedsInput => Ending::InputUsedUp { address },
            Stop::Halted => match circuit::trouble(&self.machine) {
                None => Ending::Halted { address },
                Some(Trouble::Idle) => Ending::Idle { address },
                Some(Trouble::Halt(_)) => Ending::HaltComponent { address },
                Some(Trouble::ShortCircuit(_)) => Ending::ShortCircuit { address },
            },
            Stop::EmptyMemory { address } => Ending::EmptyMemory { address },
            Stop::UnknownOp { address, instruction } => Ending::UnknownOp { address, instruction },
        };
        // In a recording, a player may have reset a program that had ended.
        let now = self.cycles();
        let mut due = self.pending.range(..=(now, i64::MAX));
        (!due.any(|(_, &action)| action == Action::Reset)).then_some(Event::Ended(ending))
    }

    fn plan(&mut self, delay: Duration, action: Action) {
        let cycle = self.cycles().saturating_add(self.hz().cycles_in(delay));
        // Steps planned here go before the script's own, so that a key held until the next
        // press of the same key comes up first.
        self.planned += 1;
        self.pending.insert((cycle, i64::MIN + self.planned), action);
    }

    fn reset(&mut self) {
        self.cycles_before_reset = self.cycles();
        self.machine.reset();
    }

    fn cycle_of(&self, limit: Limit) -> u64 {
        limit.cycles.min(self.pace.cycle_at(limit.time))
    }
}
