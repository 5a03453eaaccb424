//! A session played in real time, whatever shows it.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant, SystemTime};

use anyhow::Result;
use symphony_assembler::diagnostic::{Diagnostic, Diagnostics};
use symphony_assembler::{Program, files};
use symphony_machine::{Key, KeyEvent, Machine};
use symphony_simulator::script::Action;
use symphony_simulator::sound::Tone;
use symphony_simulator::{Ending, Event, Hz, Limit, Script, Session};

use super::INTERRUPTED;
use super::pacer::{self, Pacer, TICK};
use super::watch::Watch;
use crate::run;
use crate::setup::Speed;
use crate::store::{self, Store};

/// The simulator's own keys, which no game uses.
pub const HOTKEYS: &str = "F5 reset  F6 pause  F7 slower  F8 faster  F9 mute  F10 quit";
/// Cycles between looks at the host's clock.
const SLICE: u64 = 250_000;
const SAVE_EVERY: Duration = Duration::from_secs(2);
/// How long a program has to set the screen up before its own bytes are shown as text.
const WARM_UP: Duration = Duration::from_millis(500);

/// What a tick has for the front end to pass on.
pub enum Notice {
    /// An `out` that is no tone.
    Output(u32),
    /// A tone, and the emulated time at which it began.
    Tone(Duration, Tone),
    Report(Diagnostics),
}

pub struct Player<'a> {
    args: &'a run::Args,
    /// What each build of the program starts from.
    script: Script,
    session: Session,
    pacer: Pacer,
    store: Option<(Store, Instant)>,
    watch: Option<Watch>,
    /// Why the files as last saved do not build.
    build_errors: Option<Diagnostics>,
    held: BTreeSet<Key>,
    ending: Option<Ending>,
    /// Real time that the machine's clock has missed while it stood still.
    missed: Duration,
    notices: Vec<Notice>,
    is_paused: bool,
    is_muted: bool,
    has_quit: bool,
}

impl<'a> Player<'a> {
    pub fn new(args: &'a run::Args) -> Result<Player<'a>> {
        let mut script = args.machine.script()?;
        let (program, watch) = match args.live.watch {
            true => Watch::start(&args.program).map(|(program, watch)| (program, Some(watch)))?,
            false => (args.program.load()?, None),
        };
        // A key file gives the same run here as headless, so it gets nothing from the host.
        let is_fresh = args.machine.keys.is_none();
        let default = store::default_path().filter(|_| is_fresh && !args.live.no_persistent);
        let path = args.persistent.clone().or(default);
        let store = path.map(|path| Store::open(&path, &mut script)).transpose()?;
        if is_fresh {
            script.clock = Some(SystemTime::UNIX_EPOCH.elapsed()?.as_nanos() as u64);
        }
        let session = args.machine.session(program, &script)?;
        let wanted = if args.machine.hz == Some(Speed::Max) { Hz::MAX } else { session.hz() };
        Ok(Player {
            args,
            script,
            session,
            pacer: Pacer::new(wanted, Instant::now()),
            store: store.map(|store| (store, Instant::now())),
            watch,
            build_errors: None,
            held: BTreeSet::new(),
            ending: None,
            missed: Duration::ZERO,
            notices: Vec::new(),
            is_paused: false,
            is_muted: args.live.mute,
            has_quit: false,
        })
    }

    /// Saves all that is to be saved, and fails if the program did.
    pub fn finish(mut self) -> Result<()> {
        let persistent = self.session.machine().persistent();
        let stored = self.store.as_mut().map_or(Ok(()), |(store, _)| store.save(persistent));
        self.args.save(&self.session).and(stored)?;
        anyhow::ensure!(!self.ending.is_some_and(Ending::is_failure), "the program failed");
        Ok(())
    }

    pub fn machine(&self) -> &Machine {
        self.session.machine()
    }

    /// Whether there is nothing worth showing yet.
    pub fn is_warming_up(&self) -> bool {
        let machine = self.machine();
        !machine.screen().is_used()
            && self.session.hz().time_of(machine.cycles()) < WARM_UP
            && self.ending.is_none()
    }

    /// Emulated time since the start, which the tones' times count in.
    #[cfg(feature = "window")]
    pub fn elapsed(&self) -> Duration {
        self.session.elapsed()
    }

    /// Whether sound should be heard now.
    pub fn is_audible(&self) -> bool {
        !self.is_muted && !self.is_paused
    }

    pub fn build_errors(&self) -> Option<&Diagnostics> {
        self.build_errors.as_ref()
    }

    pub fn is_over(&self) -> bool {
        let limit = self.args.limit.limit();
        let is_done = |limit| self.session.has_reached(limit) || self.ending.is_some();
        self.has_quit || limit.is_some_and(is_done) || INTERRUPTED.load(Ordering::Relaxed)
    }

    /// When [`tick`](Self::tick) next has work.
    pub fn due(&self) -> Instant {
        self.pacer.due()
    }

    /// The program's name, its speed and its state.
    pub fn status(&self) -> String {
        let (program, wanted) = (self.session.program(), self.pacer.wanted());
        let achieved = self.pacer.achieved().unwrap_or(self.session.hz());
        let state = match self.ending {
            _ if self.build_errors.is_some() => "the build failed".to_owned(),
            Some(Ending::Script) => "end of the keys; F6 plays on".to_owned(),
            Some(ending) => ending.describe(program),
            None if self.is_paused => format!("paused at {}", wanted.min(achieved)),
            None if wanted == Hz::MAX => format!("{achieved} (max)"),
            None if achieved >= wanted || self.session.is_scripted() => achieved.to_string(),
            None => format!("{achieved} of {wanted}"),
        };
        let muted = if self.is_muted { ", muted" } else { "" };
        files::printable(&format!("{}: {state}{muted}", program.name))
    }

    /// Sends a key to the program, unless it is already in that state.
    pub fn key(&mut self, key: Key, pressed: bool) {
        let is_change = match pressed {
            true => self.is_running() && self.held.insert(key),
            false => self.held.remove(&key),
        };
        if is_change {
            self.session.apply(Action::Key(KeyEvent { key, pressed }));
        }
    }

    /// Releases every key, as when their releases will go to another window.
    pub fn release_keys(&mut self) {
        self.held.clone().into_iter().for_each(|key| self.key(key, false));
    }

    /// Carries out one of the [`HOTKEYS`].
    pub fn function_key(&mut self, number: u8) {
        match number {
            5 => {
                self.session.apply(Action::Reset);
                (self.ending, self.is_paused) = (None, false);
            }
            6 if self.ending == Some(Ending::Script) => self.ending = None,
            6 => self.is_paused = !self.is_paused,
            7 | 8 => {
                self.pacer.choose(pacer::step(self.session.hz(), number == 8));
                self.session.apply(Action::Hz(self.pacer.wanted()));
            }
            9 => self.is_muted = !self.is_muted,
            10 => self.quit(),
            _ => {}
        }
    }

    pub fn quit(&mut self) {
        self.has_quit = true;
    }

    /// Runs the machine up to the present. Call it when it is [`due`](Self::due).
    pub fn tick(&mut self) -> Vec<Notice> {
        let now = Instant::now();
        self.follow_edits(now);
        if self.is_running() {
            self.run(now);
        } else {
            self.missed += self.pacer.rest(now, self.session.elapsed());
        }
        if let Some((store, saved)) = &mut self.store
            && now - *saved > SAVE_EVERY
        {
            *saved = now;
            // A failure is tried again, and reported if it lasts to the end.
            let _ = store.save(self.session.machine().persistent());
        }
        std::mem::take(&mut self.notices)
    }

    fn is_running(&self) -> bool {
        !self.is_paused && self.ending.is_none()
    }

    fn run(&mut self, began: Instant) {
        let tick = self.pacer.begin(began, self.session.elapsed());
        // A script keeps its own clock and speed, or its keys would fall at other moments.
        let is_free = !self.session.is_scripted();
        let missed = std::mem::take(&mut self.missed) + tick.lost.unwrap_or_default();
        if is_free && !missed.is_zero() {
            self.session.apply(Action::Leap(missed.as_nanos() as i64));
        }
        let (first_cycle, end) = (self.session.cycles(), self.args.limit.limit());
        let end = end.unwrap_or(Limit::NONE);
        let mut finished = self.run_to(end.or_time(tick.target), began, Session::run);
        if finished && self.ending.is_none() {
            // Show whole frames: a program that composes on the screen is not caught halfway.
            let latest = end.or_time(tick.target + TICK).or_cycles(self.session.cycles() + SLICE);
            finished = self.run_to(latest, began, Session::finish_frame);
        }
        let (cycles, hz) = (self.session.cycles() - first_cycle, self.session.hz());
        let better = self.pacer.end(began, Instant::now(), cycles, finished, hz);
        if let Some(hz) = better.filter(|_| is_free) {
            self.session.apply(Action::Hz(hz));
        }
    }

    /// Returns false if the tick's real time ran out first.
    fn run_to(
        &mut self,
        limit: Limit,
        began: Instant,
        run: fn(&mut Session, Limit) -> Event,
    ) -> bool {
        loop {
            let slice = limit.or_cycles(self.session.cycles() + SLICE);
            match run(&mut self.session, slice) {
                Event::Output(value) => self.output(value),
                Event::Warning(warning) => self.report(warning.report(self.session.program())),
                Event::Ended(ending) => {
                    self.ending = Some(ending);
                    if ending.is_failure() {
                        self.report(ending.report(&self.session));
                    }
                    return true;
                }
                Event::Interrupted => return true,
                Event::Limit if self.session.has_reached(limit) => return true,
                Event::Limit | Event::Reset => {}
            }
            if began.elapsed() > TICK {
                return false;
            }
        }
    }

    fn output(&mut self, value: u32) {
        let has_tones = self.args.tones || self.session.program().settings.tones;
        self.notices.push(match Tone::from_out(value).filter(|_| has_tones) {
            Some(tone) => Notice::Tone(self.session.elapsed(), tone),
            None => Notice::Output(value),
        });
    }

    fn report(&mut self, report: Diagnostics) {
        if !report.is_empty() {
            self.notices.push(Notice::Report(report));
        }
    }

    fn follow_edits(&mut self, now: Instant) {
        let Some(build) = self.watch.as_mut().and_then(|watch| watch.poll(now)) else { return };
        self.build_errors = build.and_then(|program| self.restart(Arc::new(program))).err();
        self.report(self.build_errors.clone().unwrap_or_default());
    }

    fn restart(&mut self, program: Arc<Program>) -> Result<(), Diagnostics> {
        if self.args.machine.keys.is_none() || self.store.is_some() {
            self.script.persistent = self.machine().persistent().clone();
        }
        if self.args.machine.keys.is_none() {
            (self.script.clock, self.script.hz) =
                (Some(self.machine().time()), Some(self.session.hz()));
        }
        let started = self.args.machine.power_on(program, &self.script);
        let (session, doubts) = started.map_err(|error| Diagnostic::error(error.to_string()))?;
        self.report(session.program().warnings.clone());
        self.report(doubts);
        self.session = session;
        self.pacer = Pacer::new(self.pacer.wanted(), Instant::now());
        (self.ending, self.is_paused) = (None, false);
        self.held.clear();
        Ok(())
    }
}
