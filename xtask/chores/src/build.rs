//! `cargo xtask build`

use anyhow::ensure;
use std::path::PathBuf;
use symphony_assembler::output::{self, Content};
use symphony_assembler::{BuildOptions, files};

/// Write a game's text, to paste into Turing Complete
#[derive(clap::Args)]
pub struct Args {
    /// A folder of asm/
    #[arg(long, default_value = "pacman", value_name = "NAME")]
    game: String,

    #[command(flatten)]
    options: BuildOptions,

    /// Where to write it [default: stdout]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let folder = crate::root().join("asm").join(&args.game);
    // Paths in messages are shorter from here.
    let here = std::env::current_dir().unwrap_or_default();
    let manifest =
        folder.strip_prefix(here).unwrap_or(&folder).join(symphony_assembler::MANIFEST_FILE);
    ensure!(
        manifest.is_file(),
        "there is no game `{}`; the games are {}",
        files::printable(&args.game),
        symphony_assembler::bundled_games().join(", ")
    );
    let (program, inputs) = args.options.load_tracked(manifest);
    let program = program?;
    program.warnings.print();
    program.guard(&inputs).permit(&args.output)?;
    Content::Text.check_name(args.output.as_deref())?;
    Ok(output::write(args.output.as_deref(), program.text.as_bytes())?)
}
