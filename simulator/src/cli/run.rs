//! `simulator run`.

use std::path::PathBuf;

use anyhow::Result;

use crate::headless;
use crate::setup::{LimitArgs, MachineArgs, ProgramArgs};

/// Play a program
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    pub program: ProgramArgs,
    /// Run on an emulated clock as fast as the host can, and print each `out`
    #[arg(long)]
    headless: bool,
    #[command(flatten)]
    pub limit: LimitArgs,
    /// Save the last picture as a PNG
    #[arg(long, value_name = "FILE")]
    pub screenshot: Option<PathBuf>,
    /// Hear `out` as tones, even if the manifest does not say so
    #[arg(long)]
    pub tones: bool,
    #[command(flatten)]
    pub outputs: headless::Args,
    #[command(flatten)]
    pub machine: MachineArgs,
}

pub fn run(args: Args) -> Result<()> {
    headless::run(&args)
}
