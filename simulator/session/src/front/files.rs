//! Questions about files, and a record of those that a piece of work depends on.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};

use symphony_files::{FileKind, Files};

/// Files that note what is read, what is listed, and what is looked for in vain.
pub struct Tracked<'a> {
    files: &'a dyn Files,
    paths: RefCell<BTreeSet<PathBuf>>,
}

impl<'a> Tracked<'a> {
    /// With nothing noted yet.
    pub fn new(files: &'a dyn Files) -> Self {
        Tracked { files, paths: RefCell::default() }
    }

    /// Notes a path that the work depends on, though it may not read it.
    pub fn note(&self, path: &Path) {
        self.paths.borrow_mut().insert(path.to_owned());
    }

    /// Every file and folder that was noted. Some may not exist.
    pub fn into_paths(self) -> BTreeSet<PathBuf> {
        self.paths.into_inner()
    }
}

impl Files for Tracked<'_> {
    fn read(&self, path: &Path, limit: u64) -> io::Result<Vec<u8>> {
        self.note(path);
        self.files.read(path, limit)
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<OsString>> {
        self.note(folder);
        self.files.list(folder)
    }

    fn kind(&self, path: &Path) -> Option<FileKind> {
        let kind = self.files.kind(path);
        if kind.is_none() {
            self.note(path);
        }
        kind
    }

    fn is_same(&self, a: &Path, b: &Path) -> bool {
        self.files.is_same(a, b)
    }
}

pub(super) fn is_file(files: &dyn Files, path: &Path) -> bool {
    files.kind(path) == Some(FileKind::File)
}
