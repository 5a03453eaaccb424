//! `cargo xtask`: the chores of this repository.

mod build;
mod compare;
mod pictures;

use clap::Parser;
use std::io::Write;
use std::path::Path;
use std::process::ExitCode;
use symphony_assembler::diagnostic::Diagnostics;

/// The chores of this repository
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    Build(build::Args),
    Compare(compare::Args),
    Pictures(pictures::Args),
}

fn main() -> ExitCode {
    let result = match Task::parse() {
        Task::Build(args) => build::run(args),
        Task::Compare(args) => compare::run(args),
        Task::Pictures(args) => pictures::run(args),
    };
    let Err(error) = result else { return ExitCode::SUCCESS };
    match error.downcast_ref::<Diagnostics>() {
        Some(diagnostics) => diagnostics.print(),
        None => _ = writeln!(std::io::stderr(), "Error: {error:#}"),
    }
    ExitCode::FAILURE
}

/// The top folder of the checkout.
fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask/ is inside the checkout")
}
