//! A session played in real time, whatever shows it.
//!
//! The caller owns the host's clock. Every moment here is a `Duration` since any start it likes.

mod pacer;
mod typist;

use std::collections::BTreeSet;
use std::ops::ControlFlow;
use std::time::Duration;

use symphony_files::diagnostic::{Diagnostic, Diagnostics};
use symphony_machine::{Key, KeyEvent};

use self::pacer::{Pacer, TICK};
pub use self::typist::{Stroke, Typist};
use crate::script::Action;
use crate::sound::Tone;
use crate::{Ending, Hz, Limit, Monitor, Session, Stopped, Warning, resolution_hint};

/// The most cycles between two looks at the host's clock.
const LONGEST_SLICE: u64 = 250_000;
/// How long a program has to set the screen up before its own bytes are shown as text.
const WARM_UP: Duration = Duration::from_millis(500);

/// What a tick has for the front end to pass on.
#[derive(Debug)]
pub enum Notice {
    /// An `out` that is no tone.
    Output(u32),
    /// A tone, and the emulated time at which it began.
    Tone(Duration, Tone),
    /// A warning, or the error that ended the run.
    Report(Diagnostics),
}

/// How a session is played.
#[derive(Clone, Copy, Debug)]
pub struct Terms {
    /// The speed to hold. If the host cannot, the CPU is slowed and the clock stays true.
    pub speed: Hz,
    /// Where to stop.
    pub limit: Limit,
    /// Whether `out` carries tones, even if the manifest does not say so.
    pub tones: bool,
}

/// A session that keeps step with real time and takes a person's keys.
pub struct Live {
    session: Session,
    terms: Terms,
    pacer: Pacer,
    held: BTreeSet<Key>,
    /// The keys that have had a warning.
    unsent: BTreeSet<Key>,
    /// For the next tick to pass on.
    notices: Vec<Notice>,
    ending: Option<Ending>,
    /// Real time that the machine's clock has missed while it stood still.
    missed: Duration,
    is_paused: bool,
    has_hinted: bool,
}

impl Live {
    /// Starts to play `session`, from where it is, at the moment `now`.
    pub fn new(session: Session, terms: Terms, now: Duration) -> Live {
        Live {
            pacer: Pacer::new(terms.speed, now).after(session.elapsed()),
            session,
            terms,
            held: BTreeSet::new(),
            unsent: BTreeSet::new(),
            notices: Vec::new(),
            ending: None,
            missed: Duration::ZERO,
            is_paused: false,
            has_hinted: false,
        }
    }

    /// Plays another session in place of this one, on the same terms and at the chosen speed.
    pub fn restart(&mut self, session: Session, now: Duration) {
        *self = Live::new(session, Terms { speed: self.pacer.wanted(), ..self.terms }, now);
    }

    /// The session, as it is now.
    pub fn session(&self) -> &Session {
        &self.session
    }

    /// How the run ended, if it has.
    pub fn ending(&self) -> Option<Ending> {
        self.ending
    }

    /// Whether it has a limit and will get no further.
    pub fn is_over(&self) -> bool {
        let limit = self.terms.limit;
        limit != Limit::NONE && (self.session.has_reached(limit) || self.ending.is_some())
    }

    /// Whether the person has paused it.
    pub fn is_paused(&self) -> bool {
        self.is_paused
    }

    /// Whether there is nothing worth showing yet.
    pub fn is_warming_up(&self) -> bool {
        let machine = self.session.machine();
        !machine.screens().iter().any(|screen| screen.is_used())
            && self.session.hz().time_of(machine.cycles()) < WARM_UP
            && self.ending.is_none()
    }

    /// When [`tick`](Self::tick) next has work.
    pub fn due(&self) -> Duration {
        self.pacer.due()
    }

    /// The speed that is being reached, and the one that is wanted if that is another, as text.
    pub fn speed(&self) -> String {
        let wanted = self.pacer.wanted();
        let achieved = self.pacer.achieved().unwrap_or(self.session.hz());
        match () {
            _ if self.is_paused => format!("paused at {}", wanted.min(achieved)),
            _ if wanted == Hz::MAX => format!("{achieved} (max)"),
            _ if achieved >= wanted || self.session.is_scripted() => achieved.to_string(),
            _ => format!("{achieved} of {wanted}"),
        }
    }

    /// Sends a key to the program, unless it is already in that state. One whose code is not known
    /// gets a warning, once.
    pub fn key(&mut self, key: Key, pressed: bool) {
        let key = match key.check(self.session.machine().config().keyboard) {
            Ok(()) => key,
            Err(_) if key == Key::RightCtrl => Key::Ctrl,
            Err(error) => {
                if self.unsent.insert(key) {
                    let warning = Diagnostic::warning(format!("{error}, so it is not sent"));
                    self.notices.push(Notice::Report(warning.into()));
                }
                return;
            }
        };
        let is_change = match pressed {
            true => self.is_running() && self.held.insert(key),
            false => self.held.remove(&key),
        };
        if is_change {
            self.session.apply(Action::Key(KeyEvent { key, pressed }));
        }
    }

    /// Starts the program again.
    pub fn reset(&mut self) {
        self.session.apply(Action::Reset);
        (self.ending, self.is_paused) = (None, false);
    }

    /// Pauses or goes on. After a script's `end`, it plays on.
    pub fn toggle_pause(&mut self) {
        if self.ending.take_if(|ending| *ending == Ending::Script).is_none() {
            self.is_paused = !self.is_paused;
        }
    }

    /// Takes the next speed up or down in the series 1, 2, 5, 10.
    pub fn change_speed(&mut self, faster: bool) {
        self.pacer.choose(pacer::step(self.session.hz(), faster));
        self.session.apply(Action::Hz(self.pacer.wanted()));
    }

    /// Runs the machine up to the present, which `clock` tells. Call it when it is
    /// [`due`](Self::due); it returns within about a 60th of a second.
    pub fn tick(&mut self, clock: impl Fn() -> Duration) -> Vec<Notice> {
        let (began, notices) = (clock(), std::mem::take(&mut self.notices));
        if !self.is_running() {
            self.missed += self.pacer.rest(began, self.session.elapsed());
            return notices;
        }
        let tick = self.pacer.begin(began, self.session.elapsed());
        // A script keeps its own clock and speed, or its keys would fall at other moments.
        let is_free = !self.session.is_scripted();
        let missed = std::mem::take(&mut self.missed) + tick.lost.unwrap_or_default();
        if is_free && !missed.is_zero() {
            self.session.apply(Action::Leap(missed.as_nanos() as i64));
        }
        let (first_cycle, hz) = (self.session.cycles(), self.session.hz());
        let mut listener = Listener {
            notices,
            has_tones: self.terms.tones || self.session.program().settings.tones,
            slice: (hz.cycles_in(TICK) / 4).clamp(1000, LONGEST_SLICE),
            is_late: || clock() - began > TICK,
        };
        let stopped = self.run_to(tick.target, &mut listener);
        self.ending = stopped.ending();
        if let Some(ending) = self.ending.filter(|ending| ending.is_failure()) {
            listener.notices.push(Notice::Report(ending.report(&self.session)));
        }
        let (cycles, hz) = (self.session.cycles() - first_cycle, self.session.hz());
        let better = self.pacer.end(began, clock(), cycles, stopped != Stopped::Cancelled, hz);
        if let Some(hz) = better.filter(|_| is_free) {
            self.session.apply(Action::Hz(hz));
        }
        if !self.has_hinted
            && let Some(hint) = resolution_hint(&self.session)
        {
            self.has_hinted = true;
            listener.notices.push(Notice::Report(hint));
        }
        listener.notices
    }

    /// Runs to a whole frame, so that a program that composes on the screen is not caught halfway.
    fn run_to(&mut self, target: Duration, monitor: &mut impl Monitor) -> Stopped {
        let (session, end) = (&mut self.session, self.terms.limit);
        match session.run_with(end.or_time(target), monitor) {
            Stopped::AtLimit if session.machine().knows_instructions() => {
                let latest = end.or_time(target + TICK).or_cycles(session.cycles() + LONGEST_SLICE);
                session.run_to_frame_end(latest, monitor)
            }
            stopped => stopped,
        }
    }

    fn is_running(&self) -> bool {
        !self.is_paused && self.ending.is_none()
    }
}

/// Gathers one tick's notices, and breaks it off when its real time has run out.
struct Listener<F> {
    notices: Vec<Notice>,
    has_tones: bool,
    slice: u64,
    is_late: F,
}

impl<F: Fn() -> bool> Monitor for Listener<F> {
    fn output(&mut self, session: &Session, value: u32) -> ControlFlow<()> {
        self.notices.push(match Tone::from_out(value).filter(|_| self.has_tones) {
            Some(tone) => Notice::Tone(session.elapsed(), tone),
            None => Notice::Output(value),
        });
        ControlFlow::Continue(())
    }

    fn warning(&mut self, session: &Session, warning: Warning) {
        self.notices.push(Notice::Report(warning.report(session)));
    }

    fn slice(&self) -> u64 {
        self.slice
    }

    fn poll(&mut self, _: &Session) -> ControlFlow<()> {
        if (self.is_late)() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}
