//! Runs a session slice by slice, and hands its events to a monitor.
//!
//! It never looks at the host's clock. A monitor that cares about real time does so at each poll.

use std::ops::ControlFlow;

use crate::{Ending, Event, Limit, Session, Warning};

/// What watches over a run: a headless run, a player, a check, a test.
#[allow(unused_variables)]
pub trait Monitor {
    /// Runs up to `limit` or an event. One that watches the instructions runs the session itself.
    fn advance(&mut self, session: &mut Session, limit: Limit) -> Event {
        session.run(limit)
    }

    /// The program has sent `value` to `out`. `Break` cancels the run.
    fn output(&mut self, session: &Session, value: u32) -> ControlFlow<()> {
        ControlFlow::Continue(())
    }

    /// The program has done something that the game leaves open.
    fn warning(&mut self, session: &Session, warning: Warning) {}

    /// The most cycles before the next poll.
    fn slice(&self) -> u64 {
        u64::MAX
    }

    /// A slice is over, and the limit is still ahead. `Break` cancels the run.
    fn poll(&mut self, session: &Session) -> ControlFlow<()> {
        ControlFlow::Continue(())
    }
}

/// Only runs.
impl Monitor for () {}

/// Why [`Session::run_with`] returned. Running again carries on from there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stopped {
    /// At the limit, or at the frame's end or the observer's stop that came first.
    AtLimit,
    /// The monitor cancelled it.
    Cancelled,
    /// The run is over.
    Ended(Ending),
}

impl Stopped {
    /// How the run ended, if it did.
    pub fn ending(self) -> Option<Ending> {
        match self {
            Stopped::Ended(ending) => Some(ending),
            Stopped::AtLimit | Stopped::Cancelled => None,
        }
    }
}

impl Session {
    /// Runs to `limit`, or until the run ends or `monitor` cancels it.
    pub fn run_with(&mut self, limit: Limit, monitor: &mut (impl Monitor + ?Sized)) -> Stopped {
        loop {
            let slice = limit.or_cycles(self.cycles().saturating_add(monitor.slice().max(1)));
            if let Some(stopped) = self.run_slice(slice, monitor) {
                return stopped;
            } else if self.has_reached(limit) {
                return Stopped::AtLimit;
            } else if monitor.poll(self).is_break() {
                return Stopped::Cancelled;
            }
        }
    }

    /// Like [`run_with`](Self::run_with), but no further than the next clock read, where a program that
    /// is paced by the clock has finished drawing.
    pub fn run_to_frame_end(&mut self, limit: Limit, monitor: &mut impl Monitor) -> Stopped {
        self.stopping_at_clock_reads(|session| session.run_with(limit, monitor))
    }

    fn run_slice(
        &mut self,
        slice: Limit,
        monitor: &mut (impl Monitor + ?Sized),
    ) -> Option<Stopped> {
        loop {
            match monitor.advance(self, slice) {
                Event::Output(value) if monitor.output(self, value).is_break() => {
                    return Some(Stopped::Cancelled);
                }
                Event::Warning(warning) => monitor.warning(self, warning),
                Event::Ended(ending) => return Some(Stopped::Ended(ending)),
                Event::Interrupted => return Some(Stopped::AtLimit),
                Event::Limit if self.has_reached(slice) => return None,
                Event::Limit | Event::Output(_) | Event::Reset => {}
            }
        }
    }
}
