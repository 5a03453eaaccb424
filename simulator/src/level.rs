//! `simulator level`.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, ensure};
use clap::builder::{ArgPredicate, Resettable};
use serde_json::json;
use symphony_host::{Disk, write_stdout};
use symphony_isa::Isa;
use symphony_judge::level::{self, Check, TICKS, VARIANT};
use symphony_language::Program;
use symphony_session::Hz;

use crate::cpu::CpuArgs;
use crate::output::{picture_file, save_picture};
use crate::program::ProgramArgs;

const EXAMPLES: &str = "\
Examples:
  simulator level --screenshot end.png       PacMan's variant `level`, on a right CPU
  simulator level --circuit Symphony         Would your CPU win the level?
  simulator level --fault read-next-unwired  What a player with that mistake is told
  simulator level my-level.asm               Can the check follow your program?";

/// Run the game's check of the level "IO Devices"
///
/// The program runs for 45,002 ticks beside an ideal CPU, with the level's 24 key events and random
/// input. Exits with 1 at the first difference, or if the program does something that the check
/// cannot follow. Without PROGRAM, it runs PacMan's variant `level`.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
#[command(mut_arg("variant", |it| variant_unless_named(it).default_value(VARIANT).hide_default_value(true)))]
#[command(mut_arg("program", |it| it.hide_default_value(true)))]
pub struct Args {
    #[command(flatten)]
    program: ProgramArgs,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    /// Save the last picture: as a PNG, or as the name says (.jpg, .bmp, .gif, .ppm)
    #[arg(long, value_name = "FILE", value_parser = picture_file)]
    screenshot: Option<PathBuf>,
    /// Ticks in a second of the clock; the game's own figure is unknown [default: 1M]
    #[arg(long, value_name = "SPEED")]
    hz: Option<Hz>,
    /// Choose other random values for `in`; 0 gives the game's
    #[arg(long, value_name = "N", default_value = "0")]
    seed: u64,
    #[command(flatten)]
    cpu: CpuArgs,
}

/// Gives `--variant` no default if a program is named. Follow it with a `mut_arg` of `program`,
/// which puts that argument last, so that its own default does not count as a name.
pub fn variant_unless_named(variant: clap::Arg) -> clap::Arg {
    variant.default_value_if("program", ArgPredicate::IsPresent, Resettable::Reset)
}

/// Builds the program, unless its ISA is of no use to the check, which is then all there is to say.
pub fn load(args: &ProgramArgs) -> Result<Arc<Program>> {
    if let Some(path) = &args.options.isa {
        Check::accepts(&Isa::load(&Disk, &path.into())?)?;
    }
    let program = args.load()?;
    ensure!(!program.bytes.is_empty(), "there is nothing to run: the program is empty");
    Check::accepts(program.isa())?;
    Ok(program)
}

pub fn run(mut args: Args) -> Result<()> {
    args.cpu.connect(&mut args.program)?;
    args.program.check_outputs(&[&args.screenshot])?;
    let program = load(&args.program)?;
    let options = level::Options { hz: args.hz, engine: args.cpu.engine(), seed: args.seed };
    let outcome = level::run(&program, &args.cpu.hardware, options, drop)?;
    symphony_host::report(&outcome.warnings);
    if let Some(path) = &args.screenshot {
        save_picture(path, &outcome.picture)?;
    }
    let failure = outcome.failure.as_ref();
    if args.json {
        let report = json!({
            "verdict": if failure.is_none() { "pass" } else { "fail" },
            "ticks": failure.map_or(TICKS, |failure| failure.tick),
            "failure": failure.map(|failure| failure.to_json(&program)),
        });
        write_stdout(format!("{report:#}\n").as_bytes())?;
    } else if let Some(victory) = outcome.victory() {
        write_stdout((victory + "\n").as_bytes())?;
    }
    failure.map_or(Ok(()), |failure| Err(failure.report(&program).into()))
}
