//! The profiler: where every cycle of a run went.

mod chains;
mod coverage;
mod tally;

use std::ops::ControlFlow;
use std::time::Duration;

use rustc_hash::FxHashMap;
use symphony_machine::{Instruction, Machine, Observer, Store};

use crate::calls::CallStack;
use crate::{Event, FrameMeter, Hz, Limit, Monitor, Session};
use chains::{Chains, Context, Link};

pub use coverage::NeverRun;
pub use tally::{LineCost, RoutineCost, Tally};

/// Stretches kept in order for one frame, before they are merely counted.
const MAX_OPEN: usize = 1 << 14;
/// Frames kept for the plot. Beyond this, each stands for the worst of several.
const MAX_POINTS: usize = 1 << 16;

/// Calls further out than this are forgotten.
const KEPT_CALLS: usize = 1 << 18;

/// Instructions executed one after another, with no jump between them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
struct Stretch {
    context: Context,
    address: u32,
    length: u32,
}

impl Stretch {
    fn addresses(self) -> impl Iterator<Item = u32> {
        (0..self.length).map(move |index| self.address + 4 * index)
    }
}

/// How often each stretch ran.
type Counts = FxHashMap<Stretch, u64>;

/// A frame's cost, and when it ended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Point {
    /// Emulated time from the start.
    pub time: Duration,
    /// The cost.
    pub cycles: u64,
}

/// Watches a session and counts every cycle.
#[derive(Debug)]
pub struct Profiler {
    meter: FrameMeter,
    calls: CallStack<Context, KEPT_CALLS>,
    chains: Chains,
    /// The chain of calls that the next instruction is in.
    context: Context,
    /// The cycles of the first second, whose frames cannot be the worst.
    exempt: u64,
    /// The time at a cycle of the machine, as of the start of the present run.
    origin: (u64, Duration),
    stretch: Stretch,
    /// The machine's cycle count once the last instruction counted has run.
    next_cycle: u64,
    /// Since the last clock read, which may turn out to be work or waiting.
    open: Vec<Stretch>,
    open_counts: Counts,
    work: Counts,
    waiting: Counts,
    worst: Option<(Point, Counts)>,
    points: Vec<Point>,
    frames: u64,
    frames_per_point: u64,
}

/// What a [`Profiler`] found.
#[derive(Clone, Debug)]
pub struct Profile {
    /// All cycles but those of waiting.
    pub work: Tally,
    /// The cycles spent polling the clock.
    pub waiting_cycles: u64,
    /// The costliest frame that began after the first second.
    pub worst_frame: Option<(Point, Tally)>,
    /// The frames that began after the first second, in order. In a long run each stands for
    /// the worst of several.
    pub frames: Vec<Point>,
    /// The source lines that have instructions, none of which ran.
    pub never_run: Vec<NeverRun>,
}

impl Profiler {
    /// A profiler for a session that has not run yet.
    pub fn new(session: &Session) -> Profiler {
        Profiler {
            meter: FrameMeter::default(),
            calls: CallStack::default(),
            chains: Chains::default(),
            context: Context::default(),
            exempt: session.hz().get(),
            origin: (0, Duration::ZERO),
            stretch: Stretch::default(),
            next_cycle: 0,
            open: Vec::new(),
            open_counts: Counts::default(),
            work: Counts::default(),
            waiting: Counts::default(),
            worst: None,
            points: Vec::new(),
            frames: 0,
            frames_per_point: 1,
        }
    }

    /// Adds everything up. `session` is the one that was run.
    pub fn finish(mut self, session: &Session) -> Profile {
        let (program, machine) = (session.program(), session.machine());
        if self.next_cycle > machine.cycles() {
            // The last instruction could not be executed.
            self.stretch.length -= 1;
        }
        let was_reading_clock = self.meter.open_frame(machine).is_some();
        let is_waiting = was_reading_clock && self.meter.clock_read(machine).is_none();
        self.close(is_waiting);
        let ran = self.work.keys().chain(self.waiting.keys()).flat_map(|s| s.addresses());
        let tally = |counts| Tally::new(session, &self.chains, counts);
        Profile {
            work: tally(&self.work),
            waiting_cycles: self.waiting.iter().map(|(s, n)| u64::from(s.length) * n).sum(),
            worst_frame: self.worst.as_ref().map(|(point, counts)| (*point, tally(counts))),
            never_run: coverage::never_run(program, ran),
            frames: self.points,
        }
    }

    fn end_stretch(&mut self) {
        if self.stretch.length == 0 {
            return;
        }
        if self.open.len() == MAX_OPEN {
            self.count_open();
        }
        self.open.push(self.stretch);
        self.stretch.address += 4 * std::mem::take(&mut self.stretch.length);
    }

    fn count_open(&mut self) {
        self.open.drain(..).for_each(|stretch| *self.open_counts.entry(stretch).or_default() += 1);
    }

    /// Books what has run since the last clock read.
    fn close(&mut self, is_waiting: bool) {
        self.end_stretch();
        let total = if is_waiting { &mut self.waiting } else { &mut self.work };
        self.open.drain(..).for_each(|stretch| *total.entry(stretch).or_default() += 1);
        if !self.open_counts.is_empty() {
            self.open_counts
                .drain()
                .for_each(|(stretch, n)| *total.entry(stretch).or_default() += n);
        }
    }

    fn note_frame(&mut self, point: Point) {
        if self.worst.as_ref().is_none_or(|(worst, _)| point.cycles > worst.cycles) {
            self.end_stretch();
            self.count_open();
            self.worst = Some((point, self.open_counts.clone()));
        }
        let costlier = |a: Point, b: Point| if b.cycles > a.cycles { b } else { a };
        if !self.frames.is_multiple_of(self.frames_per_point) {
            let last = self.points.pop().unwrap_or_default();
            self.points.push(costlier(last, point));
        } else if self.points.len() == MAX_POINTS {
            let pairs = self.points.as_chunks().0.iter();
            self.points = pairs.map(|&[a, b]| costlier(a, b)).chain([point]).collect();
            self.frames_per_point *= 2;
        } else {
            self.points.push(point);
        }
        self.frames += 1;
    }
}

impl Monitor for Profiler {
    fn advance(&mut self, session: &mut Session, limit: Limit) -> Event {
        self.origin = (session.machine().cycles(), session.elapsed());
        let event = session.run_observed(limit, self);
        if event == Event::Reset {
            self.close(false);
            self.meter = FrameMeter::default();
            (self.calls, self.context) = Default::default();
            (self.stretch, self.next_cycle) = (Stretch::default(), 0);
        }
        event
    }
}

impl Observer for Profiler {
    #[inline(always)]
    fn instruction(&mut self, machine: &Machine, instruction: Instruction) -> ControlFlow<()> {
        let address = machine.memory().wrap(machine.pc());
        if machine.cycles() < self.next_cycle {
            // Offered a second time, after waiting for input.
            return ControlFlow::Continue(());
        }
        self.next_cycle = machine.cycles() + 1;
        let expected = self.stretch.address + 4 * self.stretch.length;
        if address != expected || self.context != self.stretch.context {
            self.end_stretch();
            self.stretch = Stretch { context: self.context, address, length: 0 };
        }
        self.stretch.length += 1;
        let enter = |caller: Option<&Context>, target| {
            self.chains.enter(Link {
                caller: caller.copied().unwrap_or_default(),
                site: address,
                target,
            })
        };
        if self.calls.follow(machine, instruction, enter).is_some() {
            self.context =
                self.calls.innermost_first().next().map_or(Context::default(), |it| it.note);
        }
        ControlFlow::Continue(())
    }

    #[inline(always)]
    fn store(&mut self, machine: &Machine, store: Store) {
        self.meter.store(machine, store);
        self.calls.store(machine, store);
    }

    #[inline]
    fn clock_read(&mut self, machine: &Machine) {
        let is_first = self.meter.open_frame(machine).is_none();
        let frame = self.meter.clock_read(machine);
        // This read has been counted already, but it belongs to what follows.
        self.stretch.length -= 1;
        if let Some(frame) = frame.filter(|frame| frame.start >= self.exempt) {
            let since = Hz::clamped(machine.hz()).time_of(machine.cycles() - self.origin.0);
            self.note_frame(Point { time: self.origin.1 + since, cycles: frame.cycles });
        }
        self.close(frame.is_none() && !is_first);
        self.stretch.length = 1;
    }

    fn screen_set(&mut self, machine: &Machine) {
        self.meter.screen_set(machine);
    }
}
