//! `simulator run`.

use std::path::PathBuf;

use anyhow::Result;
use symphony_assembler::files;
use symphony_simulator::{Session, capture};

use crate::setup::{LimitArgs, MachineArgs, ProgramArgs};
use crate::{headless, live};

const EXAMPLES: &str = "\
While playing:
  F5 reset   F6 pause   F7 slower   F8 faster   F9 mute   F10 quit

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
    /// Save the last picture as a PNG
    #[arg(long, value_name = "FILE")]
    pub screenshot: Option<PathBuf>,
    /// Save a key file with which --keys repeats this run exactly
    #[arg(long, value_name = "FILE")]
    pub record: Option<PathBuf>,
    /// Keep persistent memory in this file [default when playing: one in your data folder]
    #[arg(long, value_name = "FILE")]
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
    /// Writes the recording and the screenshot, if they were asked for.
    pub fn save(&self, session: &Session) -> Result<()> {
        if let Some(path) = &self.record {
            files::write_atomically(path, session.recording().to_string().as_bytes())?;
        }
        if let Some(path) = &self.screenshot {
            files::write_atomically(path, &capture::png(&session.machine().picture())?)?;
        }
        Ok(())
    }
}

pub fn run(mut args: Args) -> Result<()> {
    args.machine.cpu.connect(&mut args.program)?;
    // A game cannot be played again, so learn now that its files cannot be saved.
    let headless::Args { gif, wav, vcd, .. } = &args.headless;
    let old_store = args.persistent.clone().filter(|path| path.is_file());
    args.program.check_outputs(&[&args.record, &args.screenshot, gif, wav, vcd, &old_store])?;
    if args.headless.is_chosen() { headless::run(&args) } else { live::run(&args) }
}
