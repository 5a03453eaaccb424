//! `simulator run --headless`.

use std::fmt::Write as _;
use std::io::{self, Write as _};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use symphony_assembler::files;
use symphony_simulator::capture::Animation;
use symphony_simulator::sound::{Soundtrack, Tone};
use symphony_simulator::{Ending, Event, Limit, Session, locate};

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
    /// Print each instruction executed, with its result and source line
    #[arg(long)]
    trace: bool,
}

impl Args {
    /// Each of these options implies `--headless`.
    pub fn is_chosen(&self) -> bool {
        self.headless || self.trace || self.gif.is_some() || self.wav.is_some()
    }
}

pub fn run(args: &run::Args) -> Result<()> {
    let program = args.program.load()?;
    let Args { gif, wav, trace, .. } = &args.headless;
    if wav.is_some() && !(args.tones || program.settings.tones) {
        bail!("this program's `out` is not tones: add --tones, or `tones = true` to its manifest");
    }
    let mut script = args.machine.script()?;
    let store = args.persistent.as_ref().map(|path| Store::open(path, &mut script)).transpose()?;
    let limit = args.limit.limit().or(script.has_end().then_some(Limit::NONE));
    let mut run = Run {
        session: args.machine.session(program, &script)?,
        limit: limit.unwrap_or(Limit::NONE.or_cycles(ENDLESS_CYCLES)),
        progress: Progress::new(limit.unwrap_or(Limit::NONE)),
        may_be_endless: limit.is_none(),
        animation: gif.as_ref().map(|_| Animation::default()),
        soundtrack: wav.as_ref().map(|_| Soundtrack::default()),
        is_tracing: *trace,
        has_files: [gif, wav, &args.screenshot, &args.record, &args.persistent]
            .iter()
            .any(|path| path.is_some()),
        unprinted: String::new(),
        is_read: true,
    };
    let ending = run.play()?;
    let Run { session, animation, soundtrack, mut progress, .. } = run;
    progress.clear();

    store.map_or(Ok(()), |mut store| store.save(session.machine().persistent()))?;
    args.save(&session)?;
    if let (Some(path), Some(animation)) = (gif, animation) {
        files::write_atomically(path, &animation.finish()?)?;
    }
    if let (Some(path), Some(soundtrack)) = (wav, soundtrack) {
        files::write_atomically(path, &soundtrack.to_wav(session.elapsed())?)?;
    }
    match ending {
        Some(ending) if ending.is_failure() => return Err(ending.report(&session).into()),
        Some(ending @ Ending::InputUsedUp { .. }) => {
            say(format_args!("Note: {}", ending.describe(session.program())));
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
    session: Session,
    limit: Limit,
    progress: Progress,
    may_be_endless: bool,
    animation: Option<Animation>,
    soundtrack: Option<Soundtrack>,
    is_tracing: bool,
    has_files: bool,
    unprinted: String,
    /// Whether anything still reads stdout.
    is_read: bool,
}

impl Run {
    fn play(&mut self) -> Result<Option<Ending>> {
        let mut ending = None;
        if self.animation.is_none() {
            ending = self.run_to(self.limit, Session::run)?;
        }
        let mut time = Duration::ZERO;
        while self.animation.is_some() && ending.is_none() && !self.session.has_reached(self.limit)
        {
            time += Animation::STEP;
            ending = self.run_to(self.limit.or_time(time), Session::run)?;
            if ending.is_none() {
                let latest = self.limit.or_time(time + Animation::STEP);
                ending = self.run_to(latest, Session::finish_frame)?;
            }
            let machine = self.session.machine();
            if let Some(animation) = self.animation.as_mut().filter(|_| machine.screen().is_used())
            {
                animation.push(machine.picture())?;
            }
        }
        self.print()?;
        Ok(ending)
    }

    fn run_to(
        &mut self,
        limit: Limit,
        run: fn(&mut Session, Limit) -> Event,
    ) -> Result<Option<Ending>> {
        while self.is_read || self.has_files {
            let slice =
                self.progress.slice(&self.session).or_cycles(limit.cycles).or_time(limit.time);
            let event = match self.is_tracing && self.is_read {
                true => crate::trace::step(&mut self.session, slice, &mut self.unprinted),
                false => run(&mut self.session, slice),
            };
            match event {
                Event::Output(value) => self.output(value),
                Event::Warning(warning) => {
                    self.print()?;
                    self.progress.clear();
                    warning.report(self.session.program()).print();
                }
                Event::Ended(ending) => return Ok(Some(ending)),
                Event::Interrupted => break,
                Event::Limit if self.session.has_reached(slice) => {
                    self.keep_user_informed()?;
                    if self.session.has_reached(limit) {
                        break;
                    }
                }
                Event::Limit | Event::Reset => {}
            }
            if self.unprinted.len() >= PRINT_BUFFER_BYTES {
                self.print()?;
            }
        }
        Ok(None)
    }

    fn output(&mut self, value: u32) {
        let _ = writeln!(self.unprinted, "{value}");
        if let (Some(soundtrack), Some(tone)) = (&mut self.soundtrack, Tone::from_out(value)) {
            soundtrack.push(self.session.elapsed(), tone);
        }
    }

    fn keep_user_informed(&mut self) -> Result<()> {
        self.print()?;
        if self.may_be_endless && self.progress.age() > ENDLESS_HINT_AFTER {
            self.may_be_endless = false;
            self.progress.clear();
            say(format_args!("Note: the program is still running{}", advice(&self.session)));
        }
        self.progress.show(&self.session);
        Ok(())
    }

    fn print(&mut self) -> Result<()> {
        let text = std::mem::take(&mut self.unprinted);
        if self.is_read && !text.is_empty() {
            self.progress.clear();
            match io::stdout().write_all(text.as_bytes()) {
                Err(error) if error.kind() == io::ErrorKind::BrokenPipe => self.is_read = false,
                result => result.context("cannot write to stdout")?,
            }
        }
        Ok(())
    }
}
