//! The data with which a circuit's RAMs start. The game keeps it in files beside the circuit.

use std::path::{Path, PathBuf};

use anyhow::Result;
use symphony_circuit::{InitialData, Netlist, Ram, limits};
use symphony_files::{Files, Location, saves};
use symphony_isa::{Isa, assemble_file};

use super::files::{has_extension, is_file};
use super::saved::Saved;

/// The level whose files are taken if it has any.
const SANDBOX: &str = "sandbox";

/// The file of a RAM's data, if it has any and that is in the folder of the RAM's own circuit.
pub fn find(files: &dyn Files, saved: &Saved, netlist: &Netlist, ram: &Ram) -> Option<PathBuf> {
    let place = netlist.place(netlist.parts()[ram.part].origin);
    let folder = match &place.circuit {
        Some(custom) => saved.custom_folders.get(custom)?,
        None => saved.folder.as_ref()?,
    };
    match ram.initial_data {
        InitialData::Zeros | InitialData::Persistent => None,
        InitialData::Assembler => source(files, folder, ram),
        _ => image(files, folder, place.id, place.circuit.is_some()),
    }
}

/// A file's bytes or, for a `.asm`, what the game assembles from it with `isa` or as stock Symphony.
pub fn read(files: &dyn Files, file: &Path, isa: Option<&Path>) -> Result<Vec<u8>> {
    if !has_extension(file, "asm") {
        return Ok(Location::from(file).read(files, limits::RAM_BYTES)?);
    }
    let own = isa.map(|isa| Isa::load(files, &isa.into())).transpose()?;
    Ok(assemble_file(files, own.as_ref().unwrap_or(Isa::symphony()), &file.into())?.bytes)
}

/// `LEVEL/ID.bin`, or for a custom component `ID.bin`.
fn image(files: &dyn Files, folder: &Path, id: i64, is_custom: bool) -> Option<PathBuf> {
    let name = format!("{id}.bin");
    if is_custom {
        return Some(folder.join(name)).filter(|file| is_file(files, file));
    }
    let levels = saves::folders_with(files, folder, &name).into_iter();
    levels.min_by_key(|(level, _)| level != SANDBOX).map(|(_, level)| level.join(name))
}

/// The program that is chosen for a RAM, if it is a source below the circuit's folder.
fn source(files: &dyn Files, folder: &Path, ram: &Ram) -> Option<PathBuf> {
    let chosen = ram.programs.iter().min_by_key(|program| !program.level.ends_with(SANDBOX))?;
    let path = PathBuf::from(chosen.path.replace('\\', "/"));
    let is_below = path.components().all(|part| matches!(part, std::path::Component::Normal(_)));
    Some(folder.join(path))
        .filter(|file| is_below && has_extension(file, "asm") && is_file(files, file))
}
