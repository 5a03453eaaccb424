//! `assembler library`

use std::path::PathBuf;
use symphony_files::diagnostic::Diagnostics;
use symphony_host::output;
use symphony_language::library_reference;

/// Prints what the built-in library offers: its routines, macros, constants and variables
#[derive(clap::Args)]
pub struct Args {
    /// One of its files, such as `keys`, or of its names, such as `key_press` [default: all]
    name: Option<String>,

    /// Where to write it [default: stdout]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let text = library_reference(args.name.as_deref()).map_err(Diagnostics::from)?;
    Ok(output::write(args.output.as_deref(), text.as_bytes())?)
}
