//! What the examples' parts are built with.

use crate::Circuit;
use crate::build::Builder;

/// Collects a CPU's custom components.
pub(super) struct Customs {
    pub first_id: i64,
    pub files: Vec<(&'static str, Vec<u8>)>,
}

impl Customs {
    pub fn custom(&mut self, name: &'static str, build: impl FnOnce(&mut Builder)) -> Circuit {
        let id = self.first_id + self.files.len() as i64;
        let mut builder = Builder::custom(id);
        build(&mut builder);
        let mut circuit = builder.finish();
        // Permanent ids are unique across a player's files, so that an id names one component.
        circuit.components.iter_mut().for_each(|component| component.id += id << 16);
        self.files.push((name, circuit.to_bytes()));
        circuit
    }
}

/// The outputs of a component that is known to have `N`.
pub(super) fn pins<T, const N: usize>(outputs: Vec<T>) -> [T; N] {
    outputs.try_into().unwrap_or_else(|_| panic!("the component has {N} outputs"))
}
