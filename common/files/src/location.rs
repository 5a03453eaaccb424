//! Where a file is: among the user's, or built into the commands.

use crate::error::FileError;
use crate::path::without_dots;
use crate::store::{FileKind, Files};
use crate::text::printable_path;
use std::path::{Path, PathBuf};
use std::{fmt, io};

/// Starts the path of a file in the bundled library.
pub const LIBRARY_PREFIX: &str = "lib:";
/// Where that library is in the bundle.
pub const LIBRARY_FOLDER: &str = "asm/lib";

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
    pub fn included(&self, path: &str) -> Self {
        self.parent().join(&format!("{}.asm", path.trim_start_matches(['/', '\\']))).without_dots()
    }

    /// The same place, with `.` and `name/..` taken out as text.
    pub fn without_dots(self) -> Self {
        match self {
            Self::Disk(path) => Self::Disk(without_dots(&path)),
            bundled @ Self::Bundle(_) => bundled,
        }
    }

    /// Whether this is an existing folder.
    pub fn is_folder(&self, files: &dyn Files) -> bool {
        match self {
            Self::Disk(path) => files.kind(path) == Some(FileKind::Folder),
            Self::Bundle(path) => symphony_bundle::list(path).is_some(),
        }
    }

    /// Whether this is an existing file.
    pub fn is_file(&self, files: &dyn Files) -> bool {
        match self {
            Self::Disk(path) => files.kind(path) == Some(FileKind::File),
            Self::Bundle(path) => symphony_bundle::file(path).is_some(),
        }
    }

    /// The file's contents, or an error if it has more than `limit` bytes.
    pub fn read(&self, files: &dyn Files, limit: u64) -> Result<Vec<u8>, FileError> {
        match self {
            Self::Disk(path) => match files.read(path, limit) {
                Ok(bytes) if bytes.len() as u64 <= limit => Ok(bytes),
                Err(cause) if cause.kind() != io::ErrorKind::FileTooLarge => {
                    Err(FileError::new("read", path, cause))
                }
                _ => Err(FileError::too_large(path, limit)),
            },
            Self::Bundle(path) => {
                symphony_bundle::file(path).map(Vec::from).ok_or_else(|| not_bundled(path))
            }
        }
    }

    /// What is directly in this folder, sorted by name.
    pub fn list(&self, files: &dyn Files) -> Result<Vec<Self>, FileError> {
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Memory;

    #[test]
    fn bundled_paths_may_climb() {
        let isa = Location::Bundle("asm/lib".into()).join("..\\isa/./symphony.isa");
        assert_eq!(isa.to_string(), "asm/isa/symphony.isa");
        assert!(isa.is_file(&Memory::default()) && isa.parent().is_folder(&Memory::default()));
    }
}
