//! `assembler settings`

use std::fmt::Write;
use std::path::PathBuf;
use symphony_files::printable;
use symphony_host::{Disk, write_stdout};
use symphony_language::{Setting, outline};

const EXAMPLES: &str = "\
Examples:
  assembler settings                      What can be changed in PacMan
  assembler settings --variant mini
  assembler build -D LIVES=5 -o main.asm  Change one";

/// List a program's settings, which `-D` changes, and its variants
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A manifest or its folder, or the name of a built-in game
    #[arg(default_value = symphony_language::DEFAULT_PROGRAM)]
    program: PathBuf,

    /// Give the defaults and ranges of this variant
    #[arg(long, value_name = "NAME")]
    variant: Option<String>,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let outline = outline(&Disk, &args.program)?;
    let chosen = outline.variant(args.variant.as_deref())?;
    let mut title = outline.name.clone();
    title.extend(chosen.name.iter().map(|name| format!(" ({name})")));
    title.extend(chosen.about.iter().map(|about| format!(": {about}")));
    let mut out = printable(&title) + "\n\n";

    if chosen.settings.is_empty() {
        out += "It has no settings.\n";
    } else {
        let row =
            |it: &Setting| [it.name.clone(), it.default.to_string(), it.values(), it.help.clone()];
        let head = ["Setting", "Default", "Range", ""].map(String::from);
        out += "Change a setting with -D NAME=VALUE:\n";
        out += &table([head].into_iter().chain(chosen.settings.iter().map(row)).collect());
    }
    if let [_, named @ ..] = &outline.variants[..]
        && !named.is_empty()
    {
        let rows =
            named.iter().map(|it| [&it.name, &it.about].map(|it| it.clone().unwrap_or_default()));
        out += "\nChoose a variant with --variant NAME:\n";
        out += &table(rows.collect());
    }
    Ok(write_stdout(out.as_bytes())?)
}

fn table<const COLUMNS: usize>(rows: Vec<[String; COLUMNS]>) -> String {
    let rows: Vec<_> = rows.iter().map(|row| row.each_ref().map(|cell| printable(cell))).collect();
    let widths: [usize; COLUMNS] =
        std::array::from_fn(|at| rows.iter().map(|row| row[at].chars().count()).max().unwrap_or(0));
    let mut out = String::new();
    for row in &rows {
        let padded = |(cell, width): (&String, usize)| {
            cell.clone() + &" ".repeat(width - cell.chars().count())
        };
        let cells: Vec<_> = row.iter().zip(widths).map(padded).collect();
        let _ = writeln!(out, "  {}", cells.join("  ").trim_end());
    }
    out
}
