//! `simulator level`.

mod all;

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use clap::builder::{ArgPredicate, Resettable};
use symphony_host::{Disk, Failure, game, write_stdout};
use symphony_isa::Isa;
use symphony_judge::campaign::{Level, LevelKind};
use symphony_judge::level::{Check, Stage, VARIANT};
use symphony_judge::{Attempt, Options, Outcome, Verdict};
use symphony_language::Program;
use symphony_session::Hz;
use symphony_session::front::Tracked;

use crate::cpu::CpuArgs;
use crate::output::{picture_file, save_picture};
use crate::program::ProgramArgs;
use crate::setup::Patience;

const EXAMPLES: &str = "\
Examples:
  simulator level --all                      Every solution in your save
  simulator level \"Adding Bytes\"             Would your solution win that level?
  simulator level my.asm --level sort        Would this program?
  simulator level --circuit Symphony         Would this CPU win \"IO Devices\"?
  simulator level --screenshot end.png       PacMan's variant `level` there, on a right CPU
  simulator level --fault read-next-unwired  What a player with that mistake is told";

const PROGRAM_HELP: &str =
    "A level's title; or a manifest or its folder, a .asm, a .bin, or the name of a bundled game";

/// Say whether a circuit or a program wins a level of the game
///
/// Runs the level's check, and exits with 1 unless it is won. Given only a level, it takes your
/// save's solution. Symphony's stages run the level's own program if the game is installed, and else
/// one of ours. With no circuit, "IO Devices" runs PROGRAM or PacMan's variant `level` on a right CPU.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, mut_arg("program", |it| it.help(PROGRAM_HELP).value_name("LEVEL or PROGRAM")))]
pub struct Args {
    #[command(flatten)]
    program: ProgramArgs,
    /// Its title or its folder's name [default: the level in whose folder the circuit lies, or `io`]
    #[arg(long, value_name = "LEVEL")]
    level: Option<String>,
    /// List every solution in the save folder, with its verdict
    #[arg(long, conflicts_with_all = ["program", "level", "circuit", "fault", "isa", "screenshot"])]
    all: bool,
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
    patience: Patience,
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
        Check::accepts(Stage::DEVICES, &Isa::load(&Disk, &path.into())?)?;
    }
    let program = args.load()?;
    ensure!(!program.bytes.is_empty(), "there is nothing to run: the program is empty");
    Check::accepts(Stage::DEVICES, program.isa())?;
    Ok(program)
}

pub fn run(mut args: Args) -> Result<()> {
    let game_folder = args.game_folder()?;
    if args.all {
        return all::run(&args, game_folder.as_deref());
    }
    let (disk, named) = (Tracked::new(&Disk), args.take_level()?);
    if let Some(level) = named.filter(|level| args.means_the_save(level)) {
        args.cpu.circuit.circuit = Some(args.cpu.circuit.places.solution(level)?);
    }
    let saved = args.cpu.open(&disk)?;
    let own = || Level::of_folder(saved.as_ref()?.folder.as_deref()?);
    let level = named.or_else(own).unwrap_or(Level::io());
    let built = RefCell::new(args.program.clone());
    let build = |path: &Path, isa: Option<&Path>| {
        built.replace(args.program_at(path, isa));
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
        options: args.options(),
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
    conclude(verdict, level, args.json)
}

/// Prints a verdict, and fails unless it is a win.
pub fn conclude(verdict: Verdict, level: &Level, is_json: bool) -> Result<()> {
    let text =
        if is_json { format!("{:#}\n", verdict.to_json(level.id)) } else { verdict.to_string() };
    write_stdout(text.as_bytes())?;
    match (verdict.outcome, verdict.report) {
        (Outcome::Won, _) => Ok(()),
        (_, Some(report)) => Err(report.into()),
        (outcome, None) => bail!(Failure(format!("The level {level} is {outcome}."))),
    }
}

/// The level for which a circuit that is named as `LEVEL` or `LEVEL/SCHEME` is an architecture.
pub fn level_on_architecture(circuit: &Path) -> Option<&'static Level> {
    let level = Level::find(name(circuit)?.split(['/', '\\']).next()?).ok()?;
    level.takes_architecture().then_some(level)
}

/// What was typed, unless it is a file or a folder.
fn name(path: &Path) -> Option<&str> {
    path.to_str().filter(|_| !path.exists())
}

impl Args {
    /// The level of `--level`, the one that stands in the program's place, or the one for which
    /// `--circuit LEVEL/SCHEME` chooses an architecture.
    fn take_level(&mut self) -> Result<Option<&'static Level>> {
        if self.level.is_none()
            && let Some(level) =
                self.program.program.as_deref().and_then(|it| Level::find(name(it)?).ok())
        {
            self.program.program = None;
            return Ok(Some(level));
        }
        let by_circuit = self.cpu.circuit.circuit.as_deref().and_then(level_on_architecture);
        Ok(self.level.as_deref().map(Level::find).transpose()?.or(by_circuit))
    }

    /// Whether nothing is named that the level could judge, so that the save's solution is meant.
    fn means_the_save(&self, level: &Level) -> bool {
        let is_named = self.cpu.circuit.circuit.is_some()
            || self.cpu.fault.is_some()
            || self.program.chosen().is_some();
        let runs_pacman = level == Level::io() && !self.cpu.circuit.places.is_given();
        !is_named && !runs_pacman && level.kind != LevelKind::Nothing
    }

    /// The game need not be installed, but a folder that is given must be the game's.
    fn game_folder(&self) -> Result<Option<PathBuf>> {
        let found = game::game_folder(self.game_folder.as_deref());
        if self.game_folder.is_some() { found.map(Some) } else { Ok(found.ok()) }
    }

    fn options(&self) -> Options {
        Options {
            hz: self.hz,
            engine: self.cpu.engine(),
            seed: self.seed,
            max_ticks: self.patience.max_ticks,
        }
    }

    /// The user's options, for the program that the level runs. Unless PacMan is named, it is the
    /// variant that is made for the check.
    fn program_at(&self, path: &Path, isa: Option<&Path>) -> ProgramArgs {
        let mut args = ProgramArgs { program: Some(path.to_owned()), ..self.program.clone() };
        args.options.isa = isa.map(Path::to_owned);
        if self.program.program.is_none() && path == self.program.path() {
            args.options.variant.get_or_insert(VARIANT.into());
        }
        args
    }
}
