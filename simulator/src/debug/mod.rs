//! `simulator debug`.

mod batch;
mod console;
mod prompt;
mod view;

use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, ensure};
use symphony_host::{Guard, write_atomically};
use symphony_machine::Picture;
use symphony_session::capture;
use symphony_session::debug::{Debugger, Host};

use crate::program::ProgramArgs;
use crate::setup::{LevelArgs, MachineArgs, Speed};

/// How many lines of the log can be scrolled back to.
const KEPT_LINES: usize = 5000;

const EXAMPLES: &str = "\
Examples:
  simulator debug my-game --traps                 Debug in the terminal; type `help` there
  simulator debug my-game --commands bug.txt      Run the commands in a file, and print the results
  simulator debug my-game -x start.txt -i         The same, then carry on in the terminal
  simulator debug my.asm --level sort             The first test of that level that the program fails";

/// Step through a program, forward and back
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    program: ProgramArgs,
    /// Take the commands from a file, one a line; input that is not a terminal is read likewise
    #[arg(short = 'x', long, value_name = "FILE")]
    commands: Option<PathBuf>,
    /// After the file's commands, carry on in the terminal
    #[arg(short, long, requires = "commands")]
    interactive: bool,
    /// Stop before running data, overflowing the stack, or testing `flags` after a call
    #[arg(long)]
    traps: bool,
    /// Show `out` as tones, even if the manifest does not say so
    #[arg(long)]
    tones: bool,
    /// Fail if one command from a file runs for more cycles than this
    #[arg(long, value_name = "N", default_value_t = 200_000_000)]
    max_cycles: u64,
    #[command(flatten)]
    level: LevelArgs,
    /// Choose other random values for the level; 0 gives the game's
    #[arg(long, value_name = "N", requires = "level")]
    seed: Option<u64>,
    #[command(flatten)]
    machine: MachineArgs,
}

pub fn run(mut args: Args) -> Result<()> {
    let challenge = args.level.challenge(args.seed, &mut args.machine.cpu, &args.program)?;
    args.machine.cpu.connect(&mut args.program)?;
    args.program.other_inputs.extend(args.machine.files().chain(args.commands.clone()));
    let guard = args.program.guard();
    let mut program = args.program.load()?;
    Arc::make_mut(&mut program).settings.tones |= args.tones;
    let mut session = args.machine.session(program, &args.machine.script()?)?;
    let opening = challenge.map(|level| {
        level.begin(&mut session);
        level.skip_to_failure(&mut session)
    });
    let mut debugger = Debugger::new(session);
    let mut batch = batch::Batch::new(guard.clone(), args.max_cycles);
    if args.traps {
        _ = debugger.execute("trap all", &mut batch)?;
    }
    let is_interactive = args.interactive || (args.commands.is_none() && io::stdin().is_terminal());
    if !is_interactive {
        batch = batch.print_as_it_goes();
    }
    opening.inspect(|line| batch.say(line));
    if !is_interactive {
        return batch.run(&mut debugger, args.commands.as_deref());
    }
    ensure!(
        io::stdin().is_terminal() && io::stdout().is_terminal(),
        "the debugger needs a terminal, or its commands in a file: `--commands FILE`"
    );
    if let Some(path) = &args.commands {
        batch.run(&mut debugger, Some(path))?;
    }
    // A level has no screen to watch, so it waits for no clock.
    let is_paced = args.machine.hz != Some(Speed::Max) && challenge.is_none();
    Ok(console::run(&mut debugger, guard, batch.into_lines(), is_paced)?)
}

fn save_picture(guard: &Guard, path: &str, picture: &Picture) -> Result<(), String> {
    // A slip such as `screen main.asm` must not replace a source with a picture.
    if !path.to_ascii_lowercase().ends_with(".png") {
        return Err("the picture is a PNG, so give a name that ends in .png".to_owned());
    }
    guard.clone().permit([path]).map_err(|error| error.to_string())?;
    let bytes = capture::png(picture).map_err(|error| error.to_string())?;
    write_atomically(path.as_ref(), &bytes).map_err(|error| error.to_string())
}
