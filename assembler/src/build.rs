//! `assembler build`

use anyhow::ensure;
use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use symphony_files::diagnostic::{Diagnostic, Diagnostics};
use symphony_host::output::{self, Content};
use symphony_host::{BuildArgs, Guard, write_stdout};
use symphony_language::Program;

const EXAMPLES: &str = "\
Examples:
  assembler build -o main.asm                     PacMan, ready to paste into the game
  assembler build --variant mini -o main.asm
  assembler build --map my-maze.png -o main.asm   PacMan in a maze of your own
  assembler build --sprites my-art -o main.asm    ...with your own blinky.png, say
  assembler build my-game -o my-game.asm          The folder that holds a rom.toml
  assembler build hello.asm --isa spec.isa -o hello.bin

A file that may hold your own work is first copied to NAME.1.bak, NAME.2.bak and so on.
In Windows PowerShell use `-o`: `>` there saves UTF-16, which the game cannot read.";

/// Turn our source language, with macros, expressions and pictures, into the game's
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A manifest or its folder, a .asm, a .bin, or the name of a built-in game
    #[arg(default_value = symphony_language::DEFAULT_PROGRAM)]
    program: PathBuf,

    #[command(flatten)]
    options: BuildArgs,

    /// The form of the output; all three are the same bytes [default: asm, or bin for a .bin]
    #[arg(long, value_enum)]
    format: Option<Format>,

    /// Where to write it [default: stdout]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// Also write each statement's address, bytes and source line
    #[arg(long, value_name = "FILE")]
    listing: Option<PathBuf>,

    /// Also write each name's kind, value and size
    #[arg(long, value_name = "FILE")]
    symbols: Option<PathBuf>,

    /// Also write which addresses hold code, data, assets and variables
    #[arg(long, value_name = "FILE")]
    memory_map: Option<PathBuf>,

    /// Print the errors and warnings as JSON; the program is then written only with `-o`
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    /// Text to read, with labels and comments
    Asm,
    /// Text that is all data words, which the game loads at once
    Packed,
    /// Raw bytes
    Bin,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    if !args.json {
        return build(&args, symphony_host::report);
    }
    let mut reports = Vec::new();
    let result = build(&args, |warnings| reports.push(warnings.clone()));
    let has_failed = result.is_err();
    reports.extend(result.err().map(|error| {
        error.downcast().unwrap_or_else(|other| Diagnostic::error(format!("{other:#}")).into())
    }));
    write_stdout(crate::json::report(&reports).as_bytes())?;
    if has_failed { Err(crate::Reported.into()) } else { Ok(()) }
}

fn build(args: &Args, warn: impl FnOnce(&Diagnostics)) -> anyhow::Result<()> {
    let (program, inputs) = args.options.load(&args.program);
    let program = program?;
    warn(&program.warnings);

    type Report = fn(&Program) -> String;
    let reports: [(_, Report); 3] = [
        (&args.listing, Program::listing),
        (&args.symbols, Program::symbol_table),
        (&args.memory_map, Program::memory_map),
    ];
    let outputs = reports.iter().flat_map(|it| it.0).chain(&args.output);
    let takes_stdout = outputs.clone().any(|path| path == Path::new("-"));
    ensure!(!(args.json && takes_stdout), "`--json` takes stdout: give each output a file");
    Guard::of(&program, &inputs).permit(outputs)?;
    let format = match args.format {
        Some(format) => format,
        None if Content::implied_by(args.output.as_deref())? == Content::Bytes => Format::Bin,
        None => Format::Asm,
    };
    if format == Format::Bin && !args.json {
        refuse_bytes_on_terminal(args.output.as_deref())?;
    }
    // The program is written last, so that it stays as it was if anything else fails.
    for (path, report) in reports.iter().filter(|(path, _)| path.is_some()) {
        output::write(path.as_deref(), report(&program).as_bytes())?;
    }
    if args.json && args.output.is_none() {
        return Ok(());
    }
    let bytes = match format {
        Format::Asm => program.text.into_bytes(),
        Format::Packed => program.packed().into_bytes(),
        Format::Bin => program.bytes,
    };
    Ok(output::write(args.output.as_deref(), &bytes)?)
}

pub fn refuse_bytes_on_terminal(output: Option<&Path>) -> anyhow::Result<()> {
    let to_terminal = output.is_none() && std::io::stdout().is_terminal();
    ensure!(!to_terminal, "raw bytes would garble the terminal; add `-o FILE`");
    Ok(())
}
