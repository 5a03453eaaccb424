//! Builds a program from the disk, with the options that every command takes for that.

use crate::disk::Disk;
use std::path::{Path, PathBuf};
use symphony_files::diagnostic::{Diagnostic, Diagnostics};
use symphony_language::{BuildOptions, DEFAULT_PROGRAM, MANIFEST_FILE, Program, analyze};

/// [`BuildOptions`] on a command line.
#[derive(Clone, Debug, Default, PartialEq, Eq, clap::Args)]
pub struct BuildArgs {
    /// One of the manifest's variants
    #[arg(long, value_name = "NAME")]
    pub variant: Option<String>,

    /// Your CPU's spec.isa [default: the 60 forms of the level "IO Devices"]
    #[arg(long, value_name = "FILE")]
    pub isa: Option<PathBuf>,

    /// A picture to use as the map
    #[arg(long, value_name = "FILE")]
    pub map: Option<PathBuf>,

    /// Pictures to use in place of the program's own of the same names; a folder, or one file
    #[arg(long, value_name = "FOLDER")]
    pub sprites: Vec<PathBuf>,

    /// Change a setting, or add or replace a constant [default value: 1]
    #[arg(short = 'D', long = "define", value_name = "NAME=VALUE")]
    #[arg(value_parser = BuildOptions::parse_constant)]
    pub constants: Vec<(String, i64)>,

    /// Where the game silently cuts a value or drops a sign, do the same and warn
    #[arg(long)]
    pub quirks: bool,
}

impl From<&BuildArgs> for BuildOptions {
    fn from(args: &BuildArgs) -> Self {
        let BuildArgs { variant, isa, map, sprites, constants, quirks } = args.clone();
        BuildOptions { variant, isa, map, sprites, constants, quirks }
    }
}

impl BuildArgs {
    /// Builds a manifest, its folder, a source file, a `.bin`, or a bundled game by its name. Gives
    /// the files and folders that the result depends on too, even if it fails.
    pub fn load(&self, program: impl AsRef<Path>) -> (Result<Program, Diagnostics>, Vec<PathBuf>) {
        let path = program.as_ref();
        let analysis = analyze(&Disk, path, &self.into());
        let mut paths = analysis.inputs.clone();
        let mut result = analysis.into_program();
        if let (Some(warning), Ok(program)) = (overlooked_project(path), &mut result) {
            program.warnings.extend([warning]);
            // So that no output replaces one of the project's files.
            paths.extend(Self::default().load(MANIFEST_FILE).1);
            paths.sort();
            paths.dedup();
        }
        (result, paths)
    }
}

/// A warning if `program` is the default although the current folder has a project, which is
/// more likely what was meant.
fn overlooked_project(program: &Path) -> Option<Diagnostic> {
    (program == Path::new(DEFAULT_PROGRAM) && Path::new(MANIFEST_FILE).is_file()).then(|| {
        Diagnostic::warning(format!("the program is `{DEFAULT_PROGRAM}`, not this folder's"))
            .help(format!("to use this folder's {MANIFEST_FILE}, give `.` as the program"))
    })
}
