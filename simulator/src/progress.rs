//! Shows how far a long run has got, on a terminal.

use std::io::{self, IsTerminal, Write};
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use symphony_session::{Ending, Event, Hz, Limit, Monitor, Session};

/// The cycles between looks at the host's clock start at the first, and grow while they are quick.
const SLICES: (u64, u64) = (1 << 14, 1 << 22);
const QUICK_SLICE: Duration = Duration::from_millis(50);
const FIRST_SHOWN_AFTER: Duration = Duration::from_secs(1);
const SHOWN_EVERY: Duration = Duration::from_millis(200);

/// A line on a terminal's stderr that rewrites itself, and is gone at the end.
pub struct StatusLine {
    /// `None` if stderr is no terminal.
    due: Option<Instant>,
    width: usize,
}

impl StatusLine {
    /// One that shows nothing for the first `delay`.
    pub fn new(delay: Duration) -> StatusLine {
        StatusLine { due: io::stderr().is_terminal().then(|| Instant::now() + delay), width: 0 }
    }

    /// Shows `line`, unless the last one has only just been shown.
    pub fn show(&mut self, line: impl FnOnce() -> String) {
        if self.due.is_some_and(|due| Instant::now() >= due) {
            let line = line();
            let _ = write!(io::stderr(), "\r{line:0$}", self.width);
            (self.due, self.width) =
                (Some(Instant::now() + SHOWN_EVERY), self.width.max(line.len()));
        }
    }

    /// Wipes the line, so that something else can be printed.
    pub fn clear(&mut self) {
        if self.width > 0 {
            let _ = write!(io::stderr(), "\r{:1$}\r", "", std::mem::take(&mut self.width));
        }
    }
}

impl Drop for StatusLine {
    fn drop(&mut self) {
        self.clear();
    }
}

/// Shows how far a session has got.
pub struct Progress {
    pub line: StatusLine,
    limit: Limit,
    started: Instant,
    polled: Instant,
    slice: u64,
}

impl Progress {
    pub fn new(limit: Limit) -> Progress {
        let (line, started) = (StatusLine::new(FIRST_SHOWN_AFTER), Instant::now());
        Progress { line, limit, started, polled: started, slice: SLICES.0 }
    }

    /// How long the run has taken on the host.
    pub fn age(&self) -> Duration {
        self.started.elapsed()
    }

    /// Runs `session` to the limit, with `monitor` to advance it.
    pub fn play(self, session: &mut Session, monitor: &mut impl Monitor) -> Option<Ending> {
        struct Shown<'a, R>(Progress, &'a mut R);
        impl<R: Monitor> Monitor for Shown<'_, R> {
            fn advance(&mut self, session: &mut Session, limit: Limit) -> Event {
                self.1.advance(session, limit)
            }

            fn slice(&self) -> u64 {
                self.0.slice()
            }

            fn poll(&mut self, session: &Session) -> ControlFlow<()> {
                self.0.poll(session)
            }
        }
        session.run_with(self.limit, &mut Shown(self, monitor)).ending()
    }
}

/// Where `session` has got after running for `age` on the host.
fn status(session: &Session, limit: Limit, age: Duration) -> String {
    let (cycles, seconds) = (session.cycles(), session.elapsed().as_secs_f64());
    let speed = Hz::clamped((cycles as f64 / age.as_secs_f64()) as u64);
    let line = format!("{seconds:.0} s emulated, {cycles} cycles, at {speed}");
    let share = f64::max(cycles as f64 / limit.cycles as f64, seconds / limit.time.as_secs_f64());
    if limit == Limit::NONE { line } else { format!("{:.0}%: {line}", 100.0 * share) }
}

impl Monitor for Progress {
    fn slice(&self) -> u64 {
        self.slice
    }

    fn poll(&mut self, session: &Session) -> ControlFlow<()> {
        let now = Instant::now();
        if now - std::mem::replace(&mut self.polled, now) < QUICK_SLICE {
            self.slice = (2 * self.slice).min(SLICES.1);
        }
        self.line.show(|| status(session, self.limit, now - self.started));
        ControlFlow::Continue(())
    }
}
