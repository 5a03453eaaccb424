//! Persistent memory in a file: its bytes from address 0. The file grows as needed, and never shrinks.

use std::fs::File;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use symphony_files::{FileError, printable_path};
use symphony_host::{Draft, say, write_atomically};
use symphony_machine::Persistent;
use symphony_session::script::fingerprint;
use symphony_session::{Hardware, Script};

use crate::cpu::CpuArgs;

/// Where persistent memory is kept.
pub struct StoreFile {
    pub path: PathBuf,
    /// The file that it starts as a copy of.
    original: Option<PathBuf>,
}

impl StoreFile {
    /// The file that the user has named.
    pub fn named(path: &Path) -> StoreFile {
        StoreFile { path: path.to_owned(), original: None }
    }

    /// The one in the user's data folder. As in the game, all programs on a CPU share it. A circuit
    /// may be wrong, so each has its own; a CPU with a fault is sure to be, and has none.
    pub fn default_for(cpu: &CpuArgs) -> Option<StoreFile> {
        let folder = dirs::data_dir()?.join("symphony");
        let shared = folder.join("persistent.bin");
        match (&cpu.hardware, &cpu.circuit_identity) {
            (Hardware::Miswired(_), _) => None,
            (_, None) => Some(StoreFile::named(&shared)),
            (_, Some(circuit)) => {
                let path = folder.join("circuits").join(file_name(circuit));
                Some(StoreFile { path, original: Some(shared) })
            }
        }
    }
}

/// The circuit's name, for a person, and the fingerprint of its path.
fn file_name(circuit: &Path) -> String {
    const LONGEST_NAME: usize = 40;
    let name = circuit.parent().and_then(Path::file_name).unwrap_or(circuit.as_os_str());
    let safe = |it: char| if it.is_alphanumeric() { it } else { '-' };
    let name: String = name.to_string_lossy().chars().take(LONGEST_NAME).map(safe).collect();
    format!("{name}-{:016x}.bin", fingerprint(circuit.to_string_lossy().as_bytes()))
}

/// The file, and what this run last knew of it.
pub struct Store {
    path: PathBuf,
    saved: Persistent,
    /// Where this run saves instead, once another has changed the same part of the file.
    aside: Option<PathBuf>,
}

impl Store {
    /// Loads the file, if it exists, into `script`.
    pub fn open(StoreFile { path, original }: StoreFile, script: &mut Script) -> Result<Store> {
        ensure!(
            script.persistent == Persistent::default(),
            "the key file has its own persistent memory, so leave out --persistent"
        );
        let mut store = Store { path, saved: Persistent::default(), aside: None };
        if let Some(original) = original.filter(|it| it.exists() && !store.path.exists()) {
            let _lock = store.lock()?;
            // Another run may have been quicker.
            if !store.path.exists() {
                write_atomically(&store.path, &read(&original)?)?;
            }
        }
        store.saved = Persistent::from_bytes(&read(&store.path)?);
        script.persistent = store.saved.clone();
        Ok(store)
    }

    /// Writes what has changed, and keeps what other runs have saved meanwhile. If they have
    /// changed the same stretch, theirs stays whole, and this run's memory goes to another file.
    pub fn save(&mut self, memory: &Persistent) -> Result<()> {
        if *memory == self.saved {
            return Ok(());
        }
        let _lock = self.lock()?;
        let theirs = read(&self.path)?;
        let write = |path: &Path, memory: &Persistent| {
            let mut bytes = memory.to_bytes();
            bytes.resize(bytes.len().max(theirs.len()), 0);
            write_atomically(path, &bytes)
        };
        match (merged(&self.saved, memory, Persistent::from_bytes(&theirs)), &self.aside) {
            (Some(merged), None) => write(&self.path, &merged)?,
            (_, aside) => {
                let mut names =
                    (1..u32::MAX).map(|it| self.path.with_added_extension(it.to_string()));
                let aside = aside.clone().or_else(|| names.find(|path| !path.exists()));
                let aside = self.aside.insert(aside.context("there is no free name for a copy")?);
                write(aside, memory)?;
            }
        }
        self.saved = memory.clone();
        Ok(())
    }

    /// Saves for the last time, and tells the user if that went to another file.
    pub fn finish(&mut self, memory: &Persistent) -> Result<()> {
        self.save(memory)?;
        if let Some(aside) = &self.aside {
            say(format_args!(
                "Warning: another run saved its own record in `{}` meanwhile, and that stays. \
                 This run's persistent memory is in `{}`; rename it to use it instead.",
                printable_path(&self.path),
                printable_path(aside)
            ));
        }
        Ok(())
    }

    /// Makes the file's folder, and waits until no other run is saving. The lock is on a file of its
    /// own, since saving replaces the real one.
    fn lock(&self) -> Result<Option<File>, FileError> {
        if let Some(folder) = self.path.parent() {
            std::fs::create_dir_all(folder).map_err(|e| FileError::new("create", folder, e))?;
        }
        let real = Draft::destination(&self.path);
        if real.exists() && !real.is_file() {
            return Ok(None);
        }
        let path = real.with_added_extension("lock");
        let file = File::options().create(true).write(true).truncate(false).open(&path);
        let locked = file.and_then(|file| file.lock().map(|()| Some(file)));
        locked.map_err(|cause| FileError::new("lock", &path, cause))
    }
}

/// `theirs` with the words from the first to the last in which `ours` differs from `base`, unless
/// they have changed one of those too.
fn merged(base: &Persistent, ours: &Persistent, mut theirs: Persistent) -> Option<Persistent> {
    let length = base.to_bytes().len().max(ours.to_bytes().len());
    let [old, new] = [base, ours].map(|memory| memory.read(0, length));
    let mut changed = (0..length).filter(|&at| old[at] != new[at]);
    let first = changed.clone().next().unwrap_or(0) / 4 * 4;
    let count = (changed.next_back().unwrap_or(0) + 1).next_multiple_of(4) - first;
    let [old, new, other] = [base, ours, &theirs].map(|memory| memory.read(first as u32, count));
    theirs.write(first as u32, &new);
    (other == old || other == new).then_some(theirs)
}

fn read(path: &Path) -> Result<Vec<u8>, FileError> {
    match symphony_host::read(path, Persistent::SIZE.into()) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(Vec::new()),
        result => result,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The file and the first one beside it, after runs that start together have each written a
    /// record at an address and saved.
    fn after(records: &[(u32, &[u8])]) -> (Vec<u8>, Option<Vec<u8>>) {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("new").join("persistent.bin");
        let open = |_| Store::open(StoreFile::named(&path), &mut Script::default()).unwrap();
        let stores: Vec<_> = records.iter().map(open).collect();
        for (mut store, &(address, record)) in stores.into_iter().zip(records) {
            let mut memory = Persistent::default();
            memory.write(address, record);
            store.save(&memory).unwrap();
        }
        (std::fs::read(&path).unwrap(), std::fs::read(path.with_added_extension("1")).ok())
    }

    #[test]
    fn two_runs_at_once_keep_each_others_records() {
        assert_eq!(after(&[(4, &[7]), (0, &[8])]), (vec![8, 0, 0, 0, 7], None));
    }

    #[test]
    fn two_runs_with_one_record_leave_no_mixture_and_lose_neither() {
        // Scores of 690 and 30, each with a checksum.
        let (first, second): (&[u8], &[u8]) = (&[0, 0, 2, 178, 9], &[0, 0, 0, 30, 5]);
        assert_eq!(after(&[(0, first), (0, second)]), (first.to_vec(), Some(second.to_vec())));
    }

    #[test]
    fn runs_that_save_at_the_same_moment_take_turns() {
        let folder = tempfile::tempdir().unwrap();
        let path = &folder.path().join("persistent.bin");
        std::thread::scope(|scope| {
            for run in 0..8 {
                let mut store =
                    Store::open(StoreFile::named(path), &mut Script::default()).unwrap();
                let mut memory = store.saved.clone();
                memory.store(4 * run, u32::MAX);
                scope.spawn(move || store.save(&memory).unwrap());
            }
        });
        assert_eq!(std::fs::read(path).unwrap(), [0xFF; 32]);
    }
}
