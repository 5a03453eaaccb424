//! Keeps a command's outputs off its inputs and off each other, and tells before the work is done
//! whether they can be written.

use crate::draft::Draft;
use std::fs;
use std::path::{Path, PathBuf};
use symphony_files::{FileError, comparable, or_current, printable_path};
use symphony_language::Program;

/// An output that would destroy something, or that has nowhere to go.
#[derive(Debug, thiserror::Error)]
pub enum OutputError {
    /// The command reads this file.
    #[error("`{0}` is an input; give the output another name")]
    Input(String),
    /// The command writes something else there.
    #[error("`{0}` is named for two outputs")]
    Twice(String),
    /// It is a folder, or its folder does not exist.
    #[error("cannot write `{0}`: it is not a file in an existing folder")]
    Nowhere(String),
    /// It is `-`, and has to be a file.
    #[error("this output cannot go to stdout; give a file's name in place of `-`")]
    Stdout,
    /// The system would not let it be written.
    #[error(transparent)]
    Unwritable(#[from] FileError),
}

/// The files that a command reads, and those that it has been permitted to write.
#[derive(Clone, Debug, Default)]
pub struct Guard {
    inputs: Vec<PathBuf>,
    outputs: Vec<PathBuf>,
}

impl Guard {
    /// For a command that reads these files.
    pub fn new(inputs: impl IntoIterator<Item = impl AsRef<Path>>) -> Guard {
        let inputs = inputs.into_iter().map(|path| identity(path.as_ref())).collect();
        Guard { inputs, outputs: Vec::new() }
    }

    /// For one that has built `program` from `inputs`. It covers the files that the manifest's check
    /// and tests name too.
    pub fn of(program: &Program, inputs: &[PathBuf]) -> Guard {
        Guard::new(inputs.iter().map(PathBuf::as_path).chain(program.settings.files()))
    }

    /// Permits each of `outputs`, or says why not. `-` is stdout, and needs no permission.
    pub fn permit(
        &mut self,
        outputs: impl IntoIterator<Item = impl AsRef<Path>>,
    ) -> Result<(), OutputError> {
        let mut files = outputs.into_iter().filter(|path| path.as_ref() != Path::new("-"));
        files.try_for_each(|path| match path.as_ref() {
            path if path.parent().map(or_current).is_some_and(Path::is_dir) => {
                self.permit_new(path)
            }
            path => Err(OutputError::Nowhere(printable_path(path))),
        })
    }

    /// Permits an output whose folder the command will create if need be.
    pub fn permit_new(&mut self, output: &Path) -> Result<(), OutputError> {
        let (file, name) = (identity(output), printable_path(output));
        if output == Path::new("-") {
            return Err(OutputError::Stdout);
        } else if output.is_dir() || output.to_string_lossy().ends_with(std::path::is_separator) {
            return Err(OutputError::Nowhere(name));
        } else if output.exists() && !output.is_file() {
            // A device, such as /dev/null, has nothing to lose.
            return Ok(());
        } else if self.inputs.contains(&file) {
            return Err(OutputError::Input(name));
        } else if self.outputs.contains(&file) {
            return Err(OutputError::Twice(name));
        }
        self.outputs.push(file);
        // Try the file itself, or else the first of its folders that has to be made.
        let is_in_place = |path: &&Path| path.parent().map(or_current).is_none_or(Path::exists);
        Draft::new(output.ancestors().find(is_in_place).unwrap_or(output))?;
        Ok(())
    }
}

/// The same for every path that leads to one file, whether or not that exists yet.
fn identity(path: &Path) -> PathBuf {
    let path = &Draft::destination(path);
    let real = fs::canonicalize(path).unwrap_or_else(|_| match (path.parent(), path.file_name()) {
        (Some(folder), Some(name)) => identity(or_current(folder)).join(name),
        _ => path.to_owned(),
    });
    comparable(&real)
}
