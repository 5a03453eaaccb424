//! `simulator draw`.

use std::path::PathBuf;

use anyhow::Result;
use symphony_files::printable_path;
use symphony_host::{Disk, Guard, say, write_output};
use symphony_judge::Scorecard;
use symphony_judge::score::LevelResults;
use symphony_session::front::Tracked;

use crate::circuit::Places;
use crate::output::{Results, refuse_file_of_a_save};

const EXAMPLES: &str = "\
Examples:
  simulator draw \"My CPU\" -o cpu.html  Draw it, with its slowest path in red
  simulator draw byte_adder            Only print the scores and the slowest path
  simulator draw example -o cpu.html   A CPU that is built in";

/// Draw any circuit, with its scores and its slowest path
///
/// Prints the scores that the game recorded, our own, and the steps of the path that sets the delay
/// score. A circuit that cannot run is drawn too. The save is never changed.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Its name in the game, its circuit.data or its folder [default: the save folder's only one]
    circuit: Option<PathBuf>,
    #[command(flatten)]
    places: Places,
    /// Write the drawing, as a page for a browser
    #[arg(short, long, value_name = "FILE.html")]
    output: Option<PathBuf>,
}

pub fn run(args: Args) -> Result<()> {
    let disk = Tracked::new(&Disk);
    let saved = args.places.open(&disk, args.circuit.as_deref())?;
    let level_results = LevelResults::of_save(&disk, saved.folder.as_deref())?;
    refuse_file_of_a_save(args.output.as_deref())?;
    Guard::new(disk.into_paths()).permit(&args.output)?;

    let (scorecard, results) =
        (Scorecard::new(&saved, &level_results), Results::beside(&[&args.output]));
    results.print(&scorecard.to_string())?;
    if let Some(output) = &args.output {
        write_output(Some(output), scorecard.html().as_bytes())?;
        if results == Results::Stdout {
            say(format_args!("Wrote the drawing to {}", printable_path(output)));
        }
    }
    Ok(())
}
