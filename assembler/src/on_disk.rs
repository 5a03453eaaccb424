//! Builds from the file system, as the commands do.

use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::files::Disk;
use crate::load::{BuildOptions, Options, analyze, analyze_text, variants_in};
use crate::manifest::FILE_NAME;
use crate::program::Program;
use std::path::{Path, PathBuf};

/// The program of a command that names none.
pub const DEFAULT_PROGRAM: &str = "pacman";

/// Builds a manifest, its folder, a source file, a `.bin`, or a bundled game by its name.
pub fn load(program: impl AsRef<Path>, options: &Options) -> Result<Program, Diagnostics> {
    load_tracked(program, options).0
}

/// As [`load`], with the files and folders on disk that the result depends on, even if it fails.
pub fn load_tracked(
    program: impl AsRef<Path>,
    options: &Options,
) -> (Result<Program, Diagnostics>, Vec<PathBuf>) {
    BuildOptions::from(options.clone()).load_tracked(program)
}

impl BuildOptions {
    /// [`load_tracked`] with these options.
    pub fn load_tracked(
        &self,
        program: impl AsRef<Path>,
    ) -> (Result<Program, Diagnostics>, Vec<PathBuf>) {
        let path = program.as_ref();
        let analysis = analyze(&Disk, path, self);
        let mut paths = analysis.inputs.clone();
        let mut result = analysis.into_program();
        if let (Some(warning), Ok(program)) = (overlooked_project(path), &mut result) {
            program.warnings.extend([warning]);
            // So that no output replaces one of the project's files.
            paths.extend(Self::default().load_tracked(FILE_NAME).1);
            paths.sort();
            paths.dedup();
        }
        (result, paths)
    }
}

/// Builds one source text. `name` is for messages.
pub fn build_source(
    name: &str,
    text: impl AsRef<[u8]>,
    options: &Options,
) -> Result<Program, Diagnostics> {
    analyze_text(&Disk, name, text.as_ref(), &options.clone().into()).into_program()
}

/// The names of a program's variants. Only a manifest has any.
pub fn variants(program: impl AsRef<Path>) -> Result<Vec<String>, Diagnostics> {
    variants_in(&Disk, program.as_ref())
}

/// A warning if `program` is the default although the current folder has a project, which is
/// more likely what was meant.
fn overlooked_project(program: &Path) -> Option<Diagnostic> {
    (program == Path::new(DEFAULT_PROGRAM) && Path::new(FILE_NAME).is_file()).then(|| {
        Diagnostic::warning(format!("the program is `{DEFAULT_PROGRAM}`, not this folder's"))
            .help(format!("to use this folder's {FILE_NAME}, give `.` as the program"))
    })
}
