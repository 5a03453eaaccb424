//! `cargo xtask build`

use anyhow::ensure;
use std::path::PathBuf;
use symphony_files::printable;
use symphony_host::output::{self, Content};
use symphony_host::{BuildArgs, Guard};

/// Write a game's text, to paste into Turing Complete
#[derive(clap::Args)]
pub struct Args {
    /// A folder of asm/
    #[arg(long, default_value = "pacman", value_name = "NAME")]
    game: String,

    #[command(flatten)]
    options: BuildArgs,

    /// Where to write it [default: stdout]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let folder = crate::root().join("asm").join(&args.game);
    // Paths in messages are shorter from here.
    let here = std::env::current_dir().unwrap_or_default();
    let manifest =
        folder.strip_prefix(here).unwrap_or(&folder).join(symphony_language::MANIFEST_FILE);
    ensure!(
        manifest.is_file(),
        "there is no game `{}`; the games are {}",
        printable(&args.game),
        symphony_language::bundled_games().join(", ")
    );
    let (program, inputs) = args.options.load(manifest);
    let program = program?;
    symphony_host::report(&program.warnings);
    Guard::of(&program, &inputs).permit(&args.output)?;
    Content::Text.check_name(args.output.as_deref())?;
    Ok(output::write(args.output.as_deref(), program.text.as_bytes())?)
}
