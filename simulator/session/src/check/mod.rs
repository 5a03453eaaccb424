//! The timing check: is a program smooth at a given speed?

mod coverage;
mod report;

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::time::Duration;

use symphony_files::diagnostic::Diagnostics;
use symphony_files::{Files, printable};
use symphony_language::Program;
use symphony_machine::{Instruction, Machine, Observer, Store};

use self::coverage::Coverage;
pub use self::report::{Call, Report};
use crate::notice::whereabouts;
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

/// Watches a session and judges it.
#[derive(Debug)]
pub struct Check {
    hz: Hz,
    budget: u64,
    exemption: Exemption,
    meter: FrameMeter,
    /// The cycle at which a new worst frame ended, until `run` has turned it into a time.
    new_worst: Option<u64>,
    frames: u64,
    total_cycles: u64,
    over_budget: u64,
    too_slow: u64,
    /// The frames that only the exemption kept within the budget.
    excused: u64,
    coverage: Coverage,
    worst: (u64, Duration),
    flickering: u64,
    first_flicker: Option<(Frame, Option<Duration>)>,
    /// Addresses seen in this frame, and in the worst.
    samples: Vec<u32>,
    worst_samples: Vec<u32>,
    next_sample: u64,
    warnings: Vec<Warning>,
    ending: Option<Ending>,
    tests: TestFindings,
}

/// The cycles after power-on that are not judged.
#[derive(Clone, Copy, Debug)]
struct Exemption {
    end: u64,
    /// The same for the frame that is under way then.
    start_up_end: u64,
}

impl Exemption {
    fn first_second(hz: Hz) -> Exemption {
        Exemption { end: hz.get(), start_up_end: hz.get().max(START_UP_CYCLES) }
    }
}

/// What the manifest's tests have added, besides their frames.
#[derive(Debug, Default)]
struct TestFindings {
    count: u64,
    /// The test that has the worst frame, if one has, and that frame's busiest labels.
    worst: Option<(String, Vec<String>)>,
    worst_call: Option<Call>,
    undefined: Vec<String>,
    problems: Vec<String>,
    warnings: Vec<String>,
}

impl Check {
    /// A check of a session that has not run yet. See [`budget`] for `asked`.
    pub fn new(session: &Session, asked: Option<u64>) -> Check {
        Check {
            hz: session.hz(),
            budget: budget(session.hz(), asked),
            exemption: Exemption::first_second(session.hz()),
            meter: FrameMeter::default(),
            new_worst: None,
            frames: 0,
            total_cycles: 0,
            over_budget: 0,
            too_slow: 0,
            excused: 0,
            coverage: Coverage::new(session.program()),
            worst: (0, Duration::ZERO),
            flickering: 0,
            first_flicker: None,
            samples: Vec::new(),
            worst_samples: Vec::new(),
            next_sample: 0,
            warnings: Vec::new(),
            ending: None,
            tests: TestFindings::default(),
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
        let mut undefined: Vec<_> = self.warnings.iter().map(|it| it.describe(session)).collect();
        for case in &self.tests.undefined {
            undefined.extend((!undefined.contains(case)).then(|| case.clone()));
        }
        let problems: Vec<String> =
            [self.slowness(program), self.flicker(program), self.stall(session)]
                .into_iter()
                .flatten()
                .chain(self.tests.problems.iter().chain(&undefined).cloned())
                .collect();
        let code_run = self.coverage.share();
        let warning = code_run.filter(|&share| share < LITTLE_CODE).map(|share| {
 format!("only {:.0}% of the code ran, so the game may never have started; `--keys FILE` or the manifest's [check] gives keys that play it", 100.0 * share)
 });
        let (worst_test, worst_in) = self.tests.worst.clone().unzip();
        Report {
            program: program.name.clone(),
            variant: program.variant.clone(),
            smooth: problems.is_empty(),
            hz: self.hz.get(),
            seconds: session.elapsed().as_secs_f64(),
            tests: self.tests.count,
            budget: self.budget,
            frames: self.frames,
            frames_over_budget: self.over_budget,
            mean_cycles: (self.total_cycles + self.frames / 2) / self.frames.max(1),
            worst_cycles: self.worst.0,
            worst_at_seconds: self.worst.1.as_secs_f64(),
            worst_test,
            worst_in: worst_in.unwrap_or_else(|| busiest(program, &self.worst_samples)),
            slowest_smooth_hz: self.worst.0 * FRAMES_PER_SECOND,
            flickering_frames: self.flickering,
            undefined,
            problems,
            frames_too_slow: self.too_slow,
            code_run,
            never_ran: self.coverage.never_ran(),
            worst_call: self.tests.worst_call.clone(),
            warnings: warning.into_iter().chain(self.tests.warnings.clone()).collect(),
        }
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
        let machine = session.machine();
        if let Some(ending) = self.ending.filter(|&ending| ending != Ending::Script) {
            let seconds = session.elapsed().as_secs_f64();
            return Some(format!("after {seconds:.2} s {}", ending.describe(session)));
        }
        match self.meter.open_frame(machine) {
            _ if session.cycles() <= self.exemption.end => {
                Some("the run ended within its first second, which is not judged".to_owned())
            }
            None if machine.cycles() > self.hz.get() => {
                Some(format!("the program never read the clock; it is at {}", whereabouts(session)))
            }
            _ => self.endless_frame(session),
        }
    }

    fn endless_frame(&self, session: &Session) -> Option<String> {
        let frame = self.meter.open_frame(session.machine())?;
        (frame.cycles_after(self.exemption.end) > self.budget.max(self.worst.0)).then(|| {
            format!(
                "the program stopped reading the clock {} cycles before the end; it is at {}",
                frame.cycles,
                whereabouts(session)
            )
        })
    }

    fn count(&mut self, frame: Frame) {
        if frame.flicker.is_some() {
            self.flickering += 1;
            self.first_flicker.get_or_insert((frame, None));
        }
        let Exemption { end, start_up_end } = self.exemption;
        let cycles = frame.cycles_after(if frame.start < end { start_up_end } else { end });
        self.excused += u64::from(frame.cycles > self.budget && cycles <= self.budget);
        self.charge(cycles, frame.start + frame.cycles);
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
        self.watch(session, |session, check| session.run_observed(limit, check))
    }
}

/// What the manifest's tests need of a check.
impl Check {
    pub(crate) fn hz(&self) -> Hz {
        self.hz
    }

    pub(crate) fn ending(&self) -> Option<Ending> {
        self.ending
    }

    /// A check of a test's session, to the same budget as this one.
    pub(crate) fn for_test(&self, session: &Session) -> Check {
        Check { budget: self.budget, ..Check::new(session, None) }
    }

    /// Judges from the last cycle on, even in the first second, unless no frame has begun.
    pub(crate) fn end_exemption(&mut self, machine: &Machine) {
        if self.meter.open_frame(machine).is_some() {
            let end = self.exemption.end.min(machine.cycles().saturating_sub(1));
            self.exemption = Exemption { end, start_up_end: end };
        }
    }

    /// Takes in a test that `played` has watched. `call` is its call, if that has returned.
    pub(crate) fn add_test(
        &mut self,
        name: &str,
        session: &Session,
        played: &Check,
        call: Option<Call>,
    ) {
        self.frames += played.frames;
        self.total_cycles += played.total_cycles;
        self.over_budget += played.over_budget;
        self.too_slow += played.too_slow;
        self.flickering += played.flickering;
        self.coverage.add(&played.coverage);
        let (program, tests, shown) = (session.program(), &mut self.tests, printable(name));
        tests.count += 1;
        if played.worst.0 > self.worst.0 {
            self.worst = played.worst;
            tests.worst = Some((name.to_owned(), busiest(program, &played.worst_samples)));
        }
        tests.undefined.extend(played.warnings.iter().map(|it| it.describe(session)));
        let stop = match played.ending {
            Some(ending) => ending.is_failure().then(|| ending.describe(session)),
            None => played.endless_frame(session).filter(|_| call.is_none()),
        };
        let problems = played.flicker(program).into_iter().chain(stop);
        tests.problems.extend(problems.map(|problem| format!("in the test `{shown}`, {problem}")));
        if played.excused > self.excused {
            tests.warnings.push(format!(
                "the test `{shown}` has a frame over the budget in its first second, which is not \
                 judged; unless that is the start-up, make it come later"
            ));
        }
        let Some(call) = call else { return };
        if call.cycles > self.budget {
            tests.warnings.push(format!(
                "`{}` takes {} cycles in the test `{shown}`, so a frame that does the same is over \
                 the budget",
                printable(&call.routine),
                call.cycles
            ));
        }
        if tests.worst_call.as_ref().is_none_or(|worst| call.cycles > worst.cycles) {
            tests.worst_call = Some(call);
        }
    }

    /// Notes that a test did not go as it expects, and so may have missed the case that it is for.
    pub fn add_failure(&mut self, test: &str, failure: &str) {
        self.tests.warnings.push(printable(&format!("the test `{test}` fails: {failure}")));
    }

    /// Advances the session by `run`, which has this check observe it.
    pub(crate) fn watch(
        &mut self,
        session: &mut Session,
        run: impl FnOnce(&mut Session, &mut Check) -> Event,
    ) -> Event {
        let before = (session.machine().cycles(), session.elapsed(), session.hz());
        let event = run(session, self);
        let time_of = |cycle: u64| before.1 + before.2.time_of(cycle.saturating_sub(before.0));
        if let Some(end) = self.new_worst.take() {
            self.worst.1 = time_of(end);
        }
        if let Some((frame, time @ None)) = &mut self.first_flicker {
            *time = Some(time_of(frame.start + frame.cycles));
        }
        match event {
            Event::Warning(warning) => self.warnings.push(warning),
            Event::Reset => {
                (self.meter, self.next_sample) = Default::default();
                self.exemption = Exemption::first_second(self.hz);
            }
            Event::Ended(ending) => self.ending = Some(ending),
            _ => {}
        }
        event
    }
}

impl Observer for Check {
    #[inline(always)]
    fn instruction(&mut self, machine: &Machine, _: Instruction) -> ControlFlow<()> {
        self.coverage.mark(machine.memory().wrap(machine.pc()));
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
