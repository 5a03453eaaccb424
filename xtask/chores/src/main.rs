//! The chores of this repository, which `cargo xtask` starts.

mod build;
#[cfg(feature = "manual")]
mod manual;

use clap::Parser;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use symphony_host::report_error;

/// The tasks of `publish/`.
const PUBLISHING: &str = "\
For publishing:
  web       Build the page, as static files
  licences  Gather the licences of the commands, and of all that they are made of";

/// The chores of this repository
#[derive(Parser)]
#[command(bin_name = "cargo xtask", after_help = PUBLISHING)]
enum Task {
    Build(build::Args),
    /// Build and play every game and variant; print a table and save their screens side by side
    Compare {
        /// Where to write the picture [default: docs/images/compare.png]
        #[arg(short, long, value_name = "FILE")]
        output: Option<PathBuf>,
    },
    /// Make the manual's pictures of PacMan: an animation, a still and a chart of its sheets
    Pictures {
        /// Where to write them [default: docs/images]
        #[arg(short, long, value_name = "FOLDER")]
        output: Option<PathBuf>,
    },
}

fn main() -> ExitCode {
    let result = match Task::parse() {
        Task::Build(args) => build::run(args),
        #[cfg(feature = "manual")]
        Task::Compare { output } => manual::compare::run(output),
        #[cfg(feature = "manual")]
        Task::Pictures { output } => manual::pictures::run(output),
        #[cfg(not(feature = "manual"))]
        _ => Err(anyhow::anyhow!("this task needs the feature `manual`; `cargo xtask` adds it")),
    };
    let Err(error) = result else { return ExitCode::SUCCESS };
    report_error(&error);
    ExitCode::FAILURE
}

/// The top folder of the checkout.
fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).expect("this is in xtask/chores/")
}
