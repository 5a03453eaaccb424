//! `simulator run`.

mod headless;
pub mod live;

use std::path::PathBuf;

use anyhow::{Result, anyhow};
use symphony_host::{Guard, write_output};
use symphony_session::Session;

use crate::output::{self, Results, picture_file, save_picture};
use crate::program::ProgramArgs;
use crate::setup::{LimitArgs, MachineArgs};
use crate::store::StoreFile;
use live::Watch;

const EXAMPLES: &str = "\
While playing:
  F5 reset   F6 pause   F7 slower   F8 faster   F9 mute   F10 quit
  With Shift, F5 and F9 go to the program.

Examples:
  simulator run                                     Play PacMan
  simulator run --isa spec.isa                      PacMan with your instruction set...
  simulator run --circuit \"My CPU\"                  ...and on the gates that you wired
  simulator run snake2 --record game.keys           Record a game...
  simulator run snake2 --keys game.keys             ...and watch it again
  simulator run sum.asm --headless --input in.txt
  simulator run --headless --seconds 5 --screenshot title.png";

/// Play a program in a window or the terminal, or run it headless
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    pub program: ProgramArgs,
    #[command(flatten)]
    pub limit: LimitArgs,
    /// Save the last picture: as a PNG, or as the name says (.jpg, .bmp, .gif, .ppm)
    #[arg(long, value_name = "FILE", value_parser = picture_file)]
    pub screenshot: Option<PathBuf>,
    /// Save a key file with which --keys repeats this run exactly; headless, `-` is stdout
    #[arg(long, value_name = "FILE")]
    pub record: Option<PathBuf>,
    /// Keep persistent memory in this file [default when playing: one in your data folder; none with --fault]
    #[arg(long, value_name = "FILE", value_parser = output::file)]
    pub persistent: Option<PathBuf>,
    /// Hear `out` as tones, even if the manifest does not say so
    #[arg(long)]
    pub tones: bool,
    #[command(flatten)]
    pub live: live::Args,
    #[command(flatten)]
    pub headless: headless::Args,
    #[command(flatten)]
    pub machine: MachineArgs,
}

impl Args {
    /// Writes the recording and the screenshot, if they were asked for. One failure does not cost
    /// the other file.
    pub fn save(&self, session: &Session) -> Result<()> {
        let record = |path| write_output(Some(path), session.recording().to_string().as_bytes());
        let recorded = self.record.as_deref().map_or(Ok(()), record);
        let picture = |path| save_picture(path, &session.machine().picture());
        let pictured = self.screenshot.as_deref().map_or(Ok(()), picture);
        recorded?;
        pictured
    }

    /// The file of persistent memory. A run with keys is the same played as headless, so only a
    /// fresh game gets the user's own.
    pub fn store_file(&self) -> Option<StoreFile> {
        let is_fresh = !self.headless.is_chosen() && self.machine.keys.is_none();
        let default = StoreFile::default_for(&self.machine.cpu)
            .filter(|_| is_fresh && !self.live.no_persistent);
        self.persistent.as_deref().map(StoreFile::named).or(default)
    }
}

pub fn run(mut args: Args) -> Result<()> {
    let watched = if args.live.watch {
        let (build, watch) = Watch::start(&args.program, &args.machine.cpu)?;
        (args.program, args.machine.cpu) = (build.program_args, build.cpu);
        Some((build.program, watch))
    } else {
        args.machine.cpu.connect(&mut args.program)?;
        None
    };
    args.program.other_inputs.extend(args.machine.files());
    // A game cannot be played again, so learn now that its files cannot be saved.
    let headless::Args { gif, wav, vcd, .. } = &args.headless;
    let outputs = [&args.record, &args.screenshot, gif, wav, vcd];
    let results = Results::beside(&outputs);
    if results == Results::Stderr && !args.headless.is_chosen() {
        crate::refuse_usage("`--record -` needs --headless, since a game uses stdout itself");
    }
    let is_any_named = outputs.into_iter().chain([&args.persistent]).any(Option::is_some);
    let mut guard = if is_any_named { args.program.guard() } else { Guard::default() };
    guard.permit(outputs.into_iter().flatten())?;
    if let Some(file) = args.store_file() {
        guard.permit_new(&file.path).map_err(|error| match args.persistent {
            Some(_) => anyhow!(error),
            None => anyhow!("{error}. With --no-persistent you can play, but no score is kept"),
        })?;
    }
    if args.headless.is_chosen() {
        headless::run(&args, results)
    } else {
        live::run(&args, watched)
    }
}
