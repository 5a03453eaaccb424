//! From what a command line calls a program to its [`Analysis`], through [`Files`] alone.

mod analysis;
mod build;
mod gather;
mod identify;
mod library;
mod options;
mod outline;
mod pictures;
mod reference;
mod unused;

pub use analysis::Analysis;
pub use identify::variants;
pub use identify::{DEFAULT_PROGRAM, bundled_games};
pub use options::BuildOptions;
pub use outline::{ListedSource, Outline, Variant, outline};
pub use reference::library_reference;

use crate::manifest::{Entry, Manifest, Recipe};
use build::Job;
use identify::{ProgramKind, blame_missing_parts, identify};
use std::path::Path;
use symphony_files::diagnostic::{Diagnostic, Diagnostics, Sources};
use symphony_files::file_types::blame_file_type;
use symphony_files::{Files, printable_path};

/// Reads and builds a manifest, its folder, a source file, a `.bin`, or a bundled game by its name.
///
/// It touches nothing but `files`, and starts no thread.
///
/// ```
/// use symphony_files::Memory;
/// use symphony_language::{BuildOptions, analyze};
///
/// let files = Memory::from_iter([("main.asm", "loop: jmp lop")]);
/// let analysis = analyze(&files, "main.asm".as_ref(), &BuildOptions::default());
/// let suggestion = analysis.diagnostics.items()[0].suggestion.as_ref().unwrap();
/// assert_eq!((suggestion.span.range(), &*suggestion.replacement), (10..13, "loop"));
/// ```
pub fn analyze(files: &dyn Files, program: &Path, options: &BuildOptions) -> Analysis {
    Analysis::of(|analysis| {
        let (kind, location) = identify(files, program)?;
        analysis.depend_on(&location);
        let job = Job { files, options, analysis };
        match kind {
            ProgramKind::Manifest => {
                let manifest = Manifest::read(files, &location)?;
                let recipe = manifest.recipe(options.variant.as_deref())?;
                job.build(recipe, manifest.sources, None)
                    .map_err(|errors| blame_file_type(errors, program))
            }
            ProgramKind::Source => {
                let recipe =
                    Recipe { sources: vec![Entry::of(program)], ..bare(program, options)? };
                job.build(recipe, Sources::default(), None).map_err(|errors| {
                    blame_missing_parts(files, blame_file_type(errors, program), program)
                })
            }
            ProgramKind::Bytes => job.adopt_bytes(bare(program, options)?.name, &location),
        }
    })
}

/// Builds a source that is in no file. `name` is for messages.
pub fn analyze_text(
    files: &dyn Files,
    name: &str,
    text: &[u8],
    options: &BuildOptions,
) -> Analysis {
    Analysis::of(|analysis| {
        let recipe = bare(name.as_ref(), options)?;
        Job { files, options, analysis }.build(recipe, Sources::default(), Some((name, text)))
    })
}

/// The recipe of a program that has no manifest.
fn bare(path: &Path, options: &BuildOptions) -> Result<Recipe, Diagnostics> {
    if options.variant.is_some() {
        let message = format!("`{}` has no variants: only a manifest does", printable_path(path));
        return Err(Diagnostic::error(message).into());
    }
    Ok(Recipe::named_after(path))
}
