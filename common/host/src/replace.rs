//! Writes a file among the user's own without losing any.

use crate::disk::{read, write_atomically};
use crate::draft::Draft;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use symphony_files::{FileError, printable_path};

/// New contents for a file, and what becomes of the old.
pub struct Replacement<'a> {
    path: PathBuf,
    contents: &'a [u8],
    old: Old,
}

/// What is in the way of a [`Replacement`].
enum Old {
    /// The same contents.
    Same,
    /// Nothing that is worth a copy.
    Expendable,
    /// Something that is copied here first.
    KeptAs(PathBuf),
}

impl<'a> Replacement<'a> {
    /// One that keeps a numbered copy of any other contents that the file has.
    pub fn plan(path: &Path, contents: &'a [u8]) -> Result<Self, FileError> {
        let old = match read(path, contents.len() as u64) {
            Ok(old) if old == contents => Old::Same,
            Err(error) if error.kind() == io::ErrorKind::NotFound => Old::Expendable,
            Err(error) if error.kind() != io::ErrorKind::FileTooLarge => return Err(error),
            _ => {
                // Not `.asm`, so that the game does not offer the copies as programs.
                let mut copies = (1u64..).map(|it| path.with_added_extension(format!("{it}.bak")));
                let copy = copies.find(|copy| copy.symlink_metadata().is_err());
                Old::KeptAs(copy.expect("the numbers do not end"))
            }
        };
        Ok(Self { path: path.into(), contents, old })
    }

    /// Keeps no copy after all, for old contents that are known to be of no value or kept elsewhere.
    pub fn forgo_copy(&mut self) {
        if let Old::KeptAs(_) = self.old {
            self.old = Old::Expendable;
        }
    }

    /// Where the old contents go.
    pub fn copy(&self) -> Option<&Path> {
        match &self.old {
            Old::KeptAs(copy) => Some(copy),
            _ => None,
        }
    }

    /// Writes the file, and makes its folder if need be.
    pub fn apply(&self) -> Result<(), FileError> {
        let Self { path, contents, old } = self;
        match old {
            Old::Same => Ok(()),
            Old::Expendable => {
                let folder = path.parent().unwrap_or(path);
                fs::create_dir_all(folder)
                    .map_err(|cause| FileError::new("create", folder, cause))?;
                write_atomically(path, contents)
            }
            Old::KeptAs(copy) => {
                keep(path, copy)?;
                // A copy of a file that stays as it was is only litter.
                write_atomically(path, contents).inspect_err(|_| _ = fs::remove_file(copy))
            }
        }
    }

    /// Lines that say what [`apply`](Self::apply) has done or, for a dry run, would do.
    pub fn report(&self, dry_run: bool) -> String {
        let path = printable_path(&self.path);
        let (write, keep) = if dry_run { ("Would write", "Would keep") } else { ("Wrote", "Kept") };
        match &self.old {
            Old::Same => format!("{path} is already up to date.\n"),
            Old::Expendable => format!("{write} {path}\n"),
            Old::KeptAs(copy) => {
                format!("{write} {path}\n{keep} the old file as {}\n", printable_path(copy))
            }
        }
    }
}

/// Unlike `fs::copy`, this leaves a whole copy on the disk, or none.
fn keep(path: &Path, copy: &Path) -> Result<(), FileError> {
    let (draft, failed) =
        (Draft::new(copy)?, |cause| FileError::new("keep a copy of", path, cause));
    io::copy(&mut File::open(path).map_err(failed)?, &mut draft.writer()?).map_err(failed)?;
    draft.commit()
}
