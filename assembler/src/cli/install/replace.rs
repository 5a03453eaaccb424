//! Writes a file among the player's own without losing any.

use anyhow::Context;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use symphony_assembler::files::{self, Draft, FileError};

/// What writing a file takes.
pub enum Change {
    Nothing,
    Create,
    /// The old file is copied here first.
    Replace {
        copy: PathBuf,
    },
}

impl Change {
    pub fn plan(path: &Path, contents: &[u8]) -> anyhow::Result<Self> {
        match files::read(path, contents.len() as u64) {
            Ok(old) if old == contents => Ok(Self::Nothing),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(Self::Create),
            Err(error) if error.kind() != io::ErrorKind::FileTooLarge => Err(error.into()),
            _ => {
                // Not `.asm`, so that the game does not offer the copies as programs.
                let mut copies =
                    (1..u32::MAX).map(|number| path.with_added_extension(format!("{number}.bak")));
                let copy = copies.find(|copy| copy.symlink_metadata().is_err());
                Ok(Self::Replace { copy: copy.context("there is no free name for a copy")? })
            }
        }
    }

    pub fn apply(&self, path: &Path, contents: &[u8]) -> Result<(), FileError> {
        match (self, path.parent()) {
            (Self::Nothing, _) => return Ok(()),
            (Self::Create, None) => {}
            (Self::Create, Some(folder)) => {
                fs::create_dir_all(folder)
                    .map_err(|cause| FileError::new("create", folder, cause))?;
            }
            (Self::Replace { copy }, _) => {
                keep(path, copy)?;
                // A copy of a file that stays as it was is only litter.
                return files::write_atomically(path, contents)
                    .inspect_err(|_| _ = fs::remove_file(copy));
            }
        }
        files::write_atomically(path, contents)
    }
}

/// Unlike `fs::copy`, this leaves a whole copy on the disk, or none.
fn keep(path: &Path, copy: &Path) -> Result<(), FileError> {
    let (draft, failed) =
        (Draft::new(copy)?, |cause| FileError::new("keep a copy of", path, cause));
    io::copy(&mut File::open(path).map_err(failed)?, &mut draft.writer()?).map_err(failed)?;
    draft.commit()
}
