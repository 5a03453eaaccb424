//! `simulator run --headless`.

use std::fmt::Write as _;
use std::fs::File;
use std::io::{self, BufWriter};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, anyhow, bail};
use symphony_host::{Draft, write_atomically, write_output};
use symphony_session::capture::Animation;
use symphony_session::sound::{Recorder, Tone};
use symphony_session::waves::Waves;
use symphony_session::{
    Ending, Event, Limit, Monitor, Session, Stopped, Warning, locate, resolution_hint,
};

use crate::output::{self, Results};
use crate::progress::Progress;
use crate::store::Store;
use crate::trace::Tracer;
use crate::{interrupt, run};
use symphony_host::say;

/// Where a run that was given no limit is taken to be endless.
const ENDLESS_CYCLES: u64 = 5_000_000_000;
const ENDLESS_HINT_AFTER: Duration = Duration::from_secs(2);
const PRINT_BUFFER_BYTES: usize = 1 << 16;

/// What only a headless run can give.
#[derive(clap::Args)]
#[group(id = "unattended", conflicts_with = "playing")]
#[command(next_help_heading = "Headless")]
pub struct Args {
    /// Run on an emulated clock as fast as the host can, and print each `out`
    #[arg(long)]
    headless: bool,
    /// Save the run as an animated GIF
    #[arg(long, value_name = "FILE", value_parser = output::file)]
    pub gif: Option<PathBuf>,
    /// Save the tones as a WAV
    #[arg(long, value_name = "FILE", value_parser = output::file)]
    pub wav: Option<PathBuf>,
    /// Save waveforms of the registers and a circuit's labelled components, for GTKWave or Surfer; `-` is stdout
    #[arg(long, value_name = "FILE")]
    pub vcd: Option<PathBuf>,
    /// Print each instruction executed, with its result and source line
    #[arg(long)]
    trace: bool,
}

impl Args {
    /// Each of these options implies `--headless`.
    pub fn is_chosen(&self) -> bool {
        self.headless
            || self.trace
            || [&self.gif, &self.wav, &self.vcd].iter().any(|it| it.is_some())
    }
}

pub fn run(args: &run::Args, results: Results) -> Result<()> {
    let program = args.program.load()?;
    let Args { gif, wav, vcd, trace, .. } = &args.headless;
    if wav.is_some() && !(args.tones || program.settings.tones) {
        bail!("this program's `out` is not tones: add --tones, or `tones = true` to its manifest");
    }
    let mut script = args.machine.script()?;
    let store = args.store_file().map(|file| Store::open(file, &mut script)).transpose()?;
    let limit = args.limit.limit().or(script.has_end().then_some(Limit::NONE));
    let mut session = args.machine.session(program, &script)?;
    let mut run = Run {
        progress: Progress::new(limit.unwrap_or(Limit::NONE)),
        may_be_endless: limit.is_none(),
        sound: wav.as_deref().map(Sound::new).transpose()?,
        waves: vcd.as_ref().map(|_| Waves::new(session.machine())),
        tracer: trace.then(|| Tracer::new(&session)),
        has_files: [gif, wav, vcd, &args.screenshot, &args.record, &args.persistent]
            .iter()
            .any(|path| path.is_some()),
        results,
        unprinted: String::new(),
        is_read: true,
        failure: None,
    };
    if run.has_files {
        interrupt::catch()?;
    }
    let mut animation = gif.as_ref().map(|_| Animation::default());
    let bound = limit.unwrap_or(Limit::NONE.or_cycles(ENDLESS_CYCLES));
    let stopped = match &mut animation {
        Some(animation) => run.film(&mut session, bound, animation),
        None => session.run_with(bound, &mut run),
    };
    run.print();
    let Run { sound, waves, mut progress, failure, .. } = run;
    progress.line.clear();

    // Whatever has gone wrong, every file is saved that can be.
    let saves = [
        failure.map_or(Ok(()), Err),
        store.map_or(Ok(()), |mut store| store.finish(session.machine().persistent())),
        args.save(&session),
        gif.as_deref().zip(animation).map_or(Ok(()), |(path, it)| save_animation(path, it)),
        sound.map_or(Ok(()), |sound| sound.save(session.elapsed())),
        vcd.as_deref().zip(waves).map_or(Ok(()), |(path, it)| save_waves(path, it)),
    ];
    saves.into_iter().collect::<Result<()>>()?;
    if let Some(hint) =
        resolution_hint(&session).filter(|_| gif.is_some() || args.screenshot.is_some())
    {
        symphony_host::report(&hint);
    }
    if stopped == Stopped::Cancelled && interrupt::is_requested() {
        bail!("interrupted at cycle {}; the files hold the run up to there", session.cycles());
    }
    match stopped.ending() {
        Some(ending) if ending.is_failure() => return Err(ending.report(&session).into()),
        Some(
            ending @ (Ending::InputUsedUp { .. }
            | Ending::HaltComponent { .. }
            | Ending::Idle { .. }),
        ) => {
            say(format_args!("Note: {}", ending.describe(&session)));
        }
        None if limit.is_none() && session.cycles() >= ENDLESS_CYCLES => {
            bail!("the program has not ended after {ENDLESS_CYCLES} cycles{}", advice(&session));
        }
        _ => {}
    }
    Ok(())
}

fn save_animation(path: &Path, animation: Animation) -> Result<()> {
    Ok(write_atomically(path, &animation.finish()?)?)
}

fn save_waves(path: &Path, waves: Waves) -> Result<()> {
    if let Some(cycle) = waves.cut_at() {
        let size = Waves::MAX_BYTES >> 20;
        say(format_args!("Note: the waveforms end at cycle {cycle}, at the limit of {size} MiB"));
    }
    Ok(write_output(Some(path), &waves.finish())?)
}

/// A WAV file that is written while the program runs.
struct Sound {
    draft: Draft,
    recorder: Recorder<BufWriter<File>>,
}

impl Sound {
    fn new(path: &Path) -> Result<Sound> {
        let draft = Draft::new(path)?;
        Ok(Sound { recorder: Recorder::new(BufWriter::new(draft.writer()?))?, draft })
    }

    fn play(&mut self, start: Duration, tone: Tone) -> Result<()> {
        Ok(self
            .recorder
            .play(start, tone)
            .map_err(|cause| self.draft.error(io::Error::other(cause)))?)
    }

    fn save(self, length: Duration) -> Result<()> {
        let cut = self.recorder.finish(length);
        if let Some(length) = cut.map_err(|cause| self.draft.error(io::Error::other(cause)))? {
            say(format_args!(
                "Note: the sound ends after {} hours, which fill a WAV",
                length.as_secs() / 3600
            ));
        }
        Ok(self.draft.commit()?)
    }
}

fn advice(session: &Session) -> String {
    let machine = session.machine();
    let place = locate(session.program(), machine.memory().wrap(machine.pc()));
    format!(" and is at {place}; a jump to itself ends it, and --seconds or --cycles sets a limit")
}

struct Run {
    progress: Progress,
    may_be_endless: bool,
    sound: Option<Sound>,
    waves: Option<Waves>,
    tracer: Option<Tracer>,
    has_files: bool,
    results: Results,
    unprinted: String,
    /// Whether anything still reads the results.
    is_read: bool,
    /// What has broken the run off.
    failure: Option<anyhow::Error>,
}

impl Run {
    fn film(&mut self, session: &mut Session, limit: Limit, film: &mut Animation) -> Stopped {
        let (mut stopped, mut time) = (Stopped::AtLimit, Duration::ZERO);
        while stopped == Stopped::AtLimit && !session.has_reached(limit) {
            time += Animation::STEP;
            stopped = session.run_with(limit.or_time(time), self);
            if stopped == Stopped::AtLimit {
                stopped = session.run_to_frame_end(limit.or_time(time + Animation::STEP), self);
            }
            if session.machine().screens_in_use()[0].is_used()
                && let Err(error) = film.push(session.machine().picture())
            {
                let seconds = session.elapsed().as_secs_f64();
                self.failure = Some(anyhow!("{error}. The files hold its first {seconds:.1} s"));
            }
            if stopped == Stopped::AtLimit && self.poll(session).is_break() {
                stopped = Stopped::Cancelled;
            }
        }
        stopped
    }

    fn print(&mut self) {
        let text = std::mem::take(&mut self.unprinted);
        if self.is_read && !text.is_empty() {
            self.progress.line.clear();
            if let Err(error) = self.results.write(&text) {
                self.is_read = false;
                if error.kind() != io::ErrorKind::BrokenPipe {
                    self.failure = Some(anyhow!("cannot write to stdout: {error}"));
                }
            }
        }
    }

    /// Whether there is still a reason to run.
    fn flow(&self) -> ControlFlow<()> {
        let is_wanted = (self.is_read || self.has_files)
            && self.failure.is_none()
            && !interrupt::is_requested();
        if is_wanted { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    }
}

impl Monitor for Run {
    fn advance(&mut self, session: &mut Session, mut limit: Limit) -> Event {
        if self.unprinted.len() >= PRINT_BUFFER_BYTES {
            self.print();
        }
        if let Some(waves) = self.waves.as_mut().filter(|waves| waves.cut_at().is_none()) {
            // The keys of this cycle come first.
            match session.run(limit.or_cycles(session.cycles())) {
                Event::Limit => {}
                event => return event,
            }
            waves.sample(session.machine(), session.cycles());
            limit = limit.or_cycles(session.cycles() + 1);
        }
        match self.tracer.as_ref().filter(|_| self.is_read) {
            Some(tracer) => tracer.step(session, limit, &mut self.unprinted),
            None => session.run(limit),
        }
    }

    fn output(&mut self, session: &Session, value: u32) -> ControlFlow<()> {
        let _ = writeln!(self.unprinted, "{value}");
        if let (Some(sound), Some(tone)) = (&mut self.sound, Tone::from_out(value))
            && let Err(error) = sound.play(session.elapsed(), tone)
        {
            self.failure = Some(error);
        }
        self.flow()
    }

    fn warning(&mut self, session: &Session, warning: Warning) {
        self.print();
        self.progress.line.clear();
        symphony_host::report(&warning.report(session));
    }

    fn slice(&self) -> u64 {
        self.progress.slice()
    }

    fn poll(&mut self, session: &Session) -> ControlFlow<()> {
        self.print();
        if self.may_be_endless && self.progress.age() > ENDLESS_HINT_AFTER {
            self.may_be_endless = false;
            self.progress.line.clear();
            say(format_args!("Note: the program is still running{}", advice(session)));
        }
        self.progress.poll(session)?;
        self.flow()
    }
}
