//! The `assembler` command.

mod assemble;
mod build;
mod completions;
mod convert;
mod copy;
mod disassemble;
mod fmt;
mod home;
mod install;
mod json;
mod library;
mod lsp;
mod new;
mod settings;
mod upgrade;

use clap::{Parser, Subcommand};
use std::path::Path;
use std::process::ExitCode;
use symphony_files::diagnostic::Diagnostics;
use symphony_host::{Disk, report_error};
use symphony_isa::Isa;

const EXAMPLES: &str = "\
Examples:
  assembler build -o main.asm              PacMan, ready to paste into the game
  assembler assemble main.asm -o main.bin  The bytes that the game would make of it
  assembler install                        Put PacMan into the game's save folder
  assembler new my-game                    Start a game of your own

Exit status: 0 for success, 1 for bad input, 2 for bad usage.";

/// Builds programs for Turing Complete's Symphony CPU, or for any other spec.isa
#[derive(Parser)]
#[command(name = "assembler", version, propagate_version = true, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Build(build::Args),
    Install(install::Args),
    Assemble(assemble::Args),
    Disassemble(disassemble::Args),
    Upgrade(upgrade::Args),
    Convert(convert::Args),
    New(new::Args),
    Settings(settings::Args),
    Library(library::Args),
    Fmt(fmt::Args),
    Lsp(lsp::Args),
    Completions(completions::Args),
}

/// A failure that a command has reported in its own way.
#[derive(Debug, thiserror::Error)]
#[error("see above")]
struct Reported;

fn main() -> ExitCode {
    let result = match Cli::parse().command {
        Command::Assemble(args) => assemble::run(args),
        Command::Install(args) => install::run(args),
        Command::Disassemble(args) => disassemble::run(args),
        Command::Build(args) => build::run(args),
        Command::Convert(args) => convert::run(args),
        Command::Upgrade(args) => upgrade::run(args),
        Command::New(args) => new::run(args),
        Command::Settings(args) => settings::run(args),
        Command::Library(args) => library::run(args),
        Command::Fmt(args) => fmt::run(args),
        Command::Lsp(args) => lsp::run(args),
        Command::Completions(args) => completions::run(args),
    };
    let Err(error) = result else { return ExitCode::SUCCESS };
    if !error.is::<Reported>() {
        report_error(&error);
    }
    ExitCode::FAILURE
}

/// The ISA that `--isa` names, or else stock Symphony.
fn isa_or_symphony(path: Option<&Path>) -> Result<Isa, Diagnostics> {
    path.map_or_else(|| Ok(Isa::symphony().clone()), |path| Isa::load(&Disk, &path.into()))
}
