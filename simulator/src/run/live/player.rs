//! A live session on this host: its clock, its files and the simulator's own keys.

use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime};

use anyhow::Result;
use symphony_files::diagnostic::Diagnostics;
use symphony_files::printable;
use symphony_language::Program;
use symphony_machine::{KeyEvent, Machine};
use symphony_session::live::{Live, Notice, Terms};
use symphony_session::{Ending, Hz, Limit, Script, front};

use super::watch::{self, Build, Watch};
use crate::run;
use crate::setup::Speed;
use crate::store::Store;

/// The simulator's own keys, which no game uses.
pub const HOTKEYS: &str = "F5 reset  F6 pause  F7 slower  F8 faster  F9 mute  F10 quit";
const SAVE_EVERY: Duration = Duration::from_secs(2);

pub struct Player<'a> {
    pub live: Live,
    args: &'a run::Args,
    /// What each build of the program starts from.
    script: Script,
    /// The moment from which `live` counts.
    started: Instant,
    store: Option<(Store, Instant)>,
    watch: Option<Watch>,
    /// Why the files as last saved do not build.
    build_errors: Option<Diagnostics>,
    is_muted: bool,
    has_quit: bool,
    /// How saving went, once it has been done.
    saved: Option<Result<()>>,
}

impl<'a> Player<'a> {
    pub fn new(
        args: &'a run::Args,
        program: Arc<Program>,
        watch: Option<Watch>,
    ) -> Result<Player<'a>> {
        let mut script = args.machine.script()?;
        let store = args.store_file().map(|file| Store::open(file, &mut script)).transpose()?;
        // A key file gives the same run here as headless, so it gets nothing from the host.
        if args.machine.keys.is_none() {
            script.clock = Some(SystemTime::UNIX_EPOCH.elapsed()?.as_nanos() as u64);
        }
        let session = args.machine.session(program, &script)?;
        let terms = Terms {
            speed: if args.machine.hz == Some(Speed::Max) { Hz::MAX } else { session.hz() },
            limit: args.limit.limit().unwrap_or(Limit::NONE),
            tones: args.tones,
        };
        Ok(Player {
            live: Live::new(session, terms, Duration::ZERO),
            args,
            script,
            started: Instant::now(),
            store: store.map(|store| (store, Instant::now())),
            watch,
            build_errors: None,
            is_muted: args.live.mute,
            has_quit: false,
            saved: None,
        })
    }

    /// Saves all that is to be saved, unless that has been done. The game is over.
    pub fn save(&mut self) -> &Result<()> {
        self.has_quit = true;
        self.saved.get_or_insert_with(|| {
            let session = self.live.session();
            let persistent = session.machine().persistent();
            let stored =
                self.store.take().map_or(Ok(()), |(mut store, _)| store.finish(persistent));
            self.args.save(session).and(stored)
        })
    }

    /// Saves, and fails if that or the program did.
    pub fn finish(mut self) -> Result<()> {
        self.save();
        self.saved.transpose()?;
        anyhow::ensure!(!self.live.ending().is_some_and(Ending::is_failure), "the program failed");
        Ok(())
    }

    pub fn machine(&self) -> &Machine {
        self.live.session().machine()
    }

    /// Whether sound should be heard now.
    pub fn is_audible(&self) -> bool {
        !self.is_muted && !self.live.is_paused()
    }

    pub fn build_errors(&self) -> Option<&Diagnostics> {
        self.build_errors.as_ref()
    }

    pub fn is_over(&self) -> bool {
        self.has_quit || self.live.is_over() || crate::interrupt::is_requested()
    }

    /// When [`tick`](Self::tick) next has work.
    pub fn due(&self) -> Instant {
        self.started + self.live.due()
    }

    /// The program's name, its speed and its state.
    pub fn status(&self) -> String {
        let program = self.live.session().program();
        let state = match self.live.ending() {
            _ if self.build_errors.is_some() => "the build failed".to_owned(),
            Some(Ending::Script) => "end of the keys; F6 plays on".to_owned(),
            Some(ending) => ending.describe(self.live.session()),
            None => self.live.speed(),
        };
        let muted = if self.is_muted { ", muted" } else { "" };
        printable(&format!("{}: {state}{muted}", program.name))
    }

    /// Sends keys to the program.
    pub fn send(&mut self, events: Vec<KeyEvent>) {
        events.into_iter().for_each(|event| self.live.key(event.key, event.pressed));
    }

    /// Carries out one of the [`HOTKEYS`].
    pub fn function_key(&mut self, number: u8) {
        match number {
            5 => self.live.reset(),
            6 => self.live.toggle_pause(),
            7 | 8 => self.live.change_speed(number == 8),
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
        let reports = self.follow_edits(now).into_iter().filter(|report| !report.is_empty());
        let mut notices: Vec<_> = reports.map(Notice::Report).collect();
        notices.extend(self.live.tick(|| self.started.elapsed()));
        if let Some((store, saved)) = &mut self.store
            && now - *saved > SAVE_EVERY
        {
            *saved = now;
            // A failure is tried again, and reported if it lasts to the end.
            let _ = store.save(self.live.session().machine().persistent());
        }
        notices
    }

    /// Restarts if the files have been saved, and returns what there is to say about them.
    fn follow_edits(&mut self, now: Instant) -> Vec<Diagnostics> {
        let build = self.watch.as_mut().and_then(|watch| watch.poll(now));
        let Some(build) = build else { return Vec::new() };
        let warnings = build.and_then(|build| self.restart(build));
        self.build_errors = warnings.as_ref().err().cloned();
        warnings.unwrap_or_else(|errors| vec![errors])
    }

    fn restart(&mut self, build: Build) -> Result<Vec<Diagnostics>, Diagnostics> {
        let Build { program, cpu, mut warnings, .. } = build;
        if self.args.machine.keys.is_none() || self.store.is_some() {
            self.script.persistent = self.machine().persistent().clone();
        }
        if self.args.machine.keys.is_none() {
            (self.script.clock, self.script.hz) =
                (Some(self.machine().time()), Some(self.live.session().hz()));
        }
        let started = front::power_on(program, &self.script, cpu.engine(), &cpu.hardware);
        let (session, doubts) = started.map_err(watch::diagnostics)?;
        warnings.push(doubts);
        self.live.restart(session, self.started.elapsed());
        Ok(warnings)
    }
}
