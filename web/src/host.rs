//! The worker that the code runs in, and the files that a player has dropped.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io::{self, ErrorKind};
use std::path::{Component, Path};

use symphony_files::{FileKind, Files};
use wasm_bindgen::prelude::*;

#[wasm_bindgen(typescript_custom_section)]
const HOST: &str = "
export interface Host {
    /** The dropped files, with `/` between a path's parts. */
    paths(): string[];
    size(file: number): number;
    read(file: number): Uint8Array;
    /** `share` is from 0 to 1, if it is known. */
    progress(text: string, share: number | undefined): void;
    /** A part of the result, before the whole is done. */
    tell(part: unknown): void;
    /** In milliseconds, from any start. */
    now(): number;
}";

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(typescript_type = "Host")]
    pub type Host;

    #[wasm_bindgen(method)]
    fn paths(this: &Host) -> Vec<String>;
    #[wasm_bindgen(method)]
    fn size(this: &Host, file: usize) -> f64;
    #[wasm_bindgen(method, catch)]
    fn read(this: &Host, file: usize) -> Result<Vec<u8>, JsValue>;
    #[wasm_bindgen(method)]
    pub fn progress(this: &Host, text: &str, share: Option<f64>);
    #[wasm_bindgen(method)]
    pub fn tell(this: &Host, part: JsValue);
    #[wasm_bindgen(method)]
    pub fn now(this: &Host) -> f64;
}

/// A dropped file's or folder's path, for the page.
pub fn path_text(path: &Path) -> String {
    path.to_string_lossy().into_owned()
}

/// The dropped files. None is opened until it is read.
pub struct Dropped<'a> {
    host: &'a Host,
    root: Entry,
}

#[derive(Default)]
struct Entry {
    /// The host's number for it, if it is a file.
    file: Option<usize>,
    inside: BTreeMap<String, Entry>,
}

impl<'a> Dropped<'a> {
    pub fn new(host: &'a Host) -> Self {
        let mut root = Entry::default();
        for (number, path) in host.paths().iter().enumerate() {
            let parts = path.split('/');
            let entry = parts.fold(&mut root, |at, name| at.inside.entry(name.into()).or_default());
            entry.file = Some(number);
        }
        Dropped { host, root }
    }

    /// Every file's path, those in the outer folders first.
    pub fn paths(&self) -> Vec<String> {
        let mut paths = self.host.paths();
        paths.sort_by_cached_key(|path| (path.matches('/').count(), path.clone()));
        paths
    }

    /// As on Windows, another letter case will do.
    fn find(&self, path: &Path) -> Option<&Entry> {
        let mut trail = vec![&self.root];
        for component in path.components() {
            match component {
                Component::CurDir => {}
                Component::ParentDir => _ = trail.pop(),
                Component::Normal(name) => {
                    let (inside, name) = (&trail.last()?.inside, name.to_str()?);
                    let alike = || inside.iter().find(|it| it.0.eq_ignore_ascii_case(name));
                    trail.push(inside.get(name).or_else(|| Some(alike()?.1))?);
                }
                Component::RootDir | Component::Prefix(_) => return None,
            }
        }
        trail.pop()
    }

    fn get(&self, path: &Path) -> io::Result<&Entry> {
        let missing = || io::Error::new(ErrorKind::NotFound, "it is not among the dropped files");
        self.find(path).ok_or_else(missing)
    }
}

impl Files for Dropped<'_> {
    fn read(&self, path: &Path, limit: u64) -> io::Result<Vec<u8>> {
        let file = self.get(path)?.file.ok_or(ErrorKind::IsADirectory)?;
        if self.host.size(file) > limit as f64 {
            return Err(ErrorKind::FileTooLarge.into());
        }
        let changed = |_| io::Error::other("it has changed since it was given");
        self.host.read(file).map_err(changed)
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<OsString>> {
        Ok(self.get(folder)?.inside.keys().map(OsString::from).collect())
    }

    fn kind(&self, path: &Path) -> Option<FileKind> {
        Some(if self.find(path)?.file.is_some() { FileKind::File } else { FileKind::Folder })
    }
}
