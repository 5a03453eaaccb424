//! Standard input, output and error.

use crate::disk::write_atomically;
use std::fmt::{self, Display};
use std::io::{self, IsTerminal, Read, Write};
use std::path::Path;
use symphony_files::FileError;
use symphony_files::diagnostic::Diagnostics;

/// All of stdin, or an error if that is more than `limit` bytes.
pub fn read_stdin(limit: u64) -> Result<Vec<u8>, FileError> {
    let (name, mut bytes) = (Path::new("stdin"), Vec::new());
    match io::stdin().take(limit.saturating_add(1)).read_to_end(&mut bytes) {
        Ok(size) if size as u64 <= limit => Ok(bytes),
        Ok(_) => Err(FileError::too_large(name, limit)),
        Err(cause) => Err(FileError::new("read", name, cause)),
    }
}

/// Writes to stdout. A reader that has stopped reading, as `head` does, is not an error.
pub fn write_stdout(bytes: &[u8]) -> Result<(), FileError> {
    let mut stdout = io::stdout().lock();
    match stdout.write_all(bytes).and_then(|()| stdout.flush()) {
        Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => {
            Err(FileError::new("write", Path::new("stdout"), cause))
        }
        _ => Ok(()),
    }
}

/// Writes a command's result to its `-o` file, or to stdout if there is none or it is `-`.
pub fn write_output(path: Option<&Path>, bytes: &[u8]) -> Result<(), FileError> {
    match path {
        Some(path) if path != Path::new("-") => write_atomically(path, bytes),
        _ => write_stdout(bytes),
    }
}

/// Writes a line to stderr. Unlike `eprintln!`, it survives a closed pipe.
pub fn say(line: impl Display) {
    // There is nowhere left to report a failure to report.
    let _ = writeln!(io::stderr(), "{line}");
}

/// Writes problems to stderr, in colour if that is a terminal and `NO_COLOR` is not set.
pub fn report(problems: &Diagnostics) {
    let colour = io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none();
    let _ = io::stderr().write_all(problems.render(colour).as_bytes());
}

/// The sentence that ends a command which has worked, and has found the player's solution wrong.
#[derive(Debug)]
pub struct Failure(pub String);

impl Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Failure {}

/// Writes the error that ends a command to stderr.
pub fn report_error(error: &anyhow::Error) {
    match error.downcast_ref::<Diagnostics>() {
        Some(problems) => report(problems),
        None if error.is::<Failure>() => say(error),
        None => say(format_args!("Error: {error:#}")),
    }
}
