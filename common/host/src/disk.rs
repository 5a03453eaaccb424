//! The file system, for reading within a limit and for writing without loss.

use crate::draft::Draft;
use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;
use symphony_files::{FileError, FileKind, Files, Location, is_a_folder, or_current};

/// The file system.
#[derive(Clone, Copy, Debug, Default)]
pub struct Disk;

impl Files for Disk {
    fn read(&self, path: &Path, limit: u64) -> io::Result<Vec<u8>> {
        if path.is_dir() {
            return Err(is_a_folder());
        }
        let file = File::open(path)?;
        let size = file.metadata()?.len();
        if size > limit {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        // A pipe or a device has no size until it is read.
        let mut bytes = Vec::with_capacity(size as usize);
        file.take(limit.saturating_add(1)).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<OsString>> {
        fs::read_dir(or_current(folder))?.map(|entry| Ok(entry?.file_name())).collect()
    }

    fn kind(&self, path: &Path) -> Option<FileKind> {
        Some(match fs::metadata(or_current(path)).ok()? {
            found if found.is_file() => FileKind::File,
            found if found.is_dir() => FileKind::Folder,
            _ => FileKind::Stream,
        })
    }

    fn is_same(&self, a: &Path, b: &Path) -> bool {
        same_file(or_current(a), or_current(b))
    }
}

/// A file's contents, or an error if it has more than `limit` bytes.
pub fn read(path: &Path, limit: u64) -> Result<Vec<u8>, FileError> {
    Location::from(path).read(&Disk, limit)
}

/// Writes a file so that it holds either its old contents or all of `bytes`, whatever happens.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<(), FileError> {
    let draft = Draft::new(path)?;
    draft.writer()?.write_all(bytes).map_err(|cause| draft.error(cause))?;
    draft.commit()
}

/// Whether two paths lead to one existing file, so that writing one would destroy the other.
pub fn same_file(a: &Path, b: &Path) -> bool {
    fs::canonicalize(a).is_ok_and(|a| fs::canonicalize(b).is_ok_and(|b| a == b))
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
        assert_eq!(Location::from(folder.path()).list(&Disk).unwrap().len(), 1);
        assert_eq!(read(&path, 2).unwrap_err().kind(), io::ErrorKind::FileTooLarge);
    }
}
