//! The `simulator` command.

mod check;
mod circuit;
mod cpu;
mod debug;
mod diagnose;
mod draw;
mod interrupt;
mod level;
mod output;
mod profile;
mod program;
mod progress;
mod run;
mod setup;
mod store;
mod terminal;
mod test;
mod trace;
mod validate;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};
use symphony_host::{report_error, say, write_stdout};

const EXAMPLES: &str = "\
Examples:
  simulator run                       Play PacMan, as `simulator` alone does
  simulator run snake2 --hz 5M        Play another bundled game, on a faster CPU
  simulator run my-game --watch       Restart whenever a source is saved
  simulator run sum.asm --headless    Print what the program sends to `out`
  simulator run --circuit \"My CPU\"    Play PacMan on the CPU that you built
  simulator check my-game             Is it smooth at 1 MHz?";

/// Runs programs for Turing Complete's Symphony CPU.
#[derive(Parser)]
#[command(name = "simulator", version, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Run(run::Args),
    Check(check::Args),
    Test(test::Args),
    Debug(debug::Args),
    Profile(profile::Args),
    Level(level::Args),
    Diagnose(diagnose::Args),
    Draw(draw::Args),
    Validate(validate::Args),
    /// Print a script that completes this command in a shell
    #[command(after_help = "Example:\n  simulator completions bash >> ~/.bashrc")]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

fn main() -> ExitCode {
    let result = match command() {
        Command::Run(args) => run::run(args),
        Command::Check(args) => check::run(args),
        Command::Test(args) => test::run(args),
        Command::Debug(args) => debug::run(args),
        Command::Profile(args) => profile::run(args),
        Command::Level(args) => level::run(args),
        Command::Diagnose(args) => diagnose::run(args),
        Command::Draw(args) => draw::run(args),
        Command::Validate(args) => validate::run(args),
        Command::Completions { shell } => completions(shell),
    };
    match result {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            report_error(&error);
            ExitCode::FAILURE
        }
    }
}

/// What was asked for. A double-click gives no arguments, and plays.
fn command() -> Command {
    if std::env::args_os().len() > 1 {
        return Cli::parse().command;
    }
    say("Playing PacMan. `simulator --help` lists the other commands.");
    Cli::parse_from(["simulator", "run"]).command
}

fn completions(shell: clap_complete::Shell) -> anyhow::Result<()> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "simulator", &mut script);
    Ok(write_stdout(&script)?)
}

/// Exits as for any other misuse of the options.
fn refuse_usage(message: &str) -> ! {
    clap::Error::raw(clap::error::ErrorKind::ArgumentConflict, format!("{message}\n")).exit()
}
