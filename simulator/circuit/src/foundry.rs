//! The custom components that a circuit can use.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use crate::geometry::Nets;
use crate::read::OLDEST;
use crate::{Circuit, MissingCustom, ReadError};

/// Custom components by their circuit id, each with its name. A clone shares their circuits.
///
/// A file is read in full only when a circuit uses it, so a bad one that is not used does no harm.
/// Of several files with one id, the first by name is used; if they differ in components or wires,
/// a netlist that uses the id lists [`Choice::DuplicateCustom`](crate::Choice).
#[derive(Clone, Debug, Default)]
pub struct Foundry {
    /// The files of each id, by name.
    files: BTreeMap<i64, Vec<Arc<File>>>,
    /// A file of game 0.x for each id, which matters only if no newer one has it.
    old: BTreeMap<i64, (String, ReadError)>,
    /// The files whose id could not be read.
    pub(crate) unidentified: Vec<(String, ReadError)>,
}

#[derive(Debug, Default)]
pub(crate) struct File {
    pub name: Arc<str>,
    bytes: Vec<u8>,
    circuit: OnceLock<Result<Arc<Circuit>, ReadError>>,
    /// Its nets as they were first found. They hold for as long as its pins lie in the same places,
    /// which depends on the custom components in it.
    pub nets: OnceLock<Arc<Nets>>,
}

impl File {
    fn circuit(&self) -> &Result<Arc<Circuit>, ReadError> {
        self.circuit.get_or_init(|| Circuit::from_bytes(&self.bytes).map(Arc::new))
    }
}

impl Foundry {
    /// A foundry with nothing in it.
    pub fn new() -> Foundry {
        Foundry::default()
    }

    /// Adds a `circuit.data`, under the name that messages are to give it.
    pub fn add_file(&mut self, name: &str, bytes: Vec<u8>) {
        match Circuit::id_of(&bytes) {
            Ok(id) if bytes[0] < OLDEST => {
                self.old.entry(id).or_insert((name.to_owned(), ReadError::OldGame(bytes[0])));
            }
            Ok(id) => {
                let files = self.files.entry(id).or_default();
                let at = files.partition_point(|file| *file.name <= *name);
                files.insert(at, File { name: name.into(), bytes, ..File::default() }.into());
            }
            Err(error) => self.unidentified.push((name.to_owned(), error)),
        }
    }

    /// Adds a circuit, in place of any with its id.
    pub fn insert(&mut self, name: &str, circuit: Circuit) {
        let id = circuit.header.id;
        let file =
            File { name: name.into(), circuit: Ok(circuit.into()).into(), ..File::default() };
        self.files.insert(id, vec![file.into()]);
    }

    /// The name and the circuit that an id stands for, if it can be read.
    pub fn get(&self, id: i64) -> Option<(&str, &Circuit)> {
        let (file, circuit) = self.find(id).ok()?;
        Some((&file.name, circuit))
    }

    /// Every id, in rising order.
    pub fn ids(&self) -> impl Iterator<Item = i64> {
        self.files.keys().copied()
    }

    pub(crate) fn find(&self, id: i64) -> Result<(&File, &Arc<Circuit>), MissingCustom> {
        let Some(file) = self.files.get(&id).and_then(|files| files.first()) else {
            return Err(MissingCustom { id, file: self.old.get(&id).cloned() });
        };
        match file.circuit() {
            Ok(circuit) => Ok((file, circuit)),
            Err(error) => {
                Err(MissingCustom { id, file: Some((file.name.to_string(), error.clone())) })
            }
        }
    }

    /// Whether files that differ share this id.
    pub(crate) fn is_ambiguous(&self, id: i64) -> bool {
        let differ = |pair: &[Arc<File>]| match (pair[0].circuit(), pair[1].circuit()) {
            (Ok(a), Ok(b)) => a.components != b.components || a.wires != b.wires,
            _ => true,
        };
        self.files.get(&id).is_some_and(|files| files.windows(2).any(differ))
    }
}
