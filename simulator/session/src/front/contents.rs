//! The data with which a circuit's RAMs start. The game keeps it in files beside the circuit.

use std::path::{Component, Path, PathBuf};

use anyhow::Result;
use symphony_circuit::{ChosenProgram, InitialData, Netlist, Ram, limits};
use symphony_files::file_types::has_extension;
use symphony_files::{Files, Location, saves};
use symphony_isa::{Isa, assemble_file};

use super::files::is_file;
use super::saved::Saved;

/// The level whose files are taken if it has any, and no other is being played.
const SANDBOX: &str = "sandbox";

/// The file of a RAM's data, if it has any and that is in the folder of the RAM's own circuit.
/// At a `level`, only that level's data will do.
pub fn find(
    files: &dyn Files,
    saved: &Saved,
    netlist: &Netlist,
    ram: &Ram,
    level: Option<&str>,
) -> Option<PathBuf> {
    let place = netlist.place(netlist.parts()[ram.part].origin);
    let folder = match &place.circuit {
        Some(custom) => saved.custom_folders.get(custom)?,
        None => saved.folder.as_ref()?,
    };
    match ram.initial_data {
        InitialData::Zeros | InitialData::Persistent => None,
        InitialData::Assembler => source(files, folder, ram, level),
        _ => image(files, folder, place.id, level, place.circuit.is_some()),
    }
}

/// The same for the RAM that holds a level's program. In older saves, and in those that lack the
/// locked components, that RAM does not say where its data comes from.
pub fn program(
    files: &dyn Files,
    saved: &Saved,
    netlist: &Netlist,
    ram: &Ram,
    level: &str,
) -> Option<PathBuf> {
    let kinds = match ram.initial_data {
        InitialData::Zeros => &[InitialData::Assembler, InitialData::File][..],
        _ => &[ram.initial_data],
    };
    kinds.iter().find_map(|&initial_data| {
        find(files, saved, netlist, &Ram { initial_data, ..ram.clone() }, Some(level))
    })
}

/// A file's bytes or, for a `.asm`, what the game assembles from it with `isa` or as stock Symphony.
pub fn read(files: &dyn Files, file: &Path, isa: Option<&Path>) -> Result<Vec<u8>> {
    if !has_extension(file, &["asm"]) {
        return Ok(Location::from(file).read(files, limits::RAM_BYTES)?);
    }
    let own = isa.map(|isa| Isa::load(files, &isa.into())).transpose()?;
    Ok(assemble_file(files, own.as_ref().unwrap_or(Isa::symphony()), &file.into())?.bytes)
}

/// The folder of a circuit's files for a level: `LEVEL` in an architecture, and the circuit's own
/// in a scheme of that level.
fn level_folder(folder: &Path, level: &str) -> PathBuf {
    let is_scheme = folder.ancestors().skip(1).any(|outer| outer.ends_with(level));
    let is_architecture = folder.ancestors().any(|outer| outer.ends_with(saves::ARCHITECTURES));
    if is_scheme && !is_architecture { folder.to_owned() } else { folder.join(level) }
}

/// `LEVEL/ID.bin`, or for a custom component `ID.bin`.
fn image(
    files: &dyn Files,
    folder: &Path,
    id: i64,
    level: Option<&str>,
    is_custom: bool,
) -> Option<PathBuf> {
    let name = format!("{id}.bin");
    let folder = match level {
        _ if is_custom => folder.to_owned(),
        Some(level) => level_folder(folder, level),
        None => {
            let levels = saves::folders_with(files, folder, &name).into_iter();
            levels.min_by_key(|(level, _)| level != SANDBOX)?.1
        }
    };
    Some(folder.join(name)).filter(|file| is_file(files, file))
}

/// The program that is chosen for a RAM, if it is a source below the circuit's folder. If none is
/// chosen for `level`, it is that level's first.
fn source(files: &dyn Files, folder: &Path, ram: &Ram, level: Option<&str>) -> Option<PathBuf> {
    let is_for =
        |level| move |it: &&ChosenProgram| it.level.rsplit(['/', '\\']).next() == Some(level);
    let chosen = ram.programs.iter().find(is_for(level.unwrap_or(SANDBOX)));
    let file = match (chosen, level) {
        (None, Some(level)) => level_folder(folder, level).join(saves::NEW_PROGRAM),
        _ => {
            let path = PathBuf::from(chosen.or(ram.programs.first())?.path.replace('\\', "/"));
            let is_below = path.components().all(|part| matches!(part, Component::Normal(_)));
            is_below.then(|| folder.join(path))?
        }
    };
    Some(file).filter(|file| has_extension(file, &["asm"]) && is_file(files, file))
}
