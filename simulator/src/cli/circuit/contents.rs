//! The data with which a circuit's other RAMs start. The game keeps it in files beside the circuit.

use std::path::{Path, PathBuf};

use anyhow::Result;
use symphony_assembler::diagnostic::{Diagnostic, Diagnostics};
use symphony_assembler::{Isa, assemble_file, files, saves};
use symphony_circuit::{InitialData, Ram, limits};
use symphony_simulator::circuit::Wiring;

use super::Saved;

/// The level whose files are taken if it has any.
const SANDBOX: &str = "sandbox";

/// Reads the contents of every RAM but the program's, and warns of those that cannot be found.
pub fn fill(wiring: &mut Wiring, saved: &mut Saved, isa: Option<&Path>) -> Result<()> {
    let (netlist, mut warnings) = (wiring.netlist.clone(), Vec::new());
    let Some(folder) = &saved.folder else { return Ok(()) };
    for (index, ram) in netlist.rams().iter().enumerate() {
        let starts_empty = matches!(ram.initial_data, InitialData::Zeros | InitialData::Persistent);
        if index == wiring.anatomy.program || starts_empty {
            continue;
        }
        let place = netlist.place(netlist.parts()[ram.part].origin);
        let is_assembled = ram.initial_data == InitialData::Assembler;
        let file = if is_assembled { source(folder, ram) } else { image(folder, place.id) };
        let bytes = match (&file, isa) {
            (Some(file), Some(isa)) if is_assembled => {
                assemble_file(&Isa::load(&isa.into())?, &file.into())?.bytes
            }
            (Some(file), _) if !is_assembled => files::read(file, limits::RAM_BYTES)?,
            _ => {
                warnings.push(format!("{place} starts empty: its data is not beside the circuit"));
                continue;
            }
        };
        if bytes.len() > ram.size {
            warnings.push(format!("{place} holds only {} of its {} bytes", ram.size, bytes.len()));
        }
        wiring.contents.push((index, bytes.into()));
        saved.files.extend(file);
    }
    let warnings = warnings.into_iter().map(Diagnostic::warning).collect();
    Diagnostics::new(Default::default(), warnings).print();
    Ok(())
}

/// `LEVEL/ID.bin`.
fn image(folder: &Path, id: i64) -> Option<PathBuf> {
    let name = format!("{id}.bin");
    let levels = saves::folders_with(folder, &name).into_iter();
    levels.min_by_key(|(level, _)| level != SANDBOX).map(|(_, level)| level.join(name))
}

/// The program that is chosen for a RAM, if it is a source below the circuit's folder.
fn source(folder: &Path, ram: &Ram) -> Option<PathBuf> {
    let chosen = ram.programs.iter().min_by_key(|program| !program.level.ends_with(SANDBOX))?;
    let path = PathBuf::from(chosen.path.replace('\\', "/"));
    let is_below = path.components().all(|part| matches!(part, std::path::Component::Normal(_)));
    let is_source = path.extension().is_some_and(|it| it.eq_ignore_ascii_case("asm"));
    Some(folder.join(path)).filter(|file| is_below && is_source && file.is_file())
}
