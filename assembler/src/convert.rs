//! `assembler convert`

use crate::build::refuse_bytes_on_terminal;
use std::path::PathBuf;
use symphony_files::Location;
use symphony_host::output::{self, Content};
use symphony_host::{Disk, Guard};
use symphony_language::assets::{Picture, sprite_label};

const EXAMPLES: &str = "\
Examples:
  assembler convert sprite ghost.ppm                  As data, to paste into a program
  assembler convert map maze.png -o maze.bin";

/// Turn one picture into raw values: a byte a pixel, row by row
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// What the picture is
    #[arg(value_enum, value_name = "KIND")]
    purpose: Purpose,

    /// A PNG, a BMP, a GIF or a PPM (P3 or P6)
    file: PathBuf,

    /// The form of the output [default: asm, or bin for a .bin]
    #[arg(long, value_enum)]
    format: Option<Format>,

    /// Where to write it [default: stdout]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Purpose {
    /// Each pixel becomes an RRRGGGBB colour
    Sprite,
    /// Each pixel becomes a tile: black 0, red 1, yellow 2, and so on
    Map,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// Data in the game's language, between two labels
    Asm,
    /// Raw bytes
    Bin,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let file = Location::from(&args.file);
    let (picture, label) = match args.purpose {
        Purpose::Sprite => (Picture::sprite(&Disk, &file)?, sprite_label(&file)),
        Purpose::Map => (Picture::map(&Disk, &file)?, "map".into()),
    };
    Guard::new([&args.file]).permit(&args.output)?;
    let content = match args.format {
        Some(Format::Asm) => Content::Text,
        Some(Format::Bin) => Content::Bytes,
        None => Content::implied_by(args.output.as_deref())?,
    };
    let bytes = match content {
        Content::Text => picture.text(&label).into_bytes(),
        Content::Bytes => {
            refuse_bytes_on_terminal(args.output.as_deref())?;
            picture.values
        }
    };
    Ok(output::write(args.output.as_deref(), &bytes)?)
}
