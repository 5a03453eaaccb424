//! Shows how far a long run has got, on a terminal.

use std::io::{self, IsTerminal, Write};
use std::time::{Duration, Instant};

use symphony_simulator::{Ending, Event, Hz, Limit, Session};

/// Cycles between looks at the host's clock.
const SLICE: u64 = 4_000_000;
const FIRST_SHOWN_AFTER: Duration = Duration::from_secs(1);
const SHOWN_EVERY: Duration = Duration::from_millis(200);

/// A line on stderr that rewrites itself, and is gone when the run is over.
pub struct Progress {
    limit: Limit,
    started: Instant,
    /// `None` if stderr is no terminal.
    due: Option<Instant>,
    width: usize,
}

impl Progress {
    pub fn new(limit: Limit) -> Progress {
        let started = Instant::now();
        let due = io::stderr().is_terminal().then(|| started + FIRST_SHOWN_AFTER);
        Progress { limit, started, due, width: 0 }
    }

    /// The limit for the next stretch of the run.
    pub fn slice(&self, session: &Session) -> Limit {
        self.limit.or_cycles((session.cycles() / SLICE + 1) * SLICE)
    }

    /// How long the run has taken on the host.
    pub fn age(&self) -> Duration {
        self.started.elapsed()
    }

    /// Calls `run` slice by slice, up to the limit or the ending that it returns.
    pub fn play(
        mut self,
        session: &mut Session,
        mut run: impl FnMut(&mut Session, Limit) -> Event,
    ) -> Option<Ending> {
        loop {
            let slice = self.slice(session);
            match run(session, slice) {
                Event::Ended(ending) => return Some(ending),
                Event::Limit if session.has_reached(self.limit) => return None,
                Event::Limit => self.show(session),
                _ => {}
            }
        }
    }

    pub fn show(&mut self, session: &Session) {
        if self.due.is_none_or(|due| Instant::now() < due) {
            return;
        }
        self.due = Some(Instant::now() + SHOWN_EVERY);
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

impl Drop for Progress {
    fn drop(&mut self) {
        self.clear();
    }
}
