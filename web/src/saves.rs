//! The save folders among the dropped files, and the circuits in them.

use std::collections::BTreeSet;
use std::path::Path;

use serde::Serialize;
use symphony_files::saves::{ARCHITECTURES, folders_with};
use symphony_files::{Files, printable};
use symphony_judge::campaign::{Level, SaveFolder};
use symphony_session::front::{CIRCUIT_FILE, DEPENDENCIES, enclosing_foundry};
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use crate::circuit::Circuit;
use crate::host::{Dropped, Host, path_text};
use crate::problem::send;

/// A save folder, or circuits that were dropped without theirs.
#[derive(Serialize, Tsify)]
pub struct Save {
    folder: String,
    /// The architectures, and then the solutions in the campaign's order.
    circuits: Vec<Circuit>,
}

/// Every save that has an architecture or a solution or, if there is none, every circuit.
#[wasm_bindgen(js_name = findSaves)]
pub fn find_saves(host: &Host) -> Vec<Ts<Save>> {
    let files = Dropped::new(host);
    let foundries = files.paths().into_iter().filter_map(|path| enclosing_foundry(path.as_ref()));
    let foundries = BTreeSet::from_iter(foundries);
    let saves = foundries.iter().filter_map(|foundry| save(&files, foundry.parent()?));
    let mut saves = Vec::from_iter(saves);
    if saves.is_empty() {
        saves.push(Save { folder: String::new(), circuits: loose(&files) });
    }
    saves.iter().map(send).collect()
}

fn save(files: &dyn Files, schematics: &Path) -> Option<Save> {
    let path = schematics.parent()?;
    let architectures = folders_with(files, &schematics.join(ARCHITECTURES), CIRCUIT_FILE);
    let architectures = architectures.into_iter().map(|(name, at)| Circuit::at(name, &at, None));
    let solutions = SaveFolder { files, path }.solutions().into_iter().map(|it| Circuit {
        program: it.program.as_deref().map(path_text),
        ..match it.level {
            Ok(level) => Circuit::at(it.name, &it.folder, Some(level)),
            Err(id) => {
                Circuit { unknown_level: Some(id), ..Circuit::at(it.name, &it.folder, None) }
            }
        }
    });
    let circuits = Vec::from_iter(architectures.chain(solutions));
    (!circuits.is_empty()).then(|| Save { folder: printable(&path_text(path)), circuits })
}

fn loose(files: &dyn Files) -> Vec<Circuit> {
    let top = Path::new("");
    let mut found = folders_with(files, top, CIRCUIT_FILE);
    found.retain(|(_, folder)| folder.iter().all(|part| part != DEPENDENCIES));
    found.extend(files.kind(CIRCUIT_FILE.as_ref()).map(|_| (CIRCUIT_FILE.into(), top.into())));
    found.into_iter().map(|(name, at)| Circuit::at(name, &at, Level::of_folder(&at))).collect()
}
