//! Persistent memory in a file: its bytes from address 0, without the zeros at the end.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use symphony_assembler::files::{self, FileError};
use symphony_machine::Persistent;
use symphony_simulator::Script;

/// Where persistent memory is kept unless the user says otherwise. As in the game, all programs
/// share it.
pub fn default_path() -> Option<PathBuf> {
    Some(dirs::data_dir()?.join("symphony").join("persistent.bin"))
}

/// The file, and what this run last knew of it.
pub struct Store {
    path: PathBuf,
    saved: Persistent,
}

impl Store {
    /// Loads the file, if it exists, into `script`.
    pub fn open(path: &Path, script: &mut Script) -> Result<Store> {
        ensure!(
            script.persistent == Persistent::default(),
            "the key file has its own persistent memory, so leave out --persistent"
        );
        script.persistent = Persistent::from_bytes(&read(path)?);
        Ok(Store { path: path.to_owned(), saved: script.persistent.clone() })
    }

    /// Writes the bytes that have changed, and keeps what other runs have saved meanwhile.
    pub fn save(&mut self, memory: &Persistent) -> Result<()> {
        if *memory == self.saved {
            return Ok(());
        }
        let (old, new) = (self.saved.to_bytes(), memory.to_bytes());
        let mut merged = read(&self.path)?;
        merged.resize(merged.len().max(new.len()), 0);
        for (address, byte) in merged.iter_mut().enumerate() {
            let at = |bytes: &[u8]| bytes.get(address).copied().unwrap_or(0);
            if at(&old) != at(&new) {
                *byte = at(&new);
            }
        }
        if let Some(folder) = self.path.parent() {
            std::fs::create_dir_all(folder).map_err(|e| FileError::new("create", folder, e))?;
        }
        files::write_atomically(&self.path, &Persistent::from_bytes(&merged).to_bytes())?;
        self.saved = memory.clone();
        Ok(())
    }
}

fn read(path: &Path) -> Result<Vec<u8>, FileError> {
    match files::read(path, Persistent::SIZE.into()) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(Vec::new()),
        result => result,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_runs_at_once_keep_each_others_records() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("new").join("persistent.bin");
        let mut scripts = [Script::default(), Script::default()];
        let mut stores = scripts.each_mut().map(|script| Store::open(&path, script).unwrap());
        for (index, (store, script)) in stores.iter_mut().zip(&mut scripts).enumerate() {
            script.persistent.write(2 * index as u32, &[7]);
            store.save(&script.persistent).unwrap();
        }
        assert_eq!(std::fs::read(&path).unwrap(), [7, 0, 7]);
    }
}
