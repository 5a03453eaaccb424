//! `assembler install`

mod fit;
mod level;
mod machine;

use anyhow::{anyhow, ensure};
use clap::error::ErrorKind;
use level::LevelProgram;
use machine::{Level, Machine};
use std::path::PathBuf;
use symphony_files::diagnostic::Diagnostics;
use symphony_files::file_types::has_extension;
use symphony_files::printable;
use symphony_host::{BuildArgs, Disk, Guard, OutputError, Replacement, game, say, write_stdout};
use symphony_language::{DEFAULT_PROGRAM, Program, outline};

/// Above either, the game takes more than a few seconds to load a text.
const SLOW: Size = Size { instructions: 8_000, bytes: 450_000 };
/// Above either, it may seem to hang at every entry to the level.
const STALLS: Size = Size { instructions: 20_000, bytes: 2_000_000 };
/// A program for another CPU fails on every line, and the first few say enough.
const ERRORS_SHOWN: usize = 5;

/// The variant of PacMan that is made for the check of the level "IO Devices".
const LEVEL_VARIANT: &str = "level";

const EXAMPLES: &str = "\
Examples:
  assembler install                          PacMan, into the sandbox
  assembler install --level io               PacMan, as the program of the level \"IO Devices\"
  assembler install --level io --restore     The game's own program for that level again
  assembler install my-game --architecture Symphony --dry-run
  assembler install --save-folder \"D:\\Saves\\Turing Complete\"

A file that is replaced is first copied to NAME.asm.1.bak, NAME.asm.2.bak and so on.";

/// Build a program for your own machine, and put it into the game
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
#[command(mut_arg("isa", |isa| isa.hide(true).value_parser(refuse_isa)))]
pub struct Args {
    /// A manifest or its folder, a .asm, a .bin, or the name of a built-in game
    #[arg(default_value = DEFAULT_PROGRAM)]
    program: PathBuf,

    #[command(flatten)]
    options: BuildArgs,

    /// The game's save folder, as shown under Options, General [default: look for it]
    #[arg(long, value_name = "FOLDER")]
    save_folder: Option<PathBuf>,

    /// The folder that the game is installed in; implies `--level io` [default: ask Steam]
    #[arg(long, value_name = "FOLDER")]
    game_folder: Option<PathBuf>,

    /// Where in the game to put it [default: sandbox]
    #[arg(long, value_enum)]
    level: Option<Level>,

    /// Put the game's own program back, and install nothing; implies `--level io`
    #[arg(long)]
    restore: bool,

    /// Which of your architectures, if you have several
    #[arg(long, value_name = "NAME")]
    architecture: Option<String>,

    /// Build for the spec.isa of this scheme of the IO level; implies `--level io`
    #[arg(long, value_name = "NAME")]
    scheme: Option<String>,

    /// The file's name in the sandbox [default: the program's]
    #[arg(long, value_parser = plain_name)]
    name: Option<String>,

    /// The form of the text [default: asm, unless that would stall the game]
    #[arg(long, value_enum)]
    format: Option<Format>,

    /// Check everything and say what would be written, but write nothing
    #[arg(long)]
    dry_run: bool,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    /// Text to read, with labels and comments
    Asm,
    /// Text that is all data words, which the game loads at once
    Packed,
}

#[derive(Clone, Copy)]
struct Size {
    instructions: usize,
    bytes: usize,
}

impl Size {
    fn exceeds(self, limit: Self) -> bool {
        self.instructions > limit.instructions || self.bytes > limit.bytes
    }
}

fn refuse_isa(_: &str) -> Result<PathBuf, &'static str> {
    Err("`install` builds for the spec.isa of the architecture that it installs into")
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let report = match level(&args) {
        Level::Sandbox => into_sandbox(&args)?,
        Level::Io if args.restore => {
            LevelProgram::find(args.game_folder.as_deref())?.restore(args.dry_run)?
        }
        Level::Io => into_level(args)?,
    };
    Ok(write_stdout(report.as_bytes())?)
}

/// Exits if the options are meant for different levels.
fn level(args: &Args) -> Level {
    let implies_io = args.scheme.is_some() || args.game_folder.is_some() || args.restore;
    let level = args.level.unwrap_or(if implies_io { Level::Io } else { Level::Sandbox });
    let problem = match level {
        Level::Sandbox if implies_io => {
            "`--game-folder`, `--restore` and `--scheme` are only for `--level io`\n"
        }
        Level::Io if args.architecture.is_some() || args.name.is_some() => {
            "`--architecture` and `--name` are only for the sandbox: the level has one program, \
             whose name is fixed\n"
        }
        _ => return level,
    };
    clap::Error::raw(ErrorKind::ArgumentConflict, problem).exit()
}

fn into_sandbox(args: &Args) -> anyhow::Result<String> {
    let machine = choose(args, Level::Sandbox, args.architecture.as_deref())?;
    let (program, inputs) = build(args, Some(&machine))?;
    let name = args.name.clone().unwrap_or_else(|| default_name(&program));
    let path = machine.folder.join("sandbox").join(format!("{name}.asm"));
    let permission = Guard::of(&program, &inputs).permit_new(&path);
    permission.map_err(|error| anyhow!("{error}, with `--name`"))?;
    let text = text(&program, args)?;
    let replacement = Replacement::plan(&path, text.as_bytes())?;
    if args.dry_run {
        return Ok(replacement.report(true));
    }
    replacement.apply()?;
    Ok(format!(
        "{}\nNext, in Turing Complete:\n  \
         1. Enter the sandbox with the architecture \"{}\".\n  \
         2. Click the RAM component that holds the program, and pick {}.asm.\n  \
         3. Leave the level and enter it again, so that the game loads the file.\n  \
         4. Switch on the keyboard's key recording, and run at 1 MHz or more.\n",
        replacement.report(false),
        machine.name,
        printable(&name)
    ))
}

fn into_level(mut args: Args) -> anyhow::Result<String> {
    let target = LevelProgram::find(args.game_folder.as_deref())?;
    let is_pacman = outline(&Disk, &args.program)
        .is_ok_and(|it| it.name == DEFAULT_PROGRAM && it.variant(Some(LEVEL_VARIANT)).is_ok());
    if is_pacman && args.options.variant.get_or_insert(LEVEL_VARIANT.into()) != LEVEL_VARIANT {
        say("Warning: the level's check is over before this variant of PacMan has started.\n\
             The default here, `--variant level`, plays in that time and tries every wire.");
    }
    let scheme = args.scheme.as_deref().map(|name| choose(&args, Level::Io, Some(name)));
    let (program, inputs) = build(&args, scheme.transpose()?.as_ref())?;
    let permission = Guard::of(&program, &inputs).permit([&target.path, &target.installed]);
    permission.map_err(|error| match error {
        OutputError::Input(name) => anyhow!("`{name}` would be replaced; install a copy of it"),
        other => other.into(),
    })?;
    let mut report = target.install(text(&program, &args)?.as_bytes(), args.dry_run)?;
    if !args.dry_run {
        report += "\nNext, in Turing Complete, enter the level \"IO Devices\", or leave it and enter it \
                   again, and run.\n\
                   This has not been tried in the game itself. Steam may undo it when it updates or \
                   verifies the game.\n\
                   `assembler install --level io --restore` puts the game's own program back.\n";
    }
    Ok(report)
}

/// One of the player's machines in the save folder.
fn choose(args: &Args, level: Level, wanted: Option<&str>) -> anyhow::Result<Machine> {
    let saves = game::save_folder(args.save_folder.as_deref())?;
    Machine::choose(&saves, level, wanted, |machine| {
        let builds = fit::build(&args.program, &args.options, machine.isa.as_deref()).is_ok();
        if builds { "" } else { "  (the program does not build for it)" }
    })
}

/// The program for a machine, or else for the IO level, and the files that it is made from.
fn build(args: &Args, machine: Option<&Machine>) -> anyhow::Result<(Program, Vec<PathBuf>)> {
    let isa = machine.and_then(|it| it.isa.as_deref());
    let (program, inputs) = fit::build(&args.program, &args.options, isa).map_err(|errors| {
        let first = errors.errors().take(ERRORS_SHOWN).cloned().collect();
        symphony_host::report(&Diagnostics::new(errors.sources().clone(), first));
        let target = match machine {
            Some(machine) => format!("the {} `{}`", machine.level.noun(), machine.name),
            None => "the level \"IO Devices\"".into(),
        };
        anyhow!("the program does not build for {target}, so nothing was installed")
    })?;
    symphony_host::report(&program.warnings);
    Ok((program, inputs))
}

/// The text to write, unless it would stall the game and no format was asked for.
fn text(program: &Program, args: &Args) -> anyhow::Result<String> {
    // The text of a .bin is packed already.
    let is_bin = has_extension(&args.program, &["bin"]);
    let format = args.format.map(|it| if is_bin { Format::Asm } else { it });
    let packed = program.packed();
    let (instructions, text) = match format {
        Some(Format::Packed) => (0, &packed),
        _ => (program.instruction_count(), &program.text),
    };
    let size = Size { instructions, bytes: text.len() };
    if !size.exceeds(SLOW) {
        return Ok(text.clone());
    }
    let advice = if format != Some(Format::Packed) && packed.len() <= STALLS.bytes {
        "`--format packed` gives the same bytes in a form that loads much faster."
    } else {
        "`assembler build --format bin -o FILE` gives raw bytes, for the RAM's \"File\" mode."
    };
    let kilobytes = text.len() / 1000;
    let problem = format!(
        "a text of {instructions} instructions and {kilobytes} KB may stall the game at each entry \
         to the level.\n{advice}"
    );
    ensure!(
        format.is_some() || !size.exceeds(STALLS),
        "{problem}\n`--format asm` installs it anyway."
    );
    say(format!("Warning: {problem}"));
    Ok(text.clone())
}

/// Whether Windows, the strictest system, allows this in a file's name.
fn is_allowed(character: char) -> bool {
    !character.is_control() && !r#"<>:"/\|?*"#.contains(character)
}

fn plain_name(name: &str) -> Result<String, &'static str> {
    let name = name.strip_suffix(".asm").unwrap_or(name);
    if name.is_empty() || !name.chars().all(is_allowed) {
        return Err("give a file's name, without a folder");
    }
    Ok(name.into())
}

fn default_name(program: &Program) -> String {
    let parts: Vec<_> =
        std::iter::once(&program.name).chain(&program.variant).map(String::as_str).collect();
    parts.join("-").replace(|character| !is_allowed(character), "_")
}
