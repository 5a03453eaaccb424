//! Remembers what some files said, so that a build can be done again without them.

use super::{FileKind, Files};
use rustc_hash::FxHashMap;
use std::cell::RefCell;
use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// Passes each question on, and keeps the answer. A file is read only once, as a pipe must be.
pub(crate) struct Recorder<'a> {
    files: &'a dyn Files,
    recording: RefCell<Recording>,
}

/// Gives the same answers to the same questions.
#[derive(Default)]
pub(crate) struct Recording {
    contents: FxHashMap<PathBuf, Arc<[u8]>>,
    lists: FxHashMap<PathBuf, Vec<OsString>>,
    kinds: FxHashMap<PathBuf, Option<FileKind>>,
}

impl<'a> Recorder<'a> {
    pub fn new(files: &'a dyn Files) -> Self {
        Self { files, recording: RefCell::default() }
    }

    pub fn finish(self) -> Recording {
        self.recording.into_inner()
    }
}

impl Files for Recorder<'_> {
    fn read(&self, path: &Path, limit: u64) -> io::Result<Vec<u8>> {
        Ok(self.share(path, limit)?.to_vec())
    }

    fn share(&self, path: &Path, limit: u64) -> io::Result<Arc<[u8]>> {
        let contents = &mut self.recording.borrow_mut().contents;
        if !contents.contains_key(path) {
            contents.insert(path.into(), self.files.share(path, limit)?);
        }
        Ok(contents[path].clone())
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<OsString>> {
        let names = self.files.list(folder)?;
        self.recording.borrow_mut().lists.insert(folder.into(), names.clone());
        Ok(names)
    }

    fn kind(&self, path: &Path) -> Option<FileKind> {
        *self
            .recording
            .borrow_mut()
            .kinds
            .entry(path.into())
            .or_insert_with(|| self.files.kind(path))
    }
}

impl Files for Recording {
    fn read(&self, path: &Path, _: u64) -> io::Result<Vec<u8>> {
        self.contents.get(path).map(|it| it.to_vec()).ok_or(io::ErrorKind::NotFound.into())
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<OsString>> {
        self.lists.get(folder).cloned().ok_or(io::ErrorKind::NotFound.into())
    }

    fn kind(&self, path: &Path) -> Option<FileKind> {
        *self.kinds.get(path)?
    }
}
