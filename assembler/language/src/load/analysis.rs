//! The result of reading and building a program.

use crate::index::Index;
use crate::program::Program;
use std::path::PathBuf;
use std::sync::Arc;
use symphony_files::Location;
use symphony_files::diagnostic::Diagnostics;
use symphony_isa::Isa;

/// All that could be learnt of a program, whether or not it builds.
#[derive(Clone, Debug, Default)]
pub struct Analysis {
    /// The errors and warnings. Their sources say where each file is.
    pub diagnostics: Diagnostics,
    /// The instruction set, unless it or the manifest could not be read.
    pub isa: Option<Isa>,
    /// The files and folders that the result depends on, found or not, sorted. None is built in.
    pub inputs: Vec<PathBuf>,
    /// The names. It is empty only if the manifest or the ISA could not be read.
    pub index: Arc<Index>,
    /// The program, if there is no error.
    pub program: Option<Program>,
}

impl Analysis {
    /// The program, or else why there is none.
    pub fn into_program(self) -> Result<Program, Diagnostics> {
        self.program.ok_or(self.diagnostics)
    }

    pub(super) fn of(build: impl FnOnce(&mut Self) -> Result<Program, Diagnostics>) -> Self {
        let mut analysis = Self::default();
        (analysis.diagnostics, analysis.program) = match build(&mut analysis) {
            Ok(program) => (program.warnings.clone(), Some(program)),
            Err(errors) => (errors, None),
        };
        analysis.inputs.sort();
        analysis.inputs.dedup();
        analysis
    }

    pub(super) fn depend_on(&mut self, location: &Location) {
        if let Location::Disk(path) = location {
            self.inputs.push(path.clone());
        }
    }
}
