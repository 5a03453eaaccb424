//! Results that are kept until a file that they came from changes, in the editor or on disk.
//!
//! The disk is asked rather than the editor, as not every editor watches files.

use rustc_hash::FxHashMap;
use std::cell::RefCell;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::SystemTime;
use std::{fs, io};
use symphony_files::{FileKind, Files, Memory, Overlay};
use symphony_host::Disk;
use symphony_language::editing::path_key;

/// The open texts, laid over the disk.
#[derive(Clone, Default)]
pub struct Buffers {
    texts: Memory,
    /// By [`path_key`]: the number of the last change to each.
    changes: FxHashMap<PathBuf, u64>,
    last_change: u64,
}

#[derive(PartialEq)]
enum Stamp {
    Open(u64),
    OnDisk(Option<(SystemTime, u64)>),
}

/// A result, and the state of each file and folder that was looked at for it.
pub struct Cached<T> {
    pub value: Rc<T>,
    stamps: FxHashMap<PathBuf, Stamp>,
}

impl Buffers {
    pub fn insert(&mut self, path: &Path, text: impl Into<Vec<u8>>) {
        self.last_change += 1;
        self.changes.insert(path_key(path), self.last_change);
        self.texts.insert(path, text);
    }

    pub fn remove(&mut self, path: &Path) {
        self.changes.remove(&path_key(path));
        self.texts.remove(path);
    }

    pub fn cache<T>(&self, work: impl FnOnce(&dyn Files) -> T) -> Cached<T> {
        let watcher = Watcher { buffers: self, stamps: RefCell::default() };
        Cached { value: Rc::new(work(&watcher)), stamps: watcher.stamps.into_inner() }
    }

    pub fn is_fresh<T>(&self, cached: &Cached<T>) -> bool {
        cached.stamps.iter().all(|(path, stamp)| self.stamp(path) == *stamp)
    }

    fn stamp(&self, path: &Path) -> Stamp {
        let on_disk = || fs::metadata(path).and_then(|it| Ok((it.modified()?, it.len()))).ok();
        self.changes
            .get(&path_key(path))
            .map_or_else(|| Stamp::OnDisk(on_disk()), |&it| Stamp::Open(it))
    }
}

impl Files for Buffers {
    fn read(&self, path: &Path, limit: u64) -> io::Result<Vec<u8>> {
        // A pipe may never end.
        if self.kind(path) == Some(FileKind::Stream) {
            return Err(io::Error::other("it is not an ordinary file"));
        }
        Overlay { upper: &self.texts, lower: &Disk }.read(path, limit)
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<OsString>> {
        Overlay { upper: &self.texts, lower: &Disk }.list(folder)
    }

    fn kind(&self, path: &Path) -> Option<FileKind> {
        Overlay { upper: &self.texts, lower: &Disk }.kind(path)
    }
}

struct Watcher<'a> {
    buffers: &'a Buffers,
    stamps: RefCell<FxHashMap<PathBuf, Stamp>>,
}

impl Watcher<'_> {
    fn after_noting(&self, path: &Path) -> &Buffers {
        self.stamps.borrow_mut().entry(path.into()).or_insert_with(|| self.buffers.stamp(path));
        self.buffers
    }
}

impl Files for Watcher<'_> {
    fn read(&self, path: &Path, limit: u64) -> io::Result<Vec<u8>> {
        self.after_noting(path).read(path, limit)
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<OsString>> {
        self.after_noting(folder).list(folder)
    }

    fn kind(&self, path: &Path) -> Option<FileKind> {
        self.after_noting(path).kind(path)
    }
}
