//! What a source file is part of, and so which instruction sets it is written for.

use std::path::{Path, PathBuf};
use symphony_assembler::diagnostic::Diagnostics;
use symphony_assembler::editing::path_key;
use symphony_assembler::files::{FileKind, Files, Location};
use symphony_assembler::{
    BuildOptions, Isa, ListedSource, MANIFEST_FILE, Outline, Variant, analyze, outline,
};

/// The ISAs that a source is built for, or none if that cannot be told. `file` is absolute.
pub fn isas(files: &dyn Files, file: &Path) -> Result<Vec<Isa>, Diagnostics> {
    let load = |spec| Isa::load_from(files, &spec);
    for manifest in manifests_above(files, file) {
        let outline = outline(files, &manifest)?;
        let mut specs: Vec<_> = listings(&outline, file).map(|it| it.0.isa.clone()).collect();
        specs.dedup();
        if !specs.is_empty() {
            let stock = || Ok(Isa::io_level().clone());
            return specs.into_iter().map(|spec| spec.map_or_else(stock, load)).collect();
        }
    }
    Ok(match spec_near(files, file) {
        Some(spec) => vec![load(spec.as_path().into())?],
        None => {
            let analysis = analyze(files, file, &BuildOptions::default());
            analysis.program.and(analysis.isa).into_iter().collect()
        }
    })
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
