//! `cargo xtask`: builds as little of `chores/` or `publish/` as a task needs, and starts it.
//!
//! Cargo gives dependencies only the features that the selected packages ask for, so whatever
//! `cargo run --package` compiles, playing and testing would compile again. From the top folder,
//! with no package named, all three agree. An alias cannot name that folder, but this can.

use std::path::Path;
use std::process::{Command, ExitCode};

fn main() -> std::io::Result<ExitCode> {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let manifest = Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name("Cargo.toml");
    let mut cargo = Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()));
    cargo.args(["run", "--quiet", "--manifest-path"]).arg(manifest);
    match arguments.first().and_then(|task| task.to_str()) {
        Some("web") => cargo.args(["--package=publish", "--features=web"]),
        Some("licences") => cargo.args(["--package=publish", "--features=tasks"]),
        // These play games, and so need the simulator.
        Some("compare" | "pictures") => cargo.args(["--bin=chores", "--features=chores/manual"]),
        // Optimising the assembler takes most of a minute, and would save a second or two.
        _ => cargo.arg("--bin=chores").args(
            ["chores", "symphony-files", "symphony-host", "symphony-isa", "symphony-language"]
                .map(|package| format!("--config=profile.dev.package.{package}.opt-level=0")),
        ),
    };
    let code = cargo.arg("--").args(arguments).status()?.code();
    Ok(code.and_then(|code| u8::try_from(code).ok()).map_or(ExitCode::FAILURE, ExitCode::from))
}
