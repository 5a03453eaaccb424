//! The data with which a circuit's other RAMs start. The game keeps it in files beside the circuit.

use std::path::{Path, PathBuf};

use anyhow::Result;
use symphony_assembler::diagnostic::Diagnostics;
use symphony_assembler::files::{Files, Location};
use symphony_assembler::{Isa, assemble_file_in, saves};
use symphony_circuit::{InitialData, Ram, limits};

use super::{Saved, is_file};
use crate::circuit::Wiring;

/// The level whose files are taken if it has any.
const SANDBOX: &str = "sandbox";

impl Saved {
    /// Reads the contents of every RAM but the program's, and warns of those that cannot be found.
    /// Their programs are assembled with `isa`.
    pub fn fill(
        &mut self,
        files: &dyn Files,
        wiring: &mut Wiring,
        isa: Option<&Path>,
    ) -> Result<Diagnostics> {
        let (netlist, mut warnings) = (wiring.netlist.clone(), Vec::new());
        let Some(folder) = &self.folder else { return Ok(Diagnostics::default()) };
        for (index, ram) in netlist.rams().iter().enumerate() {
            let starts_empty =
                matches!(ram.initial_data, InitialData::Zeros | InitialData::Persistent);
            if index == wiring.anatomy.program || starts_empty {
                continue;
            }
            let place = netlist.place(netlist.parts()[ram.part].origin);
            let is_assembled = ram.initial_data == InitialData::Assembler;
            let file = if is_assembled {
                source(files, folder, ram)
            } else {
                image(files, folder, place.id)
            };
            let bytes = match (&file, isa) {
                (Some(file), Some(isa)) if is_assembled => {
                    assemble_file_in(files, &Isa::load_from(files, &isa.into())?, &file.into())?
                        .bytes
                }
                (Some(file), _) if !is_assembled => {
                    Location::from(file).read_from(files, limits::RAM_BYTES)?
                }
                _ => {
                    warnings
                        .push(format!("{place} starts empty: its data is not beside the circuit"));
                    continue;
                }
            };
            if bytes.len() > ram.size {
                warnings.push(format!(
                    "{place} holds only {} of its {} bytes",
                    ram.size,
                    bytes.len()
                ));
            }
            wiring.contents.push((index, bytes.into()));
            self.files.extend(file);
        }
        Ok(super::warnings(warnings))
    }
}

/// `LEVEL/ID.bin`.
fn image(files: &dyn Files, folder: &Path, id: i64) -> Option<PathBuf> {
    let name = format!("{id}.bin");
    let levels = saves::folders_with(files, folder, &name).into_iter();
    levels.min_by_key(|(level, _)| level != SANDBOX).map(|(_, level)| level.join(name))
}

/// The program that is chosen for a RAM, if it is a source below the circuit's folder.
fn source(files: &dyn Files, folder: &Path, ram: &Ram) -> Option<PathBuf> {
    let chosen = ram.programs.iter().min_by_key(|program| !program.level.ends_with(SANDBOX))?;
    let path = PathBuf::from(chosen.path.replace('\\', "/"));
    let is_below = path.components().all(|part| matches!(part, std::path::Component::Normal(_)));
    let is_source = path.extension().is_some_and(|it| it.eq_ignore_ascii_case("asm"));
    Some(folder.join(path)).filter(|file| is_below && is_source && is_file(files, file))
}
