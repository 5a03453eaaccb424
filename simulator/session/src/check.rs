//! The timing check: is a program smooth at a given speed?

use std::collections::BTreeMap;
use std::fmt;
use std::ops::ControlFlow;
use std::time::Duration;

use serde::Serialize;
use symphony_files::Files;
use symphony_files::diagnostic::Diagnostics;
use symphony_language::{PlaceKind, Program};
use symphony_machine::{Instruction, Machine, Observer, Store};

use crate::{
    Ending, Event, Frame, FrameMeter, Hz, Limit, Monitor, Script, Session, Warning, locate,
};

/// The frame rate that counts as smooth.
pub const FRAMES_PER_SECOND: u64 = 60;
/// A start-up may take a second at the usual speed, so on a slower clock it may take longer.
const START_UP_CYCLES: u64 = 1_000_000;
/// A prime, so that samples do not fall in step with a loop.
const SAMPLE_EVERY: u64 = 13;
/// A check that runs less of the code than this has probably not started the game.
const LITTLE_CODE: f64 = 0.5;
const MAX_SAMPLES: usize = 1 << 16;

/// The cycles that a frame may take: a 60th of a second, or less if `asked` for.
pub fn budget(hz: Hz, asked: Option<u64>) -> u64 {
    (hz.get() / FRAMES_PER_SECOND).min(asked.unwrap_or(u64::MAX))
}

/// The keys to check a program with: the manifest's, or random ones if it has none or a `seed`
/// is given. `length` is how long the check is, if not as the manifest says.
pub fn script(
    files: &dyn Files,
    program: &Program,
    seed: Option<u64>,
    length: Option<Duration>,
) -> Result<Script, Diagnostics> {
    const LONGEST_RANDOM_KEYS: Duration = Duration::from_secs(24 * 3600);
    match &program.settings.check.keys {
        Some(keys) if seed.is_none() => Script::parse(&keys.name(), &keys.read(files)?),
        _ => {
            let length = length.unwrap_or(manifest_length(program)).min(LONGEST_RANDOM_KEYS);
            Ok(Script::random_keys(seed.unwrap_or(0), length))
        }
    }
}

/// How long to check a program: to the script's `end`, or as the manifest says, or a minute.
pub fn limit(program: &Program, script: &Script) -> Limit {
    if script.has_end() { Limit::NONE } else { Limit::NONE.or_time(manifest_length(program)) }
}

fn manifest_length(program: &Program) -> Duration {
    Duration::try_from_secs_f64(program.settings.check.seconds.unwrap_or(60.0)).unwrap_or_default()
}

/// The check's findings. `Display` gives them as a table, and `Serialize` as the command's JSON.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Report {
    /// The program's name.
    pub program: String,
    /// Its variant.
    pub variant: Option<String>,
    /// Whether there are no `problems`.
    pub smooth: bool,
    /// The speed at power-on.
    pub hz: u64,
    /// How long was played.
    pub seconds: f64,
    /// The cycles that a frame may take.
    pub budget: u64,
    /// The frames after the first second.
    pub frames: u64,
    /// Those that took more than the budget.
    pub frames_over_budget: u64,
    /// Their mean cost in cycles.
    pub mean_cycles: u64,
    /// The highest cost.
    pub worst_cycles: u64,
    /// When the worst frame ended, in seconds from the start.
    pub worst_at_seconds: f64,
    /// The labels under which it spent most, by sampling.
    pub worst_in: Vec<String>,
    /// The lowest speed at which the worst frame fits a 60th of a second.
    pub slowest_smooth_hz: u64,
    /// The frames that flickered, in the first second too.
    pub flickering_frames: u64,
    /// Each case of undefined behaviour, with its place.
    pub undefined: Vec<String>,
    /// Why the program is not smooth.
    pub problems: Vec<String>,
    /// The frames that took more than a 60th of a second, whatever the budget.
    pub frames_too_slow: u64,
    /// The share of the source's instructions that ran, from 0 to 1. `None` without a source.
    pub code_run: Option<f64>,
    /// Why the verdict may not mean much.
    pub warnings: Vec<String>,
}

/// Watches a session and judges it.
#[derive(Debug)]
pub struct Check {
    hz: Hz,
    budget: u64,
    meter: FrameMeter,
    /// The cycle at which a new worst frame ended, until `run` has turned it into a time.
    new_worst: Option<u64>,
    frames: u64,
    total_cycles: u64,
    over_budget: u64,
    too_slow: u64,
    /// For each byte of the program, whether an instruction was fetched from it.
    ran: Vec<bool>,
    worst: (u64, Duration),
    flickering: u64,
    first_flicker: Option<(Frame, Option<Duration>)>,
    /// Addresses seen in this frame, and in the worst.
    samples: Vec<u32>,
    worst_samples: Vec<u32>,
    next_sample: u64,
    warnings: Vec<Warning>,
    ending: Option<Ending>,
}

impl Check {
    /// A check of a session that has not run yet. See [`budget`] for `asked`.
    pub fn new(session: &Session, asked: Option<u64>) -> Check {
        Check {
            hz: session.hz(),
            budget: budget(session.hz(), asked),
            meter: FrameMeter::default(),
            new_worst: None,
            frames: 0,
            total_cycles: 0,
            over_budget: 0,
            too_slow: 0,
            ran: vec![false; session.program().bytes.len()],
            worst: (0, Duration::ZERO),
            flickering: 0,
            first_flicker: None,
            samples: Vec::new(),
            worst_samples: Vec::new(),
            next_sample: 0,
            warnings: Vec::new(),
            ending: None,
        }
    }

    /// Plays the session to `limit` or its end, and judges it.
    pub fn play(mut self, session: &mut Session, limit: Limit) -> Report {
        session.run_with(limit, &mut self);
        self.report(session)
    }

    /// Judges the session so far.
    pub fn report(&self, session: &Session) -> Report {
        let program = session.program();
        let undefined: Vec<String> = self.warnings.iter().map(|w| w.describe(session)).collect();
        let problems: Vec<String> =
            [self.slowness(program), self.flicker(program), self.stall(session)]
                .into_iter()
                .flatten()
                .chain(undefined.iter().cloned())
                .collect();
        let code_run = self.code_run(program);
        let warning = code_run.filter(|&share| share < LITTLE_CODE).map(|share| {
 format!("only {:.0}% of the code ran, so the game may never have started; `--keys FILE` or the manifest's [check] gives keys that play it", 100.0 * share)
 });
        Report {
            program: program.name.clone(),
            variant: program.variant.clone(),
            smooth: problems.is_empty(),
            hz: self.hz.get(),
            seconds: session.elapsed().as_secs_f64(),
            budget: self.budget,
            frames: self.frames,
            frames_over_budget: self.over_budget,
            mean_cycles: (self.total_cycles + self.frames / 2) / self.frames.max(1),
            worst_cycles: self.worst.0,
            worst_at_seconds: self.worst.1.as_secs_f64(),
            worst_in: busiest(program, &self.worst_samples),
            slowest_smooth_hz: self.worst.0 * FRAMES_PER_SECOND,
            flickering_frames: self.flickering,
            undefined,
            problems,
            frames_too_slow: self.too_slow,
            code_run,
            warnings: warning.into_iter().collect(),
        }
    }

    fn code_run(&self, program: &Program) -> Option<f64> {
        let code = program.places().iter().filter(|place| place.kind == PlaceKind::Instruction);
        let ran = code.clone().filter(|place| self.ran.get(place.address as usize) == Some(&true));
        Some(ran.count() as f64 / code.count() as f64).filter(|share| share.is_finite())
    }

    fn slowness(&self, program: &Program) -> Option<String> {
        let Check { over_budget, too_slow, frames, budget, hz, .. } = *self;
        let sixtieth = format!("a 60th of a second at {hz}");
        let which = match too_slow {
            _ if budget == self::budget(hz, None) => format!("which is {sixtieth}"),
            count => {
                let is_own = program.settings.check.budget == Some(budget);
                let source = if is_own { "the manifest sets" } else { "was asked for" };
                let count = if count == 0 { "none".to_owned() } else { count.to_string() };
                format!("which {source}; {count} took more than {sixtieth}")
            }
        };
        (over_budget > 0).then(|| {
            format!("{over_budget} of {frames} frames took more than the budget of {budget} cycles, {which}")
        })
    }

    fn flicker(&self, program: &Program) -> Option<String> {
        let (frame, time) = self.first_flicker?;
        let (flicker, seconds) = (frame.flicker?, time?.as_secs_f64());
        Some(format!(
            "flicker: at {seconds:.2} s, ({}, {}) changed a second time in one frame, at {}",
            flicker.x,
            flicker.y,
            locate(program, flicker.instruction)
        ))
    }

    fn stall(&self, session: &Session) -> Option<String> {
        let (program, machine) = (session.program(), session.machine());
        if let Some(ending) = self.ending.filter(|&ending| ending != Ending::Script) {
            let seconds = session.elapsed().as_secs_f64();
            return Some(format!("after {seconds:.2} s {}", ending.describe(session)));
        }
        let place = locate(program, machine.memory().wrap(machine.pc()));
        match self.meter.open_frame(machine) {
            _ if session.cycles() <= self.hz.get() => {
                Some("the run ended within its first second, which is not judged".to_owned())
            }
            None if machine.cycles() > self.hz.get() => {
                Some(format!("the program never read the clock; it is at {place}"))
            }
            Some(frame) if frame.cycles_after(self.hz.get()) > self.budget.max(self.worst.0) => {
                Some(format!(
                    "the program stopped reading the clock {} cycles before the end; it is at {place}",
                    frame.cycles
                ))
            }
            _ => None,
        }
    }

    fn count(&mut self, frame: Frame) {
        if frame.flicker.is_some() {
            self.flickering += 1;
            self.first_flicker.get_or_insert((frame, None));
        }
        let second = self.hz.get();
        let exempt = if frame.start < second { second.max(START_UP_CYCLES) } else { second };
        self.charge(frame.cycles_after(exempt), frame.start + frame.cycles);
    }

    fn charge(&mut self, cycles: u64, end: u64) {
        self.frames += u64::from(cycles > 0);
        self.total_cycles += cycles;
        self.over_budget += u64::from(cycles > self.budget);
        self.too_slow += u64::from(cycles > budget(self.hz, None));
        if cycles > self.worst.0 {
            (self.worst.0, self.new_worst) = (cycles, Some(end));
            std::mem::swap(&mut self.samples, &mut self.worst_samples);
        }
    }
}

impl Monitor for Check {
    fn advance(&mut self, session: &mut Session, limit: Limit) -> Event {
        let before = (session.machine().cycles(), session.elapsed(), session.hz());
        let event = session.run_observed(limit, self);
        let time_of = |cycle: u64| before.1 + before.2.time_of(cycle.saturating_sub(before.0));
        if let Some(end) = self.new_worst.take() {
            self.worst.1 = time_of(end);
        }
        if let Some((frame, time @ None)) = &mut self.first_flicker {
            *time = Some(time_of(frame.start + frame.cycles));
        }
        match event {
            Event::Warning(warning) => self.warnings.push(warning),
            Event::Reset => (self.meter, self.next_sample) = Default::default(),
            Event::Ended(ending) => self.ending = Some(ending),
            _ => {}
        }
        event
    }
}

impl Observer for Check {
    #[inline(always)]
    fn instruction(&mut self, machine: &Machine, _: Instruction) -> ControlFlow<()> {
        if let Some(ran) = self.ran.get_mut(machine.memory().wrap(machine.pc()) as usize) {
            *ran = true;
        }
        if machine.cycles() >= self.next_sample {
            self.samples.push(machine.memory().wrap(machine.pc()));
            let is_full = self.samples.len() == MAX_SAMPLES;
            self.next_sample = if is_full { u64::MAX } else { machine.cycles() + SAMPLE_EVERY };
        }
        ControlFlow::Continue(())
    }

    #[inline(always)]
    fn store(&mut self, machine: &Machine, store: Store) {
        self.meter.store(machine, store);
    }

    #[inline(always)]
    fn clock_read(&mut self, machine: &Machine) {
        if self.meter.open_frame(machine).is_none() {
            // Starting up is no frame, but it has only the first second.
            self.charge(machine.cycles().saturating_sub(self.hz.get()), machine.cycles());
        }
        if let Some(frame) = self.meter.clock_read(machine) {
            self.count(frame);
        }
        self.samples.clear();
        self.next_sample = machine.cycles() + SAMPLE_EVERY;
    }

    fn screen_set(&mut self, machine: &Machine) {
        self.meter.screen_set(machine);
    }
}

/// The three labels with the most samples.
fn busiest(program: &Program, samples: &[u32]) -> Vec<String> {
    let mut counts: BTreeMap<String, usize> = BTreeMap::new();
    for &address in samples {
        let name = program.symbol_at(address).map(|(symbol, _)| symbol.name.clone());
        *counts.entry(name.unwrap_or_else(|| locate(program, address))).or_default() += 1;
    }
    let mut counts: Vec<_> = counts.into_iter().collect();
    counts.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    counts.into_iter().take(3).map(|(name, _)| name).collect()
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let printable = symphony_files::printable;
        let variant = self.variant.as_ref().map_or(String::new(), |name| format!(" ({name})"));
        let name = printable(&format!("{}{variant}", self.program));
        let is_only_over_budget =
            self.problems.len() == 1 && self.frames_over_budget > 0 && self.frames_too_slow == 0;
        let verdict = match (self.smooth, is_only_over_budget) {
            (true, _) => "smooth",
            (_, true) => "OVER ITS BUDGET, though smooth",
            _ => "NOT smooth",
        };
        let hz = Hz::clamped(self.hz);
        writeln!(f, "{name} is {verdict} at {hz}, over {:.1} s", self.seconds)?;
        writeln!(f, "  budget                {} cycles a frame", self.budget)?;
        writeln!(f, "  frames                {}", self.frames)?;
        if self.frames > 0 {
            writeln!(f, "  mean                  {} cycles", self.mean_cycles)?;
            let (cycles, at) = (self.worst_cycles, self.worst_at_seconds);
            write!(f, "  worst                 {cycles} cycles, at {at:.2} s")?;
            if !self.worst_in.is_empty() {
                write!(f, ", most of all in {}", self.worst_in.join(", "))?;
            }
            writeln!(f, "\n  slowest smooth clock  {}", Hz::clamped(self.slowest_smooth_hz))?;
        }
        writeln!(f, "  flickering frames     {}", self.flickering_frames)?;
        writeln!(f, "  undefined behaviour   {}", self.undefined.len())?;
        if let Some(share) = self.code_run {
            writeln!(f, "  code that ran         {:.0}%", 100.0 * share)?;
        }
        self.warnings.iter().try_for_each(|warning| writeln!(f, "warning: {warning}"))?;
        self.problems.iter().try_for_each(|problem| writeln!(f, "problem: {problem}"))
    }
}
