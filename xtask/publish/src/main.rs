//! The chores that make something to publish. They need none of the project's own crates, so they
//! stand apart from `chores/`, whose dependencies they would change.

mod licences;
#[cfg(feature = "web")]
mod web;

use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, Stdio};

use anyhow::{Context, Result, ensure};
use clap::Parser;

#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Build the page, as static files
    #[cfg(feature = "web")]
    Web {
        /// Where to write them [default: target/site]
        #[arg(short, long, value_name = "FOLDER")]
        output: Option<PathBuf>,
    },
    /// Put the licences of the commands, and of all that they are made of, into folders
    Licences {
        #[arg(required = true)]
        folders: Vec<PathBuf>,
    },
}

fn main() -> ExitCode {
    let result = match Task::parse() {
        #[cfg(feature = "web")]
        Task::Web { output } => web::build(output),
        Task::Licences { folders } => licences::write(&licences::COMMANDS, &folders),
    };
    let Err(error) = result else { return ExitCode::SUCCESS };
    eprintln!("Error: {error:#}");
    ExitCode::FAILURE
}

/// The top folder of the checkout.
fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).expect("this is in xtask/publish/")
}

fn cargo() -> Command {
    let mut cargo = Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()));
    cargo.current_dir(root());
    cargo
}

/// What a command prints, if it succeeds.
fn output_of(command: &mut Command) -> Result<String> {
    let output = command.stderr(Stdio::inherit()).output();
    let output = output.with_context(|| format!("cannot start {command:?}"))?;
    ensure!(output.status.success(), "{command:?} failed");
    Ok(String::from_utf8(output.stdout)?)
}

/// What `cargo metadata` says of the workspace.
fn metadata(options: &[&str]) -> Result<serde_json::Value> {
    let arguments = ["metadata", "--quiet", "--locked", "--format-version=1"];
    Ok(serde_json::from_str(&output_of(cargo().args(arguments).args(options))?)?)
}

/// What is directly in a folder, in order.
fn list(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries = folder.read_dir().with_context(|| format!("cannot list {}", folder.display()))?;
    let mut paths = entries.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    paths.sort();
    Ok(paths)
}
