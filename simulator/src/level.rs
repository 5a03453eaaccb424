//! `simulator level`.

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use clap::builder::{ArgPredicate, Resettable};
use symphony_host::{Disk, game, write_stdout};
use symphony_isa::Isa;
use symphony_judge::campaign::Level;
use symphony_judge::level::{Check, Options, VARIANT};
use symphony_judge::{Attempt, Outcome};
use symphony_language::Program;
use symphony_session::Hz;
use symphony_session::front::Tracked;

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
pub struct Args {
    #[command(flatten)]
    program: ProgramArgs,
    /// Its title or its folder's name [default: the level in whose folder the circuit lies, or `io`]
    #[arg(long, value_name = "LEVEL")]
    level: Option<String>,
    /// The game's install folder, which has the levels' own programs [default: found by itself]
    #[arg(long, value_name = "FOLDER")]
    game_folder: Option<PathBuf>,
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

pub fn run(args: Args) -> Result<()> {
    let disk = Tracked::new(&Disk);
    let named = args.level.as_deref().map(Level::find).transpose()?;
    let saved = args.cpu.open(&disk)?;
    let own = || Level::of_folder(saved.as_ref()?.folder.as_deref()?);
    let level = named.or_else(own).unwrap_or(Level::io());
    let game_folder = game_folder(&args)?;
    let built = RefCell::new(args.program.clone());
    let build = |path: &Path, isa: Option<&Path>| {
        built.replace(program_args(&args.program, path, isa));
        let program = built.borrow().build().0?;
        symphony_host::report(&program.warnings);
        Ok(program)
    };
    let attempt = Attempt {
        level,
        files: &disk,
        saved,
        fault: args.cpu.fault,
        wire: args.cpu.wire_options(&args.program),
        build: &build,
        game_folder: game_folder.as_deref(),
        options: Options { hz: args.hz, engine: args.cpu.engine(), seed: args.seed },
    };
    let verdict = symphony_judge::verdict(attempt, &mut drop)?;
    verdict.warnings.iter().for_each(symphony_host::report);
    if let Some(path) = args.screenshot.as_ref().filter(|_| verdict.outcome != Outcome::NotJudged) {
        let inputs =
            ProgramArgs { other_inputs: Vec::from_iter(disk.into_paths()), ..built.into_inner() };
        inputs.check_outputs(&[&args.screenshot])?;
        let lack = || format!("the level {level} has no screen to take a picture of");
        save_picture(path, verdict.picture.as_ref().with_context(lack)?)?;
    }
    let text =
        if args.json { format!("{:#}\n", verdict.to_json(level)) } else { verdict.to_string() };
    write_stdout(text.as_bytes())?;
    match (verdict.outcome, verdict.report) {
        (Outcome::Won, _) => Ok(()),
        (_, Some(report)) => Err(report.into()),
        (outcome, None) => bail!("the level {level} is {outcome}"),
    }
}

/// The game need not be installed, but a folder that is given must be the game's.
fn game_folder(args: &Args) -> Result<Option<PathBuf>> {
    let found = game::game_folder(args.game_folder.as_deref());
    if args.game_folder.is_some() { found.map(Some) } else { Ok(found.ok()) }
}

/// The user's options, for the program that the level runs. Unless PacMan is named, it is the
/// variant that is made for the check.
fn program_args(given: &ProgramArgs, path: &Path, isa: Option<&Path>) -> ProgramArgs {
    let mut args = ProgramArgs { program: Some(path.to_owned()), ..given.clone() };
    args.options.isa = isa.map(Path::to_owned);
    if given.program.is_none() && path == given.path() {
        args.options.variant.get_or_insert(VARIANT.into());
    }
    args
}
