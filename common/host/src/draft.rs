//! A file in the making, which takes its place only once it is whole.

use std::fs::{self, File};
use std::io::{self, Seek};
use std::path::{Path, PathBuf};
use symphony_files::{FileError, held_open, or_current};
use tempfile::NamedTempFile;

/// New contents for a file. If it is dropped, nothing has changed and nothing is left behind.
#[derive(Debug)]
pub struct Draft {
    /// As it was named, and with links followed.
    path: PathBuf,
    target: PathBuf,
    file: NamedTempFile,
}

impl Draft {
    /// Begins an empty draft of the file at `path`.
    pub fn new(path: &Path) -> Result<Draft, FileError> {
        // Write through a link, rather than replacing it.
        let target = Draft::destination(path);
        let file = match fs::metadata(&target) {
            Ok(old) if !old.is_file() => NamedTempFile::new(),
            Ok(old) if old.permissions().readonly() => {
                Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is read-only"))
            }
            Err(cause) if cause.kind() != io::ErrorKind::NotFound => Err(cause),
            _ => tempfile::Builder::new()
                .make_in(or_current(target.parent().unwrap_or(&target)), |it| File::create_new(it)),
        };
        let file = file.map_err(|cause| FileError::new("write", path, cause))?;
        Ok(Draft { path: path.to_owned(), target, file })
    }

    /// The file that writing to `path` makes or changes: where its links lead, even if nothing is
    /// there yet.
    pub fn destination(path: &Path) -> PathBuf {
        /// More than any system follows.
        const MAX_LINKS: usize = 64;
        let follow = |link: &PathBuf| Some(link.parent()?.join(fs::read_link(link).ok()?));
        let chain = std::iter::successors(Some(path.to_owned()), follow).take(MAX_LINKS);
        fs::canonicalize(path).unwrap_or_else(|_| chain.last().expect("it starts with `path`"))
    }

    /// A handle to write the contents through.
    pub fn writer(&self) -> Result<File, FileError> {
        self.file.as_file().try_clone().map_err(|cause| self.error(cause))
    }

    /// Why it could not be written, with its name.
    pub fn error(&self, cause: io::Error) -> FileError {
        FileError::new("write", &self.path, cause)
    }

    /// Puts it in its place, replacing what is there.
    pub fn commit(self) -> Result<(), FileError> {
        let Draft { path, target, mut file } = self;
        let replace = || {
            match fs::metadata(&target) {
                // A device or a pipe, such as /dev/null, cannot be replaced.
                Ok(old) if !old.is_file() => {
                    file.rewind()?;
                    return io::copy(&mut file, &mut File::create(&target)?).map(drop);
                }
                Ok(old) => file.as_file().set_permissions(old.permissions())?,
                Err(_) => {}
            }
            file.as_file().sync_all()?;
            file.persist(&target).map(drop).map_err(|failure| match failure.error.kind() {
                // The folder could be written to, and the file is not read-only.
                io::ErrorKind::PermissionDenied if cfg!(windows) => held_open(),
                _ => failure.error,
            })
        };
        replace().map_err(|cause| FileError::new("write", &path, cause))
    }
}
