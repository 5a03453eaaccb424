//! The driver: runs a session slice by slice, and hands its events to whoever rides along.
//!
//! It never looks at the host's clock. A rider that cares about real time does so at each pulse.

use std::ops::ControlFlow;

use crate::{Ending, Event, Limit, Session, Warning};

/// Whoever wants a session run: a headless run, a player, a check, a test.
#[allow(unused_variables)]
pub trait Rider {
    /// Runs up to `limit` or an event. One that watches the instructions runs the session itself.
    fn advance(&mut self, session: &mut Session, limit: Limit) -> Event {
        session.run(limit)
    }

    /// The program has sent `value` to `out`. `Break` ends the drive.
    fn output(&mut self, session: &Session, value: u32) -> ControlFlow<()> {
        ControlFlow::Continue(())
    }

    /// The program has done something that the game leaves open.
    fn warning(&mut self, session: &Session, warning: Warning) {}

    /// The most cycles before the next pulse.
    fn slice(&self) -> u64 {
        u64::MAX
    }

    /// A slice is over, and the limit is still ahead. `Break` ends the drive.
    fn pulse(&mut self, session: &Session) -> ControlFlow<()> {
        ControlFlow::Continue(())
    }
}

/// Only runs.
impl Rider for () {}

/// Where a drive ended. Driving again carries on from there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arrival {
    /// At the limit, or at the frame's end or the observer's stop that came first.
    There,
    /// The rider broke it off.
    Early,
    /// The run is over.
    Ended(Ending),
}

impl Arrival {
    /// How the run ended, if it did.
    pub fn ending(self) -> Option<Ending> {
        match self {
            Arrival::Ended(ending) => Some(ending),
            Arrival::There | Arrival::Early => None,
        }
    }
}

impl Session {
    /// Runs to `limit`, or until the run ends or `rider` breaks it off.
    pub fn drive(&mut self, limit: Limit, rider: &mut (impl Rider + ?Sized)) -> Arrival {
        loop {
            let slice = limit.or_cycles(self.cycles().saturating_add(rider.slice().max(1)));
            if let Some(arrival) = self.drive_slice(slice, rider) {
                return arrival;
            } else if self.has_reached(limit) {
                return Arrival::There;
            } else if rider.pulse(self).is_break() {
                return Arrival::Early;
            }
        }
    }

    /// Like [`drive`](Self::drive), but no further than the next clock read, where a program that
    /// is paced by the clock has finished drawing.
    pub fn drive_to_frame_end(&mut self, limit: Limit, rider: &mut impl Rider) -> Arrival {
        self.stopping_at_clock_reads(|session| session.drive(limit, rider))
    }

    fn drive_slice(&mut self, slice: Limit, rider: &mut (impl Rider + ?Sized)) -> Option<Arrival> {
        loop {
            match rider.advance(self, slice) {
                Event::Output(value) if rider.output(self, value).is_break() => {
                    return Some(Arrival::Early);
                }
                Event::Warning(warning) => rider.warning(self, warning),
                Event::Ended(ending) => return Some(Arrival::Ended(ending)),
                Event::Interrupted => return Some(Arrival::There),
                Event::Limit if self.has_reached(slice) => return None,
                Event::Limit | Event::Output(_) | Event::Reset => {}
            }
        }
    }
}
