//! Where a build's files come from: the disk, memory, or one laid over the other.

use crate::path::{comparable, without_dots};
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io;
use std::ops::Bound;
use std::path::{Path, PathBuf};

/// All that an analysis knows of the world, besides the built-in files.
///
/// Paths are the program's, joined with what its manifest and sources write, so they may hold `..`.
/// The empty path is the current folder.
pub trait Files {
    /// A file's contents. Past `limit` bytes, it may stop with [`io::ErrorKind::FileTooLarge`].
    fn read(&self, path: &Path, limit: u64) -> io::Result<Vec<u8>>;

    /// The names of what is directly in a folder, in any order.
    fn list(&self, folder: &Path) -> io::Result<Vec<OsString>>;

    /// What is at a path, if anything.
    fn kind(&self, path: &Path) -> Option<FileKind>;

    /// Whether links make two paths one, by which a walk through folders knows a circle.
    fn is_same(&self, a: &Path, b: &Path) -> bool {
        a == b
    }
}

/// What a path leads to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    /// An ordinary file.
    File,
    /// A folder.
    Folder,
    /// A pipe or a device, which may be readable only once.
    Stream,
}

/// Files in memory, such as a dropped folder or an editor's unsaved texts. A folder exists if a
/// file is in it. Letter case counts, except on Windows and macOS.
#[derive(Clone, Debug, Default)]
pub struct Memory {
    /// By [`comparable`] path: the path in its own letter case, and the contents.
    files: BTreeMap<PathBuf, (PathBuf, Vec<u8>)>,
}

impl Memory {
    /// Adds a file, or replaces it.
    pub fn insert(&mut self, path: impl AsRef<Path>, contents: impl Into<Vec<u8>>) {
        let path = path.as_ref();
        self.files.insert(comparable(path), (without_dots(path), contents.into()));
    }

    /// Takes a file out, and gives its contents.
    pub fn remove(&mut self, path: impl AsRef<Path>) -> Option<Vec<u8>> {
        Some(self.files.remove(&comparable(path.as_ref()))?.1)
    }

    /// A file's contents.
    pub fn get(&self, path: impl AsRef<Path>) -> Option<&[u8]> {
        Some(&self.files.get(&comparable(path.as_ref()))?.1)
    }

    /// Every file's path and contents, sorted by path.
    pub fn iter(&self) -> impl Iterator<Item = (&Path, &[u8])> {
        self.files.values().map(|(path, contents)| (&**path, &**contents))
    }

    /// For each file below a folder, the name of what holds it there.
    fn names_in(&self, folder: &Path) -> impl Iterator<Item = OsString> {
        let folder = comparable(folder);
        let depth = folder.components().count();
        let after = self.files.range((Bound::Excluded(folder.clone()), Bound::Unbounded));
        after
            .take_while(move |(key, _)| key.starts_with(&folder))
            .filter_map(move |(_, (path, _))| Some(path.iter().nth(depth)?.to_owned()))
    }
}

impl<P: AsRef<Path>, C: Into<Vec<u8>>> FromIterator<(P, C)> for Memory {
    fn from_iter<I: IntoIterator<Item = (P, C)>>(files: I) -> Self {
        let mut memory = Self::default();
        files.into_iter().for_each(|(path, contents)| memory.insert(path, contents));
        memory
    }
}

impl Files for Memory {
    fn read(&self, path: &Path, _: u64) -> io::Result<Vec<u8>> {
        let lack = || if self.kind(path).is_some() { is_a_folder() } else { not_there() };
        self.get(path).map(Vec::from).ok_or_else(lack)
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<OsString>> {
        let mut names: Vec<_> = self.names_in(folder).collect();
        names.dedup();
        if names.is_empty() { Err(not_there()) } else { Ok(names) }
    }

    fn kind(&self, path: &Path) -> Option<FileKind> {
        let file = self.get(path).map(|_| FileKind::File);
        file.or_else(|| self.names_in(path).next().map(|_| FileKind::Folder))
    }
}

/// One set of files laid over another.
#[derive(Clone, Copy)]
pub struct Overlay<'a> {
    /// Those that count where there are any, such as an editor's unsaved texts.
    pub upper: &'a dyn Files,
    /// All the others.
    pub lower: &'a dyn Files,
}

impl Files for Overlay<'_> {
    fn read(&self, path: &Path, limit: u64) -> io::Result<Vec<u8>> {
        if self.upper.kind(path).is_some() { self.upper } else { self.lower }.read(path, limit)
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<OsString>> {
        let Ok(upper) = self.upper.list(folder) else { return self.lower.list(folder) };
        let names = upper.into_iter().chain(self.lower.list(folder).unwrap_or_default());
        let once: BTreeMap<_, _> = names.map(|name| (comparable(name.as_ref()), name)).collect();
        Ok(once.into_values().collect())
    }

    fn kind(&self, path: &Path) -> Option<FileKind> {
        self.upper.kind(path).or_else(|| self.lower.kind(path))
    }
}

/// The error for reading a folder.
pub fn is_a_folder() -> io::Error {
    io::Error::new(io::ErrorKind::IsADirectory, "it is a folder")
}

fn not_there() -> io::Error {
    io::Error::new(io::ErrorKind::NotFound, "there is no such file")
}
