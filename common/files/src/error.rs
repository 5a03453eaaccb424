//! Why a file could not be read or written.

use crate::text::printable_path;
use std::io;
use std::path::Path;

/// A file that could not be read or written.
#[derive(Debug, thiserror::Error)]
#[error("cannot {action} `{name}`: {cause}")]
pub struct FileError {
    action: &'static str,
    name: String,
    cause: io::Error,
}

impl FileError {
    /// `action` completes "cannot ...", as "read" does.
    pub fn new(action: &'static str, path: &Path, cause: io::Error) -> Self {
        // Windows's sharing violation, lock violation and mapped file.
        let is_held = cfg!(windows) && matches!(cause.raw_os_error(), Some(32 | 33 | 1224));
        Self {
            action,
            name: printable_path(path),
            cause: if is_held { held_open() } else { cause },
        }
    }

    /// For a file with more than `limit` bytes.
    pub fn too_large(path: &Path, limit: u64) -> Self {
        let size = match limit {
            _ if limit.is_multiple_of(1 << 20) => format!("{} MiB", limit >> 20),
            _ => format!("{limit} bytes"),
        };
        let message = format!("it is over the limit of {size}");
        Self::new("read", path, io::Error::new(io::ErrorKind::FileTooLarge, message))
    }

    /// What the system said went wrong.
    pub fn kind(&self) -> io::ErrorKind {
        self.cause.kind()
    }
}

/// The cause where another program has a file open.
pub fn held_open() -> io::Error {
    let advice = "another program has it open. If that is Turing Complete, leave the level or close \
                  the game, and try again";
    io::Error::new(io::ErrorKind::ResourceBusy, advice)
}
