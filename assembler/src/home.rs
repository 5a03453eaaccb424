//! What a source file is part of, and so which instruction sets it is written for.

use rustc_hash::{FxHashMap, FxHashSet};
use std::path::{Path, PathBuf};
use symphony_files::diagnostic::Diagnostics;
use symphony_files::{FileKind, Files, Location, MAX_TEXT_BYTES};
use symphony_isa::{Isa, assemble_file};
use symphony_language::editing::{References, path_key, references};
use symphony_language::{
    BuildOptions, ListedSource, MANIFEST_FILE, Outline, Variant, analyze, outline,
};

/// A `spec.isa`, or none for the IO level's instruction set.
type Spec = Option<Location>;

/// The projects that some sources are part of. It reads each manifest and each ISA once. All paths
/// are absolute.
pub struct Projects<'a> {
    files: &'a dyn Files,
    /// What is wrong with each manifest that has been read.
    manifests: FxHashMap<PathBuf, Result<(), Diagnostics>>,
    isas: FxHashMap<Spec, Result<Isa, Diagnostics>>,
    /// By their [`path_key`]s, the sources that those manifests list or include.
    sources: FxHashMap<PathBuf, Vec<Use>>,
    /// What those sources read with `.incbin`.
    pub data: Vec<Location>,
}

/// One way in which a source is built.
#[derive(Clone, PartialEq)]
struct Use {
    manifest: PathBuf,
    spec: Spec,
}

impl<'a> Projects<'a> {
    /// Those whose manifests lie above any of `sources`.
    pub fn above<'p>(files: &'a dyn Files, sources: impl IntoIterator<Item = &'p Path>) -> Self {
        let (manifests, isas, listed, data) = Default::default();
        let mut projects = Self { files, manifests, isas, sources: listed, data };
        let mut folders = FxHashSet::default();
        for source in sources.into_iter().filter(|it| folders.insert(it.parent())) {
            for manifest in manifests_above(files, source) {
                if !projects.manifests.contains_key(&manifest) {
                    let outcome = projects.read(&manifest);
                    projects.manifests.insert(manifest, outcome);
                }
            }
        }
        projects
    }

    /// The ISAs that a source is built for, or none if that cannot be told.
    pub fn isas(&mut self, file: &Path) -> Result<Vec<Isa>, Diagnostics> {
        let mut uses = self.sources.get(&path_key(file)).cloned().unwrap_or_default();
        for manifest in manifests_above(self.files, file) {
            self.manifests.get(&manifest).cloned().transpose()?;
            if uses.iter().any(|it| it.manifest == manifest) {
                uses.retain(|it| it.manifest == manifest);
                break;
            }
        }
        if !uses.is_empty() {
            return uses.into_iter().map(|it| self.isa(it.spec)).collect();
        }
        Ok(match spec_near(self.files, file) {
            Some(spec) => vec![self.isa(Some(Location::Disk(spec)))?],
            // A build has a fixed cost that many small files would add up.
            None if assemble_file(self.files, Isa::symphony(), &file.into()).is_ok() => {
                vec![Isa::symphony().clone()]
            }
            None => {
                let analysis = analyze(self.files, file, &BuildOptions::default());
                analysis.program.and(analysis.isa).into_iter().collect()
            }
        })
    }

    fn isa(&mut self, spec: Spec) -> Result<Isa, Diagnostics> {
        let load = |spec: &Spec| match spec {
            Some(spec) => Isa::load(self.files, spec),
            None => Ok(Isa::io_level().clone()),
        };
        self.isas.entry(spec).or_insert_with_key(load).clone()
    }

    fn read(&mut self, manifest: &Path) -> Result<(), Diagnostics> {
        for variant in outline(self.files, manifest)?.variants {
            // What is wrong with an ISA is told for the files that are written for it.
            let isa = self.isa(variant.isa.clone()).unwrap_or_else(|_| Isa::io_level().clone());
            let used = Use { manifest: manifest.into(), spec: variant.isa };
            let mut pending: Vec<_> = variant.sources.into_iter().map(|it| it.location).collect();
            while let Some(source) = pending.pop() {
                let Location::Disk(path) = &source else { continue };
                if self.files.kind(path) != Some(FileKind::File) {
                    continue;
                }
                let uses = self.sources.entry(path_key(path)).or_default();
                if !uses.contains(&used) {
                    uses.push(used.clone());
                    let text = source.read(self.files, MAX_TEXT_BYTES).unwrap_or_default();
                    let References { sources, data } = references(&source, &text, &isa);
                    pending.extend(sources);
                    self.data.extend(data);
                }
            }
        }
        Ok(())
    }
}

/// The variants that list a file, whether or not its condition holds.
pub fn listings<'a>(
    outline: &'a Outline,
    file: &Path,
) -> impl Iterator<Item = (&'a Variant, &'a ListedSource)> + use<'a> {
    let file = path_key(file);
    let sources =
        outline.variants.iter().flat_map(|it| it.sources.iter().map(move |source| (it, source)));
    sources
        .filter(move |it| matches!(&it.1.location, Location::Disk(path) if path_key(path) == file))
}

/// The nearest first.
pub fn manifests_above(files: &dyn Files, file: &Path) -> impl Iterator<Item = PathBuf> {
    above(files, file, MANIFEST_FILE, usize::MAX)
}

/// The `spec.isa` beside a file or in the folder above. In a save folder, it may be further up.
pub fn spec_near(files: &dyn Files, file: &Path) -> Option<PathBuf> {
    above(files, file, "spec.isa", depth_in_saves(file).unwrap_or(2)).next()
}

/// How many folders lie between a file and the game's `schematics`, if it is in there.
pub fn depth_in_saves(file: &Path) -> Option<usize> {
    file.ancestors().skip(1).position(|folder| folder.ends_with("schematics"))
}

fn above(
    files: &dyn Files,
    file: &Path,
    name: &str,
    reach: usize,
) -> impl Iterator<Item = PathBuf> {
    let places = file.ancestors().skip(1).take(reach).map(move |folder| folder.join(name));
    places.filter(|place| files.kind(place) == Some(FileKind::File))
}
