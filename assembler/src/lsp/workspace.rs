//! The open texts, the programs that they are part of, and those programs' analyses.

use super::built::{Built, Target};
use super::client::Client;
use super::text::Text;
use super::watch::{Buffers, Cached};
use super::{library, uri};
use crate::home;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use symphony_files::diagnostic::Diagnostics;
use symphony_files::{BOM, FileKind, Files};
use symphony_host::Disk;
use symphony_language::editing::path_key;
use symphony_language::{BuildOptions, ListedSource, MANIFEST_FILE, Outline, Variant, outline};

/// How deep in the editor's folders manifests are looked for, and among how many files at most.
const DEEPEST_MANIFEST: usize = 5;
const MOST_FILES: usize = 20_000;

#[derive(Clone, Copy, PartialEq)]
pub enum Language {
    Source,
    Manifest,
    Isa,
    /// Some other file that the editor has sent, such as a `Cargo.toml`.
    Foreign,
}

pub struct Document {
    pub uri: String,
    pub path: PathBuf,
    pub version: i64,
    /// Without its byte order mark.
    pub text: Text,
    /// Whether the editor sent one.
    pub has_bom: bool,
}

impl Document {
    pub fn language(&self) -> Language {
        let name = self.path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        match name.rsplit('.').next() {
            _ if name == MANIFEST_FILE => Language::Manifest,
            Some("isa") => Language::Isa,
            Some("toml") => Language::Foreign,
            _ => Language::Source,
        }
    }
}

type Outlined = Result<Outline, Diagnostics>;

#[derive(Default)]
pub struct Workspace {
    pub client: Client,
    pub buffers: Buffers,
    /// By [`path_key`].
    documents: BTreeMap<PathBuf, Document>,
    /// The folders that the editor has open, and the manifests last seen in them.
    pub roots: Vec<PathBuf>,
    manifests: Vec<PathBuf>,
    outlines: RefCell<BTreeMap<PathBuf, Cached<Outlined>>>,
    builds: RefCell<Vec<Cached<Built>>>,
}

impl Workspace {
    /// Opens a text, or replaces it.
    pub fn set(&mut self, uri: &str, version: i64, text: &str) {
        let path = uri::to_path(uri);
        let (has_bom, text) = text.strip_prefix(BOM).map_or((false, text), |rest| (true, rest));
        // Editors hide the mark, and save it again. The game refuses it.
        let bom = if has_bom || starts_with_bom(&path) { BOM } else { "" };
        if library::original(&path).is_none() {
            self.buffers.insert(&path, [bom, text].concat());
        }
        let text = Text::new(text.as_bytes().into(), has_bom);
        let key = path_key(&path);
        let document = Document { uri: uri.into(), path, version, text, has_bom };
        if self.documents.insert(key, document).is_none() {
            self.forget();
        }
    }

    pub fn close(&mut self, uri: &str) {
        let path = uri::to_path(uri);
        self.buffers.remove(&path);
        self.documents.remove(&path_key(&path));
        self.forget();
    }

    /// A folder's listing holds the open texts that are not on disk.
    fn forget(&mut self) {
        self.outlines.get_mut().clear();
        self.builds.get_mut().clear();
    }

    /// Drops what is out of date, and says whether anything was.
    pub fn refresh(&mut self) -> bool {
        let (outlines, builds) = (self.outlines.get_mut(), self.builds.get_mut());
        let before = outlines.len() + builds.len();
        outlines.retain(|_, cached| self.buffers.is_fresh(cached));
        builds.retain(|cached| self.buffers.is_fresh(cached));
        outlines.len() + builds.len() < before
    }

    pub fn find_manifests(&mut self) {
        let is_hidden =
            |name: &str| name.starts_with('.') || ["target", "node_modules"].contains(&name);
        let walks = self.roots.iter().flat_map(|root| {
            let walk = walkdir::WalkDir::new(root).max_depth(DEEPEST_MANIFEST).sort_by_file_name();
            let is_shown = move |it: &walkdir::DirEntry| {
                it.depth() == 0 || !is_hidden(&it.file_name().to_string_lossy())
            };
            walk.into_iter().filter_entry(is_shown).take(MOST_FILES).flatten()
        });
        self.manifests =
            walks.filter(|it| it.file_name() == MANIFEST_FILE).map(|it| it.into_path()).collect();
    }

    pub fn documents(&self) -> impl Iterator<Item = &Document> {
        self.documents.values()
    }

    pub fn document(&self, path: &Path) -> Option<&Document> {
        self.documents.get(&path_key(path))
    }

    pub fn built(&self, target: &Target) -> Rc<Built> {
        let mut builds = self.builds.borrow_mut();
        let known = builds.iter().position(|cached| cached.value.target == *target);
        let place = known.unwrap_or_else(|| {
            builds.push(self.buffers.cache(|files| Built::new(files, target)));
            builds.len() - 1
        });
        builds[place].value.clone()
    }

    pub fn outline(&self, manifest: &Path) -> Rc<Outlined> {
        let mut outlines = self.outlines.borrow_mut();
        let read = || self.buffers.cache(|files| outline(files, manifest));
        outlines.entry(manifest.into()).or_insert_with(read).value.clone()
    }

    /// The build in whose terms a source or a manifest is shown.
    pub fn target(&self, document: &Document) -> Target {
        if document.language() == Language::Manifest {
            return default_build(&document.path);
        }
        self.listing(&document.path).unwrap_or_else(|| self.host(&document.path))
    }

    /// The first build of the nearest manifest that lists a file.
    fn listing(&self, file: &Path) -> Option<Target> {
        let above = home::manifests_above(&self.buffers, file).map(|it| (it, true));
        let mut manifests = above.chain(self.manifests.iter().map(|it| (it.clone(), false)));
        manifests.find_map(|(manifest, is_above)| match &*self.outline(&manifest) {
            Ok(outline) => {
                let listings = home::listings(outline, file);
                let (variant, source) = listings.min_by_key(|(_, source)| source.needs.len())?;
                Some(build_of(&manifest, variant, source))
            }
            // Alone, its sources would be full of errors that are not their own.
            Err(_) => is_above.then(|| default_build(&manifest)),
        })
    }

    /// For a file that no manifest lists: a program that includes or uses it, or else itself.
    fn host(&self, file: &Path) -> Target {
        let may_bring = |it: &&Document| {
            let includes = || memchr::memmem::find(&it.text.bytes, b"include").is_some();
            let is_own =
                path_key(&it.path) != path_key(file) && library::original(&it.path).is_none();
            it.language() == Language::Source
                && is_own
                && (library::original(file).is_some() || includes())
        };
        let others = self.documents().filter(may_bring);
        let others =
            others.map(|it| self.listing(&it.path).unwrap_or_else(|| self.alone(&it.path)));
        let above = home::manifests_above(&self.buffers, file).map(|it| default_build(&it));
        let mut hosts = others.chain(above);
        hosts.find(|it| self.built(it).file(file).is_some()).unwrap_or_else(|| self.alone(file))
    }

    pub fn alone(&self, file: &Path) -> Target {
        let mut options = BuildOptions::default();
        let is_saved = home::depth_in_saves(file).is_some();
        (options.isa, options.quirks) = (home::spec_near(&self.buffers, file), is_saved);
        Target { program: file.into(), options, is_saved }
    }

    /// Each variant of a manifest, as it is and with each of its conditional sources.
    pub fn builds_of(&self, manifest: &Path) -> Vec<Target> {
        let outline = self.outline(manifest);
        let variants = (*outline).iter().flat_map(|it| &it.variants);
        let builds = variants.flat_map(|variant| {
            variant.sources.iter().map(move |it| build_of(manifest, variant, it))
        });
        distinct([default_build(manifest)].into_iter().chain(builds))
    }

    /// The manifests in the editor's folders, and the programs of the open texts.
    pub fn programs(&self) -> Vec<Target> {
        let is_built =
            |it: &&Document| matches!(it.language(), Language::Source | Language::Manifest);
        let open = self.documents().filter(is_built).map(|it| self.target(it));
        distinct(open.chain(self.manifests.iter().map(|it| default_build(it))))
    }
}

/// The first of each, in their order.
pub fn distinct(targets: impl IntoIterator<Item = Target>) -> Vec<Target> {
    let mut distinct = Vec::new();
    for target in targets {
        distinct.extend((!distinct.contains(&target)).then_some(target));
    }
    distinct
}

fn default_build(manifest: &Path) -> Target {
    Target { program: manifest.into(), options: BuildOptions::default(), is_saved: false }
}

fn build_of(manifest: &Path, variant: &Variant, source: &ListedSource) -> Target {
    let mut target = default_build(manifest);
    (target.options.variant, target.options.constants) =
        (variant.name.clone(), source.needs.clone());
    target
}

fn starts_with_bom(path: &Path) -> bool {
    let mut start = [0; BOM.len()];
    let mut read = || std::fs::File::open(path)?.read_exact(&mut start);
    Disk.kind(path) == Some(FileKind::File) && read().is_ok() && start == BOM.as_bytes()
}
