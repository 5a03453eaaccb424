//! Reading users' files and the bundled ones within a size limit, and writing without loss.

mod draft;
mod guard;
mod replace;
mod store;

#[doc(hidden)]
pub use draft::Draft;
#[doc(hidden)]
pub use guard::{Guard, OutputError};
pub use replace::Replacement;
pub(crate) use store::comparable;
pub use store::{Disk, FileKind, Files, Memory, Overlay};

use std::borrow::Cow;
use std::fmt;
use std::fs;
use std::io::{self, Read, Write};
use std::path::{Component, Path, PathBuf};

/// Starts the path of a file in the bundled library.
pub(crate) const LIBRARY_PREFIX: &str = "lib:";
/// Where that library is in the bundle.
pub(crate) const LIBRARY_FOLDER: &str = "asm/lib";

/// The largest text file that is read, in bytes.
#[doc(hidden)]
pub const MAX_TEXT_BYTES: u64 = 128 << 20;

/// The byte order mark, with which some editors start a file in UTF-8.
#[doc(hidden)]
pub const BOM: &str = "\u{FEFF}";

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

    /// What the system said went wrong.
    pub fn kind(&self) -> io::ErrorKind {
        self.cause.kind()
    }
}

fn held_open() -> io::Error {
    let advice = "another program has it open. If that is Turing Complete, leave the level or close \
                  the game, and try again";
    io::Error::new(io::ErrorKind::ResourceBusy, advice)
}

/// A file or folder, on disk or built into the commands. Displays as a name that is safe to print.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Location {
    /// On disk, or in the [`Files`] that stand for it.
    Disk(PathBuf),
    /// Built in, such as `asm/lib/keys.asm`.
    Bundle(PathBuf),
}

impl Location {
    /// The path, on disk or in the bundle.
    pub fn path(&self) -> &Path {
        let (Self::Disk(path) | Self::Bundle(path)) = self;
        path
    }

    /// Something in this folder. `\` separates like `/` on every system.
    pub fn join(&self, relative: &str) -> Self {
        let path = self.path().join(relative.replace('\\', "/"));
        match self {
            Self::Disk(_) => Self::Disk(path),
            Self::Bundle(_) => Self::Bundle(without_dots(&path)),
        }
    }

    /// The folder that this is in.
    pub fn parent(&self) -> Self {
        let parent = self.path().parent().unwrap_or(Path::new("")).to_owned();
        match self {
            Self::Disk(_) => Self::Disk(parent),
            Self::Bundle(_) => Self::Bundle(parent),
        }
    }

    /// The file that `include PATH` means in this one. A leading slash does not leave its folder.
    pub(crate) fn included(&self, path: &str) -> Self {
        self.parent().join(&format!("{}.asm", path.trim_start_matches(['/', '\\']))).without_dots()
    }

    /// The same place, with `.` and `name/..` taken out as text.
    pub(crate) fn without_dots(self) -> Self {
        match self {
            Self::Disk(path) => Self::Disk(without_dots(&path)),
            bundled @ Self::Bundle(_) => bundled,
        }
    }

    /// Whether this is an existing folder.
    pub fn is_folder(&self) -> bool {
        self.is_folder_in(&Disk)
    }

    /// Whether this is an existing file.
    pub fn is_file(&self) -> bool {
        self.is_file_in(&Disk)
    }

    /// The file's contents, or an error if it has more than `limit` bytes.
    pub fn read(&self, limit: u64) -> Result<Vec<u8>, FileError> {
        self.read_from(&Disk, limit)
    }

    /// What is directly in this folder, sorted by name.
    pub fn list(&self) -> Result<Vec<Self>, FileError> {
        self.list_in(&Disk)
    }

    pub(crate) fn is_folder_in(&self, files: &dyn Files) -> bool {
        match self {
            Self::Disk(path) => files.kind(path) == Some(FileKind::Folder),
            Self::Bundle(path) => symphony_bundle::list(path).is_some(),
        }
    }

    pub(crate) fn is_file_in(&self, files: &dyn Files) -> bool {
        match self {
            Self::Disk(path) => files.kind(path) == Some(FileKind::File),
            Self::Bundle(path) => symphony_bundle::file(path).is_some(),
        }
    }

    /// As [`read`](Self::read), with `files` for the disk.
    pub fn read_from(&self, files: &dyn Files, limit: u64) -> Result<Vec<u8>, FileError> {
        self.contents(limit, |path| files.read(path, limit))
    }

    fn contents(
        &self,
        limit: u64,
        read: impl FnOnce(&Path) -> io::Result<Vec<u8>>,
    ) -> Result<Vec<u8>, FileError> {
        let path = match self {
            Self::Disk(path) => path,
            Self::Bundle(path) => {
                return symphony_bundle::file(path).map(Vec::from).ok_or_else(|| not_bundled(path));
            }
        };
        let cause = match read(path) {
            Ok(bytes) if bytes.len() as u64 <= limit => return Ok(bytes),
            Err(cause) if cause.kind() != io::ErrorKind::FileTooLarge => cause,
            _ => too_large(limit),
        };
        Err(FileError::new("read", path, cause))
    }

    /// As [`list`](Self::list), with `files` for the disk.
    pub fn list_in(&self, files: &dyn Files) -> Result<Vec<Self>, FileError> {
        let mut entries: Vec<_> = match self {
            Self::Disk(path) => {
                let names =
                    files.list(path).map_err(|cause| FileError::new("list", path, cause))?;
                names.into_iter().map(|name| Self::Disk(path.join(name))).collect()
            }
            Self::Bundle(path) => {
                let names = symphony_bundle::list(path).ok_or_else(|| not_bundled(path))?;
                names.into_iter().map(|name| self.join(name)).collect()
            }
        };
        entries.sort_by(|a, b| a.path().cmp(b.path()));
        Ok(entries)
    }
}

impl<P: AsRef<Path> + ?Sized> From<&P> for Location {
    fn from(path: &P) -> Self {
        Self::Disk(path.as_ref().to_owned())
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let name = printable_path(&without_dots(self.path()));
        match self {
            Self::Disk(_) => f.write_str(&name),
            Self::Bundle(_) => f.write_str(&name.replace('\\', "/")),
        }
    }
}

fn not_bundled(path: &Path) -> FileError {
    FileError::new("read", path, io::Error::new(io::ErrorKind::NotFound, "it is not built in"))
}

fn or_current(folder: &Path) -> &Path {
    if folder.as_os_str().is_empty() { Path::new(".") } else { folder }
}

/// The path with `.` and `name/..` taken out, without asking the file system.
fn without_dots(path: &Path) -> PathBuf {
    let mut clean = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir if clean.file_name().is_some() => _ = clean.pop(),
            _ => clean.push(component),
        }
    }
    clean
}

/// A file's contents, or an error if it has more than `limit` bytes.
#[doc(hidden)]
pub fn read(path: &Path, limit: u64) -> Result<Vec<u8>, FileError> {
    Location::from(path).read(limit)
}

/// All of stdin, or an error if that is more than `limit` bytes.
#[doc(hidden)]
pub fn read_stdin(limit: u64) -> Result<Vec<u8>, FileError> {
    Location::from("stdin").contents(limit, |_| {
        let mut bytes = Vec::new();
        io::stdin().take(limit.saturating_add(1)).read_to_end(&mut bytes).map(|_| bytes)
    })
}

fn too_large(limit: u64) -> io::Error {
    let size = match limit {
        _ if limit.is_multiple_of(1 << 20) => format!("{} MiB", limit >> 20),
        _ => format!("{limit} bytes"),
    };
    io::Error::new(io::ErrorKind::FileTooLarge, format!("it is over the limit of {size}"))
}

/// Writes a file so that it holds either its old contents or all of `bytes`, whatever happens.
#[doc(hidden)]
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<(), FileError> {
    let draft = Draft::new(path)?;
    draft.writer()?.write_all(bytes).map_err(|cause| draft.error(cause))?;
    draft.commit()
}

/// A text file's contents: UTF-8, or what its byte order mark says. PowerShell's `>` writes UTF-16.
/// Whatever cannot be decoded becomes U+FFFD.
#[doc(hidden)]
pub fn text(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

/// Whether two paths lead to one existing file, so that writing one would destroy the other.
#[doc(hidden)]
pub fn same_file(a: &Path, b: &Path) -> bool {
    fs::canonicalize(a).is_ok_and(|a| fs::canonicalize(b).is_ok_and(|b| a == b))
}

/// Writes to stdout. A reader that has stopped reading, as `head` does, is not an error.
#[doc(hidden)]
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
#[doc(hidden)]
pub fn write_output(path: Option<&Path>, bytes: &[u8]) -> Result<(), FileError> {
    match path {
        Some(path) if path != Path::new("-") => write_atomically(path, bytes),
        _ => write_stdout(bytes),
    }
}

/// The text on one line, with escapes for whatever a terminal would obey or hide.
#[doc(hidden)]
pub fn printable(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for character in text.chars() {
        if is_printable(character) {
            safe.push(character);
        } else {
            safe.extend(character.escape_default());
        }
    }
    safe
}

/// [`printable`] for a path.
#[doc(hidden)]
pub fn printable_path(path: &Path) -> String {
    printable(&path.to_string_lossy())
}

/// False for controls, line separators, marks that reorder text, and the byte order mark.
pub(crate) fn is_printable(character: char) -> bool {
    !character.is_control()
        && !matches!(character, '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}' | '\u{FEFF}')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_write_replaces_the_file_and_leaves_nothing_else() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("out.bin");
        write_atomically(&path, b"old").unwrap();
        write_atomically(&path, b"new").unwrap();
        assert_eq!(read(&path, 3).unwrap(), b"new");
        assert_eq!(Location::from(folder.path()).list().unwrap().len(), 1);
        assert_eq!(read(&path, 2).unwrap_err().kind(), io::ErrorKind::FileTooLarge);
    }

    #[test]
    fn bundled_paths_may_climb() {
        let isa = Location::Bundle("asm/lib".into()).join("..\\isa/./symphony.isa");
        assert_eq!(isa.to_string(), "asm/isa/symphony.isa");
        assert!(isa.is_file() && isa.parent().is_folder());
    }

    #[test]
    fn names_stay_on_one_line() {
        assert_eq!(printable("é\n\x1b[0m"), "é\\n\\u{1b}[0m");
    }
}
