//! `assembler install`

mod destination;
mod fit;
mod replace;

use crate::build::is_bin;
use anyhow::{anyhow, ensure};
use destination::{Destination, Level};
use replace::Change;
use std::path::{Path, PathBuf};
use symphony_assembler::diagnostic::Diagnostics;
use symphony_assembler::files::{self, printable, printable_path};
use symphony_assembler::saves;
use symphony_assembler::{BuildOptions, Program};

/// Above either, the game takes more than a few seconds to load a text.
const SLOW: Size = Size { instructions: 8_000, bytes: 450_000 };
/// Above either, it may seem to hang at every entry to the level.
const STALLS: Size = Size { instructions: 20_000, bytes: 2_000_000 };
/// A program for another CPU fails on every line, and the first few say enough.
const ERRORS_SHOWN: usize = 5;

const EXAMPLES: &str = "\
Examples:
  assembler install                          PacMan, into the sandbox
  assembler install --level io               PacMan, into the level \"IO Devices\"
  assembler install my-game --architecture Symphony --dry-run
  assembler install --save-folder \"D:\\Saves\\Turing Complete\"

A file that is replaced is first copied to NAME.asm.1.bak, NAME.asm.2.bak and so on.";

/// Build a program for your own machine, and put it into the game's save folder
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
#[command(mut_arg("isa", |isa| isa.hide(true).value_parser(refuse_isa)))]
pub struct Args {
    /// A manifest or its folder, a .asm, a .bin, or the name of a built-in game
    #[arg(default_value = symphony_assembler::DEFAULT_PROGRAM)]
    program: PathBuf,

    #[command(flatten)]
    options: BuildOptions,

    /// The game's folder, as shown under Options, General [default: look for it]
    #[arg(long, value_name = "FOLDER")]
    save_folder: Option<PathBuf>,

    /// Where in the game to put it
    #[arg(long, value_enum, default_value_t = Level::Sandbox)]
    level: Level,

    /// Which of your architectures, if you have several
    #[arg(long, value_name = "NAME")]
    architecture: Option<String>,

    /// Which scheme of the IO level, if you have several; implies `--level io`
    #[arg(long, value_name = "NAME", conflicts_with = "architecture")]
    scheme: Option<String>,

    /// The file's name in the game [default: the program's]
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
    let saves =
        args.save_folder.as_deref().map_or_else(|| saves::find(crate::tell), saves::given)?;

    let level = if args.scheme.is_some() { Level::Io } else { args.level };
    let wanted = args.architecture.as_ref().or(args.scheme.as_ref()).map(String::as_str);
    let build =
        |machine: &Destination| fit::build(&args.program, &args.options, machine.isa.as_deref());
    let destination = Destination::choose(&saves, level, wanted, |machine| {
        if build(machine).is_ok() { "" } else { "  (the program does not build for it)" }
    })?;
    let (program, inputs) = build(&destination).map_err(|errors| refusal(&errors, &destination))?;
    program.warnings.print();

    let is_for_sandbox = args.program == Path::new(symphony_assembler::DEFAULT_PROGRAM)
        && program.variant.as_deref() != Some("level");
    let name = args.name.clone().unwrap_or_else(|| default_name(&program));
    let path = destination.folder.join(format!("{name}.asm"));
    let permission = program.guard(&inputs).permit_new(&path);
    permission.map_err(|error| anyhow!("{error}, with `--name`"))?;
    // The text of a .bin is packed already.
    let format = args.format.map(|it| if is_bin(Some(&args.program)) { Format::Asm } else { it });
    let text = text(program, format)?;
    let change = Change::plan(&path, text.as_bytes())?;
    if !args.dry_run {
        change.apply(&path, text.as_bytes())?;
    }
    let mut report = what_changed(&change, &path, args.dry_run);
    if !args.dry_run {
        report += &next_steps(&destination, &name);
    }
    if is_for_sandbox && matches!(level, Level::Io) {
        report += "\nThe level's check is over before this build of PacMan has started.\n\
                   `--variant level` is made for it: it plays in that time, and tries every wire.\n";
    }
    Ok(files::write_stdout(report.as_bytes())?)
}

fn refusal(errors: &Diagnostics, machine: &Destination) -> anyhow::Error {
    let first = errors.errors().take(ERRORS_SHOWN).cloned().collect();
    Diagnostics::new(errors.sources().clone(), first).print();
    let (noun, name) = (machine.level.noun(), &machine.name);
    anyhow!("the program does not build for the {noun} `{name}`, so nothing was installed")
}

/// The text to write, unless it would stall the game and no format was asked for.
fn text(program: Program, format: Option<Format>) -> anyhow::Result<String> {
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
    crate::tell(&format!("Warning: {problem}"));
    Ok(text.clone())
}

fn what_changed(change: &Change, path: &Path, dry_run: bool) -> String {
    let path = printable_path(path);
    let (write, keep) = if dry_run { ("Would write", "Would keep") } else { ("Wrote", "Kept") };
    match change {
        Change::Nothing => format!("{path} is already up to date.\n"),
        Change::Create => format!("{write} {path}\n"),
        Change::Replace { copy } => {
            format!("{write} {path}\n{keep} the old file as {}\n", printable_path(copy))
        }
    }
}

fn next_steps(machine: &Destination, file: &str) -> String {
    let (noun, name, file) = (machine.level.noun(), &machine.name, printable(file));
    let level = match machine.level {
        Level::Sandbox => "the sandbox",
        Level::Io => "the level \"IO Devices\"",
    };
    format!(
        "\nNext, in Turing Complete:\n  \
         1. Enter {level} with the {noun} \"{name}\".\n  \
         2. Click the RAM component that holds the program, and pick {file}.asm.\n  \
         3. Leave the level and enter it again, so that the game loads the file.\n  \
         4. Switch on the keyboard's key recording, and run at 1 MHz or more.\n"
    )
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
