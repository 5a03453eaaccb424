//! `simulator run --headless`.

use std::fmt::Write as _;
use std::io::{self, Write as _};
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use symphony_assembler::files;
use symphony_simulator::capture::Animation;
use symphony_simulator::sound::{Soundtrack, Tone};
use symphony_simulator::waves::Waves;
use symphony_simulator::{Arrival, Ending, Event, Limit, Rider, Session, Warning, locate};

use crate::progress::Progress;
use crate::store::Store;
use crate::{run, say};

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
    #[arg(long, value_name = "FILE")]
    pub gif: Option<PathBuf>,
    /// Save the tones as a WAV
    #[arg(long, value_name = "FILE")]
    pub wav: Option<PathBuf>,
    /// Save waveforms of the registers and a circuit's labelled components, for GTKWave or Surfer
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

pub fn run(args: &run::Args) -> Result<()> {
    let program = args.program.load()?;
    let Args { gif, wav, vcd, trace, .. } = &args.headless;
    if wav.is_some() && !(args.tones || program.settings.tones) {
        bail!("this program's `out` is not tones: add --tones, or `tones = true` to its manifest");
    }
    let mut script = args.machine.script()?;
    let store = args.persistent.as_ref().map(|path| Store::open(path, &mut script)).transpose()?;
    let limit = args.limit.limit().or(script.has_end().then_some(Limit::NONE));
    let mut session = args.machine.session(program, &script)?;
    let mut run = Run {
        progress: Progress::new(limit.unwrap_or(Limit::NONE)),
        may_be_endless: limit.is_none(),
        animation: gif.as_ref().map(|_| Animation::default()),
        soundtrack: wav.as_ref().map(|_| Soundtrack::default()),
        waves: vcd.as_ref().map(|_| Waves::new(session.machine())),
        is_tracing: *trace,
        has_files: [gif, wav, vcd, &args.screenshot, &args.record, &args.persistent]
            .iter()
            .any(|path| path.is_some()),
        unprinted: String::new(),
        is_read: true,
        failure: None,
    };
    let ending = run.play(&mut session, limit.unwrap_or(Limit::NONE.or_cycles(ENDLESS_CYCLES)))?;
    let Run { animation, soundtrack, waves, mut progress, .. } = run;
    progress.clear();

    store.map_or(Ok(()), |mut store| store.save(session.machine().persistent()))?;
    args.save(&session)?;
    if let (Some(path), Some(animation)) = (gif, animation) {
        files::write_atomically(path, &animation.finish()?)?;
    }
    if let (Some(path), Some(soundtrack)) = (wav, soundtrack) {
        files::write_atomically(path, &soundtrack.to_wav(session.elapsed())?)?;
    }
    if let (Some(path), Some(waves)) = (vcd, waves) {
        if let Some(cycle) = waves.cut_at() {
            say(format_args!(
                "Note: the waveforms end at cycle {cycle}, at {} MiB",
                Waves::MAX_BYTES >> 20
            ));
        }
        files::write_atomically(path, &waves.finish())?;
    }
    match ending {
        Some(ending) if ending.is_failure() => return Err(ending.report(&session).into()),
        Some(
            ending @ (Ending::InputUsedUp { .. }
            | Ending::HaltComponent { .. }
            | Ending::Idle { .. }),
        ) => {
            say(format_args!("Note: {}", ending.describe_in(&session)));
        }
        None if limit.is_none() && session.cycles() >= ENDLESS_CYCLES => {
            bail!("the program has not ended after {ENDLESS_CYCLES} cycles{}", advice(&session));
        }
        _ => {}
    }
    Ok(())
}

fn advice(session: &Session) -> String {
    let machine = session.machine();
    let place = locate(session.program(), machine.memory().wrap(machine.pc()));
    format!(" and is at {place}; a jump to itself ends it, and --seconds or --cycles sets a limit")
}

struct Run {
    progress: Progress,
    may_be_endless: bool,
    animation: Option<Animation>,
    soundtrack: Option<Soundtrack>,
    waves: Option<Waves>,
    is_tracing: bool,
    has_files: bool,
    unprinted: String,
    /// Whether anything still reads stdout.
    is_read: bool,
    /// Why stdout cannot be written to, unless it was merely closed.
    failure: Option<io::Error>,
}

impl Run {
    fn play(&mut self, session: &mut Session, limit: Limit) -> Result<Option<Ending>> {
        let arrival = match self.animation.take() {
            None => session.drive(limit, self),
            Some(mut animation) => {
                let arrival = self.film(session, limit, &mut animation);
                self.animation = Some(animation);
                arrival?
            }
        };
        self.print();
        self.failure.take().map_or(Ok(()), Err).context("cannot write to stdout")?;
        Ok(arrival.ending())
    }

    fn film(
        &mut self,
        session: &mut Session,
        limit: Limit,
        film: &mut Animation,
    ) -> Result<Arrival> {
        let (mut arrival, mut time) = (Arrival::There, Duration::ZERO);
        while arrival == Arrival::There && !session.has_reached(limit) {
            time += Animation::STEP;
            arrival = session.drive(limit.or_time(time), self);
            if arrival == Arrival::There {
                arrival = session.drive_to_frame_end(limit.or_time(time + Animation::STEP), self);
            }
            if session.machine().screens_in_use()[0].is_used() {
                film.push(session.machine().picture())?;
            }
            if arrival == Arrival::There && self.pulse(session).is_break() {
                arrival = Arrival::Early;
            }
        }
        Ok(arrival)
    }

    fn print(&mut self) {
        let text = std::mem::take(&mut self.unprinted);
        if self.is_read && !text.is_empty() {
            self.progress.clear();
            if let Err(error) = io::stdout().write_all(text.as_bytes()) {
                self.is_read = false;
                self.failure = Some(error).filter(|it| it.kind() != io::ErrorKind::BrokenPipe);
            }
        }
    }

    /// Whether there is still a reason to run.
    fn flow(&self) -> ControlFlow<()> {
        let is_wanted = (self.is_read || self.has_files) && self.failure.is_none();
        if is_wanted { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    }
}

impl Rider for Run {
    fn advance(&mut self, session: &mut Session, mut limit: Limit) -> Event {
        if self.unprinted.len() >= PRINT_BUFFER_BYTES {
            self.print();
        }
        if let Some(waves) = self.waves.as_mut().filter(|waves| waves.cut_at().is_none()) {
            // The keys and the input of this cycle come first.
            match session.run(limit.or_cycles(session.cycles())) {
                Event::Limit => session.offer_input(),
                event => return event,
            }
            waves.sample(session.machine(), session.cycles());
            limit = limit.or_cycles(session.cycles() + 1);
        }
        match self.is_tracing && self.is_read {
            true => crate::trace::step(session, limit, &mut self.unprinted),
            false => session.run(limit),
        }
    }

    fn output(&mut self, session: &Session, value: u32) -> ControlFlow<()> {
        let _ = writeln!(self.unprinted, "{value}");
        if let (Some(soundtrack), Some(tone)) = (&mut self.soundtrack, Tone::from_out(value)) {
            soundtrack.push(session.elapsed(), tone);
        }
        self.flow()
    }

    fn warning(&mut self, session: &Session, warning: Warning) {
        self.print();
        self.progress.clear();
        warning.report_in(session).print();
    }

    fn slice(&self) -> u64 {
        self.progress.slice()
    }

    fn pulse(&mut self, session: &Session) -> ControlFlow<()> {
        self.print();
        if self.may_be_endless && self.progress.age() > ENDLESS_HINT_AFTER {
            self.may_be_endless = false;
            self.progress.clear();
            say(format_args!("Note: the program is still running{}", advice(session)));
        }
        self.progress.pulse(session)?;
        self.flow()
    }
}
