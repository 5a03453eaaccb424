//! Shows how far a long run has got, on a terminal.

use std::io::{self, IsTerminal, Write};
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use symphony_simulator::{Ending, Event, Hz, Limit, Rider, Session};

/// The cycles between looks at the host's clock start at the first, and grow while they are quick.
const SLICES: (u64, u64) = (1 << 14, 1 << 22);
const QUICK_SLICE: Duration = Duration::from_millis(50);
const FIRST_SHOWN_AFTER: Duration = Duration::from_secs(1);
const SHOWN_EVERY: Duration = Duration::from_millis(200);

/// A line on stderr that rewrites itself, and is gone when the run is over.
pub struct Progress {
    limit: Limit,
    started: Instant,
    pulsed: Instant,
    slice: u64,
    /// `None` if stderr is no terminal.
    due: Option<Instant>,
    width: usize,
}

impl Progress {
    pub fn new(limit: Limit) -> Progress {
        let started = Instant::now();
        let due = io::stderr().is_terminal().then(|| started + FIRST_SHOWN_AFTER);
        Progress { limit, started, pulsed: started, slice: SLICES.0, due, width: 0 }
    }

    /// How long the run has taken on the host.
    pub fn age(&self) -> Duration {
        self.started.elapsed()
    }

    /// Drives `session` to the limit, with `watcher` to advance it.
    pub fn play(self, session: &mut Session, watcher: &mut impl Rider) -> Option<Ending> {
        struct Shown<'a, R>(Progress, &'a mut R);
        impl<R: Rider> Rider for Shown<'_, R> {
            fn advance(&mut self, session: &mut Session, limit: Limit) -> Event {
                self.1.advance(session, limit)
            }

            fn slice(&self) -> u64 {
                self.0.slice()
            }

            fn pulse(&mut self, session: &Session) -> ControlFlow<()> {
                self.0.pulse(session)
            }
        }
        session.drive(self.limit, &mut Shown(self, watcher)).ending()
    }

    fn show(&mut self, session: &Session) {
        let (cycles, seconds) = (session.cycles(), session.elapsed().as_secs_f64());
        let speed = Hz::clamped((cycles as f64 / self.age().as_secs_f64()) as u64);
        let mut line = format!("{seconds:.0} s emulated, {cycles} cycles, at {speed}");
        if self.limit != Limit::NONE {
            let share = cycles as f64 / self.limit.cycles as f64;
            let share = share.max(seconds / self.limit.time.as_secs_f64());
            line = format!("{:.0}%: {line}", 100.0 * share);
        }
        let _ = write!(io::stderr(), "\r{line:0$}", self.width);
        self.width = self.width.max(line.len());
    }

    /// Wipes the line, so that something else can be printed.
    pub fn clear(&mut self) {
        if self.width > 0 {
            let _ = write!(io::stderr(), "\r{:1$}\r", "", std::mem::take(&mut self.width));
        }
    }
}

impl Rider for Progress {
    fn slice(&self) -> u64 {
        self.slice
    }

    fn pulse(&mut self, session: &Session) -> ControlFlow<()> {
        let now = Instant::now();
        if now - std::mem::replace(&mut self.pulsed, now) < QUICK_SLICE {
            self.slice = (2 * self.slice).min(SLICES.1);
        }
        if self.due.is_some_and(|due| now >= due) {
            self.due = Some(now + SHOWN_EVERY);
            self.show(session);
        }
        ControlFlow::Continue(())
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.clear();
    }
}
