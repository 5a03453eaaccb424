//! `assembler completions`

use clap::CommandFactory;
use clap_complete::Shell;
use symphony_host::write_stdout;

const EXAMPLES: &str = "\
Examples:
  source <(assembler completions bash)
  assembler completions powershell | Out-String | Invoke-Expression";

/// Print a script that lets your shell complete these commands
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The shell to write it for
    shell: Shell,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut crate::Cli::command(), "assembler", &mut script);
    Ok(write_stdout(&script)?)
}
